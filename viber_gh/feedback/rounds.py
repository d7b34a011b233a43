"""What is new in this round. A reply or a commit that answered an earlier one must not be sent again."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from difflib import SequenceMatcher

from viber_gh.feedback import bots, markers, phrases
from viber_gh.feedback.items import Item, Message
from viber_gh.feedback.phrases import Tone
from viber_gh.feedback.trailers import CLOCK_SLACK, Fix
from viber_gh.feedback.workspace import State
from viber_gh.github.model import PullRequest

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


def unsent_fixes(fixes: Sequence[Fix], cited: Mapping[str, str], pull: PullRequest) -> list[Fix]:
    """Leaves out those that a reply has cited, under their present hash or an earlier one."""
    if not cited:
        return list(fixes)
    current = {markers.short(each.sha) for each in (*pull.commits, *(fix.commit for fix in fixes))}
    rewritten = Counter(mark for sha, mark in cited.items() if sha not in current)
    unsent = []
    for fix in fixes:
        # Nothing shows whether an amendment to an old commit is the one that was sent.
        if fix.is_amended_in or cited.keys() & {markers.short(fix.commit.sha), markers.short(fix.holder)}:
            continue
        mark = markers.fingerprint(fix.commit.authored_at)
        rewritten[mark] -= 1
        if rewritten[mark] < 0:
            unsent.append(fix)
    return unsent


def unlisted(item: Item, state: State) -> list[Message]:
    """The comments of this round that were added or edited after the user last listed the item."""
    if item.key not in state.last_seen:
        return []
    ids, last_seen = [each.id for each in item.comments], state.last_seen[item.key]
    # If the last one that was seen has been deleted, the ids still tell which came later.
    added = (
        ids[ids.index(last_seen) + 1 :] if last_seen in ids else [each for each in ids if each > last_seen]
    )
    return [
        each
        for each in item.round
        if each.comment.id in added
        or (each.comment.edited_at and markers.digest(each.comment) not in state.seen_edits)
    ]


def unread_request(item: Item, pull: PullRequest, state: State) -> Message | None:
    """A request that came after the user had listed this round. An unlisted round is judged by dates."""
    if item.replies and not was_round_listed(item, state):
        return None
    return last_request(unlisted(item, state), item, pull)


def was_round_listed(item: Item, state: State) -> bool:
    return any(each.comment.id == state.last_seen.get(item.key) for each in item.round)


def request_after(moment: datetime, item: Item, pull: PullRequest) -> Message | None:
    """A request that work done at `moment`, while the thread was already open, cannot have answered."""
    request = last_request(item.round, item, pull)
    in_between = request and item.opening.created_at <= moment < request.comment.written_at - CLOCK_SLACK
    return request if in_between else None


def last_request(messages: Iterable[Message], item: Item, pull: PullRequest) -> Message | None:
    """The newest that may ask for something. Unlike a turn, this counts all but plain courtesy."""
    for message in sorted(
        messages, key=lambda each: (each.comment.written_at, each.comment.id), reverse=True
    ):
        speaker = message.comment.author
        ours = speaker.same_as(pull.author) or (
            speaker.same_as(pull.viewer) and speaker != item.opening.author
        )
        may_ask = phrases.tone(message.text) in (Tone.REQUEST, Tone.QUESTION)
        if may_ask and not ours and not bots.confirms(message.comment, message.text):
            return message
    return None


def what_happened(message: Message) -> str:
    verb = "edited a comment" if message.comment.edited_at else "added a comment"
    return f"{message.comment.author.login} {verb}"
