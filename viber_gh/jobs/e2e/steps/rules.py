"""A table of wordings, each with the function that carries it out."""

import re
from collections.abc import Callable
from functools import partial
from typing import Generic, TypeVar

from viber_gh.jobs.e2e.steps.scenario_state import ScenarioState
from viber_gh.jobs.e2e.steps.words import matches

Result = TypeVar("Result")
Rule = Callable[[ScenarioState, re.Match[str]], Result]


class Rules(Generic[Result]):
    def __init__(self) -> None:
        self._rules: list[tuple[str, Rule[Result]]] = []

    def __call__(self, *wordings: str) -> Callable[[Rule[Result]], Rule[Result]]:
        def register(function: Rule[Result]) -> Rule[Result]:
            self._rules += ((wording, function) for wording in wordings)
            return function

        return register

    def readings(self, state: ScenarioState, clause: str) -> list[Callable[[], Result]]:
        return [
            partial(function, state, match)
            for wording, function in self._rules
            if (match := matches(wording, clause))
        ]
