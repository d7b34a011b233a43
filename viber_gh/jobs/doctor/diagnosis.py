"""What one of doctor's checks found."""

from dataclasses import dataclass
from enum import StrEnum

from viber_gh.errors import ViberError


class Health(StrEnum):
    OK = "ok"
    NOTE = "note"
    PROBLEM = "problem"
    UNCHECKED = "not checked"


@dataclass(frozen=True)
class Finding:
    check: str
    health: Health
    detail: str
    mend: str = ""

    @classmethod
    def of(cls, check: str, error: ViberError) -> "Finding":
        return cls(check, Health.PROBLEM, error.cause, error.remedy or "Mend that, and run this again.")
