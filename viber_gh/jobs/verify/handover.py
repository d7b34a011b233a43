"""The JSON in which a workflow's test job hands its report to the job that may comment."""

import json
import re
from dataclasses import replace
from typing import Annotated, Any

from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from viber_gh.errors import BadInput
from viber_gh.jobs.verify.report import Outcome, Report
from viber_gh.system import encoding
from viber_gh.text.redact import redact_json

# It travels in an environment variable and an argument, each of which Linux limits to 128 KiB.
SIZE_LIMIT = 100_000
# Each is the entries of a list and the characters of a text. No comment lists more than the fewest here.
_CUTS = ((400, 400), (100, 400), (30, 400), (12, 400), (12, 100), (12, 30), (12, 8))
_MOST_NESTED = 10
_COMMIT = re.compile(r"[0-9a-f]{40}|[0-9a-f]{64}")
_REMEDY = "Pass that output on as it is."
_Count = Annotated[int, Field(ge=0, le=100_000)]


class _Omissions(BaseModel):
    """How many entries were cut from each list. `proving` counts those of the tests that prove the change."""

    left_out: dict[str, _Count] = {}


def to_output(report: Report) -> dict[str, object]:
    """Return the report's JSON, cut to fit `SIZE_LIMIT`. Its key `left_out` counts what the lists lost."""
    # A secret that was cut in half would no longer be recognised.
    whole = redact_json(report.to_json())
    lists = {name: value for name, value in whole.items() if isinstance(value, list)}
    for most, width in _CUTS:
        left_out = {name: len(entries[most:]) for name, entries in lists.items()}
        left_out["proving"] = sum(each.proves for each in report.tests[most:])
        output = {
            **whole,
            **{name: _shortened(whole[name], width) for name in ("command", "plan")},
            **{name: [_shortened(each, width) for each in entries[:most]] for name, entries in lists.items()},
            "left_out": {name: count for name, count in left_out.items() if count},
        }
        if len(json.dumps(output)) <= SIZE_LIMIT:
            break
    return output


def _shortened(value: Any, width: int) -> Any:
    """Cut each text and list inside a value, and end it with an ellipsis."""
    if isinstance(value, dict):
        return {
            key: each if key in ("outcome", "kind") else _shortened(each, width)
            for key, each in value.items()
        }
    if isinstance(value, list):
        kept = [_shortened(each, width) for each in value[:_MOST_NESTED]]
        return kept if len(kept) == len(value) else [*kept, "…"]
    if isinstance(value, str):
        return encoding.well_formed(value if len(value) <= width else f"{value[:width]}…")
    return value


def from_output(text: str, commit: str) -> Report:
    """Read the report on `commit`. Its job ran a pull request's code, so none of it is taken on trust."""
    if len(text) > SIZE_LIMIT:
        raise BadInput(f"`verify-results` has more than {SIZE_LIMIT:,} characters.", _REMEDY)
    refusal = BadInput("`verify-results` is not what the job `verify` wrote.", _REMEDY)
    try:
        report = TypeAdapter(Report).validate_json(text, strict=True)
        left_out = _Omissions.model_validate_json(text, strict=True).left_out
    except ValidationError as error:
        raise refusal from error
    if not _is_plausible(report):
        raise refusal
    if report.head != commit:
        raise BadInput(
            f"`verify-results` is about {report.head[:7]}, and this run is for {commit[:7]}.", _REMEDY
        )
    return _at_full_length(report, left_out)


def _is_plausible(report: Report) -> bool:
    names = [
        report.command,
        *(each.id for each in report.tests),
        *(each.id for each in report.weakened + report.accepted),
        *(each.id for each in report.new_failures + report.old_failures),
        *(each.id for each in report.criteria),
        *(each.name for each in report.leftovers),
        *report.outside_plan,
    ]
    is_of_commits = all(map(_COMMIT.fullmatch, (report.base, report.head))) and not report.uncommitted
    # An empty code span is two backticks, which would open a span and so end a later one early.
    return is_of_commits and all(map(str.strip, names))


def _at_full_length(report: Report, left_out: dict[str, int]) -> Report:
    """Fill the cut lists up with copies of their last entries, which a comment counts and never lists."""
    lists: dict[str, Any] = {
        name: entries + entries[-1:] * left_out.get(name, 0)
        for name, entries in vars(report).items()
        if isinstance(entries, tuple)
    }
    if report.tests:
        last, proving = report.tests[-1], left_out.get("proving", 0)
        lists["tests"] = (
            *report.tests,
            *[replace(last, outcome=Outcome.PROVES)] * proving,
            *[replace(last, outcome=Outcome.UNKNOWN)] * (left_out.get("tests", 0) - proving),
        )
    return replace(report, **lists)
