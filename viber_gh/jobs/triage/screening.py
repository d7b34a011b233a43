"""Recognises the issues that get no analysis on GitHub: empty ones, spam, lists, and vulnerabilities."""

import re
from collections.abc import Iterable, Sequence

from viber_gh.github.model import OtherIssue
from viber_gh.jobs.triage import kinds, words
from viber_gh.jobs.triage.clues import own_words
from viber_gh.jobs.triage.report import Classification, Duplicate, IssueKind, Screening
from viber_gh.jobs.triage.wording import name_pattern, sign

_READ_CHARACTERS = 12_000
_WORD = re.compile(r"[^\W\d_]{2,}")
_FENCE = re.compile(r"```.*?(?:```|\Z)", re.DOTALL)
_FAULT = re.compile(r'\w\.\w{1,5}(?::|", line )\d|(?i:error|exception|panic)\w{0,20}:')
_TASK = re.compile(
    r"[ \t]*+(?:[-*+]|\d+[.)]) ++(?:\[[ xX]\] (?:\S++ ){2}|(?:\[[ xX]\] )?.*(?:#|/issues/|/pull/)\d)"
)
_SANITIZER = re.compile(r"ERROR: AddressSanitizer: (?:[\w-]*(?:overflow|after-free)|attempting double-free)")
_FEWEST_TASKS = 3
_SHARE_OF_TASKS = 0.3
_FEW_WORDS = 8
_COPIED_LINES = 3


def screen(issue: OtherIssue, found: Classification, duplicates: Sequence[Duplicate]) -> Screening | None:
    """Say why an issue should get no analysis, if it should not."""
    title, text = issue.title.lower(), own_words(issue.body[:_READ_CHARACTERS])
    prose = _FENCE.sub("", text)
    if _is_vulnerability(title, text, found):
        return Screening.VULNERABILITY
    if not _WORD.search(text):
        return Screening.EMPTY
    if _is_junk_by_labels([*issue.labels, *found.labels]):
        return Screening.SPAM
    if not issue.is_by_insider and not _FAULT.search(text):
        has_subject = len(words.telling_terms(issue.title)) > 1
        says_little = len(_WORD.findall(prose)) < _FEW_WORDS and prose.isascii()
        if not _WORD.search(title) or (says_little and not has_subject):
            return Screening.SPAM
        if duplicates and all(_was_dismissed(each.issue) for each in duplicates):
            return Screening.SPAM
    if sign("tracking").search(title) or (_is_mostly_tasks(prose) and not _FAULT.search(text)):
        return Screening.TRACKING
    return None


def is_copy_of(body: str, content: str) -> bool:
    """Tell whether a body is only a piece of a file, as when someone presses "Reference in new issue"."""
    lines = [line.strip() for line in body.split("\n") if _WORD.search(line) and "```" not in line]
    theirs = {line.strip() for line in content.split("\n")}
    copied = sum(line in theirs for line in lines)
    return copied >= _COPIED_LINES and copied == len(lines)


def _is_vulnerability(title: str, text: str, found: Classification) -> bool:
    if sign("advisory").search(title):
        return False  # It is public already.
    lowered = f"{title}\n{text.lower()}"
    if _SANITIZER.search(text):
        return True
    is_wish = found.kind is IssueKind.FEATURE and found.is_sure
    if sign("vulnerability").search(title):
        return not is_wish or bool(sign("attack").search(lowered))
    claims = len(set(sign("vulnerability").findall(lowered)))
    has_attacker = bool(sign("attacker").search(lowered))
    return not is_wish and bool(claims > 1 or (claims and has_attacker) or sign("attack").search(lowered))


def _is_junk_by_labels(labels: Iterable[str]) -> bool:
    return any(name_pattern("junk").fullmatch(kinds.bare_label(name)) for name in labels)


def _was_dismissed(issue: OtherIssue) -> bool:
    """Tell whether an outsider's issue was thrown out: labelled as junk, or closed without a word."""
    if _is_junk_by_labels(issue.labels):
        return True
    was_ignored = not (issue.is_by_insider or issue.labels or issue.last_comment or issue.fix)
    return was_ignored and issue.state == "closed as not planned" and issue.closed_at is not None


def _is_mostly_tasks(prose: str) -> bool:
    lines = [line for line in prose.split("\n") if line.strip()]
    tasks = sum(bool(_TASK.match(line)) for line in lines)
    return tasks >= _FEWEST_TASKS and tasks >= _SHARE_OF_TASKS * len(lines)
