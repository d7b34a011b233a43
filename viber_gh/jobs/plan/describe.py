"""Makes a commit's subject from its diff alone. It says little, so that it is never false."""

import ast
import posixpath
import re
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from viber_gh.git.diff import FileDiff, Hunk, file_diffs, hunks
from viber_gh.jobs.plan.subject import SUBJECT_LIMIT
from viber_gh.system.encoding import decode
from viber_gh.text import escape
from viber_gh.text.counts import counted

_TOKEN = re.compile(r"\w+|\W")
_DEFINES = r"^[ \t]*(?:\w+ )*(?:def|class|function|func|fn|struct|enum|interface) +{0} *[(:{{<]"
_ASSIGNS = r"^[ \t]*(?:(?:export|const|let|var) )*{0} :?= "
_MOST_FILES_READ = 200


@dataclass(frozen=True)
class _Edit:
    """A text file whose lines changed, and nothing else."""

    old: str
    new: str
    hunks: Sequence[Hunk]


def describe(root: Path, old: str, new: str) -> str:
    """Return the most exact description of the change between two trees that fits a subject."""
    diffs = file_diffs(root, old, new)
    subjects = (escape.one_line(each) for each in _descriptions(root, diffs))
    return next(each for each in subjects if len(each) <= SUBJECT_LIMIT)


def _descriptions(root: Path, diffs: Sequence[FileDiff]) -> Iterator[str]:
    """Yield true descriptions, from the most exact to one that always fits."""
    paths, count = [each.path for each in diffs], counted(len(diffs), "file")
    moves = [f"{each.old.path} to {each.path}" for each in diffs if each.old and each.old.path != each.path]
    if len(moves) == 1:
        others = len(diffs) - 1
        yield f"Move {moves[0]} and change {counted(others, 'other file')}" if others else f"Move {moves[0]}"
    if edits := _edits(root, diffs):
        if replacement := _replacement(edits):
            yield f"{replacement} in {paths[0] if len(paths) == 1 else count}"
            yield replacement
        if len(paths) == 1 and paths[0].endswith(".py") and (name := _python_definition(edits[0])):
            yield f"Update {name} in {paths[0]}"
    verb = _verb(diffs)
    if len(paths) <= 2:
        yield f"{verb} {' and '.join(paths)}"
    if folder := posixpath.commonpath([posixpath.dirname(each) for each in paths]):
        yield f"{verb} {count} in {folder}"
    yield f"{verb} {count}"


def _verb(diffs: Sequence[FileDiff]) -> str:
    if not any(each.old for each in diffs):
        return "Add"
    if not any(each.new for each in diffs):
        return "Remove"
    return "Update" if all(each.old and each.new for each in diffs) else "Change"


def _edits(root: Path, diffs: Sequence[FileDiff]) -> list[_Edit]:
    """Read the changed files. Return none unless all the change is in lines of text."""
    if len(diffs) > _MOST_FILES_READ:
        return []
    edits = []
    for diff in diffs:
        old, new = diff.old, diff.new
        if not (old and new and old.path == new.path and old.entry.mode == new.entry.mode):
            return []
        if not (changed := hunks(root, old, new)):
            return []
        edits.append(_Edit(decode(old.content(root)), decode(new.content(root)), changed))
    return edits


def _replacement(edits: Sequence[_Edit]) -> str | None:
    """Describe a change that only puts one name in the place of another."""
    swaps: set[tuple[str, str]] = set()
    removed = []
    for edit in edits:
        old_lines, new_lines = edit.old.split("\n"), edit.new.split("\n")
        if len(old_lines) != len(new_lines):
            return None
        for before, after in zip(old_lines, new_lines, strict=True):
            if before == after:
                continue
            old_tokens, new_tokens = _TOKEN.findall(before), _TOKEN.findall(after)
            if len(old_tokens) != len(new_tokens):
                return None
            swaps.update(pair for pair in zip(old_tokens, new_tokens, strict=True) if pair[0] != pair[1])
            removed.append(before)
    if len(swaps) != 1:
        return None
    [(old, new)] = swaps
    if not (old.isidentifier() and new.isidentifier()):
        return None
    is_rename = _is_rename(old, new, "\n".join(removed), edits)
    return f"Rename {old} to {new}" if is_rename else f"Replace {old} with {new}"


def _is_rename(old: str, new: str, removed: str, edits: Sequence[_Edit]) -> bool:
    """Tell whether a definition got a name that was free. Calling `max` for `min` renames nothing."""
    if any(re.search(rf"\b{new}\b", each.old) for each in edits):
        return False
    if re.search(_DEFINES.format(old), removed, re.MULTILINE):
        return True
    is_gone = not any(re.search(rf"\b{old}\b", each.new) for each in edits)
    return is_gone and bool(re.search(_ASSIGNS.format(old), removed, re.MULTILINE))


def _python_definition(edit: _Edit) -> str | None:
    """Name the top-level function or class that holds every changed line, before and after."""
    before = _holding(edit.old, [line for hunk in edit.hunks for line in hunk.old])
    after = _holding(edit.new, [line for hunk in edit.hunks for line in hunk.new])
    names = before & after
    return names.pop() if len(names) == 1 else None


def _holding(source: str, lines: Sequence[int]) -> set[str]:
    try:
        with warnings.catch_warnings(action="ignore"):
            module = ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return set()
    return {
        node.name
        for node in module.body
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef)
        and all(node.lineno <= line <= (node.end_lineno or 0) for line in lines)
    }
