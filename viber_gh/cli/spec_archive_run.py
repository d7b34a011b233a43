"""`viber-gh spec archive`: gathers the trail, archives in the clone, and says what moved."""

import os
import shlex
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext, suppress

from viber_gh.cli import terminal
from viber_gh.cli.session import Session
from viber_gh.cli.spec_run import chosen_run
from viber_gh.errors import BadInput, ViberError
from viber_gh.git.snapshot import CommitTree
from viber_gh.github import host as hosts
from viber_gh.github import target
from viber_gh.github.target import Target
from viber_gh.jobs.spec import packing
from viber_gh.jobs.spec.commits import History, read_history
from viber_gh.jobs.spec.in_clone import Archiver, Done, Journal
from viber_gh.jobs.spec.move import OUTCOME, Move
from viber_gh.jobs.spec.trail import Reviewed, trail
from viber_gh.jobs.spec.trees import Working


def archive(session: Session, name: str | None, force: bool, offline: bool) -> int:
    head, archiver, tree = CommitTree.of(session.root, None), Archiver(session.root), Working(session.root)
    with nullcontext() if session.dry_run else archiver.lock():
        if journal := archiver.unfinished():
            return _complete(session, archiver, journal, name)
        if move := _archived_already(session, name):
            return _show(session, move, None, [], [], is_old=True)

        run = chosen_run(session, name)
        move = packing.require_archivable(tree, run, session.conventions, force=force)
        with ThreadPoolExecutor(1) as pool:
            # git searches every page while GitHub is being asked.
            linking = pool.submit(packing.suspects, tree, move)
            history, home = read_history(head, run), _home(session)
            reviews = _reviews(session, home, history) if home and not offline else None
        text = trail(tree, run, history, reviews, f"{home.host.url}/{home.repo}" if home else None)
        packed = packing.pack(tree, run, move, text, linking.result())
        if session.dry_run:
            edits = packing.around(tree, packed.move, packed.linking, "")
            repaired = [path for path in edits if packing.is_repair(path, move)]
            if not session.as_json:
                terminal.body(text)
            return _show(session, move, None, repaired, packed.dropped)
        done = archiver.finish(archiver.start(packed), packed.linking)
    return _show(session, move, done, done.repaired, packed.dropped)


def _complete(session: Session, archiver: Archiver, journal: Journal, name: str | None) -> int:
    move = journal.move
    if name and name.lower() not in move.key.lower() and move.key not in name:
        raise ViberError(
            f"Archiving {move.key} was interrupted.", "Complete that first: viber-gh spec archive"
        )
    if session.dry_run:
        return _show(session, move, None, [], [])
    done = archiver.finish(journal, packing.suspects(Working(session.root), move))
    return _show(session, move, done, done.repaired, [])


def _archived_already(session: Session, name: str | None) -> Move | None:
    """So that a rerun succeeds, whether or not the first run got to say that it had."""
    tree, conventions = Working(session.root), session.conventions
    word = (name or "").rstrip("/").rpartition("/")[2].lower()
    if word in ("", ".", "..") or any(word in key.lower() for key in tree.names(conventions.runs)):
        return None
    keys = [key for key in tree.names(conventions.archive) if word in key.lower() and not key.endswith(".md")]
    return (
        Move(f"{conventions.runs}/{keys[0]}", f"{conventions.archive}/{keys[0]}", False)
        if len(keys) == 1
        else None
    )


def _home(session: Session) -> Target | None:
    with suppress(*([] if session.repo else [BadInput])):
        return target.resolve(None, session.repo, os.environ, session.checkout)
    return None


def _reviews(session: Session, home: Target, history: History) -> list[Reviewed] | None:
    try:
        hosts.find_token(home.host, os.environ)  # Without one, nothing need wait for the client's imports.

        from viber_gh.github.reads.find_pull import find_pull
        from viber_gh.jobs.spec.reviews import read_reviews

        with session.open_client(home.host) as client:
            known = []
            with suppress(BadInput):
                known = [find_pull(client, home, session.checkout, os.environ)]
            known = [each for each in known if each.state == "OPEN" and each.head_branch != each.base_branch]
            return read_reviews(client, known[0].repo if known else home.repo, history, known)
    except ViberError as error:
        terminal.warn(f"The trail has only what the repository knows. {error.cause}")
        return None


def _show(
    session: Session,
    move: Move,
    done: Done | None,
    repaired: Sequence[str],
    dropped: Sequence[str],
    *,
    is_old: bool = False,
) -> int:
    stale = packing.still_naming(Working(session.root), move) if done else []
    if session.as_json:
        terminal.print_json(
            {
                "key": move.key,
                "archive": move.destination,
                "commit": done and done.commit,
                "dropped": list(dropped),
                "repaired": list(repaired),
                "stale": stale,
                "saved": done and done.saved_in,
            }
        )
        return 0
    verb = "is archived already in" if is_old else "is archived in" if done else "would be archived in"
    terminal.say(f"{move.key} {verb} {move.destination}")
    names = {path.removeprefix(f"{move.source}/").partition("/") for path in dropped}
    facts = {
        "dropped": ", ".join(sorted({name + slash for name, slash, _ in names})),
        "links in": ", ".join(repaired),
        "check": stale and f"the old folder is still named in {', '.join(stale)}",
        "added": done and ", ".join(path.removeprefix(f"{move.destination}/") for path in done.new_to_git),
        "saved": done and done.saved_in and f"what git did not hold, in {done.saved_in}",
        "trail": done and f"{move.destination}/{OUTCOME}",
        "commit": done and f"{done.commit[:7]} {move.subject}",
    }
    for label, text in facts.items():
        if text:
            terminal.say(f"  {label:<10}{text}")
    terminal.say(
        "Next: git push" if done or is_old else f"Next: viber-gh spec archive {shlex.quote(move.key)}"
    )
    return 0
