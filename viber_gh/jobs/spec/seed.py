"""What a new run starts from."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from viber_gh.text.slugs import slug

if TYPE_CHECKING:
    from viber_gh.jobs.triage.job import Report


@dataclass(frozen=True)
class Seed:
    """A title, and what an issue says and its triage found. The issue's answers are escaped already."""

    title: str
    issue_url: str = ""
    issue_type: str = ""
    is_fix: bool = False
    goal: str = ""
    problem: str = ""
    criteria: Sequence[str] = ()
    steps: Sequence[str] = ()
    other_answers: Sequence[tuple[str, str]] = ()
    triage: "Report | None" = None

    @property
    def issue_number(self) -> str:
        return self.issue_url.rpartition("/")[2]

    @property
    def slug(self) -> str:
        return slug(self.title) or (f"issue-{self.issue_number}" if self.issue_url else "change")
