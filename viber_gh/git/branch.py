"""Reads a branch's own commits, makes a branch, and pushes it."""

import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from viber_gh.git import history
from viber_gh.git.command import GitFailed, answer, git, names
from viber_gh.system.encoding import decode


@dataclass(frozen=True)
class Message:
    """A commit's message."""

    subject: str
    body: str


def messages(root: Path, base: str, head: str) -> list[Message]:
    """List the messages of the commits after `base`, oldest first and without merges."""
    entries = (each.message.partition("\n") for each in history.between(root, base, head))
    return [Message(subject.strip(), body.strip()) for subject, _, body in entries if subject]


def changed_paths(root: Path, base: str, head: str, *, or_directly: bool = False) -> list[str]:
    """List the files added or changed since `head` left `base`. `or_directly` falls back on a plain diff."""
    diff = ("diff", "-z", "--name-only", "--diff-filter=d")
    with suppress(GitFailed):
        return names(git(root, *diff, f"{base}...{head}", "--"))
    # A shallow clone may not reach back to where the two parted.
    if or_directly:
        with suppress(GitFailed):
            return names(git(root, *diff, f"{base}..{head}", "--"))
    return []


def default_branch(root: Path, remote: str) -> str | None:
    ref = answer(root, "symbolic-ref", "-q", f"refs/remotes/{remote}/HEAD")
    return ref.removeprefix(f"refs/remotes/{remote}/") or None


def remote_tip(root: Path, remote: str, branch: str) -> str | None:
    """Ask the remote for a branch's commit, since what the clone remembers of it may be stale."""
    ref = f"refs/heads/{branch}"
    listed = (line.split("\t") for line in decode(git(root, "ls-remote", "--", remote, ref)).splitlines())
    return next((commit for commit, name in listed if name == ref), None)


def push(root: Path, remote: str, branch: str, *, may_prompt: bool) -> None:
    """Push the branch with the user's own credentials and hooks, and never by force."""
    ref = f"refs/heads/{branch}"
    options = ("--set-upstream", "--no-follow-tags", "--", remote, f"{ref}:{ref}")
    prompting = {"GIT_TERMINAL_PROMPT": os.environ.get("GIT_TERMINAL_PROMPT", "1")} if may_prompt else {}
    try:
        git(root, "push", *options, literal_paths=False, environment=prompting)
    except GitFailed as failure:
        lines = failure.output.splitlines()
        reasons = [line for line in lines if line.strip() and not line.startswith(("hint:", "To "))]
        raise GitFailed(
            f"The push to {remote} failed, so no pull request was made: {' '.join(reasons[-4:])}",
            "If you may not push there, fork it and add the fork as a remote.",
        ) from failure


def is_valid_name(root: Path, branch: str) -> bool:
    ref = f"refs/heads/{branch}"
    return not branch.startswith("-") and answer(root, "check-ref-format", "--normalize", ref) == ref


def switch(root: Path, branch: str, start: str | None) -> None:
    """Switch to a branch. With a `start`, make it there first."""
    target = ["--no-track", "--create", branch, start] if start else [branch]
    git(root, "switch", "--quiet", *target)
