"""Signals from around a file: the files near it, and what kind of file it is."""

import math
import posixpath
from collections import Counter
from collections.abc import Mapping, Sequence

from viber_gh.jobs.triage.index import CodeIndex
from viber_gh.jobs.triage.roles import ending_of, endings, is_tooling
from viber_gh.jobs.triage.signals import Signals
from viber_gh.text.paths import importers_of


def add_nature(found: Signals, index: CodeIndex, paths: Sequence[str]) -> None:
    languages = Counter(ending_of(path) for path in index.sources)
    for path in paths:
        source, ending = index.sources[path], ending_of(path)
        found.scores["length"][path] = math.log(50 + source.length) / 3
        found.scores["defines_little"][path] = 1 / (1 + len(source.defines))
        found.scores["style_file"][path] = float(ending in endings("style"))
        found.scores["header"][path] = float(ending in endings("header") or path.endswith(".d.ts"))
        found.scores["language_share"][path] = math.sqrt(languages[ending] / len(index.sources))
        found.scores["tooling"][path] = float(is_tooling(path))
        found.scores["depth"][path] = math.log1p(path.count("/"))


def add_neighbours(
    found: Signals,
    index: CodeIndex,
    leaders: Mapping[str, float],
    paths: Sequence[str],
) -> None:
    """Score the files that a leading file imports or sits beside, where its fault may lie."""
    importing = {path: importers_of(path, (index.sources[leader] for leader in leaders)) for path in paths}
    for leader, weight in leaders.items():
        for path in (path for path in paths if path != leader):
            is_beside = posixpath.dirname(path) == posixpath.dirname(leader)
            found.scores["imported_by_leaders"][path] += weight if leader in importing[path] else 0
            found.scores["beside_leaders"][path] += weight if is_beside else 0
