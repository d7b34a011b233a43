"""Finds the names and paths that a change removes, and that code or documents still mention."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from viber_gh.git.search import FoundLine, lines_holding
from viber_gh.jobs.verify.change import Change
from viber_gh.jobs.verify.layout import is_prose
from viber_gh.jobs.verify.new_names import defined_in
from viber_gh.jobs.verify.report import Leftover
from viber_gh.system import encoding
from viber_gh.text.paths import module_of

_CODE = re.compile(r"\.(?:pyi?|[cm]?[jt]sx?|go|rs|rb|java|kt|swift|scala|php|cs|c|h|cc|cpp|hpp|exs?|lua)$")
_HISTORY = re.compile(
    r"(?:^|/)\.?(?:change(?:s|logs?|sets?)|history|news|releases?|upgrad\w+|migrat\w+)\b", re.I
)
# `total` is a word, and `cart_total` or `cartTotal` can only be a name.
_UNLIKE_A_WORD = re.compile(r"[a-zA-Z\d]_[a-zA-Z\d]|[a-z][A-Z]|^_[a-z]{3}")
_MOST_NAMES = 500
_MOST_MENTIONS = 20
_SHORTEST = 3


def find(change: Change, history_folders: Sequence[str]) -> list[Leftover]:
    """List them. Changelogs and the folders of specs tell of the past, so they are not searched."""

    def search(texts: Sequence[str]) -> list[FoundLine]:
        lines = lines_holding(change.root, change.head.commit, texts[:_MOST_NAMES]) if texts else []
        folders = tuple(f"{each}/" for each in history_folders)
        return [each for each in lines if not (_HISTORY.search(each.path) or each.path.startswith(folders))]

    names, paths = _removed_names(change), _removed_paths(change)
    lines = search([*paths, *names])
    return [*_of_paths(paths, lines), *_of_names(change, names, lines)]


def _removed_paths(change: Change) -> dict[str, str]:
    """Map the ways to write each removed file to its path."""
    spellings = {}
    left = {posixpath.basename(path) for path in change.head.entries}
    for path in (each for each in change.paths if each not in change.head.entries and each.isprintable()):
        name, module = posixpath.basename(path), module_of(path.removeprefix("src/"))
        if "/" in path or (name not in left and "." in name):
            spellings[name if name not in left and "." in name else path] = path
        is_a_package_now = f"{path.removesuffix('.py')}/__init__.py" in change.head.files
        if path.endswith(".py") and len(module) > 1 and name != "__init__.py" and not is_a_package_now:
            spellings[".".join(module)] = path
    return spellings


def _of_paths(spellings: Mapping[str, str], lines: Sequence[FoundLine]) -> Iterator[Leftover]:
    mentions: dict[str, list[FoundLine]] = defaultdict(list)
    for spelled, path in spellings.items():
        whole = re.compile(rf"(?<![\w.-]){re.escape(spelled)}(?![\w-])")
        mentions[path] += (each for each in lines if spelled in each.text and whole.search(each.text))
    return (_leftover(path, path, found) for path, found in mentions.items() if found)


def _removed_names(change: Change) -> dict[str, str]:
    """Map each name that has lost its definition to the file that had it."""
    old, new = change.contents([path for path in change.code_paths if _CODE.search(path)])
    # A name that the change imports or assigns now comes from elsewhere.
    added = (
        line
        for path, content in new.items()
        for line in set(content.splitlines()) - set(old.get(path, b"").splitlines())
        if re.search(rb"\b(?:import|use|require|export)\b|^\s*[\w.]+,?\s*$|^\s*\w+ *=", line)
    )
    kept = {*defined_in(new), *(word for line in added for word in re.findall(r"\w+", encoding.lossy(line)))}
    return {
        name: path
        for path, content in old.items()
        for name in defined_in({path: content})
        if name not in kept and len(name) >= _SHORTEST and not name.startswith("__")
    }


def _of_names(change: Change, names: Mapping[str, str], lines: Sequence[FoundLine]) -> Iterator[Leftover]:
    by_name: dict[str, list[FoundLine]] = defaultdict(list)
    for line in lines:
        for word in names.keys() & re.findall(r"\w+", line.text):
            by_name[word].append(line)
    sources = sorted({each.path for found in by_name.values() for each in found if _CODE.search(each.path)})
    elsewhere = defined_in(change.contents(sources)[1])
    for name, found in by_name.items():
        # A file may have a variable of its own by that name.
        assigning = {each.path for each in found if re.search(rf"(?<![\w.]){name} :?= ", each.text)}
        mentions = [each for each in found if each.path not in assigning and _means(each, name, names[name])]
        if mentions and name not in elsewhere:
            yield _leftover(name, names[name], mentions)


def _means(line: FoundLine, name: str, home: str) -> bool:
    """Tell whether a line means that definition. A plain word must be written as code, or with its module."""
    if _UNLIKE_A_WORD.search(name):
        return True
    module = re.escape(module_of(home)[-1])
    if re.search(
        rf"\b{module}(?:\.|::){name}\b|\b{module}\b.*\bimport\b.*\b{name}\b|\b{name}\b.* from .*\b{module}\b",
        line.text,
    ):
        return True
    if is_prose(line.path):
        return bool(re.search(rf"`{name}(?:\(.*?\))?`", line.text))
    return line.path == home and bool(re.search(rf"(?<![\w.]){name}\(", line.text))


def _leftover(name: str, home: str, lines: Sequence[FoundLine]) -> Leftover:
    mentions = tuple(dict.fromkeys(f"{each.path}:{each.number}" for each in lines))
    return Leftover(name=name, removed_from=home, mentions=mentions[:_MOST_MENTIONS])
