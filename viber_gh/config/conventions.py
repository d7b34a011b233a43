"""A team's titles, folders and branches: from our config, else from viber's `.claude/viber.yml`."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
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
    """A kind of branch."""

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
    viber, usual = settings(vibers_config), Conventions()
    ours = (
        [
            Work(key, each.name, each.base, each.target or each.base)
            for key, each in config.branching.work.items()
        ]
        if config
        else []
    )

    def folder(key: str, default: str) -> str:
        name = viber.get(("directories", key), "")
        return f"docs/{name}" if _FOLDER.fullmatch(name) else default

    runs = (config and config.specs.runs) or folder("runs", usual.runs)
    archive = (config and config.specs.archive) or folder("specifications", usual.archive)
    if f"{archive}/".startswith(f"{runs}/"):
        raise BadInput(
            f"The archive, {archive}, lies in the folder of open runs.", "Give each its own folder."
        )
    mode = (config and config.branching.mode) or viber.get(("branching", "mode"), "")
    return Conventions(
        issue_title=(config and config.issues.title)
        or viber.get(("github", "issue-title"))
        or usual.issue_title,
        pull_title=(config and config.pulls.title) or viber.get(("github", "pr-title")) or usual.pull_title,
        runs=runs,
        archive=archive,
        needs_branch=mode.lower() == "required",
        work_by_issue_type={
            keys[-1]: value.lower()
            for keys, value in viber.items()
            if keys[:-1] == ("branching", "issue-type-mappings")
        },
        work=tuple(ours or _vibers_work(viber)),
    )


def archive_named_in(configs: Iterable[str]) -> str:
    """For a job that only looks at the archive, and should not wait for the config to be validated."""
    for found in map(settings, configs):
        if ours := found.get(("specs", "archive")):
            return ours.removeprefix("./").strip("/")
        if _FOLDER.fullmatch(vibers := found.get(("directories", "specifications"), "")):
            return f"docs/{vibers}"
    return Conventions.archive


def settings(text: str) -> dict[tuple[str, ...], str]:
    """As viber reads its files: line by line, so that `{summary}` needs no quotes, and the first key wins."""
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
    """A placeholder with no value takes its brackets with it: `[{issue-number}] {summary}`."""
    for name in _PLACEHOLDER.findall(pattern):
        if name not in values:
            known = ", ".join(f"{{{each}}}" for each in values)
            raise BadInput(f"The title pattern `{pattern}` has an unknown `{{{name}}}`.", f"Use: {known}.")
        if not values[name]:
            hole = rf"#?\{{{name}\}}"
            pattern = re.sub(rf"\[{hole}\]|\({hole}\)|{hole}", "", pattern).strip().lstrip(":- ")
    return _PLACEHOLDER.sub(lambda match: values[match[1]], pattern).strip()
