"""Finds where the branch leaves its base, from what the clone knows. It never fetches."""

import re
from dataclasses import dataclass
from pathlib import Path

from viber_gh.errors import BadInput
from viber_gh.formats.plans.tasks import Plan
from viber_gh.git.branch import default_branch
from viber_gh.git.checkout import Checkout
from viber_gh.git.command import answer
from viber_gh.github.target import repos_by_remote

_HEADER = re.compile(r"(?P<branch>\S+?)(?:, before (?P<first>[0-9a-f]{7,64}))?")
_USUAL_DEFAULTS = ("main", "master")


@dataclass(frozen=True)
class BaseBranch:
    """The branch that this one will be merged into, and where the two part."""

    name: str
    """As one would give it to `git rebase`."""
    fork_point: str
    has_moved_on: bool
    commits: frozenset[str]
    """The branch's own. Those that a merge brought in are not, since they may be a newer base's."""


def find_base(root: Path, plan: Plan) -> BaseBranch:
    """Take the copy of the base branch that is nearest to HEAD, since any of them may be stale."""
    checkout = Checkout(root)
    header = _HEADER.fullmatch(plan.header.get("base-branch", ""))
    branches = [header["branch"]] if header else _default_branches(checkout)
    names = [name for branch in branches for name in _copies(checkout, branch, plan)]
    tips = {name.split("/", 2)[2]: tip for name in names if (tip := checkout.commit_of(name))}
    # In a fork's clone, every copy may be older than the commit that the pull request starts from.
    if header and header["first"] and (parent := checkout.commit_of(f"{header['first']}^")):
        tips[parent[:12]] = parent
    forks = {name: fork for name, tip in tips.items() if (fork := answer(root, "merge-base", tip, "HEAD"))}
    if not forks:
        raise BadInput(
            f"--fixup needs the base branch, and this clone has no {' or '.join(branches)} "
            "that shares a commit with this branch.",
            "Fetch it (with --unshallow in a shallow clone), or leave --fixup out.",
        )
    name = min(forks, key=lambda each: int(answer(root, "rev-list", "--count", f"{forks[each]}..HEAD")))
    own = answer(root, "rev-list", "--first-parent", "HEAD", "--not", *tips.values(), "--").split()
    return BaseBranch(name, forks[name], has_moved_on=tips[name] != forks[name], commits=frozenset(own))


def _default_branches(checkout: Checkout) -> list[str]:
    known = (default_branch(checkout.root, remote.name) for remote in checkout.remotes)
    return list(dict.fromkeys(filter(None, known))) or list(_USUAL_DEFAULTS)


def _copies(checkout: Checkout, branch: str, plan: Plan) -> list[str]:
    """List the refs that may hold the base branch, with those of the pull request's repository first."""
    pull_request = plan.header.get("pull-request", "").lower()
    repos = repos_by_remote(checkout)
    upstreams = [name for name, repo in repos.items() if f"/{repo}/pull/".lower() in pull_request]
    others = [remote.name for remote in checkout.remotes if remote.name not in upstreams]
    if checkout.branch != branch:
        return [*(f"refs/remotes/{each}/{branch}" for each in upstreams + others), f"refs/heads/{branch}"]
    # A pull request from a fork's `main` has the same name on both sides.
    return [f"refs/remotes/{each}/{branch}" for each in (upstreams if pull_request else others)]
