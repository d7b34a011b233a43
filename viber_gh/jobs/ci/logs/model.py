"""A log's steps and lines."""

from dataclasses import dataclass, field

from viber_gh.jobs.ci.logs.marks import Mark, mark_of, shape_of

RUNNER_ERROR = "##[error]"


@dataclass(eq=False, slots=True)
class LogStep:
    """One step of a job. A log that shows no steps is one step."""

    job: str = ""
    name: str = ""
    first_line: int = 1
    has_failed: bool = False
    is_cleanup: bool = False
    script: list[str] = field(default_factory=list)
    """The lines in which the runner shows what it is about to run."""


@dataclass(eq=False, slots=True)
class Line:
    """A line that is not blank."""

    number: int
    text: str
    step: LogStep
    is_red: bool = False
    follows_blank: bool = False
    _mark: Mark | None = field(default=None, repr=False)

    @property
    def mark(self) -> Mark:
        if self._mark is None:
            self._mark = mark_of(self.text.removeprefix(RUNNER_ERROR))
        return self._mark

    @property
    def shape(self) -> str:
        """What its repeats share. In a place or a comparison, the numbers are the news."""
        return self.text.strip() if self.mark in (Mark.PLACE, Mark.COMPARISON) else shape_of(self.text)
