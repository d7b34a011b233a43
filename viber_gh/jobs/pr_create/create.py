"""Opens the pull request and finishes it. Its text is kept on disk until all of that is done."""

import hashlib
from dataclasses import dataclass, replace
from pathlib import Path

from viber_gh.github.model import Author, Subject
from viber_gh.github.reads.labels import unique
from viber_gh.github.reads.repos import IssueRecord
from viber_gh.github.writer import WriteOutcome, WriteStatus
from viber_gh.github.writes.base import Write
from viber_gh.github.writes.creating import CreatePull
from viber_gh.github.writes.finishing import Assign, Label, RequestReviews
from viber_gh.jobs.context import Context
from viber_gh.jobs.pr_create.route import PullBase, PullHead
from viber_gh.system import files


@dataclass(frozen=True)
class NewPull:
    """A pull request to open. Its title and body are put in last, since the user may still edit them."""

    head: PullHead
    base: PullBase
    is_draft: bool
    labels: tuple[str, ...]
    label_warnings: tuple[str, ...]
    reviewers: tuple[str, ...]
    assignees: tuple[str, ...]
    """Beside its author."""
    title: str = ""
    body: str = ""


@dataclass(frozen=True)
class OpenedPull:
    """What came of sending a pull request. Without a `record`, it is not known to exist."""

    viewer: Author
    record: IssueRecord | None
    is_new: bool
    dropped: list[WriteOutcome]
    """Later writes that GitHub will not allow this account. The pull request is fine without them."""
    failures: list[WriteOutcome]


def saved_text(root: Path, body: str) -> Path:
    """Name the file for a body by its content, so that no later text can replace it."""
    name = hashlib.sha256(body.strip().encode(errors="replace")).hexdigest()[:10]
    return files.inside(root, root / files.SCRATCH / "pr-create" / f"{name}.md")


def save(root: Path, body: str) -> Path:
    files.hide_scratch_from_git(root)
    if not (path := saved_text(root, body)).exists():
        files.write_text(path, f"{body}\n")
    return path


def open_pull(ctx: Context, subject: Subject, pull: NewPull) -> OpenedPull:
    """Open the pull request unless it exists, and then assign it, label it and ask for reviews."""
    write = CreatePull(
        subject=subject,
        key="pull request",
        body=pull.body,
        head_repo=pull.head.repo,
        head=pull.head.branch,
        base=pull.base.branch,
        is_draft=pull.is_draft,
    )
    outcomes = ctx.apply([write], is_approved=True)
    if not (record := outcomes[0].record):
        return OpenedPull(subject.viewer, None, False, [], outcomes)
    if record.author.lower() == subject.viewer.rest_login.lower():
        finishes = _finishes(replace(subject, number=record.id, url=record.url), pull)
        outcomes += ctx.apply(finishes, is_approved=True)
    unmet = [each for each in outcomes if each.status in (WriteStatus.FAILED, WriteStatus.SKIPPED)]
    # Outsiders cannot assign themselves, and did not ask to.
    dropped = [
        each for each in unmet if each.is_final and isinstance(each.write, Assign) and not pull.assignees
    ]
    is_new = outcomes[0].status is WriteStatus.DONE
    return OpenedPull(
        subject.viewer, record, is_new, dropped, [each for each in unmet if each not in dropped]
    )


def _finishes(subject: Subject, pull: NewPull) -> list[Write]:
    assignees = pull.assignees if subject.viewer.is_bot else (subject.viewer.login, *pull.assignees)
    kinds = ((Assign, unique(*assignees)), (Label, pull.labels), (RequestReviews, pull.reviewers))
    return [kind(subject=subject, key=kind.action, names=names) for kind, names in kinds if names]
