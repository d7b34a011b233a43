"""Answers an agent's hook. It runs before each edit, so it loads little until a step is active."""

import json
import os
from pathlib import Path

from viber_gh.jobs.hook.hosts import Edit, ToolCall

_READ_ONLY = "VIBER_GH_READ_ONLY"


def run(text: str, folder: Path) -> dict[str, object] | None:
    """Judge the tool call in a hook's input. Return what to print, if anything."""
    call = ToolCall.parse(text, folder)
    reason = next(filter(None, (_refusal(edit, call.folder) for edit in call.edits)), None)
    return call.answer(f"The hook of viber-gh refused this edit. {reason}" if reason else None)


def _refusal(edit: Edit, folder: Path) -> str | None:
    # An edit writes through a symbolic link, and a deletion removes the link itself.
    places = dict.fromkeys([edit.file.resolve(), edit.file.parent.resolve() / edit.file.name])
    if os.environ.get(_READ_ONLY) == "1":
        root = _root_around(folder.resolve())
        if root and any(each.is_relative_to(root) for each in places):
            return "You are here to read and to judge, so no file of the repository may change."
    reasons = [_refusal_by_the_step(edit, each) for each in places]
    return reasons[0] if all(reasons) else None


def _refusal_by_the_step(edit: Edit, file: Path) -> str | None:
    if not (root := _root_around(file.parent)):
        return None
    step_file = _git_folder(root) / "viber-gh" / "step.json"
    if not step_file.is_file():
        return None
    from viber_gh.jobs.hook import step_rules

    return step_rules.refusal(
        root, json.loads(step_file.read_bytes()), file.relative_to(root).as_posix(), edit
    )


def _root_around(folder: Path) -> Path | None:
    """Find the nearest working tree. A step does not see into a repository that is nested in its own."""
    return next((each for each in (folder, *folder.parents) if (each / ".git").exists()), None)


def _git_folder(root: Path) -> Path:
    if (entry := root / ".git").is_dir():
        return entry
    return root / os.fsdecode(entry.read_bytes()).removeprefix("gitdir:").strip()
