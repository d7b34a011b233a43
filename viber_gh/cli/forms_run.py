"""`viber-gh forms list`, `lint` and `parse`."""

import shlex
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from viber_gh.cli import terminal
from viber_gh.cli.given import text_of
from viber_gh.cli.session import Session
from viber_gh.cli.templates import Finder, warn_of_unreadable
from viber_gh.cli.views import findings as findings_view
from viber_gh.cli.views import forms as view
from viber_gh.errors import BadInput, ViberError
from viber_gh.formats.forms import catalog
from viber_gh.formats.forms import parse as parsing
from viber_gh.formats.forms.catalog import Catalog
from viber_gh.formats.forms.layout import with_a_field_for_each_heading
from viber_gh.formats.forms.model import Template
from viber_gh.formats.sources import Folder, OnGitHub, Source
from viber_gh.github.model import BODY_LIMIT, Repo
from viber_gh.text.findings import LintResult


def _existing(finder: Finder) -> Repo:
    """A repository that is not there would otherwise look like one with no templates."""
    from viber_gh.github.reads.repos import read_repository

    return read_repository(finder.client, finder.target.repo).repo


def _own_source(session: Session, finder: Finder) -> Source:
    return Folder(session.root) if finder.is_here else OnGitHub(finder.client, _existing(finder))


def list_templates(session: Session, name: str | None) -> int:
    with Finder(session) as finder:
        issues = finder.find(catalog.issue_templates, lambda: _existing(finder), may_be_offline=True)
        pulls = catalog.pull_templates(_own_source(session, finder))
    pulls.templates = list(map(with_a_field_for_each_heading, pulls.templates))
    if name:
        both = replace(issues, templates=issues.templates + pulls.templates)
        chosen = both.named(name)
        for each in (issues, pulls):
            each.templates = [template for template in each.templates if template is chosen]
    for each in (issues, pulls):
        warn_of_unreadable(each)
    view.listing(issues, pulls, session.as_json, with_fields=bool(name))
    if first := next(iter(issues.templates), None):
        step = "issue-create" if name else "forms list"
        where = f" -R {shlex.quote(session.repo)}" if session.repo else ""
        terminal.note(f"Next: viber-gh {step}{where} --template={shlex.quote(first.file)}")
    return 0


def lint(session: Session, paths: Sequence[str]) -> int:
    if paths:
        catalogs = [each for path in paths for each in _at(Path(path))]
    else:
        with Finder(session) as finder:
            source = _own_source(session, finder)
            catalogs = [catalog.issue_templates(source), catalog.pull_templates(source)]
    findings = [each for found in catalogs for each in (*found.findings, *found.shared_names())]
    count = sum(len(each.paths) for each in catalogs)
    result = LintResult(findings, count, "file", "viber-gh issue-create")
    findings_view.show(result, as_json=session.as_json)
    return result.exit_code


def _at(path: Path) -> Iterator[Catalog]:
    if not path.exists():
        raise BadInput(f"There is no file {path}.", "Give a template, or a folder that holds some.")
    path = path.parent if path.name == ".github" else path
    root = path if path.is_dir() else path.parent
    source = Folder(root)
    if path.is_dir() and (path / ".github").is_dir():
        found = [catalog.issue_templates(source), catalog.pull_templates(source)]
    elif path.is_dir():
        names = sorted(name for name in source.names("") if name.lower().endswith((".yml", ".yaml", ".md")))
        found = [catalog.of_files(source, names)]
    else:
        found = [catalog.of_files(source, [path.name])]
    for each in found:
        each.findings = [replace(one, path=(root / one.path).as_posix()) for one in each.findings]
        each.templates = [replace(one, path=(root / one.path).as_posix()) for one in each.templates]
        yield each


def parse(session: Session, reference: str | None, text: str | None, name: str | None) -> int:
    if (reference is None) == (text is None):
        raise BadInput("Give either an issue or --text.", "For example: viber-gh forms parse 12")
    with Finder(session, reference) as finder:
        if text is not None:
            body, title, labels = text_of(text, 4 * BODY_LIMIT), "", tuple[str, ...]()
            home = None
        else:
            home, body, title, labels = _issue(finder)
        if name and Path(name).is_file():
            found, name = next(_at(Path(name))), Path(name).name
        else:
            found = finder.find(
                catalog.issue_templates, lambda: home or _existing(finder), may_be_offline=True
            )
    if name:
        readings = [parsing.parse(found.named(name), body)]
    else:
        warn_of_unreadable(found)
        readings = parsing.recognise(found.templates, body, title, labels)
    if not readings:
        raise ViberError(f"This text fits no form in {found.source}.", _remedy(found.templates))
    if others := [each.template for each in readings[1:]]:
        terminal.warn(f"It fits {catalog.listed(others)} just as well. To choose, add --template.")
    view.parsed(readings[0], session.as_json)
    if reference and not session.as_json:
        terminal.note(f"Next, check it against the code: viber-gh triage {shlex.quote(reference)}")
    return 0


def _issue(finder: Finder) -> tuple[Repo, str, str, tuple[str, ...]]:
    from viber_gh.github.reads.repos import read_record
    from viber_gh.jobs.issue_create.create import tracker_of

    repo, number = tracker_of(finder.client, finder.target).repo, finder.target.number or 0
    if not (record := read_record(finder.client, repo, number)) or record.is_pull:
        raise BadInput(
            f"{repo} has no issue #{number}.", "Check the number, or name another repository with --repo."
        )
    return repo, record.body, record.title, record.labels


def _remedy(templates: Sequence[Template]) -> str:
    forms = catalog.listed(each for each in templates if each.kind == "form")
    return f"To parse it anyway, add --template with one of: {forms}." if forms else "There are no forms."
