"""Decides on the starter issue forms and the starter pull request template."""

import json
from collections.abc import Iterator
from pathlib import Path

from viber_gh.errors import ViberError
from viber_gh.jobs.context import Context
from viber_gh.jobs.setup import preview
from viber_gh.jobs.setup.changes import FileChange, FileStatus
from viber_gh.templating.render import render_uncached

_FORMS = Path(".github", "ISSUE_TEMPLATE")
_LABELS = {_FORMS / "bug_report.yml": "bug", _FORMS / "feature_request.yml": "enhancement"}
_PULL_TEMPLATE = Path(".github", "pull_request_template.md")


def forms(ctx: Context) -> Iterator[FileChange]:
    """Yield the change to each form. A form names its label only if the repository has it."""
    theirs = {path: _theirs(ctx.root, path, [_FORMS]) for path in _LABELS}
    labels = None if all(theirs.values()) else _labels(ctx)
    for path, usual in _LABELS.items():
        if kept := theirs[path]:
            yield kept
            continue
        label = next((each for each in labels or () if each.lower() == usual), None)
        if labels is not None and not label:
            ctx.user.note(f"{path.name} adds no label, because the repository has none named `{usual}`.")
        text = render_uncached(f"setup/{path.name}", label=json.dumps(label) if label else "")
        yield FileChange(path, FileStatus.NEW, new=text)


def pull_template(root: Path) -> FileChange:
    kept = _theirs(root, _PULL_TEMPLATE, [Path(".github"), Path(), Path("docs")])
    text = render_uncached(f"setup/{_PULL_TEMPLATE.name}")
    return kept or FileChange(_PULL_TEMPLATE, FileStatus.NEW, new=text)


def _labels(ctx: Context) -> list[str] | None:
    from viber_gh.github.reads.repos import read_labels

    try:
        return preview.trial(ctx, lambda own: read_labels(own.client, own.target().repo), ctx.timeout)
    except ViberError as error:
        ctx.user.note(f"The forms add no label, because the repository's could not be read. {error.cause}")
        return None


def _theirs(root: Path, path: Path, folders: list[Path]) -> FileChange | None:
    """Find a file of the starter's name, in any format, in one of the folders."""
    for folder in (each for each in folders if (root / each).is_dir()):
        for found in sorted((root / folder).iterdir()):
            if found.stem.lower().replace("-", "_") == path.stem:
                return FileChange(folder / found.name, FileStatus.THEIRS)
    return None
