"""What a task demands, in any layout."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from viber_gh import outline
from viber_gh.plans.tasks import UNWRITTEN, Layout, Plan, StepType, Task

_ARROW = re.compile(r"\s(?:->|=>|→)(?:\s|$)")
_MOST_ARROWS = 50
_EXIT = re.compile(r"\bexits?(?: with)?(?: code| status)? (\d{1,3})\b", re.IGNORECASE)
_SHELLS = ("sh", "bash", "shell", "zsh", "console")
_LABELS = ("run", "command", "verify", "verification", "check")
_ONLY_CODE = re.compile(r"`([^`]+)`\.?")
_CODE = re.compile(r"`([^`]+)`")
_THEN = r"(?:,? and(?: then)?|,? then|,) +`[^`]+`"
_CHAIN = re.compile(rf"`[^`]+`{_THEN}")
_AFTER_RUN = re.compile(rf"\b(?:(?:re-?)?run|execute):? +(`[^`]+`(?:{_THEN})*)", re.IGNORECASE)
_NEGATION = re.compile(r"\b(?:not|never|without|avoid)\b|n['’]t\b", re.IGNORECASE)
_SHOWS_OUTPUT = re.compile(r"expect|output|print|should|result", re.IGNORECASE)
_FILE_NAME = re.compile(r"(?!\./)[\w/-]+\.\w{1,5}")
_GOES_ON = re.compile(r"<<| #|[\\|&{(;]$|\b(?:if|for|while|case|until)\b")


@dataclass(frozen=True)
class Command:
    text: str
    exit_code: int = 0


@dataclass(frozen=True)
class Step:
    plan: Plan
    task: Task

    @property
    def type(self) -> StepType:
        return self.task.type or StepType.IMPLEMENT

    @property
    def may_write(self) -> bool:
        return self.type is StepType.IMPLEMENT

    @property
    def is_for_agent(self) -> bool:
        return self.type not in (StepType.VERIFY, StepType.PAUSE)

    @property
    def needs_a_yes(self) -> bool:
        """A Verify that names no command can only be vouched for."""
        return self.type in (StepType.PROPOSE, StepType.REVIEW) or (
            self.type is StepType.VERIFY and not self.commands
        )

    @property
    def is_review(self) -> bool:
        """Whether it answers a reviewer. A Review step, which waits for a yes, does not."""
        return bool(self.task.review_keys)

    @property
    def may_change_any_file(self) -> bool:
        """A review task's Files only say where the comment is."""
        return self.may_write and (self.is_review or not self.task.files)

    @property
    def reply_file(self) -> str | None:
        """Where a review task's reply is written. It is named for the task's first key."""
        if not self.is_review:
            return None
        return posixpath.join(posixpath.dirname(self.plan.path), "replies", f"{self.task.review_keys[0]}.md")

    @property
    def is_question(self) -> bool:
        return self.is_review and self.task.verification.startswith("test -s ")

    @property
    def commands(self) -> list[Command]:
        if self.type is StepType.VERIFY:
            return _commands_in(outline.sections(self.task.text), self.task.title)
        if self.plan.layout is Layout.PLAIN and self.task is self.plan.tasks[-1]:
            return _commands_in(
                [each for each in outline.sections(self.plan.preamble) if each.name == "verification"], ""
            )
        written = self.task.verification
        return [] if not written or written.startswith(UNWRITTEN) or self.is_question else [_command(written)]

    @property
    def terms(self) -> list[str]:
        """All that decides whether it passes."""
        return [self.type, str(self.task.needs_red_check), *self.task.files, *map(repr, self.commands)]

    def claims(self, path: str) -> bool:
        return any(path == each or path.startswith(f"{each.rstrip('/')}/") for each in self.task.files)


def _command(written: str) -> Command:
    """`command -> result`. The result is for a reader, unless it names an exit code."""
    outside_quotes = (
        arrow
        for arrow in islice(_ARROW.finditer(written), _MOST_ARROWS)
        if not any(written[: arrow.start()].count(mark) % 2 for mark in "\"'`")
    )
    arrow = next(outside_quotes, None)
    text, result = (written[: arrow.start()], written[arrow.end() :]) if arrow else (written, "")
    code, wanted = re.match(r"(?i:run )?`([^`]+)`", text), _EXIT.match(result)
    return Command(code[1] if code else text.strip(), int(wanted[1]) if wanted else 0)


def _commands_in(sections: list[outline.Section], title: str) -> list[Command]:
    """Only what is plainly given to be run: prose names functions and files in backticks too."""
    found, before = [], ""
    for line in (outline.Line(0, title), *(line for section in sections for line in section.lines)):
        item = outline.ITEM.fullmatch(line.text)
        text = item["text"] if item else line.text.strip()
        label, alone = outline.labelled(text), _ONLY_CODE.fullmatch(_ARROW.split(text)[0])
        if line.code is not None:
            is_script = line.language in _SHELLS or not (line.language or _SHOWS_OUTPUT.search(before))
            found += [Command(_script(line.code))] if is_script and not _NEGATION.search(before) else []
        elif label and label[0] in _LABELS and label[1] and (label[0] in _LABELS[:2] or label[1][0] == "`"):
            found += (
                map(Command, _told_to_run(f"run {label[1]}"))
                if _CHAIN.match(label[1])
                else [_command(label[1])]
            )
        elif alone:
            found += [] if _FILE_NAME.fullmatch(alone[1]) else [_command(text)]
        else:
            found += map(Command, _told_to_run(text))
        before = _CODE.sub("", text)[-200:].rstrip(".").rpartition(". ")[2] if line.number else ""
    return list(dict.fromkeys(found))


def _told_to_run(text: str) -> Iterator[str]:
    for match in _AFTER_RUN.finditer(text):
        clause = re.split(r"[.;!] ", _CODE.sub("", text[max(match.start() - 200, 0) : match.start()]))[-1]
        if not _NEGATION.search(clause):
            yield from _CODE.findall(match[1])


def _script(code: str) -> str:
    """Whole commands are chained, because `set -e` overlooks a line such as `make && echo ok`."""
    lines = [each.strip() for each in code.split("\n") if each.strip() and not each.strip().startswith("#")]
    lines = [each[2:] for each in lines if each.startswith("$ ")] or lines
    spans_lines = any(_GOES_ON.search(each) or each.count("'") % 2 or each.count('"') % 2 for each in lines)
    return (
        code
        if spans_lines
        else " && ".join(f"{{ {each}; }}" if re.search(r";|\|\|", each) else each for each in lines)
    )
