"""Keeps the results of test runs, by the tree that was run and the command."""

import hashlib
import json
import os
import time
from collections.abc import Collection
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path

from viber_gh import __version__
from viber_gh.git.snapshot import CommitTree
from viber_gh.git.staging import tree_of
from viber_gh.jobs.verify.lab import Lab
from viber_gh.jobs.verify.results.model import Case, CommandFailure, Status, SuiteRun
from viber_gh.system import files

_KEPT_SECONDS = 7 * 24 * 3600
# Marks a run of all the tests and no linter. No file has this name.
_WITHOUT_LINTERS = frozenset(["/"])


def run_every_test(lab: Lab, tree: CommitTree) -> SuiteRun:
    """Run all the tests on a version of the old code, unless that has been done."""
    if not (run := load(lab, tree, _WITHOUT_LINTERS)):
        run = replace(lab.run(tree, None), units=_WITHOUT_LINTERS)
        if not (run.failure and run.failure.timed_out):
            save(lab, tree, run)
    return replace(run, units=None)


def _file(lab: Lab, tree: CommitTree, units: Collection[str] | None) -> Path | None:
    environment = [os.environ.get(name) for name in ("PATH", "VIRTUAL_ENV", "PYTEST_ADDOPTS")]
    scope = None if units is None else sorted(units)
    facts = [
        __version__,
        str(lab.root),
        tree_of(tree),
        [each.text for each in lab.commands],
        scope,
        environment,
    ]
    folder = files.cache_folder("test-results")
    return folder / f"{hashlib.sha256(json.dumps(facts).encode()).hexdigest()}.json" if folder else None


def load(lab: Lab, tree: CommitTree, units: frozenset[str] | None = None) -> SuiteRun | None:
    """Read a tree's results from the cache."""
    with suppress(OSError, ValueError, KeyError, TypeError):
        if (file := _file(lab, tree, units)) and time.time() - file.stat().st_mtime < _KEPT_SECONDS:
            stored = json.loads(file.read_bytes())
            cases = tuple(Case(**each | {"status": Status(each["status"])}) for each in stored["cases"])
            return SuiteRun(cases, stored["failure"] and CommandFailure(**stored["failure"]), units)
    return None


def save(lab: Lab, tree: CommitTree, run: SuiteRun) -> None:
    """Cache a tree's results, and delete those that are too old to be used."""
    if not (file := _file(lab, tree, run.units)):
        return
    cases = [vars(each) for each in run.cases]
    with suppress(OSError):
        files.write_text(file, json.dumps({"cases": cases, "failure": run.failure and asdict(run.failure)}))
        for other in file.parent.glob("*.json"):
            if time.time() - other.stat().st_mtime > _KEPT_SECONDS:
                other.unlink()
