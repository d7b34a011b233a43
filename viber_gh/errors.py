"""Failures that a user can act on. Each has a cause, a remedy and an exit code."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager


class ViberError(Exception):
    exit_code = 1

    def __init__(self, cause: str, remedy: str = "") -> None:
        super().__init__(f"{cause} {remedy}".strip())
        self.cause = cause
        self.remedy = remedy


class BadInput(ViberError):
    exit_code = 2


class InvalidAnswers(BadInput):
    """All that is wrong with the input, so that one more try is enough."""

    def __init__(self, mistakes: Sequence[str], remedy: str) -> None:
        count = f"{len(mistakes)} things need" if len(mistakes) > 1 else "one thing needs"
        super().__init__(f"Nothing was sent, because {count} mending.", remedy)
        self.mistakes = list(mistakes)


class NotAuthenticated(ViberError):
    exit_code = 4


@contextmanager
def unless_damaged(name: object, remedy: str) -> Iterator[None]:
    """Around the reading of a JSON file that we wrote, and that a person or a full disk may have changed."""
    try:
        yield
    except (ValueError, KeyError, TypeError) as error:
        raise BadInput(f"{name} is damaged.", remedy) from error
