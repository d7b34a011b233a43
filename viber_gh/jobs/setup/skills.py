"""Copies the plugin's skills to the folders in which coding agents look for them."""

from collections.abc import Iterator
from importlib import resources
from pathlib import Path

from viber_gh.formats.workflows import stamps, workflow
from viber_gh.jobs.setup.changes import FileChange, FileStatus
from viber_gh.system import encoding

# Claude Code reads only the first, and Codex only the second. The other agents read both.
_HOMES = (Path(".claude", "skills"), Path(".agents", "skills"))


def decide(root: Path, *, add_missing: bool) -> Iterator[FileChange]:
    """Yield the change to each skill's file. Without `add_missing`, only to copies that nobody edited."""
    packaged = resources.files("viber_gh_templates") / "plugin" / "skills"
    seen = set()
    for home in _HOMES:
        for skill in sorted(packaged.iterdir(), key=lambda each: each.name):
            path = home / skill.name / "SKILL.md"
            # One folder is often a link to the other.
            if (file := (root / path).resolve()) in seen or not (add_missing or _is_untouched(root, file)):
                continue
            seen.add(file)
            new = _stamped(encoding.strict((skill / path.name).read_bytes(), path.name))
            yield _change(path, workflow.read(root, path), new)


def _is_untouched(root: Path, file: Path) -> bool:
    return file.is_relative_to(root.resolve()) and stamps.is_untouched(workflow.read(root, file) or "")


def _stamped(text: str) -> str:
    """Put the stamp at the end of the front matter, where it is a comment that no model is shown."""
    return text.replace("\n---\n", f"\n# viber-gh:setup {stamps.digest(text)}\n---\n", 1)


def _change(path: Path, old: str | None, new: str) -> FileChange:
    if old is None:
        status = FileStatus.NEW
    elif stamps.digest(old) == stamps.digest(new):
        status = FileStatus.CURRENT
    elif stamps.is_untouched(old):
        status = FileStatus.UPGRADE
    else:
        status = FileStatus.THEIRS if stamps.stamp_of(old) == stamps.stamp_of(new) else FileStatus.CONFLICT
    return FileChange(path, status, old or "", new)
