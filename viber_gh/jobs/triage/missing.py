"""Finds what a reporter left out of an issue."""

from collections.abc import Sequence

from viber_gh.jobs.triage.clues import Clues, own_words, visible
from viber_gh.jobs.triage.form_answers import FilledForm
from viber_gh.jobs.triage.issue_text import IssueText
from viber_gh.jobs.triage.report import Classification, IssueKind
from viber_gh.jobs.triage.wording import sign

_FEW_WORDS = 8


def in_issue(
    text: IssueText, classified: Classification, clues: Clues, filled: FilledForm | None
) -> tuple[Sequence[str], bool]:
    """List what is missing, and tell whether that is certain enough to ask the reporter for it."""
    # A form that requires anything knows better than we do what this project needs.
    if filled and filled.has_demands:
        return filled.missing, bool(filled.missing) and not text.has_replied
    lacking = _by_wording(text.amended, classified.kind, clues)
    is_bare_bug = classified.kind is IssueKind.BUG and classified.is_sure and len(lacking) > 1
    return lacking, is_bare_bug and not text.has_replied and not text.as_opened().is_by_insider


def _by_wording(body: str, kind: IssueKind, clues: Clues) -> list[str]:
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
        and not sign("steps").search(text)
        and not sign("answered_steps").search(everything),
        "the error message or stack trace": not shows_code
        and sign("claims_an_error").search(text)
        and not sign("shows_an_error").search(text),
        "the version": not sign("version").search(" ".join([*clues.title_paths, everything])),
    }
    return [what for what, is_lacking in lacks.items() if is_lacking]
