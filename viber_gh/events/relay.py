"""Posts for a fork's workflow run, whose own token could not.

The fork controls that run: its name, its steps and its artifacts. So the run only says where to look, by
its head, which GitHub records. The one thing taken from it is a test report, which is labelled as its own.
"""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from viber_gh.errors import BadInput
from viber_gh.events import missed_commands
from viber_gh.events.dispatch import Connect, recording, run_job
from viber_gh.github.client import Client
from viber_gh.github.model import Author
from viber_gh.github.payload import Event, FinishedRun, read_event
from viber_gh.github.reads import artifacts
from viber_gh.github.reads.run_pulls import pulls_of_run
from viber_gh.jobs.e2e import events as e2e_events
from viber_gh.jobs.event_context import EventContext, EventSettings
from viber_gh.jobs.event_result import EventResult
from viber_gh.jobs.pr_feedback import events as feedback_events
from viber_gh.jobs.spec import events as spec_events

_DEPENDABOT = Author("dependabot", is_bot=True)
_READ_ONLY_EVENTS = ("pull_request", "pull_request_review", "pull_request_review_comment")
_FILES = ("commit", "base", "results.json")


def handle(
    name: str, payload: Mapping[str, Any], connect: Connect, settings: EventSettings, *, only_results: bool
) -> EventResult:
    """Post what a finished run could not, or only its test results. Errors are gathered in the result."""
    if name != "workflow_run":
        raise BadInput(
            f"The relay follows another workflow's run, so it is not for the event {name}.",
            "Run it on `workflow_run`, as `viber-gh setup` does.",
        )
    event, result = read_event(name, payload), EventResult()
    run = event.finished_run
    if not run or event.action != "completed" or run.event not in _READ_ONLY_EVENTS:
        return result
    post: Callable[[EventContext, FinishedRun], None] = _post_results if only_results else _catch_up
    with connect(result.warn) as client, recording(result):
        for number in _pulls_to_serve(client, event, run):
            about = replace(event, number=number, head_sha=run.commit)
            with EventContext(about, client, settings, result) as ctx, recording(result):
                post(ctx, run)
    return result


def _pulls_to_serve(client: Client, event: Event, run: FinishedRun) -> list[int]:
    """Find the run's pull requests, without those for which it could post itself."""
    pulls = pulls_of_run(
        client,
        event.repo,
        head_repo=run.head_repo,
        branch=run.branch,
        commit=run.commit,
        is_for_review=run.is_for_review,
    )
    is_dependabots = run.actor.same_as(_DEPENDABOT)
    return [each.number for each in pulls if is_dependabots or not event.repo.same_as(each.head_repo)]


def _catch_up(ctx: EventContext, run: FinishedRun) -> None:
    pull = ctx.pull
    # Commands on Dependabot's pull requests are run by the commenter's own run, which can post.
    if not pull.repo.same_as(pull.head_repo):
        with recording(ctx.result):
            missed_commands.obey_all(ctx, run)
    if pull.state == "OPEN" or run.is_for_review:
        run_job(ctx, feedback_events.CATCH_UP)
    elif pull.state == "MERGED":
        run_job(ctx, spec_events.ARCHIVE)


def _post_results(ctx: EventContext, run: FinishedRun) -> None:
    pull = ctx.pull
    # A run that names no fork is matched by branch and commit alone, which anyone can copy from another.
    if run.is_for_review or not run.head_repo or pull.state != "OPEN":
        return
    if pull.head_sha != run.commit:
        ctx.user.warn(f"The results were not posted, because a later push has replaced {run.commit[:7]}.")
        return
    read, settings = partial(_results_in, ctx, run), ctx.settings
    try:
        if (text := read("viber-gh-e2e-results")) is not None:
            # The comment links to the run that has the screenshots.
            ctx.settings = replace(settings, e2e_results=text, run_id=str(run.id))
            run_job(ctx, e2e_events.REPORT)
        elif (text := read("viber-gh-verify-results")) is not None:
            ctx.settings = replace(settings, verify_results=text)
            run_job(ctx, feedback_events.AFTER_VERIFY)
        else:
            ctx.user.warn(f"The run left no results for #{pull.number}. Its summary or its log says why.")
    except BadInput as error:
        # No maintainer can mend a stranger's artifact, so it does not fail their workflow.
        ctx.user.warn(f"The results were not posted. {error.cause}")


def _results_in(ctx: EventContext, run: FinishedRun, artifact: str) -> str | None:
    if not (texts := artifacts.read_texts(ctx.client, ctx.event.repo, run.id, artifact, _FILES)):
        return None
    if texts["commit"] != run.commit:
        raise BadInput(f"The artifact {artifact} is not about {run.commit[:7]}, the run's commit.")
    # Of two pull requests from one branch, each has a run of its own.
    return texts["results.json"] if texts["base"] == ctx.pull.base_branch else None
