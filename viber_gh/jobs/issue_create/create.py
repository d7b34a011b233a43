"""Checks a new issue against its repository, creates it, and says what GitHub left out."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from viber_gh.errors import BadInput, InvalidAnswers
from viber_gh.github import target as targets
from viber_gh.github.client import Client
from viber_gh.github.model import Repo, Subject
from viber_gh.github.reads.labels import sort_labels, unique
from viber_gh.github.reads.repos import (
    IssueRecord,
    Repository,
    absent,
    read_record,
    read_viewer,
)
from viber_gh.github.writer import WriteOutcome, WriteStatus
from viber_gh.github.writes.base import Write
from viber_gh.github.writes.creating import Attempt, CreateIssue
from viber_gh.github.writes.finishing import AddToParent, AddToProject, Assign
from viber_gh.jobs.context import Context
from viber_gh.jobs.issue_create.compose import Extras, NewIssue
from viber_gh.jobs.triage.job import Duplicate, likely_duplicates
from viber_gh.text.redact import is_same_text


@dataclass(frozen=True)
class PreparedIssue:
    """A new issue that has been checked against its repository."""

    issue: NewIssue
    subject: Subject
    parent_repo: Repo
    parent: IssueRecord | None
    skipped: tuple[str, ...]
    """Sentences on the labels and assignees that are left out."""
    duplicates: Sequence[Duplicate]

    @property
    def warnings(self) -> list[str]:
        others = (each.issue for each in self.duplicates)
        repeats = (f"It may repeat #{each.number} ({each.state}): {each.title} {each.url}" for each in others)
        return [*self.issue.warnings, *self.skipped, *repeats]


@dataclass(frozen=True)
class CreatedIssue:
    """What came of sending an issue. Without a `record`, it is not known to exist."""

    prepared: PreparedIssue
    failures: list[WriteOutcome]
    record: IssueRecord | None = None
    is_new: bool = False
    dropped: Sequence[str] = ()
    """Sentences on what GitHub left out."""
    has_other_text: bool = False
    """An earlier try got through, and the draft has been changed since."""


def prepare(ctx: Context, repository: Repository, issue: NewIssue, extras: Extras) -> PreparedIssue:
    """Check the labels and the parent on GitHub, and look for duplicates."""
    client = ctx.client
    viewer, repo = read_viewer(client), repository.repo
    labels = sort_labels(client, repo, issue.labels, extras.labels)
    mistakes, parent_repo, parent = list(labels.mistakes), repo, None
    try:
        if extras.parent:
            parent_repo, parent = _parent(client, repo, extras.parent)
    except BadInput as error:
        mistakes.append(f"--parent: {error.cause}")
    if mistakes:
        raise InvalidAnswers(mistakes, "")
    people = unique(*(viewer.rest_login if name == "@me" else name for name in issue.assignees))
    teams = [f"`{name}` is not assigned: GitHub assigns no teams." for name in people if "/" in name]
    subject = repository.subject(viewer, issue.title)
    return PreparedIssue(
        issue=replace(
            issue, labels=labels.usable, assignees=tuple(name for name in people if "/" not in name)
        ),
        subject=subject,
        parent_repo=parent_repo,
        parent=parent,
        skipped=(*labels.skipped, *teams),
        duplicates=likely_duplicates(ctx, subject, issue.body, (*issue.labels, issue.type)),
    )


def _parent(client: Client, repo: Repo, reference: str) -> tuple[Repo, IssueRecord]:
    address, number = targets.parse_reference(reference, "issues")
    if address and address.host and not client.host.serves(address.host):
        raise BadInput(f"{reference} is not on {client.host.name}.")
    home = address.repo if address else repo
    if home.owner.lower() != repo.owner.lower():
        raise BadInput(f"GitHub needs the parent to belong to {repo.owner} too.")
    if not (record := read_record(client, home, number)) or record.is_pull:
        raise BadInput(f"{home} has no issue #{number}.")
    return home, record


def create(ctx: Context, prepared: PreparedIssue, attempts: tuple[Attempt, ...]) -> CreatedIssue:
    """Create the issue unless an earlier attempt got through, and add it to its parent and projects."""
    issue, subject = prepared.issue, prepared.subject
    write = CreateIssue(
        subject=subject,
        key="issue",
        body=issue.body,
        labels=issue.labels,
        assignees=issue.assignees,
        type=issue.type,
        attempts=attempts,
    )
    outcomes = ctx.apply([write], is_approved=True)
    if not (record := outcomes[0].record):
        return CreatedIssue(prepared, failures=outcomes)
    is_new = outcomes[0].status is WriteStatus.DONE
    outcomes += ctx.apply(_finishes(prepared, record, is_new=is_new), is_approved=True)
    if any(isinstance(each.write, Assign) for each in outcomes):
        record = read_record(ctx.client, subject.repo, record.id) or record
    failures = [each for each in outcomes if each.status in (WriteStatus.FAILED, WriteStatus.SKIPPED)]
    # On the web, an outsider's issue simply stays out of the form's projects.
    optional = [each for each in failures if isinstance(each.write, AddToProject | Assign) and each.is_final]
    dropped = _dropped(issue, record) if record.id > attempts[0].newest_number else []
    dropped += (
        f"It is not in the project. {each.note}" for each in optional if isinstance(each.write, AddToProject)
    )
    is_same = is_same_text(record.title, issue.title) and is_same_text(record.body, issue.body.strip())
    has_other_text = not is_new and not is_same
    failures = [each for each in failures if each not in optional]
    return CreatedIssue(prepared, failures, record, is_new, dropped, has_other_text)


def _finishes(prepared: PreparedIssue, record: IssueRecord, *, is_new: bool) -> list[Write]:
    """List the writes that need the issue to exist."""
    issue, subject = prepared.issue, replace(prepared.subject, number=record.id, url=record.url)
    writes: list[Write] = []
    # One unknown login makes GitHub refuse them all at creation, while this call skips just that one.
    if is_new and len(issue.assignees) > 1 and not record.assignees:
        writes.append(Assign(subject=subject, key="assignees", names=issue.assignees, on_pull=False))
    if parent := prepared.parent:
        writes.append(
            AddToParent(
                subject=subject,
                key="parent",
                child=record,
                parent_repo=prepared.parent_repo,
                parent_number=parent.id,
            )
        )
    return writes + [AddToProject(subject=subject, key=each, project=each) for each in issue.projects]


def _dropped(issue: NewIssue, record: IssueRecord) -> list[str]:
    """Say which settings GitHub silently left out."""
    types = [issue.type] if issue.type else []
    losses = [
        ("label", absent(issue.labels, record.labels), ""),
        ("assignee", absent(issue.assignees, record.assignees), ", and a login that can be assigned here"),
        ("type", absent(types, [record.type]), ", and a type that the organisation has"),
    ]
    sentences = []
    for noun, names, also in losses:
        if names:
            what = noun if len(names) == 1 else f"{noun}s"
            sentences.append(f"GitHub dropped the {what} {', '.join(names)}. That needs push access{also}.")
    return sentences
