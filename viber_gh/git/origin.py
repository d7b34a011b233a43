"""Tells whether a file is as the default branch or this clone's own user left it."""

from viber_gh.git.checkout import Checkout
from viber_gh.git.command import answer


def _lines(checkout: Checkout, *arguments: str) -> list[str]:
    return answer(checkout.root, *arguments, ok=(0, 128)).splitlines()


def default_branch_head(checkout: Checkout) -> str | None:
    names = [each.name for each in checkout.remotes]
    home = next((each for each in ("upstream", "origin") if each in names), None)
    # Once there is a remote, a local `main` may be a fork's.
    if home:
        refs = [f"refs/remotes/{home}/{each}" for each in ("HEAD", "main", "master")]
    else:
        refs = ["refs/heads/main", "refs/heads/master"]
    return next(filter(None, map(checkout.commit_of, refs)), None)


def strangers_to(checkout: Checkout, path: str, merged: str | None) -> list[str]:
    """List the authors of a file's commits that were neither merged nor made here by this user.

    Anyone can put any name on a commit, so the reflog must show it too.
    """
    span = f"{merged}..HEAD" if merged else "HEAD"
    commits = _lines(checkout, "log", "--no-show-signature", "--format=%H %ae", span, "--", path)
    moves = (
        line.partition(" ")
        for line in _lines(checkout, "log", "-g", "--no-show-signature", "--format=%H %gs", "HEAD")
    )
    made_here = {
        sha for sha, _, how in moves if how.startswith("commit") or "(pick)" in how.partition(":")[0]
    }
    user = "".join(_lines(checkout, "var", "GIT_AUTHOR_IDENT")).partition("<")[2].partition(">")[0]
    authors = (line.partition(" ") for line in commits)
    return sorted(
        {author or "someone" for sha, _, author in authors if sha not in made_here or author != user}
    )
