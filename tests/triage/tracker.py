"""An invented tracker, whose maintainer labels each issue by its kind and its area."""

import json
import random
from datetime import UTC, datetime, timedelta

START = datetime(2024, 1, 1, tzinfo=UTC)
AREAS = {
    "area: mail": ["the receipt email", "the newsletter email", "the SMTP relay for email"],
    "area: stock": ["the warehouse count", "the warehouse reservation", "restocking the warehouse"],
}
KINDS = {
    "bug": [
        (
            "{} crashes {}",
            'It happens in 2.{}.\n\n```\nTraceback:\n  File "app.py", line 3\nValueError: no\n```',
        ),
        (
            "{} fails {}",
            "It worked before 2.{}, and now it crashes with an error:\n\n```\napp.py:9: KeyError\n```",
        ),
    ],
    "enhancement": [
        ("Add an option for {} {}", "It would be nice to configure this. I would like it for {} shops."),
        ("Support {} {}", "Please add this feature, as it would be useful to {} of our teams."),
    ],
    "question": [
        ("How do I set up {} {}?", "I read the manual {} times. How can I do it? Thanks for any help."),
        (
            "What is the way to use {} {}?",
            "Is there an example? I have tried for {} days. How should I do it?",
        ),
    ],
}
PLACES = ["in Spain", "at night", "for guests", "on tablets", "for refunds", "with coupons", "for gifts"]


def day(number, seconds=0):
    return f"{START + timedelta(days=number, seconds=seconds):%Y-%m-%dT%H:%M:%SZ}"


def text_of(kind, area, chance):
    title, body = chance.choice(KINDS[kind])
    return title.format(chance.choice(AREAS[area]), chance.choice(PLACES)), body.format(chance.randrange(99))


def add_history(repo, count=72, *, by="mira", at_random=False):
    """Add closed issues, one a day. Each was labelled after an hour."""
    chance = random.Random(count)
    repo.labels = [*repo.labels, *KINDS, *AREAS]
    for number in range(count):
        labels = [list(KINDS)[number % 3], list(AREAS)[number % 2]]
        text = text_of(*labels, chance)
        if at_random:
            labels = [chance.choice(list(KINDS)), chance.choice(list(AREAS))]
        repo.open_issue(
            *text,
            author=f"reporter{number}",
            labels=labels,
            label_events=[(name, by, day(number, 3600)) for name in labels],
            state="closed",
            state_reason="completed",
            created_at=day(number),
            closed_at=day(number, 7200),
        )
    return list(repo.issues.values())[-count:]


def open_new(repo, kind, area, **facts):
    return repo.open_issue(*text_of(kind, area, random.Random(repo.next_number())), **facts)


def exported(repo):
    """What `gh issue list --state all --json number,title,body,labels,state,createdAt` prints."""
    return json.dumps(
        [
            {
                "number": issue.number,
                "title": issue.title,
                "body": issue.body,
                "labels": [
                    {"id": "LA_1", "name": name, "description": "", "color": "fff"} for name in issue.labels
                ],
                "state": issue.state.upper(),
                "createdAt": issue.created_at,
            }
            for issue in reversed(repo.issues.values())
        ]
    )
