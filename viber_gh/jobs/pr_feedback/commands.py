"""The rules of `/viber reply`, `defer` and `dismiss`: which items they name, and when they are refused."""

from collections.abc import Sequence
from dataclasses import replace

from viber_gh.github.payload import Event
from viber_gh.jobs.pr_feedback.drafting.trailers import read_trailers
from viber_gh.jobs.pr_feedback.reading import markers
from viber_gh.jobs.pr_feedback.reading.keys import ItemKeys
from viber_gh.jobs.pr_feedback.reading.list_record import Dismissal
from viber_gh.jobs.pr_feedback.review import PullFeedback
from viber_gh.jobs.triggers import CommandError
from viber_gh.text import escape, markdown

_SHOWN_KEY = 100
_DONE = {"defer": "deferred", "dismiss": "dismissed"}


def check_replied(review: PullFeedback) -> None:
    """Raise if no commit gave a reply. An answered item counts, which keeps a second delivery silent."""
    waiting = {entry.key for entry in review.entries if not review.drafts.by_key[entry.key].ready}
    if read_trailers(review.pull.commits, review.keys).fixes_by_key.keys() <= waiting:
        raise CommandError(
            "No new commit here addresses an item, so there is no reply to post.",
            "Push one whose message has the line `Addresses: KEY`, with a key from the feedback list.",
        )


def to_defer(review: PullFeedback, words: Sequence[str], event: Event) -> tuple[list[str], str]:
    """Return the keys that `/viber defer` names, and its reason as Markdown for their issues."""
    keys, why = _keys_and_reason("defer", review.keys, words, event)
    if not why:
        return keys, ""
    return keys, f"**{escape.line(event.sender.login)}** deferred it:\n\n> {escape.line(why)}"


def check_deferred(keys: Sequence[str], before: PullFeedback, after: PullFeedback) -> None:
    """Raise if one of the items could not be deferred."""
    for item in (*before.items.answered, *before.items.resolved, *before.items.open):
        if item.key not in keys:
            continue
        issues = (markers.deferred_to(each.body) for each in (*item.comments, *item.replies))
        issue = next(filter(None, issues), None)
        if issue and after.entry(item.key):
            raise CommandError(
                f"`{item.key}` is already deferred to issue {issue}, and has had a comment since.",
                "Answer that comment, or resolve the thread.",
            )
        if not issue and not before.entry(item.key):
            raise CommandError(
                f"`{item.key}` is already answered or resolved, so no issue was opened for it."
            )


def dismiss(review: PullFeedback, words: Sequence[str], event: Event) -> PullFeedback:
    """Return the review with the items that `/viber dismiss` names recorded as dismissed."""
    keys, _ = _keys_and_reason("dismiss", review.keys, words, event)
    dismissed, is_author = dict(review.record.dismissed), event.sender.same_as(review.pull.author)
    for key in keys:
        if not (entry := review.entry(key)):
            raise CommandError(f"`{key}` is already answered or resolved, so nothing was dismissed.")
        if entry.dismissed_by and (is_author or entry.dismissed_by == event.sender.login):
            continue  # The author's word must not replace a maintainer's, which counts for more.
        if event.said and any(each.written_at > event.said.at for each in entry.item.unmarked):
            raise CommandError(
                f"`{key}` has had a comment since this command, so nothing was dismissed.",
                "Read it, then give the command again.",
            )
        dismissed[key] = Dismissal(event.sender.login, entry.item.digest, is_authors=is_author)
    return replace(review, record=replace(review.record, dismissed=dismissed))


def _keys_and_reason(
    command: str, known: ItemKeys, words: Sequence[str], event: Event
) -> tuple[list[str], str]:
    """Split a command's words into the keys, which come first, and the reason that follows."""
    thread_key = event.said.thread_key if event.said else None
    keys: list[str] = []
    rest = list(words)
    while rest:
        parts = rest[0].replace(",", " ").split()
        # In a thread no key is needed, so a number may start the reason.
        if (mistaken := next(filter(known.is_mistaken, parts), None)) and (keys or not thread_key):
            shown = markdown.code_span(mistaken[:_SHOWN_KEY])
            raise CommandError(
                f"{shown} is no item's key, so nothing was {_DONE[command]}.",
                "The feedback list shows the keys.",
            )
        if not all(named := [known.named_by(part) for part in parts]):
            break
        keys += filter(None, named)
        del rest[0]
    if not keys and thread_key and (own := known.named_by(thread_key)):
        keys = [own]
    if not keys:
        raise CommandError(
            f"`/viber {command}` needs to know what to {command}.",
            "Write it as a reply in the review thread, or follow it with an item's key or link.",
        )
    return list(dict.fromkeys(keys)), " ".join(rest)
