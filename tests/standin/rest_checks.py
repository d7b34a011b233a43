"""The REST routes for commit statuses, check runs and the rules that require them."""

from tests.standin.rest import Answer, route, without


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


@route("GET", "/rules/branches/{branch}")
def branch_rules(repo, viewer, given, branch):
    names = repo.required_checks.get("ruleset", ()) if branch == "main" else ()
    parameters = {
        "required_status_checks": [{"context": each} for each in names],
        "strict_required_status_checks_policy": False,
    }
    return Answer(200, [{"type": "required_status_checks", "parameters": parameters}] if names else [])
