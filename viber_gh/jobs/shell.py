"""Runs an agent or a check, with a time limit and without the GitHub token."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from viber_gh.errors import BadInput
from viber_gh.formats.plans import shell_text
from viber_gh.formats.plans.results import Command
from viber_gh.system import encoding
from viber_gh.system.processes import process_group
from viber_gh.text import escape

_SECRET_NAME = re.compile(r"(?:GH|GITHUB)_\w*(?:TOKEN|PAT)|VIBER_GH_(?:PRIVATE_KEY|WEBHOOK_SECRET|DATABASE)")
_TOKEN = re.compile(r"\b(?:gh[pousr]_|github_pat_)\w{20}")
_KEPT_BYTES = 12_000
_PRINTED_BYTES = 10_000_000
_WHOLE_LOG_BYTES = 200_000_000
_SHORTEST_TOKEN = 8


@dataclass(frozen=True)
class ShellResult:
    """How a command ended, and what it printed."""

    exit_code: int | None
    """None if it ran out of time."""
    output: str
    """The end of what it printed."""
    printed: str = ""
    """Its standard output alone, or all that it printed, if one of them was asked for."""


def _without_tokens() -> dict[str, str]:
    """Copy the environment, without any variable that holds one of our secrets or looks like a token."""
    secrets = {name: value for name, value in os.environ.items() if _SECRET_NAME.fullmatch(name)}
    tokens = [value for value in secrets.values() if len(value) >= _SHORTEST_TOKEN]
    return {
        name: value
        for name, value in os.environ.items()
        if not (name in secrets or _TOKEN.search(value) or any(each in value for each in tokens))
    }


def _script(command: str) -> str:
    """Make a script fail at its first failing line. sh judges only the last, and cmd.exe runs only one."""
    if sys.platform == "win32":
        return " && ".join(filter(str.strip, command.splitlines()))
    return f"set -e\n{command}" if "\n" in command else command


def _strict_script(command: str) -> str | Sequence[str]:
    """Do as `_script` does, and also make it fail if any command of a pipe does."""
    has_pipe = shell_text.has_pipe(command)
    if sys.platform == "win32":
        if has_pipe:
            raise BadInput(
                f"cmd.exe would judge only the end of the pipe in `{command}`.", "Put it in a script."
            )
        return _script(command)
    # A line that reads `$?` deals with a failure itself.
    script = _script(command) if "$?" in command else f"set -e\n{command}"
    return [shutil.which("bash") or "sh", "-o", "pipefail", "-c", script] if has_pipe else script


def run_agent(
    command: str, folder: Path, seconds: int, prompt: Path, variables: Mapping[str, str]
) -> ShellResult:
    with prompt.open("rb") as stdin:
        return _run(_script(command), folder, seconds, variables, stdin=stdin)


def run_check(
    command: Command, folder: Path, seconds: int, variables: Mapping[str, str], *, keep_all: bool = False
) -> ShellResult:
    """Run a check. With `keep_all`, `printed` has both of its streams, unless its output is what counts."""
    script = _strict_script(command.text)
    if command.prints is None:
        return _run(script, folder, seconds, variables, keep_all=keep_all)
    with tempfile.TemporaryFile() as stdout:
        result = _run(script, folder, seconds, variables, stdout=stdout)
        output = f"{_end_of(stdout, _KEPT_BYTES)}\n{result.output}".strip()
        return ShellResult(result.exit_code, output, _end_of(stdout, _PRINTED_BYTES))


def shortfall(command: Command, result: ShellResult, seconds: int) -> str:
    """Say how a check's result falls short of what it must be. If it does not, say nothing."""
    if result.exit_code is None:
        return f"`{command.text}` did not end within {seconds} s."
    if result.exit_code != command.exit_code:
        demand = f", and must end with {command.exit_code}" if command.exit_code else ""
        return f"`{command.text}` ended with exit code {result.exit_code}{demand}."
    if command.prints == "" and result.printed.strip():
        return f"`{command.text}` must print nothing."
    if command.prints and not _holds(f"{result.printed}\n{result.output}", command.prints):
        return f"`{command.text}` did not print `{command.prints}`."
    return ""


def _holds(output: str, value: str) -> bool:
    """Tell whether the output has the value as a whole: neither 142 nor 42.5 is 42."""
    words = r"\s+".join(map(re.escape, value.split()))
    return bool(re.search(rf"(?<!\w)(?<!\d[.,])(?<!-(?=\d)){words}(?!\w|[.,]\d)", output))


def _run(
    script: str | Sequence[str],
    folder: Path,
    seconds: int,
    variables: Mapping[str, str],
    *,
    stdin: IO[bytes] | None = None,
    stdout: IO[bytes] | None = None,
    keep_all: bool = False,
) -> ShellResult:
    with tempfile.TemporaryFile() as log, tempfile.TemporaryDirectory() as empty:
        # gh would otherwise find its own saved login.
        environment = _without_tokens() | {"GH_CONFIG_DIR": empty, **variables}
        with process_group(script, folder, log, environment, stdin, stdout) as process:
            try:
                exit_code = process.wait(seconds)
            except subprocess.TimeoutExpired:
                exit_code = None
        log.seek(0)
        printed = escape.uncoloured(encoding.lossy(log.read(_WHOLE_LOG_BYTES))) if keep_all else ""
        return ShellResult(exit_code, _end_of(log, _KEPT_BYTES), printed)


def _end_of(log: IO[bytes], size: int) -> str:
    log.seek(max(log.seek(0, os.SEEK_END) - size, 0))
    return escape.printable(escape.uncoloured(encoding.lossy(log.read()))).strip()
