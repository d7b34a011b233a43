"""Puts back the files that an agent may not change: the plan, its progress, and git's config and hooks.

With them it could soften its check, mark itself done, or decide what runs in our commit.
"""

import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from viber_gh.formats.sources import Folder
from viber_gh.git.command import answer
from viber_gh.jobs.plan.scratch import Scratch
from viber_gh.system import files
from viber_gh.system.encoding import decode, encode
from viber_gh.system.lazy import cached_property


@dataclass(frozen=True)
class Guard:
    """Reads text files before the agent runs, and restores them afterwards. Paths are from the root."""

    source: Folder
    scratch: Scratch
    notify: Callable[[str], None]

    @cached_property
    def git_config(self) -> list[str]:
        """The repository's config and this worktree's. Both lie outside the root of a linked worktree."""
        root = self.source.root
        paths = (answer(root, "rev-parse", "--git-path", name) for name in ("config", "config.worktree"))
        return [files.relative((root / each).resolve(), root) for each in paths]

    def read(self, paths: Iterable[str]) -> dict[str, str | None]:
        return {path: self._text(path) for path in paths}

    def restore(self, texts: Mapping[str, str | None]) -> list[str]:
        """Write the texts back, and return the paths that had changed. Their changed text is saved."""
        now = self.read(texts)
        changed = [path for path, text in texts.items() if now[path] != text]
        for path in changed:
            file, is_config = self.source.root / path, path in self.git_config
            copy = self.scratch.save_anew("changed", ".txt" if is_config else ".md", encode(now[path] or ""))
            self.notify(f"{path} was put back, and its changed text is in {copy}")
            if (text := texts[path]) is None:
                file.unlink()
            else:
                files.write_bytes(file, encode(text))
        return changed

    def _text(self, path: str) -> str | None:
        if path in self.git_config:
            file = self.source.root / path
            return decode(file.read_bytes()) if file.is_file() else None
        content = self.source.read(path)  # It refuses a path that leads out of the repository.
        return None if content is None else decode(content)


class Hooks:
    """A snapshot of the hooks in git's folder. No tree shows them, and they run in each commit."""

    def __init__(self, root: Path) -> None:
        self._folder = root / answer(root, "rev-parse", "--git-common-dir") / "hooks"
        self._before = self._read()

    def _read(self) -> dict[str, tuple[bytes, int]]:
        found = (each for each in self._folder.glob("*") if each.is_file() and not each.is_symlink())
        links = (each for each in self._folder.glob("*") if each.is_symlink())
        return {each.name: (each.read_bytes(), each.stat().st_mode) for each in found} | {
            each.name: (os.fsencode(each.readlink()), 0) for each in links
        }

    def put_back(self, scratch: Scratch) -> list[str]:
        """Restore the hooks, and return those that had changed. Their changed text is saved."""
        now = self._read()
        changed = sorted(name for name in {*now, *self._before} if now.get(name) != self._before.get(name))
        for name in changed:
            hook = self._folder / name
            if name in now:
                scratch.save_anew(f"hook-{name}", ".txt", now[name][0])
                hook.unlink()
            if name in self._before:
                _restore_hook(hook, *self._before[name])
        return [f"the git hook {name}" for name in changed]


def _restore_hook(hook: Path, content: bytes, mode: int) -> None:
    """Write a hook back. Mode 0 stands for a symbolic link, whose target is the content."""
    if mode:
        files.write_bytes(hook, content)
        hook.chmod(mode)
    else:
        hook.parent.mkdir(exist_ok=True)
        hook.symlink_to(os.fsdecode(content))
