"""Workflow runs and their jobs, as the stand-in remembers them."""

import io
import zipfile
import zlib
from dataclasses import dataclass, field, replace

from tests.standin.world import Repo, now

STAMP = "2026-05-06T19:22:25.6229519Z"


def job_log(name, command, output, exit_code=1):
    """Wrap a step's output in what a runner writes around it."""
    lines = [
        "Current runner version: '2.333.1'",
        f"Complete job name: {name}",
        *("##[group]Run actions/checkout@v7", "with:", "  token: ***", "##[endgroup]", "Syncing repository"),
        *(
            f"##[group]Run {command}",
            f"\x1b[36;1m{command}\x1b[0m",
            "shell: /usr/bin/bash -e {0}",
            "##[endgroup]",
        ),
        *output.strip("\n").split("\n"),
        *([f"##[error]Process completed with exit code {exit_code}."] if exit_code else []),
        *("Post job cleanup.", "[command]/usr/bin/git version", "Cleaning up orphan processes"),
    ]
    return "\ufeff" + "".join(f"{STAMP} {line}\n" for line in lines)


def zipped(files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(content := io.BytesIO(), "w", method) as archive:
        for path, text in files.items():
            archive.writestr(path, text)
    return content.getvalue()


@dataclass
class Artifact:
    id: int
    name: str
    content: bytes
    size: int
    """As it is listed."""
    expired: bool = False


@dataclass(eq=False)
class Job:
    run: "Run" = field(repr=False)
    id: int
    name: str
    conclusion: str | None
    """None while it runs."""
    log: str | bytes | None = None
    """None if it has expired."""
    step: str = "Test"
    annotations: tuple = ()
    """Each a path, a line and a message."""
    attempt: int = 1
    minute: int = 0
    """When it started. It takes one minute."""
    status: str = "in_progress"
    """While it has no conclusion."""

    @property
    def url(self):
        return f"{self.run.url}/job/{self.id}"

    @property
    def times(self):
        return [f"2026-05-06T19:{self.minute + each:02}:00Z" for each in (0, 1)]

    @property
    def steps(self):
        ends = [("Set up job", "success"), ("Check out", "success"), (self.step, self.conclusion)]
        return [{"number": at, "name": name, "conclusion": end} for at, (name, end) in enumerate(ends, 1)]


@dataclass(eq=False)
class Run:
    repo: Repo = field(repr=False)
    id: int
    commit: str
    branch: str
    event: str
    workflow: str = "CI"
    path: str = ".github/workflows/ci.yml"
    without_jobs: str = "startup_failure"
    """Its conclusion if it has no job."""
    attempt: int = 1
    jobs: list = field(default_factory=list)
    """Of all attempts."""
    actor: str = "ada"
    created_at: str = field(default_factory=now)
    artifacts: list = field(default_factory=list)

    @property
    def url(self):
        return f"{self.repo.url}/actions/runs/{self.id}"

    @property
    def workflow_id(self):
        return zlib.crc32(self.path.encode()) % 10**8

    @property
    def latest(self):
        return [job for job in self.jobs if job.attempt == self.attempt]

    @property
    def conclusion(self):
        ends = [job.conclusion for job in self.latest] or [self.without_jobs]
        return next((each for each in (None, "failure", "cancelled") if each in ends), ends[0])

    @property
    def status(self):
        return "completed" if self.conclusion else "in_progress"

    def job(self, name, conclusion, log=None, **facts):
        self.jobs.append(
            Job(self, next(self.repo.world.ids), name, conclusion, log, attempt=self.attempt, **facts)
        )
        return self.jobs[-1]

    def fail(self, name, output, command="pytest", **facts):
        return self.job(name, "failure", job_log(name, command, output), **facts)

    def succeed(self, name, output="1 passed", command="pytest", **facts):
        return self.job(name, "success", job_log(name, command, output, 0), **facts)

    def upload(self, name, content):
        self.artifacts.append(Artifact(next(self.repo.world.ids), name, content, len(content)))
        return self.artifacts[-1]

    def again(self, *jobs):
        """Start jobs again. The others are copied into the new attempt, with their old times."""
        before, self.attempt = self.latest, self.attempt + 1
        started = []
        for job in before:
            self.jobs.append(copy := replace(job, id=next(self.repo.world.ids), attempt=self.attempt))
            if job in jobs:
                copy.conclusion, copy.log, copy.minute = None, None, 5 * self.attempt
                started.append(copy)
        return started


def start_run(repo, commit, branch, event="pull_request", **facts):
    repo.runs.append(Run(repo, next(repo.world.ids), commit, branch, event, **facts))
    return repo.runs[-1]
