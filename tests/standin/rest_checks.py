"""The REST routes for commit statuses, check runs and workflow runs."""

from tests.standin.rest import Answer, refusal, route, without
from tests.standin.world import now


@route("POST", "/statuses/{sha}", needs="statuses")
def set_status(repo, viewer, given, sha):
    repo.statuses.append(given | {"id": len(repo.statuses), "sha": sha})
    return Answer(201, without(repo.statuses[-1], "sha"))


@route("GET", "/commits/{ref}/status")
def combined_status(repo, viewer, given, ref):
    latest = {each["context"]: each for each in repo.statuses if each["sha"] == ref}
    return Answer(200, {"statuses": [without(each, "sha") for each in latest.values()]})


def check_run_json(run):
    return run | {"output": without(run["output"], "annotations")}


@route("POST", "/check-runs", needs="checks")
def create_check_run(repo, viewer, given):
    assert len(given["output"].get("annotations", ())) <= 50
    repo.check_runs.append(given | {"id": next(repo.world.ids), "html_url": repo.url})
    return Answer(201, check_run_json(repo.check_runs[-1]))


@route("GET", "/commits/{ref}/check-runs")
def list_check_runs(repo, viewer, given, ref):
    runs = [
        each for each in repo.check_runs if (each["head_sha"], each["name"]) == (ref, given["check_name"])
    ]
    return Answer(200, {"check_runs": list(map(check_run_json, runs[-1:]))})


@route("GET", "/actions/permissions/workflow")
def workflow_permissions(repo, viewer, given):
    if repo.roles.get(viewer.login) != "admin":
        return refusal(403, "Must have admin rights to Repository.")
    return Answer(200, {"can_approve_pull_request_reviews": repo.lets_actions_open_pulls})


@route("GET", "/actions/workflows/{workflow_id}/runs")
def list_runs(repo, viewer, given, workflow_id):
    if workflow_id not in repo.workflow_runs:
        return refusal(404, "Not Found")
    runs = [each for each in repo.workflow_runs[workflow_id] if each["head_sha"] == given["head_sha"]]
    return Answer(200, {"workflow_runs": runs[::-1]})


@route("GET", "/actions/runs/{run_id}")
def get_run(repo, viewer, given, run_id):
    return Answer(
        200, next(each for runs in repo.workflow_runs.values() for each in runs if each["id"] == int(run_id))
    )


@route("POST", "/actions/runs/{run_id}/rerun", needs="actions")
def run_again(repo, viewer, given, run_id):
    get_run(repo, viewer, given, run_id).body.update(status="queued", conclusion=None, run_started_at=now())
    return Answer(201, {})
