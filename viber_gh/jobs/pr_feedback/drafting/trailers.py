"""Finds the commits that say `Addresses: <key or link>`, and their words for each item."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from viber_gh.github.model import Commit
from viber_gh.jobs.pr_feedback.reading.keys import ItemKeys

CLOCK_SLACK = timedelta(seconds=2)
"""An author's clock and GitHub's are compared, and neither is exact."""

# Any line counts, not only git's last paragraph: tools add their own trailers after a blank line.
_TRAILER = re.compile(
    r"^[ \t]*+(?:[-*][ \t]++)?Addresses[ \t]*+:(.*(?:\n[ \t]++\S*\d,?$)*)", re.IGNORECASE | re.MULTILINE
)
_REFERENCE = r"(?:[\w./-]*+#\d++|https?://\S++|[a-z]++-\d++|[\da-f]{7,64}+|\d++)"
_OTHER_TRAILER = re.compile(
    r"^(?:[a-z]+(?:-[a-z]+)*-(?:by|id): .*"
    rf"|(?:refs|closes|fixes|resolves):? (?>{_REFERENCE}[,. ]*+)++$)\n?",
    re.IGNORECASE | re.MULTILINE,
)
_REVERT = re.compile(r"^This reverts commit ([0-9a-f]{7,64})", re.MULTILINE)
_REVERT_SUBJECT = re.compile(r'(?:Revert|Reapply) "(.*)"')
_AUTOSQUASH_LINE = re.compile(r"^(?:[#*] )?(?>(?:fixup|squash|amend)! )++(?P<target>.*)\n?", re.MULTILINE)


@dataclass(frozen=True)
class Fix:
    """A commit's claim to address one item."""

    commit: Commit
    current_sha: str
    """The hash of the pushed commit that has the change. It is another one if a rebase lost the trailer."""
    subject: str
    explanation: str
    """This and the subject are empty where the message was written for something else."""
    changes_nothing: bool
    """It only carries an answer, so that a push can have it posted."""
    is_amended_in: bool
    """The commit is older than the request, so the fix was added to it later."""
    is_whole_message: bool
    may_be_mixed: bool
    """Its words may open with the message of another commit, which a squash put before it."""

    @property
    def made_at(self) -> datetime:
        """When the fix was made: the author's date where that can tell, because a rebase renews the other."""
        return self.commit.committed_at if self.is_amended_in else self.commit.authored_at

    @property
    def awaits_squash(self) -> bool:
        return self.current_sha == self.commit.sha and autosquash_target(self.commit.message) is not None

    @property
    def contradicts_itself(self) -> bool:
        """Whether it says "no change", and a change has been amended into it since."""
        is_own_commit = self.is_whole_message and not self.is_amended_in
        return self.changes_nothing and is_own_commit and bool(self.commit.changed_files)


@dataclass(frozen=True)
class Trailers:
    """The fixes that a pull request's commits claim, and warnings about keys that name nothing."""

    fixes_by_key: dict[str, list[Fix]]
    mistakes: list[str]
    reverted: dict[str, "WithdrawnFix"]
    """By key."""


@dataclass(frozen=True)
class WithdrawnFix:
    """A fix that was made, and that the pull request does not have."""

    fix: Fix
    at: datetime


def read_trailers(commits: Sequence[Commit], keys: ItemKeys) -> Trailers:
    """Read the trailers of a pull request's commits, which are given oldest first."""
    reverts = _reverts(commits)
    fixes_by_key: dict[str, list[Fix]] = defaultdict(list)
    reverted = {}
    mistakes: list[str] = []
    for commit in commits:
        for key, fix in fixes_in(commit, keys, opens_the_branch=commit is commits[0]).items():
            if commit.sha in reverts:
                reverted[key] = WithdrawnFix(fix, reverts[commit.sha].authored_at)
            else:
                fixes_by_key[key].append(fix)
        mistakes += (
            f"Commit {commit.sha[:7]} addresses `{word}`, which is not a key of this pull request."
            for word in _addressed_by(commit.message)
            if keys.is_mistaken(word)
        )
    return Trailers(dict(fixes_by_key), mistakes, reverted)


def _reverts(commits: Sequence[Commit]) -> dict[str, Commit]:
    """Map the hash of each commit that is undone to the commit that undoes it."""
    reverts: dict[str, Commit] = {}
    for place, commit in reversed(list(enumerate(commits))):
        if commit.sha in reverts or not (named := tuple(_REVERT.findall(commit.message))):
            continue
        undone = [each for each in commits[:place] if each.sha.startswith(named)]
        # After a rebase the hash that it names is an old one.
        if not undone and (subject := _REVERT_SUBJECT.match(commit.message)):
            wanted = f'Revert "{subject[1]}"' if subject[0].startswith("Reapply") else subject[1]
            undone = [each for each in commits[:place] if each.message.partition("\n")[0] == wanted][-1:]
        reverts |= {each.sha: commit for each in undone}
    return reverts


def fixes_in(commit: Commit, keys: ItemKeys, *, opens_the_branch: bool = False) -> dict[str, Fix]:
    """Return a commit's claims by key, each with the part of the message that is about it."""
    fixes = {}
    parts = _squashed_in(commit)
    for index, part in enumerate(parts):
        for key in _keys_in(part, keys):
            is_amended_in = opens_the_branch or commit.authored_at < keys.opened_at(key) - CLOCK_SLACK
            # An older commit's own message comes first, and `amend!` carries a copy of one.
            is_foreign = index == 0 and (is_amended_in or part.startswith("amend! "))
            subject, explanation = ("", "") if is_foreign else _subject_and_explanation(part)
            fixes[key] = Fix(
                commit,
                commit.sha,
                subject,
                explanation,
                changes_nothing=any(each.rstrip().endswith("(no change)") for each in _TRAILER.findall(part)),
                is_amended_in=is_amended_in,
                is_whole_message=len(parts) == 1,
                may_be_mixed=bool(explanation) and _may_be_a_squash(commit),
            )
    return fixes


def has_trailer(message: str) -> bool:
    return bool(_TRAILER.search(message))


def without_trailers(message: str) -> str:
    return _TRAILER.sub("", message).strip()


def autosquash_target(message: str) -> str | None:
    """Return the subject or the hash that follows `fixup!` and its like."""
    match = _AUTOSQUASH_LINE.match(message)
    return match["target"].strip() if match else None


def _addressed_by(message: str) -> list[str]:
    return re.sub("[,;]", " ", " ".join(_TRAILER.findall(message))).split()


def _keys_in(message: str, keys: ItemKeys) -> Iterator[str]:
    # "#5512" is also how an issue is named, so it counts when it fits and is never a mistake.
    return filter(None, (keys.named_by(word.removeprefix("#")) for word in _addressed_by(message)))


def _squashed_in(commit: Commit) -> list[str]:
    """Split a commit's message into those that a squash joined, so that each thread gets its own."""
    parts: list[list[str]] = [[]]
    is_closed = False
    for paragraph in commit.message.split("\n\n"):
        follows_a_trailer = is_closed and _OTHER_TRAILER.sub("", _TRAILER.sub("", paragraph)).strip()
        if follows_a_trailer or (parts[-1] and _AUTOSQUASH_LINE.match(paragraph)):
            parts.append([])
            is_closed = False
        parts[-1].append(paragraph)
        is_closed = is_closed or has_trailer(paragraph)
    # A trailer need not stand last in its message. In a rewritten one, the rest may be another commit's.
    is_as_written = commit.committed_at == commit.authored_at
    if is_as_written and not is_closed and len(parts) > 1 and not _AUTOSQUASH_LINE.match(parts[-1][0]):
        parts[-2:] = [parts[-2] + parts[-1]]
    return ["\n\n".join(each) for each in parts]


def _may_be_a_squash(commit: Commit) -> bool:
    """Tell whether a commit may join several messages, of which one with no trailer has no visible end.

    A squash and a plain rebase both renew only the committer's date, so the two cannot be told apart.
    """
    if commit.changed_files == 0:
        return False  # No other work is in it.
    is_rewritten = commit.committed_at != commit.authored_at
    return is_rewritten or commit.message.startswith("Squashed commit of the following:")


def _subject_and_explanation(message: str) -> tuple[str, str]:
    words = _OTHER_TRAILER.sub("", _AUTOSQUASH_LINE.sub("", _TRAILER.sub("", message))).strip()
    subject, _, body = words.partition("\n")
    # Below `fixup!`, a first line that runs on into a second is no subject.
    if autosquash_target(message) is not None and body.partition("\n")[0]:
        return "", words
    return subject, body.strip()
