"""The part of our comment on a pull request that tells what `verify` found."""

import re
from dataclasses import dataclass
from pathlib import Path

from viber_gh.jobs.verify.report import Report
from viber_gh.jobs.verify.wording import as_markdown
from viber_gh.templating.render import render_comment

_SECTION = re.compile(
    r"^<!-- viber-gh:verify (\w+) (passed|failed) -->\n(.*?)\n<!-- /viber-gh:verify -->$", re.M | re.S
)
_MARKER_START = re.compile(r"<!--(?=\s*/?viber)")


@dataclass(frozen=True)
class VerifySection:
    """The text, and the commit that it is about. No later event can work it out again, so they copy it."""

    commit: str
    has_failed: bool
    text: str

    @classmethod
    def of(cls, report: Report, root: Path, *, is_relayed: bool) -> "VerifySection":
        # Escaping leaves a code span as it is, so a test's name could still spell one of our markers.
        text = _MARKER_START.sub("<!--\u200b", as_markdown(report, root))
        if is_relayed:
            text = f"{render_comment('relayed.md', root).strip()}\n\n{text}"
        return cls(report.head, bool(report.exit_code), text)

    @classmethod
    def found_in(cls, comment: str) -> "VerifySection | None":
        match = _SECTION.search(comment)
        return cls(match[1], match[2] == "failed", match[3]) if match else None

    def __str__(self) -> str:
        state = "failed" if self.has_failed else "passed"
        return f"<!-- viber-gh:verify {self.commit} {state} -->\n{self.text}\n<!-- /viber-gh:verify -->"
