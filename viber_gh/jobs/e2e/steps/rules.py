"""Tables of wordings with the functions that carry them out, and how the readings of a step are tried."""

import re
from collections.abc import Callable
from functools import partial
from typing import Generic, TypeVar

from viber_gh.jobs.e2e.steps.scenario_state import ScenarioState
from viber_gh.jobs.e2e.steps.words import matches
from viber_gh.jobs.e2e.unresolved import Ambiguous, Unresolved

T = TypeVar("T")
Rule = Callable[[ScenarioState, re.Match[str]], T]


class Rules(Generic[T]):
    """A decorator that registers a function for some regular expressions. Earlier rules are tried first."""

    def __init__(self) -> None:
        self._rules: list[tuple[str, Rule[T]]] = []

    def __call__(self, *wordings: str) -> Callable[[Rule[T]], Rule[T]]:
        def register(function: Rule[T]) -> Rule[T]:
            self._rules += ((wording, function) for wording in wordings)
            return function

        return register

    def readings(self, state: ScenarioState, clause: str) -> list[Callable[[], T]]:
        """Return a call of each rule whose wording fits the clause."""
        return [
            partial(function, state, match)
            for wording, function in self._rules
            if (match := matches(wording, clause))
        ]


def first_that_works(*readings: Callable[[], T]) -> T:
    """Return the result of the first reading that resolves, or else raise the most informative failure."""
    failures = [Unresolved()]
    for reading in readings:
        try:
            return reading()
        except Ambiguous:
            raise
        except Unresolved as failure:
            failures.append(failure)
    raise max(failures, key=lambda each: (each.rank, bool(each.nearest), each.reason != failures[0].reason))
