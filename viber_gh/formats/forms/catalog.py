"""Finds templates where GitHub looks for them. A broken file is reported, and hides no other."""

import difflib
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from pathlib import PurePosixPath
from posixpath import join

from viber_gh.errors import BadInput
from viber_gh.formats.forms import read
from viber_gh.formats.forms.lint import Linter
from viber_gh.formats.forms.model import Chooser, Template, folded
from viber_gh.formats.sources import Source
from viber_gh.system import encoding
from viber_gh.text import yamltree
from viber_gh.text.findings import Finding

_PLACES = (".github", "", "docs")
_ISSUES = "issue_template"
_PULLS = "pull_request_template"
_FORM_ENDINGS = (".yml", ".yaml")
_FILE_LIMIT = 200
_TEMPLATE_PATH = re.compile(
    rf"\.github/{_ISSUES}/[^/]+\.(?:ya?ml|md)|(?:\.github/|docs/)?{_PULLS}/[^/]+\.ya?ml", re.IGNORECASE
)


@dataclass
class Catalog:
    """The templates that were found in one source, with what is wrong in their files."""

    source: str
    templates: list[Template] = field(default_factory=list)
    chooser: Chooser = field(default_factory=Chooser)
    paths: list[str] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    unreadable: list[Finding] = field(default_factory=list)

    def add(self, source: Source, path: str) -> None:
        linter = Linter(path)
        try:
            if (content := source.read(path)) is None:
                return
            self._read(encoding.strict(content, path), path, linter)
        except BadInput as error:
            line, problem = 1, f"{error.cause.removeprefix(path).removeprefix(':1:').strip()} {error.remedy}"
            if isinstance(error, yamltree.BadYaml):
                line, problem = error.line, f"{error.problem} {error.remedy}"
            errors = [each for each in linter.findings if each.level == "error"]
            if not errors:
                errors = [Finding(path, line, "error", problem)]
                linter.findings += errors
            self.unreadable.append(errors[0])
        self.paths.append(path)
        self.findings += sorted(dict.fromkeys(linter.findings), key=lambda each: each.line)

    def _read(self, text: str, path: str, linter: Linter) -> None:
        file = PurePosixPath(path.lower())
        if file.suffix not in _FORM_ENDINGS:
            settings, body = read.front_matter(text, path)
            if file.parent.name == _ISSUES or (settings and _PULLS not in str(file)):
                linter.markdown_template(settings)
            self.templates.append(read.markdown_template(settings, body, path))
        elif file.stem == "config":
            linter.chooser(document := yamltree.load(text, path))
            self.chooser = read.chooser(document)
        else:
            linter.form(document := yamltree.load(text, path))
            self.templates.append(read.form(document, path))

    def named(self, name: str) -> Template:
        """Find a template by the name of its file, else by its own name."""
        ways: list[Callable[[Template], bool]] = [
            lambda each: name.removeprefix("./") in (each.file, each.path),
            lambda each: folded(name) in (folded(each.file), folded(each.path)),
            lambda each: folded(name) == folded(each.name),
            lambda each: _words(name) in (_words(each.name), _words(PurePosixPath(each.path).stem)),
        ]
        for broken in self.unreadable:
            if folded(name) in (folded(broken.path), folded(PurePosixPath(broken.path).name)):
                raise BadInput(str(broken), "Mend that, or choose another template.")
        for fits in ways:
            found = list(filter(fits, self.templates))
            # GitHub shows a form in place of a Markdown template of the same name.
            if len(found := [each for each in found if each.kind == "form"] or found) > 1:
                raise BadInput(f"Several templates are called `{name}`.", f"Give one of: {listed(found)}.")
            if found:
                return found[0]
        near = difflib.get_close_matches(name, [each.file for each in self.templates], n=1)
        remedy = f"Did you mean {near[0]}?" if near else f"There are: {listed(self.templates) or 'none'}."
        raise BadInput(f"There is no template `{name}` in {self.source}.", remedy)

    def report_unreadable(self, warn: Callable[[str], None]) -> None:
        for finding in self.unreadable:
            warn(f"Skipped {finding}")

    def shared_names(self) -> Iterator[Finding]:
        first: dict[str, Template] = {}
        for each in self.templates:
            if (other := first.setdefault(each.name, each)) is not each:
                yield Finding(each.path, 1, "warning", f"{other.file} has the same name, `{each.name}`.")


def listed(templates: Iterable[Template]) -> str:
    return ", ".join(each.file for each in templates)


def _words(name: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", folded(name))) or name


def is_linted(path: str) -> bool:
    return bool(_TEMPLATE_PATH.fullmatch(path))


def is_default(template: Template) -> bool:
    """Tell whether GitHub puts this template into every new pull request."""
    return PurePosixPath(template.path).stem.lower() == _PULLS and template.kind == "markdown"


def of_files(source: Source, paths: Iterable[str]) -> Catalog:
    catalog = Catalog(source.name)
    for count, path in enumerate(paths):
        if count == _FILE_LIMIT:
            raise BadInput(f"There are more than {_FILE_LIMIT} templates in {source.name}.", "Remove some.")
        catalog.add(source, path)
    return catalog


def issue_templates(*sources: Source) -> Catalog:
    """Read the first source that has issue templates. Even a lone `config.yml` counts, as on GitHub."""
    return _first(sources, _ISSUES)


def pull_templates(*sources: Source) -> Catalog:
    """Read the first source that has pull request templates."""
    return _first(sources, _PULLS)


def _first(sources: Iterable[Source], stem: str) -> Catalog:
    catalogs = []
    for source in sources:
        catalogs.append(of_files(source, _paths(source, stem)))
        if catalogs[-1].paths:
            return catalogs[-1]
    return catalogs[0]


def _paths(source: Source, stem: str) -> list[str]:
    """List the templates in a folder called `stem`, and the single file of that name."""
    places = _PLACES if stem == _PULLS else (".github",)
    endings = (*_FORM_ENDINGS, ".md", ".txt") if stem == _PULLS else (*_FORM_ENDINGS, ".md")
    names = cache(lambda folder: sorted(source.names(folder), key=lambda name: (name.lower(), name)))
    folders = [join(place, name) for place in places for name in names(place) if name.lower() == stem]
    several = [
        join(folder, name) for folder in folders for name in names(folder) if name.lower().endswith(endings)
    ]
    spellings = (f"{stem}.md", f"{stem}.txt", stem)
    singles = (join(place, name) for place in _PLACES for name in names(place) if name.lower() in spellings)
    single = next(([path] for path in singles if path not in folders or not names(path)), [])
    return single + several if stem == _PULLS else several + single
