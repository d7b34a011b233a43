"""The context of a job that an event started. Nothing in it comes from a pull request's code."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

from viber_gh.config import conventions, loading
from viber_gh.config.schema import Config, ModelsConfig
from viber_gh.errors import BadInput
from viber_gh.formats.sources import SIZE_LIMIT
from viber_gh.formats.workflows import choice
from viber_gh.git.fetch import fetch_branch, is_shallow
from viber_gh.git.snapshot import CommitTree
from viber_gh.github.client import Client
from viber_gh.github.failures import Gone, NotFound
from viber_gh.github.host import Host
from viber_gh.github.model import Issue, PullRequest, Repo, Subject
from viber_gh.github.payload import Event
from viber_gh.github.reads.issues import read_issue
from viber_gh.github.reads.pulls import read_pull
from viber_gh.github.reads.pushes import wait_for_push
from viber_gh.github.reads.repos import LISTED_FILES, Changes, read_changes
from viber_gh.github.reads.snapshot import Listings, PullSnapshot, read_snapshot
from viber_gh.github.target import parse_reference
from viber_gh.github.trust import MarkerTrust
from viber_gh.github.writer import WriteOutcome, WriteStatus
from viber_gh.github.writes.base import Write
from viber_gh.jobs.context import Context
from viber_gh.jobs.event_result import EventResult
from viber_gh.jobs.user import User
from viber_gh.system import encoding, files
from viber_gh.system.lazy import cached_property
from viber_gh.templating.render import OVERRIDES, comment_templates

# Making one takes a twentieth of a job's processor time.
_default_config = cache(Config.model_construct)


@dataclass(frozen=True)
class AppServices:
    """What the App provides in its own way, since it serves repositories that do not trust each other."""

    fetch: Callable[[Repo, str | None, str | None], CommitTree]
    """Takes a branch, and its tip if that is known."""
    connect_to_owners: Callable[[], Client | None]
    """Makes a client that can read the owner's `.github` repository, if the App is installed there."""
    models: ModelsConfig


@dataclass(frozen=True)
class EventSettings:
    """What the Action or the App was started with."""

    dry_run: bool
    write_interval: float
    model_timeout: float
    config_path: str | None
    """In the repository, when it is not the usual one."""
    clone: Path | None
    """A folder that may already have the default branch's commit."""
    e2e_results: str | None = None
    """Given only to the job that reports on the QA scenarios. Empty if they did not get to run."""
    verify_results: str | None = None
    """Given only to the job that posts the result of `verify`. Empty if there is no report."""
    run_id: str = ""
    only_specs: bool = False
    chosen: choice.Choice = None
    """The jobs that the workflow was set up for."""
    app: AppServices | None = None
    """Given only by the App."""


@dataclass
class WorkflowUser(User):
    """Nobody watches an event's run, so it never asks, and its warnings go into the result."""

    result: EventResult

    def note(self, text: str) -> None:
        """Leave it out, since the result says what was done."""

    def warn(self, text: str) -> None:
        self.result.warn(text)


class EventContext(Context):
    """A `Context` with no working tree: config, templates and code are read from the default branch."""

    def __init__(self, event: Event, client: Client, settings: EventSettings, result: EventResult) -> None:
        self._scratch = TemporaryDirectory(prefix="viber-gh-")
        user = WorkflowUser(result, said_yes=True)
        super().__init__(Path(self._scratch.name), user, repo=str(event.repo), dry_run=settings.dry_run)
        self.enter_context(self._scratch)
        self.event, self.settings, self.result = event, settings, result
        self._client = client
        self.checkout = None
        self._may_have_written = False

    @property
    def write_interval(self) -> float:
        return self.settings.write_interval

    @property
    def model_timeout(self) -> float:
        return self.settings.model_timeout

    @property
    def has_config(self) -> bool:
        """Always true, since the App supplies the models even where the repository has no file."""
        return True

    def connect(self, host: Host) -> Client:
        """Return the event's connection. No other token is ever used."""
        return self.client

    @cached_property
    def config(self) -> Config:
        app = self.settings.app
        found = self._own_config() or (self._owners_config(app) if app else None) or _default_config()
        found = choice.narrowed(found, self.settings.chosen)
        return found.model_copy(update={"models": app.models}) if app else found

    def _owners_config(self, app: AppServices) -> Config | None:
        listing = self._listings.owners
        paths = [each.as_posix() for each in files.CONFIG_PATHS if listing.may_have(each.as_posix())]
        if not paths or not (client := app.connect_to_owners()):
            return None
        repo = Repo(self.event.repo.owner, ".github")
        with client:
            for path in paths:
                if (content := listing.read_file(client, repo, path)) is not None:
                    return loading.parse(encoding.strict(content, f"{repo}/{path}"), f"{repo}/{path}")
        return None

    def _own_config(self) -> Config | None:
        named = self.settings.config_path
        for path in [named] if named else [each.as_posix() for each in files.CONFIG_PATHS]:
            if (content := self._read_file(path)) is not None:
                return loading.parse(encoding.strict(content, path), path)
        if named:
            raise BadInput(f"The default branch has no {named}.", "Commit it there, or leave `config` empty.")
        return None

    def _read_file(self, path: str, limit: int = files.CONFIG_LIMIT) -> bytes | None:
        return self._listings.own.read_file(self.client, self.event.repo, path, limit)

    @cached_property
    def _listings(self) -> Listings:
        return self.snapshot.listings if self.snapshot else Listings()

    @cached_property
    def conventions(self) -> conventions.Conventions:
        path = conventions.VIBER_CONFIG.as_posix()
        return conventions.of(encoding.strict(self._read_file(path, SIZE_LIMIT) or b"", path), self.config)

    @property
    def run_url(self) -> str | None:
        run_id = self.settings.run_id
        return f"{self.pull.repository_url}/actions/runs/{run_id}" if run_id else None

    @cached_property
    def changes(self) -> Changes:
        if self.snapshot and self.snapshot.changes:
            return self.snapshot.changes
        try:
            found = read_changes(self.client, self.event.repo, self.event.number)
        except NotFound as missing:
            raise Gone(f"{self.event.repo} has no pull request #{self.event.number}.") from missing
        if not found.is_whole:
            self.result.warn(
                f"GitHub lists only {LISTED_FILES:,} changed files, and the others were not looked at."
            )
        return found

    @cached_property
    def root(self) -> Path:
        """A folder that holds the default branch's comment templates, and nothing else."""
        root, repo = self.folder / "repository", self.event.repo
        for name in comment_templates().intersection(
            self._listings.own.file_names(self.client, repo, OVERRIDES.as_posix())
        ):
            if content := self._read_file((OVERRIDES / name).as_posix()):
                files.write_bytes(root / OVERRIDES / name, content)
        return root

    @cached_property
    def snapshot(self) -> PullSnapshot | None:
        """All that the App's jobs read first. It is None in a workflow, and for an issue."""
        event = self.event
        if not (self.settings.app and event.is_pull):
            return None
        return read_snapshot(self.client, event.repo, event.number, with_changes=bool(event.pushed))

    @cached_property
    def pull(self) -> PullRequest:
        return (
            self.snapshot.pull
            if self.snapshot
            else read_pull(self.client, self.event.repo, self.event.number)
        )

    def wait_for_push(self, pushed: str) -> None:
        """Hold the jobs back until GitHub shows the push, or they would pass judgement on older code."""
        interval, before = self.settings.write_interval, self.event.head_before
        self.pull = wait_for_push(self.client, self.pull, pushed, interval=interval, before=before)
        if self.snapshot and self.snapshot.pull is not self.pull:
            self.snapshot = None

    @cached_property
    def issue(self) -> Issue:
        issue = read_issue(self.client, self.event.repo, self.event.number, for_labels=True)
        return replace(issue, knows_commit=True)  # `code` is GitHub's own.

    @property
    def subject(self) -> Issue | PullRequest:
        return self.pull if self.event.is_pull else self.issue

    @property
    def checked_commit(self) -> str:
        """The commit that a status or a check is for. A merge queue makes one of its own."""
        if self.event.name == "merge_group" and self.event.head_sha:
            return self.event.head_sha
        return self.pull.head_sha

    def issue_named(self, reference: str) -> Issue | None:
        """Read the issue that a reference names, if it is one of this repository's."""
        with suppress(BadInput):
            address, number = parse_reference(reference, "issues")
            if not address or address.repo.same_as(self.event.repo):
                return read_issue(self.client, self.event.repo, number)
        return None

    def forget_subject(self) -> None:
        """Make the next use of `pull` or `issue` read it from GitHub again."""
        for name in ("pull", "issue", "snapshot"):
            vars(self).pop(name, None)

    def read_issue(self, reference: str, *, commit: str | None = None, for_labels: bool = False) -> Issue:
        """Return the event's own issue, which is read once. An event's job is about no other."""
        return self.issue

    def read_pull(self, reference: str | None) -> PullRequest:
        """Return the event's own pull request, which is read once."""
        return self.pull

    def trust(self, subject: Subject) -> MarkerTrust:
        """Trust the same people as on the event's subject, also when writing to a linked issue."""
        return self._subjects_trust

    @cached_property
    def _subjects_trust(self) -> MarkerTrust:
        return MarkerTrust(self.client, self.subject)

    def code(self, revision: str | None = None, *, history: int = 1) -> CommitTree:
        """Open the default branch, from the workflow's checkout if that has its commit and its history."""
        if self.settings.clone:
            with suppress(BadInput):
                tree = CommitTree.of(self.settings.clone, self.issue.default_head)
                if history == 1 or not is_shallow(tree):
                    return tree
        return self.fetch(None, history, self.issue.default_head, with_contents=True)

    def fetch(
        self, branch: str | None, history: int, known_tip: str | None = None, *, with_contents: bool = False
    ) -> CommitTree:
        """Fetch a branch, or the default branch, into a bare clone. Earlier commits' files are optional."""
        if self.settings.app:
            return self.settings.app.fetch(self.event.repo, branch, known_tip)
        url = self.client.host.clone_url(self.event.repo)
        folder = Path(mkdtemp(dir=self.folder))
        token = self.client.token.value
        return fetch_branch(folder, url, token, history=history, branch=branch, with_contents=with_contents)

    def apply(
        self,
        writes: Sequence[Write],
        *,
        is_approved: bool = False,
        preview: Callable[[Sequence[WriteOutcome]], None] | None = None,
        on_outcome: Callable[[WriteOutcome], None] | None = None,
    ) -> list[WriteOutcome]:
        """Apply the writes and add them to the result. Skip them once a fork's token proves read-only."""
        outcomes = []
        for write in writes:
            if self.event.expects_read_only and self.result.is_read_only:
                new = [WriteOutcome(write, WriteStatus.SKIPPED, note="the token is read-only")]
            elif self._is_in_snapshot(write):
                new = [WriteOutcome(write, WriteStatus.ALREADY)]
            else:
                self._may_have_written = True
                new = super().apply([write], on_outcome=on_outcome)
            outcomes += new
            self.result.outcomes += new
        if any(
            each.write.body and each.status in (WriteStatus.DONE, WriteStatus.ALREADY) for each in outcomes
        ):
            self.forget_subject()
        return outcomes

    def _is_in_snapshot(self, write: Write) -> bool:
        """Tell whether a write needs no look of its own. After any other, the snapshot may be out of date."""
        return not self._may_have_written and self.snapshot is not None and write.shown_by(self.snapshot)
