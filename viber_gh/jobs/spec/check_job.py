"""Lints the open runs in a working tree. A pull request's check lints its runs in the same way."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from viber_gh.errors import BadInput
from viber_gh.formats.plans.checklists.folders import SPEC_OF
from viber_gh.formats.plans.lint import lint
from viber_gh.formats.plans.standing import status_path
from viber_gh.formats.plans.tasks import Layout
from viber_gh.formats.runs import spec_rules
from viber_gh.formats.runs.qa_results import read_results
from viber_gh.formats.runs.run import Run, read_any_run
from viber_gh.formats.sources import Source
from viber_gh.formats.trees import WorkingTree
from viber_gh.git import branch
from viber_gh.jobs.context import Context
from viber_gh.jobs.spec.archive import index
from viber_gh.jobs.spec.archive.move import INDEX, Move, obstacles
from viber_gh.jobs.spec.chosen import chosen_folder, every_open_folder
from viber_gh.text.findings import Finding, LintResult

_KEY = re.compile(r"\d{4}(?:-\d\d){5}_.+")


@dataclass(frozen=True)
class SpecCheckOptions:
    """Which runs to check. Without `names` it is all the open ones, and the archive's index too."""

    names: Sequence[str] = ()
    require_archived: bool = False
    base: str | None = None
    """Check only the runs that were changed since this revision."""


def run(ctx: Context, options: SpecCheckOptions) -> LintResult:
    """Lint the runs, and warn if the archive's index is out of date."""
    tree, conventions = WorkingTree(ctx.root), ctx.conventions
    folders = [chosen_folder(ctx, name) for name in options.names] or every_open_folder(tree, conventions)
    if options.base:
        folders = _changed_since(ctx, options.base, folders)
    runs, found = check_runs(ctx, tree, folders, require_archived=options.require_archived)
    readme = f"{conventions.archive}/{INDEX}"
    if not options.names and index.rebuilt(tree, conventions.archive) and (ctx.root / readme).exists():
        found.append(Finding(readme, 1, "warning", "The index is out of date.", "Run: viber-gh spec index"))

    if any(not (each.why_unfinished or each.stays_in_place) for each in runs):
        step = "spec archive"
    else:
        step = "plan show" if folders else "spec new ISSUE"
    return LintResult(found, len(folders), "run", f"viber-gh {step}")


def _changed_since(ctx: Context, base: str, folders: Sequence[str]) -> list[str]:
    paths = branch.changed_paths(ctx.root, ctx.code(base).commit, ctx.code().commit, or_directly=True)
    return [each for each in folders if any(path.startswith(f"{each}/") for path in paths)]


def check_runs(
    ctx: Context, source: Source, folders: Sequence[str], *, require_archived: bool = False
) -> tuple[list[Run], list[Finding]]:
    """Lint the runs in those folders. Return the ones that could be read, and the problems of all."""
    must_be_archived = require_archived or (ctx.has_config and ctx.config.specs.require_archived)
    runs, found = [], []
    for folder in folders:
        plan = f"{folder}/plan.md"
        try:
            if not (run := read_any_run(source, folder, ctx.conventions.runs)):
                continue
            if run.tool:
                found += list(_findings_in_theirs(run, run.tool, must_be_archived))
            else:
                found += list(_findings(source, run, must_be_archived))
        except BadInput as error:
            found.append(Finding.of(error, plan))
            continue
        runs.append(run)
        # Files that are read one by one from GitHub do not show what would stop the archiving.
        if isinstance(source, WorkingTree) and not run.tool:
            found += (Finding.of(each, plan) for each in obstacles(source, Move.of(run, ctx.conventions)))
    return runs, found


def _findings_in_theirs(run: Run, tool: Layout, must_be_archived: bool) -> Iterator[Finding]:
    if not run.standing:
        page = f"{run.folder}/{SPEC_OF[tool]}"
        yield Finding(page, 1, "warning", "The spec has no tasks.md yet.", f"Have {tool} write the tasks.")
        return
    yield from lint(run.standing.plan)
    if not (run.why_unfinished or run.stays_in_place):
        message, remedy = "The change is finished, and not archived.", f"Run: viber-gh spec archive {run.key}"
        yield Finding(run.standing.plan.path, 1, "error" if must_be_archived else "warning", message, remedy)


def _findings(source: Source, run: Run, must_be_archived: bool) -> Iterator[Finding]:
    page = f"{run.folder}/{'plan.md' if run.standing else 'spec.md'}"
    if not _KEY.fullmatch(run.key):
        remedy = "Name it like 2026-03-02-09-00-00_round-totals."
        yield Finding(
            page, 1, "warning", f"The folder {run.key} has no stamp, so it sorts out of place.", remedy
        )
    if not run.standing:
        yield Finding(page, 1, "warning", "The run has no plan.", "Write plan.md beside the spec.")
        return
    plan = run.standing.plan
    yield from lint(plan)
    yield from spec_rules.unwritten(source, plan)
    if unknown := sorted(run.standing.recorded.keys() - {task.id for task in plan.tasks}):
        message = f"The progress names {', '.join(unknown[:10])}, which the plan does not have."
        path = page if run.is_viber_1 else status_path(page)
        yield Finding(path, 1, "warning", message, "Correct the id.")
    known = {each.id for each in plan.criteria}
    for result in read_results(source, run.folder):
        if strange := [name for name in result.covers if name not in known]:
            message = f"The scenario {result.id} covers {', '.join(strange)}, which is no criterion."
            yield Finding(page, 1, "warning", message, "Correct its Covers.")
    if not run.why_unfinished:
        remedy = f"Run `viber-gh spec archive {run.key}`, or comment `/viber archive` on its pull request."
        message = "The run is finished, and not archived."
        yield Finding(page, 1, "error" if must_be_archived else "warning", message, remedy)
