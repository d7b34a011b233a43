"""The Action's job `verify`: examines the pull request that is checked out. It never talks to GitHub."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from viber_gh.action import runner
from viber_gh.errors import BadInput, ViberError
from viber_gh.git import working
from viber_gh.git.command import answer
from viber_gh.github.payload import read_event
from viber_gh.jobs.context import Context
from viber_gh.jobs.event_result import EventResult
from viber_gh.jobs.verify import job
from viber_gh.text import escape

_TO_CHECK_OUT = "Give actions/checkout `fetch-depth: 0`, and the pull request's head as `ref`."
_TO_MAKE_THEM_RUN = (
    "The workflow must install what the tests need, before the step that runs viber-gh. "
    "In a workflow, the test command comes from `plans.test` in the config."
)


class _PullContext(Context):
    """A workflow checks out a commit and no branch, but a plan is found by its branch's name."""

    @property
    def branch(self) -> str | None:
        return os.environ.get("GITHUB_HEAD_REF")


def examine(ctx: Context, name: str, payload: Mapping[str, Any]) -> EventResult:
    """Run `verify` on the event's commit, and set the output `verify-results` if there is a report."""
    # Any other event may come with secrets, or with a token that can write.
    if name != "pull_request" or not (head := read_event(name, payload).head_sha):
        raise BadInput(
            f"The job `verify` runs a pull request's code, so it is not for the event {name}.",
            "Run it on `pull_request`, as `viber-gh setup --verify` does.",
        )
    base, result = _merge_base(ctx, head), EventResult(jobs=["verify"])
    if not working.changed(ctx.root, base, head):
        result.reports["verify"] = "The pull request changes no file, so no test was run."
        return result
    try:
        with _PullContext(ctx.folder, ctx.user, dry_run=ctx.dry_run) as own, _step_files_hidden():
            report = job.run(own, job.VerifyOptions(revision=head, base=base))
    except job.CannotRun as failure:
        result.errors.append(ViberError(failure.cause, _TO_MAKE_THEM_RUN))
        result.reports["verify"] = escape.code_block(failure.output, "text")
        return result
    if isinstance(report, job.VerifyPreview):
        result.reports["verify"] = f"This would run {escape.code(report.command)}."
        return result

    # An empty folder gives the built-in text. The checkout's templates are the pull request's.
    with TemporaryDirectory() as empty:
        result.reports["verify"] = text = job.as_markdown(report, Path(empty))
    ctx.user.note(text)
    runner.write_outputs(os.environ, {"verify-results": job.to_output(report)})
    if report.exit_code:
        result.errors.append(ViberError(job.verdict(report)))
    return result


def _merge_base(ctx: Context, head: str) -> str:
    branch = os.environ.get("GITHUB_BASE_REF", "")
    if not branch:
        raise BadInput("GITHUB_BASE_REF is not set.", "Set it to the pull request's base branch.")
    if not (ctx.checkout and ctx.checkout.commit_of(head)):
        raise BadInput(f"The workspace lacks {head[:7]}, the pull request's head.", _TO_CHECK_OUT)
    tip = ctx.checkout.commit_of(f"refs/remotes/origin/{branch}")
    if not (base := tip and answer(ctx.root, "merge-base", tip, head)):
        raise BadInput(f"The workspace has no history in common with {branch}.", _TO_CHECK_OUT)
    return base


@contextmanager
def _step_files_hidden() -> Iterator[None]:
    """Keep the tests out of the summary. Their reporters would list the failures without the change."""
    saved = {
        name: os.environ[name] for name in ("GITHUB_STEP_SUMMARY", "GITHUB_OUTPUT") if name in os.environ
    }
    os.environ.update(dict.fromkeys(saved, os.devnull))
    try:
        yield
    finally:
        os.environ.update(saved)
