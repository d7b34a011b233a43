"""pr-feedback's result for a model: the items that wait for the author, with their words, and little else."""

from collections import Counter
from collections.abc import Collection, Mapping
from typing import Any

from viber_gh.jobs.pr_feedback import output
from viber_gh.jobs.pr_feedback.entries import FeedbackEntry
from viber_gh.jobs.pr_feedback.job import FeedbackResult, PlanResult
from viber_gh.jobs.pr_feedback.reading import boilerplate
from viber_gh.text import escape

_ITEM_KEYS = ("key", "class", "blocking", "probably_fixed", "author", "path", "line", "task", "reply_note")
_CHECK_KEYS = ("key", "check", "cause", "task", "tests", "command", "excerpt")
_MOST_ITEMS = 20
_ALL_TEXTS = 8_000
_ASKED_FOR_TEXTS = 16_000
_EXCERPT = 1_500


def for_a_model(result: FeedbackResult, keys: Collection[str] = ()) -> dict[str, object]:
    """Cut the command's JSON down. With `keys`, it has those items instead, at more length."""
    whole: dict[str, Any] = output.to_json(result)
    digest = {name: whole[name] for name in ("pull_request", "repository", "state", "plan")}
    if not isinstance(result, PlanResult):
        return digest | {"writes": whole["writes"]}
    items = list(zip(result.review.entries, whole["items"], strict=True))
    wanted = [each for each in items if (each[0].key in keys if keys else each[0].is_owed or each[1]["task"])]
    shown = wanted[:_MOST_ITEMS]
    room = (_ASKED_FOR_TEXTS if keys else _ALL_TEXTS) // max(len(shown), 1)
    shown_keys = {entry.key for entry, _ in shown}
    others = Counter(str(entry.turn) for entry, _ in items if entry.key not in shown_keys)
    return digest | {
        "items": [_some(facts, _ITEM_KEYS) | {"text": _conversation(entry, room)} for entry, facts in shown],
        "more_keys": [entry.key for entry, _ in wanted[_MOST_ITEMS:]],
        "others_by_turn": dict(others),
        "checks": [
            _some(each, _CHECK_KEYS) | {"excerpt": _cut(each["excerpt"], _EXCERPT)}
            for each in whole["checks"]
        ],
    }


def _some(facts: Mapping[str, object], names: Collection[str]) -> dict[str, object]:
    return {name: facts[name] for name in names if facts.get(name)}


def _conversation(entry: FeedbackEntry, room: int) -> str:
    """Give an item's comments. Where there is no room for all, the first and the last matter most."""
    comments = []
    for each in entry.item.comments:
        words = escape.printable(boilerplate.fold(each.body, by_bot=each.author.is_bot))
        comments.append(f"{each.author.login}: {words.strip()}")
    if len(text := "\n\n".join(comments)) <= room or len(comments) == 1:
        return _cut(text, room)
    last = _cut(comments[-1], room // 2)
    between = [f"[{len(comments) - 2} more]"] if len(comments) > 2 else []
    return "\n\n".join([_cut(comments[0], room - len(last)), *between, last])


def _cut(text: str, room: int) -> str:
    return text if len(text) <= room else f"{text[:room]}… [cut]"
