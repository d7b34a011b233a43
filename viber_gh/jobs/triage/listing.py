"""Decides which files a report lists, and in what order."""

from collections.abc import Sequence
from dataclasses import replace

from viber_gh.jobs.triage import evidence
from viber_gh.jobs.triage.clues import Clues
from viber_gh.jobs.triage.ranking import RankingModel, Search
from viber_gh.jobs.triage.report import AffectedFile, Confidence

_RANKED = 10
_SHOWN = 5
_WORTH_SHOWING = 0.08
"""Of the leading file's belief."""


def rank(search: Search, found: Clues) -> tuple[list[AffectedFile], Confidence]:
    """List the ten likeliest files, best first, and say how likely the leading ones are to be right."""
    model = RankingModel.load()
    beliefs = list(model.beliefs(search.features).items())[:_RANKED]
    sources = [evidence.describe(path, belief, search, found) for path, belief in beliefs]
    confidence = evidence.confidence(sources, search, found, model)
    # A document or a test leads only when the issue is about it, or when no source file fits.
    named = {
        file.path: (file, leads or confidence is Confidence.LOW)
        for file, leads in evidence.named_side_files(search, found)
    }
    leading = [replace(file, belief=1) for file, leads in named.values() if leads][:_SHOWN]
    if leading:
        sources = [replace(file, belief=0) for file in sources] if confidence is Confidence.LOW else sources
        confidence = Confidence.MEDIUM
    trailing = [file for file, leads in named.values() if not leads][:2]
    return [*leading, *sources][: _RANKED - len(trailing)] + trailing, confidence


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
