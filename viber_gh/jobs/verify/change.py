"""The difference between two trees, split into its tests and its code."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass

from viber_gh.git import working
from viber_gh.git.snapshot import SIZE_LIMIT, CommitTree
from viber_gh.git.staging import Index
from viber_gh.jobs.verify.layout import Layout
from viber_gh.jobs.verify.source import reading
from viber_gh.jobs.verify.source.model import Definition, SourceFile, Tokens
from viber_gh.jobs.verify.source.owners import Owners
from viber_gh.system.lazy import cached_property

_ALIKE = 0.8
_ENOUGH_WORDS = 6
_MOST_SEARCHED = 50
_MOST_COMPARISONS = 40_000


@dataclass(frozen=True)
class Pair:
    """A test before and after the change. A new one has no `old`, and a deleted one no `new`."""

    old: Definition | None
    new: Definition | None

    @property
    def paths(self) -> set[str]:
        return {each.path for each in (self.old, self.new) if each}

    @property
    def replaced_assertion(self) -> str:
        """The first assertion that the test no longer makes, if it is kept and has lost one."""
        if not (self.old and self.new) or not self.is_changed:
            return ""
        kept = set(self.new.assertions)
        return next((each.text for each in self.old.assertions if each not in kept), "")

    @property
    def is_changed(self) -> bool:
        if not (self.old and self.new):
            return True
        return (self.old.tokens, self.old.assertions) != (self.new.tokens, self.new.assertions)


class Change:
    """What differs from `base` to `head`. The files in `also_tests` count as tests whatever their names."""

    def __init__(self, base: CommitTree, head: CommitTree, also_tests: Collection[str] = ()) -> None:
        self.base, self.head, self.root = base, head, head.directory
        self.paths = working.changed(self.root, base.commit, head.commit)
        self.layout = Layout({*base.files, *head.files}, also_tests)
        self.test_paths = [path for path in self.paths if self.layout.is_for_tests(path)]

    def contents(self, paths: Sequence[str]) -> tuple[dict[str, bytes], dict[str, bytes]]:
        """Read the files as they were and as they are. Those over the size limit are left out."""
        return _contents(self.base, paths), _contents(self.head, paths)

    @cached_property
    def _mixed(self) -> dict[str, tuple[tuple[bytes, bytes], tuple[bytes, bytes]]]:
        """The code and the tests, before and after, of each source file in which tests have changed."""
        paths = [path for path in self.paths if path.endswith(".rs") and not self.layout.is_for_tests(path)]
        old, new = self.contents(paths)
        halves = {
            path: (
                reading.code_and_tests(path, old.get(path, b"")),
                reading.code_and_tests(path, new.get(path, b"")),
            )
            for path in paths
        }
        return {path: (before, after) for path, (before, after) in halves.items() if before[1] != after[1]}

    @cached_property
    def code_paths(self) -> list[str]:
        """The changed files in which something other than tests has changed."""
        only_tests = {path for path, (before, after) in self._mixed.items() if before[0] == after[0]}
        only_tests.update(self.test_paths)
        return [path for path in self.paths if path not in only_tests]

    @property
    def paths_with_tests(self) -> list[str]:
        return [*self.test_paths, *self._mixed]

    @cached_property
    def sources(self) -> tuple[Mapping[str, SourceFile], Mapping[str, SourceFile]]:
        """The changed files with tests, read as they were and as they are."""
        old, new = self.contents(list(filter(reading.can_read, self.paths_with_tests)))
        return _read(old), _read(new)

    @cached_property
    def owners(self) -> tuple[Owners, Owners]:
        old, new = (Owners(_definitions(each)) for each in self.sources)
        return old, new

    @cached_property
    def pairs(self) -> list[Pair]:
        """Every test of the changed files. One that was moved or renamed is paired with its new self."""
        old, new = ({each.key: each for each in _definitions(side)} for side in self.sources)
        pairs = [Pair(each, new[key]) for key, each in old.items() if key in new]
        gone = [each for key, each in old.items() if key not in new]
        added = [each for key, each in new.items() if key not in old]
        return [*pairs, *_matched(gone, added)]

    @cached_property
    def copied_before(self) -> set[Tokens]:
        """The code of those deleted tests that an unchanged file has too, under the same name."""
        names = {pair.old.names[-1] for pair in self.pairs if pair.old and not pair.new}
        searched = [name for name in names if name.isprintable() and name.strip()]
        holding = self.head.holding(searched, "") if searched else []
        paths = [path for path in holding if reading.can_read(path) and self.layout.is_for_tests(path)]
        others = _read(_contents(self.head, list(set(paths).difference(self.paths))[:_MOST_SEARCHED]))
        return {each.tokens for each in _definitions(others) if each.names[-1] in names}

    @cached_property
    def without_code(self) -> CommitTree:
        """The base, with the change's tests."""
        mixed = {path: (before[0], after[1]) for path, (before, after) in self._mixed.items()}
        return self._combined(self.base, self.head, mixed)

    @cached_property
    def with_old_tests(self) -> CommitTree:
        """The head, with the base's tests."""
        mixed = {path: (after[0], before[1]) for path, (before, after) in self._mixed.items()}
        return self._combined(self.head, self.base, mixed)

    def _combined(
        self, code: CommitTree, tests: CommitTree, mixed: Mapping[str, Sequence[bytes]]
    ) -> CommitTree:
        with Index.private(code) as index:
            index.take(tests, self.test_paths)
            joined = {
                path: b"\n\n".join(halves) + b"\n" for path, halves in mixed.items() if path in code.files
            }
            index.write(joined, code.entries)
            return index.snapshot()


def _contents(tree: CommitTree, paths: Sequence[str]) -> dict[str, bytes]:
    sizes = tree.sizes([path for path in paths if path in tree.files])
    return tree.read([path for path, size in sizes.items() if size <= SIZE_LIMIT])


def _read(contents: Mapping[str, bytes]) -> dict[str, SourceFile]:
    """Read the files, and again those whose tests call a helper that another of them defines."""
    found = {path: reading.read(path, content) for path, content in contents.items()}
    helpers = {name for each in found.values() for name in each.asserting_helpers}
    for path, source in found.items():
        foreign = helpers - source.asserting_helpers
        if any(each.calls & foreign for each in source.definitions.values()):
            found[path] = reading.read(path, contents[path], foreign)
    return found


def _definitions(sources: Mapping[str, SourceFile]) -> Iterator[Definition]:
    return (each for source in sources.values() for each in source.definitions.values())


def _matched(gone: Sequence[Definition], added: Sequence[Definition]) -> Iterator[Pair]:
    """Pair tests by their code, else by their own name, else by nearly the same code."""
    free = {each.key: each for each in added}
    traits: list[Callable[[Definition], object]] = [lambda each: each.tokens, lambda each: each.names[-1]]
    for trait in traits:
        waiting: dict[object, list[Definition]] = defaultdict(list)
        for each in reversed(free.values()):
            waiting[trait(each)].append(each)
        unmatched = []
        for old in gone:
            if same := waiting[trait(old)]:
                yield Pair(old, free.pop(same.pop().key))
            else:
                unmatched.append(old)
        gone = unmatched
    may_compare = len(gone) * len(free) <= _MOST_COMPARISONS
    for old in gone:
        likeness = {key: _likeness(old, each) for key, each in free.items()} if may_compare else {}
        best = max(likeness, key=likeness.__getitem__, default=None)
        yield Pair(old, free.pop(best) if best and likeness[best] >= _ALIKE else None)
    yield from (Pair(None, each) for each in free.values())


def _likeness(old: Definition, new: Definition) -> float:
    """Rate how much of a test's names and values are kept.

    Any two short tests are much alike, so half of its assertions must be kept too, or else all its values.
    """
    keeps_assertions = 2 * sum(each in new.assertions for each in old.assertions) >= len(old.assertions)
    keeps_values = len(old.words) >= _ENOUGH_WORDS and old.values <= new.words
    if not old.words or not (keeps_assertions or keeps_values):
        return 0
    return len(old.words & new.words) / len(old.words)
