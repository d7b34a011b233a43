"""Reads the archive, and writes the table in its README.md from the archived files alone."""

import posixpath
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from urllib.parse import quote

from viber_gh.formats.plans.header import header_of, title_of
from viber_gh.formats.trees import Tree
from viber_gh.jobs.spec.archive.move import INDEX, OUTCOME
from viber_gh.system.encoding import decode, encode, line_ending, lossy, without_mark
from viber_gh.text import escape, markdown

TRAIL_MARKER = "<!-- viber-gh:trail -->"
_START, _END = "<!-- viber-gh:index -->", "<!-- /viber-gh:index -->"
_HEADINGS, _RULE = "| Started | Spec | Issue | Pull request |", "|---|---|---|---|"
_ROW = re.compile(r"\|[ \d-]*+\| *+\[.*\]\([^\s/]++/(?:spec|outcome)\.md\) *+\|[^|]*+\|[^|]*+\|")
_CONFLICT = re.compile(r"([<=>|])\1{6}(?: |$)")
_ADDRESS = re.compile(r"(?:https?://[\w.:/-]+/(?:issues|pull)/|#?)(\d{1,9})", re.ASCII)
_IN_TRAIL = re.compile(r"^- (Issue|Pull request): (\S+)", re.MULTILINE)
_TASK = re.compile(r"^- (T\d+) - .*: (done|skipped|not delivered|held|todo)\b", re.MULTILINE)
_DATE = re.compile(r"\d{4}-\d\d-\d\d")


@dataclass(frozen=True)
class ArchivedRun:
    """An archived run, as its spec and its outcome describe it."""

    folder: str
    title: str
    page: str
    """The file to read first, if it has one."""
    issue: str
    pulls: tuple[str, ...]
    done: int
    total: int

    @property
    def key(self) -> str:
        return posixpath.basename(self.folder)


def outcome_title(title: str) -> str:
    return f"# Outcome: {escape.line(title)}\n"


def read_archive(tree: Tree, home: str, keys: Iterable[str]) -> list[ArchivedRun]:
    """Read those runs, oldest first. A folder with neither a spec nor an outcome is skipped."""
    folders = [f"{home}/{key}" for key in sorted(keys)]
    contents = tree.contents([f"{folder}/{name}" for folder in folders for name in ("spec.md", OUTCOME)])
    texts = {path: markdown.normalise(lossy(each)) for path, each in contents.items()}
    return [
        _archived(folder, texts.get(f"{folder}/spec.md"), texts.get(f"{folder}/{OUTCOME}", ""))
        for folder in folders
        if f"{folder}/spec.md" in texts or f"{folder}/{OUTCOME}" in texts
    ]


def _archived(folder: str, spec: str | None, outcome: str) -> ArchivedRun:
    _, marker, trail = outcome.rpartition(TRAIL_MARKER)
    named = _IN_TRAIL.findall(trail.partition("\n### ")[0]) if marker else []
    states = dict(_TASK.findall(trail))
    issue = next((value for name, value in named if name == "Issue"), None)
    return ArchivedRun(
        folder=folder,
        title=title_of(spec or "") or title_of(outcome) or posixpath.basename(folder),
        page=OUTCOME if spec is None else "spec.md",
        issue=issue or header_of(spec or "").get("issue", ""),
        pulls=tuple(value for name, value in named if name != "Issue"),
        done=sum(state == "done" for state in states.values()),
        total=len(states),
    )


def _reference(address: str) -> str:
    if not (match := _ADDRESS.fullmatch(address)):
        return ""
    return f"[#{match[1]}]({address})" if "/" in address else f"#{match[1]}"


def table(archive: Sequence[ArchivedRun]) -> str:
    rows = [_HEADINGS, _RULE]
    for each in reversed(archive):
        link = f"[{escape.cell(each.title)}]({quote(each.key, errors='surrogateescape')}/{each.page})"
        date = match[0] if (match := _DATE.match(each.key)) else ""
        pulls = ", ".join(filter(None, map(_reference, each.pulls)))
        rows.append(f"| {date} | {link} | {_reference(each.issue)} | {pulls} |")
    return "\n".join(rows)


def rebuilt(tree: Tree, home: str) -> bytes | None:
    """Return the content that the index should have, or None if it is up to date."""
    old = tree.read(f"{home}/{INDEX}") or b""
    archive = read_archive(tree, home, tree.names(home))
    new = with_table(old, table(archive)) if archive or old else old
    return new if new != old else None


def with_table(readme: bytes, rows: str) -> bytes:
    """Put the table into the README. What a person wrote stays, but a merge conflict in the table goes."""
    text, ours = decode(readme), f"{_START}\n{rows}\n\n{_END}\n"
    lines = markdown.LINE.findall(text)
    bare = [without_mark(line).strip(" \t\r\n") for line in lines]
    if _START not in bare:
        return encode(markdown.appended(text or "# Specs\n", ours))
    start = bare.index(_START)
    end = max((place + 1 for place in range(start, len(bare)) if bare[place] == _END), default=len(bare))
    has_conflict = any(line.startswith("<<<<<<<") for line in bare[start:end])

    def is_ours(place: int) -> bool:
        # A formatter may have padded the cells.
        above, row = (re.sub(r"[ -]", "", bare[each]) for each in (place - 1, place))
        is_head = _HEADINGS.replace(" ", "") == (above if row == "|||||" else row)
        is_conflict = has_conflict and bool(_CONFLICT.match(bare[place]))
        return is_head or is_conflict or bare[place] in (_START, _END) or bool(_ROW.fullmatch(bare[place]))

    theirs = "".join(lines[place] for place in range(start, end) if not is_ours(place)).strip("\r\n")
    ending = line_ending(text)
    kept = f"{ending}{theirs}{ending}" if theirs.strip() else ""
    return encode("".join([*lines[:start], ours.replace("\n", ending), kept, *lines[end:]]))
