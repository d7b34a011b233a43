"""Tells source from tests, side files, and what is generated or vendored."""

import re
import tomllib
from collections.abc import Callable, Mapping
from enum import IntEnum, auto
from functools import cache

from viber_gh.git.snapshot import CommitTree
from viber_gh.jobs.triage.words import RULES
from viber_gh.system import encoding

_HEAD_BYTES = 2500
_MINIFIED_LINE = 300
_OPENING_LINES = 25
_COMMAND_FOLDERS = ("bin/", "exe/", "libexec/")
_COMMENT = re.compile(rb"^[ \t]*+(?:#|//|/?\*|--|;|<!--|\"\"\"|%).*", re.MULTILINE)
_LINGUIST = re.compile(r"^(\S+)[ \t].*?(-|!)?linguist-(?:generated|vendored)(=false)?", re.MULTILINE)


class FileRole(IntEnum):
    """What a file is to the search."""

    SOURCE = auto()
    TEST = auto()
    SIDE = auto()
    """Documents, settings and examples."""
    LEFT_OUT = auto()


@cache
def _table() -> dict[str, str]:
    return tomllib.loads((RULES / "files.toml").read_text(encoding="utf-8"))


@cache
def _pattern(name: str) -> re.Pattern[str]:
    return re.compile(_table()[name], re.VERBOSE | re.IGNORECASE)


@cache
def endings(kind: str) -> frozenset[str]:
    return frozenset(_table()[f"{kind}_endings"].split())


def ending_of(path: str) -> str:
    stem, _, ending = path.rpartition("/")[2].rpartition(".")
    return ending.lower() if stem else ""


def is_tooling(path: str) -> bool:
    return "/" in path and bool(_pattern("tooling_folders").fullmatch(path.partition("/")[0]))


def is_named_as_test(path: str) -> bool:
    return bool(_pattern("test_names").fullmatch(path.rpartition("/")[2]))


def with_role(roles: Mapping[str, FileRole], wanted: FileRole) -> list[str]:
    return [path for path, role in roles.items() if role is wanted]


def _role_by_name(name: str) -> FileRole:
    ending = ending_of(name)
    if ending in endings("binary"):
        return FileRole.LEFT_OUT
    if not ending or ending in endings("prose") or ending in endings("data"):
        return FileRole.SIDE
    if _pattern("generated_names").fullmatch(name):
        return FileRole.LEFT_OUT
    return FileRole.TEST if is_named_as_test(name) else FileRole.SOURCE


def roles_by_path(tree: CommitTree) -> dict[str, FileRole]:
    """Give each file its role, judged by its name, its folder and .gitattributes."""
    marked = _marked_by_attributes(tree)
    places = {path: path.rpartition("/") for path in tree.files}
    by_name = {name: _role_by_name(name) for name in {name for _, _, name in places.values()}}

    holding_tests: set[str] = set()
    for folder in {folder for folder, _, name in places.values() if by_name[name] is FileRole.TEST}:
        while folder:
            holding_tests.add(folder)
            folder = folder.rpartition("/")[0]

    @cache
    def role_of_folder(folder: str) -> FileRole:
        parent, _, name = folder.rpartition("/")
        inherited = role_of_folder(parent) if parent else FileRole.SOURCE
        if _pattern("vendored_folders").fullmatch(name) or (
            not parent and _pattern("output_folders").fullmatch(name)
        ):
            return FileRole.LEFT_OUT
        # A library's own `test` package, which helps its users to test, holds no tests itself.
        ships = parent and name.lower() in ("test", "testing", "spec") and folder not in holding_tests
        if inherited is FileRole.SOURCE and not ships and _pattern("test_folders").fullmatch(name):
            return FileRole.TEST
        # `com/example/` is a package.
        is_side = _pattern("side_folders").fullmatch(name) and "/src/" not in f"/{parent}/"
        return FileRole.SIDE if inherited is FileRole.SOURCE and is_side else inherited

    roles = {}
    for path, (folder, _, name) in places.items():
        role, folder_role = by_name[name], role_of_folder(folder)
        if path.startswith(_COMMAND_FOLDERS) and not ending_of(name):
            role = FileRole.SOURCE
        if folder_role is FileRole.LEFT_OUT or marked(path):
            role = FileRole.LEFT_OUT
        roles[path] = folder_role if role is FileRole.SOURCE else role
    return roles


def _marked_by_attributes(tree: CommitTree) -> Callable[[str], bool]:
    """Match the files that .gitattributes marks as `linguist-generated` or `linguist-vendored`."""
    texts = tree.texts([path for path in tree.files if path.endswith(".gitattributes")])
    lines = []
    for name, text in sorted(texts.items(), key=lambda each: each[0].count("/")):
        folder = name.removesuffix(".gitattributes")
        for pattern, unset, false in _LINGUIST.findall(text):
            anchored = pattern.lstrip("/") if "/" in pattern.rstrip("/") else f"**/{pattern}"
            if not pattern.startswith("#"):
                lines.append(f"{'!' if unset or false else ''}/{folder}{anchored}")
    return path_matcher(lines) if lines else lambda path: False


def path_matcher(lines: list[str]) -> Callable[[str], bool]:
    """Match paths by patterns as in .gitignore. A pattern that git would ignore is ignored."""
    from pathspec import GitIgnoreSpec

    def is_valid(line: str) -> bool:
        try:
            return GitIgnoreSpec.from_lines([line]) is not None
        except (ValueError, re.error):
            return False

    return GitIgnoreSpec.from_lines(filter(is_valid, lines)).match_file


def is_machine_made(content: bytes) -> bool:
    head = content[:_HEAD_BYTES]
    if b"\0" in head or len(content) > _HEAD_BYTES + _MINIFIED_LINE * content.count(b"\n"):
        return True
    # Only the opening comments: a generator's own code holds the notice that it writes.
    opening = b"\n".join(head.split(b"\n", _OPENING_LINES)[:_OPENING_LINES]).lower()
    if not any(map(opening.__contains__, (b"generated", b"t edit", b"t modify", b"bison"))):
        return False
    comments = _COMMENT.findall(opening)
    return bool(_pattern("generated_notice").search(encoding.lossy(b" ".join(comments))))
