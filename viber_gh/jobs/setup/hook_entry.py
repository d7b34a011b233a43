"""Has a coding agent call `viber-gh hook` before each edit, keeping the settings that it has."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from viber_gh.errors import BadInput
from viber_gh.formats.workflows import workflow
from viber_gh.jobs.setup.changes import FileChange, FileStatus

_NAME = "viber-gh hook"
# A colleague may have no viber-gh, or an older one. Some agents would take its failure for a refusal.
_COMMAND = f"{_NAME} || exit 0"
_HOOKS = [{"type": "command", "command": _COMMAND}]


@dataclass(frozen=True)
class _Client:
    """Where an agent keeps its hooks, and our entry in the list for that event."""

    path: str
    event: str
    entry: Mapping[str, object]
    has_version: bool = False


CLIENTS = {
    "claude": _Client(
        ".claude/settings.json",
        "PreToolUse",
        {"matcher": "Edit|Write|MultiEdit|NotebookEdit", "hooks": _HOOKS},
    ),
    # A patch that Codex is given as a shell command arrives under this name too.
    "codex": _Client(".codex/hooks.json", "PreToolUse", {"matcher": "apply_patch", "hooks": _HOOKS}),
    "copilot": _Client(
        ".github/hooks/viber-gh.json", "preToolUse", {"type": "command", "bash": _COMMAND}, has_version=True
    ),
    "cursor": _Client(
        ".cursor/hooks.json", "preToolUse", {"command": _COMMAND, "matcher": "Write|Delete"}, has_version=True
    ),
}


def entry_for(root: Path, name: str) -> FileChange:
    """Work out the change that adds our hook to an agent's settings."""
    client = CLIENTS[name]
    path = Path(client.path)
    old = workflow.read(root, path) or ""
    try:
        settings = json.loads(old.strip() or "{}", object_pairs_hook=_without_repeated_keys)
        if client.has_version:
            settings.setdefault("version", 1)
        entries = settings.setdefault("hooks", {}).setdefault(client.event, [])
        if _NAME in json.dumps(entries):
            return FileChange(path, FileStatus.CURRENT if client.entry in entries else FileStatus.THEIRS)
        entries.append(client.entry)
    except (ValueError, TypeError, AttributeError, RecursionError) as error:
        by_hand = json.dumps({"hooks": {client.event: [client.entry]}})
        raise BadInput(
            f"{client.path} could not be read, and was left as it is: {error}", f"Add by hand: {by_hand}"
        ) from error
    indent = re.search(r'^[ \t]+(?=")', old, re.MULTILINE)
    new = json.dumps(settings, indent=indent[0] if indent else 2, ensure_ascii=False) + "\n"
    return FileChange(path, FileStatus.UPGRADE if old else FileStatus.NEW, old, new)


def _without_repeated_keys(pairs: list[tuple[str, object]]) -> dict[str, object]:
    """Build an object. Of a key that it has twice, one value would be lost in writing it back."""
    if len(found := dict(pairs)) < len(pairs):
        raise ValueError("an object has the same key twice")
    return found
