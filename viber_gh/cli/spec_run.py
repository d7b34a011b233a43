"""`viber-gh spec check` and `index`, and the choice of a run."""

import os
from collections.abc import Sequence

from viber_gh.cli import terminal
from viber_gh.cli.session import Session
from viber_gh.cli.views import findings as findings_view
from viber_gh.errors import BadInput
from viber_gh.formats import choosing
from viber_gh.formats.runs.run import Run, keys_in, read_run
from viber_gh.git import branch
from viber_gh.git.snapshot import CommitTree
from viber_gh.jobs.spec import index, listing
from viber_gh.jobs.spec.check import check_run
from viber_gh.jobs.spec.move import INDEX, Move, obstacles
from viber_gh.jobs.spec.trees import Working
from viber_gh.system import files
from viber_gh.text.findings import Finding, LintResult

_START_ONE = "`viber-gh spec list` shows them, and `viber-gh spec new` starts one."


def run_folder(session: Session, typed: str | None) -> str:
    conventions = session.conventions
    folders = listing.open_folders(Working(session.root), conventions)
    if not typed:
        return choosing.branch_run(session.root, session.conventions, session.branch) or choosing.one_of(
            folders, None, "open run", _START_ONE
        )
    if not (os.sep in typed or "/" in typed or typed in (".", "..")):
        return choosing.one_of(folders, typed, "open run", _START_ONE)
    for path in (session.from_root(typed), typed.rstrip("/")):
        folder = path.removesuffix("/plan.md").removesuffix("/spec.md")
        if folder in folders:
            return folder
    raise BadInput(f"{typed} is not a run in {conventions.runs}.", _START_ONE)


def chosen_run(session: Session, typed: str | None) -> Run:
    folder = run_folder(session, typed)
    if not (run := read_run(Working(session.root), folder)):
        raise BadInput(f"{folder} has no plan.md or spec.md that is a file.", _START_ONE)
    return run


def check(session: Session, names: Sequence[str], require_archived: bool, base: str | None) -> int:
    tree, conventions = Working(session.root), session.conventions
    folders = [run_folder(session, name) for name in names] or listing.open_folders(tree, conventions)
    if base:
        since, head = (CommitTree.of(session.root, each).commit for each in (base, None))
        keys = keys_in(conventions.runs, branch.changed_paths(session.root, since, head, or_directly=True))
        folders = [each for each in folders if each.rpartition("/")[2] in keys]
    is_required = require_archived or (session.has_config and session.config.specs.require_archived)
    found: list[Finding] = []
    has_finished = False
    for folder in folders:
        run, findings = check_run(tree, folder, must_be_archived=is_required)
        found += findings
        if run:
            has_finished |= not run.why_unfinished
            found += (
                Finding.of(each, f"{folder}/plan.md") for each in obstacles(tree, Move.of(run, conventions))
            )
    if not names and (stale := _fresh_index(session)) and (session.root / stale[0]).exists():
        found.append(Finding(stale[0], 1, "warning", "The index is out of date.", "Run: viber-gh spec index"))
    step = "spec archive" if has_finished else "plan show" if folders else "spec new ISSUE"
    result = LintResult(found, len(folders), "run", f"viber-gh {step}")
    findings_view.show(result, as_json=session.as_json)
    return result.exit_code


def _fresh_index(session: Session) -> tuple[str, bytes] | None:
    """Its path and its content, if that is not what it has."""
    tree, home = Working(session.root), session.conventions.archive
    old = tree.read(path := f"{home}/{INDEX}") or b""
    archive = index.read_archive(tree, home, tree.names(home))
    new = index.with_table(old, index.table(archive)) if archive or old else old
    return (path, new) if new != old else None


def rebuild_index(session: Session) -> int:
    fresh = _fresh_index(session)
    if fresh and not session.dry_run:
        files.write_bytes(files.inside(session.root, session.root / fresh[0]), fresh[1])
    if session.as_json:
        terminal.print_json({"index": f"{session.conventions.archive}/{INDEX}", "changed": bool(fresh)})
    elif fresh:
        terminal.say(f"{'Would rebuild' if session.dry_run else 'Rebuilt'} {fresh[0]}. Next: commit it")
    else:
        terminal.say("The index is up to date. Next: viber-gh spec list")
    return 0
