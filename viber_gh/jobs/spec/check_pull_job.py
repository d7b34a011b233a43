"""Lints the runs and the plans that a pull request changes."""

from viber_gh.errors import BadInput
from viber_gh.formats.plans import homes
from viber_gh.formats.plans.lint import lint
from viber_gh.formats.plans.read import read_plan
from viber_gh.jobs.event_context import EventContext
from viber_gh.jobs.spec import pull_runs
from viber_gh.jobs.spec.check_job import check_runs
from viber_gh.text.findings import Finding, LintResult

# Each costs a request, and a workflow's token has 1,000 an hour.
_MOST_PLANS = 500


def run(ctx: EventContext) -> LintResult | None:
    """Lint what has changed, if anything. The files are read as data, and nothing in them is obeyed."""
    if not ctx.changes.is_whole and ctx.config.specs.require_archived:
        remedy = "Split it, or check it in a clone: viber-gh spec check --require-archived"
        raise BadInput("The pull request changes too many files for its runs to be found.", remedy)
    if not any(path.endswith((".md", ".json")) for path in ctx.changes.paths):
        return None
    home, source = ctx.conventions.runs, pull_runs.files_at(ctx, ctx.checked_commit)
    folders = [f"{home}/{key}" for key in pull_runs.changed_keys(ctx)]
    plans = _plans_outside_runs(ctx)
    if not folders and not plans:
        return None
    _, found = check_runs(ctx, source, folders)
    for path in plans:
        try:
            if plan := read_plan(source, path):
                found += lint(plan)
        except BadInput as error:
            found.append(Finding.of(error, path))
    return LintResult(found, len(folders) + len(plans), "plan", next_step="")


def _plans_outside_runs(ctx: EventContext) -> list[str]:
    plans = [
        path
        for path in ctx.changes.paths
        if homes.is_plan(path, ctx.conventions) and not path.startswith(f"{ctx.conventions.runs}/")
    ]
    if len(plans) > _MOST_PLANS:
        raise BadInput(
            f"The pull request changes more than {_MOST_PLANS} plans, so none was checked.",
            "Split it, or run `viber-gh plan lint` in a clone.",
        )
    return plans
