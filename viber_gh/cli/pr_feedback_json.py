"""`viber-gh pr-feedback --json`. Programs rely on these keys: add to them, and change none."""

from collections.abc import Sequence
from pathlib import Path

from viber_gh.github.writer import WriteOutcome
from viber_gh.github.writes.base import OpenIssue
from viber_gh.jobs.pr_feedback.entries import FeedbackEntry
from viber_gh.jobs.pr_feedback.planning.collect import Collected
from viber_gh.jobs.pr_feedback.review import PullFeedback


def collected(result: Collected) -> dict[str, object]:
    picked = {entry.key for entry in result.picked}
    tasks = {task.key: task.id for task in result.planned.state.tasks if task.key in picked}
    suggestions = [
        {"key": each.entry.key, "status": each.verdict, "reason": each.reason or None}
        for each in result.suggestions
    ]
    return _document(result.review, result.plan, tasks) | {"suggestions": suggestions}


def responded(review: PullFeedback, outcomes: Sequence[WriteOutcome]) -> dict[str, object]:
    plan = review.workspace.path("plan.md")
    tasks = {task.key: task.id for task in review.state.tasks if not task.closed_as}
    writes = [
        {"key": each.write.key, "title": each.write.title if isinstance(each.write, OpenIssue) else None}
        | each.as_json()
        for each in outcomes
    ]
    return _document(review, plan if plan.exists() else None, tasks) | {"writes": writes}


def _document(review: PullFeedback, plan: Path | None, tasks: dict[str, str]) -> dict[str, object]:
    return {
        "pull_request": review.pull.number,
        "repository": str(review.pull.repo),
        "url": review.pull.url,
        "state": review.pull.state.lower(),
        "skipped": review.feedback.skipped,
        "plan": str(plan) if plan else None,
        "items": [_item(entry, review, tasks.get(entry.key)) for entry in review.entries],
        "suggestions": [],
        "writes": [],
    }


def _item(entry: FeedbackEntry, review: PullFeedback, task: str | None) -> dict[str, object]:
    place, thread, draft = entry.place, entry.item.thread, review.drafts.by_key[entry.key]
    anchor = entry.item.anchor
    return {
        "number": entry.number,
        "key": entry.key,
        "kind": entry.item.kind,
        "class": entry.item_class,
        "turn": entry.turn,
        "reason": entry.reason,
        "blocking": entry.is_blocking,
        "probably_fixed": entry.is_probably_fixed,
        "dismissed_by": entry.dismissed_by,
        "title": entry.headline,
        "author": entry.item.opening.author.login,
        "url": entry.item.opening.url,
        "path": place.path if place else None,
        "line": place.line if place else None,
        "start_line": place.lines.start if place and place.lines else None,
        "place": place.fate if place else None,
        "original_path": anchor.path if anchor else None,
        "original_line": anchor.original_line if anchor else None,
        "outdated": thread.outdated if thread else False,
        "suggestion": entry.suggestion is not None,
        "task": task,
        "reply_file": str(review.workspace.folder / "replies" / f"{entry.key}.md"),
        "reply_ready": draft.ready,
        "reply_note": draft.problem or draft.note or None,
    }
