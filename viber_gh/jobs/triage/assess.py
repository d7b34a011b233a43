"""Judges an issue's kind and size, and what it lacks. Each verdict comes with its reason."""

import posixpath
import re
import tomllib
from collections.abc import Sequence
from functools import cache

from viber_gh.jobs.triage.clues import Clues, own_words, visible
from viber_gh.jobs.triage.report import AffectedFile, IssueKind, Size
from viber_gh.jobs.triage.words import RULES
from viber_gh.text import escape
from viber_gh.text.counts import counted

_TAG = re.compile(r"[^\w\[(【]*+(?:[\[(【]([^\])】]{1,30})[\])】]|([\w -]{1,20}?)(?:\([\w -]*\))?[:：])")
_LABEL_PREFIX = re.compile(r"^(?:kind|type|category|[tck])\s*[:/-]+\s*")
_CHECKLIST_ITEM = re.compile(r"^[ \t]*[-*] \[ \] ", re.MULTILINE)
_READ_CHARACTERS = 6000
_FEW_WORDS = 8
_SMALL_FILES = 3
_MEDIUM_FILES = 10


@cache
def _table() -> dict[str, dict[str, str]]:
    return tomllib.loads((RULES / "wording.toml").read_text(encoding="utf-8"))


@cache
def _pattern(group: str, name: str) -> re.Pattern[str]:
    return re.compile(_table()[group][name], re.VERBOSE | (re.MULTILINE if group == "signs" else 0))


def bare_label(label: str) -> str:
    """Strip a label's prefix and emoji: `Type: Bug 🐛` and `kind/bug` are both `bug`."""
    return _LABEL_PREFIX.sub("", re.sub(r":\w+:|[^\w\s:/-]", "", label.lower()).strip())


def kind_named_by(name: str) -> IssueKind | None:
    return next((kind for kind in IssueKind if _pattern("names", kind).fullmatch(bare_label(name))), None)


def kind_of(title: str, body: str, labels: Sequence[str], clues: Clues) -> tuple[IssueKind, str, bool]:
    """Return the kind, the reason, and whether it is sure enough to label by."""
    by_text = _kind_by_text(title, body, clues)
    named = [(kind, label) for label in labels if (kind := kind_named_by(label))]
    if not named:
        return by_text
    kind, label = min(named, key=lambda each: list(IssueKind).index(each[0]))
    # The label may be our own, which is no reason.
    return (
        by_text if by_text[0] is kind and by_text[2] else (kind, f"it is labelled {escape.code(label)}", True)
    )


def _kind_by_text(title: str, body: str, clues: Clues) -> tuple[IssueKind, str, bool]:
    if (tag := _TAG.match(title)) and (tagged := kind_named_by(tag[1] or tag[2])):
        return tagged, f"its title starts with {escape.code(tag[0])}", True

    heading, text = (
        each.lower().replace("’", "'").strip() for each in (title, own_words(body)[:_READ_CHARACTERS])
    )
    votes: dict[IssueKind, float] = {}
    reasons: dict[IssueKind, str] = {}
    is_fault = _pattern("signs", "fault_as_verb").search(heading)
    for kind in (IssueKind.BUG, IssueKind.FEATURE, IssueKind.QUESTION):
        in_title = (
            [] if is_fault and kind is IssueKind.FEATURE else _pattern("phrases", kind).findall(heading)
        )
        in_body = list(dict.fromkeys(_pattern("phrases", kind).findall(text)))
        opens = bool(kind is not IssueKind.BUG and in_title and _pattern("phrases", kind).match(heading))
        votes[kind] = min(len(in_body), 3)
        if in_title:
            votes[kind] += 6 if opens else 3
        if in_title or in_body:
            reasons[kind] = (
                f"{'its title' if in_title else 'it'} says {escape.code((in_title or in_body)[0])}"
            )
    if clues.frames:
        votes[IssueKind.BUG] += 3
        reasons[IssueKind.BUG] = (
            "it has a stack trace"
            if len(clues.frames) > 1
            else reasons.get(IssueKind.BUG, "it quotes a failing line")
        )
    first, second = sorted(votes, key=lambda kind: -votes[kind])[:2]
    if not votes[first] and (complaint := _pattern("signs", "complaint").search(f"{heading}\n{text}")):
        return IssueKind.BUG, f"it says {escape.code(complaint[0])}, and asks for nothing new", False
    if not votes[first]:
        return IssueKind.OTHER, "nothing in it reads as a fault, a wish or a question", False
    return first, reasons[first], votes[first] - votes[second] >= 3


def size_of(title: str, body: str, kind: IssueKind, files: Sequence[AffectedFile]) -> tuple[Size, str]:
    """Judge the size: S is one area and at most 3 files, M at most 3 areas or 10 files, and L is more."""
    text = f"{title}\n{own_words(body)[:_READ_CHARACTERS]}".lower()
    if kind is IssueKind.QUESTION:
        return Size.S, "a question needs no change"
    if kind is not IssueKind.BUG:
        # In the body, "rewrite" is as often about one line.
        if sign := _pattern("signs", "large").search(title.lower()):
            return Size.L, f"it says {escape.code(sign[0])}"
        if (items := len(_CHECKLIST_ITEM.findall(visible(body)))) > _MEDIUM_FILES:
            return Size.L, f"it lists {items} things to do"
        if sign := _pattern("signs", "wide").search(text):
            return Size.M, f"it says {escape.code(sign[0])}"
    named = [file.path for file in files if any(each.text.startswith("named") for each in file.evidence)]
    areas = {posixpath.dirname(path) for path in named}
    if len(named) > _SMALL_FILES or (kind is not IssueKind.BUG and len(areas) > 1):
        return Size.M, f"it names {len(named)} files in {counted(len(areas), 'folder')}"
    return Size.S, "nothing in it points beyond a few files in one area"


def missing_from(body: str, kind: IssueKind, clues: Clues) -> list[str]:
    """List only what the issue plainly lacks, since a needless request costs the reporter's goodwill."""
    text, everything = own_words(body).lower(), visible(body).lower()
    said = len(text.split()) + sum(not character.isascii() for character in text[:200]) // 2
    if not said and not clues.frames:
        return ["a description"]
    if kind is IssueKind.FEATURE:
        return ["what it would be used for"] if said < _FEW_WORDS else []
    if kind is not IssueKind.BUG:
        return []
    shows_code = bool(clues.code_terms or clues.frames) or "http" in text
    lacks = {
        "steps to reproduce it": not shows_code
        and not _pattern("signs", "steps").search(text)
        and not _pattern("signs", "answered_steps").search(everything),
        "the error message or stack trace": not shows_code
        and _pattern("signs", "claims_an_error").search(text)
        and not _pattern("signs", "shows_an_error").search(text),
        "the version": not _pattern("signs", "version").search(" ".join([*clues.title_paths, everything])),
    }
    return [what for what, is_lacking in lacks.items() if is_lacking]
