"""Decides on the copy of the Action that a repository keeps when viber-gh has no address on GitHub."""

from collections.abc import Iterator
from pathlib import Path

from viber_gh.formats.workflows import stamps, workflow
from viber_gh.formats.workflows.workflow import PACKED_FOLDER
from viber_gh.jobs.setup import changes, wheel
from viber_gh.jobs.setup.changes import FileChange, FileStatus
from viber_gh.system import encoding, files
from viber_gh.templating.render import render_uncached

WHEEL_PATH = PACKED_FOLDER / wheel.NAME


def decide(root: Path) -> Iterator[FileChange]:
    """Yield the change to each file of the copy. Earlier wheels are removed last."""
    if _is_source(root):
        return
    members = wheel.installed_members()
    folder = files.inside(root, root / PACKED_FOLDER)
    present = {file.name: wheel.members_of(file) for file in sorted(folder.glob(wheel.PATTERN))}
    earlier = [_action_files(each) for each in present.values() if each]
    for path, new in _action_files(members).items():
        yield _action_change(root, path, new, [each.get(path) for each in earlier])
    for name in ("gitattributes", "gitignore"):
        new = stamps.stamped(render_uncached(f"setup/{name}"))
        yield changes.stamped_change(root, PACKED_FOLDER / f".{name}", new)

    # Members are compared, because another build of zlib compresses them to other bytes.
    if present.get(wheel.NAME) == members:
        yield FileChange(WHEEL_PATH, FileStatus.CURRENT)
    else:
        status = FileStatus.UPGRADE if wheel.NAME in present else FileStatus.NEW
        yield FileChange(WHEEL_PATH, status, binary=wheel.pack(members))
    yield from (
        FileChange(PACKED_FOLDER / each, FileStatus.REMOVED) for each in present if each != wheel.NAME
    )


def fault(root: Path) -> str | None:
    """Say what is missing from the copy, whichever version it was packed from."""
    if _is_source(root):
        return None
    wheels = list((root / PACKED_FOLDER).glob(wheel.PATTERN))
    if len(wheels) != 1:
        return "has more than one wheel" if wheels else "has no wheel"
    if not (paths := _action_files(wheel.members_of(wheels[0]))):
        return "has a damaged wheel"
    missing = (path.relative_to(PACKED_FOLDER) for path in paths if not (root / path).is_file())
    return next((f"lacks {path.as_posix()}" for path in missing), None)


def _is_source(root: Path) -> bool:
    """Tell whether someone keeps viber-gh's source in that folder, which is then theirs to upgrade."""
    return (root / PACKED_FOLDER / "viber_gh").is_dir()


def _action_files(members: wheel.Members) -> dict[Path, str]:
    prefix = f"{wheel.ACTION_PACKAGE}/"
    return {
        PACKED_FOLDER / name.removeprefix(prefix): encoding.lossy(content)
        for name, content in members.items()
        if name.startswith(prefix)
    }


def _action_change(root: Path, path: Path, new: str, originals: list[str | None]) -> FileChange:
    """Decide on one of the Action's files. The present wheel holds its original, which shows an edit."""
    old = workflow.read(root, path)
    if old is None:
        status = FileStatus.NEW
    elif old == new:
        status = FileStatus.UPGRADE if b"\r\n" in (root / path).read_bytes() else FileStatus.CURRENT
    elif new in originals:
        status = FileStatus.THEIRS
    else:
        is_untouched = any(each and stamps.digest(each) == stamps.digest(old) for each in originals)
        status = FileStatus.UPGRADE if is_untouched else FileStatus.CONFLICT
    return FileChange(path, status, old or "", new, is_copy=True)
