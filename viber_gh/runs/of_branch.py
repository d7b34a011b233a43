"""Finds the spec that a branch carries."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from viber_gh import files, markdown
from viber_gh.conventions import Conventions, settings

_SIZE_LIMIT = 2_000_000


@dataclass(frozen=True)
class Spec:
    path: str
    title: str
    issue: str
    """A URL or a number, as written."""
    work: str
    sections: dict[str, str]
    """By heading, in lower case."""


def spec_of(root: Path, conventions: Conventions, branch: str, changed_paths: Iterable[str]) -> Spec | None:
    """The open run that names the branch, else the newest run whose spec the branch changes."""
    plans = sorted((root / conventions.runs).glob("*/plan.md"))
    named = [plan.parent for plan in plans if header_of(_text(root, plan)).get("branch") == branch]
    homes = (Path(conventions.runs), Path(conventions.archive))
    touched = (Path(path) for path in changed_paths if path.endswith("/spec.md"))
    folders = named or [root / path.parent for path in touched if path.parent.parent in homes]
    return _read(root, max(folders, key=lambda folder: folder.name)) if folders else None


def _text(root: Path, path: Path) -> str:
    return (files.is_inside(root, path) and files.read_text(path, limit=_SIZE_LIMIT)) or ""


def _split(text: str) -> tuple[str, str]:
    header, found, rest = text.removeprefix("---\n").partition("\n---\n")
    return (header, rest) if found and text.startswith("---\n") else ("", text)


def header_of(text: str) -> dict[str, str]:
    """One generation of viber has front matter, and the other has lines such as `Issue:` under the title."""
    header, rest = _split(text)
    return {keys[0]: value for keys, value in settings(f"{header}\n{rest.partition('## ')[0]}").items()}


def _read(root: Path, folder: Path) -> Spec | None:
    plan, spec = _text(root, folder / "plan.md"), _text(root, folder / "spec.md")
    if not (plan or spec):
        return None
    header, text = header_of(spec) | header_of(plan), _split(spec or plan)[1]
    lines, headings = text.split("\n"), [each for each in markdown.headings(text) if each.level <= 2]
    ends = [*(each.lines.start for each in headings[1:]), len(lines)]
    return Spec(
        path=(folder / ("spec.md" if spec else "plan.md")).relative_to(root).as_posix(),
        title=next((each.text for each in headings if each.level == 1), ""),
        issue=header.get("issue", ""),
        work=header.get("work", ""),
        sections={
            each.text.lower(): "\n".join(lines[each.lines.stop : end]).strip()
            for each, end in zip(headings, ends, strict=False)
        },
    )
