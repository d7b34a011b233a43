"""The whole result of `viber-gh ci` as JSON. Programs rely on the keys: change none."""

from viber_gh.jobs.ci.job import CiResult, RerunResult
from viber_gh.jobs.ci.output import failure_to_json


def to_json(result: CiResult, rerun: RerunResult | None) -> dict[str, object]:
    revision, standing = result.revision, result.standing
    return {
        "repository": str(revision.subject.repo),
        "pull_request": revision.number,
        "commit": revision.commit,
        "url": revision.subject.url,
        "state": result.state,
        "failures": list(map(failure_to_json, result.failures)),
        "unfinished": [
            {"check": each.name, "state": each.why, "required": each.is_required, "url": each.url or None}
            for each in standing.unfinished
        ],
        "left_out": result.left_out,
        "passed": standing.passed,
        "writes": [{"key": each.write.key} | each.as_json() for each in rerun.outcomes] if rerun else [],
        "notes": list(rerun.notes) if rerun else [],
    }
