"""Setup's result as JSON. Programs rely on the keys: change none."""

from viber_gh.jobs.setup.changes import FileChange, FileStatus
from viber_gh.jobs.setup.job import SetupResult


def to_json(result: SetupResult) -> dict[str, object]:
    return {"uses": result.uses.reference if result.uses else None, "files": list(map(_file, result.files))}


def _file(change: FileChange) -> dict[str, object]:
    diff = change.diff if change.is_written or change.status is FileStatus.CONFLICT else None
    return {"path": change.path.as_posix(), "status": change.status, "diff": diff}
