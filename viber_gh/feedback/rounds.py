"""What is new in this round. A reply or a commit that answered an earlier one must not be sent again."""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime, timedelta
from difflib import SequenceMatcher

from viber_gh.feedback import markers, phrases
from viber_gh.feedback.items import Item, Message
from viber_gh.feedback.phrases import Tone
from viber_gh.github.model import Author, Commit, PullRequest

# This machine's clock and GitHub's are compared, and neither is exact.
_CLOCK_SLACK = timedelta(seconds=2)
_WORDS_PER_SLIP = 4


def is_retouched(written: str, sent_body: str) -> bool:
    """The same words but for a slip of the pen."""
    new, old = written.split(), markers.written_words(sent_body).split()
    if len(new) != len(old):
        return False
    slips = [(one, other) for one, other in zip(new, old, strict=True) if one != other]
    return len(slips) <= len(old) // _WORDS_PER_SLIP and all(
        not any(map(str.isdigit, one + other)) and SequenceMatcher(None, one[:40], other[:40]).ratio() > 0.65
        for one, other in slips
    )


def unsent_commits(item: Item, commits: Sequence[Commit], pull: PullRequest) -> list[Commit]:
    if not item.replies or not commits:
        return list(commits)
    cited = {sha: mark for reply in item.replies for sha, mark in markers.cited_commits(reply.body).items()}
    current = {commit.sha for commit in pull.commits}
    rewritten = Counter(mark for sha, mark in cited.items() if sha not in current)
    unsent = []
    for commit in (each for each in commits if each.sha not in cited):
        rewritten[markers.fingerprint(commit)] -= 1
        if rewritten[markers.fingerprint(commit)] < 0:
            unsent.append(commit)
    return unsent


def unread_request(item: Item, pull: PullRequest, last_seen: int | None) -> Message | None:
    """A request of this round that came after the user last listed it."""
    ids = [each.comment.id for each in item.round]
    return (
        _last_request(item.round[ids.index(last_seen) + 1 :], item.opening.author, pull)
        if last_seen in ids
        else None
    )


def request_after(moment: datetime, item: Item, pull: PullRequest) -> Message | None:
    """A request that work done at `moment`, while the thread was already open, cannot have answered."""
    request = _last_request(item.round, item.opening.author, pull)
    in_between = request and item.opening.created_at <= moment < request.comment.created_at - _CLOCK_SLACK
    return request if in_between else None


def _last_request(messages: Sequence[Message], opener: Author, pull: PullRequest) -> Message | None:
    for message in reversed(messages):
        speaker = message.comment.author
        ours = speaker.same_as(pull.author) or (speaker.same_as(pull.viewer) and speaker != opener)
        if not ours and phrases.tone(message.text) in (Tone.REQUEST, Tone.QUESTION):
            return message
    return None
