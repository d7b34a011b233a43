"""The inbox as JSON: whole for programs, and cut down for a model."""

from viber_gh.jobs.inbox.job import InboxResult
from viber_gh.jobs.inbox.rows import InboxRow

_MOST_ROWS = 30
_FOR_A_MODEL = ("repository", "number", "title", "role", "why", "next")


def to_json(result: InboxResult) -> dict[str, object]:
    return {
        "viewer": result.viewer.login,
        "repositories": [str(each) for each in result.repos],
        "pull_requests": [_row(row) for row in result.rows],
        "not_waiting": result.quiet,
        "gaps": list(result.gaps),
    }


def for_a_model(result: InboxResult, skip: int) -> dict[str, object]:
    """Give one page of the rows, with only the facts by which to choose among them."""
    rows = [_row(row) for row in result.rows[skip:]]
    return {
        "pull_requests": [{name: row[name] for name in _FOR_A_MODEL} for row in rows[:_MOST_ROWS]],
        "more": len(rows[_MOST_ROWS:]),
        "not_waiting": result.quiet,
        "gaps": list(result.gaps),
    }


def _row(row: InboxRow) -> dict[str, object]:
    pull = row.listed.pull
    return {
        "repository": str(pull.repo),
        "number": pull.number,
        "url": pull.url,
        "title": pull.title,
        "author": pull.author.login,
        "draft": row.listed.is_draft,
        "updated_at": row.listed.updated_at.isoformat(),
        "role": "author" if row.is_own else "reviewer",
        "reasons": list(row.reasons),
        "why": row.why,
        "owed": row.owed,
        "blocking": row.blocking,
        "red": None if row.red is None else list(row.red),
        "answered": row.answered,
        "next": row.command,
    }
