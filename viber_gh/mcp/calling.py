"""Runs a tool's command. As a process of its own it can be cancelled, and cannot write to the wire."""

import json
import subprocess
import sys
from collections.abc import Mapping, Sequence
from typing import Any

import anyio
from mcp.types import CallToolResult, TextContent, ToolAnnotations

Flag = str | int | bool | Sequence[str] | None


def annotations(
    *, writes: bool, on_github: bool = False, destroys: bool = False, repeatable: bool = True
) -> ToolAnnotations:
    return ToolAnnotations(
        read_only_hint=not writes,
        destructive_hint=destroys,
        idempotent_hint=repeatable,
        open_world_hint=on_github,
    )


def result(answer: Mapping[str, Any], *, is_error: bool) -> CallToolResult:
    text = TextContent(type="text", text=json.dumps(answer))
    return CallToolResult(content=[text], structured_content=dict(answer), is_error=is_error)


def _words(name: str, value: Flag) -> list[str]:
    """With `=`, no value can be taken for a flag."""
    flag = f"--{name.replace('_', '-')}"
    if value is None or isinstance(value, bool):
        return [flag] if value else []
    return [f"{flag}={each}" for each in ([value] if isinstance(value, str | int) else value)]


async def call(
    command: str, *arguments: str | int | None, confirm: bool | None = None, stdin: str = "", **flags: Flag
) -> CallToolResult:
    """For a write to GitHub, `confirm` chooses between the preview and the deed."""
    mode = {None: [], False: ["--dry-run"], True: ["--yes"]}[confirm]
    options = (word for name, value in flags.items() for word in _words(name, value))
    named = (str(each) for each in arguments if each is not None)
    # With -P, a repository's own `viber_gh` folder is not imported.
    words = [
        sys.executable,
        "-P",
        "-m",
        "viber_gh",
        *command.split(),
        "--json",
        *mode,
        *options,
        "--",
        *named,
    ]
    source: dict[str, Any] = (
        {"input": stdin.encode(errors="replace")} if stdin else {"stdin": subprocess.DEVNULL}
    )
    done = await anyio.run_process(words, check=False, **source)
    notes = done.stderr.decode(errors="replace").strip()
    answer = json.loads(done.stdout) if done.stdout.strip() else {"error": notes.rpartition("\n")[2]}
    answer |= {"exit_code": done.returncode} | ({"notes": notes[-4_000:]} if notes else {})
    if confirm is False and "error" not in answer:
        answer["preview"] = (
            "Nothing was sent. Show this to the user, and on a yes call again with confirm: true."
        )
    return result(answer, is_error="error" in answer or bool(confirm and done.returncode))
