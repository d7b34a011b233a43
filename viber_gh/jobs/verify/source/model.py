"""A test as its source defines it, in any language."""

from collections.abc import Mapping, Set
from dataclasses import dataclass, field
from enum import Enum

ANY_TEXT = "\0"
"""Stands in a title for what is only known when the test runs."""

Tokens = tuple[str, ...]
"""Code without its layout, comments, brackets and kinds of quote."""


class Strength(Enum):
    """How much an assertion says about its subject."""

    EXACT = "exact"
    """It names the value, or the error."""
    LOOSE = "loose"
    """It only says that there is a value or an error, or gives a bound."""
    OTHER = "other"


@dataclass(frozen=True)
class Assertion:
    """An assertion that is reached and that can fail."""

    tokens: Tokens
    text: str = field(compare=False)
    subject: Tokens = ()
    strength: Strength = Strength.OTHER


@dataclass(frozen=True, kw_only=True)
class Definition:
    """One test function."""

    path: str
    names: tuple[str, ...]
    """Its classes, groups or modules, and then its own name."""
    line: int
    tokens: Tokens
    """With its decorators or attributes, and without its name."""
    words: frozenset[str]
    """The names and the values that it uses."""
    assertions: tuple[Assertion, ...]
    calls: frozenset[str]
    skips: int
    """How many marks or calls may keep it from running."""
    text: str
    """As it is written, with the comment above it."""

    @property
    def key(self) -> tuple[str, tuple[str, ...]]:
        return self.path, self.names

    @property
    def values(self) -> frozenset[str]:
        """Its strings and numbers."""
        return frozenset(word for word in self.words if not word.isidentifier())

    @property
    def id(self) -> str:
        """Its name for a reader, where no run has given it one."""
        separator = "::" if self.path.endswith((".py", ".rs")) else " > "
        return f"{self.path}::{separator.join(self.names).replace(ANY_TEXT, '…')}"


@dataclass(frozen=True)
class SourceFile:
    """The tests of a file, and what else it has."""

    definitions: Mapping[tuple[str, ...], Definition] = field(default_factory=dict)
    rest: Tokens = ()
    """The code outside its tests and imports, such as fixtures and tables."""
    asserting_helpers: frozenset[str] = frozenset()
    helper_calls: Mapping[str, Set[str]] = field(default_factory=dict)
    """What each of its other functions calls."""
