"""Turns a pull request's review into plan tasks, and posts the replies."""

from viber_gh.jobs.pr_feedback.boilerplate import fold
from viber_gh.jobs.pr_feedback.items import read_items

__all__ = ["fold", "read_items"]
