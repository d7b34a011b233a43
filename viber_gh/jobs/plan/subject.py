"""Reads a commit's subject from what a person or an agent wrote."""

import re
from difflib import SequenceMatcher

from viber_gh.formats.plans.tasks import Task
from viber_gh.git.autosquash import MARKS
from viber_gh.text import escape, markdown

SUBJECT_LIMIT = 72
PLACEHOLDER = "<what your change does>"
"""Stands for the subject in the brief."""
_SHORTEST = 8
_WRAPPED_FROM = 60
_NEAR_COPY = 0.8
# Agents answer in Markdown, and like to set the label or the line in bold or as code.
_SUBJECT_LINE = re.compile(r"^([*`]*)Subject(\**):(\**)(.*)$", re.IGNORECASE | re.MULTILINE)
_CAUSE_LINE = re.compile(r"^\**Cause\**:\**(.*)$", re.IGNORECASE | re.MULTILINE)
_CAUSE_LIMIT = 600
_ENCLOSED = re.compile(r"(\*\*|[`\"'])((?:(?!\1).)+)\1")
_TRAILER = re.compile(r"\W*(?:addresses|refs|[a-z-]+-(?:by|id)) *:", re.IGNORECASE)
# GitHub would close an issue or skip the checks, and `spec archive` would take it for a task's commit.
_HAS_AN_EFFECT = re.compile(
    r"\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):? *(?:\S*#|GH-|\S+/(?:issues|pull)/)\d"
    r"|\[(?:skip \w+|\w+ skip|no ci)\]|^\[?T\d+\b",
    re.IGNORECASE,
)
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n")


def split_message(message: str) -> tuple[str, str]:
    """Split a message into subject and body. If its first line is no subject, all of it is the body."""
    first, _, rest = message.partition("\n")
    paragraph = message.partition("\n\n")[0]
    is_wrapped = len(paragraph) > SUBJECT_LIMIT and (len(first) >= _WRAPPED_FROM or rest[:1].islower())
    if is_wrapped or _TRAILER.match(first):
        return "", message
    return escape.one_line(first), rest.strip("\n")


def agents_subject(output: str, task: Task) -> str:
    """Return the subject that an agent printed, or nothing if it printed none that is fit for use.

    The output is the end of stdout and stderr together, where some agents repeat their prompt. The brief
    ends with the placeholder, so the last such line is either that or the agent's own.
    """
    if not (lines := _SUBJECT_LINE.findall(output)):
        return ""
    opening, before_colon, after_colon, text = lines[-1]
    subject = escape.one_line(text)
    if not (before_colon or after_colon):
        subject = subject.removesuffix(opening[::-1]).strip()
    if enclosed := _ENCLOSED.fullmatch(subject):
        subject = enclosed[2].strip()
    subject = subject.removesuffix(".")
    is_unfit = (
        not _SHORTEST <= len(subject) <= SUBJECT_LIMIT
        or "\ufffd" in subject
        or _folded(PLACEHOLDER) in _folded(subject)
        or MARKS.match(subject)
        or _TRAILER.match(subject)
        or _HAS_AN_EFFECT.search(subject)
        or _repeats_the_reviewer(subject, task)
    )
    return "" if is_unfit else subject


def agents_cause(output: str) -> str:
    """Return what an agent printed as a bug's cause, unless GitHub would act on those words."""
    cause = escape.one_line("".join(_CAUSE_LINE.findall(output)[-1:]))
    return "" if _HAS_AN_EFFECT.search(cause) or re.match(r"\W*[\w-]+:", cause) else cause[:_CAUSE_LIMIT]


def _repeats_the_reviewer(subject: str, task: Task) -> bool:
    quoted = "\n".join(line for line in task.text.split("\n") if line.startswith(">"))
    sentences = [markdown.unescaped(task.title), *_SENTENCE_END.split(quoted)]
    matchers = (SequenceMatcher(None, _folded(each), _folded(subject)) for each in sentences)
    return any(each.real_quick_ratio() >= _NEAR_COPY and each.ratio() >= _NEAR_COPY for each in matchers)


def _folded(text: str) -> str:
    return " ".join(re.findall(r"\w+", text.casefold()))
