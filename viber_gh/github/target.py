"""Works out the host, the repository and the number that the user means, as gh does."""

import re
import subprocess
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from viber_gh.errors import BadInput
from viber_gh.git.checkout import Checkout, Remote
from viber_gh.github import host as hosts
from viber_gh.github.host import GITHUB_COM, Host
from viber_gh.github.model import Repo
from viber_gh.system import encoding

_HOST = r"(?P<host>[A-Za-z0-9][A-Za-z0-9.-]*(?::\d{1,5})?)"
_REPO = r"(?P<owner>[A-Za-z0-9_][\w-]*)/(?P<name>(?!\.\.?(?![\w.-]))[\w.-]+?)"
_NUMBER = r"0*(?P<number>[1-9]\d{0,8})"
_FLAGS = re.ASCII | re.IGNORECASE
_SHORT_REFERENCE = re.compile(rf"(?:(?:{_REPO})?#)?{_NUMBER}", _FLAGS)
_LINK = re.compile(rf"(?:https?://)?{_HOST}/{_REPO}/(?P<kind>pull|issues)/{_NUMBER}(?:[/?#]\S*)?", _FLAGS)
_REPOSITORY = re.compile(rf"(?:(?:https?://)?{_HOST}/)?{_REPO}(?:\.git)?/?", _FLAGS)
_HTTP_REMOTE = re.compile(rf"(?:https?|git)://(?:[^@/]+@)?{_HOST}/{_REPO}(?:\.git)?/?", _FLAGS)
_SSH_REMOTE = re.compile(
    rf"(?P<scheme>ssh://)?(?:[^@/]+@)?(?P<host>\w[\w.-]+)(?(scheme)(?::\d+)?/|:/?){_REPO}(?:\.git)?/?", _FLAGS
)
_NOUNS = {"pull": "a pull request", "issues": "an issue"}
Kind = Literal["pull", "issues"]
_REMOTE_ORDER = ("upstream", "github", "origin")


@dataclass(frozen=True)
class Address:
    """A repository, with its host when the text that named it had one."""

    repo: Repo
    host: str | None


@dataclass(frozen=True)
class Target:
    """The host, the repository and perhaps the number that a command is about."""

    host: Host
    repo: Repo
    number: int | None
    may_be_in_parent: bool
    """The repository came from a remote, and a fork's pull requests live in its parent."""


def _address(match: re.Match[str]) -> Address:
    host = (match.groupdict().get("host") or "").lower()
    host = GITHUB_COM if host.endswith(f".{GITHUB_COM}") else host
    return Address(Repo(match["owner"], match["name"]), host or None)


def parse_reference(text: str, kind: Kind = "pull") -> tuple[Address | None, int]:
    """Parse `12`, `#12`, `OWNER/NAME#12` or a URL into its repository, if any, and its number."""
    text = text.strip()
    match = _SHORT_REFERENCE.fullmatch(text) or _LINK.fullmatch(text)
    if not match:
        raise BadInput(f"`{text}` is not {_NOUNS[kind]}.", "Give its number, such as 12, or its URL.")
    if (found := (match.groupdict().get("kind") or kind).lower()) != kind:
        raise BadInput(
            f"{text} is {_NOUNS[found]}, not {_NOUNS[kind]}.", f"Give a URL that has /{kind}/ in it."
        )
    return (_address(match) if match["owner"] else None), int(match["number"])


def remote_address(remote: Remote) -> Address | None:
    for url in remote.urls:
        if match := _HTTP_REMOTE.fullmatch(url):
            return _address(match)
        if match := _SSH_REMOTE.fullmatch(url):
            address = _address(match)
            return Address(address.repo, _behind_ssh_alias(address.host or ""))
    return None


def repos_by_remote(checkout: Checkout) -> dict[str, Repo]:
    """Return the repository of each remote that has one, by the remote's name."""
    return {remote.name: address.repo for remote in checkout.remotes if (address := remote_address(remote))}


def _behind_ssh_alias(name: str) -> str:
    """Look up the host behind an SSH alias such as `github-work`. `ssh -G` only reads settings."""
    if hosts.is_cloud(name):
        return name
    try:
        settings = subprocess.run(
            ["ssh", "-G", "--", name],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=5,
        ).stdout
    except (OSError, subprocess.TimeoutExpired):
        return name
    match = re.search(r"^hostname (\S+)\r?$", encoding.lossy(settings), re.MULTILINE)
    real = match[1].lower() if match else name
    return GITHUB_COM if real.endswith(f".{GITHUB_COM}") else real


def _remote_addresses(checkout: Checkout | None) -> list[Address]:
    def rank(remote: Remote) -> tuple[bool, int]:
        return not remote.is_gh_default, (*_REMOTE_ORDER, remote.name).index(remote.name)

    remotes = sorted(checkout.remotes, key=rank) if checkout else []
    return [address for remote in remotes if (address := remote_address(remote))]


def _named_repository(option: str | None, environ: Mapping[str, str]) -> Address | None:
    sources = {"--repo": option} | {name: environ.get(name) for name in ("GH_REPO", "GITHUB_REPOSITORY")}
    for source, text in sources.items():
        if text:
            if match := _REPOSITORY.fullmatch(text.strip()):
                return _address(match)
            raise BadInput(f"{source} is not a repository: {text}", "Write it as OWNER/NAME.")
    return None


def resolve(
    reference: str | None,
    repo_option: str | None,
    environ: Mapping[str, str],
    checkout: Checkout | None,
    kind: Kind = "pull",
) -> Target:
    """Take the repository from the reference, or else from `--repo`, the environment or a remote."""
    address, number = parse_reference(reference, kind) if reference is not None else (None, None)
    address = address or _named_repository(repo_option, environ)
    configured = hosts.from_environment(environ)
    remotes = _remote_addresses(checkout)

    if address is None:
        remote = _best_remote(remotes, configured)
        return Target(configured or hosts.named(remote.host or GITHUB_COM), remote.repo, number, True)

    if address.host is None:
        same = (remote.host for remote in remotes if remote.repo.same_as(address.repo))
        host = configured or hosts.named(next(same, None) or _usual_host(remotes))
    elif configured and configured.serves(address.host):
        host = configured
    elif not configured and address.host in {GITHUB_COM, *(remote.host for remote in remotes)}:
        host = hosts.named(address.host)
    else:
        setting = "GITHUB_API_URL to its API" if environ.get("GITHUB_API_URL") else f"GH_HOST={address.host}"
        raise BadInput(
            f"{address.host} is not the GitHub that your token is for, so nothing was sent to it.",
            f"If it is your server, set {setting}.",
        )
    return Target(host, address.repo, number, False)


def _usual_host(remotes: list[Address]) -> str:
    names = [remote.host for remote in remotes if remote.host]
    return GITHUB_COM if GITHUB_COM in names or not names else names[0]


def _best_remote(remotes: list[Address], configured: Host | None) -> Address:
    if configured:
        usable = [remote for remote in remotes if configured.serves(remote.host or "")]
    else:
        usable = [remote for remote in remotes if hosts.is_cloud(remote.host or "")] or remotes
    if not usable:
        where = f" on {configured.name}" if configured and remotes else ""
        raise BadInput(
            f"No git remote here names a repository{where}.",
            "Run this in a clone, or give a full URL or --repo OWNER/NAME.",
        )
    return usable[0]
