"""Decides what setup writes. What a person wrote or edited is never replaced unasked."""

import difflib
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from enum import StrEnum
from pathlib import Path

from viber_gh.config.schema import Config
from viber_gh.formats.workflows import stamps, workflow
from viber_gh.formats.workflows.workflow import Uses
from viber_gh.system import files
from viber_gh.templating.render import render_uncached

_FORMS = Path(".github", "ISSUE_TEMPLATE")
_PULL_TEMPLATE = Path(".github", "pull_request_template.md")


class FileStatus(StrEnum):
    """What setup does with a file. The values are shown, and are in the JSON."""

    NEW = "created"
    UPGRADE = "upgraded"
    CURRENT = "up to date"
    THEIRS = "kept"
    CONFLICT = "differs"
    REPLACED = "replaced"


@dataclass(frozen=True)
class FileChange:
    """One file, with its text before and after setup."""

    path: Path
    status: FileStatus
    old: str = ""
    new: str = ""

    @property
    def is_written(self) -> bool:
        return self.status in (FileStatus.NEW, FileStatus.UPGRADE, FileStatus.REPLACED)

    @property
    def diff(self) -> str:
        name = self.path.as_posix()
        old, new = self.old.splitlines(), self.new.splitlines()
        return "\n".join(difflib.unified_diff(old, new, f"{name} (yours)", f"{name} (setup's)", lineterm=""))


def decide(
    root: Path, uses: Uses, config: Config, *, forms: bool, pull_template: bool, e2e: bool, verify: bool
) -> Iterator[FileChange]:
    """Yield the change to each file, the main workflow first."""
    has_e2e = e2e or workflow.has_scenarios(root, config)
    has_verify = (root / workflow.VERIFY_PATH).exists()
    main = workflow.text_for(root, uses, config, has_e2e=has_e2e, adds_verify=verify and not has_verify)
    yield _workflow_change(root, workflow.main_path(root), uses, main)
    yield _workflow_change(root, workflow.history_path(root), uses, workflow.history_text_for(uses, config))
    relay = workflow.relay_text_for(root, uses, config, has_e2e=has_e2e, adds_verify=verify)
    yield _workflow_change(root, workflow.relay_path(root), uses, relay)
    if has_e2e:
        yield _workflow_change(root, files.E2E_WORKFLOW, uses, workflow.e2e_text_for(uses, config))
    if verify or has_verify:
        yield _workflow_change(root, workflow.VERIFY_PATH, uses, workflow.verify_text_for(root, uses))
    if config.specs.require_archived:
        yield _workflow_change(root, workflow.SPECS_PATH, uses, workflow.specs_text_for(uses))
    yield _config_change(root)
    if forms:
        yield _starter(root, _FORMS / "bug_report.yml", [_FORMS])
        yield _starter(root, _FORMS / "feature_request.yml", [_FORMS])
    if pull_template:
        yield _starter(root, _PULL_TEMPLATE, [Path(".github"), Path(), Path("docs")])


def _workflow_change(root: Path, path: Path, uses: Uses, new: str) -> FileChange:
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


def _config_change(root: Path) -> FileChange:
    new = stamps.stamped(render_uncached("setup/config.yml"))
    for path in files.CONFIG_PATHS:
        if (old := workflow.read(root, path)) is not None:
            if not stamps.is_untouched(old):
                return FileChange(path, FileStatus.THEIRS)
            return FileChange(
                path, FileStatus.CURRENT if old.split() == new.split() else FileStatus.UPGRADE, old, new
            )
    return FileChange(files.CONFIG_PATHS[0], FileStatus.NEW, new=new)


def _starter(root: Path, path: Path, folders: list[Path]) -> FileChange:
    """Add a starter template, unless one of the folders has a file of that name in any format."""
    for folder in (each for each in folders if (root / each).is_dir()):
        for found in sorted((root / folder).iterdir()):
            if found.stem.lower().replace("-", "_") == path.stem:
                return FileChange(folder / found.name, FileStatus.THEIRS)
    return FileChange(path, FileStatus.NEW, new=render_uncached(f"setup/{path.name}"))


def apply(root: Path, change: FileChange) -> Path | None:
    """Write the file. Return where an edited version was saved, since git may not have it."""
    backup = None
    if change.status is FileStatus.REPLACED:
        backup = files.SCRATCH / "setup" / f"{datetime.now(UTC):%Y-%m-%d-%H-%M-%S-%f}-{change.path.name}"
        files.hide_scratch_from_git(root)
        files.write_text(files.inside(root, root / backup), change.old)
    if change.is_written:
        files.write_text(files.inside(root, root / change.path), change.new)
    return backup
