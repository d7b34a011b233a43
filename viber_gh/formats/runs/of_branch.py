"""Finds the spec that a branch carries."""

import posixpath
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from viber_gh.config.conventions import Conventions
from viber_gh.errors import BadInput
from viber_gh.formats.plans import header
from viber_gh.formats.plans.checklists import folders
from viber_gh.formats.plans.checklists import read as checklists
from viber_gh.formats.plans.read import SIZE_LIMIT
from viber_gh.formats.plans.standing import PlanProgress
from viber_gh.formats.plans.tasks import Layout
from viber_gh.formats.runs.qa_results import QaResult, read_results
from viber_gh.formats.runs.run import keys_in, read_any_run, read_run
from viber_gh.formats.sources import Committed, Folder, Source, text_of
from viber_gh.git.snapshot import CommitTree
from viber_gh.text import markdown


@dataclass(frozen=True)
class Spec:
    """What a branch's run says about the change, for its pull request."""

    path: str
    title: str
    issue: str
    """A URL or a number, as written."""
    work: str
    sections: dict[str, str]
    """By heading, in lower case."""
    standing: PlanProgress | None = None
    qa_results: Sequence[QaResult] = ()
    is_committed: bool = False
    tool: Layout | None = None
    """spec-kit, OpenSpec or Kiro, if the folder is theirs."""


def run_naming(root: Path, conventions: Conventions, branch: str) -> str | None:
    """Find the folder of the newest open run that names the branch as its own."""
    source = Folder(root, limit=SIZE_LIMIT)
    for plan in sorted((root / conventions.runs).glob("*/plan.md"), reverse=True):
        folder = plan.parent.relative_to(root).as_posix()
        if header.header_of(_text(source, f"{folder}/plan.md")).get("branch") == branch:
            return folder
    return None


def spec_of(root: Path, conventions: Conventions, branch: str, changed_paths: Iterable[str]) -> Spec | None:
    """Read the run that names the branch, else the newest whose spec, plan or progress it changes.

    Failing that, read another tool's folder that has the branch's name, or the one whose tasks it changes.
    """
    paths = list(changed_paths)
    touched = [f"{conventions.runs}/{key}" for key in keys_in(conventions.runs, filter(_is_progress, paths))]
    specs = [path for path in paths if path.endswith("/spec.md")]
    touched += (
        f"{home}/{key}" for home in (conventions.runs, conventions.archive) for key in keys_in(home, specs)
    )
    newest = max(touched, key=lambda folder: folder.rpartition("/")[2], default=None)
    source = Folder(root, limit=SIZE_LIMIT)
    if folder := run_naming(root, conventions, branch) or newest:
        return _read(source, folder)
    ticked = [posixpath.dirname(path) for path in paths if path.endswith(f"/{folders.TASKS}")]
    ticked = list(filter(folders.is_open, ticked))
    folder = folders.of_branch(source, branch) or (ticked[0] if len(ticked) == 1 else None)
    return _read_theirs(source, folder) if folder else None


def as_committed(spec: Spec, tip: CommitTree) -> Spec:
    """Read the spec as reviewers will get it. An uncommitted run gives no progress and no results."""
    source, folder = Committed(tip, limit=SIZE_LIMIT), spec.path.rpartition("/")[0]
    if not (committed := (_read_theirs if spec.tool else _read)(source, folder)):
        return spec
    spec = replace(committed, is_committed=True)
    # `spec check` reports progress that cannot be read. It should not stop a pull request.
    with suppress(BadInput):
        run = read_any_run(source, folder, "") if spec.tool else read_run(source, folder)
        spec = replace(spec, standing=run.standing if run else None, qa_results=read_results(source, folder))
    return spec


def _is_progress(path: str) -> bool:
    return path.endswith(("/plan.md", "/status.md", "/state.json"))


def _text(source: Source, path: str) -> str:
    with suppress(BadInput):
        return text_of(source, path) or ""
    return ""


def _read(source: Source, folder: str) -> Spec | None:
    plan, spec = _text(source, f"{folder}/plan.md"), _text(source, f"{folder}/spec.md")
    if not (plan or spec):
        return None
    facts, text = header.header_of(spec) | header.header_of(plan), header.split(spec or plan)[1]
    return Spec(
        path=f"{folder}/{'spec.md' if spec else 'plan.md'}",
        title=markdown.unescaped(header.title_of(text)),
        issue=facts.get("issue", ""),
        work=facts.get("work", ""),
        sections=_sections(text),
    )


def _read_theirs(source: Source, folder: str) -> Spec | None:
    if not (tool := folders.layout_of(source, folder)):
        return None
    path = f"{folder}/{folders.SPEC_OF[tool]}"
    if not (text := header.split(_text(source, path))[1]):
        return None
    sections = _sections(text)
    # These are OpenSpec's and Kiro's headings for the same things.
    sections = {"problem": sections.get("why", ""), "goal": sections.get("introduction", "")} | sections
    return Spec(path, markdown.unescaped(checklists.title_of(text)), "", "", sections, tool=tool)


def _sections(text: str) -> dict[str, str]:
    headings = [each for each in markdown.headings(text) if each.level <= 2]
    parts = markdown.parted(text, headings)[1:]
    return {each.text.lower(): under.strip() for each, under in zip(headings, parts, strict=True)}
