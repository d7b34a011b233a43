"""Moves a finished run to the archive in a clone, with its trail, and commits just that."""

import posixpath
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext, suppress
from dataclasses import dataclass

from viber_gh.errors import BadInput, ViberError
from viber_gh.formats.plans.checklists import folders
from viber_gh.formats.runs.run import Run
from viber_gh.formats.trees import WorkingTree
from viber_gh.git.snapshot import CommitTree
from viber_gh.github.target import Target
from viber_gh.jobs.context import Context
from viber_gh.jobs.spec.archive import packing
from viber_gh.jobs.spec.archive.commits import History, read_history
from viber_gh.jobs.spec.archive.in_clone import ArchiveCommit, Archiver, Journal
from viber_gh.jobs.spec.archive.move import Move
from viber_gh.jobs.spec.archive.openspec import OpenSpecArchiver
from viber_gh.jobs.spec.archive.trail import ReviewedPull, trail
from viber_gh.jobs.spec.chosen import chosen_run, every_open_folder
from viber_gh.system import cancellation


@dataclass(frozen=True)
class ArchiveOptions:
    """Which run to archive, whether it may be unfinished, and whether GitHub may be asked about it."""

    name: str | None = None
    force: bool = False
    offline: bool = False


@dataclass(frozen=True)
class ArchiveResult:
    """What was archived. `done` is None in a dry run, and for a run that was archived already."""

    move: Move
    done: ArchiveCommit | None = None
    repaired: Sequence[str] = ()
    dropped: Sequence[str] = ()
    trail_preview: str = ""
    was_archived: bool = False
    merged: Sequence[str] | None = None
    """The main specs that an OpenSpec change goes into. It is None for a run of ours."""


def run(ctx: Context, options: ArchiveOptions) -> ArchiveResult:
    """Archive the run, or complete an archiving that was interrupted. Running it again does no harm."""
    head, archiver = CommitTree.of(ctx.root, None), Archiver(ctx.root)
    with nullcontext() if ctx.dry_run else archiver.lock():
        cancellation.check()
        if journal := archiver.unfinished():
            return _resume(ctx, archiver, journal, options.name)
        openspec = OpenSpecArchiver(ctx.root)
        if interrupted := openspec.unfinished():
            change, made = interrupted
            _require_the_same(made, options.name)
            return ArchiveResult(
                made, None if ctx.dry_run else openspec.finish(change, made), merged=change.specs
            )
        if move := _archived_already(ctx, options.name):
            return ArchiveResult(move, was_archived=True)
        chosen = chosen_run(ctx, options.name)
        if chosen.tool:
            return _archive_theirs(ctx, openspec, chosen, options)
        return _archive(ctx, archiver, head, chosen, options)


def _archive_theirs(
    ctx: Context, openspec: OpenSpecArchiver, chosen: Run, options: ArchiveOptions
) -> ArchiveResult:
    if chosen.stays_in_place:
        raise BadInput(
            f"{chosen.tool} has no archive, and looks for {chosen.folder} where it is, so it was not moved.",
            "Leave it there: `viber-gh spec list` shows it as finished once its tasks are ticked.",
        )
    if not options.force:
        packing.require_finished(chosen)
    change = openspec.prepare(chosen)
    if ctx.dry_run:
        return ArchiveResult(change.expected_move, merged=change.specs)
    move = openspec.start(change, ctx.user)
    return ArchiveResult(move, openspec.finish(change, move), merged=change.specs)


def _archive(
    ctx: Context, archiver: Archiver, head: CommitTree, chosen: Run, options: ArchiveOptions
) -> ArchiveResult:
    tree = WorkingTree(ctx.root)
    move = packing.require_archivable(tree, chosen, ctx.conventions, force=options.force)
    with ThreadPoolExecutor(1) as pool:
        # git searches every page while GitHub is being asked.
        linking = pool.submit(packing.linking_pages, tree, move)
        text = _trail(ctx, head, chosen, offline=options.offline)
    packed = packing.pack(tree, chosen, move, text, linking.result())
    if ctx.dry_run:
        edits = packing.edits_outside(tree, packed.move, packed.linking, "")
        repaired = [path for path in edits if packing.is_repair(path, move)]
        return ArchiveResult(move, None, repaired, packed.dropped, trail_preview=text)
    cancellation.check()
    done = archiver.finish(archiver.start(packed), packed.linking)
    return ArchiveResult(move, done, done.repaired, packed.dropped)


def _require_the_same(move: Move, name: str | None) -> None:
    """Refuse to archive another run while that move is not completed."""
    if name and name.lower() not in move.key.lower() and move.key not in name:
        raise ViberError(
            f"Archiving {move.key} was interrupted.", "Complete that first: viber-gh spec archive"
        )


def _resume(ctx: Context, archiver: Archiver, journal: Journal, name: str | None) -> ArchiveResult:
    move = journal.move
    _require_the_same(move, name)
    if ctx.dry_run:
        return ArchiveResult(move)
    done = archiver.finish(journal, packing.linking_pages(WorkingTree(ctx.root), move))
    return ArchiveResult(move, done, done.repaired)


def _archived_already(ctx: Context, name: str | None) -> Move | None:
    """Find the one archived run of that name, unless an open run fits it too."""
    tree, conventions = WorkingTree(ctx.root), ctx.conventions
    word = (name or "").rstrip("/").rpartition("/")[2].lower()
    open_keys = [
        *tree.names(conventions.runs),
        *map(posixpath.basename, every_open_folder(tree, conventions)),
    ]
    if word in ("", ".", "..") or word.endswith(".md") or any(word in key.lower() for key in open_keys):
        return None
    homes = {conventions.runs: conventions.archive, folders.OPENSPEC_CHANGES: folders.OPENSPEC_ARCHIVE}
    moves = [
        Move(f"{home}/{key}", f"{archive}/{key}", is_viber_1=False)
        for home, archive in homes.items()
        for key in tree.names(archive)
        if word in key.lower() and not key.endswith(".md")
    ]
    return moves[0] if len(moves) == 1 else None


def _trail(ctx: Context, head: CommitTree, chosen: Run, *, offline: bool) -> str:
    history, home = read_history(head, chosen), ctx.optional_target()
    reviews = _reviews(ctx, home, history) if home and not offline else None
    url = f"{home.host.url}/{home.repo}" if home else None
    return trail(WorkingTree(ctx.root), chosen, history, reviews, url)


def _reviews(ctx: Context, home: Target, history: History) -> list[ReviewedPull] | None:
    """Read the run's pull requests and their reviews. If that fails, warn and go on without them."""
    try:
        client = ctx.connect(home.host)
        from viber_gh.jobs.spec.archive.reviews import (
            read_reviews,  # It is slow to import, and needs the token.
        )

        known = []
        with suppress(BadInput):
            pull = ctx.read_pull(None)
            if pull.state == "OPEN" and pull.head_branch != pull.base_branch:
                known.append(pull)
        return read_reviews(client, known[0].repo if known else home.repo, history, known)
    except ViberError as error:
        ctx.user.warn(f"The trail has only what the repository knows. {error.cause}")
        return None
