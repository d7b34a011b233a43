"""A team's titles, folders and branches: from our config, else from viber's `.claude/viber.yml`."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from viber_gh.errors import BadInput
from viber_gh.system import files

if TYPE_CHECKING:
    from viber_gh.config.schema import Config

VIBER_CONFIG = Path(".claude", "viber.yml")
TEST_FILE = re.compile(
    r"(?:^|/)(?:tests?|__tests__|e2e|spec|testdata)/|(?:^|/)test_[^/]*$|[._](?:test|spec)\.\w+$|Tests?\.\w+$"
)
_SETTING = re.compile(r"""(\s*)([\w.-]+)\s*:\s*(?:"(.*?)"|'((?:[^']|'')*)'|(.*?))(?:(?<!\S)#.*|\s+#.*)?""")
_FOLDER = re.compile(r"(?!\.\.?$)[\w.-]+", re.ASCII)
_PLACEHOLDER = re.compile(r"\{([\w-]+)\}")
_IN_BRANCH_NAMES = {"type": "(?P<type>fix|feature)", "issue-number": r"(?P<issue>\d{1,9})"}


@dataclass(frozen=True)
class Work:
    """A kind of branch, with the pattern of its name."""

    key: str
    name: str
    base: str
    target: str

    def match(self, branch: str) -> re.Match[str] | None:
        special = dict(_IN_BRANCH_NAMES)
        parts = re.split(r"(\{[\w-]+\}|\*)", self.name)
        pieces = (special.pop(part[1:-1], ".+") if n % 2 else re.escape(part) for n, part in enumerate(parts))
        return re.fullmatch("".join(pieces), branch)


@dataclass(frozen=True)
class Conventions:
    """How this team names its issues, pull requests, folders and branches."""

    issue_title: str = "{template-title}{summary}"
    pull_title: str = "{summary}"
    runs: str = "docs/_specs"
    archive: str = "docs/specs"
    work: tuple[Work, ...] = ()
    needs_branch: bool = False
    work_by_issue_type: Mapping[str, str] = field(default_factory=dict)


def load(root: Path, config: "Config | None") -> Conventions:
    return of(
        files.read_text(files.inside(root, root / VIBER_CONFIG), limit=files.CONFIG_LIMIT) or "", config
    )


def of(vibers_config: str, config: "Config | None") -> Conventions:
    """Merge viber's config with ours, which wins."""
    viber, usual = settings(vibers_config), Conventions()

    def folder(key: str, default: str) -> str:
        name = viber.get(("directories", key), "")
        return f"docs/{name}" if _FOLDER.fullmatch(name) else default

    found = Conventions(
        issue_title=viber.get(("github", "issue-title")) or usual.issue_title,
        pull_title=viber.get(("github", "pr-title")) or usual.pull_title,
        runs=folder("runs", usual.runs),
        archive=folder("specifications", usual.archive),
        needs_branch=viber.get(("branching", "mode"), "").lower() == "required",
        work_by_issue_type={
            keys[-1]: value.lower()
            for keys, value in viber.items()
            if keys[:-1] == ("branching", "issue-type-mappings")
        },
        work=tuple(_vibers_work(viber)),
    )
    if config:
        found = _overridden(found, config)
    if f"{found.archive}/".startswith(f"{found.runs}/"):
        raise BadInput(
            f"The archive, {found.archive}, lies in the folder of open runs.", "Give each its own folder."
        )
    return found


def _overridden(found: Conventions, config: "Config") -> Conventions:
    mode, kinds = config.branching.mode, config.branching.work.items()
    work = tuple(Work(key, each.name, each.base, each.target or each.base) for key, each in kinds)
    return replace(
        found,
        issue_title=config.issues.title or found.issue_title,
        pull_title=config.pulls.title or found.pull_title,
        runs=config.specs.runs or found.runs,
        archive=config.specs.archive or found.archive,
        needs_branch=mode == "required" if mode else found.needs_branch,
        work=work or found.work,
    )


def archive_named_in(configs: Iterable[str]) -> str:
    """Find the archive's folder without validating the config, for a job that only looks at it."""
    for found in map(settings, configs):
        if ours := found.get(("specs", "archive")):
            return ours.removeprefix("./").strip("/")
        if _FOLDER.fullmatch(vibers := found.get(("directories", "specifications"), "")):
            return f"docs/{vibers}"
    return Conventions.archive


def settings(text: str) -> dict[tuple[str, ...], str]:
    """Read a file as viber does: line by line, so `{summary}` needs no quotes, and the first key wins."""
    found: dict[tuple[str, ...], str] = {}
    parents: list[tuple[int, str]] = []
    for line in text.split("\n"):
        if match := _SETTING.fullmatch(line.rstrip()[:1000]):
            indent = len(match[1].expandtabs())
            parents = [*(each for each in parents[:10] if each[0] < indent), (indent, match[2].lower())]
            value = match[3] or (match[4] or "").replace("''", "'") or (match[5] or "").strip()
            found.setdefault(tuple(key for _, key in parents), value)
    return found


def _vibers_work(viber: Mapping[tuple[str, ...], str]) -> list[Work]:
    if viber.get(("branching", "mode"), "").lower() not in ("allowed", "required"):
        return []
    entries = (keys for keys in viber if len(keys) == 3 and keys[:2] == ("branching", "work"))
    values = (
        (keys[2], *(viber.get((*keys, key), "") for key in ("name", "base", "target"))) for keys in entries
    )
    return [Work(*each) for each in values if all(each)]


def fill(pattern: str, values: Mapping[str, str]) -> str:
    """Fill a title's pattern. An empty placeholder takes its brackets along: `[{issue-number}] {summary}`."""
    for name in _PLACEHOLDER.findall(pattern):
        if name not in values:
            known = ", ".join(f"{{{each}}}" for each in values)
            raise BadInput(f"The title pattern `{pattern}` has an unknown `{{{name}}}`.", f"Use: {known}.")
        if not values[name]:
            hole = rf"#?\{{{name}\}}"
            pattern = re.sub(rf"\[{hole}\]|\({hole}\)|{hole}", "", pattern).strip().lstrip(":- ")
    return _PLACEHOLDER.sub(lambda match: values[match[1]], pattern).strip()
