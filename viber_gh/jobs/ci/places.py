"""Finds the files and lines that an excerpt names, and keeps those that the repository has."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from viber_gh.jobs.ci.code import Code
from viber_gh.jobs.ci.logs import secrets
from viber_gh.jobs.ci.logs.marks import LIBRARY_PATH, Mark, without_wrapper
from viber_gh.jobs.ci.logs.model import RUNNER_ERROR, Line
from viber_gh.text import traces

MOST_PLACES = 20
_FILE = re.compile(r"(?<![\w./\\-])[\w@./\\-]*\w\.[A-Za-z]\w{0,7}(?![\w(/\\-]|\.\w)")
_ADDRESS = re.compile(r"https?://\S+")
_INSTALLED = re.compile(r".*/(?:site|dist)-packages/(.+/.+)")
_SAYS_NOTHING = (Mark.PASS, Mark.EXIT, Mark.FILLER)
_NAMES_A_FILE = (Mark.VERDICT, Mark.ERROR)


@dataclass(frozen=True)
class Place:
    """A file, and perhaps a line of it."""

    path: str
    line: int | None

    def __str__(self) -> str:
        return f"{self.path}:{self.line}" if self.line else self.path


def places_in(lines: Sequence[Line], code: Code | None) -> list[Place]:
    """List the places in the order of the log. With no code to check them against, they are as spelled."""
    telling = [each for each in lines if each.mark not in _SAYS_NOTHING]
    # Warnings are the failure only where nothing else is.
    found = _checked([each for each in telling if each.mark is not Mark.WARNING], code)
    places = found or _checked(telling, code)
    with_lines = {each.path for each in places if each.line}
    return [each for each in places if each.line or each.path not in with_lines]


def path_in(spelled: str, code: Code) -> str | None:
    """Find the one file of the repository that a runner's path stands for."""
    spelled = re.sub(r"^(?:\.\.?/)+", "", spelled.replace("\\", "/"))
    if installed := _INSTALLED.fullmatch(spelled):
        spelled = installed[1]  # The project may have been installed before it was tested.
    elif LIBRARY_PATH.search(spelled):
        return None
    if spelled in code.files:
        return spelled
    candidates, _ = code.paths.ending_like(spelled)
    # The runner's path has its workspace before ours, or starts in a folder below our root.
    whole = [each for each in candidates if spelled.endswith(f"/{each}")]
    fitting = whole or [each for each in candidates if each.endswith(f"/{spelled}")]
    return fitting[0] if len(fitting) == 1 else None


def _checked(lines: Sequence[Line], code: Code | None) -> list[Place]:
    places: dict[Place, None] = {}
    for spelled in dict.fromkeys(each for line in lines for each in _spelled_in(line)):
        if place := _found(spelled, code):
            places[place] = None
        if len(places) == MOST_PLACES:
            break
    return list(places)


def _found(spelled: Place, code: Code | None) -> Place | None:
    if code is None:
        is_a_file = (spelled.line or "/" in spelled.path) and not LIBRARY_PATH.search(spelled.path)
        return spelled if is_a_file else None
    if not (path := path_in(spelled.path, code)):
        return None
    text = code.text(path) if spelled.line else None
    has_line = text is not None and (spelled.line or 0) <= text.count("\n") + 1
    return Place(path, spelled.line if has_line else None)


def _spelled_in(line: Line) -> Iterator[Place]:
    # Some compilers put the line and the column in brackets, as in `A.java:[8,3]`.
    body = without_wrapper(secrets.cleaned(line.text.removeprefix(RUNNER_ERROR))).replace(":[", ":")
    if frames := traces.frames(body):
        yield Place(frames[0].path, frames[0].line)
    elif line.mark in _NAMES_A_FILE or (_FILE.fullmatch(body.rpartition(" ")[2]) and body.count(" ") <= 2):
        # Formatters list files, each alone on its line or after a word or two.
        yield from (Place(each, None) for each in _FILE.findall(_ADDRESS.sub("", body)))
