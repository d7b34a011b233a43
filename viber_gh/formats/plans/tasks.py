"""The one plan model. viber's tasks, typed or numbered steps, and a checklist's boxes are all tasks."""

import posixpath
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum

from viber_gh.errors import BadInput
from viber_gh.formats.plans.results import Command
from viber_gh.text import markdown
from viber_gh.text.findings import Finding

UNWRITTEN = "TODO"
"""Starts what `spec new` left for a person to write."""
_REVIEW_KEY = re.compile(r"\d+|(?:comment|review)-\d+(?:-\d+)?")
_CHECK_KEY = re.compile(r"check-[0-9a-f]+")
_TASK_LIMIT = 5_000
_LONGEST_NAME = 72


class Layout(StrEnum):
    """The formats in which a plan can be written."""

    VIBER_0 = "viber 0.x"
    VIBER_1 = "viber 1.0"
    VIPER = "VIPER"
    PLAIN = "plain"
    SPEC_KIT = "spec-kit"
    OPENSPEC = "OpenSpec"
    KIRO = "Kiro"


class StepType(StrEnum):
    """The types of VIPER's steps."""

    EXPLORE = "Explore"
    PROPOSE = "Propose"
    IMPLEMENT = "Implement"
    VERIFY = "Verify"
    REVIEW = "Review"
    PAUSE = "Pause"


class Role(StrEnum):
    """The two tasks of a bug's fix, as their `Bugfix` field names them."""

    REPRODUCE = "reproduce"
    """It may only add a test, which must fail."""
    FIX = "fix"
    """It must make that test pass, and break nothing."""


@dataclass(frozen=True, kw_only=True)
class Task:
    """One unit of work in a plan."""

    id: str
    """A step's is T and its place, so that every layout records progress alike. A checklist's is its own."""
    title: str
    delivers: str = ""
    verification: str = ""
    checks: tuple[Command, ...] = ()
    """The commands that must pass."""
    is_checked_by_eye: bool = False
    """Its check names no command, so a person must vouch for it."""
    done_when: tuple[str, ...] = ()
    covers: tuple[str, ...] = ()
    files: tuple[str, ...] = ()
    depends_on: tuple[str, ...] = ()
    addresses: str | None = None
    """The keys of the review items that the task answers, or of its failed check, as they are written."""
    notes: str = ""
    """Markdown below the fields."""
    text: str = ""
    """All of it, as it is written."""
    needs_red_check: bool = False
    repro: tuple[str, ...] = ()
    """The tests that reproduce a bug, which its fix may not edit."""
    role: Role | None = None
    model: str = ""
    uses: tuple[str, ...] = ()
    type: StepType | None = None
    wave: int | None = None
    is_ticked: bool = False
    line: int = 0
    field_lines: Mapping[str, int] = field(default_factory=dict)
    has_box: bool = False
    """It is an item of a checklist. The fields below are for such tasks alone."""
    groups: tuple[str, ...] = ()
    """The headings that it stands under, such as its phase."""
    parents: tuple[str, ...] = ()
    """The tasks that it is a part of, outermost first."""
    parts: tuple[str, ...] = ()
    """Its subtasks that are not optional."""
    follows: tuple[str, ...] = ()
    """The tasks that it waits for only because they are written before it."""
    is_parallel: bool = False
    is_optional: bool = False
    is_begun: bool = False

    @property
    def name(self) -> str:
        """Its id and title. Except for a review task, that is also the subject of its commit."""
        kind = f"{self.type}: " if self.type else ""
        name = f"{self.id} - {kind}{markdown.unescaped(self.title)}"
        if not self.has_box or len(name) <= _LONGEST_NAME:
            return name
        # A checklist's item has no title of its own, and may be a whole paragraph.
        words = name[:_LONGEST_NAME].rpartition(" ")[0].rstrip(" ,;:")
        return f"{words if len(words) > _LONGEST_NAME // 2 else name[: _LONGEST_NAME - 1]}…"

    @property
    def review_keys(self) -> tuple[str, ...]:
        """The keys in `addresses`. There are none if it holds anything else, such as an issue or prose."""
        words = re.findall(r"[^\s,;]+", self.addresses or "")
        return tuple(dict.fromkeys(words)) if all(map(_REVIEW_KEY.fullmatch, words)) else ()

    @property
    def fixes_a_check(self) -> bool:
        """Whether it was made from a failed check of a pull request."""
        return bool(_CHECK_KEY.fullmatch(self.addresses or ""))

    @property
    def trailer(self) -> str:
        """The line that ties a commit to a review task. Other tasks have none."""
        return f"Addresses: {', '.join(self.review_keys)}" if self.review_keys else ""

    @property
    def may_change_any_file(self) -> bool:
        """Whether its Files set no limit. Those of a review task only say where the comment is."""
        return self.type in (None, StepType.IMPLEMENT) and (bool(self.review_keys) or not self.files)

    def is_called(self, typed: str) -> bool:
        """Tell whether that is its id as people type it: `t12` and `12` stand for T012."""
        own, other = (re.sub(r"^T?0*(?=\d)", "", each.upper().rstrip(".")) for each in (self.id, typed))
        return own == other

    def claims(self, path: str) -> bool:
        """Tell whether it names this file, or a folder that holds it."""
        own = (*self.files, *self.repro)
        return any(path == each or path.startswith(f"{each.rstrip('/')}/") for each in own)

    def line_of(self, name: str) -> int:
        return self.field_lines.get(name, self.line)


@dataclass(frozen=True)
class Criterion:
    """An acceptance criterion, and where it is written."""

    id: str
    text: str
    path: str
    line: int


@dataclass(frozen=True, kw_only=True)
class Plan:
    """A plan of any layout, as it was read from its file."""

    path: str
    layout: Layout
    title: str
    header: Mapping[str, str] = field(default_factory=dict)
    tasks: tuple[Task, ...]
    unread: tuple[Task, ...] = ()
    """What looks like a task and has no id. It cannot be marked as done, so it keeps a run unfinished."""
    criteria: tuple[Criterion, ...] = ()
    preamble: str = ""
    """All that is not a task."""
    contracts: tuple[str, ...] = ()
    files_to_change: tuple[tuple[int, str], ...] = ()
    """What its file map says to modify or delete, with the line of each."""
    flaws: tuple[Finding, ...] = ()
    """What could not be read, or was not there."""
    documents: tuple[str, ...] = ()
    """The paths of the spec and the design that go with a checklist."""

    @property
    def is_checklist(self) -> bool:
        """Whether it is another tool's tasks.md, whose checkboxes are its progress."""
        return self.layout in (Layout.SPEC_KIT, Layout.OPENSPEC, Layout.KIRO)

    @property
    def has_steps(self) -> bool:
        """Whether its tasks are steps, which run in the order in which they are written."""
        return self.layout in (Layout.VIPER, Layout.PLAIN)

    def beside(self, name: str) -> str:
        """Return the path of a file in the plan's folder."""
        return posixpath.join(posixpath.dirname(self.path), name)


def require_few_enough(plan: Plan) -> None:
    if len(plan.tasks) > _TASK_LIMIT:
        raise BadInput(f"{plan.path} has more than {_TASK_LIMIT:,} tasks.", "Split it.")


def in_file_order(tasks: Iterable[Task]) -> list[Task]:
    """Make each task wait for the last one that changes the same file, so that no two edit it at once."""
    last_to_change: dict[str, str] = {}
    ordered = []
    for task in tasks:
        earlier = (last_to_change[path] for path in task.files if path in last_to_change)
        ordered.append(replace(task, depends_on=tuple(dict.fromkeys([*task.depends_on, *earlier]))))
        last_to_change |= dict.fromkeys(task.files, task.id)
    return ordered
