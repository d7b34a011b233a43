"""The git data API, over the real repositories."""

from base64 import b64decode
from tempfile import TemporaryDirectory

from tests.standin.rest import Answer, refusal, route, without
from tests.standin.world import git


def tip_of(repo, ref):
    return git(repo.path, "rev-parse", "-q", "--verify", ref, check=False)


def commit_json(repo, sha):
    tree, message = git(repo.path, "log", "-1", "--format=%T%n%B", sha).split("\n", 1)
    return {"sha": sha, "tree": {"sha": tree}, "message": message.rstrip("\n")}


def stored(repo, content):
    return git(repo.path, "hash-object", "-w", "--stdin", stdin=content)


@route("GET", "/git/ref/{ref}")
def get_ref(repo, viewer, given, ref):
    sha = tip_of(repo, f"refs/{ref}")
    return Answer(200, {"object": {"sha": sha}}) if sha else refusal(404, "Not Found")


@route("GET", "/git/commits/{commit_sha}")
def get_commit(repo, viewer, given, commit_sha):
    return Answer(200, commit_json(repo, commit_sha))


@route("GET", "/git/trees/{tree_sha}")
def get_tree(repo, viewer, given, tree_sha):
    paths = filter(None, git(repo.path, "ls-tree", "-r", "-z", "--name-only", tree_sha).split("\0"))
    return Answer(200, {"tree": [{"path": path, "type": "blob"} for path in paths]})


@route("GET", "/commits")
def list_commits(repo, viewer, given):
    shas = git(repo.path, "rev-list", given["sha"]).split()
    return Answer(200, [{"sha": sha, "commit": without(commit_json(repo, sha), "sha")} for sha in shas])


@route("POST", "/git/blobs", needs="contents")
def create_blob(repo, viewer, given):
    is_encoded = given.get("encoding") == "base64"
    content = b64decode(given["content"]) if is_encoded else given["content"].encode()
    return Answer(201, {"sha": stored(repo, content)})


@route("POST", "/git/trees", needs="contents")
def create_tree(repo, viewer, given):
    present = git(repo.path, "ls-tree", "-r", "-z", "--name-only", given["base_tree"]).split("\0")
    records = []
    for entry in given["tree"]:
        assert ("sha" in entry) != ("content" in entry), "an entry takes either a sha or content"
        sha = stored(repo, entry["content"].encode()) if "content" in entry else entry["sha"]
        if sha is None and entry["path"] not in present:
            return refusal(422, "GitRPC::BadObjectState")
        records.append(f"{entry['mode'] if sha else 0} {sha or '0' * 40}\t{entry['path']}\0")
    with TemporaryDirectory() as folder:
        index = {"GIT_INDEX_FILE": f"{folder}/index"}
        git(repo.path, "read-tree", given["base_tree"], **index)
        git(repo.path, "update-index", "-z", "--index-info", stdin="".join(records).encode(), **index)
        return Answer(201, {"sha": git(repo.path, "write-tree", **index)})


@route("POST", "/git/commits", needs="contents")
def create_commit(repo, viewer, given):
    parents = (word for parent in given["parents"] for word in ("-p", parent))
    sha = git(repo.path, "commit-tree", given["tree"], *parents, stdin=given["message"].encode())
    return Answer(201, commit_json(repo, sha))


@route("POST", "/git/refs", needs="contents")
def create_ref(repo, viewer, given):
    if tip_of(repo, given["ref"]):
        return refusal(422, "Reference already exists")
    git(repo.path, "update-ref", given["ref"], given["sha"])
    return Answer(201, {"object": {"sha": given["sha"]}})


@route("PATCH", "/git/refs/{ref}", needs="contents")
def update_ref(repo, viewer, given, ref):
    if not (old := tip_of(repo, f"refs/{ref}")):
        return refusal(422, "Reference does not exist")
    if ref.removeprefix("heads/") in repo.protected:
        return refusal(422, "Changes must be made through a pull request.")
    if not given.get("force") and git(repo.path, "merge-base", old, given["sha"], check=False) != old:
        return refusal(422, "Update is not a fast forward")
    git(repo.path, "update-ref", f"refs/{ref}", given["sha"])
    for pull in repo.pulls.values():
        pull.sync()
    return Answer(200, {"object": {"sha": given["sha"]}})
