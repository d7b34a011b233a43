"""Scores how much each line of a failed job tells about its failure."""

import re
from collections import Counter
from collections.abc import Sequence, Set

from viber_gh.jobs.ci.logs.marks import Mark, template_of
from viber_gh.jobs.ci.logs.model import RUNNER_ERROR, Line

_WEIGHTS = {
    Mark.VERDICT: 1.0,
    Mark.ERROR: 1.0,
    Mark.TALLY: 0.9,
    Mark.COMPARISON: 0.7,
    Mark.PLACE: 0.45,
    Mark.COMPLAINT: 0.4,
    Mark.EXIT: 0.35,
    Mark.WARNING: 0.15,
}
# How much of a neighbour's score a line takes over. All others take it whole.
_AS_CONTEXT = {
    Mark.PASS: 0.0,
    Mark.FILLER: 0.2,
    Mark.LIBRARY_FRAME: 0.35,
    Mark.WARNING: 0.4,
    Mark.PLAIN: 0.85,
}
_FAILURES = (Mark.VERDICT, Mark.ERROR, Mark.TALLY)
_RED = 0.7
_AT_THE_END = 0.6
_FADING_BELOW, _FADING_ABOVE, _FADING_FROM_THE_END, _FADING_AT_A_BLANK = 0.88, 0.75, 0.93, 0.85
_AMONG_PASSES, _BEFORE_A_PASS = 0.25, 0.6
_IN_ANOTHER_STEP = 0.4
_IN_A_SERVICE_LOG = 0.5
_AS_COMMON_CONTEXT = 0.4
_COMMON = 25
_THIN_STEP = 2
_NEAR = 25
_NAMES_COMPARED = 30
_SERVICE_LOG = re.compile(r"\d\d:\d\d:\d\d")


def telling_lines(lines: Sequence[Line]) -> list[Line]:
    """Keep the failed steps. Where they show no error, as a bare `exit 1` does, keep the others too."""
    failed = [line for line in lines if line.step.has_failed]
    said = [line for line in failed if line.mark is not Mark.EXIT]
    if len(said) > _THIN_STEP or any(line.mark in _FAILURES for line in said):
        return failed
    return [line for line in lines if line.step.has_failed or not line.step.is_cleanup] or list(lines)


def scores_of(lines: Sequence[Line], tests: Sequence[str], usual: Set[str]) -> list[float]:
    """Score the lines. `tests` are the failing ones, and `usual` has the shapes of a passing run's lines."""
    shapes = [line.shape for line in lines]
    templates = [template_of(line.text) for line in lines]
    trust = _trust(lines, shapes, usual)
    novelty = _novelty(lines, shapes, templates, trust)
    weights = _weights(lines, tests)
    own = [weights[at] * trust[at] * novelty[at] for at in range(len(lines))]

    # The first failures are shown in depth, and the later ones by their headings alone.
    anchors = [score * each for score, each in zip(own, novelty, strict=True)]
    from_above = _spread(lines, anchors, _FADING_BELOW)
    from_below = _spread(lines[::-1], anchors[::-1], _FADING_ABOVE)[::-1]
    from_the_end = _from_the_end(lines)
    counts = Counter(templates)
    scores = []
    for index, line in enumerate(lines):
        near = sorted([from_above[index], from_below[index], from_the_end[index]], reverse=True)
        context = (near[0] + near[1] / 4) * _AS_CONTEXT.get(line.mark, 1.0)
        if counts[templates[index]] > _COMMON and line.mark is not Mark.PLACE:
            context *= _AS_COMMON_CONTEXT
        scores.append(max(own[index], context) + min(own[index], context) / 3)
    return _without_repeats(scores, shapes)


def _without_repeats(scores: Sequence[float], shapes: Sequence[str]) -> list[float]:
    """Discount the lines that differ from a better one only in their numbers."""
    seen: Counter[str] = Counter()
    discounted = list(scores)
    for index in sorted(range(len(scores)), key=lambda at: -scores[at]):
        discounted[index] /= 1 + seen[shapes[index]] / 2
        seen[shapes[index]] += 1
    return discounted


def _weights(lines: Sequence[Line], tests: Sequence[str]) -> list[float]:
    # Some wrappers paint all of stderr red.
    red_tells = sum(line.is_red for line in lines) < max(len(lines) / 2, _NEAR)
    names = [re.split(r"::|[.#] ?| [>›] ", each)[-1] for each in tests[:_NAMES_COMPARED]]
    naming = re.compile("|".join(rf"{re.escape(each)}(?!\w)" for each in names if len(each) > 5) or "(?!)")
    weights = []
    for index, line in enumerate(lines):
        is_a_warnings_place = line.mark is Mark.PLACE and lines[index - 1].mark is Mark.WARNING
        weight = _WEIGHTS.get(Mark.WARNING if is_a_warnings_place else line.mark, 0.0)
        if line.mark not in (Mark.PASS, Mark.FILLER, Mark.LIBRARY_FRAME):
            if (line.is_red and red_tells) or naming.search(line.text):
                weight = max(weight + 0.1, _RED)
            if line.text.startswith(RUNNER_ERROR) and line.mark is not Mark.EXIT:
                weight = 1.2
        weights.append(weight)
    return weights


def _trust(lines: Sequence[Line], shapes: Sequence[str], usual: Set[str]) -> list[float]:
    """Say how far each line's own words count, given where it stands."""
    has_failed_step = any(line.step.has_failed for line in lines)
    has_verdict = any(line.mark is Mark.VERDICT for line in lines)
    before, after = _last_results(lines), _last_results(lines[::-1])[::-1]
    factors = []
    for index, line in enumerate(lines):
        factor = 1.0
        # Passing tests print errors too. What a failing one prints stands next to its verdict.
        if has_verdict and after[index] is Mark.PASS and before[index] is not Mark.VERDICT:
            factor *= _AMONG_PASSES if before[index] is Mark.PASS else _BEFORE_A_PASS
        if shapes[index] in usual:
            factor = 0.0
        if has_failed_step and not line.step.has_failed:
            factor *= _IN_ANOTHER_STEP
        if line.mark is not Mark.TALLY and _SERVICE_LOG.search(line.text, 0, 40):
            factor *= _IN_A_SERVICE_LOG
        factors.append(factor)
    return factors


def _last_results(lines: Sequence[Line]) -> list[Mark | None]:
    """Give each line the nearest pass or verdict at or before it, if that is near enough to be its test's."""
    results: list[Mark | None] = []
    last, last_index = None, 0
    for index, line in enumerate(lines):
        if line.mark in (Mark.PASS, Mark.VERDICT):
            last, last_index = line.mark, index
        if line.mark is Mark.TALLY:
            results.append(Mark.VERDICT)
        else:
            results.append(last if index - last_index <= _NEAR else None)
    return results


def _novelty(
    lines: Sequence[Line], shapes: Sequence[str], templates: Sequence[str], trust: Sequence[float]
) -> list[float]:
    """Discount each line by how many like it come first, so that one long list cannot fill the excerpt."""
    # The first error is the likeliest cause, and the last tally is the total.
    order = sorted(
        range(len(lines)), key=lambda at: (-trust[at], -at if lines[at].mark is Mark.TALLY else at)
    )
    of_shape: Counter[str] = Counter()
    of_template: Counter[tuple[Mark, str]] = Counter()
    of_mark: Counter[Mark] = Counter()
    factors = [1.0] * len(lines)
    for index in order:
        shape, mark = shapes[index], lines[index].mark
        template = (mark, templates[index])
        factors[index] = 1 / (1 + of_shape[shape] + of_template[template] / 4 + of_mark[mark] / 50)
        of_mark[mark] += not of_template[template]
        of_template[template] += not of_shape[shape]
        of_shape[shape] += 1
    return factors


def _spread(lines: Sequence[Line], own: Sequence[float], fading: float) -> list[float]:
    """Give each line a share of the best score before it. A passing test or a new step ends the share."""
    shares = []
    share = 0.0
    for index, line in enumerate(lines):
        previous = lines[index - 1]
        if line.mark is Mark.PASS or line.step is not previous.step:
            share = 0.0
        distance = abs(line.number - previous.number)
        share *= fading * _FADING_AT_A_BLANK ** min(distance - 1, _NEAR)
        shares.append(share)
        if line.mark is not Mark.TALLY:
            share = max(share, own[index])
    return shares


def _from_the_end(lines: Sequence[Line]) -> list[float]:
    """Score lines by how near they are to the end of a failed step, where most tools say why they stop."""
    has_failed_step = any(line.step.has_failed for line in lines)
    scores = []
    step, score = None, 0.0
    for line in reversed(lines):
        if line.step is not step and (has_failed_step or step is None):
            step, score = line.step, _AT_THE_END if line.step.has_failed or not has_failed_step else 0.0
        scores.append(score)
        score *= _FADING_FROM_THE_END
    return scores[::-1]
