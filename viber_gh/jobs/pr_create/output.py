"""The result of pr-create as JSON and as notes. Programs rely on the keys: change none."""

from viber_gh.github.model import WORKFLOWS
from viber_gh.github.writer import WriteOutcome
from viber_gh.jobs.pr_create.create import OpenedPull
from viber_gh.jobs.pr_create.job import ExistingPull, PrCreateResult
from viber_gh.jobs.user import User

_NEXT = "Next, once it has been reviewed: viber-gh pr-feedback"


def to_json(result: PrCreateResult | ExistingPull) -> dict[str, object]:
    if isinstance(result, ExistingPull):
        found = result.record
        facts = {"title": found.title, "body": found.body, "url": found.url, "number": found.id}
        return facts | {"created": False, "labels": list(found.labels)}
    pull, opened = result.pull, result.opened
    record = opened.record if opened else None
    document: dict[str, object] = {
        "title": (record or pull).title,
        "body": (record or pull).body,
        "url": record.url if record else None,
        "number": record.id if record else None,
        "created": bool(opened and opened.is_new),
        "repository": str(pull.base.repo),
        "base": pull.base.branch,
        "head": pull.head.branch,
        "head_repository": str(pull.head.repo),
        "draft": pull.is_draft,
        "template": result.template.path if result.template else None,
        "issues": [each.reference(pull.base.repo) for each in result.summary.links],
        "labels": list(pull.labels),
        "reviewers": list(pull.reviewers),
        "push": result.must_push,
        "dropped": list(map(_failure, [*opened.dropped, *opened.failures])) if opened else [],
    }
    if opened and opened.failures:
        document["error"] = opened.failures[0].note
    return document


def add_notes(user: User, result: PrCreateResult | ExistingPull) -> None:
    """Tell the user what did not go as asked, and the step to take next."""
    if isinstance(result, ExistingPull):
        user.note(f"This branch already has pull request #{result.record.id}, which was left as it is.")
        user.note(_NEXT if result.is_pushed else "It may lack your latest commits. Next: git push")
    elif result.opened:
        _add_notes_on_opening(user, result.opened)
        if result.resume_note:
            user.note(result.resume_note)
    else:
        head = result.pull.head
        push = f" It would first push {head.branch} to {head.remote}." if result.must_push else ""
        user.note(f"Nothing was sent.{push} Next, drop --dry-run.")


def _add_notes_on_opening(user: User, opened: OpenedPull) -> None:
    if opened.record and not opened.is_new:
        user.note(f"This branch already had pull request #{opened.record.id}, whose text was left as it is.")
    if opened.dropped:
        user.warn("It is not assigned to you: GitHub allows that only with triage access.")
    for each in opened.failures:
        user.error(_failure(each))
    if opened.record:
        user.note(_NEXT)
    if opened.record and opened.viewer.same_as(WORKFLOWS):
        user.warn(
            "Its checks wait for your approval, since a workflow's token opened it. An App's would not."
        )


def _failure(outcome: WriteOutcome) -> str:
    return f"Could not {outcome.write.action}. {outcome.note}"
