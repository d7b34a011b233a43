"""Reads small text files from a run's artifact. A stranger made the zip, so it never reaches the disk."""

import io
import struct
import zipfile
import zlib
from collections.abc import Sequence

from viber_gh.errors import BadInput
from viber_gh.github.client import Client
from viber_gh.github.failures import NotFound
from viber_gh.github.model import Repo

SIZE_LIMIT = 1_000_000
"""In bytes, for the zip and for each file in it."""
# zipfile unpacks the other methods without a limit.
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
_DAMAGE = (zipfile.BadZipFile, zlib.error, struct.error, EOFError, OverflowError, RuntimeError, ValueError)


def read_texts(
    client: Client, repo: Repo, run_id: int, name: str, paths: Sequence[str]
) -> dict[str, str] | None:
    """Return the text at each path in the run's newest artifact of that name, or None if it has none."""
    listed = client.rest.actions.list_workflow_run_artifacts(repo.owner, repo.name, run_id, name=name).json()
    # Each attempt of a run may leave one.
    newest = max(listed["artifacts"], key=lambda each: each["id"], default=None)
    if not newest or newest["expired"]:
        return None
    too_large = BadInput(f"The artifact {name} has more than {SIZE_LIMIT:,} bytes.")
    if newest["size_in_bytes"] > SIZE_LIMIT:
        raise too_large
    content = b""
    try:
        for piece in client.download(f"repos/{repo}/actions/artifacts/{newest['id']}/zip"):
            content += piece
            if len(content) > SIZE_LIMIT:
                raise too_large
    except NotFound:
        return None
    return texts_in(content, name, paths)


def texts_in(content: bytes, name: str, paths: Sequence[str]) -> dict[str, str]:
    """Return the text at each path in a zip."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            return {path: _text(archive, name, path) for path in paths}
    except _DAMAGE as error:
        raise BadInput(f"The artifact {name} is not a zip of text files.") from error


def _text(archive: zipfile.ZipFile, name: str, path: str) -> str:
    if path not in archive.namelist():
        raise BadInput(f"The artifact {name} has no file `{path}`.")
    if archive.getinfo(path).compress_type not in _METHODS:
        raise zipfile.BadZipFile(path)
    with archive.open(path) as file:
        content = file.read(SIZE_LIMIT + 1)
    if len(content) > SIZE_LIMIT:
        raise BadInput(f"`{path}` in the artifact {name} has more than {SIZE_LIMIT:,} bytes.")
    return content.decode()
