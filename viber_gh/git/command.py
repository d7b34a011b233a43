"""Runs git without a shell and without prompts."""

import os
import subprocess
from collections.abc import Container
from pathlib import Path

from viber_gh.errors import ViberError

_ENVIRONMENT = {"GIT_TERMINAL_PROMPT": "0", "GIT_OPTIONAL_LOCKS": "0", "GIT_LITERAL_PATHSPECS": "1"}


class GitFailed(ViberError):
    pass


def git(directory: Path, *arguments: str, stdin: bytes = b"", ok: Container[int] = (0,)) -> bytes:
    try:
        result = subprocess.run(
            ["git", *arguments],
            cwd=directory,
            input=stdin,
            capture_output=True,
            env=os.environ | _ENVIRONMENT,
        )
    except FileNotFoundError as error:
        raise GitFailed("git is not installed.", "Install it and run this again.") from error
    if result.returncode not in ok:
        reason = next(iter(decode(result.stderr).splitlines()), f"exit code {result.returncode}")
        raise GitFailed(f"`git {arguments[0]}` failed: {reason}", "Check the repository with `git status`.")
    return result.stdout


def decode(output: bytes) -> str:
    """Bytes that are not UTF-8 survive a round trip through `encode`."""
    return output.decode(errors="surrogateescape")


def encode(text: str) -> bytes:
    return text.encode(errors="surrogateescape")
