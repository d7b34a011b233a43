"""Archives a run in git's objects alone, so that nothing of the repository is checked out."""

import posixpath

from viber_gh.formats.runs.run import keys_in
from viber_gh.formats.trees import StoredTree
from viber_gh.git.snapshot import CommitTree
from viber_gh.git.staging import Index
from viber_gh.jobs.spec.archive import index, packing
from viber_gh.jobs.spec.archive.move import Move
from viber_gh.jobs.spec.archive.packing import PackedRun


def archived(base: CommitTree, packed: PackedRun) -> CommitTree:
    """Return the tree in which the run is archived."""
    with Index.private(base) as private:
        moved = {new: base.entries[old] for old, new in packed.kept.items()}
        private.remove([*packed.kept, *packed.dropped])
        private.place(moved)
        private.write(packed.written, moved)
        halfway, move = StoredTree(private.snapshot()), packed.move
        edits = packing.edits_outside(halfway, move, packed.linking, table_of(halfway, move))
        private.write(edits, halfway.commit_tree.entries)
        return private.snapshot()


def table_of(tree: StoredTree, move: Move) -> str:
    """Render the index's table for the archive that the run goes to."""
    home = posixpath.dirname(move.destination)
    return index.table(index.read_archive(tree, home, keys_in(home, tree.commit_tree.entries)))
