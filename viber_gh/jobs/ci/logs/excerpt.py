"""Picks the lines that matter from one job's log, and fits them into an excerpt."""

from collections.abc import Sequence, Set
from dataclasses import dataclass

from viber_gh.jobs.ci.logs import ranking, secrets
from viber_gh.jobs.ci.logs.failing_tests import failing_tests
from viber_gh.jobs.ci.logs.marks import Mark
from viber_gh.jobs.ci.logs.reader import Line

MOST_LINES = 60
MOST_CHARACTERS = 8_000
GAP = "… "
"""Starts a line before which others were left out."""
_WIDEST = 600
_LEAST_SHARE_OF_BEST = 0.1
_CANDIDATES = 600


@dataclass(frozen=True)
class Excerpt:
    """What a job's log says of its failure."""

    text: str
    lines: Sequence[Line]
    """Those of the text, as the log has them."""
    best_first: Sequence[Line]
    """More lines than the text has room for."""
    tests: Sequence[str]
    """The failing tests, as the log spells them."""


def excerpt_of(log: Sequence[Line], usual: Set[str] = frozenset()) -> Excerpt:
    """Make the excerpt. `usual` has the shapes of the lines that a passing run of the job printed too."""
    lines = ranking.telling_lines(log)
    tests = failing_tests(lines)
    scores = ranking.scores_of(lines, tests, usual)
    least = max(scores, default=0) * _LEAST_SHARE_OF_BEST
    ranked = sorted((at for at, score in enumerate(scores) if score > least), key=lambda at: -scores[at])
    distinct: dict[str, int] = {}
    for index in ranked:
        distinct.setdefault(lines[index].text.strip(), index)
    best = list(distinct.values())[:_CANDIDATES]
    chosen = sorted(best[:MOST_LINES])

    texts = []
    for position, index in enumerate(chosen):
        follows_gap = position > 0 and _has_gap(lines, chosen[position - 1], index)
        text = secrets.cleaned(lines[index].text)
        texts.append(GAP + text if follows_gap else text)
    return Excerpt(_fitted(texts), [lines[at] for at in chosen], [lines[at] for at in best], tests)


def whole_excerpt(lines: Sequence[Line]) -> Excerpt:
    """Make an excerpt of a few lines that all matter, such as a check's own summary."""
    return Excerpt(
        _fitted([secrets.cleaned(line.text) for line in lines]), lines, lines, failing_tests(lines)
    )


def _has_gap(lines: Sequence[Line], earlier: int, later: int) -> bool:
    return any(line.mark is not Mark.FILLER for line in lines[earlier + 1 : later])


def _fitted(texts: Sequence[str]) -> str:
    """Join the lines, and cut the longest of them as little as the limit allows."""
    width = _WIDEST
    while sum(min(len(text), width) + 1 for text in texts) > MOST_CHARACTERS:
        width -= 1
    return "\n".join(_cut(text, width) for text in texts)


def _cut(text: str, width: int) -> str:
    if len(text) <= width:
        return text
    return text[: width - 1] + "…"
