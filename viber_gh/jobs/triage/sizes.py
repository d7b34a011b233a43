"""Estimates how much of the code a fix would touch."""

import posixpath
import re
from collections.abc import Sequence

from viber_gh.jobs.triage.clues import own_words, visible
from viber_gh.jobs.triage.report import AffectedFile, EvidenceKind, IssueKind, PastFix, Size
from viber_gh.jobs.triage.wording import sign
from viber_gh.text import escape
from viber_gh.text.counts import counted

_CHECKLIST_ITEM = re.compile(r"^[ \t]*[-*] \[ \] ", re.MULTILINE)
_READ_CHARACTERS = 6000
_SMALL_FILES = 3
_MEDIUM_FILES = 10
_MEDIUM_FOLDERS = 3


def of_change(paths: Sequence[str]) -> Size:
    """S is at most 3 files in one folder, M is at most 3 folders or 10 files, and L is more."""
    folders = len({posixpath.dirname(path) for path in paths})
    if folders <= 1 and len(paths) <= _SMALL_FILES:
        return Size.S
    return Size.M if folders <= _MEDIUM_FOLDERS or len(paths) <= _MEDIUM_FILES else Size.L


def by_past_fixes(fixes: Sequence[PastFix]) -> tuple[Size, str] | None:
    """Give the size of the fixes of similar issues, if there are several and they agree."""
    fixes = [fix for fix in fixes if fix.has_same_subject]
    sizes = {of_change(fix.paths) for fix in fixes}
    if len(fixes) < 2 or len(sizes) > 1:
        return None
    changes = (f"{counted(len(fix.paths), 'file')} for #{fix.issue.number}" for fix in fixes)
    return sizes.pop(), f"the fixes of similar issues changed {', '.join(changes)}"


def by_wording(title: str, body: str, kind: IssueKind, files: Sequence[AffectedFile]) -> tuple[Size, str]:
    """Guess the size from the issue alone. With no sign of more, it is S."""
    text = f"{title}\n{own_words(body)[:_READ_CHARACTERS]}".lower()
    if kind is IssueKind.QUESTION:
        return Size.S, "a question needs no change"
    if kind is not IssueKind.BUG:
        # In the body, "rewrite" is as often about one line.
        if said := sign("large").search(title.lower()):
            return Size.L, f"it says {escape.code(said[0])}"
        if (items := len(_CHECKLIST_ITEM.findall(visible(body)))) > _MEDIUM_FILES:
            return Size.L, f"it lists {items} things to do"
        if said := sign("wide").search(text):
            return Size.M, f"it says {escape.code(said[0])}"
    named = [file.path for file in files if any(each.kind is EvidenceKind.NAMED for each in file.evidence)]
    areas = {posixpath.dirname(path) for path in named}
    if len(named) > _SMALL_FILES or (kind is not IssueKind.BUG and len(areas) > 1):
        return Size.M, f"it names {len(named)} files in {counted(len(areas), 'folder')}"
    return Size.S, "nothing in it points beyond a few files in one area"
