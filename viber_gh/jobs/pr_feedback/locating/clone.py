"""Compares the local clone with the pull request: what is checked out, pushed and pulled."""

from itertools import takewhile

from viber_gh.errors import ViberError
from viber_gh.git import reflog
from viber_gh.git.checkout import Checkout
from viber_gh.github.model import PullRequest
from viber_gh.github.reads.pushes import HeadLags, wait_for_push
from viber_gh.github.target import remote_address, repos_by_remote
from viber_gh.jobs.context import Context
from viber_gh.jobs.pr_feedback.locating.current_code import CurrentCode


def wait_for_last_push(ctx: Context, pull: PullRequest, *, is_required: bool) -> PullRequest:
    """Wait for the pull request to show what this clone pushed. If it does not, warn or stop."""
    if (checkout := ctx.checkout) is None:
        return pull
    try:
        for pushed in filter(None, map(checkout.commit_of, _pushed_refs(checkout, pull))):
            pull = wait_for_push(ctx.client, pull, pushed, interval=ctx.write_interval)
    except HeadLags as lag:
        if is_required:
            raise HeadLags(f"{lag.cause} Nothing was posted.", lag.remedy) from lag
        ctx.user.warn(str(lag))
    return pull


def current_code(checkout: Checkout | None, pull: PullRequest) -> CurrentCode | None:
    """Open the pull request's code in this clone, if it is here."""
    if checkout is None or checkout.head is None:
        return None
    if _holds_pull(checkout, checkout.head, pull):
        return CurrentCode(checkout, None, _not_pulled(checkout, checkout.head, pull))
    return CurrentCode(checkout, pull.head_sha) if checkout.present([pull.head_sha]) else None


def caveat(code: CurrentCode | None, pull: PullRequest) -> str | None:
    """Return a warning if the listed lines may not be those of the pull request's newest code."""
    remedy = f"Check it out with `gh pr checkout {pull.number}`, or fetch `pull/{pull.number}/head`."
    if code is None:
        return f"The pull request's code is not here, so lines are GitHub's and were not checked. {remedy}"
    if code.commit:
        return f"The pull request is not checked out, so lines refer to its head, {code.commit[:7]}. {remedy}"
    if code.not_pulled:
        return "This checkout is behind the pull request, and lines refer to the checkout. Run `git pull`."
    return None


def require_all_pushed(checkout: Checkout | None, pull: PullRequest) -> None:
    """Raise if there are local commits to push, since a reply says that the work is there to see."""
    if checkout is None or checkout.head is None:
        return
    known = _commits(pull)
    unpushed: set[str] = set()
    branches = [
        name
        for name in {checkout.branch, pull.head_branch}
        if name and _is_pulls_branch(checkout, name, pull)
    ]
    for branch in branches:
        if tip := checkout.commit_of(f"refs/heads/{branch}"):
            # After a merge the fix may rightly be on any branch.
            pushed = [*known, *_pushed_refs(checkout, pull)]
            unpushed.update(checkout.commits_beyond(tip, pushed, or_any_remote=pull.state != "OPEN"))
    if (
        checkout.branch not in branches
        and _holds_pull(checkout, checkout.head, pull)
        and not _is_test_merge(checkout, pull)
    ):
        unpushed.update(checkout.commits_beyond(checkout.head, known, or_any_remote=True))
    if unpushed:
        count = f"{len(unpushed)} local commits are" if len(unpushed) > 1 else "1 local commit is"
        push = "`git push` (after `git pull --rebase`, if the branch has moved on)"
        if _was_rewritten(checkout, checkout.head, pull):
            push = "`git push --force-with-lease`"
        raise ViberError(
            f"{count} not pushed to {pull.name}, so reviewers could not see the work. Nothing was posted.",
            f"Run {push}, then run this again.",
        )


def _was_rewritten(checkout: Checkout, head: str, pull: PullRequest) -> bool:
    """Whether this clone had the pull request's head, and replaced it. Pulling would undo that."""
    had_it = any(each.sha == pull.head_sha for each in reflog.visited(checkout.root))
    return (
        had_it and checkout.branch == pull.head_branch and bool(checkout.missing_from(head, [pull.head_sha]))
    )


def _not_pulled(checkout: Checkout, head: str, pull: PullRequest) -> set[str]:
    shas = [commit.sha for commit in pull.commits]
    if head == pull.head_sha or pull.state != "OPEN":
        return set()
    if head in shas:
        return set(shas[shas.index(head) + 1 :])
    # With local commits on top, only a commit that was never fetched is surely someone else's.
    present = set(checkout.present(shas))
    return set(takewhile(lambda sha: sha not in present, reversed(shas))) if present else set()


def _pushed_refs(checkout: Checkout, pull: PullRequest) -> list[str]:
    """Return the remote-tracking branches that feed the pull request."""
    addresses = {remote.name: remote_address(remote) for remote in checkout.remotes}
    return [
        f"refs/remotes/{name}/{pull.head_branch}"
        for name, address in addresses.items()
        if address is None or address.repo.same_as(pull.head_repo)
    ]


def _commits(pull: PullRequest) -> list[str]:
    return list(dict.fromkeys([pull.head_sha, *(commit.sha for commit in pull.commits)]))


def _holds_pull(checkout: Checkout, head: str, pull: PullRequest) -> bool:
    if head == pull.head_sha or (checkout.branch and _is_pulls_branch(checkout, checkout.branch, pull)):
        return True
    # A squash or a rebase leaves none of the pull request's commits in the history.
    work = [*_commits(pull), *filter(None, [pull.merge_sha])]
    return len(checkout.missing_from(head, work)) < len(set(work)) or _is_test_merge(checkout, pull)


def _is_test_merge(checkout: Checkout, pull: PullRequest) -> bool:
    """Tell whether HEAD is the merge that a workflow checks out: made by GitHub, and on no branch."""
    return checkout.branch is None and any(parent in _commits(pull) for parent in checkout.head_parents()[1:])


def _is_pulls_branch(checkout: Checkout, branch: str, pull: PullRequest) -> bool:
    upstream = checkout.upstream(branch)
    if upstream and upstream.ref == f"refs/pull/{pull.number}/head":
        return True
    if branch != pull.head_branch and not (upstream and upstream.ref == f"refs/heads/{pull.head_branch}"):
        return False
    repos = repos_by_remote(checkout)
    if repos and not any(repo.same_as(pull.repo) or repo.same_as(pull.head_repo) for repo in repos.values()):
        return False
    # A fork's `main` is not the maintainer's `main`.
    tracked = repos.get(upstream.remote) if upstream else None
    return pull.head_branch != pull.base_branch or (tracked is not None and tracked.same_as(pull.head_repo))
