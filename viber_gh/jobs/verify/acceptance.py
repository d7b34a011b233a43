"""Reads the reasons for which tests were weakened on purpose."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from viber_gh.git import history
from viber_gh.jobs.verify.change import Change
from viber_gh.jobs.verify.report import WeakenedTest
from viber_gh.text import escape

TRAILER = "Weakens: TEST -- REASON"
_TRAILER = re.compile(
    r"^(?:[-*] )?Weakens: *(\S.*?) +(?:--|—|–) +(\S.*(?:\n[ \t]+\S.*)*)", re.IGNORECASE | re.MULTILINE
)


@dataclass(frozen=True)
class Acceptance:
    """A test, by its id, its name or its file, and why it may be weakened."""

    test: str
    reason: str

    def is_for(self, weakened: WeakenedTest) -> bool:
        name = self.test.strip("`").removeprefix("./")
        if name in (weakened.id, weakened.file) or (name.endswith("/") and weakened.file.startswith(name)):
            return True
        return weakened.id.endswith((f"::{name}", f" > {name}")) or weakened.id.startswith(
            (f"{name}::", f"{name} > ")
        )


def acceptances_in(texts: Iterable[str]) -> list[Acceptance]:
    """Read the `Weakens:` lines of commit messages or of a plan's tasks."""
    return [Acceptance(*found) for text in texts for found in _TRAILER.findall(text)]


def sort_out(
    weakened: Sequence[WeakenedTest], change: Change, tip: str, named: Sequence[Acceptance]
) -> tuple[list[WeakenedTest], list[WeakenedTest]]:
    """Part the tests into those that nobody has accepted, here or in a commit up to `tip`, and the others."""
    commits = history.between(change.root, change.base.commit, tip) if weakened else []
    given = [*named, *acceptances_in(each.message for each in commits)]
    left, accepted = [], []
    for test in weakened:
        if reason := next((each.reason for each in given if each.is_for(test)), ""):
            accepted.append(replace(test, reason=escape.one_line(reason)))
        else:
            left.append(test)
    return left, accepted
