"""Keeps the last report of each commit in git's folder, where `pr-create` finds it."""

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

from pydantic import TypeAdapter

from viber_gh.git import working
from viber_gh.git.checkout import Checkout
from viber_gh.git.command import answer
from viber_gh.git.snapshot import CommitTree
from viber_gh.git.staging import git_folder, tree_of
from viber_gh.jobs.verify.report import Report
from viber_gh.system import files

_MOST_KEPT = 20


def _file(tree: CommitTree) -> Path:
    return git_folder(tree.directory) / "viber-gh" / "verified" / f"{tree_of(tree)}.json"


def save(tree: CommitTree, report: Report) -> None:
    files.write_text(file := _file(tree), json.dumps(asdict(report)))
    for old in sorted(file.parent.glob("*.json"), key=lambda each: each.stat().st_mtime)[:-_MOST_KEPT]:
        old.unlink(missing_ok=True)


def current(head: CommitTree, base: str, spec_folders: Sequence[str]) -> Report | None:
    """Return the report on exactly these files, if its base differs from this one in nothing but specs."""
    if not (file := _file(head)).exists():
        return None
    with suppress(ValueError):
        report = TypeAdapter(Report).validate_python(json.loads(file.read_bytes()))
        if Checkout(head.directory).present([report.base]):
            between = working.changed(
                head.directory, answer(head.directory, "merge-base", base, head.commit) or base, report.base
            )
            if all(path.startswith(tuple(f"{each}/" for each in spec_folders)) for path in between):
                return report
    return None
