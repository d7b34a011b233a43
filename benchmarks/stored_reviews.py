"""Serves stored API responses of real reviews from the stand-in."""

import csv
import json
import tempfile
from collections import defaultdict
from contextlib import contextmanager
from pathlib import Path

from tests.standin.developer import Developer
from tests.standin.server import StandIn
from tests.standin.world import Comment, Thread, git

LABELS = Path(__file__).parent / "labels"
# The files do not say who wrote the pull request; these are read from the conversations.
AUTHORS = {"c-util-565.json": "user-12", "okhttp-3873.json": "user-17"}
C_UTIL_HEAD = "refs/pull/565/head"


def read_labels(name):
    with (LABELS / name).open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def read_json(path):
    return json.loads(path.read_bytes())


def rest_threads(comments):
    threads = defaultdict(list)
    for comment in sorted(comments, key=lambda comment: comment["id"]):
        threads[comment.get("in_reply_to_id") or comment["id"]].append(comment)
    return list(threads.values())


def add_rest_threads(pull, comments):
    """Returns each thread by the name that the labels give it."""
    added = {}
    for group in rest_threads(comments):
        first = group[0]
        whole_file = first.get("subject_type") == "file"
        thread = Thread(
            pull,
            first["path"],
            [Comment(each["id"], login_of(each["user"]), each["body"], each["created_at"]) for each in group],
            original_line=first.get("original_line"),
            original_start_line=first.get("original_start_line"),
            original_commit=first["original_commit_id"],
            hunk=first["diff_hunk"],
            side=first.get("side") or "RIGHT",
            whole_file=whole_file,
            # The stored `line` belongs to the commit of the day when it was stored, not to our head.
            outdated=not whole_file,
        )
        added[str(first.get("in_reply_to_id") or first["id"])] = pull.add(thread)
    return added


def login_of(user):
    return user and (
        user["login"].removesuffix("[bot]") + "[bot]" if user.get("type") == "Bot" else user["login"]
    )


def add_bot_threads(pull, stored):
    """The GraphQL dump has no ids, hunks or account types. All of its writers are bots."""
    added = {}
    for node in stored["reviewThreads"]["nodes"]:
        first, *rest = node["comments"]["nodes"]
        facts = {"author": f"{first['author']['login']}[bot]", "hunk": "", "outdated": node["isOutdated"]}
        thread = added[node["id"]] = pull.thread(first["body"], first["path"], first["line"], **facts)
        thread.whole_file = False
        for comment in rest:
            thread.say(f"{comment['author']['login']}[bot]", comment["body"])
    for review in stored["reviews"]["nodes"]:
        pull.review(f"{review['author']['login']}[bot]", review["body"])
    return added


def add_review(pull, stored, *, keep_resolved=False):
    added = (
        add_rest_threads(pull, stored["comments"]) if "comments" in stored else add_bot_threads(pull, stored)
    )
    if keep_resolved:
        for node in stored.get("reviewThreads", {}).get("nodes", []):
            body = node["comments"]["nodes"][0]["body"]
            same = [each for each in pull.threads if each.comments[0].body == body and not each.resolved]
            if node["isResolved"]:
                added.get(node.get("id"), same[0]).resolved = True
    return added


def files_from_hunks(stored):
    """For a review whose repository is not at hand: each file holds the lines that its hunks show."""
    files = defaultdict(dict)
    for comment in stored.get("comments", []):
        header, *lines = comment.get("diff_hunk", "").split("\n")
        start = int(header.split("+")[1].split()[0].split(",")[0]) if header else 1
        files[comment["path"]] |= dict(
            enumerate((line[1:] for line in lines if line[:1] not in "-\\"), start)
        )
    for node in [] if files else stored["reviewThreads"]["nodes"]:
        comment = node["comments"]["nodes"][0]
        files[comment["path"]][comment["line"] or 1] = "// the stored response has no code"
    return {
        path: "".join(f"{lines.get(number, '')}\n" for number in range(1, max(lines, default=0) + 1))
        for path, lines in files.items()
    }


@contextmanager
def pull_request(author, *, files=None, c_util=None):
    """A stand-in with one pull request, and its author in a clone of it."""
    with tempfile.TemporaryDirectory() as folder, StandIn(Path(folder, "github")) as github:
        repo = github.world.create_repo("acme/shop", roles={author: "write"})
        developer = Developer(github, Path(folder, "developer"), author)
        if c_util:
            git(repo.path, "fetch", "-q", str(c_util), f"{C_UTIL_HEAD}:refs/heads/change")
            # The last commit but one merges the base branch.
            git(repo.path, "branch", "main", "change~1^2")
            developer.clone(repo, "--branch", "change")
        else:
            developer.clone(repo).git("symbolic-ref", "HEAD", "refs/heads/main")
            developer.commit("Start")
            developer.push()
            developer.git("switch", "-q", "-c", "change")
            developer.commit("The change under review", files)
            developer.push()
        yield github, repo.open_pull("change", author=author, title="The change under review"), developer
        assert not github.complaints, github.complaints
