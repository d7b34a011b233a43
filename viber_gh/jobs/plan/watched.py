"""Runs an agent that may change only some files, or none, and takes back whatever else it does."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from viber_gh.errors import BadInput, ViberError
from viber_gh.formats.plans import homes
from viber_gh.formats.plans.read import SIZE_LIMIT
from viber_gh.formats.sources import Folder
from viber_gh.git import working
from viber_gh.git.checkout import Checkout
from viber_gh.git.snapshot import CommitTree
from viber_gh.git.staging import OwnIndex
from viber_gh.jobs.agent import Agent
from viber_gh.jobs.plan.backup import Backup
from viber_gh.jobs.plan.checks import listed
from viber_gh.jobs.plan.guard import Guard, Hooks
from viber_gh.jobs.plan.scratch import Scratch
from viber_gh.jobs.shell import ShellResult
from viber_gh.system import files

COMMAND_NOT_FOUND = 127


@dataclass(frozen=True)
class GitState:
    """The branch, its commit and the index, which no agent may change."""

    root: Path
    branch: str | None
    head: str
    index: CommitTree

    @classmethod
    def of(cls, root: Path) -> "GitState":
        return cls(root, Checkout(root).branch, CommitTree.of(root, None).commit, OwnIndex(root).snapshot())

    def restore(self) -> None:
        """Undo commits and staging. What they held stays in the working tree."""
        checkout, own = Checkout(self.root), OwnIndex(self.root)
        if checkout.branch != self.branch:
            raise ViberError(
                f"The agent left the branch {self.branch}, so the run was stopped.", "Look at `git status`."
            )
        if checkout.head != self.head or own.listed(".", "--unmerged"):
            working.undo_commits(self.root, self.head)
        own.take(self.index, working.changed(self.root, self.index.commit, own.snapshot().commit))


def not_started(result: ShellResult) -> BadInput:
    return BadInput(f"The agent could not be started: {result.output[-300:]}", "Install it, or name another.")


def failure_of(result: ShellResult, agent: Agent, who: str = "The agent") -> str:
    """Say how an agent's process failed, or nothing if it ended well."""
    if result.exit_code is None:
        return f"{who} did not end within {agent.seconds} s."
    return f"{who} ended with exit code {result.exit_code}." if result.exit_code else ""


@dataclass(frozen=True)
class WatchedRun:
    """What an agent printed and changed. `fault` says why its work does not count, if it does not."""

    output: str
    changed: Sequence[str]
    fault: str


@dataclass(frozen=True)
class Watch:
    """Runs `agent` for the part `name`, such as `reviewer`. It may change what `may_change` accepts."""

    agent: Agent
    name: str
    scratch: Scratch
    notify: Callable[[str], None]
    may_change: Callable[[str], bool] | None = None
    """None for an agent that may only read."""
    guarded: Sequence[str] = ()
    """Files that are put back even if git ignores them."""
    commands: Sequence[str] = ()
    """The commands that it may run without asking."""

    def run(self, role: str, task: str, prompt: str) -> WatchedRun:
        root, scratch = self.scratch.root, self.scratch
        file = scratch.save("prompt.md", f"{prompt}\n".encode(errors="replace"))
        guard = Guard(Folder(root, limit=SIZE_LIMIT), scratch, self.notify)
        texts, hooks = guard.read([*guard.git_config, *self.guarded]), Hooks(root)
        state, ignored = GitState.of(root), working.ignored(root)
        before = working.tree_now(root)
        variables = {"VIBER_GH_PART": self.name} | ({} if self.may_change else {"VIBER_GH_READ_ONLY": "1"})
        kept = [files.SCRATCH.as_posix(), homes.VIPER_PLANS, *homes.PLAIN_HOMES]
        try:
            with Backup(root, self.notify).keeping(kept, scratch, None):
                try:
                    result = self.agent.run(root, role, task, file, self.commands, variables)
                finally:
                    # These come first, since git must not run under the agent's config.
                    tampered = [*guard.restore(texts), *hooks.put_back(scratch)]
        finally:
            state.restore()
            after = working.tree_now(root, ignored)
            changed = working.changed(root, before, after)
            if barred := [path for path in changed if not (self.may_change and self.may_change(path))]:
                allowed = working.overlaid(root, after, before, barred)
                saved = scratch.save_patch(self.name, allowed, after)
                working.take_back(root, allowed, after)
                self.notify(
                    f"the {self.name}'s changes to {listed(barred)} were taken back, and are in {saved}"
                )
        if result.exit_code == COMMAND_NOT_FOUND and not changed:
            raise not_started(result)
        fault = failure_of(result, self.agent, f"The {self.name}")
        if barred or tampered:
            fault = f"The {self.name} changed {listed([*barred, *tampered])}, which it may not."
        return WatchedRun(result.output, [path for path in changed if path not in barred], fault)
