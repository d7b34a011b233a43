"""Reads a run: a folder with a change's spec, plan and progress."""

import posixpath
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from viber_gh.formats.plans.checklists import folders
from viber_gh.formats.plans.checklists import read as checklists
from viber_gh.formats.plans.header import header_of, title_of
from viber_gh.formats.plans.read import read_plan
from viber_gh.formats.plans.standing import PlanProgress, State, read_standing
from viber_gh.formats.plans.tasks import Layout, Task
from viber_gh.formats.runs import spec_rules
from viber_gh.formats.sources import Source, text_of
from viber_gh.text import outline
from viber_gh.text.counts import first_of
from viber_gh.text.findings import Finding

STAMP = "%Y-%m-%d-%H-%M-%S"
HISTORY_DEPTH = 5_000
"""How many commits are searched for those of a run."""
_NAMED_TASKS = 10
_BOX = re.compile(r"[\s>]*+(?:[-*+•–]|\d{1,3}[.)])\s++\[([\sxX]?)\]\s++(.+)")


@dataclass(frozen=True)
class Run:
    """An open run. Its `key` is its folder's name."""

    folder: str
    title: str
    header: Mapping[str, str]
    standing: PlanProgress | None
    """None where there is no plan."""
    unwritten: Sequence[Finding] = ()
    """The parts of the spec that are not filled in. They are looked for only once the tasks are done."""
    tool: Layout | None = None
    """spec-kit, OpenSpec or Kiro, if the folder is theirs."""

    @property
    def stays_in_place(self) -> bool:
        """Whether its tool has no archive, and looks for the folder where it is."""
        return self.tool in (Layout.SPEC_KIT, Layout.KIRO)

    @property
    def key(self) -> str:
        return posixpath.basename(self.folder)

    @property
    def issue(self) -> str:
        """The issue's URL or number, as written."""
        return self.header.get("issue", "")

    @property
    def is_viber_1(self) -> bool:
        return self.standing is not None and self.standing.is_viber_1

    @property
    def why_unfinished(self) -> str:
        """What is left to do, in words. It is empty for a finished run."""
        if not self.standing or not self.standing.plan.tasks:
            return "it has no plan with tasks"
        names = [_named(task) for task in self.standing.unfinished]
        names += (
            f"{task.id} ({box})" for task in self.standing.having(State.DONE) for box in open_boxes(task)
        )
        if not names and self.unwritten:
            first = self.unwritten[0]
            return f"in {posixpath.basename(first.path)}, {first.message.removesuffix('.')}"
        return (
            f"{first_of(names, _NAMED_TASKS)} {'are' if len(names) > 1 else 'is'} not done" if names else ""
        )


def _named(task: Task) -> str:
    if task.has_box:
        return task.id  # Its title may be a paragraph.
    return f"{task.id} ({task.title})" if task.id else task.title


def open_boxes(task: Task) -> list[str]:
    """List the unticked boxes of a task that has a ticked one. With no tick, boxes are just a list."""
    if task.has_box or "[x]" not in task.text.lower():
        return []
    lines = (line for section in outline.sections(task.text) for line in section.lines)
    boxes = [box for line in lines if (box := _BOX.fullmatch(line.text))]
    is_kept_up = task.is_ticked or any(box[1].strip() for box in boxes)
    return [box[2] for box in boxes if is_kept_up and not box[1].strip()]


def read_run(source: Source, folder: str) -> Run | None:
    plan, spec = read_plan(source, f"{folder}/plan.md"), text_of(source, f"{folder}/spec.md")
    if not plan and spec is None:
        return None
    run = Run(
        folder,
        title_of(spec or "") or (plan.title if plan else "") or posixpath.basename(folder),
        header_of(spec or "") | dict(plan.header if plan else {}),
        read_standing(source, plan) if plan else None,
    )
    if plan and not run.why_unfinished:
        return replace(run, unwritten=list(spec_rules.unwritten(source, plan)))
    return run


def read_any_run(source: Source, folder: str, home: str) -> Run | None:
    """Read a run of ours, which is one in `home`, or a folder of spec-kit, OpenSpec or Kiro."""
    if posixpath.dirname(folder) == home or not (tool := folders.layout_of(source, folder)):
        return read_run(source, folder)
    plan = read_plan(source, f"{folder}/{folders.TASKS}")
    spec = checklists.page(source, f"{folder}/{folders.SPEC_OF[tool]}")
    title = (plan.title if plan else checklists.title_of(spec)) or posixpath.basename(folder)
    return Run(folder, title, {}, read_standing(source, plan) if plan else None, tool=tool)


def keys_in(home: str, paths: Iterable[str]) -> list[str]:
    """List the keys of the runs in `home` that the paths belong to."""
    below = (path.removeprefix(f"{home}/").partition("/") for path in paths if path.startswith(f"{home}/"))
    return sorted({key for key, slash, _ in below if slash})
