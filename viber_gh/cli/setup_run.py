"""`viber-gh setup`: asks, writes and reports."""

from dataclasses import dataclass, replace
from typing import Any

import click

from viber_gh.cli import terminal
from viber_gh.cli.session import Session
from viber_gh.errors import BadInput
from viber_gh.formats.workflows.workflow import Uses, opens_pulls
from viber_gh.github.failures import ALLOW_PULLS
from viber_gh.jobs.setup import changes
from viber_gh.jobs.setup.changes import Change, FileStatus
from viber_gh.jobs.setup.mcp_entry import entry_for

_WRITTEN = (FileStatus.NEW, FileStatus.UPGRADE, FileStatus.REPLACED)
_DIFF_COLOURS = {"+": "green", "-": "red"}


@dataclass(frozen=True)
class Options:
    uses: str | None
    forms: bool
    pull_template: bool
    e2e: bool
    mcp: tuple[str, ...]
    force: bool


def run(session: Session, **flags: Any) -> int:
    options, root, config = Options(**flags), session.clone.root, session.config
    proposed = [entry_for(root, client) for client in dict.fromkeys(options.mcp)]
    is_only_mcp = options.mcp and not (options.uses or options.forms or options.pull_template or options.e2e)
    if uses := None if is_only_mcp else _uses(session, options.uses):
        proposed[:0] = changes.decide(
            root, uses, config, forms=options.forms, pull_template=options.pull_template, e2e=options.e2e
        )
    decided = [_settled(each, session, options) for each in proposed]
    for change in () if session.dry_run else decided:
        if backup := changes.apply(root, change):
            terminal.note(f"Your version is saved as {backup.as_posix()}")
    if uses and uses.can_change and decided[0].verdict in _WRITTEN:
        terminal.warn(
            f"{uses.reference} can be moved to other code. A full commit hash after the @ is safer."
        )
    if uses and decided[0].verdict in _WRITTEN and opens_pulls(decided[0].new, config):
        terminal.note(f"A finished run is archived by a pull request. {ALLOW_PULLS}.")

    if session.as_json:
        terminal.print_json({"uses": uses and uses.reference, "files": [_as_json(each) for each in decided]})
    else:
        _report(decided, session.dry_run, is_only_mcp=uses is None)
    return int(any(each.verdict is FileStatus.CONFLICT for each in decided))


def _uses(session: Session, typed: str | None) -> Uses:
    known = Uses.found_in(changes.read(session.root, changes.workflow_path(session.root)) or "")
    if typed is not None:
        wanted = Uses.typed(typed)
        return known if known and known.reference == wanted.reference else wanted
    if known:
        return known
    if not session.may_prompt:
        raise BadInput(
            "The workflow must say where this action is, and it has no published home.",
            "Push a copy of viber-gh to GitHub, then add --uses OWNER/NAME@COMMIT.",
        )
    terminal.note("The workflow runs your own copy of viber-gh, from a repository on GitHub.")
    while True:
        try:
            return Uses.typed(click.prompt("Where is it (OWNER/NAME@COMMIT)", err=True))
        except BadInput as error:
            terminal.fail(error)


def _settled(change: Change, session: Session, options: Options) -> Change:
    is_forced = options.force and change.verdict is FileStatus.THEIRS and change.new
    if change.verdict is not FileStatus.CONFLICT and not is_forced:
        return change
    for line in change.diff.split("\n"):
        terminal.say(line, _DIFF_COLOURS.get(line[:1]), err=session.as_json)
    question = f"{change.path.as_posix()} was edited. Replace it?"
    if options.force or (session.may_prompt and not session.dry_run and click.confirm(question, err=True)):
        return replace(change, verdict=FileStatus.REPLACED)
    return change


def _as_json(change: Change) -> dict[str, object]:
    diff = change.diff if change.verdict in (*_WRITTEN, FileStatus.CONFLICT) else None
    return {"path": change.path.as_posix(), "status": change.verdict, "diff": diff}


def _report(decided: list[Change], dry_run: bool, *, is_only_mcp: bool) -> None:
    written = [each for each in decided if each.verdict in _WRITTEN]
    for change in decided:
        would = "would be " if dry_run and change in written else ""
        terminal.say(
            f"{would}{change.verdict}: {change.path.as_posix()}", "green" if change in written else None
        )
        if dry_run and change.verdict in (FileStatus.NEW, FileStatus.UPGRADE):
            terminal.body(change.diff if change.old else change.new)
    if any(each.verdict is FileStatus.CONFLICT for each in decided):
        terminal.say("Your workflow is unchanged. Take from the diff, or replace it: viber-gh setup --force")
    if dry_run:
        terminal.say("This was a dry run, so nothing was written.")
    elif is_only_mcp:
        terminal.say("Next, start your agent again in this folder.")
    elif written:
        terminal.say("Next, commit and push these to the default branch. Then check it all: viber-gh doctor")
    else:
        terminal.say("Next, check it all: viber-gh doctor")
