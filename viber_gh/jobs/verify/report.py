"""What `verify` found. The field names are the keys of its JSON, on which programs rely: change none."""

from dataclasses import asdict, dataclass
from enum import StrEnum

ONLY_TESTS_CHANGED = "Nothing but tests has changed."


class Outcome(StrEnum):
    """What running a test with and without the change showed, from the most to the least."""

    PROVES = "proves"
    NEEDS_A_NEW_NAME = "needs a new name"
    ASSERTS_NOTHING = "asserts nothing"
    EITHER_WAY = "passes either way"
    FAILS = "fails"
    SKIPPED = "skipped"
    UNKNOWN = "unknown"


class Weakness(StrEnum):
    """The ways in which a change can take force from a test."""

    DELETED = "deleted"
    SKIPPED = "skipped"
    NOT_RUN = "no longer run"
    STRIPPED = "stripped"
    LOOSENED = "loosened"


Finding = tuple[Weakness, str]
"""What happened to a test, and the evidence."""


@dataclass(frozen=True, kw_only=True)
class ExaminedTest:
    """A test that the change adds, edits or mends."""

    id: str
    file: str = ""
    line: int | None = None
    outcome: Outcome
    evidence: str = ""
    asserts: bool = True
    replaces: str = ""
    """An assertion that it made at the base and no longer makes, which a reviewer should see."""
    checks_new_code: bool | None = None
    """For a test that needs a new name, whether it fails once the new functions are emptied, if known."""

    @property
    def proves(self) -> bool:
        return self.outcome is Outcome.PROVES


@dataclass(frozen=True, kw_only=True)
class WeakenedTest:
    """A test of the base that checks less than it did."""

    id: str
    file: str = ""
    line: int | None = None
    kind: Weakness
    evidence: str
    reason: str = ""
    """Why that is meant, if someone has accepted it."""


@dataclass(frozen=True, kw_only=True)
class FailedTest:
    """A test that fails with the change, a file that does not load, or a command that fails as a whole."""

    id: str
    file: str = ""
    message: str


@dataclass(frozen=True, kw_only=True)
class Leftover:
    """A name or a path that the change removes, and the places that still mention it, as `path:line`."""

    name: str
    removed_from: str
    mentions: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class CriterionProof:
    """An acceptance criterion, with the tests and scenarios that show it."""

    id: str
    text: str
    shown_by: tuple[str, ...] = ()
    note: str = ""


@dataclass(frozen=True, kw_only=True)
class Report:
    """The whole result, for one change."""

    base: str
    head: str
    """The commit that was examined. With `uncommitted`, the working tree on top of it was."""
    uncommitted: bool = False
    command: str
    passed: int | None = None
    """How many tests pass with the change, or None if the command gives no result for single tests."""
    skipped: int = 0
    tests: tuple[ExaminedTest, ...] = ()
    weakened: tuple[WeakenedTest, ...] = ()
    accepted: tuple[WeakenedTest, ...] = ()
    new_failures: tuple[FailedTest, ...] = ()
    old_failures: tuple[FailedTest, ...] = ()
    leftovers: tuple[Leftover, ...] = ()
    plan: str | None = None
    criteria: tuple[CriterionProof, ...] = ()
    outside_plan: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()

    @property
    def exit_code(self) -> int:
        return 1 if self.new_failures or self.weakened else 0

    @property
    def shown(self) -> bool:
        """Whether a test proves the change, and nothing was broken or weakened for it."""
        return any(each.proves for each in self.tests) and not self.exit_code

    @property
    def changes_only_tests(self) -> bool:
        return ONLY_TESTS_CHANGED in self.notes

    def to_json(self) -> dict[str, object]:
        tests = [asdict(each) | {"proves": each.proves} for each in self.tests]
        criteria = [asdict(each) | {"shown": bool(each.shown_by)} for each in self.criteria]
        return {"shown": self.shown} | asdict(self) | {"tests": tests, "criteria": criteria}
