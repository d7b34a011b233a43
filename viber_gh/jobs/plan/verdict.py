"""Reads a reviewing agent's verdict, and checks that its findings cite lines that exist."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from viber_gh.git.snapshot import CommitTree
from viber_gh.text import escape

# Agents answer in Markdown, and like to set a label in bold or a place as code.
_VERDICT = re.compile(r"^[#*_` ]*VERDICT[*_`]*:[*_` ]*(\S.*)$", re.IGNORECASE | re.MULTILINE)
_ANSWER = re.compile(r"(PASS|FAIL)(?:ED)?\b(?! or\b|\s*[|/])", re.IGNORECASE)
_FINDING = re.compile(
    r"^ {0,3}(?:[-*+•]|\d+[.)])? *[*_\[]*(Blocking|Minor)\b[*_\]:]*(.*)$", re.IGNORECASE | re.MULTILINE
)
_PLACE = re.compile(
    r"[\s:–—-]*(?:\[\w+\] )?[`*]*(?P<path>[^`:*]+):L?(?P<line>\d{1,9})"
    r"(?:[-–]L?(?P<last>\d{1,9}))?(?::\d+)?[`*]*(?P<text>.*)"
)
_TEXT_LIMIT = 600


class Unusable(ValueError):
    """A review that cannot be relied on. Its message says why."""


@dataclass(frozen=True)
class ReviewFinding:
    """A fault that the reviewer found, at a line that exists."""

    is_blocking: bool
    path: str
    line: int
    text: str

    def __str__(self) -> str:
        return f"{self.path}:{self.line} - {self.text}"

    def to_json(self) -> dict[str, object]:
        return {"blocking": self.is_blocking, "file": self.path, "line": self.line, "text": self.text}


def read(output: str, new: CommitTree, old: CommitTree) -> list[ReviewFinding]:
    """Return the findings of a review of the change from `old` to `new`, or raise `Unusable`.

    Some agents repeat their prompt. That ends with a placeholder for the verdict, so only the last counts.
    """
    verdicts = list(_VERDICT.finditer(output))
    if not verdicts or not (answer := _ANSWER.match(verdicts[-1][1])):
        raise Unusable("The reviewer gave no verdict.")
    start = verdicts[-2].end() if len(verdicts) > 1 else 0
    lines = _FINDING.findall(output[start:])
    findings = [_finding(kind, rest, new, old) for kind, rest in lines if not _is_empty(rest)]
    if answer[1].upper() == "FAIL" and not any(each.is_blocking for each in findings):
        raise Unusable("The reviewer's verdict is FAIL, and it names no blocking finding.")
    return list(dict.fromkeys(findings))


def _is_empty(rest: str) -> bool:
    """Tell whether a line only heads a list, or says that there is nothing in it."""
    return bool(re.fullmatch(r"\W*(?:findings?|issues?)?\W*(?:none|n/a|0)?\W*", rest, re.IGNORECASE))


def _finding(kind: str, rest: str, new: CommitTree, old: CommitTree) -> ReviewFinding:
    if not (place := _PLACE.match(rest)) or not (text := escape.one_line(place["text"]).lstrip("-–—: ")):
        raise Unusable(
            f"A finding of the reviewer's is not `path:line - fault`: {escape.one_line(rest)[:100]}"
        )
    path = place["path"].strip().removeprefix(f"{new.directory}/").removeprefix("./")
    # A deleted file can only be cited as it was.
    tree = new if path in new.files else old
    count = len(_lines(tree, path))
    if not 1 <= int(place["line"]) <= int(place["last"] or place["line"]) <= count:
        cited = f"{path}:{place['line']}{'-' + place['last'] if place['last'] else ''}"
        raise Unusable(f"The reviewer cites {escape.one_line(cited)}, which is not there.")
    return ReviewFinding(kind.lower() == "blocking", path, int(place["line"]), text[:_TEXT_LIMIT])


def _lines(tree: CommitTree, path: str) -> Sequence[bytes]:
    # An empty file can be at fault too.
    return (tree.read([path])[path].splitlines() or [b""]) if path in tree.files else []
