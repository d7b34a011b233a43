"""Says where each of a run's files goes, and what stands in the way. `check` and `archive` both ask here."""

import posixpath
from collections.abc import Iterator
from dataclasses import dataclass

from viber_gh.config.conventions import Conventions
from viber_gh.errors import BadInput, ViberError
from viber_gh.formats.runs.run import Run
from viber_gh.formats.trees import Tree, is_document
from viber_gh.git.snapshot import LINK, SUBMODULE

OUTCOME = "outcome.md"
INDEX = "README.md"
_DROPPED = ("plan.md", "status.md", "tasks", "work")
_DROPPED_BY_VIBER_1 = ("plan.md", "work")


class ArchiveExists(ViberError):
    """The archive has a folder of the run's name already."""


@dataclass(frozen=True)
class Move:
    """A run's move to the archive. Its fields are stored in the journal."""

    source: str
    destination: str
    is_viber_1: bool
    spared: tuple[str, ...] = ()
    """Pictures that would be dropped, but that a page which stays shows."""

    @classmethod
    def of(cls, run: Run, conventions: Conventions) -> "Move":
        return cls(run.folder, f"{conventions.archive}/{run.key}", run.is_viber_1)

    @property
    def key(self) -> str:
        return posixpath.basename(self.source)

    @property
    def index(self) -> str:
        return f"{posixpath.dirname(self.destination)}/{INDEX}"

    @property
    def subject(self) -> str:
        if self.is_viber_1:
            return f"chore(viber): archive {self.key}"
        return f"docs(viber): archive run {self.key}"

    def holds(self, path: str) -> bool:
        return f"{path}/".startswith(f"{self.source}/")

    def drops(self, path: str) -> bool:
        name = path.removeprefix(f"{self.source}/").partition("/")[0]
        dropped = _DROPPED_BY_VIBER_1 if self.is_viber_1 else _DROPPED
        return self.holds(path) and name in dropped and path not in self.spared

    def where_now(self, path: str) -> tuple[str, str]:
        """Return a path's new place and an anchor. A link to a dropped file leads to the trail."""
        if self.drops(path):
            return f"{self.destination}/{OUTCOME}", "#trail"
        if self.holds(path):
            return self.destination + path.removeprefix(self.source), ""
        return path, ""


def obstacles(tree: Tree, move: Move) -> Iterator[ViberError]:
    """Yield an error for each thing that keeps the run from being archived."""
    folders = {
        "/".join(parts[: depth + 1])
        for parts in (move.source.split("/"), move.destination.split("/"))
        for depth in range(len(parts))
    }
    rewritten = (move.index, f"{move.source}/{OUTCOME}", f"{move.source}/spec.md")
    for path in sorted({*folders, *rewritten}):
        if (mode := tree.mode_of(path)) == LINK:
            yield BadInput(f"{path} is a symbolic link, which archiving never follows.", "Replace it.")
            return
        if (mode and path in folders) or (path in rewritten and tree.under(path)):
            yield BadInput(f"{path} is not a {'folder' if mode else 'file'}.", "Rename it.")
            return
    if tree.under(move.destination):
        remedy = "An archive is never overwritten. Rename the run, or delete it if it is a leftover."
        yield ArchiveExists(f"{move.destination} exists already.", remedy)
    inside = tree.under(move.source)
    for path, mode in inside.items():
        if mode == SUBMODULE:
            yield BadInput(f"{path} is a git repository of its own.", "Move it out of the run.")
    # What cannot be read cannot have its links repaired, and must not be taken for empty.
    pages = [
        path for path, mode in inside.items() if mode != LINK and is_document(path) and not move.drops(path)
    ]
    if tree.mode_of(move.index):
        pages.append(move.index)
    for path in sorted(set(pages) - tree.contents(pages).keys()):
        yield BadInput(f"{path} is larger than the limit of {tree.limit:,} bytes.", "Split it.")
