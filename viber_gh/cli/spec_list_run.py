"""`viber-gh spec list`."""

from collections.abc import Sequence
from contextlib import suppress

from viber_gh.cli import terminal
from viber_gh.cli.session import Session
from viber_gh.errors import BadInput
from viber_gh.git.snapshot import CommitTree
from viber_gh.jobs.spec import listing
from viber_gh.jobs.spec.trees import Working
from viber_gh.text.markdown import unescaped


def list_runs(session: Session, paths: Sequence[str], only_open: bool | None) -> int:
    tree = Working(session.root)
    every = listing.every_run(tree, session.conventions)
    runs = [each for each in every if only_open in (None, each.state != "archived")]
    if wanted := [session.from_root(path.replace("\\", "/")) for path in paths]:
        if outside := next((path for path in wanted if path.split("/")[0] == ".."), None):
            raise BadInput(f"{outside} is outside the repository.", "Give a file or a folder in it.")
        snapshot = None
        with suppress(BadInput):
            snapshot = CommitTree.of(session.root, None)
        runs = runs if "." in wanted else listing.touching(tree, snapshot, runs, wanted)
    if session.as_json:
        terminal.print_json({"runs": list(map(vars, runs))})
        return 0
    if runs:
        rows = [
            (each.state, f"{each.done}/{each.total}" if each.total else "-", each.key, unescaped(each.title))
            for each in runs
        ]
        terminal.plain_table(("STATE", "DONE", "RUN", "TITLE"), rows)
    states = [each.state for each in runs]
    steps = {"unreadable": "spec check", "finished": "spec archive", "open": "plan show"}
    step = next((step for state, step in steps.items() if state in states), "spec new ISSUE")
    counts = f"{len(runs) - states.count('archived')} open, {states.count('archived')} archived"
    summary = f"\n{counts}" if runs else "No run fits" if every else "There are no runs"
    terminal.say(f"{summary}. Next: viber-gh {step}")
    return 0
