"""Brings a repository's branch into an empty folder, as a bare clone."""

from base64 import b64encode
from contextlib import suppress
from pathlib import Path

from viber_gh import redact
from viber_gh.git.command import GitFailed, git
from viber_gh.git.snapshot import Snapshot


def fetch_branch(folder: Path, url: str, token: str, *, history: int, branch: str | None = None) -> Snapshot:
    """The default one, unless another is named."""
    credentials = b64encode(f"x-access-token:{token}".encode()).decode()
    redact.remember(credentials)
    # In the environment, the token is neither on disk nor in the list of processes.
    settings = {f"http.{url}.extraHeader": f"Authorization: Basic {credentials}", "credential.helper": ""}
    environment = {"GIT_CONFIG_COUNT": str(len(settings))}
    for number, (key, value) in enumerate(settings.items()):
        environment |= {f"GIT_CONFIG_KEY_{number}": key, f"GIT_CONFIG_VALUE_{number}": value}

    options = ("--quiet", "--no-tags")
    shape = ("--bare", "--template=", "--depth=1", *([f"--branch={branch}"] if branch else []))
    try:
        git(folder, "clone", *options, *shape, "--", url, ".", environment=environment)
    except GitFailed as failure:
        raise GitFailed(failure.cause, "Check that the token has `contents: read`.") from failure
    snapshot = Snapshot.of(folder, None)
    # Earlier commits are wanted for their messages and file names. The code itself can do without them.
    with suppress(GitFailed):
        deeper = (
            f"--deepen={history}",
            "--filter=blob:none",
            "origin",
            f"refs/heads/{branch}" if branch else "HEAD",
        )
        git(folder, "fetch", *options, "--no-auto-gc", *deeper, environment=environment)
    return snapshot
