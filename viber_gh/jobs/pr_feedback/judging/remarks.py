"""Tells the remarks outside threads that ask nothing: approvals, talk, test reports and bots' overviews."""

from viber_gh.jobs.pr_feedback.judging.timeline import Timeline
from viber_gh.jobs.pr_feedback.reading import bots, phrases, wording
from viber_gh.jobs.pr_feedback.reading.items import ItemMessage, ReviewItem
from viber_gh.jobs.pr_feedback.reading.phrases import Tone

# Both count words.
_LONGEST_POINTER = 25
_SHORT_REMARK = 15


def why_nothing_is_asked(item: ReviewItem, message: ItemMessage, timeline: Timeline) -> str | None:
    """Return the reason that a remark asks for nothing, or None if it may ask for something."""
    comment, text = message.comment, message.text
    is_courtesy = phrases.tone(text) in (Tone.EMPTY, Tone.FRIENDLY)
    if comment.author.is_bot:
        is_overview = not item.finding and (is_courtesy or bots.is_overview(comment, text, timeline.pull))
        return "it is a bot's overview" if is_overview else None
    if timeline.is_for_another_reviewer(comment):
        return "it is addressed to another reviewer"
    if timeline.has_threads(comment.author) and _only_points_to_threads(text):
        return "it only points to its writer's threads"
    if timeline.approves(comment):
        return None if not is_courtesy and asks(text, is_approval=True) else "it is an approval"
    if timeline.quotes_another_reviewer(comment) and not wording.asks(text, clearly=True):
        return "it answers another reviewer"
    return None if not is_courtesy and asks(text) else "it asks for nothing"


def asks(text: str, *, is_approval: bool = False) -> bool:
    """Whether it may ask for something. Praise or a test report must not drown one short request."""
    if wording.asks(text, clearly=is_approval):
        return True
    rest = [each for each in phrases.sentences(text) if not _only_reports(each)]
    if not 0 < len(wording.words_of("\n".join(rest))) <= _SHORT_REMARK:
        return False
    # The classifier has seen few reports of a fault, and takes many of them for talk.
    return wording.asks("\n".join(rest)) if is_approval else not wording.is_surely_talk("\n".join(rest))


def may_report_a_fault(text: str) -> bool:
    """Tell whether a short comment may report a fault. The classifier has seen few of those."""
    return len(wording.words_of(text)) <= _SHORT_REMARK and not _only_reports(text) and asks(text)


def _only_reports(sentence: str) -> bool:
    if phrases.pattern("contrast").search(sentence):
        return False
    return any(phrases.pattern(name).search(sentence) for name in ("praise", "acceptance", "assurance"))


def _only_points_to_threads(text: str) -> bool:
    """Tell whether a remark only says something like "ACK modulo the nits" or "Left some comments"."""
    pointers = [each for each in phrases.sentences(text) if phrases.pattern("pointer").search(each)]
    rest = [each for each in phrases.sentences(text) if each not in pointers]
    if not pointers or any(len(each.split()) > _LONGEST_POINTER or ": " in each for each in pointers):
        return False
    return not rest or phrases.tone("\n".join(rest)) is Tone.FRIENDLY or not wording.asks("\n".join(rest))
