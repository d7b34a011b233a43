"""Turns a pull request's review into plan tasks, and posts the replies."""

from viber_gh.jobs.pr_feedback.reading.boilerplate import fold
from viber_gh.jobs.pr_feedback.reading.items import read_items

__all__ = ["fold", "read_items"]
