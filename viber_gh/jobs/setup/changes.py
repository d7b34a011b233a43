"""Decides what setup writes. What a person wrote or edited is never replaced unasked."""

import difflib
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from enum import StrEnum
from pathlib import Path

from viber_gh.config.schema import Config
from viber_gh.formats.workflows import choice, stamps, workflow
from viber_gh.formats.workflows.choice import Job
from viber_gh.formats.workflows.workflow import Parts, Uses
from viber_gh.system import files
from viber_gh.templating.render import render_uncached


class FileStatus(StrEnum):
    """What setup does with a file. The values are shown, and are in the JSON."""

    NEW = "created"
    UPGRADE = "upgraded"
    CURRENT = "up to date"
    THEIRS = "kept"
    CONFLICT = "differs"
    REPLACED = "replaced"
    REMOVED = "removed"


@dataclass(frozen=True)
class FileChange:
    """One file, with its text before and after setup."""

    path: Path
    status: FileStatus
    old: str = ""
    new: str = ""
    binary: bytes | None = None
    """The new content of a file that is not text."""
    is_copy: bool = False
    """It is one of the Action's own files, which are too long to show unless they were edited."""

    @property
    def is_written(self) -> bool:
        return self.status in (FileStatus.NEW, FileStatus.UPGRADE, FileStatus.REPLACED, FileStatus.REMOVED)

    @property
    def is_worth_showing(self) -> bool:
        """Whether its new text tells a reader what setup does."""
        return self.is_written and bool(self.new) and not self.is_copy

    @property
    def diff(self) -> str:
        name = self.path.as_posix()
        old, new = self.old.splitlines(), self.new.splitlines()
        return "\n".join(difflib.unified_diff(old, new, f"{name} (yours)", f"{name} (setup's)", lineterm=""))


@dataclass(frozen=True, kw_only=True)
class Wanted:
    """What the workflows and the config are to be written for."""

    uses: Uses
    parts: Parts
    config: Config
    """With all that belongs to a job that was not chosen turned off."""
    triages_on_open: bool


def decide(root: Path, wanted: Wanted) -> Iterator[FileChange]:
    """Yield the change to each workflow, the main one first, and to the config."""
    for path, new in _workflows(root, wanted).items():
        if new:
            yield stamped_change(root, path, new, wanted.uses)
        elif wanted.parts.chosen is not None and (old := workflow.read(root, path)) is not None:
            yield FileChange(path, FileStatus.REMOVED if stamps.is_untouched(old) else FileStatus.THEIRS, old)
    if wanted.config.specs.require_archived:
        yield stamped_change(root, workflow.SPECS_PATH, workflow.specs_text_for(wanted.uses), wanted.uses)
    yield _config_change(root, on_open=wanted.triages_on_open)


def _workflows(root: Path, wanted: Wanted) -> dict[Path, str | None]:
    """Render each workflow that depends on the jobs. One that no chosen job needs has no text."""
    uses, config, parts, chosen = wanted.uses, wanted.config, wanted.parts, wanted.parts.chosen
    has_triage = choice.has(chosen, Job.TRIAGE)
    return {
        workflow.main_path(root): workflow.text_for(root, uses, config, parts),
        workflow.history_path(root): workflow.history_text_for(uses, config) if has_triage else None,
        workflow.relay_path(root): (
            workflow.relay_text_for(root, uses, config, parts) if parts.has_relay else None
        ),
        files.E2E_WORKFLOW: workflow.e2e_text_for(uses, config) if parts.has_e2e else None,
        workflow.VERIFY_PATH: workflow.verify_text_for(root, uses, parts) if parts.has_verify else None,
    }


def stamped_change(root: Path, path: Path, new: str, uses: Uses | None = None) -> FileChange:
    """Decide on a file whose stamp shows whether it was edited. A workflow also has its `uses`."""
    old = workflow.read(root, path)
    if old is None:
        status = FileStatus.NEW
    elif stamps.lines_of(old) == stamps.lines_of(new):
        status = FileStatus.CURRENT
    elif stamps.is_untouched(old):
        status = FileStatus.UPGRADE
    else:
        has_nothing_new = stamps.stamp_of(old) == stamps.stamp_of(new) and Uses.found_in(old) == uses
        status = FileStatus.THEIRS if has_nothing_new else FileStatus.CONFLICT
    return FileChange(path, status, old or "", new)


def _config_change(root: Path, *, on_open: bool) -> FileChange:
    new = stamps.stamped(render_uncached("setup/config.yml", on_open=on_open))
    for path in files.CONFIG_PATHS:
        if (old := workflow.read(root, path)) is not None:
            if not stamps.is_untouched(old):
                return FileChange(path, FileStatus.THEIRS)
            return FileChange(
                path, FileStatus.CURRENT if old.split() == new.split() else FileStatus.UPGRADE, old, new
            )
    return FileChange(files.CONFIG_PATHS[0], FileStatus.NEW, new=new)


def apply(root: Path, change: FileChange) -> Path | None:
    """Write or remove the file. Return where an edited version was saved, since git may not have it."""
    backup = None
    if change.status is FileStatus.REPLACED:
        backup = files.SCRATCH / "setup" / f"{datetime.now(UTC):%Y-%m-%d-%H-%M-%S-%f}-{change.path.name}"
        files.hide_scratch_from_git(root)
        files.write_text(files.inside(root, root / backup), change.old)
    if change.status is FileStatus.REMOVED:
        files.inside(root, root / change.path).unlink()
    elif change.binary is not None and change.is_written:
        files.write_bytes(files.inside(root, root / change.path), change.binary)
    elif change.is_written:
        files.write_text(files.inside(root, root / change.path), change.new)
    return backup
