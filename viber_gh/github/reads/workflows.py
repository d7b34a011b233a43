"""Reads the runs, jobs, logs and settings of GitHub Actions."""

from collections.abc import Iterator
from dataclasses import dataclass

from viber_gh.github.client import PAGE_SIZE, Client
from viber_gh.github.model import PullRequest, Repo


@dataclass(frozen=True)
class WorkflowRun:
    """One run of a workflow."""

    id: int
    url: str
    conclusion: str | None


def latest_run(client: Client, pull: PullRequest, workflow: str) -> WorkflowRun | None:
    """Return the newest run of a workflow file for the head of a pull request."""
    runs = client.rest.actions.list_workflow_runs(
        pull.repo.owner, pull.repo.name, workflow, head_sha=pull.head_sha, event="pull_request", per_page=1
    ).json()["workflow_runs"]
    return WorkflowRun(runs[0]["id"], runs[0]["html_url"], runs[0]["conclusion"]) if runs else None


def workflows_may_open_pulls(client: Client, repo: Repo) -> bool:
    """Read whether workflows may open pull requests. GitHub tells only an admin."""
    settings = client.rest.actions.get_github_actions_default_workflow_permissions_repository(
        repo.owner, repo.name
    )
    return settings.json()["can_approve_pull_request_reviews"]


@dataclass(frozen=True)
class Job:
    """One attempt at a job of a workflow run."""

    id: int
    name: str
    conclusion: str | None
    attempt: int
    started_at: str
    url: str
    commit: str
    failed_step: str


def jobs_of(client: Client, repo: Repo, run_id: int, *, all_attempts: bool) -> list[Job]:
    pages = client.rest.paginate(
        client.rest.actions.list_jobs_for_workflow_run,
        lambda response: response.json()["jobs"],
        owner=repo.owner,
        repo=repo.name,
        run_id=run_id,
        filter_="all" if all_attempts else "latest",
        per_page=PAGE_SIZE,
    )
    return [
        Job(
            id=job["id"],
            name=job["name"],
            conclusion=job["conclusion"],
            attempt=job.get("run_attempt", 1),
            started_at=job["started_at"],
            url=job["html_url"] or "",
            commit=job["head_sha"],
            failed_step=next(
                (each["name"] for each in job.get("steps", ()) if each["conclusion"] == "failure"), ""
            ),
        )
        for job in pages
    ]


def finished_pushes(client: Client, repo: Repo, workflow_id: int, branch: str) -> list[int]:
    """List the ids of a workflow's last runs on a branch that ran to their end, newest first."""
    runs = client.rest.actions.list_workflow_runs(
        repo.owner, repo.name, workflow_id, branch=branch, event="push", status="completed", per_page=10
    ).json()["workflow_runs"]
    return [run["id"] for run in runs if run["conclusion"] in ("success", "failure", "timed_out")]


def job_log(client: Client, repo: Repo, job_id: int) -> Iterator[bytes]:
    """Yield a finished job's log in pieces. One that has expired raises `NotFound`."""
    return client.download(f"repos/{repo}/actions/jobs/{job_id}/logs")
