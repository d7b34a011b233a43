"""Gives each part of a roadmap one issue under a parent, and notes it in the roadmap."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from viber_gh.errors import BadInput
from viber_gh.formats.runs.run import Run
from viber_gh.formats.trees import WorkingTree
from viber_gh.github.client import Client
from viber_gh.github.failures import NotFound
from viber_gh.github.model import TITLE_LIMIT, Author, Subject
from viber_gh.github.reads.repos import IssueRecord, list_issues, read_record, read_sub_issues
from viber_gh.github.target import parse_reference
from viber_gh.github.trust import MarkerTrust, first_line
from viber_gh.github.writer import WriteOutcome
from viber_gh.github.writes.base import Write
from viber_gh.github.writes.creating import OpenIssue
from viber_gh.github.writes.finishing import AddToParent, CloseAsDone
from viber_gh.jobs.context import Context
from viber_gh.jobs.spec import roadmap as roadmaps
from viber_gh.jobs.spec.archive.commits import started_at
from viber_gh.jobs.spec.roadmap import Part, Roadmap
from viber_gh.system import cancellation, files
from viber_gh.templating.render import render_comment
from viber_gh.text import escape


@dataclass(frozen=True)
class PartIssue:
    """A part of the roadmap, and what must be done to give it a sub-issue."""

    part: Part
    record: IssueRecord | None
    """Its issue, if it has one in the parent's repository."""
    opening: OpenIssue | None
    needs_attaching: bool
    """It is not under the parent yet, and the server has sub-issues."""

    @property
    def needs_writes(self) -> bool:
        return bool(self.opening or (self.record and self.needs_attaching))


def survey(ctx: Context, parent: Subject, run: Run, roadmap: Roadmap) -> list[PartIssue]:
    """Match each part with its issue on GitHub, and draft the issue of each that has none."""
    client = ctx.client
    try:
        children, can_attach = read_sub_issues(client, parent.repo, parent.number), True
    except NotFound:
        ctx.user.warn(f"This server has no sub-issues, so each part's issue only mentions #{parent.number}.")
        children, can_attach = _marked_as_parts(client, parent, run), False
    wanted = []
    for number, part in enumerate(roadmap.parts, 1):
        cancellation.check()
        marker = f"<!-- viber-gh:part {parent.number} {part.key} -->"
        title = escape.unlinked(escape.one_line(part.title))[:TITLE_LIMIT]
        if part.issue:
            record = _named(client, parent, part, roadmap)
        else:
            # Someone else may have run this, or made the issue by hand.
            marked = (each for each in children if first_line(each.body) == marker)
            titled = (
                each for each in children if each.title == title and not each.body.startswith("<!-- viber")
            )
            record = next(marked, None) or next(titled, None)
        values = {"number": number, "count": len(roadmap.parts), "parent": parent.number}
        text = render_comment("part_issue.md", ctx.root, notes=list(map(escape.line, part.notes)), **values)
        opening = OpenIssue(
            subject=parent,
            key=part.key,
            title=title,
            body=f"{marker}\n\n{text}",
            labels=(),
            not_before=started_at(run),
            then=lambda _: None,
        )
        is_attached = record is not None and record.id in (parent.number, *(each.id for each in children))
        wanted.append(
            PartIssue(part, record, None if record or part.issue else opening, can_attach and not is_attached)
        )
    return wanted


def _marked_as_parts(client: Client, parent: Subject, run: Run) -> list[IssueRecord]:
    """Find the issues that earlier runs opened for the parent, where it cannot list them itself."""
    trust = MarkerTrust(client, parent)
    issues = list_issues(client, parent.repo, since=started_at(run))
    marked = (each for each in issues if each.body.startswith(f"<!-- viber-gh:part {parent.number} "))
    return sorted(
        (each for each in marked if trust.trusts(Author.named(each.author))), key=lambda each: each.id
    )


def _named(client: Client, parent: Subject, part: Part, roadmap: Roadmap) -> IssueRecord | None:
    where = f"{roadmap.path}:{part.last_line}"
    try:
        address, number = parse_reference(part.issue, "issues")
    except BadInput as error:
        raise BadInput(f"{where}: {error.cause}", error.remedy) from error
    if address and not address.repo.same_as(parent.repo):
        return None
    if not (record := read_record(client, parent.repo, number)) or record.is_pull:
        raise BadInput(
            f"{where}: {parent.repo} has no issue #{number}.", "Correct its `Issue:` line, or delete it."
        )
    return record


def carry_out(
    ctx: Context, parent: Subject, wanted: PartIssue, run: Run
) -> tuple[PartIssue, list[WriteOutcome]]:
    """Open a part's issue, attach it to the parent, and note it in the roadmap. The user has said yes."""
    outcomes = ctx.apply([wanted.opening], is_approved=True) if wanted.opening else []
    opened = outcomes[0].posted if outcomes else None
    record = wanted.record or (read_record(ctx.client, parent.repo, opened.id) if opened else None)
    if record and wanted.needs_writes:
        outcomes += ctx.apply(list(_finishes(parent, wanted, record)), is_approved=True)
    if record and not wanted.part.issue:
        _note(ctx.root, run, wanted.part, record.url)
    return replace(wanted, record=record), outcomes


def _finishes(parent: Subject, wanted: PartIssue, record: IssueRecord) -> Iterator[Write]:
    part, subject = wanted.part, replace(parent, number=record.id, url=record.url)
    if part.is_built and not part.issue:
        yield CloseAsDone(subject=subject, key=part.key)
    if wanted.needs_attaching:
        yield AddToParent(
            subject=subject, key=part.key, child=record, parent_repo=parent.repo, parent_number=parent.number
        )


def _note(root: Path, run: Run, part: Part, url: str) -> None:
    """Write the issue's URL into the roadmap, which is read again since it may have been edited."""
    now = roadmaps.read_roadmap(WorkingTree(root), run.folder)
    path = files.inside(root / run.folder, root / now.path)
    if same := next((each for each in now.parts if each.key == part.key and not each.issue), None):
        files.write_bytes(path, roadmaps.with_issue(path.read_bytes(), same, url))
