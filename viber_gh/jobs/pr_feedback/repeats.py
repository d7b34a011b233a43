"""Finds the request that a thread such as "Same here" stands for."""

from viber_gh.jobs.pr_feedback import phrases
from viber_gh.jobs.pr_feedback.items import Feedback, Message

_MOST_WORDS = 12


def requests_repeated(feedback: Feedback) -> dict[str, Message]:
    """By key, the opening of the last thread before it in which its writer spelled something out."""
    threads = [item for item in (*feedback.open, *feedback.answered, *feedback.resolved) if item.thread]
    spelled_out: dict[str, Message] = {}
    repeated = {}
    for item in sorted(threads, key=lambda item: (item.opening.created_at, item.opening.id)):
        opening, login = item.messages[0], item.opening.author.login
        if len(opening.text.split()) > _MOST_WORDS or not phrases.says("ditto", opening.text):
            spelled_out[login] = opening
        elif login in spelled_out:
            repeated[item.key] = spelled_out[login]
    return repeated
