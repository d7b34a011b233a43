"""Has the configured language model answer, before an agent or a person is asked."""

from collections import Counter

from pydantic import BaseModel

from viber_gh.config.schema import ModelConfig
from viber_gh.errors import ViberError
from viber_gh.jobs.e2e.bindings.question import Answer, Question, Resolver, instructions, worded
from viber_gh.jobs.user import User
from viber_gh.llm.ask import ask

_MOST_TURNS = 8
_MOST_REFUSALS = 2
# Each of these starts the app again, which is not for a model to decide.
_GIVING_UP = ("skip", "restart", "earlier")


# It has no docstring, which pydantic would put into the schema that the model is sent.
class Operations(BaseModel):
    operations: list[str]


class ModelResolver:
    """Passes a sentence on to `then` if the model gives up, fails, or is refused again and again."""

    def __init__(self, model: ModelConfig, timeout: float, user: User, then: Resolver | None) -> None:
        self._model, self._timeout, self._user, self._then = model, timeout, user, then
        self._turns: Counter[tuple[str, str, int]] = Counter()
        self._refusals: Counter[tuple[str, str, int]] = Counter()

    def answer(self, question: Question) -> Answer | None:
        step = (question.source, question.scenario, question.number)
        self._turns[step] += 1
        self._refusals[step] += bool(question.refusal)
        may_try = self._turns[step] <= _MOST_TURNS and self._refusals[step] <= _MOST_REFUSALS
        if may_try and not question.is_ambiguous and (lines := self._lines_for(question)):
            return Answer(lines, "model")
        self._turns[step] = _MOST_TURNS
        return self._then.answer(question) if self._then else None

    def _lines_for(self, question: Question) -> list[str]:
        try:
            lines = ask(
                self._model, instructions(), worded(question), Operations, timeout=self._timeout
            ).operations
        except ViberError as error:
            self._user.warn(str(error))
            return []
        return [] if any(each.strip().lower().startswith(_GIVING_UP) for each in lines) else lines
