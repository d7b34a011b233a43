"""Reads the runs that an event's pull request changes."""

from viber_gh.errors import BadInput
from viber_gh.formats.plans.read import SIZE_LIMIT
from viber_gh.formats.runs.run import Run, keys_in, read_run
from viber_gh.formats.sources import OnGitHub, Source
from viber_gh.jobs.event_context import EventContext
from viber_gh.text.findings import Finding

_MOST_RUNS = 50


def files_at(ctx: EventContext, commit: str | None) -> OnGitHub:
    return OnGitHub(ctx.client, ctx.event.repo, commit, SIZE_LIMIT)


def changed_keys(ctx: EventContext) -> list[str]:
    keys = keys_in(ctx.conventions.runs, ctx.changes.paths)
    if len(keys) > _MOST_RUNS:
        raise BadInput(
            f"The pull request changes more than {_MOST_RUNS} runs.", "Use `viber-gh spec` in a clone."
        )
    return keys


def changed_runs(ctx: EventContext, source: Source) -> list[Run]:
    """Read the changed runs. One that cannot be read becomes a finding, and holds up no other."""
    runs = []
    for key in changed_keys(ctx):
        try:
            runs.append(read_run(source, f"{ctx.conventions.runs}/{key}"))
        except BadInput as error:
            ctx.result.findings.append(Finding.of(error, f"{ctx.conventions.runs}/{key}/plan.md"))
    return list(filter(None, runs))
