"""Keeps a plan's prompts, outputs and taken-back changes, in a folder that git ignores."""

from dataclasses import dataclass
from itertools import count
from pathlib import Path

from viber_gh.formats.plans import homes
from viber_gh.git import working
from viber_gh.system import files


@dataclass(frozen=True)
class Scratch:
    """One plan's scratch folder. `folder` and each path that is returned are from the root."""

    root: Path
    folder: Path

    @classmethod
    def of(cls, root: Path, plan: str) -> "Scratch":
        return cls(root, homes.scratch_of(plan))

    def path(self, name: str) -> str:
        return (self.folder / name).as_posix()

    def save(self, name: str, content: bytes) -> str:
        files.hide_scratch_from_git(self.root)
        files.write_bytes(files.inside(self.root, self.root / self.folder / name), content)
        return self.path(name)

    def save_anew(self, stem: str, suffix: str, content: bytes) -> str:
        """Save under the first numbered name that does not hold other content."""
        paths = (self.root / self.folder / f"{stem}-{number}{suffix}" for number in count(1))
        free = next(each for each in paths if not each.exists() or each.read_bytes() == content)
        return self.save(free.name, content)

    def save_patch(self, stem: str, old: str, new: str) -> str:
        return self.save_anew(stem, ".patch", working.patch(self.root, old, new))

    def take_in(self, stem: str, path: str) -> str:
        """Move a folder here, since no patch can hold it."""
        files.hide_scratch_from_git(self.root)
        files.inside(self.root, self.root / self.folder).mkdir(parents=True, exist_ok=True)
        places = (self.path(f"{stem}-{Path(path).name}-{number}") for number in count(1))
        place = next(each for each in places if not (self.root / each).exists())
        (self.root / path).rename(self.root / place)
        return place
