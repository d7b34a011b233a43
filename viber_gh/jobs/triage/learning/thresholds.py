"""Decides from a replay how high a label's score must be for it to be right nine times in ten."""

from collections.abc import Sequence
from dataclasses import dataclass

PRECISION = 0.9
FEWEST_TRIALS = 10
LOWEST_SCORE = 0.64
"""A threshold is picked for doing well on the replay itself, and a lower one seldom holds up later."""


@dataclass(frozen=True)
class LabelTest:
    """How one label did on the replayed issues."""

    name: str
    given: int
    """How many of them people gave it to."""
    predicted: int
    """How many reached the threshold, or `LOWEST_SCORE` if the label did not pass."""
    right: int
    threshold: float | None
    """None if the label did not pass, and so is never applied."""

    @property
    def passed(self) -> bool:
        return self.threshold is not None


@dataclass(frozen=True)
class Replay:
    """What came of predicting the latest closed issues, each from what was known before it was opened."""

    issues: int
    kinds_known: int
    kinds_right: int
    labels: Sequence[LabelTest]


def judge(name: str, trials: Sequence[tuple[float, bool]]) -> LabelTest:
    """Find the lowest threshold that passes. A trial is an issue's score, and whether it got the label."""
    given = sum(is_right for _, is_right in trials)
    # A wrong trial goes first among equal scores, since no threshold can part them.
    candidates = sorted((each for each in trials if each[0] >= LOWEST_SCORE), key=lambda e: (-e[0], e[1]))
    passed, right = None, 0
    for predicted, (score, is_right) in enumerate(candidates, 1):
        right += is_right
        if predicted < FEWEST_TRIALS or right / predicted < PRECISION:
            continue
        if predicted == len(candidates):
            passed = LabelTest(name, given, predicted, right, LOWEST_SCORE)
        elif is_right:
            passed = LabelTest(name, given, predicted, right, score)
    return passed or LabelTest(name, given, len(candidates), right, None)
