"""`viber-gh triage`: reads the issue or the text, calls the job, and posts."""

import os
import sys
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from viber_gh.cli import terminal
from viber_gh.cli.session import Session
from viber_gh.cli.views import triage as view
from viber_gh.errors import BadInput
from viber_gh.git.checkout import Checkout
from viber_gh.git.snapshot import CommitTree
from viber_gh.github import target
from viber_gh.github.model import TITLE_LIMIT
from viber_gh.jobs.triage.job import TEXT_LIMIT, Adviser, IssueText, triage
from viber_gh.system import files
from viber_gh.text import markdown

_BYTE_LIMIT = 4 * TEXT_LIMIT


@dataclass(frozen=True)
class Options:
    reference: str | None
    text: str | None
    revision: str | None
    post: bool
    no_model: bool


def run(session: Session, **flags: Any) -> int:
    options = Options(**flags)
    if (options.reference is None) == (options.text is None):
        raise BadInput(
            "Give either an issue or --text.",
            "For example: viber-gh triage 12, or viber-gh triage --text FILE",
        )
    if options.text is None:
        return _triage_issue(session, options, CommitTree.of(Path.cwd(), options.revision))
    if options.post:
        raise BadInput("--post needs an issue to post on.", "Give its number instead of --text.")
    snapshot = CommitTree.of(Path.cwd(), options.revision)
    text = _pasted(options.text)
    url, adviser = _repository_url(session), _adviser(session, options)
    report = triage(text, snapshot, url, None, adviser, may_write=not session.dry_run)
    view.show(report, None, [], session, options.text)
    return 0


def _pasted(name: str) -> IssueText:
    if name == "-" and sys.stdin.isatty():
        terminal.note("Paste the issue, title first, and end with Ctrl-D.")
    # A pasted log may hold any bytes.
    content = files.read_named(name, limit=_BYTE_LIMIT).decode("utf-8-sig", errors="replace")
    if len(content) > TEXT_LIMIT:
        raise BadInput(
            f"The text is longer than the limit of {TEXT_LIMIT:,} characters.", "Shorten its logs."
        )
    if content.count("\0") > len(content) // 10:
        raise BadInput("The text is not UTF-8.", "Save it as UTF-8 and run this again.")
    first, _, body = markdown.normalise(content).strip().partition("\n")
    if not first:
        raise BadInput(
            "The text is empty.", "Give the title on the first line, and the description below it."
        )
    title = first.lstrip("# ")
    return IssueText(title[:TITLE_LIMIT], body if len(title) <= TITLE_LIMIT else f"{title}\n{body}")


def _clone(session: Session) -> Checkout:
    """A bare clone has no working tree, but it has remotes."""
    return session.checkout or Checkout(Path.cwd())


def _repository_url(session: Session) -> str | None:
    """With no remote on GitHub the report simply has no links."""
    with suppress(*([] if session.repo else [BadInput])):
        wanted = target.resolve(None, session.repo, os.environ, _clone(session))
        return f"{wanted.host.url}/{wanted.repo}"
    return None


def _adviser(session: Session, options: Options) -> Adviser | None:
    if options.no_model or not session.has_config:
        return None
    return Adviser.of(session.config.models, session.model_timeout, terminal.warn)


def _triage_issue(session: Session, options: Options, snapshot: CommitTree) -> int:
    from viber_gh.github.reads.issues import read_issue
    from viber_gh.github.trust import MarkerTrust
    from viber_gh.github.writer import Writer, preview
    from viber_gh.jobs.triage.on_github import triage_issue
    from viber_gh.jobs.triage.posting import writes_for

    wanted = target.resolve(options.reference, session.repo, os.environ, _clone(session), "issues")
    labels = session.config.triage.labels
    with session.client(wanted.host) as client:
        issue = read_issue(
            client,
            wanted.repo,
            wanted.number or 0,
            commit=snapshot.commit,
            for_labels=options.post and bool(labels),
            or_in_parent=wanted.may_be_in_parent,
        )
        if not issue.knows_commit and not options.post:
            terminal.warn(
                f"{issue.repo} on GitHub does not have {snapshot.commit[:7]}, so this report has no links."
            )
        report = triage_issue(
            client, issue, snapshot, _adviser(session, options), may_write=not session.dry_run
        )
        trust = MarkerTrust(client, issue)
        writes = writes_for(report, issue, trust, labels, session.root) if options.post else []
        outcomes = list(preview(writes))
        if writes and not session.dry_run:
            if not session.yes and not session.as_json:
                view.previewed(outcomes)
            session.confirm(f"Send this to {issue.name} as {issue.viewer.rest_login}?")
            writer = Writer(client, trust, interval=session.write_interval)
            outcomes = list(writer.apply(writes, subject=issue.name))
    view.show(report, issue, outcomes if options.post else None, session, options.reference or "")
    return max((each.error.exit_code for each in outcomes if each.error), default=0)
