"""Collects the jobs' triggers: which event and which slash command starts what."""

from viber_gh.jobs.e2e import events as e2e
from viber_gh.jobs.forms import events as forms
from viber_gh.jobs.pr_feedback import events as pr_feedback
from viber_gh.jobs.spec import events as spec
from viber_gh.jobs.triage import events as triage
from viber_gh.jobs.triggers import OnCommand, OnEvent, Trigger

# Jobs that share an event run in this order, and `/viber help` lists the commands in it.
TRIGGERS: list[Trigger] = [
    *triage.TRIGGERS,
    *pr_feedback.TRIGGERS,
    *forms.TRIGGERS,
    *e2e.TRIGGERS,
    *spec.TRIGGERS,
    # Its answer is written by commands.py, with the answer to any mistake in the same comment.
    OnCommand("help", "Show this table", lambda ctx, words: None, least_role=lambda roles: roles.help),
]
JOBS = [each for each in TRIGGERS if isinstance(each, OnEvent)]
COMMANDS = {each.name: each for each in TRIGGERS if isinstance(each, OnCommand)}

CARRY_COMMANDS = {
    "issue_comment.created",
    "issue_comment.edited",
    "pull_request_review.submitted",
    "pull_request_review.edited",
    "pull_request_review_comment.created",
    "pull_request_review_comment.edited",
}
"""The events whose text is searched for slash commands."""
EVENTS = CARRY_COMMANDS | {event for job in JOBS for event in job.events}
"""All the events that can start something."""
