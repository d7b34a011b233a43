"""Tells an agent's client about `viber-gh mcp`, keeping the settings that it has."""

import json
import re
import tomllib
from pathlib import Path

from viber_gh.errors import BadInput
from viber_gh.formats.workflows import workflow
from viber_gh.jobs.setup.changes import FileChange, FileStatus

_NAME = "viber-gh"
_IN_JSON = {
    "claude": (".mcp.json", "mcpServers", {"command": _NAME, "args": ["mcp"]}),
    "opencode": ("opencode.json", "mcp", {"type": "local", "command": [_NAME, "mcp"]}),
}
_CODEX = Path(".codex", "config.toml")
# Codex gives a server only these, and basics such as HOME and PATH.
_FOR_CODEX = f"""\
[mcp_servers.{_NAME}]
command = "{_NAME}"
args = ["mcp"]
env_vars = [
  "GH_TOKEN", "GITHUB_TOKEN", "GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN", "GH_HOST", "GH_REPO",
  "GITHUB_API_URL", "GITHUB_GRAPHQL_URL", "GITHUB_SERVER_URL",
  "VIBER_GH_MODEL_KEY", "VIBER_GH_MODEL_TIMEOUT", "VIBER_GH_TIMEOUT", "VIBER_GH_WRITE_INTERVAL",
  "HTTPS_PROXY", "HTTP_PROXY", "ALL_PROXY", "NO_PROXY", "https_proxy", "http_proxy", "all_proxy", "no_proxy",
  "SSL_CERT_FILE", "SSL_CERT_DIR", "SSH_AUTH_SOCK", "PLAYWRIGHT_BROWSERS_PATH",
  "GH_CONFIG_DIR", "XDG_CONFIG_HOME", "XDG_CACHE_HOME", "DBUS_SESSION_BUS_ADDRESS",
]
"""
_WITH_TOKENS_ONLY = _FOR_CODEX.partition("env_vars")[0] + 'env_vars = ["GH_TOKEN", "GITHUB_TOKEN"]\n'
_OPENCODE_SCHEMA = "https://opencode.ai/config.json"


def entry_for(root: Path, client: str) -> FileChange:
    """Work out the change that adds our server to a client's settings."""
    if client in _IN_JSON:
        name, section, entry = _IN_JSON[client]
        path, by_hand = Path(name), json.dumps({section: {_NAME: entry}})
    else:
        path, by_hand = _CODEX, _FOR_CODEX
    old = workflow.read(root, path) or ""
    try:
        new = _with_json_entry(old, client) if client in _IN_JSON else _with_toml_entry(old)
    except (ValueError, TypeError, AttributeError, RecursionError) as error:
        raise BadInput(
            f"{path.as_posix()} could not be read, and was left as it is: {error}", f"Add by hand: {by_hand}"
        ) from error
    if new is None:
        return FileChange(path, FileStatus.THEIRS)
    return FileChange(path, FileStatus.UPGRADE if old else FileStatus.NEW, old, new)


def _with_json_entry(old: str, client: str) -> str | None:
    _, section, entry = _IN_JSON[client]
    settings = json.loads(old.strip() or "{}")
    if _NAME in settings.setdefault(section, {}):
        return None
    settings[section][_NAME] = entry
    if client == "opencode":
        # OpenCode would edit the file to add it.
        settings = {"$schema": _OPENCODE_SCHEMA} | settings
    indent = re.search(r'^[ \t]+(?=")', old, re.MULTILINE)
    return json.dumps(settings, indent=indent[0] if indent else 2, ensure_ascii=False) + "\n"


def _with_toml_entry(old: str) -> str | None:
    if _NAME in tomllib.loads(old).get("mcp_servers", {}):
        return old.replace(_WITH_TOKENS_ONLY, _FOR_CODEX) if _WITH_TOKENS_ONLY in old else None
    new = f"{old.rstrip()}\n\n{_FOR_CODEX}".lstrip("\n")
    tomllib.loads(new)  # An inline table cannot be added to.
    return new
