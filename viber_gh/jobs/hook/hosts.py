"""Reads a tool call as each coding agent sends it to a hook, and answers in that agent's form."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path

_EDIT_TOOLS = {
    *("write", "edit", "multiedit", "notebookedit", "apply_patch", "create", "delete", "strreplace"),
    *("str_replace", "str_replace_editor"),
}
_PATCHED_FILE = re.compile(r"^[ \t]*\*\*\* (?:(?:Add|Update|Delete) File|Move to): *(.+?)\s*$", re.MULTILINE)


class Host(Enum):
    """The forms of a hook's answer. Codex uses Claude Code's."""

    CLAUDE = auto()
    COPILOT = auto()
    CURSOR = auto()


@dataclass(frozen=True)
class Edit:
    """What a tool call is about to do to one file."""

    file: Path
    removed: Sequence[str] = ()
    """The lines, or parts of lines, that it replaces or deletes."""
    content: str | None = None
    """The file's new text, if the call gives all of it."""


@dataclass(frozen=True)
class ToolCall:
    """A call that an agent is about to make in `folder`. Most calls edit nothing."""

    host: Host
    folder: Path
    edits: Sequence[Edit]

    @classmethod
    def parse(cls, text: str, folder: Path) -> "ToolCall":
        """Read a hook's input. `folder` stands in if it names none."""
        call = json.loads(text)
        if "toolName" in call:
            host, tool, arguments = Host.COPILOT, call["toolName"], call.get("toolArgs")
        else:
            is_cursor = "cursor_version" in call or call.get("hook_event_name") == "preToolUse"
            host = Host.CURSOR if is_cursor else Host.CLAUDE
            tool, arguments = call.get("tool_name", ""), call.get("tool_input")
        folder /= call.get("cwd") or ""
        return cls(host, folder, list(_edits(arguments, folder)) if tool.lower() in _EDIT_TOOLS else [])

    def answer(self, refusal: str | None) -> dict[str, object] | None:
        """Build what the hook prints. Without an answer, the agent's own permissions decide."""
        if self.host is Host.CURSOR and refusal:
            return {"permission": "deny", "agent_message": refusal, "user_message": refusal}
        if not refusal:
            # Cursor is reported to take silence for a failure.
            return {"permission": "allow"} if self.host is Host.CURSOR and self.edits else None
        denial: dict[str, object] = {"permissionDecision": "deny", "permissionDecisionReason": refusal}
        if self.host is Host.COPILOT:
            return denial
        return {"hookSpecificOutput": {"hookEventName": "PreToolUse"} | denial}


def _edits(arguments: object, folder: Path) -> Iterator[Edit]:
    # Copilot gives a patch as it is, and may give other arguments as JSON in a string.
    if isinstance(arguments, str) and arguments.lstrip().startswith("{"):
        arguments = json.loads(arguments)
    if isinstance(arguments, str):
        yield from _patched(arguments, folder)
    elif isinstance(arguments, dict) and arguments.get("command") != "view":
        if path := _first(arguments, "file_path", "notebook_path", "path"):
            removed = [line for each in arguments.get("edits") or [arguments] for line in _replaced(each)]
            yield Edit(folder / path, removed, _first(arguments, "content", "file_text", "contents"))
        else:
            yield from _patched(_first(arguments, "command", "input", "patch") or "", folder)


def _first(arguments: Mapping[str, object], *names: str) -> str | None:
    return next((value for name in names if isinstance(value := arguments.get(name), str)), None)


def _replaced(arguments: Mapping[str, object]) -> list[str]:
    old, new = _first(arguments, "old_string", "old_str"), _first(arguments, "new_string", "new_str")
    return [line for line in (old or "").splitlines() if line not in (new or "")]


def _patched(patch: str, folder: Path) -> Iterator[Edit]:
    """Read the files of a patch in the format of `apply_patch`."""
    _, *parts = _PATCHED_FILE.split(patch)
    for path, body in zip(parts[::2], parts[1::2], strict=True):
        lines = body.splitlines()
        added = {line[1:] for line in lines if line.startswith("+")}
        yield Edit(folder / path, [line[1:] for line in lines if line[:1] == "-" and line[1:] not in added])
