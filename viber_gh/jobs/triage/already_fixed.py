"""Finds signs that an open issue is fixed: a later change refers to it, or removed text that it quotes."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from viber_gh.git import changes
from viber_gh.git.changes import CommitDiff
from viber_gh.git.snapshot import CommitTree, LogEntry
from viber_gh.github.model import OtherIssue, Repo
from viber_gh.jobs.triage import words
from viber_gh.jobs.triage.clues import visible
from viber_gh.jobs.triage.report import PossibleFix
from viber_gh.jobs.triage.roles import FileRole, ending_of, is_named_as_test

_MESSAGES = 5_000
_DIFFS, _DIFFS_OF_SOME_FILES = 300, 20
_WIDEST_COMMIT = 50
_SHOWN = 2
_KEY_WORDS = 4
_SHORTEST_QUOTE = 20
_LONGEST_LINE = 300
_REFERENCE = re.compile(
    r"(?i)(?<![\w/])(?:([\w.-]+/[\w.-]+)?#|gh-|https?://[^/\s]+/(\S+?)/issues/)(\d{1,9})\b(?! +0x)"
)
_REVERTS = re.compile(r"This reverts commit (\w{40,64})")
_BUMP = re.compile(r"(?i)(?:\w+\(deps[^)]*\): |bump |update dependency |squashed ')")
_NOT_A_FIX = re.compile(
    r"(?i)\b(?:until|pending|blocked (?:by|on)|part of|towards?|partial\w*|(?:not|n't) (?:fix|close))\b"
)
_STRING = re.compile(r""""((?>[^"\\]|\\.)*+)"|'((?>[^'\\]|\\.)*+)'|`([^`]*+)`""")
_PLACEHOLDER = re.compile(r"[$#]?\{[^{}]*\}|%(?:\(\w+\))?[-+#\d.]*[a-zA-Z]+|\\.|\$\w+")
_NOT_A_STATEMENT = re.compile(r"(?:#|//|/?\*|--|import |from \S+ import |use |using |package |require\b)")
_FAULT = re.compile(r"(?i)error|exception|panic|fatal|fail|warning|traceback|错误|エラー")
_QUOTING = re.compile(
    r'```|^(?: {4}|\t)|(?i:error|exception|panic|fatal)\w{0,20}[:：]|["`“](?:[^"`”\s]+ ){3}', re.M
)


@dataclass(frozen=True)
class _Removal:
    """A message or a statement that a commit took out of a source file."""

    text: str
    is_message: bool
    diff: CommitDiff


def find(
    issues: Sequence[OtherIssue],
    tree: CommitTree,
    repo: Repo | None,
    log: Sequence[LogEntry],
    roles: Mapping[str, FileRole],
    *,
    only_in: Sequence[str] | None = None,
) -> dict[int, tuple[PossibleFix, ...]]:
    """Return possible fixes by issue number. `only_in` names the files to look for removed text in."""
    found: dict[int, dict[str, PossibleFix]] = defaultdict(dict)
    last_change = log[0].date if log else ""
    quoting = [
        issue
        for issue in issues
        if (
            _may_be_old_version(issue)
            or (issue.number and _counts_from(issue).date().isoformat() <= last_change)
        )
        and _QUOTING.search(f"{issue.title}\n{issue.body}")
    ]
    if quoting:
        for number, fix in _by_removed_text(quoting, tree, _removals(tree, log, roles, only_in)):
            found[number].setdefault(fix.commit, fix)
    for number, fix in _by_reference([issue for issue in issues if issue.number], tree, repo):
        found[number].setdefault(fix.commit, fix)

    shown = {number: list(fixes.values())[:_SHOWN] for number, fixes in found.items()}
    releases = changes.releases(
        tree.directory, sorted({fix.commit for each in shown.values() for fix in each})
    )
    return {
        number: tuple(replace(fix, release=releases.get(fix.commit)) for fix in fixes)
        for number, fixes in shown.items()
    }


def _counts_from(issue: OtherIssue) -> datetime:
    """Whoever reopened an issue knew of the changes before that."""
    return issue.reopened_at or issue.created_at


def _may_be_old_version(issue: OtherIssue) -> bool:
    """Tell whether an outsider reports a failure. Only then can a commit from before the issue matter."""
    is_news_to_them = not issue.reopened_at and not issue.is_by_insider
    return is_news_to_them and bool(_FAULT.search(f"{issue.title}\n{issue.body}"))


def _by_reference(
    issues: Sequence[OtherIssue], tree: CommitTree, repo: Repo | None
) -> Iterator[tuple[int, PossibleFix]]:
    """Yield the merged pull requests that refer to each issue, newest first, or else the commits that do."""
    if not issues:
        return
    since = {issue.number: _counts_from(issue) for issue in issues}
    messages = list(changes.messages_since(tree, min(since.values()), _MESSAGES))
    undone = {sha for message in messages for sha in _REVERTS.findall(message.text)}
    undone |= {message.sha for message in messages if message.text.startswith("Revert ")}
    for issue in issues:
        pulls = [pull for pull in issue.merged_pulls if pull.merged_at > since[issue.number]]
        for pull in sorted(pulls, key=lambda pull: pull.merged_at, reverse=True):
            if pull.commit not in undone:
                yield issue.number, PossibleFix(pull.commit, pull.merged_at.date().isoformat(), pull.number)
        if pulls:
            del since[issue.number]
    for message in messages:
        for number in () if message.sha in undone else _numbers_in(message.text, repo):
            if number in since and message.at > since[number]:
                yield number, PossibleFix(message.sha, message.at.date().isoformat())


def _numbers_in(message: str, repo: Repo | None) -> Iterator[int]:
    """Yield the issues of this repository that a commit's message refers to as if it dealt with them."""
    # An update of a dependency quotes that project's changelog.
    if _BUMP.match(message):
        return
    for line in message.split("\n"):
        for named, linked, digits in () if _NOT_A_FIX.search(line) else _REFERENCE.findall(line):
            if (named or linked).lower() in ("", str(repo or "").lower()):
                yield int(digits)


def _removals(
    tree: CommitTree, log: Sequence[LogEntry], roles: Mapping[str, FileRole], only_in: Sequence[str] | None
) -> dict[tuple[str, ...], list[_Removal]]:
    """Collect what the latest commits removed from source files, by its first words."""
    source_endings = {ending_of(path) for path, role in roles.items() if role is FileRole.SOURCE}

    def is_wanted(path: str) -> bool:
        if only_in is not None and path not in only_in:
            return False
        if path in roles:
            return roles[path] is FileRole.SOURCE
        return ending_of(path) in source_endings and not is_named_as_test(path)

    narrow = [
        entry for entry in log if len(entry.paths) <= _WIDEST_COMMIT and any(map(is_wanted, entry.paths))
    ]
    narrow = narrow[: _DIFFS if only_in is None else _DIFFS_OF_SOME_FILES]
    paths = {path for entry in narrow for path in entry.paths if is_wanted(path)}
    pathspecs = [f":(top,literal){path}" for path in sorted(paths)]
    by_key = defaultdict(list)
    for diff in changes.diffs(tree.directory, [entry.sha for entry in narrow], pathspecs):
        for line in diff.removed:
            for text, is_message in _quotable(line.strip()):
                if len(key := tuple(words.names_in(text)[:_KEY_WORDS])) == _KEY_WORDS:
                    by_key[key].append(_Removal(text, is_message, diff))
    return by_key


def _quotable(line: str) -> Iterator[tuple[str, bool]]:
    """Yield what a reporter might quote of a line: the fixed parts of its messages, and the line itself."""
    if not _SHORTEST_QUOTE <= len(line) <= _LONGEST_LINE or _NOT_A_STATEMENT.match(line):
        return
    for string in _STRING.findall(line):
        for part in _PLACEHOLDER.split("".join(string)):
            if len(text := part.strip(" .:,'\"")) >= _SHORTEST_QUOTE and len(text.split()) >= _KEY_WORDS:
                yield text, True
    yield line, False


def _by_removed_text(
    issues: Sequence[OtherIssue], tree: CommitTree, removals: Mapping[tuple[str, ...], Sequence[_Removal]]
) -> Iterator[tuple[int, PossibleFix]]:
    hits = [(issue, removal) for issue in issues for removal in _quoted_by(issue, removals)]
    still_there = changes.present(tree, sorted({removal.text for _, removal in hits}))
    for issue, removal in sorted(hits, key=lambda hit: (hit[1].is_message, hit[1].diff.at), reverse=True):
        if removal.text not in still_there and not _was_only_rewrapped(removal):
            diff = removal.diff
            yield issue.number, PossibleFix(diff.sha, diff.at.date().isoformat(), removed=removal.text)


def _quoted_by(issue: OtherIssue, removals: Mapping[tuple[str, ...], Sequence[_Removal]]) -> list[_Removal]:
    """Return the latest removal of each text that the issue quotes."""
    text = f"{issue.title}\n{visible(issue.body)}"
    may_be_old_version = _may_be_old_version(issue)
    found: dict[str, _Removal] = {}
    for line in text.split("\n"):
        said = words.names_in(line)
        for key in zip(*(said[start:] for start in range(_KEY_WORDS)), strict=False):
            for removal in removals.get(key, ()):
                is_quoted = removal.text in line if removal.is_message else removal.text == line.strip(" \t>")
                if is_quoted and (may_be_old_version or removal.diff.at > _counts_from(issue)):
                    found.setdefault(removal.text, removal)
    return list(found.values())


def _was_only_rewrapped(removal: _Removal) -> bool:
    """Tell whether the commit put the same words back, with other line breaks, quotes or spacing."""
    if removal.is_message:
        added = " ".join(words.names_in(" ".join(removal.diff.added)))
        return " ".join(words.names_in(removal.text)) in added
    return _squeezed(removal.text) in _squeezed("".join(removal.diff.added))


def _squeezed(code: str) -> str:
    return re.sub(r"""[\s'",;\\]""", "", code)
