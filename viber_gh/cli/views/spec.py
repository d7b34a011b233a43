"""Prints the results of the `viber-gh spec` commands."""

import shlex
from collections.abc import Sequence
from typing import TYPE_CHECKING

from viber_gh.cli import terminal
from viber_gh.jobs.spec.archive.move import OUTCOME
from viber_gh.text import escape
from viber_gh.text.markdown import unescaped

if TYPE_CHECKING:
    from viber_gh.jobs.spec.archive_job import ArchiveResult
    from viber_gh.jobs.spec.index_job import IndexResult
    from viber_gh.jobs.spec.issues_job import IssuesResult
    from viber_gh.jobs.spec.list_job import SpecListResult
    from viber_gh.jobs.spec.new_job import NewResult
    from viber_gh.jobs.spec.sub_issues import PartIssue

_STEP_BY_STATE = {"unreadable": "spec check", "finished": "spec archive", "open": "plan show"}


def ask_title() -> str:
    from viber_gh.cli import prompts  # It is slow to import.

    return prompts.line("Title:", "", bool)


def show_new(result: "NewResult", *, dry_run: bool) -> None:
    show_started(result, dry_run=dry_run)
    terminal.say(f"Next: fill in each TODO, then run: viber-gh plan lint {short_name(result)}")


def short_name(result: "NewResult") -> str:
    return shlex.quote(result.key.partition("_")[2] or result.key)


def show_started(result: "NewResult", *, dry_run: bool) -> None:
    if result.is_new:
        terminal.say(f"{'Would start' if dry_run else 'Started'} {result.folder}")
    else:
        terminal.say(f"{result.folder} is open already, and was kept.")
    for name in result.files:
        terminal.say(f"  {name}")
    if dry_run:
        terminal.quoted(result.pages.get("spec.md", "").strip())
    if result.branch:
        terminal.say(f"Branch: {result.branch.name}")


def show_list(result: "SpecListResult") -> None:
    states = [each.state for each in result.runs]
    if result.runs:
        rows = [
            (each.state, f"{each.done}/{each.total}" if each.total else "-", each.key, unescaped(each.title))
            for each in result.runs
        ]
        terminal.plain_table(("STATE", "DONE", "RUN", "TITLE"), rows)
        archived = states.count("archived")
        summary = f"\n{len(states) - archived} open, {archived} archived"
    else:
        summary = "No run fits" if result.total else "There are no runs"
    # spec-kit and Kiro have no archive.
    due = {each.state for each in result.runs if each.state != "finished" or each.tool in (None, "OpenSpec")}
    step = next((step for state, step in _STEP_BY_STATE.items() if state in due), "spec new ISSUE")
    terminal.say(f"{summary}. Next: viber-gh {step}")


def show_index(result: "IndexResult", *, dry_run: bool) -> None:
    if result.is_changed:
        terminal.say(f"{'Would rebuild' if dry_run else 'Rebuilt'} {result.path}. Next: commit it")
    else:
        terminal.say("The index is up to date. Next: viber-gh spec list")


def show_archive(result: "ArchiveResult") -> None:
    move, done = result.move, result.done
    if result.was_archived:
        verb, step = "is archived already in", "git push"
    elif done:
        verb, step = "is archived in", "git push"
    else:
        verb, step = "would be archived in", f"viber-gh spec archive {shlex.quote(move.key)}"
    terminal.body(result.trail_preview)
    terminal.say(f"{move.key} {verb} {move.destination}")
    dropped = (path.removeprefix(f"{move.source}/").partition("/") for path in result.dropped)
    _list("dropped", sorted({name + slash for name, slash, _ in dropped}))
    _list("links in", result.repaired)
    _list("specs", result.merged or ())
    if done:
        _list("check", done.stale, "the old folder is still named in ")
        _list("added", [path.removeprefix(f"{move.destination}/") for path in done.new_to_git])
        if done.saved_in:
            _list("saved", [done.saved_in], "what git did not hold, in ")
        _list("trail", [f"{move.destination}/{OUTCOME}"] if result.merged is None else [])
        _list("commit", [f"{done.commit[:7]} {move.subject}"] if done.commit else [])
    terminal.say(f"Next: {step}")


def _list(label: str, items: Sequence[str], lead: str = "") -> None:
    if items:
        terminal.say(f"  {label:<10}{lead}{', '.join(items)}")


def preview_issues(due: "Sequence[PartIssue]") -> None:
    for each in due:
        if each.opening:
            facts = {"State": "closed, since it is built"} if each.part.is_built else {}
            terminal.preview(each.opening.title, facts, "")
            terminal.body(each.opening.body)
        else:
            terminal.say(escape.one_line(f"{each.part.title}: {each.part.issue} becomes a sub-issue."))


def show_issues(result: "IssuesResult", *, dry_run: bool) -> None:
    rows = [(each.status, each.url or "-", each.wanted.part.title) for each in result.parts]
    terminal.plain_table(("STATUS", "ISSUE", "PART"), rows)
    step = "run this without --dry-run" if dry_run else f"commit {result.roadmap}"
    terminal.say(f"\nNext: {'run this again' if result.failures else step}")
