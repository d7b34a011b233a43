"""Loads the scenarios and settings that an e2e command's arguments select."""

import os
import secrets
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from viber_gh.errors import BadInput
from viber_gh.formats.runs.of_branch import spec_of
from viber_gh.jobs.context import Context
from viber_gh.jobs.e2e.bindings.binding import manual_reason
from viber_gh.jobs.e2e.bindings.store import BindingStore
from viber_gh.jobs.e2e.project import Language, Project
from viber_gh.jobs.e2e.read import exports, suites
from viber_gh.jobs.e2e.scenario import PassedOver, Suite
from viber_gh.jobs.e2e.steps import phrases
from viber_gh.jobs.e2e.testfiles import TestFolder
from viber_gh.system import extras, files
from viber_gh.text import redact

_RUN_FILES = ("qa.e2e.md", "qa.md")


@dataclass(frozen=True)
class ScenarioSelection:
    """The arguments that the e2e commands share. Paths are relative to the context's folder."""

    paths: tuple[Path, ...] = ()
    every: bool = False
    base_url: str = ""
    out: Path | None = None
    language: Language | None = None

    def as_arguments(self) -> list[str]:
        """Return the arguments with which the next command finds the same scenarios and tests."""
        arguments = [str(path) for path in self.paths]
        if self.every:
            arguments.append("--all")
        if self.out:
            arguments += ["--out", str(self.out)]
        if self.language:
            arguments += ["--lang", self.language]
        return arguments


def load_project(ctx: Context, selection: ScenarioSelection) -> Project:
    """Read the project, and keep the files that hold scenarios. A file that is named must hold one."""
    extras.require("e2e")
    project = read_project(ctx, selection)
    named = {files.relative(ctx.folder / each, ctx.root): each for each in selection.paths}
    for suite in project.suites:
        if suite.error:
            ctx.user.warn(f"{suite.error} That file is passed over.")
        elif not suite.scenarios and suite.source in named:
            remedy = "Give each a heading, with `Steps:` and `Expected results:` lists under it."
            if suite.source.lower().endswith(exports.ENDINGS):
                remedy = "Give each a title and steps, as docs/e2e-documents.md shows."
            raise BadInput(f"{named[suite.source]} holds no scenario.", remedy)
    if not project.scenarios:
        where = ", ".join(files.relative(ctx.folder / each, ctx.folder) for each in _sources(ctx, selection))
        raise BadInput(f"There is no scenario in {where}.", "Write one there, as docs/e2e.md shows.")
    found = [_as_bound(each, project.bindings) for each in project.suites if each.scenarios]
    if not selection.every:
        return replace(project, suites=found)
    # A run that was archived before it had any test needs none now.
    tests, archive = TestFolder(project), ctx.conventions.archive
    current = [
        each
        for each in found
        if not each.source.startswith(f"{archive}/") or any(map(tests.of, each.scenarios))
    ]
    return replace(project, suites=current)


def read_project(ctx: Context, selection: ScenarioSelection) -> Project:
    """Read the selected scenario files, the phrases and the settings."""
    if selection.paths and selection.every:
        raise BadInput("Both files and --all are given.", "Keep one.")
    root, config = ctx.root, ctx.config.e2e
    found = suites.find(root, ctx.folder, _sources(ctx, selection))
    out = ctx.folder / selection.out if selection.out else files.inside(root, root / config.tests)
    project = Project(
        root=root,
        config=config,
        suites=found,
        phrases=phrases.load(files.inside(root, root / config.phrases), config.phrases),
        out=out,
        bindings=BindingStore(root, out),
        language=selection.language or config.lang or _language_in(out),
        base_url=selection.base_url,
        environment=_environment(config.throwaway_passwords),
    )
    tests = TestFolder(project)
    return replace(project, suites=[_as_tested(each, tests) for each in found])


def _as_bound(suite: Suite, store: BindingStore) -> Suite:
    """Make manual each scenario that a browser was found unable to do."""
    scenarios = [
        replace(each, manual=each.manual or manual_reason(each, store.of(each))) for each in suite.scenarios
    ]
    return replace(suite, scenarios=scenarios)


def _as_tested(suite: Suite, tests: TestFolder) -> Suite:
    """Keep reading a file as a test plan while a test that was made from that reading is up to date."""
    if not suite.as_plan:
        return suite
    kept = {(each.id, tests.digest(each)) for each in suite.scenarios}
    if all(tests.staleness(each) or (each.id, tests.digest(each)) in kept for each in suite.as_plan):
        return suite
    reason = "This file is read as a test plan until you delete the tests that were made from that reading."
    return replace(suite, scenarios=suite.as_plan, passed_over=[PassedOver(1, "", reason)])


def _sources(ctx: Context, selection: ScenarioSelection) -> Sequence[Path]:
    return selection.paths or (_all_sources(ctx) if selection.every else _default_sources(ctx))


def _all_sources(ctx: Context) -> list[Path]:
    """List the project's scenario folder, and the `qa.e2e.md` of every run."""
    folder, homes = ctx.root / ctx.config.e2e.scenarios, (ctx.conventions.archive, ctx.conventions.runs)
    of_runs = sorted(path for home in homes for path in (ctx.root / home).glob("*/qa.e2e.md"))
    return of_runs if of_runs and not folder.exists() else [folder, *of_runs]


def _default_sources(ctx: Context) -> list[Path]:
    """Choose the current run's scenarios, or else the project's scenario folder."""
    run, folder = _current_run(ctx), ctx.config.e2e.scenarios
    candidates = [run / name for name in _RUN_FILES] if run else []
    for path in (*candidates, ctx.root / folder):
        if path.exists():
            return [path]
    raise BadInput(f"There is no open run with scenarios, and no folder {folder}/.", "Name a scenario file.")


def _current_run(ctx: Context) -> Path | None:
    """Find the folder of the branch's run, or else of the newest open run that has scenarios."""
    if ctx.branch and (spec := spec_of(ctx.root, ctx.conventions, ctx.branch, ())):
        return (ctx.root / spec.path).parent
    runs = ctx.root / ctx.conventions.runs
    return max((path.parent for name in _RUN_FILES for path in runs.glob(f"*/{name}")), default=None)


def _language_in(folder: Path) -> Language:
    has_only_ts = any(folder.glob("*.spec.ts")) and not any(folder.glob("test_*.py"))
    return "ts" if has_only_ts else "python"


def _environment(password_variables: Sequence[str]) -> dict[str, str]:
    """Copy our environment, and invent each password that it lacks, so that a workflow needs no secret."""
    environment = dict(os.environ)
    for variable in password_variables:
        password = environment.setdefault(variable, f"Aa1-{secrets.token_hex(12)}")
        redact.remember(password, expires=True)
    return environment
