"""Decides which files a report lists, and in what order."""

from collections.abc import Sequence
from dataclasses import replace

from viber_gh.jobs.triage import evidence
from viber_gh.jobs.triage.clues import Clues
from viber_gh.jobs.triage.ranking import RankingModel, Search
from viber_gh.jobs.triage.report import AffectedFile, Confidence

RANKED = 10
_SHOWN = 5
_TRAILING = 2
_SIGNALS_OF_TITLE = ("title_in_names", "name_in_title")
_WORTH_SHOWING = 0.08
"""Of the leading file's belief."""


def rank(search: Search, found: Clues) -> tuple[list[AffectedFile], Confidence]:
    """List the ten likeliest files, and say how likely the leading ones are to be right.

    The files that the issue names come first, whatever their type, and those of the title before the others.
    """
    model, named = RankingModel.load(), search.signals.named
    beliefs = _with_innermost_frame_first(model.beliefs(search.features), search, found)
    best = sorted(beliefs, key=lambda path: path not in named)[:RANKED]
    sources = [evidence.describe(path, beliefs[path], search, found) for path in best]
    confidence = evidence.confidence(sources, search, found, model)
    side_files = [
        evidence.describe_side_file(path, search, found) for path in search.readings if path not in beliefs
    ]

    leading = [file for file in (*sources, *side_files) if file.path in named]
    leading.sort(key=lambda file: not named[file.path].in_title)
    leading += [
        file for file in side_files if file.path not in named and _leads(file.path, search, confidence)
    ]
    leading = leading[:_SHOWN]
    if confidence is Confidence.LOW and leading:
        sources = [replace(file, belief=0) for file in sources]
    if leading and leading[0].path not in beliefs:
        confidence = Confidence.MEDIUM

    placed = {file.path for file in leading}
    trailing = [file for file in side_files if file.path not in placed][:_TRAILING]
    ranked = [replace(file, belief=1) for file in leading]
    ranked += [file for file in sources if file.path not in placed]
    return ranked[: RANKED - len(trailing)] + trailing, confidence


def _with_innermost_frame_first(beliefs: dict[str, float], search: Search, found: Clues) -> dict[str, float]:
    """Let the innermost frame lead, if it is a compiler's or the title does not speak for the leading file.

    A caller shares more words with a trace than the file that failed, since it also names what it calls.
    """
    paths = list(beliefs)
    innermost = next((path for path in paths if search.features[path].get("innermost_frame") == 1), None)
    if innermost is None:
        return beliefs
    is_build_log = not any(frame.function for frame in found.frames)
    is_compilers = is_build_log and search.signals.frames[innermost] in found.complaints
    if not is_compilers and any(search.features[paths[0]].get(signal) for signal in _SIGNALS_OF_TITLE):
        return beliefs
    reordered = sorted(paths, key=lambda path: path != innermost)
    return dict(zip(reordered, beliefs.values(), strict=True))


def _leads(side_file: str, search: Search, confidence: Confidence) -> bool:
    """Tell whether a test or a document that is only in a log leads. It does if no source file fits."""
    frames = search.signals.frames
    is_the_only_place = side_file in frames and frames.keys().isdisjoint(search.index.sources)
    return is_the_only_place or confidence is Confidence.LOW


def worth_showing(ranked: Sequence[AffectedFile], confidence: Confidence) -> list[AffectedFile]:
    """Pick the ranked files that are worth a reader's time."""
    if confidence is Confidence.LOW:
        return []
    return [
        file
        for place, file in enumerate(ranked[:_SHOWN])
        if file.evidence
        and (
            file.belief >= _WORTH_SHOWING * ranked[0].belief
            or (place < 3 and any(each.is_direct for each in file.evidence))
        )
    ]
