"""Checks a pull request's runs and plans, and archives its runs after a merge or on `/viber archive`."""

from dataclasses import replace

from viber_gh.jobs.event_context import EventContext
from viber_gh.jobs.spec import archive_pull_job, check_pull_job
from viber_gh.jobs.triggers import MERGE_QUEUE, PULL_EVENTS, PUSHES, REVIEWS, OnCommand, OnEvent, Trigger
from viber_gh.text.counts import counted


def check_changed(ctx: EventContext) -> None:
    if result := check_pull_job.run(ctx):
        errors = counted(result.error_count, "error", zero="no")
        ctx.result.findings += result.findings
        ctx.result.reports["specs"] = f"Changed plans: {result.checked} checked, with {errors}."


CHECK = OnEvent("specs", [*PUSHES, MERGE_QUEUE], check_changed, is_refresh=True)
ARCHIVE = OnEvent(
    "archive",
    [f"{name}.closed" for name in PULL_EVENTS],
    archive_pull_job.on_merge,
    when=lambda event: event.is_merged,
)
TRIGGERS: list[Trigger] = [
    CHECK,
    # A review's run reports under the same name as a push's, so it must not pass where that one failed.
    replace(CHECK, events=REVIEWS, only_in_workflows=True),
    ARCHIVE,
    OnCommand(
        "archive",
        "On a pull request: archive the finished run that it carries",
        lambda ctx, words: archive_pull_job.on_request(ctx),
        least_role=lambda roles: roles.archive,
        on="a pull request",
    ),
]
