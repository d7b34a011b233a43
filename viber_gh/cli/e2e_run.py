"""`viber-gh e2e generate`, `run` and `check`."""

import os
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from viber_gh.cli import terminal
from viber_gh.cli.session import Session
from viber_gh.cli.views import e2e as view
from viber_gh.errors import BadInput
from viber_gh.formats.runs.of_branch import spec_of
from viber_gh.jobs.e2e import app, automation, report, runner, settings
from viber_gh.jobs.e2e.results import all_is_well
from viber_gh.jobs.e2e.settings import Language, Project
from viber_gh.jobs.e2e.testfiles import TestFolder
from viber_gh.system import extras, files


@dataclass(frozen=True)
class Options:
    paths: tuple[Path, ...]
    every: bool
    base_url: str
    out: Path | None
    language: Language | None
    workers: int | None = None
    report: Path | None = None
    force: bool = False
    accept_edits: bool = False
    no_confirm: bool = False
    no_model: bool = False

    @property
    def scope(self) -> list[str]:
        """The arguments with which the next command finds the same scenarios and tests."""
        named = {"--out": self.out, "--lang": self.language}
        flags = (part for flag, value in named.items() if value for part in (flag, str(value)))
        return [*map(str, self.paths), *["--all"] * self.every, *flags]


def _project(session: Session, options: Options) -> Project:
    extras.require("e2e")
    if options.paths and options.every:
        raise BadInput("Both files and --all are given.", "Keep one.")
    root, config, conventions = session.root, session.config.e2e, session.conventions
    branch = session.checkout.branch if session.checkout else None
    spec = spec_of(root, conventions, branch, ()) if branch and not options.paths else None
    run_folder = (root / spec.path).parent if spec else None
    named = options.paths or settings.usual_sources(
        root, config, conventions, run_folder, every=options.every
    )
    app.invent_passwords(config.throwaway_passwords)
    project = settings.load(
        root,
        config,
        named or [root / config.scenarios],
        out=options.out,
        language=options.language,
        base_url=options.base_url,
    )
    if not options.every:
        return project
    # A run that was archived before any test was generated is history.
    folder = TestFolder(project)
    live = (
        each
        for each in project.suites
        if not each.source.startswith(f"{conventions.archive}/") or any(map(folder.of, each.scenarios))
    )
    return replace(project, suites=list(live))


def generate(session: Session, **flags: Any) -> int:
    project = _project(session, options := Options(**flags))

    from viber_gh.jobs.e2e import generate as job
    from viber_gh.jobs.e2e.steps.advice import Adviser

    models = session.config.models
    model = None if options.no_model else models.smart or models.any
    wishes = job.GenerateOptions(
        options.force,
        options.accept_edits,
        session.dry_run,
        Adviser(model, session.model_timeout) if model else None,
    )
    results = job.generate(project, wishes, terminal.note, view.progress)
    is_run = not session.dry_run and not options.no_confirm
    if is_run:
        tested = [each.scenario for each in results if each.status in ("passed", "failed")]
        job.confirmed(
            results, runner.run(project, tested, options.workers or project.config.workers, terminal.note)
        )
    for suite in () if session.dry_run else project.suites:
        # A test that was neither walked nor run has nothing new to say.
        known = [
            each
            for each in results
            if each.scenario.source == suite.source and (is_run or each.steps or not each.file)
        ]
        if suite.keeps_automation:
            automation.update(project.root / suite.source, known, project.root)
    view.generated(results, project, session, is_run=is_run)
    view.outdated(TestFolder(project).outdated(), options.scope)
    return int(not all_is_well(results))


def run(session: Session, **flags: Any) -> int:
    project = _project(session, options := Options(**flags))
    if session.dry_run:
        raise BadInput(
            "Running tests changes the app, so there is no dry run of it.", "Try: viber-gh e2e check"
        )
    scenarios = [each for suite in project.suites for each in suite.scenarios]
    results = runner.run(project, scenarios, options.workers or project.config.workers, terminal.note)
    if not options.report:
        files.hide_scratch_from_git(project.root)
    page, junit = report.write(
        options.report or files.inside(project.root, project.root / settings.SCRATCH), results
    )
    view.ran(results, page, junit, session.as_json)
    view.outdated(TestFolder(project).outdated(), options.scope)
    if os.environ.get("GITHUB_ACTIONS") == "true":
        from viber_gh.action import runner as workflow
        from viber_gh.jobs.e2e import summary

        brief = summary.Summary.of(results)
        workflow.write_summary(os.environ, f"{summary.text(brief, None, None, None)}\n")
        workflow.write_outputs(os.environ, {"e2e-results": brief.model_dump()})
    return int(not all_is_well(results))


def check(session: Session, **flags: Any) -> int:
    folder = TestFolder(project := _project(session, options := Options(**flags)))
    scenarios = [each for suite in project.suites for each in suite.scenarios]
    stale = [(each, reason) for each in scenarios if not each.manual and (reason := folder.staleness(each))]
    orphans = [project.shown(each.path) for each in folder.orphans()]
    view.checked(len(scenarios), stale, orphans, folder.outdated(), options.scope, session.as_json)
    view.outdated(folder.outdated(), options.scope)
    return int(bool(stale or orphans))
