"""Examines a branch: runs its tests with and without its change, and reports what they prove."""

from viber_gh.jobs.verify.report import Report
from viber_gh.jobs.verify.wording import as_markdown, verdict

__all__ = ["Report", "as_markdown", "verdict"]
