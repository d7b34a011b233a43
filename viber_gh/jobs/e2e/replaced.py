"""Keeps a copy of a file that may hold a person's edit, before it is rewritten or removed."""

import hashlib
from pathlib import Path

from viber_gh.system import files


def keep_copy(root: Path, path: Path) -> Path:
    """Copy a file to the scratch folder, under a name that no other content gets. Return the copy."""
    content = path.read_bytes()
    name = f"{path.name}.{hashlib.sha256(content).hexdigest()[:10]}.txt"
    files.hide_scratch_from_git(root)
    copy = files.inside(root, root / files.SCRATCH / "e2e" / "replaced" / name)
    files.write_bytes(copy, content)
    return copy
