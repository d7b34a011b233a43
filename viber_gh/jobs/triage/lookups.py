"""Does the lookups that a maintainer would do next: what last changed a line, and where a name is used."""

from collections.abc import Sequence
from dataclasses import dataclass

from viber_gh.git import changes
from viber_gh.git.changes import LineOrigin
from viber_gh.git.snapshot import CommitTree
from viber_gh.jobs.triage import words
from viber_gh.jobs.triage.report import AffectedFile
from viber_gh.jobs.triage.roles import FileRole, roles_by_path

_NAMES = 2
_MOST_FILES = 40


@dataclass(frozen=True)
class NameUses:
    """The lines of source files and tests that have a name, by file."""

    name: str
    in_sources: dict[str, list[int]]
    in_tests: dict[str, list[int]]


@dataclass(frozen=True)
class Lookups:
    """What was looked up for a comment's files and for the issue's title."""

    origins: dict[str, LineOrigin]
    """By file."""
    releases: dict[str, str]
    """By commit."""
    uses: Sequence[NameUses]


def look_up(title: str, files: Sequence[AffectedFile], tree: CommitTree) -> Lookups:
    origins = {}
    for file in files:
        if file.line and file.is_line_given and (origin := changes.origin_of(tree, file.path, file.line)):
            origins[file.path] = origin
    releases = changes.releases(tree.directory, sorted({each.sha for each in origins.values()}))
    return Lookups(origins, releases, _uses(title, tree) if files else ())


def _uses(title: str, tree: CommitTree) -> list[NameUses]:
    """Find the title's names from the code, if each is in several files and yet not everywhere."""
    names = [name for name in dict.fromkeys(words.names_in(title)) if _is_identifier(name)][:_NAMES]
    roles = roles_by_path(tree) if names else {}
    found = []
    for name in names:
        lines = changes.lines_with(tree, name)
        sources = {path: each for path, each in lines.items() if roles.get(path) is FileRole.SOURCE}
        tests = {path: each for path, each in lines.items() if roles.get(path) is FileRole.TEST}
        if sources and 1 < len(sources) + len(tests) <= _MOST_FILES:
            found.append(NameUses(name, sources, tests))
    return found


def _is_identifier(name: str) -> bool:
    """Tell a name such as `parse_header` or `CartTotal` from a product's, such as `macOS` or `x86_64`."""
    parts = words.terms_of[name][:-1]
    return sum(len(part) > 2 and part.isalpha() for part in parts) > 1 and ("_" in name or len(name) > 9)
