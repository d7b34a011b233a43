"""The results that a workflow's test job hands to the job that may comment on the pull request."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Self

from pydantic import BaseModel, Field, ValidationError

from viber_gh.errors import BadInput
from viber_gh.jobs.e2e.results import ScenarioResult, Status, tally
from viber_gh.templating.render import render_comment, render_uncached
from viber_gh.text import escape

_LISTED = 60
_TEXT = 200
# Escaping can make a text several times as long, and a comment may have 65,536 characters.
_ROWS_LIMIT = 50_000


class ScenarioSummary(BaseModel):
    """One row of the comment."""

    name: str = Field(max_length=_TEXT)
    status: Status
    covers: str = Field(max_length=_TEXT)
    detail: str = Field(max_length=_TEXT)


class Summary(BaseModel):
    """A run's results, small enough for a job's output. They come from a pull request, so are validated."""

    counts: dict[Status, Annotated[int, Field(ge=0, le=100_000)]]
    entries: list[ScenarioSummary] = Field(max_length=_LISTED)

    @classmethod
    def of(cls, results: Sequence[ScenarioResult]) -> Self:
        first = sorted(results, key=lambda each: each.status in ("passed", "manual"))[:_LISTED]
        entries = [
            ScenarioSummary(
                name=each.scenario.name[:_TEXT],
                status=each.status,
                covers=each.scenario.covers[:_TEXT],
                detail=(each.failing_step or each.reason)[:_TEXT],
            )
            for each in first
        ]
        return cls(counts=Counter(each.status for each in results), entries=entries)

    @classmethod
    def read(cls, text: str) -> Self:
        try:
            return cls.model_validate_json(text)
        except ValidationError as error:
            raise BadInput(
                "`e2e-results` is not what `viber-gh e2e run` wrote.", "Pass that output on as it is."
            ) from error


def text(summary: Summary | None, commit: str | None, run_url: str | None, root: Path | None) -> str:
    """Render the comment. Without a summary, it says that the tests did not run."""
    entries = summary.entries if summary else []
    rows = [{key: escape.cell(value) for key, value in each.model_dump().items()} for each in entries]
    while sum(len(cell) for row in rows for cell in row.values()) > _ROWS_LIMIT:
        rows.pop()
    values = {
        "counts": tally(summary.counts) if summary else "",
        "scenarios": rows,
        "left_out": max(sum(summary.counts.values()) - len(rows), 0) if summary else 0,
        "commit": commit,
        "run_url": run_url,
    }
    return render_comment("e2e.md", root, **values) if root else render_uncached("comments/e2e.md", **values)
