"""The REST routes for workflow runs, their jobs, their logs and their artifacts."""

from tests.standin.rest import Answer, refusal, route
from tests.standin.world import now

STORAGE = "/storage/"


@route("GET", "/actions/permissions/workflow")
def workflow_permissions(repo, viewer, given):
    if repo.roles.get(viewer.login) != "admin":
        return refusal(403, "Must have admin rights to Repository.")
    return Answer(200, {"can_approve_pull_request_reviews": repo.lets_actions_open_pulls})


def run_json(run):
    return {"id": run.id, "status": run.status, "conclusion": run.conclusion, "run_attempt": run.attempt}


def run_named(repo, run_id):
    return next((run for run in repo.runs if run.id == int(run_id)), None)


def job_named(repos, job_id):
    return next(job for repo in repos for run in repo.runs for job in run.jobs if job.id == int(job_id))


@route("GET", "/actions/workflows/{workflow_id}/runs")
def list_runs(repo, viewer, given, workflow_id):
    if workflow_id.isdecimal():
        wanted = (int(workflow_id), given["branch"], given["event"], given["status"])
        runs = [run for run in repo.runs if (run.workflow_id, run.branch, run.event, run.status) == wanted]
        return Answer(200, {"workflow_runs": list(map(run_json, reversed(runs)))})
    if workflow_id not in repo.workflow_runs:
        return refusal(404, "Not Found")
    runs = [each for each in repo.workflow_runs[workflow_id] if each["head_sha"] == given["head_sha"]]
    return Answer(200, {"workflow_runs": runs[::-1]})


@route("GET", "/actions/runs/{run_id}")
def get_run(repo, viewer, given, run_id):
    if run := run_named(repo, run_id):
        return Answer(200, run_json(run))
    return Answer(
        200, next(each for runs in repo.workflow_runs.values() for each in runs if each["id"] == int(run_id))
    )


@route("GET", "/actions/runs/{run_id}/jobs")
def list_jobs(repo, viewer, given, run_id):
    run = run_named(repo, run_id)
    jobs = [
        {
            "id": job.id,
            "name": job.name,
            "conclusion": job.conclusion,
            "run_attempt": job.attempt,
            "started_at": job.times[0],
            "html_url": job.url,
            "head_sha": run.commit,
            "steps": job.steps,
        }
        for job in (run.jobs if given["filter"] == "all" else run.latest)
    ]
    return Answer(200, {"jobs": jobs})


@route("GET", "/actions/jobs/{job_id}/logs")
def job_log(repo, viewer, given, job_id):
    job = job_named([repo], job_id)
    if "actions" in viewer.unreadable:
        return refusal(403, "Resource not accessible by integration")
    if job.conclusion is None:
        return refusal(404, "Not Found")
    if job.log is None:
        return refusal(410, "Gone")
    # To a client this is another host, as GitHub's storage is.
    return Answer(302, None, {"Location": f"{repo.world.storage_url}{STORAGE}logs/{job.id}?signature=1"})


@route("GET", "/actions/runs/{run_id}/artifacts")
def list_artifacts(repo, viewer, given, run_id):
    listed = [
        {"id": each.id, "name": each.name, "size_in_bytes": each.size, "expired": each.expired}
        for each in run_named(repo, run_id).artifacts
        if each.name == given["name"]
    ]
    return Answer(200, {"artifacts": listed})


@route("GET", "/actions/artifacts/{artifact_id}/{archive_format}")
def download_artifact(repo, viewer, given, artifact_id, archive_format):
    address = f"{repo.world.storage_url}{STORAGE}artifacts/{artifact_id}?signature=1"
    return Answer(302, None, {"Location": address})


def stored_file(world, request):
    if request.authorization:
        return Answer(403, "<Error>AuthenticationFailed</Error>")
    kind, number = request.path.removeprefix(STORAGE).split("/")
    if kind == "artifacts":
        runs = (run for repo in world.repos.values() for run in repo.runs)
        [content] = (each.content for run in runs for each in run.artifacts if each.id == int(number))
        return Answer(200, content, {"Content-Type": "application/zip"})
    log = job_named(world.repos.values(), number).log
    return Answer(200, log, {"Content-Type": "text/plain"})


@route("POST", "/actions/runs/{run_id}/rerun", needs="actions")
def run_again(repo, viewer, given, run_id):
    get_run(repo, viewer, given, run_id).body.update(status="queued", conclusion=None, run_started_at=now())
    return Answer(201, {})


def start_again(run, jobs):
    if run.status != "completed":
        return refusal(403, "This workflow is already running")
    run.again(*jobs)
    return Answer(201, {})


@route("POST", "/actions/runs/{run_id}/rerun-failed-jobs", needs="actions")
def run_failed_jobs_again(repo, viewer, given, run_id):
    run = run_named(repo, run_id)
    return start_again(run, [job for job in run.latest if job.conclusion in ("failure", "cancelled")])


@route("POST", "/actions/jobs/{job_id}/rerun", needs="actions")
def run_job_again(repo, viewer, given, job_id):
    job = job_named([repo], job_id)
    return start_again(job.run, [job])
