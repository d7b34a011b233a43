"""Failures that a user can act on. Each has a cause, a remedy and an exit code."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Protocol


class ViberError(Exception):
    """A failure that is shown as its cause and what to do about it, with no traceback."""

    exit_code = 1

    def __init__(self, cause: str, remedy: str = "") -> None:
        super().__init__(f"{cause} {remedy}".strip())
        self.cause = cause
        self.remedy = remedy

    def to_json(self) -> dict[str, object]:
        return {"error": self.cause, "remedy": self.remedy}


class BadInput(ViberError):
    """Something that the user gave, such as a flag or a file, is wrong."""

    exit_code = 2


class InvalidAnswers(BadInput):
    """Lists all that is wrong with a form's answers, so that one more try is enough."""

    def __init__(self, mistakes: Sequence[str], remedy: str) -> None:
        count = f"{len(mistakes)} things need" if len(mistakes) > 1 else "one thing needs"
        super().__init__(f"Nothing was sent, because {count} mending.", remedy)
        self.mistakes = list(mistakes)

    def to_json(self) -> dict[str, object]:
        return super().to_json() | {"mistakes": self.mistakes}


class NotAuthenticated(ViberError):
    """There is no token, or GitHub does not accept it."""

    exit_code = 4


class _MayHaveFailed(Protocol):
    @property
    def error(self) -> ViberError | None: ...


def exit_code_of(outcomes: Iterable[_MayHaveFailed]) -> int:
    """Return the highest exit code among the outcomes' errors, or 0 if there is none."""
    return max((each.error.exit_code for each in outcomes if each.error), default=0)


def as_viber_error(failure: Exception) -> ViberError:
    """Give any exception a cause and a remedy that can be shown."""
    if isinstance(failure, ViberError):
        return failure
    if isinstance(failure, OSError) and failure.filename:
        return ViberError(f"{failure.filename}: {failure.strerror}.", "Mend that and run this again.")
    return ViberError(
        f"Unexpected {type(failure).__name__}: {failure}", "Add --debug, and report the traceback."
    )


@contextmanager
def unless_damaged(name: object, remedy: str) -> Iterator[None]:
    """Turn a failure to parse one of our JSON files into an error that says that it is damaged."""
    try:
        yield
    except (ValueError, KeyError, TypeError) as error:
        raise BadInput(f"{name} is damaged.", remedy) from error
