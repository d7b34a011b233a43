"""Reads the issues that `gh issue list --json` wrote to a file."""

import json
from collections import Counter
from datetime import UTC, datetime
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, Field, TypeAdapter, ValidationError

from viber_gh.errors import BadInput
from viber_gh.github.model import PAST_BODY_CHARACTERS, OtherIssue, state_in_words
from viber_gh.text.markdown import normalise

SIZE_LIMIT = 200_000_000
_ISSUE_LIMIT = 25_000
_REMEDY = (
    "Make it with: gh issue list --state all --limit 5000 --json number,title,body,labels,state,createdAt"
)


def _upper(value: object) -> object:
    return value.strip().upper() if isinstance(value, str) else value


def _with_zone(time: datetime) -> datetime:
    return time if time.tzinfo else time.replace(tzinfo=UTC)


_Time = Annotated[datetime, AfterValidator(_with_zone)]


class _Label(BaseModel):
    name: str


class _Issue(BaseModel):
    number: int = Field(gt=0)
    title: str
    body: str | None
    labels: list[_Label | str]
    state: Annotated[Literal["OPEN", "CLOSED"], BeforeValidator(_upper)]
    created_at: _Time = Field(alias="createdAt")
    state_reason: str | None = Field(None, alias="stateReason")
    url: str = ""


def parse(content: bytes, name: str) -> list[OtherIssue]:
    """Read the file's content. Errors call the file `name`."""
    try:
        # Unlike pydantic, `json` also reads UTF-16, which is what `>` writes in Windows PowerShell.
        listed = TypeAdapter(list[_Issue]).validate_python(json.loads(content))
    except ValidationError as error:
        raise BadInput(f"{name}: {_problem(error)}", _REMEDY) from error
    except (ValueError, RecursionError) as error:
        raise BadInput(f"{name} is not a JSON list of issues: {error}.", _REMEDY) from error
    if len(listed) > _ISSUE_LIMIT:
        raise BadInput(f"{name} has more issues than the limit of {_ISSUE_LIMIT:,}.", _REMEDY)
    for number, count in Counter(each.number for each in listed).most_common(1):
        if count > 1:
            raise BadInput(f"{name} has issue {number} more than once.", "Give one repository's issues.")
    return [_other_issue(each) for each in listed]


def _problem(error: ValidationError) -> str:
    first = error.errors()[0]
    match first["loc"]:
        case (int(place), field, *_) if first["type"] == "missing":
            return f"entry {place + 1} has no `{field}`."
        case (int(place), field, *_):
            return f"entry {place + 1} has no usable `{field}`. {first['msg']}."
        case _:
            return f"it is not a JSON list of issues. {first['msg']}."


def _other_issue(issue: _Issue) -> OtherIssue:
    return OtherIssue(
        number=issue.number,
        url=issue.url,
        title=issue.title,
        body=normalise((issue.body or "")[:PAST_BODY_CHARACTERS]),
        state=state_in_words(issue.state, issue.state_reason),
        created_at=issue.created_at,
        author="",
        labels=tuple(each if isinstance(each, str) else each.name for each in issue.labels),
    )
