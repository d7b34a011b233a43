"""What the stand-in remembers. Tests arrange it directly, and the server reads and changes it."""

import itertools
import os
import re
import shutil
import subprocess
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

GIT_ENVIRONMENT = {
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_CONFIG_NOSYSTEM": "1",
    # Each commit and push would otherwise start a process for upkeep, and wait for the disk.
    "GIT_CONFIG_PARAMETERS": "'maintenance.auto=false' 'receive.autogc=false' 'core.fsync=none'",
    "GIT_AUTHOR_NAME": "Test",
    "GIT_AUTHOR_EMAIL": "test@example.invalid",
    "GIT_COMMITTER_NAME": "Test",
    "GIT_COMMITTER_EMAIL": "test@example.invalid",
    "no_proxy": "*",
}
# Searching PATH and copying the whole environment for each of some 25,000 calls would add up.
GIT = shutil.which("git")
INHERITED = {name: os.environ[name] for name in ("PATH", "HOME", "LD_LIBRARY_PATH") if name in os.environ}


def git(directory, *arguments, check=True, stdin=None, **environment):
    env = INHERITED | GIT_ENVIRONMENT | environment
    result = subprocess.run([GIT, *arguments], cwd=directory, env=env, input=stdin, capture_output=True)
    assert result.returncode == 0 or not check, result.stderr.decode()
    return result.stdout.decode(errors="replace").removesuffix("\n")


def now():
    return f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}"


@dataclass
class Identity:
    login: str
    permissions: frozenset = frozenset({"pull_requests", "issues", "contents", "statuses"})
    """What the token may write."""
    scopes: str | None = None
    """Those of a classic token."""
    unreadable: frozenset = frozenset()
    """What the token may not even read, of `checks` and `actions`."""
    repositories: tuple | None = None
    """The names that an installation's token is narrowed to."""


@dataclass(eq=False)
class Comment:
    id: int
    author: str | None
    body: str
    created_at: str = field(default_factory=now)
    state: str = "SUBMITTED"
    minimized: bool = False
    published_at: str | None = None
    reactions: list = field(default_factory=list)
    edited_at: str | None = None
    review_id: int | None = None
    commit: str | None = None
    """What a review is of."""
    editor: str | None = None
    earlier_bodies: list = field(default_factory=list)

    def edit(self, body, at=None, by=None):
        self.earlier_bodies, self.editor = [*self.earlier_bodies, self.body], by or self.author
        self.body, self.edited_at = body, at or now()

    def visible_to(self, viewer):
        return self.state != "PENDING" or self.author == viewer.login


@dataclass(eq=False)
class Thread:
    pull: "Pull" = field(repr=False)
    path: str
    comments: list
    original_line: int | None = None
    original_start_line: int | None = None
    original_commit: str | None = None
    line: int | None = None
    start_line: int | None = None
    hunk: str = ""
    side: str = "RIGHT"
    whole_file: bool = False
    resolved: bool = False
    outdated: bool = False
    resolved_by: str | None = None

    def __post_init__(self):
        self.key = str(self.comments[0].id)
        self.node_id = f"PRRT_{self.key}"
        self.url = self.url_of(self.comments[0])

    def url_of(self, comment):
        return f"{self.pull.url}#discussion_r{comment.id}"

    def say(self, author, body, **facts):
        self.comments.append(self.pull.repo.world.comment(author, body, **facts))
        return self.comments[-1]

    @property
    def replies(self):
        """The bodies of the comments that bear a marker, without the digests of what they have read."""
        marked = (each.body for each in self.comments if each.body.startswith("<!-- viber:pr-feedback"))
        return [re.sub(r"\n<!-- viber-gh:read .* -->", "", body) for body in marked]


@dataclass(eq=False)
class Issue:
    repo: "Repo" = field(repr=False)
    number: int
    author: str
    title: str
    body: str
    labels: list = field(default_factory=list)
    state: str = "open"
    state_reason: str | None = None
    updated_at: str = field(default_factory=now)
    conversation: list = field(default_factory=list)
    unlabelled: list = field(default_factory=list)
    assignees: list = field(default_factory=list)
    type: str | None = None
    sub_issues: list = field(default_factory=list)
    projects: list = field(default_factory=list)
    is_listed: bool = True
    created_at: str = field(default_factory=now)
    closed_at: str | None = None
    closer: str | None = None
    """A commit's hash."""
    duplicate_of: "Issue | None" = None
    reopened_at: str | None = None
    label_events: list = field(default_factory=list)
    """Each a label, a login and a time."""
    merged_pulls: list = field(default_factory=list)
    """Those that refer to it, each a number, a merge commit and a time."""

    def __setattr__(self, name, value):
        if name != "updated_at" and "merged_pulls" in vars(self):
            self.updated_at = now()
        super().__setattr__(name, value)

    @property
    def id(self):
        """Not its number, which is the slip that the sub-issue call invites."""
        return 5_000_000_000 + 100_000 * list(self.repo.world.repos.values()).index(self.repo) + self.number

    def comment(self, author, body, **facts):
        self.conversation.append(self.repo.world.comment(author, body, **facts))
        self.updated_at = now()
        return self.conversation[-1]

    @property
    def url(self):
        return f"{self.repo.url}/issues/{self.number}"


@dataclass(eq=False)
class Pull:
    repo: "Repo" = field(repr=False)
    number: int
    author: str | None
    head_branch: str
    head_repo: "Repo | None" = field(repr=False)
    title: str = "Round cart totals once"
    base_branch: str = "main"
    state: str = "OPEN"
    merge_commit: str | None = None
    merged_onto: str | None = None
    head: str = ""
    commits: list = field(default_factory=list)
    threads: list = field(default_factory=list)
    conversation: list = field(default_factory=list)
    reviews: list = field(default_factory=list)
    body: str = ""
    draft: bool = False
    labels: list = field(default_factory=list)
    assignees: list = field(default_factory=list)
    reviewers: list = field(default_factory=list)
    lags: bool = False
    """While this is set, it does not follow its branch."""
    force_pushes: list = field(default_factory=list)
    """Each a time, the head before and the head after."""
    team_reviewers: list = field(default_factory=list)
    """The members of the teams that are asked to review."""
    has_conflicts: bool = False
    base_sha: str | None = None
    """In place of the base branch's tip."""

    @property
    def url(self):
        return f"{self.repo.url}/pull/{self.number}"

    def merge(self, *, squash=False):
        path, base = self.repo.path, f"refs/heads/{self.base_branch}"
        self.merged_onto = git(path, "rev-parse", base)
        tree = git(path, "merge-tree", "--write-tree", base, self.head)
        message = f"{self.title} (#{self.number})" if squash else f"Merge pull request #{self.number} from x"
        parents = ["-p", base, *([] if squash else ["-p", self.head])]
        self.merge_commit, self.state = git(path, "commit-tree", tree, *parents, "-m", message), "MERGED"
        git(path, "update-ref", base, self.merge_commit)
        return self

    @property
    def changes(self):
        """Git's letter and the path of each changed file."""
        span = f"{self.merged_onto or self.base_branch}...{self.head}"
        fields = git(self.repo.path, "diff", "-z", "--name-status", "--no-renames", span, check=False).split(
            "\0"
        )
        return list(zip(fields[::2], fields[1::2], strict=False))

    def sync(self):
        """Follow the head branch, as GitHub does after a push."""
        if self.state != "OPEN" or self.head_repo is None or self.lags:
            return
        ref = f"refs/pull/{self.number}/head"
        branch = f"refs/heads/{self.head_branch}"
        if self.head_repo is self.repo:
            git(self.repo.path, "update-ref", ref, branch)
        else:
            git(self.repo.path, "fetch", "-q", str(self.head_repo.path), f"+{branch}:{ref}")
        previous, self.head = self.head, git(self.repo.path, "rev-parse", ref)
        layout = "--format=%x00%H%n%aI%n%cI%n%B%x00"
        log = git(self.repo.path, "log", "--reverse", "--name-only", layout, f"{self.base_branch}..{ref}")
        fields = log.split("\0")[1:]
        self.commits = [
            [*facts.rstrip("\n").split("\n", 3), len(paths.strip().splitlines())]
            for facts, paths in zip(fields[::2], fields[1::2], strict=True)
        ]
        if previous and previous != self.head:
            if previous not in (facts[0] for facts in self.commits):
                self.force_pushes.append((now(), previous, self.head))
            changed = git(
                self.repo.path, "diff", "-z", "--name-only", "--no-renames", previous, self.head
            ).split("\0")
            # Coarser than GitHub, which looks at the hunk and not at the file.
            for thread in self.threads:
                if thread.path in changed:
                    thread.outdated, thread.line, thread.start_line = True, None, None

    def thread(self, body, path="shop/cart.py", line=2, *, start_line=None, author="mira", **facts):
        """Open a thread at the head, with the hunk that GitHub would store."""
        if line and "hunk" not in facts:
            lines = git(self.repo.path, "show", f"{self.head}:{path}").split("\n")
            first = max((start_line or line) - 3, 1)
            shown = [f"+{each}" for each in lines[first - 1 : line]]
            facts["hunk"] = "\n".join([f"@@ -0,0 +{first},{len(lines) - first + 1} @@", *shown])
        of_opening = {name: facts.pop(name) for name in ("state", "created_at", "review_id") if name in facts}
        opening = self.repo.world.comment(author, body, **of_opening)
        defaults = {"original_line": line, "original_start_line": start_line, "original_commit": self.head}
        current = {} if facts.get("outdated") else {"line": line, "start_line": start_line}
        return self.add(Thread(self, path, [opening], whole_file=line is None, **defaults | current | facts))

    def add(self, thread):
        self.threads.append(thread)
        self.repo.world.threads[thread.node_id] = thread
        return thread

    def comment(self, author, body, **facts):
        self.conversation.append(self.repo.world.comment(author, body, **facts))
        return self.conversation[-1]

    def review(self, author, body, state="COMMENTED", **facts):
        self.reviews.append(self.repo.world.comment(author, body, state=state, commit=self.head, **facts))
        return self.reviews[-1]


@dataclass(eq=False)
class Repo:
    world: "World" = field(repr=False)
    name: str
    parent: "Repo | None" = None
    roles: dict = field(default_factory=dict)
    has_issues: bool = True
    is_private: bool = False
    """GraphQL then hides it from a token that is narrowed to others."""
    labels: list = field(default_factory=list)
    pulls: dict = field(default_factory=dict)
    issues: dict = field(default_factory=dict)
    statuses: list = field(default_factory=list)
    workflow_runs: dict = field(default_factory=dict)
    runs: list = field(default_factory=list)
    """Workflow runs that have jobs, as `actions.start_run` makes them."""
    required_checks: dict = field(default_factory=dict)
    """The names that main requires, under `protection` and under `ruleset`."""
    issue_types: list = field(default_factory=list)
    check_runs: list = field(default_factory=list)
    protected: tuple = ()
    lets_actions_open_pulls: bool = True
    has_sub_issues: bool = True
    list_lags: bool = False
    """An issue that is created while this is set is missing from the REST list."""
    kilobytes: int = 1
    contributors: set = field(default_factory=set)
    takes_private_reports: bool = False
    security_policy: str | None = None

    @property
    def url(self):
        return f"{self.world.url}/{self.name}"

    @property
    def path(self):
        return self.world.folder / f"{self.name}.git"

    def next_number(self):
        return max([*self.pulls, *self.issues], default=0) + 1

    def can_push(self, login):
        return self.roles.get(login) in ("write", "maintain", "admin") or login.endswith("[bot]")

    def association_of(self, login):
        if self.roles.get(login, "read") != "read":
            return "COLLABORATOR"
        return "CONTRIBUTOR" if login in self.contributors else "NONE"

    def open_issue(self, title, body="", *, author="kim", **facts):
        issue = Issue(self, self.next_number(), author, title, body, **facts)
        self.issues[issue.number] = issue
        return issue

    def open_pull(self, head_branch, *, author="ada", number=None, head_repo=None, **facts):
        pull = Pull(self, number or self.next_number(), author, head_branch, head_repo or self, **facts)
        self.pulls[pull.number] = pull
        pull.sync()
        return pull


class World:
    def __init__(self, folder: Path, url: str):
        self.folder, self.url = folder, url
        self.storage_url = url.replace("127.0.0.1", "localhost")
        self.repos, self.threads, self.identities = {}, {}, {}
        self.projects = {}
        """The logins that may write to each OWNER/NUMBER."""
        self.requests_left = 5000
        # Real ids no longer fit 32 bits.
        self.ids = itertools.count(4_300_000_001)

    def comment(self, author, body, **facts):
        return Comment(next(self.ids), author, body, **facts)

    def review_comment(self, comment_id):
        """Find a review, or a comment in a thread."""
        pulls = [pull for repo in self.repos.values() for pull in repo.pulls.values()]
        lists = [each for pull in pulls for each in (pull.reviews, *(t.comments for t in pull.threads))]
        return next((each for comments in lists for each in comments if each.id == int(comment_id)), None)

    def token(self, login, **facts):
        token = f"stand-in-token-{len(self.identities)}-of-{login}"
        self.identities[token] = Identity(login, **facts)
        return token

    def create_repo(self, name, **facts):
        repo = self.repos[name.lower()] = Repo(self, name, **facts)
        repo.path.parent.mkdir(parents=True, exist_ok=True)
        if repo.parent:
            git(self.folder, "clone", "-q", "--bare", str(repo.parent.path), str(repo.path))
        else:
            git(self.folder, "init", "-q", "--bare", "--template=", "-b", "main", str(repo.path))
        return repo
