"""The reviewer's view as JSON: whole for programs, and cut down for a model."""

from collections.abc import Collection

from viber_gh.git.interdiff import FileChange
from viber_gh.github.writer import WriteOutcome
from viber_gh.jobs.pr_feedback.reviewer.rows import Row
from viber_gh.jobs.pr_feedback.reviewer.view_job import ReviewerResult
from viber_gh.text import escape

_MOST_THREADS = 20
_MOST_FILES = 40
_ALL_TEXTS = 6_000
_ALL_PATCHES = 4_000
_ASKED_FOR = 10_000
_FOR_A_MODEL = ("key", "turn", "path", "line", "code", "says_done", "flag", "unknown", "resolved_by")


def to_json(result: ReviewerResult) -> dict[str, object]:
    return _heading(result) | {
        "threads": [_row(row) for row in result.shown],
        "left_out": len(result.rows) - len(result.shown),
        "changes": _changes(result)
        | {"files": [_file(each) | {"patch": _patch(each)} for each in result.changes.files]},
        "writes": _writes(result),
    }


def for_a_model(result: ReviewerResult, *, at_length: bool, paths: Collection[str]) -> dict[str, object]:
    """Cut the JSON down. Patches come if they are short, or for the files that `paths` names."""
    rows = sorted(result.shown, key=lambda row: not row.flag)
    room = (_ASKED_FOR if at_length else _ALL_TEXTS) // (2 * max(len(rows[:_MOST_THREADS]), 1))
    files = [each for each in result.changes.files if not paths or each.path in paths]
    listed = files[:_MOST_FILES]
    has_patches = bool(paths) or sum(len(_patch(each)) for each in listed) <= _ALL_PATCHES
    patch_room = _ASKED_FOR // len(listed) if paths and listed else _ALL_PATCHES
    commits = [f"{each.status}: {each.subject}" for each in result.commits if each.status != "same"]
    return _heading(result) | {
        "threads": [_short_row(row, room) for row in rows[:_MOST_THREADS]],
        "more_keys": [row.key for row in rows[_MOST_THREADS:]],
        "changes": _changes(result)
        | {
            "commits": commits[:_MOST_FILES],
            "more_commits": len(commits[_MOST_FILES:]),
            "files": [
                {name: value for name, value in _file(each).items() if value}
                | ({"patch": _cut(_patch(each), patch_room)} if has_patches else {})
                for each in listed
            ],
            "more_files": len(files) - len(listed),
        },
    }


def resolutions(result: ReviewerResult) -> dict[str, object]:
    """Give only the writes, each with the words by which a person knows its thread."""
    pull = result.standing.pull
    return {"pull_request": pull.number, "repository": str(pull.repo), "writes": _writes(result)}


def _heading(result: ReviewerResult) -> dict[str, object]:
    pull, last = result.standing.pull, result.standing.last_review
    return {
        "pull_request": pull.number,
        "repository": str(pull.repo),
        "url": pull.url,
        "state": pull.state.lower(),
        "commit": pull.head_sha,
        "last_review": last
        and {"at": last.at.isoformat(), "commit": last.commit, "inferred": last.is_inferred},
        "pushed": result.standing.was_pushed_to,
    }


def _row(row: Row) -> dict[str, object]:
    item, place = row.item, row.place
    return {
        "number": row.number,
        "key": row.key,
        "kind": item.entry.item.kind,
        "url": item.request.comment.url,
        "title": row.title,
        "turn": item.turn,
        "reason": item.reason,
        "answer": row.answer_text or None,
        "last_word": row.last_word and f"{row.last_word.author.login}: {row.last_word.body}",
        "says_done": item.says_done,
        "path": place.path if place else None,
        "line": place.line if place else None,
        "code": row.fate,
        "file_changed": row.file_changed,
        "unknown": (row.comparison.unknown or None) if row.comparison else None,
        "flag": row.flag,
        "resolved": item.is_resolved,
        "resolved_by": row.resolved_by.login if row.resolved_by else None,
        "can_resolve": bool(item.thread and item.thread.can_resolve),
    }


def _short_row(row: Row, room: int) -> dict[str, object]:
    facts = _row(row)
    texts = {"asked": row.item.request.text, "answer": facts["answer"], "last_word": facts["last_word"]}
    return {name: facts[name] for name in _FOR_A_MODEL if facts[name]} | {
        name: _cut(str(text), room) for name, text in texts.items() if text
    }


def _changes(result: ReviewerResult) -> dict[str, object]:
    return {
        "unknown": result.changes.unknown or None,
        "new_base": result.changes.has_new_base,
        "commits": [
            {"status": each.status, "commit": each.sha, "subject": each.subject} for each in result.commits
        ],
    }


def _file(change: FileChange) -> dict[str, object]:
    return {
        "path": change.path,
        "old_path": change.old_path if change.old_path != change.path else None,
        "status": change.status,
        "added": change.added,
        "removed": change.removed,
        "binary": change.is_binary,
        "conflict": change.has_conflict,
    }


def _patch(change: FileChange) -> str:
    return escape.printable("\n".join(change.patch))


def _writes(result: ReviewerResult) -> list[dict[str, object]]:
    rows = {row.key: row for row in result.shown}
    return [_write(each, rows[each.write.key]) for each in result.outcomes]


def _write(outcome: WriteOutcome, row: Row) -> dict[str, object]:
    title = " ".join(filter(None, [f"{row.where}: {row.title}", row.flag]))
    return {"key": row.key, "title": title} | outcome.as_json()


def _cut(text: str, room: int) -> str:
    text = escape.printable(text)
    return text if len(text) <= room else f"{text[:room]}… [cut]"
