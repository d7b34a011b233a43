"""The results of `fix` as JSON. Programs rely on the keys: change none."""

from viber_gh.jobs.fix.job import AskResult, FixResult
from viber_gh.jobs.plan.job import run_json


def fix_json(result: FixResult) -> dict[str, object]:
    branch = result.started.branch
    return {
        "issue": result.issue.url,
        "plan": result.plan,
        "is_new": result.started.is_new,
        "branch": branch.name if branch else None,
        "command": result.command,
    } | (run_json(result.work) if result.work else {})


def ask_json(result: AskResult) -> dict[str, object]:
    return {"question": result.draft, "writes": [each.as_json() for each in result.outcomes]}
