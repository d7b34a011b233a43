"""A commit's checks in GraphQL: the jobs of workflow runs, other services' check runs, and statuses."""

from graphql import GraphQLInt

from tests.standin.graph_basics import TypedError, connection

# The schema says Int, and GitHub sends ids that are past 32 bits all the same.
GraphQLInt.serialize = GraphQLInt.coerce_output_value = int
_RED = ("FAILURE", "ERROR", "TIMED_OUT", "CANCELLED", "ACTION_REQUIRED")
_GREEN = ("SUCCESS", "NEUTRAL", "SKIPPED")


def of_commit(repo, sha, viewer):
    runs = [run for run in repo.runs if run.commit == sha]

    def guarded(permission, read):
        def resolve(info, **arguments):
            if permission in viewer.unreadable:
                raise TypedError("FORBIDDEN", "Resource not accessible by integration")
            return read(info, **arguments)

        return resolve

    def suite(run):
        facts = {
            "databaseId": run.id,
            "url": run.url,
            "event": run.event,
            "runAttempt": run.attempt,
            "file": {"path": run.path},
            "workflow": {"databaseId": run.workflow_id, "name": run.workflow},
        }
        return {
            "status": run.status.upper(),
            "conclusion": _upper(run.conclusion),
            "app": {"slug": "github-actions"},
            "workflowRun": guarded("actions", lambda info: facts),
        }

    def rollup(info):
        contexts = [_job(job) | {"checkSuite": suite(run)} for run in runs for job in run.latest]
        contexts += (_check_run(each) for each in repo.check_runs if each["head_sha"] == sha)
        contexts += {each["context"]: _status(each) for each in repo.statuses if each["sha"] == sha}.values()
        if not contexts:
            return None
        states = {each.get("conclusion") or each.get("state") for each in contexts}
        state = "FAILURE" if states & {*_RED} else "SUCCESS" if states <= {*_GREEN} else "PENDING"
        required = [name for names in repo.required_checks.values() for name in names]
        for each in contexts:
            each["isRequired"] = each.get("name", each.get("context")) in required
        return {"state": state, "contexts": connection(contexts, dict)}

    return {
        "statusCheckRollup": guarded("checks", rollup),
        "checkSuites": guarded("checks", connection(runs, suite)),
    }


def _upper(word):
    return word and word.upper()


def _annotations(annotations):
    def node(facts):
        path, line, message = facts
        return {
            "annotationLevel": "FAILURE",
            "path": path,
            "message": message,
            "location": {"start": {"line": line}},
        }

    return connection(list(annotations), node)


def _job(job):
    return {
        "__typename": "CheckRun",
        "databaseId": job.id,
        "name": job.name,
        "status": "COMPLETED" if job.conclusion else job.status.upper(),
        "conclusion": _upper(job.conclusion),
        "startedAt": job.times[0],
        "completedAt": job.conclusion and job.times[1],
        "detailsUrl": job.url,
        "steps": connection(job.steps, lambda step: step | {"conclusion": _upper(step["conclusion"])}),
        "annotations": _annotations(job.annotations),
    }


def _check_run(run):
    output = run["output"]
    failures = [each for each in output.get("annotations", ()) if each["annotation_level"] == "failure"]
    return {
        "__typename": "CheckRun",
        "databaseId": run["id"],
        "externalId": run.get("external_id"),
        "name": run["name"],
        "status": "COMPLETED",
        "conclusion": _upper(run["conclusion"]),
        "detailsUrl": run.get("details_url", run["html_url"]),
        "title": output["title"],
        "summary": output["summary"],
        "checkSuite": {"status": "COMPLETED", "app": {"slug": "an-app"}},
        "annotations": _annotations((each["path"], each["start_line"], each["message"]) for each in failures),
    }


def _status(status):
    return {
        "__typename": "StatusContext",
        "context": status["context"],
        "state": status["state"].upper(),
        "description": status.get("description"),
        "targetUrl": status.get("target_url"),
    }
