"""Works out which branch of which repository a pull request comes from, and which it goes into."""

import re
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Literal

from viber_gh.config.conventions import Conventions, Work
from viber_gh.errors import BadInput
from viber_gh.git import branch as branches
from viber_gh.git.checkout import Checkout
from viber_gh.git.command import GitFailed
from viber_gh.github.model import Author, Repo
from viber_gh.github.reads.repos import Repository
from viber_gh.github.target import repos_by_remote

_USUAL_DEFAULTS = ("main", "master", "trunk", "develop")


@dataclass(frozen=True)
class PullHead:
    """The branch that is proposed, and the remote that it is pushed to."""

    remote: str
    repo: Repo
    branch: str


@dataclass(frozen=True)
class PullBase:
    """The branch that the pull request goes into."""

    repo: Repo
    branch: str
    commit: str
    is_default: bool


def current_branch(checkout: Checkout) -> str:
    if not checkout.branch:
        raise BadInput("HEAD is detached, so there is no branch to propose.", "Make one: git switch -c NAME")
    if not checkout.head:
        raise BadInput(f"{checkout.branch} has no commits.", "Commit your change first.")
    return checkout.branch


def head_of(
    checkout: Checkout, branch: str, repo: Repo, on_github: tuple[Repository, Author] | None
) -> PullHead:
    """Choose the remote to push to: by git's settings, else by where the branch is or may be pushed."""
    repos, upstream = repos_by_remote(checkout), checkout.upstream(branch)
    # A branch cut from upstream/main tracks that, which says nothing about where it is pushed.
    tracked = upstream.remote if upstream and upstream.ref == f"refs/heads/{branch}" else None
    chosen = [
        checkout.setting(f"branch.{branch}.pushremote"),
        checkout.setting("remote.pushdefault"),
        tracked,
    ]
    chosen += (name for name in repos if checkout.commit_of(f"refs/remotes/{name}/{branch}") == checkout.head)
    if on_github and not on_github[0].viewer_can_push:
        chosen += (name for name, each in repos.items() if each.owner.lower() == on_github[1].login.lower())
    chosen += ["origin", *(name for name, each in repos.items() if each.same_as(repo)), *repos]
    if not (remote := next((name for name in chosen if name in repos), None)):
        raise BadInput("No git remote here is on GitHub.", "Add one: git remote add origin URL")
    return PullHead(remote, repos[remote], branch)


def tracked_by(checkout: Checkout, branch: str, bases: Collection[str]) -> PullHead | int | None:
    """Find the pull request's number, or the remote branch of another name, that this branch continues."""
    upstream, repos = checkout.upstream(branch), repos_by_remote(checkout)
    if not upstream:
        return None
    if pull := re.fullmatch(r"refs/pull/(\d+)/head", upstream.ref):
        return int(pull[1])
    name = upstream.ref.removeprefix("refs/heads/")
    # With a local branch of that name, this one is stacked on it.
    if upstream.remote not in repos or name in bases or checkout.commit_of(f"refs/heads/{name}"):
        return None
    return PullHead(upstream.remote, repos[upstream.remote], name)


def work_of(conventions: Conventions, branch: str, named: str) -> list[Work]:
    """Find the kinds of branch that fit: the one that the spec names, else those whose pattern matches."""
    by_name = [each for each in conventions.work if each.key == named.lower()]
    return by_name or [each for each in conventions.work if each.match(branch)]


def default_branch(checkout: Checkout, repo: Repo) -> str:
    """Find the default branch, as far as the clone knows it."""
    remotes = _remotes_for(checkout, repo)
    known = (branches.default_branch(checkout.root, remote) for remote in remotes)
    usual = (name for name in _USUAL_DEFAULTS if _commit_of(checkout, repo, name))
    return next(filter(None, known), None) or next(usual, _USUAL_DEFAULTS[0])


def base_of(checkout: Checkout, repo: Repo, default: str, asked: str | None, work: list[Work]) -> PullBase:
    branch = current_branch(checkout)
    asked = asked or checkout.setting(f"branch.{branch}.gh-merge-base")
    if not asked and len(targets := {each.target or default for each in work}) > 1:
        raise BadInput(
            f"{branch} fits several kinds of branch, which go into {' and '.join(sorted(targets))}.",
            "Choose with --base.",
        )
    name = asked or (work[0].target if work else "") or default
    remote, _, rest = name.partition("/")
    if remote in repos_by_remote(checkout) and not _commit_of(checkout, repo, name):
        name = rest
    if name == branch:
        remedy = "Move your work to a branch: git switch -c NAME"
        if checkout.upstream(branch):
            remedy += f" && git branch -f {branch} {branch}@{{upstream}}"
        raise BadInput(f"You are on {branch}, which is the base.", remedy)
    if not (commit := _commit_of(checkout, repo, name)):
        raise BadInput(f"This clone has no branch {name}.", "Check the base's name, or run `git fetch`.")
    return PullBase(repo, name, commit, name == default)


def where_it_parted(checkout: Checkout, base: PullBase, tip_on_github: str | None) -> PullBase:
    """Take the best copy of the base. Against a stale one, others' commits would pass for this branch's."""
    if tip_on_github and checkout.present([tip_on_github]):
        return replace(base, commit=tip_on_github)
    repos = repos_by_remote(checkout)
    refs = [f"refs/remotes/{remote}/{base.branch}" for remote in repos]
    if not any(map(base.repo.same_as, repos.values())):
        refs.append(f"refs/heads/{base.branch}")
    copies = [base.commit, *filter(None, map(checkout.commit_of, refs))]
    head = checkout.head or ""
    nearest = min(copies, key=lambda each: len(checkout.commits_beyond(head, [each], or_any_remote=False)))
    return replace(base, commit=nearest)


def _remotes_for(checkout: Checkout, repo: Repo) -> list[str]:
    repos = repos_by_remote(checkout)
    return sorted(repos, key=lambda name: not repos[name].same_as(repo))


def _commit_of(checkout: Checkout, repo: Repo, branch: str) -> str | None:
    refs = [f"refs/remotes/{remote}/{branch}" for remote in _remotes_for(checkout, repo)]
    refs.append(f"refs/heads/{branch}")
    return next(filter(None, map(checkout.commit_of, refs)), None)


def push_state(
    checkout: Checkout, head: PullHead, *, ask_remote: bool
) -> Literal["pushed", "unpushed", "behind", "diverged"]:
    """Compare the branch with its copy on the remote."""
    tip = checkout.commit_of(f"refs/remotes/{head.remote}/{head.branch}")
    if ask_remote:
        with suppress(GitFailed):
            tip = branches.remote_tip(checkout.root, head.remote, head.branch)
    local = checkout.head or ""
    if tip == local:
        return "pushed"
    if tip is None or not checkout.missing_from(local, [tip]):
        return "unpushed"
    return "behind" if checkout.present([tip]) and not checkout.missing_from(tip, [local]) else "diverged"
