"""What one of doctor's checks found."""

from dataclasses import dataclass
from enum import StrEnum

from viber_gh.errors import ViberError


class Health(StrEnum):
    """How a check came out. The values are shown, and are in the JSON."""

    OK = "ok"
    NOTE = "note"
    PROBLEM = "problem"
    UNCHECKED = "not checked"


@dataclass(frozen=True)
class Diagnosis:
    """One line of the report, with how to fix it if something is wrong."""

    check: str
    health: Health
    detail: str
    remedy: str = ""

    @classmethod
    def of(cls, check: str, error: ViberError) -> "Diagnosis":
        return cls(check, Health.PROBLEM, error.cause, error.remedy or "Mend that, and run this again.")
