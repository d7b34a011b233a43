"""What a task demands, in any layout."""

import posixpath
import re
from dataclasses import dataclass

from viber_gh import markdown, outline
from viber_gh.plans.tasks import UNWRITTEN, Layout, Plan, StepType, Task

_ARROW = re.compile(r"\s(?:->|=>|→)(?:\s|$)")
_EXIT = re.compile(r"\bexits?(?: with)?(?: code| status)? (\d{1,3})\b", re.IGNORECASE)
_SHELLS = ("", "sh", "bash", "shell", "zsh", "console")
_LABELS = ("run", "command", "verify", "verification", "check")
_ONLY_CODE = re.compile(r"`([^`]+)`\.?")
_AFTER_RUN = re.compile(r"\b(?:(?:re-?)?run|execute):? +`([^`]+)`", re.IGNORECASE)
_KEY = re.compile(r"(?:comment-|review-)?\d+")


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
    def name(self) -> str:
        kind = f"{self.task.type}: " if self.task.type else ""
        return f"{self.task.id} - {kind}{markdown.unescaped(self.task.title)}"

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
    def reply_file(self) -> str | None:
        key = self.task.addresses or ""
        return (
            posixpath.join(posixpath.dirname(self.plan.path), "replies", f"{key}.md")
            if _KEY.fullmatch(key)
            else None
        )

    @property
    def is_question(self) -> bool:
        return self.reply_file is not None and self.task.verification.startswith("test -s ")

    @property
    def commands(self) -> list[Command]:
        if self.type is StepType.VERIFY:
            return _commands_in(outline.sections(self.task.text), self.task.title)
        written = self.task.verification
        return [] if not written or written.startswith(UNWRITTEN) or self.is_question else [_command(written)]

    def claims(self, path: str) -> bool:
        return any(path == each or path.startswith(f"{each.rstrip('/')}/") for each in self.task.files)


def closing_commands(plan: Plan) -> list[Command]:
    """A plain plan has one check, for all its steps."""
    sections = outline.sections(plan.preamble) if plan.layout is Layout.PLAIN else []
    return _commands_in([each for each in sections if each.name == "verification"], "")


def _command(written: str) -> Command:
    """`command -> result`. The result is for a reader, unless it names an exit code."""
    outside_quotes = (
        arrow
        for arrow in _ARROW.finditer(written)
        if not any(written[: arrow.start()].count(mark) % 2 for mark in "\"'`")
    )
    arrow = next(outside_quotes, None)
    text, result = (written[: arrow.start()], written[arrow.end() :]) if arrow else (written, "")
    code, wanted = re.match(r"(?i:run )?`([^`]+)`", text), _EXIT.search(result)
    return Command(code[1] if code else text.strip(), int(wanted[1]) if wanted else 0)


def _commands_in(sections: list[outline.Section], title: str) -> list[Command]:
    """Only what is plainly given to be run: prose names functions and files in backticks too."""
    found = []
    for line in (outline.Line(0, title), *(line for section in sections for line in section.lines)):
        item = outline.ITEM.fullmatch(line.text)
        text = item["text"] if item else line.text.strip()
        label = outline.labelled(text)
        if line.code is not None:
            script = line.code.split("\n")
            prompted = [each[2:] for each in script if each.startswith("$ ")]
            found += [Command("\n".join(prompted or script))] if line.language in _SHELLS else []
        elif label and label[0] in _LABELS and label[1] and (label[0] in _LABELS[:2] or label[1][0] == "`"):
            found.append(_command(label[1]))
        elif _ONLY_CODE.fullmatch(_ARROW.split(text)[0]):
            found.append(_command(text))
        else:
            found += map(Command, _AFTER_RUN.findall(text))
    return list(dict.fromkeys(found))
