"""Tells what is new in an item's round, so that an earlier round's reply or commit is not sent again."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from itertools import starmap

from viber_gh.github.model import PullRequest
from viber_gh.jobs.pr_feedback.drafting.trailers import CLOCK_SLACK, Fix
from viber_gh.jobs.pr_feedback.reading import bots, markers, phrases, wording
from viber_gh.jobs.pr_feedback.reading.items import ItemMessage, ReviewItem
from viber_gh.jobs.pr_feedback.reading.phrases import Tone
from viber_gh.jobs.pr_feedback.workspace import WorkspaceState
from viber_gh.text import escape

_WORDS_PER_TYPO = 4
_PUNCTUATION = ".,;:!()\"'"


def is_retouched(written: str, sent_body: str) -> bool:
    """Tell whether a text is a sent reply with only its typos corrected."""
    new, old = written.split(), markers.written_words(sent_body).split()
    if len(new) != len(old):
        return False
    changes = [(before, after) for before, after in zip(old, new, strict=True) if before != after]
    return len(changes) <= len(old) // _WORDS_PER_TYPO and all(starmap(_corrects_a_typo, changes))


def _corrects_a_typo(before: str, after: str) -> bool:
    """Tell whether a changed word is a corrected typo. One real word for another is not: "now", "not"."""
    before, after = (each.lower().strip(_PUNCTUATION) for each in (before, after))
    if before == after or (before.isalpha() and before[:1] == after[:1] and sorted(before) == sorted(after)):
        return True
    if not (before + after).isalpha() or wording.is_known(before) or not wording.is_known(after):
        return False
    letters_before, letters_after = Counter(before), Counter(after)
    return max((letters_before - letters_after).total(), (letters_after - letters_before).total()) <= 1


def unsent_fixes(
    fixes: Sequence[Fix], cited: Mapping[str, str], pull: PullRequest, sent_bodies: Sequence[str] = ()
) -> list[Fix]:
    """Return the fixes that no reply has cited, under their present hash or an earlier one."""
    if not cited:
        return list(fixes)
    pushed = {markers.short(each.sha) for each in pull.commits}
    current = pushed | {markers.short(fix.commit.sha) for fix in fixes}
    rewritten = Counter(mark for sha, mark in cited.items() if sha not in current)
    vanished = len(cited.keys() - pushed)
    undated = []
    for fix in fixes:
        # Nothing shows whether an amendment to an old commit is the one that was sent.
        if fix.is_amended_in or cited.keys() & {
            markers.short(fix.commit.sha),
            markers.short(fix.current_sha),
        }:
            continue
        if rewritten[mark := markers.fingerprint(fix.commit.authored_at)]:
            rewritten[mark] -= 1
            vanished -= 1
        else:
            undated.append(fix)
    squashed = [fix for fix in undated if _may_be_squashed_copy(fix, sent_bodies)][:vanished]
    return [fix for fix in undated if fix not in squashed]


def _may_be_squashed_copy(fix: Fix, sent_bodies: Sequence[str]) -> bool:
    """Tell whether a fix may be one that was sent, to which a squash has given another date."""
    if fix.current_sha != fix.commit.sha or fix.awaits_squash:
        return False
    was_quoted = bool(fix.subject) and any(f"): {escape.line(fix.subject)}" in body for body in sent_bodies)
    return was_quoted or not fix.is_whole_message


def unlisted(item: ReviewItem, state: WorkspaceState) -> list[ItemMessage]:
    """Return this round's comments that were added or edited after the user last listed the item."""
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


def unread_request(item: ReviewItem, pull: PullRequest, state: WorkspaceState) -> ItemMessage | None:
    """Find a request that came after the user listed this round. An unlisted round goes by dates."""
    if item.replies and not was_round_listed(item, state):
        return None
    return last_request(unlisted(item, state), item, pull)


def was_round_listed(item: ReviewItem, state: WorkspaceState) -> bool:
    return any(each.comment.id == state.last_seen.get(item.key) for each in item.round)


def request_after(moment: datetime, item: ReviewItem, pull: PullRequest) -> ItemMessage | None:
    """Find a request that work done at `moment`, while the thread was open, cannot have answered."""
    request = last_request(item.round, item, pull)
    if request and item.opening.created_at <= moment < request.comment.written_at - CLOCK_SLACK:
        return request
    return None


def last_request(messages: Iterable[ItemMessage], item: ReviewItem, pull: PullRequest) -> ItemMessage | None:
    """Find the newest comment that may ask for something. Unlike a turn, all but courtesy counts."""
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


def what_happened(message: ItemMessage) -> str:
    verb = "edited a comment" if message.comment.edited_at else "added a comment"
    return f"{message.comment.author.login} {verb}"
