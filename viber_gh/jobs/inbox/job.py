"""Lists the open pull requests that wait for the user, each with its reasons and the command to run next."""

import os
from collections.abc import Sequence
from dataclasses import dataclass

from viber_gh.errors import BadInput
from viber_gh.github import host as hosts
from viber_gh.github.failures import Refused
from viber_gh.github.model import Author, Repo
from viber_gh.github.reads.checks import TO_READ_CHECKS, CommitChecks
from viber_gh.github.reads.inbox import (
    Involvement,
    ListedPull,
    read_checks_of,
    read_listed,
    search_involvement,
)
from viber_gh.jobs.context import Context
from viber_gh.jobs.inbox import rows
from viber_gh.jobs.inbox.rows import InboxRow
from viber_gh.system import cancellation

# GitHub's search gives no more.
_MOST_RESULTS = 1_000


@dataclass(frozen=True, kw_only=True)
class InboxOptions:
    """The flags of `viber-gh inbox`."""

    all_repos: bool = False
    list_all: bool = False
    limit: int = 100
    """For each search: the user's own pull requests, those to review, and those reviewed."""


@dataclass(frozen=True)
class InboxResult:
    """The user's open pull requests."""

    viewer: Author
    repos: Sequence[Repo]
    """Those that were searched, or none for all."""
    rows: Sequence[InboxRow]
    """The user's own first, and then the most recently updated."""
    quiet: int
    """How many do not wait for the user. They are among the rows only if all were asked for."""
    gaps: Sequence[str]
    """What could not be read, in words."""


def run(ctx: Context, options: InboxOptions) -> InboxResult:
    """Search for the pull requests, read them in batches, and judge each as `pr-feedback` would."""
    found, home = _search(ctx, options)
    # The search lags, so it may still give a pull request that was closed.
    listed = [each for each in read_listed(ctx.client, found.ids) if each.pull.state == "OPEN"]
    own = {each.node_id: each for each in listed if each.pull.author.same_as(found.viewer)}
    checks, gaps = _checks(ctx, list(own.values()))

    judged = []
    for each in listed:
        cancellation.check()
        reference = str(each.pull.number)
        if not each.pull.repo.same_as(home):
            reference += f" -R {each.pull.repo}"
        if each.node_id in own:
            judged.append(rows.of_author(ctx, each, checks.get(each.node_id), reference))
        else:
            judged.append(rows.of_reviewer(ctx, each, found, reference))
    judged.sort(key=lambda row: (not row.waits, not row.is_own, -row.listed.updated_at.timestamp()))
    waiting = [row for row in judged if row.waits]
    shown = judged if options.list_all else waiting
    return InboxResult(found.viewer, found.repos, shown, len(judged) - len(waiting), [*_cuts(found), *gaps])


def _search(ctx: Context, options: InboxOptions) -> tuple[Involvement, Repo | None]:
    """Run the searches. Also return the repository that a bare number would mean here."""
    if options.all_repos and ctx.repo:
        raise BadInput("--all-repos cannot be combined with --repo.", "Leave one of them out.")
    if not 1 <= options.limit <= _MOST_RESULTS:
        raise BadInput(f"--limit is {options.limit}.", f"Give a number from 1 to {_MOST_RESULTS}.")
    target = ctx.optional_target()
    if not (target or options.all_repos):
        raise BadInput(
            "No git remote here names a repository on GitHub.",
            "Run this in a clone, or give --repo OWNER/NAME or --all-repos.",
        )
    found = search_involvement(
        ctx.connect(target.host if target else hosts.configured(os.environ)),
        target.repo if target and not options.all_repos else None,
        or_parent=target is not None and target.may_be_in_parent,
        limit=options.limit,
    )
    return found, target.repo if target and not ctx.repo else None


def _checks(ctx: Context, own: Sequence[ListedPull]) -> tuple[dict[str, CommitChecks], list[str]]:
    """Read the checks that may be red, or else say why they could not be read."""
    pulls = {each.node_id: each.pull for each in own if each.pull.may_have_failed_checks}
    try:
        return read_checks_of(ctx.client, pulls), []
    except Refused as refusal:
        why = TO_READ_CHECKS if refusal.lacks_permission else refusal.cause
        return {}, [f"The checks could not be read, so red ones are not shown. {why}"]


def _cuts(found: Involvement) -> list[str]:
    searches = {"wrote": found.authored, "are asked to review": found.requested, "reviewed": found.reviewed}
    return [
        f"Of the {each.total} open pull requests that you {verb}, only the {len(each.ids)} most recently "
        f"updated were read. --limit goes up to {_MOST_RESULTS}."
        for verb, each in searches.items()
        if each.total > len(each.ids)
    ]
