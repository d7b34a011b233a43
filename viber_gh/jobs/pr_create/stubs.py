"""Finds the places that a template leaves for an issue's number, such as `Fixes #`, and fills them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from viber_gh.formats.forms import wording
from viber_gh.jobs.pr_create import links

_BLANK = r"(?:[(<\[{][^()<>\[\]{}|]{0,100}+[)>\]}] | x{3,} | n{3,} | \?+ | _+ | \.{3} | …)"
_KEYWORD = rf"(?<![\w*])[*_]{{0,3}}(?P<keyword>{links.KEYWORD})[*_]{{0,3}}:?[*_]{{0,3}}(?:[ ]issues?:?)?"
_FLAGS = re.IGNORECASE | re.VERBOSE
_WHOLE_LINE = re.compile(
    rf"""(?P<start>[ ]*+(?:[-*+][ ](?P<box>\[[ ]\][ ])?)?){_KEYWORD}
         [ ]?(?P<blank>\#?[ ]?{_BLANK} | \#[\w-]*)?[*_]{{0,3}}\.?[ ]*""",
    _FLAGS,
)
# A number is an example, and so is a stub with more words after it.
_IN_LINE = re.compile(
    rf"""(?:{_KEYWORD}[ ]? | (?<=[:|][ ]))\#(?:[ ]?{_BLANK} | [^\W\d][\w-]*+)?[*_]{{0,3}}
         (?=[.,;)]?[ ]*+(?:$|\||\())""",
    _FLAGS,
)
_NAMES_ISSUE = re.compile(r"\#|issue|ticket|number|link|url|\b(?:id|no|x{3,}|n{3,})\b|^[\W_]+$", _FLAGS)
_INSTRUCTION = re.compile(wording.pattern("instruction"), _FLAGS)
_LONGEST_LINE = 500


@dataclass(frozen=True)
class Stub:
    """A place for an issue's number in one line of a template."""

    before: str
    keyword: str
    after: str
    is_whole_line: bool

    def filled(self, closing_lines: Sequence[str]) -> str:
        """Put the closing lines in. Inside a line the template's keyword stays, so that it still reads."""
        if self.is_whole_line:
            return "\n".join(self.before + line for line in closing_lines)
        worded = (re.sub(r"^Closes", self.keyword or "Closes", line) for line in closing_lines)
        return self.before + ", ".join(worded) + self.after


def in_line(line: str) -> Stub | None:
    """Find the stub in one line of a template's prose."""
    if len(line) > _LONGEST_LINE:
        return None
    if match := _WHOLE_LINE.fullmatch(line):
        if not _asks_for_a_number(match):
            return None
        return Stub(match["start"], "", "", is_whole_line=not match["box"])
    for match in _IN_LINE.finditer(line):
        before = line[: match.start()]
        label = before.rstrip(" |").rpartition("|")[2]
        if match["keyword"]:
            fits = links.is_meant(match["keyword"], before) and not _INSTRUCTION.search(label)
        else:
            fits = wording.role_of(label) == "issues"
        if fits:
            return Stub(before, match["keyword"] or "", line[match.end() :], is_whole_line=False)
    return None


def _asks_for_a_number(line: re.Match[str]) -> bool:
    """Tell a stub from a kind of change, such as `- [ ] Fix`, `- Fix (not breaking)` or `Fixed:`."""
    if line["blank"]:
        return bool(_NAMES_ISSUE.search(line["blank"]))
    keyword = line["keyword"].lower()
    if keyword.startswith("fix"):
        return keyword == "fixes" and not line["box"]
    return True
