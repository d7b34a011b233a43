"""Files in GraphQL: the default branch's folders, and what a pull request changes."""

from functools import lru_cache

from tests.standin.graph_basics import connection
from tests.standin.world import git


def folder(repo, expression):
    revision, path = expression.split(":")
    assert revision == "HEAD"
    branch = (repo.path / "HEAD").read_text().removeprefix("ref: ").strip()
    # Starting git would take longer than all the rest of the answer.
    if (loose := repo.path / branch).exists():
        tip = loose.read_text().strip()
    else:
        tip = git(repo.path, "rev-parse", "-q", "--verify", branch, check=False)
    entries = tip and _entries(repo.path, tip, path)
    return {"__typename": "Tree", "entries": entries} if entries else None


@lru_cache(1000)
def _entries(repository, commit, path):
    entries = []
    for line in git(repository, "ls-tree", "-z", "--long", f"{commit}:{path}", check=False).split("\0")[:-1]:
        facts, name = line.split("\t", 1)
        mode, _, oid, size = facts.split()
        entries.append({"name": name, "mode": int(mode, 8), "oid": oid, "size": int(size.replace("-", "0"))})
    return entries


def changes(pull):
    def changed(change):
        return {"path": change[1], "changeType": "DELETED" if change[0] == "D" else "MODIFIED"}

    return lambda info, **paging: connection(pull.changes, changed)(info, **paging)
