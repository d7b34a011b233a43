"""Finds the project's written rules for coding agents that apply to some files."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path, PurePosixPath

from pathspec import GitIgnoreSpec

from viber_gh.errors import BadInput
from viber_gh.formats.plans import header
from viber_gh.formats.sources import Folder, text_of
from viber_gh.text import yamltree

_GUIDES = ("AGENTS.md", "CLAUDE.md")
_RULES = Path(".claude", "rules")
_BRACES = re.compile(r"\{([^{}]*,[^{}]*)\}")
_OUTSIDE_BRACES = re.compile(r",(?![^{]*\})")
_MOST_PATTERNS = 1_000
_MOST_NAMED = 30


def for_paths(root: Path, paths: Sequence[str]) -> list[str]:
    """List the guide nearest to each path, and the rules whose `paths` match one or that have none."""
    guides = (guide for path in paths or ["any"] for guide in _nearest_guides(root, path))
    return [*dict.fromkeys(guides), *_matching_rules(root, paths)][:_MOST_NAMED]


def _nearest_guides(root: Path, path: str) -> list[str]:
    for folder in PurePosixPath(path).parents:
        # One is often a link to the other.
        found = {(root / folder / name).resolve(): (folder / name).as_posix() for name in reversed(_GUIDES)}
        if present := sorted(name for file, name in found.items() if file.is_file()):
            return present
    return []


def _matching_rules(root: Path, paths: Sequence[str]) -> Iterator[str]:
    for file in sorted((root / _RULES).rglob("*.md")):
        name = file.relative_to(root).as_posix()
        patterns = _patterns(root, name)
        if not patterns or any(map(GitIgnoreSpec.from_lines(patterns).match_file, paths)):
            yield name


def _patterns(root: Path, name: str) -> list[str]:
    """Read a rule's `paths`. One that cannot be read applies everywhere, rather than being missed."""
    front = ""
    with suppress(BadInput):
        front = header.split(text_of(Folder(root), name) or "")[0]
    # People leave `**/*.py` unquoted, which YAML takes for an alias.
    quoted = re.sub(r"^(paths:[ \t]*|[ \t]*- +)([*{].*?)[ \t]*$", r'\1"\2"', front, flags=re.MULTILINE)
    settings = None
    with suppress(BadInput):
        settings = yamltree.plain(yamltree.load(quoted, name))
    given = settings.get("paths") if isinstance(settings, dict) else None
    written = (
        _OUTSIDE_BRACES.split(given) if isinstance(given, str) else given if isinstance(given, list) else []
    )
    waiting, patterns = [str(each).strip() for each in written], list[str]()
    while waiting and len(patterns) + len(waiting) < _MOST_PATTERNS:
        pattern = waiting.pop()
        if braces := _BRACES.search(pattern):
            waiting += (
                pattern[: braces.start()] + each + pattern[braces.end() :] for each in braces[1].split(",")
            )
        elif pattern:
            patterns.append(f"/{pattern.removeprefix('./').lstrip('/')}")  # They start at the root.
    return patterns
