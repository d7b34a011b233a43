"""Finds in their source the tests that a change strips of assertions or loosens."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator

from viber_gh.jobs.verify.change import Change
from viber_gh.jobs.verify.report import Finding, WeakenedTest, Weakness
from viber_gh.jobs.verify.source.model import Assertion, Definition, Strength
from viber_gh.system import encoding
from viber_gh.system.lazy import cached_property

_LIKE_A_HELPER = ("check", "verify", "validate", "compare", "ensure", "run_test", "runtest", "test")
_ONLY_PRINTS = {"print", "log", "Log", "Logf"}
_THAT_IT_EXISTS = re.compile(r"is not None|IsNotNone|toBeDefined|not\.toBe(?:Null|Undefined)|NotNil|is_some")
_SNAPSHOT = re.compile(r"^exports\[`(.*) \d+`\] = ", re.MULTILINE)


class LostAssertions:
    """Compares what a change's tests assert with what they asserted before."""

    def __init__(self, change: Change) -> None:
        self._change = change

    @cached_property
    def gained(self) -> set[Assertion]:
        """The assertions that some test has more often than before."""
        found: set[Assertion] = set()
        for pair in self._change.pairs:
            if pair.new and pair.is_changed:
                found.update(Counter(pair.new.assertions) - Counter(pair.old.assertions if pair.old else ()))
        return found

    def of(self, old: Definition, new: Definition, *, proves: bool) -> Finding | None:
        """Compare two versions of a test. One that `proves` the change may expect less than it did."""
        before, after = set(old.assertions), set(new.assertions)
        lost = [
            each
            for each in dict.fromkeys(old.assertions)
            if each not in after and each not in self.gained and not _is_implied(each, new)
        ]
        if not lost or any(map(_is_named_like_a_helper, new.calls - old.calls)):
            return None
        if not after:
            return Weakness.STRIPPED, f"It no longer has an assertion that can fail. It had: {lost[0].text}"
        if after <= before:
            count = f"{len(lost)} of its {len(old.assertions)} assertions"
            return Weakness.STRIPPED, f"It has lost {count}, and gained none: {lost[0].text}"
        if proves:
            return None
        added = [each for each in new.assertions if each not in before]
        loose = {each.subject: each for each in added if each.strength is Strength.LOOSE}
        exact = {each.subject for each in after if each.strength is Strength.EXACT}
        for each in lost:
            if each.strength is Strength.EXACT and each.subject in loose and each.subject not in exact:
                return Weakness.LOOSENED, f"{each.text} became {loose[each.subject].text}"
        return None

    def of_shared_helpers(self) -> Iterator[WeakenedTest]:
        """Yield the helpers that no longer assert, in files without tests. Their callers need not change."""
        old, new = self._change.sources
        for path in sorted(old.keys() & new.keys()):
            if new[path].definitions:
                continue
            for name in sorted(old[path].asserting_helpers - new[path].asserting_helpers):
                calls = new[path].helper_calls.get(name)
                # A function that it has begun to call may do the asserting.
                calls_nothing_new = calls is not None and calls <= old[path].helper_calls[name] | _ONLY_PRINTS
                if calls_nothing_new and _is_named_like_a_helper(name, "assert", "expect"):
                    why = "This helper no longer has an assertion that can fail."
                    yield WeakenedTest(id=f"{path}::{name}", file=path, kind=Weakness.STRIPPED, evidence=why)

    def deleted_snapshots(self) -> set[tuple[str, str]]:
        """Name the unchanged test files whose snapshots are gone, each with those tests' titles.

        Jest and Vitest write a missing snapshot anew, so that its test passes on any code.
        """
        paths = [path for path in self._change.test_paths if path.endswith(".snap")]
        old, new = self._change.contents(paths)
        changed, deleted = set(self._change.paths), set()
        for path, content in old.items():
            folder, name = posixpath.split(path.removesuffix(".snap"))
            test_file = posixpath.join(posixpath.dirname(folder), name)
            is_too_large = path in self._change.head.files and path not in new
            if test_file not in changed and not is_too_large:
                deleted |= {(test_file, title) for title in _titles(content) - _titles(new.get(path, b""))}
        return deleted


def _titles(snapshots: bytes) -> set[str]:
    return {title.replace(" > ", " ") for title in _SNAPSHOT.findall(encoding.lossy(snapshots))}


def _is_named_like_a_helper(name: str, *more_starts: str) -> bool:
    return name.lower().lstrip("_").startswith((*_LIKE_A_HELPER, *more_starts))


def _is_implied(lost: Assertion, test: Definition) -> bool:
    """Tell whether the assertion only said that a value exists, which the test still names or looks into."""
    if not (lost.subject and _THAT_IT_EXISTS.search(lost.text)):
        return False
    starts = (lost.subject, (*lost.subject, "."), (*lost.subject, "["))
    exact = (each.subject for each in test.assertions if each.strength is Strength.EXACT)
    return any(subject[: len(lost.subject) + 1] in starts for subject in exact)
