"""Lists a repository's templates, lints them, and parses an issue back into its form's answers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from viber_gh.errors import BadInput, ViberError
from viber_gh.formats.forms import catalog, layout
from viber_gh.formats.forms.catalog import Catalog
from viber_gh.formats.forms.parse import Parsed, parse, recognise
from viber_gh.formats.sources import Folder, Source
from viber_gh.github.model import BODY_LIMIT
from viber_gh.jobs.context import Context
from viber_gh.jobs.forms.finder import TemplateFinder
from viber_gh.text.findings import Finding, LintResult

__all__ = [
    "FormsLintOptions",
    "FormsListResult",
    "FormsParseOptions",
    "TemplateFinder",
    "lint",
    "list_templates",
    "parse_issue",
]


@dataclass(frozen=True)
class FormsListResult:
    """The templates for issues and for pull requests."""

    issues: Catalog
    pulls: Catalog

    @property
    def errors(self) -> list[Finding]:
        return [each for each in (*self.issues.findings, *self.pulls.findings) if each.level == "error"]


def list_templates(ctx: Context, name: str | None) -> FormsListResult:
    """List the named template, or all. A pull request's Markdown template has a field for each heading."""
    finder = TemplateFinder(ctx)
    issues = finder.issue_templates(lambda: finder.repository.repo, may_be_offline=True)
    pulls = catalog.pull_templates(finder.own_files())
    pulls.templates = list(map(layout.with_a_field_for_each_heading, pulls.templates))
    if name:
        chosen = replace(issues, templates=issues.templates + pulls.templates).named(name)
        for found in (issues, pulls):
            found.templates = [each for each in found.templates if each is chosen]
    for found in (issues, pulls):
        found.report_unreadable(ctx.user.warn)
    return FormsListResult(issues, pulls)


@dataclass(frozen=True)
class FormsLintOptions:
    """Which files or folders to lint. Without any, the repository's templates are linted."""

    paths: Sequence[str] = ()
    source: Source | None = None
    """Where the paths are, if not on this machine. Each file is then judged on its own."""


def lint(ctx: Context, options: FormsLintOptions) -> LintResult:
    """Check templates by GitHub's rules."""
    if options.source:
        catalogs = [catalog.of_files(options.source, options.paths)]
    elif options.paths:
        catalogs = [each for path in options.paths for each in _catalogs_at(ctx, Path(path))]
    else:
        source = TemplateFinder(ctx).own_files()
        catalogs = [catalog.issue_templates(source), catalog.pull_templates(source)]
    findings: list[Finding] = []
    for found in catalogs:
        findings += found.findings
        if not options.source:
            findings += found.shared_names()
    return LintResult(findings, sum(len(each.paths) for each in catalogs), "file", "viber-gh issue-create")


def _catalogs_at(ctx: Context, path: Path) -> list[Catalog]:
    """Read the templates in a file, a folder or a repository, naming each as the user would."""
    if not (ctx.folder / path).exists():
        raise BadInput(f"There is no file {path}.", "Give a template, or a folder that holds some.")
    if path.name == ".github":
        path = path.parent
    is_folder = (ctx.folder / path).is_dir()
    root = path if is_folder else path.parent
    source = Folder(ctx.folder / root)
    if not is_folder:
        catalogs = [catalog.of_files(source, [path.name])]
    elif (source.root / ".github").is_dir():
        catalogs = [catalog.issue_templates(source), catalog.pull_templates(source)]
    else:
        names = sorted(name for name in source.names("") if name.lower().endswith((".yml", ".yaml", ".md")))
        catalogs = [catalog.of_files(source, names)]
    for found in catalogs:
        found.findings = [replace(each, path=(root / each.path).as_posix()) for each in found.findings]
        found.templates = [replace(each, path=(root / each.path).as_posix()) for each in found.templates]
    return catalogs


@dataclass(frozen=True)
class FormsParseOptions:
    """What to parse, and by which form if that should not be worked out."""

    issue: str | None = None
    read_text: Callable[[int], str] | None = None
    """Gives a body, up to a size, in place of an issue."""
    template: str | None = None


def parse_issue(ctx: Context, options: FormsParseOptions) -> Parsed:
    """Turn an issue's body, or a text, back into its form's answers."""
    if (options.issue is None) == (options.read_text is None):
        raise BadInput("Give either an issue or --text.", "For example: viber-gh forms parse 12")
    finder, name = TemplateFinder(ctx, options.issue), options.template
    if options.read_text:
        body, title, labels = options.read_text(4 * BODY_LIMIT), "", tuple[str, ...]()
    else:
        body, title, labels = _read_issue(finder)

    if name and (ctx.folder / name).is_file():
        return parse(_catalogs_at(ctx, Path(name))[0].named(Path(name).name), body)
    found = finder.issue_templates(
        lambda: finder.repository.repo if options.read_text else finder.tracker.repo, may_be_offline=True
    )
    if name:
        return parse(found.named(name), body)
    found.report_unreadable(ctx.user.warn)
    return _best_fit(ctx, found, recognise(found.templates, body, title, labels))


def _read_issue(finder: TemplateFinder) -> tuple[str, str, tuple[str, ...]]:
    """Read the issue's body, title and labels."""
    from viber_gh.github.reads.repos import read_record

    repo, number = finder.tracker.repo, finder.target.number or 0
    if not (record := read_record(finder.client, repo, number)) or record.is_pull:
        raise BadInput(
            f"{repo} has no issue #{number}.", "Check the number, or name another repository with --repo."
        )
    return record.body, record.title, record.labels


def _best_fit(ctx: Context, found: Catalog, readings: Sequence[Parsed]) -> Parsed:
    if not readings:
        forms = catalog.listed(each for each in found.templates if each.kind == "form")
        remedy = (
            f"To parse it anyway, add --template with one of: {forms}." if forms else "There are no forms."
        )
        raise ViberError(f"This text fits no form in {found.source}.", remedy)
    if others := [each.template for each in readings[1:]]:
        ctx.user.warn(f"It fits {catalog.listed(others)} just as well. To choose, add --template.")
    return readings[0]
