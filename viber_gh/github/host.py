"""Decides which GitHub to talk to, and finds the token that is meant for it."""

import ipaddress
import re
import subprocess
from collections.abc import Mapping
from dataclasses import dataclass
from urllib.parse import urlsplit

from viber_gh.errors import BadInput, NotAuthenticated
from viber_gh.github.model import Repo
from viber_gh.system import encoding
from viber_gh.text import redact

GITHUB_COM = "github.com"
_HOST_NAME = re.compile(r"[a-z0-9][a-z0-9.-]*(:\d{1,5})?")
_CLOUD_TOKENS = ("GH_TOKEN", "GITHUB_TOKEN")
_SERVER_TOKENS = ("GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN")


@dataclass(frozen=True)
class Host:
    """github.com or a GitHub Enterprise server, with the addresses of its APIs."""

    name: str
    """As it appears in links."""
    rest_url: str
    graphql_url: str
    token_variables: tuple[str, ...]
    aliases: frozenset[str] = frozenset()
    scheme: str = "https"

    @property
    def url(self) -> str:
        return f"{self.scheme}://{self.name}"

    def clone_url(self, repo: Repo) -> str:
        return f"{self.url}/{repo}.git"

    def serves(self, name: str) -> bool:
        return name == self.name or name in self.aliases


def is_cloud(name: str) -> bool:
    return name == GITHUB_COM or name.endswith(".ghe.com")


def named(name: str, *, chosen_by_user: bool = False) -> Host:
    if is_cloud(name):
        return Host(name, f"https://api.{name}", f"https://api.{name}/graphql", _CLOUD_TOKENS)
    # A remote can name any server, so GH_TOKEN goes to one only when the user chose it.
    variables = _SERVER_TOKENS + _CLOUD_TOKENS if chosen_by_user else _SERVER_TOKENS
    return Host(name, f"https://{name}/api/v3", f"https://{name}/api/graphql", variables)


def from_environment(environ: Mapping[str, str]) -> Host | None:
    """Return the host that GITHUB_API_URL or GH_HOST names, if either is set."""
    if rest_url := _url_setting(environ, "GITHUB_API_URL"):
        api_name = urlsplit(rest_url).netloc.lower()
        web = urlsplit(_url_setting(environ, "GITHUB_SERVER_URL"))
        name = web.netloc.lower() or api_name.removeprefix("api.")
        scheme = web.scheme or (urlsplit(rest_url).scheme if name == api_name else "https")
        graphql_url = _url_setting(environ, "GITHUB_GRAPHQL_URL") or f"{rest_url.removesuffix('/v3')}/graphql"
        # An API on this machine is a proxy or a test double, and its links are github.com's.
        aliases = frozenset([api_name, GITHUB_COM] if _is_loopback(rest_url) else [])
        variables = (
            _CLOUD_TOKENS if is_cloud(api_name.removeprefix("api.")) else _CLOUD_TOKENS + _SERVER_TOKENS
        )
        return Host(name, rest_url, graphql_url, variables, aliases, scheme)
    if name := environ.get("GH_HOST", "").strip().lower().removeprefix("https://").rstrip("/"):
        if not _HOST_NAME.fullmatch(name):
            raise BadInput(f"GH_HOST is not a host name: {name}", "Set it like github.example.com.")
        return named(name, chosen_by_user=True)
    return None


def configured(environ: Mapping[str, str], default: str = "") -> Host:
    """Return the host that the environment names, or else `default`, or else github.com."""
    return from_environment(environ) or named(default or GITHUB_COM)


def _url_setting(environ: Mapping[str, str], variable: str) -> str:
    url = environ.get(variable, "").strip().rstrip("/")
    if url and not re.fullmatch(r"https?://([\w.-]+|\[[0-9a-f:]+\])(:\d{1,5})?(/\S*)?", url):
        raise BadInput(f"{variable} is not a URL: {url}", "Set it like https://api.github.com, or unset it.")
    return url


def _is_loopback(url: str) -> bool:
    name = urlsplit(url).hostname or ""
    try:
        return ipaddress.ip_address(name).is_loopback
    except ValueError:
        return name == "localhost"


@dataclass(frozen=True)
class Token:
    """A token, and where it came from. Its `repr` leaves out the secret."""

    value: str
    source: str

    def __repr__(self) -> str:
        return f"Token(from {self.source})"


def find_token(host: Host, environ: Mapping[str, str]) -> Token:
    """Take the host's token from the environment, or else from `gh`."""
    token = next(
        (Token(value, name) for name in host.token_variables if (value := environ.get(name, "").strip())),
        None,
    ) or _token_from_gh(host, environ)
    if token is None:
        login = "gh auth login" if host.name == GITHUB_COM else f"gh auth login --hostname {host.name}"
        raise NotAuthenticated(
            f"No token for {host.name}.", f"Set {host.token_variables[0]}, or run `{login}`."
        )
    if not re.fullmatch(r"[!-~]+", token.value):
        raise NotAuthenticated(
            f"The token from {token.source} holds a space or a character that no token has.", "Copy it again."
        )
    redact.remember(token.value)
    return token


def _token_from_gh(host: Host, environ: Mapping[str, str]) -> Token | None:
    try:
        result = subprocess.run(
            ["gh", "auth", "token", "--hostname", host.name],
            env=environ,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=10,
        )
    except (OSError, subprocess.TimeoutExpired):
        return None
    value = encoding.lossy(result.stdout).strip()
    return Token(value, "`gh auth token`") if result.returncode == 0 and value else None
