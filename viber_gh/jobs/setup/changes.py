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

_FILE_LIMIT = 1_000_000
_FORMS = Path(".github", "ISSUE_TEMPLATE")
_PULL_TEMPLATE = "pull_request_template"


class FileStatus(StrEnum):
    NEW = "created"
    UPGRADE = "upgraded"
    CURRENT = "up to date"
    THEIRS = "kept"
    CONFLICT = "differs"
    REPLACED = "replaced"


@dataclass(frozen=True)
class Change:
    path: Path
    verdict: FileStatus
    old: str = ""
    new: str = ""

    @property
    def diff(self) -> str:
        name = self.path.as_posix()
        old, new = self.old.splitlines(), self.new.splitlines()
        return "\n".join(difflib.unified_diff(old, new, f"{name} (yours)", f"{name} (setup's)", lineterm=""))


def read(root: Path, path: Path) -> str | None:
    return files.read_text(files.inside(root, root / path), limit=_FILE_LIMIT)


def decide(
    root: Path, uses: Uses, config: Config, *, forms: bool, pull_template: bool, e2e: bool
) -> Iterator[Change]:
    has_e2e = e2e or has_scenarios(root, config)
    yield workflow_change(root, uses, config, has_e2e=has_e2e)
    if has_e2e:
        yield _workflow_change(root, files.E2E_WORKFLOW, uses, workflow.e2e_text_for(uses, config))
    if config.specs.require_archived:
        yield _workflow_change(root, workflow.SPECS_PATH, uses, workflow.specs_text_for(uses))
    yield _config_change(root)
    for stem in ("bug_report", "feature_request") if forms else ():
        yield _starter(root, _FORMS / f"{stem}.yml", [_FORMS])
    if pull_template:
        yield _starter(root, Path(".github", f"{_PULL_TEMPLATE}.md"), [Path(".github"), Path(), Path("docs")])


def workflow_path(root: Path) -> Path:
    """Ours is known by its stamp, whatever it was renamed to. A second one would hear every event too."""
    others = (file.relative_to(root) for file in sorted((root / workflow.PATH.parent).glob("*.y*ml")))
    stamped = (
        path
        for path in others
        if stamps.stamp_of(text := read(root, path) or "") and not workflow.own_jobs(text)
    )
    return workflow.PATH if (root / workflow.PATH).exists() else next(stamped, workflow.PATH)


def has_scenarios(root: Path, config: Config) -> bool:
    return bool(config.e2e.base_url or config.e2e.launch) or (root / files.E2E_WORKFLOW).exists()


def workflow_change(root: Path, uses: Uses, config: Config, *, has_e2e: bool) -> Change:
    return _workflow_change(root, workflow_path(root), uses, workflow.text_for(uses, config, has_e2e=has_e2e))


def _workflow_change(root: Path, path: Path, uses: Uses, new: str) -> Change:
    old = read(root, path)
    if old is None:
        verdict = FileStatus.NEW
    elif stamps.lines_of(old) == stamps.lines_of(new):
        verdict = FileStatus.CURRENT
    elif stamps.is_untouched(old):
        verdict = FileStatus.UPGRADE
    else:
        has_nothing_new = stamps.stamp_of(old) == stamps.stamp_of(new) and Uses.found_in(old) == uses
        verdict = FileStatus.THEIRS if has_nothing_new else FileStatus.CONFLICT
    return Change(path, verdict, old or "", new)


def _config_change(root: Path) -> Change:
    new = stamps.stamped(render_uncached("setup/config.yml"))
    for path in files.CONFIG_PATHS:
        if (old := read(root, path)) is not None:
            if not stamps.is_untouched(old):
                return Change(path, FileStatus.THEIRS)
            return Change(
                path, FileStatus.CURRENT if old.split() == new.split() else FileStatus.UPGRADE, old, new
            )
    return Change(files.CONFIG_PATHS[0], FileStatus.NEW, new=new)


def _starter(root: Path, path: Path, folders: list[Path]) -> Change:
    """It is the project's own from the start. One of that name, in any format, is enough."""
    for folder in (each for each in folders if (root / each).is_dir()):
        for found in sorted((root / folder).iterdir()):
            if found.stem.lower().replace("-", "_") == path.stem:
                return Change(folder / found.name, FileStatus.THEIRS)
    return Change(path, FileStatus.NEW, new=render_uncached(f"setup/{path.name}"))


def apply(root: Path, change: Change) -> Path | None:
    """Returns where the text that it replaced was saved, since git may not have it."""
    backup = None
    if change.verdict is FileStatus.REPLACED:
        backup = files.SCRATCH / "setup" / f"{datetime.now(UTC):%Y-%m-%d-%H-%M-%S-%f}-{change.path.name}"
        files.hide_scratch_from_git(root)
        files.write_text(files.inside(root, root / backup), change.old)
    if change.verdict in (FileStatus.NEW, FileStatus.UPGRADE, FileStatus.REPLACED):
        files.write_text(files.inside(root, root / change.path), change.new)
    return backup
