"""Whom a job works for. A job never prints or prompts: it tells and asks through this."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeVar

from viber_gh.errors import BadInput, InvalidAnswers, ViberError
from viber_gh.text import escape

if TYPE_CHECKING:
    from viber_gh.github.writer import WriteOutcome

T = TypeVar("T")


@dataclass(kw_only=True)
class User(ABC):
    """The terminal, an MCP call and an event each have a subclass. By default there is nobody to ask."""

    said_yes: bool = False
    """Whether they have agreed in advance, as with `--yes`."""
    wants_previews: bool = False
    cannot_answer: str = "there is nobody to ask"
    """Why no question can be put. It is empty if one can."""

    @property
    def may_prompt(self) -> bool:
        return not self.said_yes and not self.cannot_answer

    @abstractmethod
    def note(self, text: str) -> None:
        """Tell of progress, apart from the job's result."""

    @abstractmethod
    def warn(self, text: str) -> None:
        """Tell of something that may be wrong but does not stop the job."""

    def error(self, text: str) -> None:
        """Tell of a failure that is part of the job's result, such as one write among several."""
        self.note(f"error: {text}")

    def fail(self, error: ViberError) -> None:
        """Tell of the error that ended the job: its cause, each mistake in the input, and the remedy."""
        self.error(escape.one_line(error.cause))
        if isinstance(error, InvalidAnswers):
            for mistake in error.mistakes:
                self.note(f"  - {escape.one_line(mistake)}")
        if error.remedy:
            self.note(escape.one_line(error.remedy))

    def quote(self, text: str) -> None:
        """Show another program's output, or a person's words, as a quotation."""
        if text:
            self.note("\n".join(f"  | {line}".rstrip() for line in text.split("\n")))

    def progress(self, items: Sequence[T], label: str) -> Iterator[T]:
        """Yield the items of a long piece of work. A terminal shows a progress bar meanwhile."""
        yield from items

    def preview(self, planned: "Sequence[WriteOutcome]") -> None:
        """Show writes before they are confirmed."""
        for each in planned:
            self.note(f"To send: {each.write.action}")
            self.quote(each.write.body)

    def ask(self, question: str) -> bool:
        """Put a yes-or-no question. With nobody to ask, the answer is no."""
        return False

    def confirm(self, question: str, verb: str = "post") -> None:
        """Return on a yes, and otherwise raise an error that says that nothing was done."""
        if self.said_yes:
            return
        nothing = f"Nothing was {verb.removesuffix('e')}ed"
        if self.cannot_answer:
            raise BadInput(f"{nothing}, because {self.cannot_answer}.", f"Add --yes to {verb}.")
        if not self.ask(question):
            raise ViberError(f"{nothing}.")
