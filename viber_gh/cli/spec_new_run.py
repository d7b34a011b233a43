"""`viber-gh spec new`: reads the issue, and starts the run and its branch."""

import os
import shlex
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from viber_gh.cli import terminal
from viber_gh.cli.session import Session
from viber_gh.errors import BadInput
from viber_gh.git import branch as branches
from viber_gh.git.checkout import Checkout
from viber_gh.git.snapshot import CommitTree
from viber_gh.github.model import TITLE_LIMIT
from viber_gh.jobs.spec import new as job
from viber_gh.jobs.spec.seed import Seed, from_issue
from viber_gh.jobs.spec.trees import Working
from viber_gh.text import escape


def new(
    session: Session,
    reference: str | None,
    title: str | None,
    attach: Sequence[Path],
    branch: bool | None,
    work: str | None,
) -> int:
    checkout = session.clone
    if not (reference or (title or "").strip()):
        if not session.may_prompt:
            raise BadInput("The run needs an issue or a title.", "Give an issue's number, or --title.")
        from viber_gh.cli import prompts

        title = prompts.line("Title:", "", bool)
    if len(title or "") > TITLE_LIMIT:
        raise BadInput(f"The title is longer than {TITLE_LIMIT} characters.", "Shorten it.")
    root, conventions = session.root, session.conventions
    seed, issue_type = (
        _of_issue(session, reference, title) if reference else (Seed(escape.one_line(title or "")), "")
    )

    existing = job.existing_run(Working(root), conventions, seed)
    folder = existing or job.free_folder(root, conventions, seed)
    attached = job.attachments(attach, root / folder)
    is_wanted = branch or (branch is None and (work or (conventions.needs_branch and not existing)))
    wanted = job.branch_for(conventions, seed, work, issue_type) if is_wanted else None
    if wanted and existing:
        wanted = replace(wanted, name=job.branch_of(root, existing) or wanted.name)
    start = _start_of(checkout, wanted, from_here=bool(existing)) if wanted else None
    if wanted and existing:
        _require_run_follows(checkout, existing, wanted.name, start or f"refs/heads/{wanted.name}")
    if wanted and not session.dry_run:
        branches.switch(root, wanted.name, start)
        # The branch may be there from an earlier time, and have the run.
        existing = job.existing_run(Working(root), conventions, seed)
        folder = existing or job.free_folder(root, conventions, seed)
        attached = job.attachments(attach, root / folder)
    verify = session.config.feedback.verify if session.has_config else ""
    texts = {} if existing else job.pages(seed, wanted, list(attached), verify)
    if existing and not session.dry_run:
        job.attach(root, folder, attached)
        if wanted:
            job.name_branch(root, folder, wanted)
    elif not session.dry_run:
        job.create(root, folder, texts, attached)

    names, key = [*texts, *(f"attachments/{name}" for name in attached)], folder.rpartition("/")[2]
    if session.as_json:
        facts = {"key": key, "path": folder, "title": seed.title, "issue": seed.issue_url or None}
        terminal.print_json(
            facts | {"is_new": not existing, "branch": wanted and wanted.name, "files": names}
        )
        return 0
    terminal.say(
        f"{folder} is open already, and was kept."
        if existing
        else f"{'Would start' if session.dry_run else 'Started'} {folder}"
    )
    for name in names:
        terminal.say(f"  {name}")
    if session.dry_run:
        terminal.quoted(texts.get("spec.md", "").strip())
    if wanted:
        terminal.say(f"Branch: {wanted.name}")
    terminal.say(
        f"Next: fill in each TODO, then run: viber-gh plan lint {shlex.quote(key.partition('_')[2] or key)}"
    )
    return 0


def _start_of(checkout: Checkout, branch: job.Branch, *, from_here: bool) -> str | None:
    """None if the branch exists. A run that is open already may have commits, so it starts from here."""
    if not branches.is_valid_name(checkout.root, branch.name):
        raise BadInput(f"`{branch.name}` cannot be a branch's name.", "Mend its pattern in the config.")
    if checkout.commit_of(f"refs/heads/{branch.name}"):
        return None
    if commit := _tip_of(checkout, branch.name):
        return commit
    base = "" if from_here else branch.work.base
    if not (commit := _tip_of(checkout, base) if base else checkout.commit_of("HEAD")):
        raise BadInput(
            f"This clone has no {base or 'commit'} to start the branch from.", "Fetch it, or add --no-branch."
        )
    return commit


def _tip_of(checkout: Checkout, branch: str) -> str | None:
    refs = [f"refs/heads/{branch}", *(f"refs/remotes/{each.name}/{branch}" for each in checkout.remotes)]
    return next(filter(None, map(checkout.commit_of, refs)), None)


def _require_run_follows(checkout: Checkout, folder: str, branch: str, tip: str) -> None:
    """git takes a committed run out of the working tree when it switches to a branch that lacks it."""
    here, there = (
        any(path.startswith(f"{folder}/") for path in CommitTree.of(checkout.root, each).files)
        for each in (None, tip)
    )
    if here and not there:
        raise BadInput(
            f"The branch {branch} exists already, and does not have {folder}.",
            "Merge this branch into it, or delete it.",
        )


def _of_issue(session: Session, reference: str, title: str | None) -> tuple[Seed, str]:
    """With the issue's type."""
    from viber_gh.formats import sources
    from viber_gh.formats.forms import catalog
    from viber_gh.github import target
    from viber_gh.github.reads.issues import read_issue
    from viber_gh.github.reads.repos import read_record
    from viber_gh.jobs.triage.job import triage_issue

    wanted = target.resolve(reference, session.repo, os.environ, session.checkout, "issues")
    snapshot = CommitTree.of(session.root, None)
    with session.open_client(wanted.host) as client:
        issue = read_issue(client, wanted.repo, wanted.number or 0, or_in_parent=wanted.may_be_in_parent)
        report = triage_issue(session, issue, snapshot, use_model=False)
        places = (sources.Folder(session.root), sources.OnGitHub(client, issue.repo).owners_defaults)
        forms = catalog.issue_templates(*places).templates if "### " in issue.body else []
        record = (
            read_record(client, issue.repo, issue.number) if session.conventions.work_by_issue_type else None
        )
    if not issue.is_open:
        terminal.warn(f"{issue.name} is closed.")
    return from_issue(issue, forms, report, title), record.type if record else ""
