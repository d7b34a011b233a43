"""The results of the spec commands as JSON. Programs rely on the keys: change none."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from viber_gh.jobs.spec.archive_job import ArchiveResult
    from viber_gh.jobs.spec.index_job import IndexResult
    from viber_gh.jobs.spec.issues_job import IssuesResult
    from viber_gh.jobs.spec.list_job import SpecListResult
    from viber_gh.jobs.spec.new_job import NewResult


def new_to_json(result: "NewResult") -> dict[str, object]:
    return {
        "key": result.key,
        "path": result.folder,
        "title": result.seed.title,
        "issue": result.seed.issue_url or None,
        "is_new": result.is_new,
        "branch": result.branch.name if result.branch else None,
        "files": result.files,
    }


def list_to_json(result: "SpecListResult") -> dict[str, object]:
    return {"runs": list(map(vars, result.runs))}


def index_to_json(result: "IndexResult") -> dict[str, object]:
    return {"index": result.path, "changed": result.is_changed}


def archive_to_json(result: "ArchiveResult") -> dict[str, object]:
    done = result.done
    return {
        "key": result.move.key,
        "archive": result.move.destination,
        "commit": (done.commit or None) if done else None,
        "dropped": list(result.dropped),
        "repaired": list(result.repaired),
        "merged": list(result.merged or ()),
        "stale": done.stale if done else [],
        "saved": done.saved_in if done else None,
    }


def issues_to_json(result: "IssuesResult") -> dict[str, object]:
    parts = [
        {"title": each.wanted.part.title, "url": each.url, "status": each.status} for each in result.parts
    ]
    return {"parent": result.parent, "roadmap": result.roadmap, "parts": parts}
