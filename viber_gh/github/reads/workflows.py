"""Reads the runs and the settings of GitHub Actions."""

from dataclasses import dataclass

from viber_gh.github.client import Client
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
