"""The write that starts failed jobs of a workflow run again."""

from dataclasses import dataclass

from viber_gh.github.client import Client
from viber_gh.github.trust import MarkerTrust
from viber_gh.github.writes.base import Existing, Posted, Write


@dataclass(frozen=True, kw_only=True)
class RerunJobs(Write):
    """Starts one job again, or with no `job_id` all of the run's failed jobs. `key` names them."""

    action = "run again"
    permission = "actions: write"
    may_show_late = True

    run_id: int
    run_url: str
    attempt: int
    """The attempt that failed."""
    job_id: int | None

    def find_existing(self, client: Client, trust: MarkerTrust) -> Existing:
        """Count any later attempt, whoever started it."""
        run = client.rest.actions.get_workflow_run(self.repo.owner, self.repo.name, self.run_id).json()
        if run.get("run_attempt", 1) > self.attempt:
            return Existing((Posted(self.run_id, self.run_url),))
        if run["status"] != "completed":
            return Existing(obstacle="its workflow is still running, and GitHub reruns only a finished one")
        return Existing()

    def send(self, client: Client) -> Posted:
        if self.job_id:
            client.rest.actions.re_run_job_for_workflow_run(self.repo.owner, self.repo.name, self.job_id)
        else:
            client.rest.actions.re_run_workflow_failed_jobs(self.repo.owner, self.repo.name, self.run_id)
        return Posted(self.run_id, self.run_url)
