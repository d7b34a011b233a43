"""Reads a backup of a project's pull requests, and serves each as it stood at a given moment."""

import tempfile
from collections import defaultdict
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from benchmarks.stored_reviews import login_of, read_json
from tests.standin.developer import Developer
from tests.standin.server import StandIn
from tests.standin.world import Comment, Pull, Thread, git


@dataclass(frozen=True)
class Post:
    """A comment in a thread or in the conversation, or a review."""

    id: int
    key: str
    """Of the item that it belongs to."""
    author: str | None
    body: str
    at: str
    """When others could first read it."""
    stored: dict

    @property
    def in_thread(self):
        return self.key.isdigit()


@dataclass(frozen=True)
class History:
    number: int
    title: str
    author: str
    merged_at: str | None
    posts: list
    pushes: list
    """The time and the new head of each push that left a trace."""

    @property
    def is_held_out(self):
        return self.number % 2 == 0

    @property
    def review_comments(self):
        return [post for post in self.posts if post.in_thread]

    def until(self, moment):
        return replace(
            self,
            posts=[post for post in self.posts if post.at <= moment],
            pushes=[push for push in self.pushes if push[0] <= moment],
        )

    def before(self, post):
        return replace(self.until(post.at), posts=[each for each in self.posts if each.at < post.at])

    def items(self):
        """The posts of each thread, and of each remark by someone other than the author."""
        found = defaultdict(list)
        for post in self.posts:
            if post.in_thread or (post.body.strip() and post.author != self.author):
                found[post.key].append(post)
        return dict(found)


def read_histories(backup):
    files = sorted((backup / "pulls").glob("*.json"), key=lambda file: int(file.stem))
    return [_history(read_json(file)) for file in files]


def _history(stored):
    pull, events = stored["pull"], stored["events"]
    reviews = {each["id"]: each for each in events if each["event"] == "reviewed" and each["submitted_at"]}
    posts = [_post(each, f"review-{each['id']}", each["submitted_at"]) for each in reviews.values()]
    for each in events:
        if each["event"] == "commented":
            posts.append(_post(each, f"comment-{each['id']}", each["created_at"]))
    for each in stored["comments"]:
        submitted = reviews.get(each.get("pull_request_review_id"), {}).get("submitted_at", "")
        key = str(each.get("in_reply_to_id") or each["id"])
        posts.append(_post(each, key, max(each["created_at"], submitted)))
    posts.sort(key=lambda post: (post.at, post.id))

    pushes = [
        (each["created_at"], each["commit_id"]) for each in events if each["event"] == "head_ref_force_pushed"
    ]
    # Only force pushes are logged. Any other shows in the date of the commit that it brought.
    last_forced = max(pushes, default=("", None))[0]
    for each in events:
        if each["event"] == "committed" and each["committer"]["date"] > last_forced:
            pushes.append((each["committer"]["date"], each["sha"]))
    pushes.sort(key=lambda push: push[0])
    return History(
        pull["number"], pull["title"], login_of(pull["user"]), pull.get("merged_at"), posts, pushes
    )


def _post(stored, key, at):
    return Post(stored["id"], key, login_of(stored.get("user")), stored.get("body") or "", at, stored)


def fill(pull, history):
    """Gives a stand-in's pull request the posts of a history. No thread is resolved."""
    threads = {}
    for post in history.posts:
        stored = post.stored
        comment = Comment(post.id, post.author, post.body, post.at)
        if post.key.startswith("review-"):
            comment.state = stored["state"].upper()
            comment.commit = stored["commit_id"]
            pull.reviews.append(comment)
        elif not post.in_thread:
            pull.conversation.append(comment)
        else:
            comment.review_id = stored.get("pull_request_review_id")
            if post.key in threads:
                threads[post.key].comments.append(comment)
            else:
                threads[post.key] = pull.add(_thread(pull, comment, stored))
    return {key: thread.key for key, thread in threads.items()}


def _thread(pull, opening, stored):
    # The stored `line` is that of the day of the backup, so it would tell of the future.
    return Thread(
        pull,
        stored["path"],
        [opening],
        original_line=stored.get("original_line"),
        original_start_line=stored.get("original_start_line"),
        original_commit=stored["original_commit_id"],
        hunk=stored["diff_hunk"],
        side=stored.get("side") or "RIGHT",
    )


class Replay:
    def __init__(self, github, developer, repo):
        self.github, self.developer, self.repo = github, developer, repo

    def serve(self, history):
        """Returns the pull request. Its head is the last one pushed, which the clone may lack."""
        heads = [sha for _, sha in history.pushes if sha]
        pushed_at = history.pushes[-1][0] if history.pushes else history.posts[0].at
        head = heads[-1] if heads else "0" * 40
        pull = Pull(self.repo, history.number, history.author, "change", self.repo, history.title, head=head)
        pull.commits = [(head, pushed_at, pushed_at, history.title)]
        self.repo.pulls[pull.number] = pull
        self.developer.environment["GH_TOKEN"] = self.github.world.token(history.author)
        fill(pull, history)
        return pull

    def items(self, history):
        """What the real command lists, by key."""
        self.serve(history)
        return self.developer.feedback(history.number, "--json", "--dry-run").items


@contextmanager
def replaying(code, command=None):
    """A stand-in, and an author whose clone has every commit that `code` has."""
    with tempfile.TemporaryDirectory() as folder, StandIn(Path(folder, "github")) as github:
        repo = github.world.create_repo("acme/project")
        developer = Developer(github, Path(folder, "developer"))
        developer.command, developer.forks = command or developer.command, not command
        developer.publish(repo, {"README.md": "The pull requests' commits come from an alternate.\n"})
        objects = git(code, "rev-parse", "--path-format=absolute", "--git-path", "objects")
        developer.write(".git/objects/info/alternates", f"{objects}\n")
        yield Replay(github, developer, repo)
        assert not github.complaints, github.complaints
