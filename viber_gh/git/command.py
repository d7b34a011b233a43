"""Runs git without a shell and without prompts."""

import os
import subprocess
import tempfile
from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from pathlib import Path

from viber_gh.errors import ViberError
from viber_gh.system.encoding import decode, encode

_ENVIRONMENT = {"GIT_TERMINAL_PROMPT": "0", "GIT_OPTIONAL_LOCKS": "0"}


class GitFailed(ViberError):
    """git ended with an error, or is not installed."""

    def __init__(self, cause: str, remedy: str = "", output: str = "") -> None:
        super().__init__(cause, remedy)
        self.output = output
        """All that git and its hooks printed."""


def git(
    directory: Path,
    *arguments: str,
    stdin: bytes = b"",
    ok: Container[int] = (0,),
    literal_paths: bool = True,
    environment: Mapping[str, str] | None = None,
    config: Sequence[str] = (),
) -> bytes:
    """Run git and return its output. It shares neither our stdin nor our stdout, which may carry MCP."""
    settings = _ENVIRONMENT | {"GIT_LITERAL_PATHSPECS": "1" if literal_paths else "0", **(environment or {})}
    # Through a pipe, the two processes would take turns for every few kilobytes.
    with tempfile.TemporaryFile() as output:
        try:
            result = subprocess.run(
                ["git", *(word for each in config for word in ("-c", each)), *arguments],
                cwd=directory,
                input=stdin,
                stdout=output,
                stderr=subprocess.PIPE,
                env=os.environ | settings,
            )
        except FileNotFoundError as error:
            raise GitFailed("git is not installed.", "Install it and run this again.") from error
        output.seek(0)
        if result.returncode not in ok:
            reason = next(iter(decode(result.stderr).splitlines()), f"exit code {result.returncode}")
            raise GitFailed(
                f"`git {arguments[0]}` failed: {reason}",
                "Check the repository with `git status`.",
                decode(output.read() + result.stderr),
            )
        return output.read()


def answer(directory: Path, *arguments: str, lines: Iterable[str] = (), ok: Container[int] = (0, 1)) -> str:
    """Run git and return its text, less the last line break. Exit code 1 means that it found nothing."""
    stdin = encode("".join(f"{line}\n" for line in lines))
    return decode(git(directory, *arguments, stdin=stdin, ok=ok)).removesuffix("\n")


def names(output: bytes) -> list[str]:
    """Split the output of a command that was given `-z`."""
    return list(filter(None, decode(output).split("\0")))


def start_git(directory: Path, *arguments: str) -> Callable[[], bytes]:
    """Start git, and return a function that waits for its output. A failure only cuts that short."""
    output = tempfile.TemporaryFile()  # noqa: SIM115 - A pipe would fill up and make git wait.
    environment = os.environ | _ENVIRONMENT | {"GIT_LITERAL_PATHSPECS": "0"}
    process = subprocess.Popen(
        ["git", *arguments],
        cwd=directory,
        stdin=subprocess.DEVNULL,
        stdout=output,
        stderr=subprocess.DEVNULL,
        env=environment,
    )

    def result() -> bytes:
        with output:
            process.wait()
            output.seek(0)
            return output.read()

    return result
