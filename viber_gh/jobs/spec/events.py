"""What events and commands do with plans and runs: check them, archive them, and link the archive."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from urllib.parse import quote

from viber_gh.errors import BadInput
from viber_gh.formats.plans import homes
from viber_gh.formats.plans.lint import lint
from viber_gh.formats.plans.read import SIZE_LIMIT, read_plan
from viber_gh.formats.runs.run import Run, keys_in, read_run
from viber_gh.formats.sources import OnGitHub, Source
from viber_gh.git.snapshot import CommitTree
from viber_gh.github.failures import Refused
from viber_gh.github.model import WORKFLOWS, Comment, PullRequest
from viber_gh.github.reads.pulls import read_pull
from viber_gh.github.reads.repos import read_repository
from viber_gh.github.trust import first_line
from viber_gh.github.writer import WriteStatus
from viber_gh.github.writes.base import Posted, Write
from viber_gh.github.writes.comments import PostComment, is_ours
from viber_gh.github.writes.commits import PushCommit
from viber_gh.github.writes.creating import CreatePull
from viber_gh.jobs.event_context import EventContext
from viber_gh.jobs.spec import commits, on_github
from viber_gh.jobs.spec.check import check_run
from viber_gh.jobs.spec.index import read_archive
from viber_gh.jobs.spec.move import OUTCOME, ArchiveExists
from viber_gh.jobs.spec.trees import Stored, is_document
from viber_gh.jobs.triggers import (
    MERGE_QUEUE,
    PULL_EVENTS,
    PUSHES,
    REVIEWS,
    CommandError,
    OnCommand,
    OnEvent,
    Trigger,
)
from viber_gh.templating.render import render_comment
from viber_gh.text import escape
from viber_gh.text.counts import counted
from viber_gh.text.findings import Finding

_MOST_RUNS = 50
# Each costs a request, and a workflow's token has 1,000 an hour.
_MOST_PLANS = 500
_IF_NO_PULL = (
    "To open the archive's pull request later, comment `/viber archive`. Or set `specs.on-merge: commit`."
)
_IF_NO_COMMIT = (
    "If the branch is protected, set `specs.on-merge: pull-request`, and comment `/viber archive`."
)


def _at(ctx: EventContext, commit: str | None) -> OnGitHub:
    return OnGitHub(ctx.client, ctx.event.repo, commit, SIZE_LIMIT)


def _carried(ctx: EventContext) -> list[str]:
    keys = keys_in(ctx.conventions.runs, ctx.changes.paths)
    if len(keys) > _MOST_RUNS:
        raise BadInput(
            f"The pull request changes more than {_MOST_RUNS} runs.", "Use `viber-gh spec` in a clone."
        )
    return keys


def check_changed(ctx: EventContext) -> None:
    """The files are read as data, and nothing in them is obeyed."""
    if not ctx.changes.is_whole and ctx.config.specs.require_archived:
        remedy = "Split it, or check it in a clone: viber-gh spec check --require-archived"
        raise BadInput("The pull request changes too many files for its runs to be found.", remedy)
    if not any(path.endswith((".md", ".json")) for path in ctx.changes.paths):
        return
    conventions, result = ctx.conventions, ctx.result
    source = _at(ctx, ctx.checked_commit)
    folders = [f"{conventions.runs}/{key}" for key in _carried(ctx)]
    plans = [
        path
        for path in ctx.changes.paths
        if homes.is_plan(path, conventions) and not path.startswith(f"{conventions.runs}/")
    ]
    if len(plans) > _MOST_PLANS:
        raise BadInput(
            f"The pull request changes more than {_MOST_PLANS} plans, so none was checked.",
            "Split it, or run `viber-gh plan lint` in a clone.",
        )
    found = []
    for folder in folders:
        found += check_run(source, folder, must_be_archived=ctx.config.specs.require_archived)[1]
    for path in plans:
        try:
            found += lint(plan) if (plan := read_plan(source, path)) else []
        except BadInput as error:
            found.append(Finding.of(error, path))
    result.findings += found
    if folders or plans:
        errors = sum(each.level == "error" for each in found)
        result.reports["specs"] = (
            f"Changed plans: {len(folders) + len(plans)} checked, with {counted(errors, 'error', zero='no')}."
        )


def archive_on_merge(ctx: EventContext) -> None:
    pull, conventions = ctx.pull, ctx.conventions
    if ctx.config.specs.on_merge == "off" or pull.state != "MERGED":
        return
    homes = (f"{conventions.runs}/", f"{conventions.archive}/")
    # Any page may now link to a run whose archive is proposed already.
    is_concerned = any(path.startswith(homes) for path in ctx.changes.paths) or (
        any(map(is_document, ctx.changes.paths)) and on_github.open_proposals(ctx.client, pull)
    )
    if is_concerned and _is_final(ctx):
        _after_merge(ctx, was_asked=False)


def _is_final(ctx: EventContext) -> bool:
    """A pull request that is stacked on another leaves its run to that one."""
    targets = {each.target for each in ctx.conventions.work}
    return ctx.pull.base_branch in (
        *targets,
        read_repository(ctx.client, ctx.event.repo).default_branch,
    )


def archive(ctx: EventContext, words: Sequence[str]) -> None:
    pull = ctx.pull
    if pull.state == "MERGED":
        if not _after_merge(ctx, was_asked=True):
            raise _nothing_to_archive(_runs(ctx, _at(ctx, pull.merge_sha)))
        return
    if pull.state != "OPEN":
        raise CommandError("This pull request was closed without merging, so nothing was archived.")
    if not pull.repo.same_as(pull.head_repo):
        remedy = "Run `viber-gh spec archive` in a clone of it, or comment again after the merge."
        raise CommandError("This branch is in a fork, which the token cannot write to.", remedy)

    base = ctx.fetch(pull.head_branch, commits.DEPTH)
    runs = _runs(ctx, Stored(base))
    finished = {run.key: pull for run in runs if not run.why_unfinished}
    places = dict.fromkeys(_archived_by(ctx, base), base.commit)
    if not finished and not places:
        raise _nothing_to_archive(runs)
    if finished:
        if not (posted := _sent(ctx, _commit(ctx, base, finished, pull.head_branch))):
            return
        _warn_of_waiting_checks(ctx, pull.url)
        places |= dict.fromkeys(finished, posted.body)
    _link(ctx, places, None, {})


def _nothing_to_archive(runs: Sequence[Run]) -> CommandError:
    if not (waiting := [run for run in runs if run.why_unfinished]):
        return CommandError("This pull request changes no open run, so there is nothing to archive.")
    remedy = "Finish it, or run `viber-gh spec archive --force` in a clone."
    return CommandError(
        " ".join(f"{run.key} is not finished: {run.why_unfinished}." for run in waiting), remedy
    )


def _runs(ctx: EventContext, source: Source) -> list[Run]:
    """One that cannot be read holds up no other."""
    runs = []
    for key in _carried(ctx):
        try:
            runs.append(read_run(source, f"{ctx.conventions.runs}/{key}"))
        except BadInput as error:
            ctx.result.findings.append(Finding.of(error, f"{ctx.conventions.runs}/{key}/plan.md"))
    return list(filter(None, runs))


def _archived_by(ctx: EventContext, snapshot: CommitTree) -> list[str]:
    """The runs that were archived on the pull request's own branch."""
    home = ctx.conventions.archive
    keys = keys_in(home, (path for path in ctx.changes.paths if path.endswith(f"/{OUTCOME}")))
    return [each.key for each in read_archive(Stored(snapshot), home, keys) if ctx.pull.url in each.pulls]


def _after_merge(ctx: EventContext, *, was_asked: bool) -> bool:
    """Works from the base branch as it is now, so that a second delivery finds nothing left to do."""
    pull, conventions, result = ctx.pull, ctx.conventions, ctx.result
    # A run that spans several pull requests belongs to the one that finished it.
    carried = _runs(ctx, _at(ctx, pull.merge_sha))
    if waiting := [
        escape.line(f"{run.key} waits: {run.why_unfinished}.") for run in carried if run.why_unfinished
    ]:
        result.reports |= {"archive": "", "waiting": "\n\n".join(waiting)}
    finished = [run.key for run in carried if not run.why_unfinished]
    base = ctx.fetch(pull.base_branch, commits.DEPTH)
    archive = keys_in(conventions.archive, base.entries)
    done = [
        key for key in (*finished, *_archived_by(ctx, base)) if key in archive and not _is_due(ctx, base, key)
    ]
    # A maintainer who closed the proposal has said no.
    due = {
        key: pull
        for key in finished
        if _is_due(ctx, base, key) and (was_asked or not _links_to(key, pull.conversation, pull))
    }
    issues = {each.key: each.issue for each in read_archive(Stored(base), conventions.archive, done)}
    issues |= {run.key: run.issue for run in carried}
    _link(ctx, dict.fromkeys(done, base.commit), None, issues)
    if ctx.config.specs.on_merge != "commit":
        _propose(ctx, base, due, len(archive), issues)
    elif due and (posted := _sent(ctx, _commit(ctx, base, due, pull.base_branch), _IF_NO_COMMIT)):
        _link(ctx, dict.fromkeys(due, posted.body), None, issues)
    return bool(due or done)


def _is_due(ctx: EventContext, base: CommitTree, key: str) -> bool:
    run = read_run(Stored(base), f"{ctx.conventions.runs}/{key}")
    return run is not None and not run.why_unfinished


def _propose(
    ctx: EventContext,
    base: CommitTree,
    due: Mapping[str, PullRequest],
    archive_size: int,
    issues: Mapping[str, str],
) -> None:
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
        if not (posted := _sent(ctx, commit)):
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
    if opened := _sent(ctx, opening, _IF_NO_PULL):
        if commit:
            _warn_of_waiting_checks(ctx, opened.url)
        _link(ctx, dict.fromkeys(due, sha), opened.url, issues)


def _warn_of_waiting_checks(ctx: EventContext, url: str) -> None:
    if ctx.pull.viewer.same_as(WORKFLOWS):
        ctx.result.warn(
            f"The checks of {url} wait for your approval, since the workflow's token pushed to it."
        )


def _commit(ctx: EventContext, base: CommitTree, runs: Mapping[str, PullRequest], branch: str) -> PushCommit:
    try:
        return on_github.archiving(ctx.client, base, ctx.conventions, runs, branch)
    except ArchiveExists as error:
        raise BadInput(error.cause, error.remedy) from error


def _sent(ctx: EventContext, write: Write, if_refused: str = "") -> Posted | None:
    outcome, *_ = ctx.apply([write])
    if if_refused and isinstance(outcome.error, Refused) and not ctx.event.expects_read_only:
        ctx.result.warn(if_refused)
    ctx.result.reports["archive"] = "The pull request carries a finished run."
    return (
        Posted(0, "(the new pull request)", "HEAD")
        if outcome.status is WriteStatus.PLANNED
        else outcome.posted
    )


def _marker(key: str, proposal_url: str | None) -> str:
    return " ".join(
        [
            "<!-- viber-gh:archive",
            quote(key),
            *([proposal_url.rpartition("/")[2]] if proposal_url else []),
            "-->",
        ]
    )


def _links_to(key: str, comments: Sequence[Comment], pull: PullRequest) -> list[str]:
    """The markers of our comments about a run."""
    lines = (first_line(each.body) for each in comments if is_ours(each, pull.viewer))
    return [line for line in lines if line.startswith(_marker(key, None).removesuffix("-->"))]


def _link(
    ctx: EventContext, commits_by_key: Mapping[str, str], proposal_url: str | None, issues: Mapping[str, str]
) -> None:
    """The link names a commit, so that it outlives the branch."""
    pull, told = ctx.pull, []
    for key, commit in commits_by_key.items():
        folder = f"{ctx.conventions.archive}/{key}"
        url = f"{pull.repository_url}/tree/{commit}/{quote(folder)}"
        told.append(
            render_comment(
                "archive.md", ctx.root, folder=escape.code(folder), url=url, proposal_url=proposal_url
            )
        )
        marker, issue = _marker(key, proposal_url), ctx.issue_named(issues.get(key, ""))
        for subject, comments in [(pull, pull.conversation), *([(issue, issue.comments)] if issue else [])]:
            # A link is given again only when a new proposal takes the place of a closed one.
            if not (earlier := _links_to(key, comments, pull)) or (proposal_url and marker not in earlier):
                ctx.apply([PostComment(subject=subject, key="archive", body=f"{marker}\n\n{told[-1]}")])
    if told:
        ctx.result.reports["archive"] = "\n\n".join(told)


CHECK = OnEvent("specs", [*PUSHES, MERGE_QUEUE], check_changed, is_refresh=True)
TRIGGERS: list[Trigger] = [
    CHECK,
    # A review's run reports under the same name as a push's, so it must not pass where that one failed.
    replace(CHECK, events=REVIEWS, only_in_workflows=True),
    OnEvent(
        "archive",
        [f"{name}.closed" for name in PULL_EVENTS],
        archive_on_merge,
        when=lambda event: event.is_merged,
    ),
    OnCommand(
        "archive",
        "On a pull request: archive the finished run that it carries",
        archive,
        least_role=lambda roles: roles.archive,
        on="a pull request",
    ),
]
