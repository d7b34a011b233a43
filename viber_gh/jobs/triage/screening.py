"""Recognises the issues that get no analysis on GitHub: empty ones, spam, lists, and vulnerabilities."""

import re
from collections.abc import Iterable, Sequence

from viber_gh.github.model import OtherIssue
from viber_gh.jobs.triage import kinds, vulnerabilities, words
from viber_gh.jobs.triage.clues import CODE_BLOCK, own_words
from viber_gh.jobs.triage.report import Classification, Duplicate, Screening
from viber_gh.jobs.triage.wording import name_pattern, sign

_READ_CHARACTERS = 12_000
_WORD = re.compile(r"[^\W\d_]{2,}")
_ALPHANUMERIC = re.compile(r"\w\w")
_FAULT = re.compile(r'\w\.\w{1,5}(?::|", line )\d|(?i:error|exception|panic)\w{0,20}:')
_TASK = re.compile(
    r"[ \t]*+(?:[-*+]|\d+[.)]) ++(?:\[[ xX]\] (?:\S++ ){2}|(?:\[[ xX]\] )?.*(?:#|/issues/|/pull/)\d)"
)
_FEWEST_TASKS = 3
_SHARE_OF_TASKS = 0.3
_FEW_WORDS = 8
_COPIED_LINES = 3


def screen(
    issue: OtherIssue, found: Classification, duplicates: Sequence[Duplicate], comments: str = ""
) -> Screening | None:
    """Say why an issue should get no analysis, if it should not."""
    if vulnerabilities.is_labelled(issue.labels):
        return Screening.VULNERABILITY
    text = own_words(issue.body)
    if screened := vulnerabilities.screen(issue.title, f"{text}\n{comments}", found):
        return screened
    # Talk may turn to anything, so it stands for the issue only if that has no text.
    text = (text if _WORD.search(text) else comments)[:_READ_CHARACTERS]
    title, prose = issue.title.lower(), CODE_BLOCK.sub("", text)
    if not _WORD.search(text):
        return Screening.EMPTY
    if _is_junk_by_labels([*issue.labels, *found.labels]):
        return Screening.SPAM
    if not issue.is_by_insider and not _FAULT.search(text):
        has_subject = len(words.telling_terms(issue.title)) > 1
        says_little = len(_WORD.findall(prose)) < _FEW_WORDS and prose.isascii()
        if not has_subject and (says_little or not _ALPHANUMERIC.search(title)):
            return Screening.SPAM
        if duplicates and all(_was_dismissed(each.issue) for each in duplicates):
            return Screening.SPAM
    is_called_one = sign("tracking").search(title) and not title.endswith("?")
    if is_called_one or (_is_mostly_tasks(prose) and not _FAULT.search(text)):
        return Screening.TRACKING
    return None


def is_copy_of(body: str, content: str) -> bool:
    """Tell whether a body is only a piece of a file, as when someone presses "Reference in new issue"."""
    lines = [line.strip() for line in body.split("\n") if _WORD.search(line) and "```" not in line]
    theirs = {line.strip() for line in content.split("\n")}
    copied = sum(line in theirs for line in lines)
    return copied >= _COPIED_LINES and copied == len(lines)


def _is_junk_by_labels(labels: Iterable[str]) -> bool:
    return any(name_pattern("junk").fullmatch(kinds.bare_label(name)) for name in labels)


def _was_dismissed(issue: OtherIssue) -> bool:
    """Tell whether an outsider's issue was thrown out: labelled as junk, or closed without a word."""
    if _is_junk_by_labels(issue.labels):
        return True
    was_ignored = not (issue.is_by_insider or issue.labels or issue.last_comment or issue.fix)
    return was_ignored and issue.state == "closed as not planned" and issue.closed_at is not None


def _is_mostly_tasks(prose: str) -> bool:
    lines = [line for line in prose.split("\n") if line.strip()]
    tasks = sum(bool(_TASK.match(line)) for line in lines)
    return tasks >= _FEWEST_TASKS and tasks >= _SHARE_OF_TASKS * len(lines)
