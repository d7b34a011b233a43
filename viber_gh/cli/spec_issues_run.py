"""`viber-gh spec issues`: previews the roadmap's sub-issues, and opens them on a yes."""

import os
from collections.abc import Sequence

from viber_gh.cli import terminal
from viber_gh.cli.session import Session
from viber_gh.cli.spec_run import chosen_run
from viber_gh.errors import BadInput
from viber_gh.github import target
from viber_gh.github.reads.issues import read_issue
from viber_gh.github.writer import WriteOutcome, WriteStatus
from viber_gh.jobs.spec import sub_issues
from viber_gh.jobs.spec.roadmap import read_roadmap
from viber_gh.jobs.spec.sub_issues import Wanted
from viber_gh.jobs.spec.trees import Working
from viber_gh.text import escape
from viber_gh.text.counts import counted


def issues(session: Session, name: str | None, parent: str | None) -> int:
    root, run = session.root, chosen_run(session, name)
    roadmap = read_roadmap(Working(root), run.folder)
    if not (reference := parent or run.issue):
        raise BadInput(f"{run.key} names no issue to be the parent.", "Give one with --parent.")
    home = target.resolve(reference, session.repo, os.environ, session.checkout, "issues")
    with session.open_client(home.host) as client:
        issue = read_issue(client, home.repo, home.number or 0, or_in_parent=home.may_be_in_parent)
        wanted = sub_issues.survey(client, issue, run, roadmap, root)
        results: list[tuple[Wanted, list[WriteOutcome]]] = [(each, []) for each in wanted]
        due = [each for each in wanted if each.needs_writes]
        if not session.as_json and (session.dry_run or not session.yes):
            _preview(due)
        if not session.dry_run:
            if due:
                session.confirm(
                    f"Put {counted(len(due), 'issue')} under {issue.name} as {issue.viewer.rest_login}?"
                )
            results = list(sub_issues.carry_out(session, issue, wanted, run, root))

    parts = [
        {
            "title": each.part.title,
            "url": each.record.url if each.record else each.part.issue or None,
            "status": _status(each, outcomes),
        }
        for each, outcomes in results
    ]
    failures = [one for _, outcomes in results for one in outcomes if one.error]
    for failure in failures:
        terminal.warn(f"Could not {failure.write.action}. {failure.note}")
    if session.as_json:
        terminal.print_json({"parent": issue.url, "roadmap": roadmap.path, "parts": parts})
    else:
        terminal.plain_table(
            ("STATUS", "ISSUE", "PART"),
            [(each["status"], each["url"] or "-", each["title"]) for each in parts],
        )
        step = "run this without --dry-run" if session.dry_run else f"commit {roadmap.path}"
        terminal.say(f"\nNext: {'run this again' if failures else step}")
    return max((each.error.exit_code for each in failures if each.error), default=0)


def _preview(due: Sequence[Wanted]) -> None:
    for each in due:
        if each.opening:
            terminal.preview(
                each.opening.title, {"State": "closed, since it is built" * each.part.is_built}, ""
            )
            terminal.body(each.opening.body)
        else:
            terminal.say(escape.one_line(f"{each.part.title}: {each.part.issue} becomes a sub-issue."))


def _status(wanted: Wanted, outcomes: Sequence[WriteOutcome]) -> str:
    statuses = {each.status for each in outcomes} or {
        WriteStatus.PLANNED if wanted.needs_writes else WriteStatus.ALREADY
    }
    return next(
        each
        for each in (WriteStatus.FAILED, WriteStatus.SKIPPED, WriteStatus.DONE, *WriteStatus)
        if each in statuses
    )
