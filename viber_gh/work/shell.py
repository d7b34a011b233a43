"""Runs an agent or a check, with a time limit and without the GitHub token."""

import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from viber_gh import inert
from viber_gh.processes import process_group

_OURS = re.compile(r"(?:GH|GITHUB)_\w*(?:TOKEN|PAT)|VIBER_GH_(?:PRIVATE_KEY|WEBHOOK_SECRET|DATABASE)")
_LOOKS_LIKE_ONE = re.compile(r"\b(?:gh[pousr]_|github_pat_)\w{20}")
_KEPT_BYTES = 12_000
_SHORTEST_TOKEN = 8


@dataclass(frozen=True)
class Ran:
    exit_code: int | None
    """None if it ran out of time."""
    output: str
    """Its end."""


def _without_tokens() -> dict[str, str]:
    tokens = [
        value for name, value in os.environ.items() if _OURS.fullmatch(name) and len(value) >= _SHORTEST_TOKEN
    ]
    return {
        name: value
        for name, value in os.environ.items()
        if not (
            _OURS.fullmatch(name) or _LOOKS_LIKE_ONE.search(value) or any(each in value for each in tokens)
        )
    }


def _script(command: str) -> str:
    """It fails at its first failing line. sh would judge only the last, and cmd.exe run only the first."""
    if sys.platform == "win32":
        return " && ".join(filter(str.strip, command.splitlines()))
    return f"set -e\n{command}" if "\n" in command else command


def run(
    command: str,
    folder: Path,
    seconds: int,
    *,
    stdin: Path | None = None,
    variables: Mapping[str, str] | None = None,
) -> Ran:
    with ExitStack() as stack:
        log = stack.enter_context(tempfile.TemporaryFile())
        # gh would otherwise find its own saved login.
        environment = _without_tokens() | {
            "GH_CONFIG_DIR": stack.enter_context(tempfile.TemporaryDirectory())
        }
        source = stack.enter_context(stdin.open("rb")) if stdin else None
        with process_group(
            _script(command), folder, log, environment | dict(variables or {}), source
        ) as process:
            try:
                exit_code = process.wait(seconds)
            except subprocess.TimeoutExpired:
                exit_code = None
        log.seek(max(log.seek(0, os.SEEK_END) - _KEPT_BYTES, 0))
        return Ran(exit_code, inert.printable(inert.uncoloured(log.read().decode(errors="replace"))).strip())
