"""Puts an event's result into words and values. Workflows rely on the outputs' names: change none."""

from dataclasses import asdict, dataclass
from typing import Literal

from viber_gh.github.writer import WriteStatus
from viber_gh.github.writes.commits import PushCommit
from viber_gh.jobs.event_result import EventResult
from viber_gh.templating.render import render_uncached
from viber_gh.text import escape
from viber_gh.text.findings import Finding

_LISTED = 200


@dataclass(frozen=True)
class Remark:
    """An error, a warning or a notice for the runner to show."""

    level: Literal["notice", "warning", "error"]
    text: str
    path: str | None = None
    line: int | None = None

    @classmethod
    def of(cls, finding: Finding) -> "Remark":
        return cls(finding.level, str(finding), finding.path, finding.line)


def remarks(result: EventResult) -> list[Remark]:
    found = [Remark("error", str(error)) for error in result.errors]
    found += (Remark("error", f"Could not {each.write.action}. {each.note}") for each in result.failures)
    found += map(Remark.of, result.findings)
    if result.is_read_only:
        cause = "The token is read-only, so nothing was posted and the result is in the job summary."
        if result.expects_read_only:
            remedy = "A comment `/viber feedback` posts the list"
            if any(isinstance(each.write, PushCommit) for each in result.denied):
                remedy = "A comment `/viber archive` archives the run"
            usual = "That is usual for a fork, and the relay workflow posts next."
            found.append(Remark("notice", f"{cause} {usual} {remedy} if you have no such workflow."))
        else:
            found += [Remark("notice", cause), Remark("warning", result.denied[0].note)]
    found += (Remark("warning", warning) for warning in result.warnings)
    found += (
        Remark("warning", each.note)
        for each in result.outcomes
        if each.status is WriteStatus.DONE and each.note
    )
    return list(dict.fromkeys(found))


def summary(result: EventResult, *, dry_run: bool) -> str:
    found = remarks(result)
    return render_uncached(
        "action/summary.md",
        dry_run=dry_run,
        remarks=[
            (each.level, escape.with_whole_links(escape.line(each.text)))
            for each in sorted(found, key=lambda each: each.level != "error")[:_LISTED]
        ],
        more_remarks=max(len(found) - _LISTED, 0),
        reports=result.reports.values(),
        writes=result.outcomes[:_LISTED],
        more_writes=max(len(result.outcomes) - _LISTED, 0),
    )


def outputs(result: EventResult) -> dict[str, object]:
    posted = [each.url for each in result.outcomes if each.write.key in result.reports and each.write.body]
    return {
        "jobs": result.jobs,
        "writes": sum(each.status is WriteStatus.DONE for each in result.outcomes),
        "read-only": result.is_read_only,
        "comment-url": next(filter(None, posted), ""),
        **{name: value for name, value in asdict(result.outputs).items() if value is not None},
    }


def to_json(result: EventResult) -> dict[str, object]:
    return {name.replace("-", "_"): value for name, value in outputs(result).items()} | {
        "remarks": [vars(each) for each in remarks(result)],
        "writes": [each.as_json() for each in result.outcomes],
    }
