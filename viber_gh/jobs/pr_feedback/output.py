"""pr-feedback's result as JSON, and the lines that go with it. Programs rely on the keys: change none."""

from viber_gh.github.writer import WriteOutcome
from viber_gh.github.writes.base import Write
from viber_gh.github.writes.creating import OpenIssue
from viber_gh.jobs.ci import job as ci
from viber_gh.jobs.pr_feedback.entries import FeedbackEntry
from viber_gh.jobs.pr_feedback.job import FeedbackResult, PlanResult
from viber_gh.jobs.pr_feedback.review import PullFeedback
from viber_gh.text import escape


def to_json(result: FeedbackResult) -> dict[str, object]:
    review, suggestions, writes, checks = result.review, [], [], []
    if isinstance(result, PlanResult):
        plan, task_ids = result.plan, result.task_ids
        checks = [
            ci.failure_to_json(each) | {"task": task_ids.get(each.key)} for each in result.checks.failures
        ]
        suggestions = [
            {"key": each.entry.key, "status": each.status, "reason": each.reason or None}
            for each in result.suggestions
        ]
    else:
        file = review.workspace.path("plan.md")
        plan = file if file.exists() else None
        task_ids = {task.key: task.id for task in review.state.tasks if not task.closed_as}
        writes = [_write(each) for each in result.outcomes]
    return {
        "pull_request": review.pull.number,
        "repository": str(review.pull.repo),
        "url": review.pull.url,
        "state": review.pull.state.lower(),
        "skipped": review.items.skipped,
        "plan": str(plan) if plan else None,
        "items": [_item(entry, review, task_ids.get(entry.key)) for entry in review.entries],
        "checks": checks,
        "suggestions": suggestions,
        "writes": writes,
    }


def _write(outcome: WriteOutcome) -> dict[str, object]:
    write = outcome.write
    return {
        "key": write.key,
        "title": write.title if isinstance(write, OpenIssue) else None,
    } | outcome.as_json()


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
        "place": place.status if place else None,
        "original_path": anchor.path if anchor else None,
        "original_line": anchor.original_line if anchor else None,
        "outdated": thread.outdated if thread else False,
        "suggestion": entry.suggestion is not None,
        "task": task,
        "reply_file": str(review.workspace.folder / "replies" / f"{entry.key}.md"),
        "reply_ready": draft.ready,
        "reply_note": draft.problem or draft.note or None,
    }


def describe(review: PullFeedback, write: Write) -> str:
    """Name a write and its item, as in "reply to 5512 (mira, cart.py:4)"."""
    entry = review.entry(write.key)
    about = f" ({entry.item.opening.author.login}, {entry.where})" if entry else ""
    action = {"reply": "reply to", "resolve": "resolve"}.get(write.action, f"{write.action} for")
    return f"{action} {write.key}{about}"


def outcome_line(review: PullFeedback, outcome: WriteOutcome) -> str:
    detail = escape.one_line(" ".join(filter(None, [outcome.url, outcome.note])))
    return f"{outcome.status}: {describe(review, outcome.write)}: {detail}"


def held_back_lines(result: FeedbackResult) -> list[str]:
    if isinstance(result, PlanResult):
        return []
    return [f"not posted: reply to {key}. {problem}" for key, problem in result.held_back.items()]
