"""Picks the lines that matter from one job's log, and fits them into an excerpt."""

from collections.abc import Sequence, Set
from dataclasses import dataclass

from viber_gh.jobs.ci.logs import ranking, secrets
from viber_gh.jobs.ci.logs.failing_tests import count_of_failures, failing_tests
from viber_gh.jobs.ci.logs.marks import Mark, start_of_failure
from viber_gh.jobs.ci.logs.model import Line

MOST_LINES = 60
MOST_CHARACTERS = 8_000
GAP = "… "
"""Starts a line before which others were left out."""
_WIDEST = 600
_FAVOURED = 5
_LEAST_SHARE_OF_BEST = 0.12
_SHORT_OUTPUT = 100
_EMPTY = (Mark.PASS, Mark.FILLER, Mark.LIBRARY_FRAME)
_LAST_RESORT = 10
_CANDIDATES = 600
_LAST_WORDS = 20
_PROMPT = "$ "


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
    failure_count: int
    """How many tests failed at least, with those whose names are not known."""


def excerpt_of(log: Sequence[Line], usual: Set[str] = frozenset()) -> Excerpt:
    """Make the excerpt. `usual` has the shapes of the lines that a passing run of the job printed too."""
    lines = ranking.telling_lines(log)
    tests = failing_tests(lines)
    scores = ranking.scores_of(lines, tests, usual)
    ranked = sorted(_worthy(lines, scores, usual), key=lambda at: -scores[at])
    distinct: dict[str, int] = {}
    for index in ranked:
        distinct.setdefault(lines[index].text.strip(), index)
    best = list(distinct.values())[:_CANDIDATES]
    script = _script_of_a_silent_step(lines)
    kept = dict.fromkeys([*best[:_FAVOURED], *_last_words(lines, best), *best])
    chosen = sorted(list(kept)[: MOST_LINES - len(script)])

    texts = []
    for position, index in enumerate(chosen):
        follows_gap = position > 0 and _has_gap(lines, chosen[position - 1], index)
        text = secrets.cleaned(lines[index].text)
        texts.append(GAP + text if follows_gap else text)
    favoured = {position for position, index in enumerate(chosen) if index in best[:_FAVOURED]}
    return Excerpt(
        text=_fitted([*script, *texts], {len(script) + position for position in favoured}),
        lines=[lines[at] for at in chosen],
        best_first=[lines[at] for at in best],
        tests=tests,
        failure_count=count_of_failures(lines, tests),
    )


def whole_excerpt(lines: Sequence[Line]) -> Excerpt:
    """Make an excerpt of a few lines that all matter, such as a check's own summary."""
    text, tests = _fitted([secrets.cleaned(line.text) for line in lines], {0}), failing_tests(lines)
    return Excerpt(text, lines, lines, tests, count_of_failures(lines, tests))


def _worthy(lines: Sequence[Line], scores: Sequence[float], usual: Set[str]) -> Sequence[int]:
    """List the lines that are worth their room. Where none is, the log's end is the best that there is."""
    new = [at for at, line in enumerate(lines) if line.shape not in usual]
    least = max((scores[at] for at in new), default=0) * _LEAST_SHARE_OF_BEST
    worthy = {at for at in new if scores[at] > least}
    # A step that says little says it all about the failure.
    said = [at for at in new if lines[at].mark not in _EMPTY]
    if len(said) <= _SHORT_OUTPUT and len({line.step.has_failed for line in lines}) == 1:
        worthy.update(at for at in said if scores[at])
    return sorted(worthy) or range(len(lines))[-_LAST_RESORT:]


def _last_words(lines: Sequence[Line], worthy: Sequence[int]) -> list[int]:
    """List the lines worth showing at the end, which no long list before them may crowd out."""
    return [at for at in worthy if at >= len(lines) - _LAST_WORDS]


def _script_of_a_silent_step(lines: Sequence[Line]) -> list[str]:
    """Return the script of a step that failed without a word, since only that can say why."""
    failed = [line for line in lines if line.step.has_failed]
    if not failed or any(line.mark is not Mark.EXIT for line in failed):
        return []
    return [_PROMPT + secrets.cleaned(text) for text in failed[-1].step.script]


def _has_gap(lines: Sequence[Line], earlier: int, later: int) -> bool:
    return any(line.mark is not Mark.FILLER for line in lines[earlier + 1 : later])


def _fitted(texts: Sequence[str], favoured: Set[int]) -> str:
    """Join the lines. The longest are cut as little as the limit allows, and the favoured ones least."""
    widths = [min(len(text), _WIDEST) for text in texts]
    while sum(widths) + len(widths) > MOST_CHARACTERS:
        widest = max(width for at, width in enumerate(widths) if at not in favoured)
        widths = [width if at in favoured else min(width, widest - 1) for at, width in enumerate(widths)]
    return "\n".join(map(_cut, texts, widths))


def _cut(text: str, width: int) -> str:
    """Cut a line's end off, and its start too if the failure would not show otherwise."""
    if len(text) <= width:
        return text
    if (failure := start_of_failure(text)) > width * 2 // 3:
        text = GAP + text[failure - width // 4 :]
    return text if len(text) <= width else text[: width - 1] + "…"
