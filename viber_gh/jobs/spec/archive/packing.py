"""Decides what the archive holds, and what changes around it. The same for a clone and for the Action."""

import posixpath
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from viber_gh.config.conventions import Conventions
from viber_gh.errors import ViberError
from viber_gh.formats.runs.run import Run
from viber_gh.formats.sources import text_of
from viber_gh.formats.trees import Tree, WorkingTree, is_document
from viber_gh.git import search
from viber_gh.jobs.spec.archive import index, links, symlinks
from viber_gh.jobs.spec.archive.from_plan import pages_from_plan
from viber_gh.jobs.spec.archive.move import OUTCOME, Move, obstacles
from viber_gh.system.encoding import codec_of, decode, encode
from viber_gh.text import markdown

_PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp", ".avif")


@dataclass(frozen=True)
class PackedRun:
    """Everything that archiving a run moves, drops and writes."""

    move: Move
    kept: Mapping[str, str]
    """The new path of each file that stays."""
    dropped: tuple[str, ...]
    written: Mapping[str, bytes]
    """By new path, the files that change or are new."""
    linking: Sequence[str]
    """The other pages that may need repair."""


def require_archivable(tree: Tree, run: Run, conventions: Conventions, *, force: bool) -> Move:
    """Return the run's move, or raise the first reason why it cannot be archived."""
    move = Move.of(run, conventions)
    if obstacle := next(obstacles(tree, move), None):
        raise obstacle
    if not force:
        require_finished(run)
    return move


def require_finished(run: Run) -> None:
    if run.why_unfinished:
        effect = "archive it as it is" if run.tool else "record that as not delivered"
        remedy = f"Finish it first, or add --force to {effect}."
        raise ViberError(f"{run.key} is not finished: {run.why_unfinished}.", remedy)


def pack(tree: Tree, run: Run, move: Move, trail: str, linking: Sequence[str]) -> PackedRun:
    """Work out the archived run's files, with their links repaired and the trail in its outcome."""
    inside = tree.under(move.source)
    pages = tree.contents([path for path in inside if is_document(path) and not move.drops(path)])
    if run.standing:
        made = pages_from_plan(text_of(tree, run.standing.plan.path) or "", run, inside)
        pages |= {path: text.encode() for path, text in made.items()}
    if pictures := {path for path in inside if move.drops(path) and path.lower().endswith(_PICTURES)}:
        shown = [*_linked(pages | tree.contents(linking), pictures.__contains__)]
        shown += pictures.intersection(symlinks.destinations(tree.symlinks()))
        move = replace(move, spared=tuple(sorted(set(shown))))

    kept = {path: move.where_now(path)[0] for path in inside if not move.drops(path)}
    staying = {path: target for path, target in tree.symlinks(move.source).items() if path in kept}
    written = symlinks.repaired(staying, move)
    for path, content in pages.items():
        new = links.repaired(content, path, move.where_now(path)[0], move.where_now)
        if path.endswith("/spec.md"):
            new = links.with_attachments_moved(new, move.source, move.destination)
        if new != content or path not in inside:
            written[move.where_now(path)[0]] = new
    outcome = f"{move.destination}/{OUTCOME}"
    earlier = written.get(outcome) or pages.get(f"{move.source}/{OUTCOME}", b"")
    written[outcome] = encode(markdown.appended(decode(earlier) or index.outcome_title(run.title), trail))
    return PackedRun(move, kept, tuple(filter(move.drops, inside)), written, linking)


def edits_outside(tree: Tree, move: Move, linking: Sequence[str], table: str) -> dict[str, bytes]:
    """Return the files outside the run that change once it has moved. Doing it twice changes nothing."""
    pages = tree.contents(linking)
    new = {path: links.repaired(content, path, path, move.where_now) for path, content in pages.items()}
    targets = {path: target for path, target in tree.symlinks().items() if not move.holds(path)}
    # git keeps no empty folder, and a link to it would break.
    runs = posixpath.dirname(move.source)
    is_emptied = all(map(move.holds, tree.under(runs)))
    if is_emptied and (runs in symlinks.destinations(targets) or any(_linked(new, runs.__eq__))):
        new[f"{runs}/.gitkeep"] = b""
    new |= symlinks.repaired(targets, move)
    pages |= tree.contents([move.index])
    new[move.index] = index.with_table((pages | new).get(move.index, b""), table)
    return {path: content for path, content in new.items() if content != pages.get(path)}


def is_repair(path: str, move: Move) -> bool:
    """Tell whether a file that `edits_outside` changes is a repaired page or link."""
    return path not in (move.index, f"{posixpath.dirname(move.source)}/.gitkeep")


def linking_pages(tree: Tree, move: Move) -> list[str]:
    """List the pages that may link into the run, or to the folder above it."""
    # Whatever a link does to spaces, accents and underscores, it spells out the rest of a name.
    above, key = (
        max(re.findall(r"_?[A-Za-z0-9-]+", name), key=len, default="") for name in move.source.split("/")[-2:]
    )
    key = key.lstrip("_")
    # UTF-16 has a NUL beside each of these letters, which `.` does not match.
    wide = "|".join("[^ -~]".join(name) for name in (key, above) if name)
    found = tree.matching(f"{key}|{wide}|{above}/?([)>\"'#?[:space:]]|$)" if key else ".")
    return [path for path in found if not path.startswith((f"{move.source}/", f"{move.destination}/"))]


def still_naming(tree: WorkingTree, move: Move) -> list[str]:
    """List the files outside the archive that name the run's old place in a way that is not repaired."""
    old = "/".join(move.source.split("/")[-2:])
    found = search.tracked_holding(tree.root, old)
    found += (path for path, target in tree.symlinks().items() if old in decode(target))
    home = posixpath.dirname(move.destination)
    return sorted({path for path in found if not path.startswith(f"{home}/")})


def _linked(pages: Mapping[str, bytes], is_wanted: Callable[[str], bool]) -> Iterator[str]:
    for path, content in pages.items():
        text = decode(content, codec_of(content))
        yield from (link.target for link in links.find(text, path, lambda link: is_wanted(link.target)))
