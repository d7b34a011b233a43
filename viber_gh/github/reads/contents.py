"""Reads small files from a repository: from its default branch, unless a commit is named."""

import re
from base64 import b64decode
from typing import TYPE_CHECKING
from urllib.parse import quote

from githubkit.utils import UNSET

from viber_gh.github.client import Client
from viber_gh.github.failures import NotFound, Refused
from viber_gh.github.model import Repo
from viber_gh.system import files

if TYPE_CHECKING:
    from githubkit_schemas.v2026_03_10 import types

    _Entry = (
        list[types.ContentDirectoryItemsTypeForResponse]
        | types.ContentFileTypeForResponse
        | types.ContentSymlinkTypeForResponse
        | types.ContentSubmoduleTypeForResponse
    )

_HASH = re.compile("[0-9a-f]{40}")


def read_file(
    client: Client, repo: Repo, path: str, *, commit: str | None = None, limit: int = files.CONFIG_LIMIT
) -> bytes | None:
    """Return a file's content, or None if there is no such file."""
    entry = _entry(client, repo, path, commit)
    if not isinstance(entry, dict) or entry["type"] != "file":
        return None
    files.require_within(limit, entry["size"], path)
    # Past 1 MB, the content is left out.
    if entry.get("encoding") == "none":
        return read_blob(client, repo, entry["sha"])
    return b64decode(entry["content"])


def read_blob(client: Client, repo: Repo, sha: str) -> bytes:
    def read() -> str:
        return client.rest.git.get_blob(repo.owner, repo.name, sha).json()["content"]

    return b64decode(client.read_once(f"{repo} {sha}", read))


def file_names(client: Client, repo: Repo, folder: str, *, commit: str | None = None) -> list[str]:
    entries = _entry(client, repo, folder, commit)
    return [entry["name"] for entry in entries] if isinstance(entries, list) else []


def all_paths(client: Client, repo: Repo, commit: str) -> list[str]:
    """List a commit's files. GitHub stops at 100,000."""
    tree = client.rest.git.get_tree(repo.owner, repo.name, commit, recursive="1").json()["tree"]
    return [entry["path"] for entry in tree if entry["type"] == "blob"]


def _entry(client: Client, repo: Repo, path: str, commit: str | None) -> "_Entry | None":
    def read() -> "_Entry":
        try:
            return client.rest.repos.get_content(
                repo.owner, repo.name, quote(path), ref=commit or UNSET
            ).json()
        except NotFound as missing:
            # A commit that was just pushed may yet appear, but it never gains a file.
            if "No commit found" in missing.cause:
                raise
            return []

    try:
        return client.read_once(f"{repo} {commit}:{path}", read) if _HASH.fullmatch(commit or "") else read()
    except NotFound:
        return None
    except Refused as refusal:
        if not refusal.lacks_permission:
            raise
        raise Refused(f"reading {path} needs `contents: read`", lacks_permission=True) from refusal
