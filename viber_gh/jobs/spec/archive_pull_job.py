"""Archives the finished runs that a pull request carries, with a commit on GitHub or a new pull request."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from viber_gh.errors import BadInput
from viber_gh.formats.runs.run import HISTORY_DEPTH, Run, keys_in, read_run
from viber_gh.formats.trees import StoredTree, is_document
from viber_gh.git.snapshot import CommitTree
from viber_gh.github.failures import Refused
from viber_gh.github.model import WORKFLOWS, PullRequest
from viber_gh.github.reads.pulls import read_pull
from viber_gh.github.reads.repos import read_repository
from viber_gh.github.writer import WriteStatus
from viber_gh.github.writes.base import Posted, Write
from viber_gh.github.writes.commits import PushCommit
from viber_gh.github.writes.creating import CreatePull
from viber_gh.jobs.event_context import EventContext
from viber_gh.jobs.spec.archive import announce, on_github
from viber_gh.jobs.spec.archive.index import read_archive
from viber_gh.jobs.spec.archive.move import OUTCOME, ArchiveExists
from viber_gh.jobs.spec.pull_runs import changed_runs, files_at
from viber_gh.jobs.triggers import (
    CommandError,
)
from viber_gh.templating.render import render_comment
from viber_gh.text import escape

_IF_NO_PULL = (
    "To open the archive's pull request later, comment `/viber archive`. Or set `specs.on-merge: commit`."
)
_IF_NO_COMMIT = (
    "If the branch is protected, set `specs.on-merge: pull-request`, and comment `/viber archive`."
)


def on_merge(ctx: EventContext) -> None:
    """Archive after a merge, unless the config says not to or the pull request concerns no run."""
    pull, conventions = ctx.pull, ctx.conventions
    if ctx.config.specs.on_merge == "off" or pull.state != "MERGED":
        return
    homes = (f"{conventions.runs}/", f"{conventions.archive}/")
    # Any page may now link to a run whose archive is proposed already.
    is_concerned = any(path.startswith(homes) for path in ctx.changes.paths) or (
        any(map(is_document, ctx.changes.paths)) and on_github.open_proposals(ctx.client, pull)
    )
    if is_concerned and _is_final(ctx):
        _on_base(ctx, was_asked=False)


def _is_final(ctx: EventContext) -> bool:
    """Tell whether it was merged into a lasting branch. A stacked pull request leaves its run to the next."""
    targets = {each.target for each in ctx.conventions.work}
    targets.add(read_repository(ctx.client, ctx.event.repo).default_branch)
    return ctx.pull.base_branch in targets


def on_request(ctx: EventContext) -> None:
    """Archive because someone asked: on the pull request's branch, or on its base once it is merged."""
    pull = ctx.pull
    if pull.state == "OPEN":
        _on_own_branch(ctx)
    elif pull.state != "MERGED":
        raise CommandError("This pull request was closed without merging, so nothing was archived.")
    elif not _on_base(ctx, was_asked=True):
        raise _nothing_to_archive(changed_runs(ctx, files_at(ctx, pull.merge_sha)))


def _on_own_branch(ctx: EventContext) -> None:
    pull = ctx.pull
    if not pull.repo.same_as(pull.head_repo):
        remedy = "Run `viber-gh spec archive` in a clone of it, or comment again after the merge."
        raise CommandError("This branch is in a fork, which the token cannot write to.", remedy)

    base = ctx.fetch(pull.head_branch, HISTORY_DEPTH)
    runs = changed_runs(ctx, StoredTree(base))
    finished = {run.key: pull for run in runs if not run.why_unfinished}
    places = dict.fromkeys(_archived_by(ctx, base), base.commit)
    if not finished and not places:
        raise _nothing_to_archive(runs)
    if finished:
        if not (posted := _send(ctx, _commit(ctx, base, finished, pull.head_branch))):
            return
        _warn_of_waiting_checks(ctx, pull.url)
        places |= dict.fromkeys(finished, posted.body)
    announce.post_links(ctx, places, {})


def _nothing_to_archive(runs: Sequence[Run]) -> CommandError:
    if not (waiting := [run for run in runs if run.why_unfinished]):
        return CommandError("This pull request changes no open run, so there is nothing to archive.")
    remedy = "Finish it, or run `viber-gh spec archive --force` in a clone."
    return CommandError(
        " ".join(f"{run.key} is not finished: {run.why_unfinished}." for run in waiting), remedy
    )


def _archived_by(ctx: EventContext, tree: CommitTree) -> list[str]:
    """List the runs that were archived on the pull request's own branch."""
    home = ctx.conventions.archive
    keys = keys_in(home, (path for path in ctx.changes.paths if path.endswith(f"/{OUTCOME}")))
    return [each.key for each in read_archive(StoredTree(tree), home, keys) if ctx.pull.url in each.pulls]


def _on_base(ctx: EventContext, *, was_asked: bool) -> bool:
    """Archive from the base branch as it is now, so that a second delivery finds nothing left to do.

    Return whether any of the pull request's runs is due or archived.
    """
    pull, conventions, result = ctx.pull, ctx.conventions, ctx.result
    # A run that spans several pull requests belongs to the one that finished it.
    runs = changed_runs(ctx, files_at(ctx, pull.merge_sha))
    if waiting := [
        escape.line(f"{run.key} waits: {run.why_unfinished}.") for run in runs if run.why_unfinished
    ]:
        result.reports |= {"archive": "", "waiting": "\n\n".join(waiting)}
    finished = [run.key for run in runs if not run.why_unfinished]
    base = ctx.fetch(pull.base_branch, HISTORY_DEPTH)
    archive = keys_in(conventions.archive, base.entries)
    done = [
        key for key in (*finished, *_archived_by(ctx, base)) if key in archive and not _is_due(ctx, base, key)
    ]
    # A maintainer who closed the proposal has said no.
    due = {
        key: pull
        for key in finished
        if _is_due(ctx, base, key)
        and (was_asked or not announce.earlier_markers(key, pull.conversation, pull))
    }
    issues = {each.key: each.issue for each in read_archive(StoredTree(base), conventions.archive, done)}
    issues |= {run.key: run.issue for run in runs}
    announce.post_links(ctx, dict.fromkeys(done, base.commit), issues)
    if ctx.config.specs.on_merge != "commit":
        _propose(ctx, base, due, len(archive), issues)
    elif due and (posted := _send(ctx, _commit(ctx, base, due, pull.base_branch), _IF_NO_COMMIT)):
        announce.post_links(ctx, dict.fromkeys(due, posted.body), issues)
    return bool(due or done)


def _is_due(ctx: EventContext, base: CommitTree, key: str) -> bool:
    run = read_run(StoredTree(base), f"{ctx.conventions.runs}/{key}")
    return run is not None and not run.why_unfinished


def _propose(
    ctx: EventContext,
    base: CommitTree,
    due: Mapping[str, PullRequest],
    archive_size: int,
    issues: Mapping[str, str],
) -> None:
    """Add the due runs to the branch that proposes archives, and open its pull request if it has none."""
    client, pull = ctx.client, ctx.pull
    proposal, taken_over = on_github.find_proposals(client, pull, archive_size)
    due = {key: each for key, each in due.items() if key not in taken_over}
    earlier = {
        key: number for key, number in proposal.runs.items() if key not in due and _is_due(ctx, base, key)
    }
    runs = {**due, **{key: read_pull(client, pull.repo, number) for key, number in earlier.items()}}
    if not runs:
        if proposal.runs and proposal.branch in on_github.open_proposals(client, pull):
            ctx.result.warn(
                f"No run on {proposal.branch} is due for the archive any more, so close its pull request."
            )
        return
    sha = proposal.head.sha if proposal.head else ""
    if commit := on_github.proposed(_commit(ctx, base, runs, proposal.branch), base, proposal, runs):
        if not (posted := _send(ctx, commit)):
            return
        sha = posted.body
    opening = CreatePull(
        subject=replace(pull, title="docs(viber): archive finished runs"),
        key="archive-pull",
        body=render_comment("archive_pull.md", ctx.root, archive=escape.code(ctx.conventions.archive)),
        head_repo=pull.repo,
        head=proposal.branch,
        base=pull.base_branch,
        is_draft=False,
    )
    if opened := _send(ctx, opening, _IF_NO_PULL):
        if commit:
            _warn_of_waiting_checks(ctx, opened.url)
        announce.post_links(ctx, dict.fromkeys(due, sha), issues, opened.url)


def _warn_of_waiting_checks(ctx: EventContext, url: str) -> None:
    if ctx.pull.viewer.same_as(WORKFLOWS):
        ctx.result.warn(
            f"The checks of {url} wait for your approval, since the workflow's token pushed to it."
        )


def _commit(ctx: EventContext, base: CommitTree, runs: Mapping[str, PullRequest], branch: str) -> PushCommit:
    try:
        return on_github.archive_commit(ctx.client, base, ctx.conventions, runs, branch)
    except ArchiveExists as error:
        raise BadInput(error.cause, error.remedy) from error


def _send(ctx: EventContext, write: Write, if_refused: str = "") -> Posted | None:
    """Apply a write and return what it made. A dry run gets a placeholder, to show the next writes too."""
    outcome, *_ = ctx.apply([write])
    if if_refused and isinstance(outcome.error, Refused) and not ctx.event.expects_read_only:
        ctx.result.warn(if_refused)
    ctx.result.reports["archive"] = "The pull request carries a finished run."
    if outcome.status is WriteStatus.PLANNED:
        return Posted(0, "(the new pull request)", "HEAD")
    return outcome.posted
