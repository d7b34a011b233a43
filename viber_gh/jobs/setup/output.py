"""Setup's result as JSON. Programs rely on the keys: change none."""

from viber_gh.jobs.setup.changes import FileChange, FileStatus
from viber_gh.jobs.setup.job import SetupResult


def to_json(result: SetupResult) -> dict[str, object]:
    wanted = result.wanted
    return {
        "uses": wanted.uses.reference if wanted else None,
        "jobs": wanted.parts.jobs if wanted else [],
        "settings": list(result.settings),
        "files": list(map(_file, result.files)),
    }


def _file(change: FileChange) -> dict[str, object]:
    diff = change.diff if change.is_worth_showing or change.status is FileStatus.CONFLICT else None
    return {"path": change.path.as_posix(), "status": change.status, "diff": diff}
