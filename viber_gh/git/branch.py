"""A branch's own commits, making it, and pushing it."""

import os
import subprocess
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from viber_gh.git.command import GitFailed, decode, git

_LOG = ("log", "-z", "--reverse", "--no-merges", "--no-show-signature", "--no-notes", "--format=%B")


@dataclass(frozen=True)
class Message:
    subject: str
    body: str


def _text(root: Path, *arguments: str) -> str:
    return git(root, *arguments, ok=(0, 1)).decode(errors="replace")


def messages(root: Path, base: str, head: str) -> list[Message]:
    """Oldest first, without merges."""
    entries = (
        entry.strip().partition("\n") for entry in _text(root, *_LOG, f"{base}..{head}", "--").split("\0")
    )
    return [Message(subject.strip(), body.strip()) for subject, _, body in entries if subject]


def changed_paths(root: Path, base: str, head: str, *, or_directly: bool = False) -> list[str]:
    # A shallow clone may not reach back to where the two parted.
    for dots in ("...", "..") if or_directly else ("...",):
        with suppress(GitFailed):
            names = decode(
                git(root, "diff", "-z", "--name-only", "--diff-filter=d", f"{base}{dots}{head}", "--")
            )
            return list(filter(None, names.split("\0")))
    return []


def default_branch(root: Path, remote: str) -> str | None:
    ref = _text(root, "symbolic-ref", "-q", f"refs/remotes/{remote}/HEAD").strip()
    return ref.removeprefix(f"refs/remotes/{remote}/") or None


def remote_tip(root: Path, remote: str, branch: str) -> str | None:
    """Asks the remote itself, since what the clone remembers of it may be stale."""
    ref = f"refs/heads/{branch}"
    listed = (line.split("\t") for line in decode(git(root, "ls-remote", "--", remote, ref)).splitlines())
    return next((commit for commit, name in listed if name == ref), None)


def push(root: Path, remote: str, branch: str, *, may_prompt: bool) -> None:
    """With the user's own credentials and hooks, and never by force."""
    ref = f"refs/heads/{branch}"
    command = ["git", "push", "--set-upstream", "--no-follow-tags", "--", remote, f"{ref}:{ref}"]
    environment = os.environ | ({} if may_prompt else {"GIT_TERMINAL_PROMPT": "0"})
    result = subprocess.run(command, cwd=root, env=environment, stdin=subprocess.DEVNULL, capture_output=True)
    if result.returncode:
        said = (result.stdout + result.stderr).decode(errors="replace").splitlines()
        reason = " ".join(
            [line for line in said if line.strip() and not line.startswith(("hint:", "To "))][-4:]
        )
        raise GitFailed(
            f"The push to {remote} failed, so no pull request was made: {reason}",
            "If you may not push there, fork it and add the fork as a remote.",
        )


def is_valid_name(root: Path, branch: str) -> bool:
    found = git(root, "check-ref-format", "--normalize", f"refs/heads/{branch}", ok=(0, 1))
    return not branch.startswith("-") and decode(found).strip() == f"refs/heads/{branch}"


def switch(root: Path, branch: str, start: str | None) -> None:
    """With a `start`, the branch is new."""
    git(root, "switch", "--quiet", *(["--no-track", "--create", branch, start] if start else [branch]))
