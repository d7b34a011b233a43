"""What is wrong with an open run."""

import re
from collections.abc import Iterator

from viber_gh.errors import BadInput
from viber_gh.formats.plans.lint import lint
from viber_gh.formats.plans.standing import status_path
from viber_gh.formats.runs.qa_results import read_results
from viber_gh.formats.runs.run import Run, read_run
from viber_gh.formats.sources import Source
from viber_gh.text.findings import Finding

_KEY = re.compile(r"\d{4}(?:-\d\d){5}_.+")


def check_run(source: Source, folder: str, *, must_be_archived: bool) -> tuple[Run | None, list[Finding]]:
    try:
        run = read_run(source, folder)
        return run, list(_findings(source, run, must_be_archived)) if run else []
    except BadInput as error:
        return None, [Finding.of(error, f"{folder}/plan.md")]


def _findings(source: Source, run: Run, must_be_archived: bool) -> Iterator[Finding]:
    page = f"{run.folder}/{'plan.md' if run.standing else 'spec.md'}"
    if not _KEY.fullmatch(run.key):
        mend = "Name it like 2026-03-02-09-00-00_round-totals."
        yield Finding(
            page, 1, "warning", f"The folder {run.key} has no stamp, so it sorts out of place.", mend
        )
    if not run.standing:
        yield Finding(page, 1, "warning", "The run has no plan.", "Write plan.md beside the spec.")
        return
    plan = run.standing.plan
    yield from lint(plan)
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
        mend = f"Run `viber-gh spec archive {run.key}`, or comment `/viber archive` on its pull request."
        yield Finding(
            page,
            1,
            "error" if must_be_archived else "warning",
            "The run is finished, and not archived.",
            mend,
        )
