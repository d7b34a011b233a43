"""Reads the other runs that a failed job is compared with: its earlier attempts, and the base branch's."""

from contextlib import suppress

from viber_gh.github.client import Client
from viber_gh.github.failures import Refused
from viber_gh.github.reads import workflows
from viber_gh.github.reads.checks import Check, Run
from viber_gh.github.reads.workflows import Job
from viber_gh.jobs.ci.revision import Revision


class OtherRuns:
    """Asks once for each workflow run, however many of its jobs failed."""

    def __init__(self, client: Client, revision: Revision) -> None:
        self._client, self._repo, self._base = client, revision.subject.repo, revision.base
        self._attempts: dict[int, list[Job]] = {}
        self._on_base: dict[int, list[Job]] = {}

    def attempts(self, check: Check) -> list[Job]:
        """List the times that a job really ran for this commit. A rerun copies the jobs that it skips."""
        if not check.run or check.run.attempt == 1:
            return []
        named = [job for job in self.jobs_of(check.run) if job.name == check.name]
        if len({job.attempt for job in named}) < len(named):
            return []  # Several jobs share the name.
        in_order = sorted(named, key=lambda job: -job.attempt)
        return list({job.started_at: job for job in in_order}.values())

    def jobs_of(self, run: Run) -> list[Job]:
        if run.id not in self._attempts:
            self._attempts[run.id] = []
            with suppress(Refused):
                self._attempts[run.id] = workflows.jobs_of(
                    self._client, self._repo, run.id, all_attempts=True
                )
        return self._attempts[run.id]

    def passed_attempt(self, check: Check) -> Job | None:
        return next((job for job in self.attempts(check) if job.conclusion == "success"), None)

    def on_base(self, check: Check) -> Job | None:
        """Find the same job in its workflow's last finished run on the base branch."""
        if not check.run or not self._base:
            return None
        workflow = check.run.workflow_id
        if workflow not in self._on_base:
            self._on_base[workflow] = []
            with suppress(Refused):
                for run_id in workflows.finished_pushes(self._client, self._repo, workflow, self._base)[:1]:
                    self._on_base[workflow] = workflows.jobs_of(
                        self._client, self._repo, run_id, all_attempts=False
                    )
        named = [job for job in self._on_base[workflow] if job.name == check.name]
        return named[0] if len(named) == 1 and named[0].conclusion in ("success", "failure") else None
