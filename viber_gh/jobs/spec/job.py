"""What other jobs may use of `spec`."""

from viber_gh.jobs.spec.from_issue import seed_of
from viber_gh.jobs.spec.new_branch import Branch
from viber_gh.jobs.spec.new_job import NewOptions, NewResult, open_run, start
from viber_gh.jobs.spec.seed import Seed

__all__ = ["Branch", "NewOptions", "NewResult", "Seed", "open_run", "seed_of", "start"]
