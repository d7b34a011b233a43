"""Brings a repository's branch into a bare clone."""

from base64 import b64encode
from contextlib import suppress
from pathlib import Path

from viber_gh.git.command import GitFailed, answer, git
from viber_gh.git.snapshot import CommitTree
from viber_gh.system.encoding import decode
from viber_gh.text import redact

_TIPS = "refs/viber-gh"
# Triage reads what this many commits changed. Older ones are wanted only for their messages and paths.
_WITH_CONTENTS = 1_000


def _environment(url: str, token: str) -> dict[str, str]:
    """Give git the token in its environment, where it is neither on disk nor in the list of processes."""
    credentials = b64encode(f"x-access-token:{token}".encode()).decode()
    redact.remember(credentials, expires=True)
    settings = {
        f"http.{url}.extraHeader": f"Authorization: Basic {credentials}",
        "credential.helper": "",
        "http.lowSpeedLimit": "1000",
        "http.lowSpeedTime": "120",
        "gc.autoDetach": "false",
    }
    environment = {"GIT_CONFIG_COUNT": str(len(settings))}
    for number, (key, value) in enumerate(settings.items()):
        environment |= {f"GIT_CONFIG_KEY_{number}": key, f"GIT_CONFIG_VALUE_{number}": value}
    return environment


def _ref(branch: str | None) -> str:
    return f"refs/heads/{branch}" if branch else "HEAD"


def _tip(branch: str | None) -> str:
    """Name the ref that keeps a branch's tip. It is in hex, because `a` and `a/b` cannot both be refs."""
    return f"{_TIPS}/{_ref(branch).encode(errors='replace').hex()[-200:]}"


def is_shallow(tree: CommitTree) -> bool:
    """Tell whether a clone lacks earlier commits, as one from `actions/checkout` usually does."""
    return answer(tree.directory, "rev-parse", "--is-shallow-repository") == "true"


def fetch_branch(
    folder: Path,
    url: str,
    token: str,
    *,
    history: int,
    branch: str | None = None,
    needs_history: bool = False,
    with_contents: bool = True,
) -> CommitTree:
    """Clone a branch, or the default branch, into an empty folder, with `history` earlier commits.

    The latest of those come with their smaller files, unless `with_contents` is off.
    """
    environment = _environment(url, token)
    shape = ["--bare", "--template=", "--depth=1"]
    if branch:
        shape.append(f"--branch={branch}")
    try:
        git(folder, "clone", "--quiet", *shape, "--", url, ".", environment=environment)
    except GitFailed as failure:
        raise GitFailed(failure.cause, "Check that the token has `contents: read`.") from failure
    tree = CommitTree.of(folder, None)
    recent = min(history, _WITH_CONTENTS) if with_contents else 0
    # With a ref to store the commits under, git also brings the tags that point at them.
    refspec = f"+{_ref(branch)}:{_tip(branch)}"
    try:
        for depth, blobs in ((recent, "blob:limit=512k"), (history - recent, "blob:none")):
            if depth:
                deeper = (f"--deepen={depth}", f"--filter={blobs}", "origin", refspec)
                git(folder, "fetch", "--quiet", "--no-auto-gc", *deeper, environment=environment)
    except GitFailed:
        # The code itself can do without earlier commits.
        if needs_history:
            raise
    git(folder, "update-ref", _tip(branch), tree.commit)
    return tree


def fetch_again(
    folder: Path, url: str, token: str, branch: str | None, known_tip: str | None
) -> CommitTree | None:
    """Update a folder that `fetch_branch` filled. None means that it is better to start afresh."""
    # A folder that is no repository must not be taken for part of one above it.
    environment = _environment(url, token) | {"GIT_DIR": "."}
    with suppress(GitFailed):
        tips = git(folder, "for-each-ref", "--format=%(objectname)", _TIPS, environment=environment)
        if known_tip and known_tip in decode(tips).split():
            return CommitTree(folder, known_tip)
        _forget_tags(folder, environment)
        refspec = f"+{_ref(branch)}:{_tip(branch)}"
        git(folder, "fetch", "--quiet", "--no-filter", "origin", refspec, environment=environment)
        tree = CommitTree.of(folder, _tip(branch))
        # A revert can bring back a file whose content the server believes that we have.
        listed = git(folder, "rev-list", "--objects", "--missing=print", "--no-walk", tree.commit)
        if b"\n?" not in listed:
            return tree
        git(folder, "update-ref", "-d", _tip(branch))
    # If it is the server that fails, the clone is good and this raises.
    git(folder.parent, "ls-remote", "--", url, "HEAD", environment=_environment(url, token))
    return None


def _forget_tags(folder: Path, environment: dict[str, str]) -> None:
    """Delete all tags, so that the next fetch brings those of our commits as they are now.

    A fetch never moves or deletes a tag that it followed. `--prune-tags` would fetch every tag's history.
    """
    orders = git(folder, "for-each-ref", "--format=delete %(refname)", "refs/tags", environment=environment)
    git(folder, "update-ref", "--stdin", stdin=orders, environment=environment)
