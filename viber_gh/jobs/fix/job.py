"""Starts a run for a reported bug, and hands its two tasks to the user's agent."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from viber_gh.errors import BadInput, exit_code_of
from viber_gh.formats.plans.read import SIZE_LIMIT
from viber_gh.formats.plans.standing import PlanProgress, State
from viber_gh.formats.plans.tasks import Role
from viber_gh.git.branch import default_branch
from viber_gh.github.model import Issue
from viber_gh.github.writes.comments import PostComment
from viber_gh.jobs import trust
from viber_gh.jobs.agent import Agent
from viber_gh.jobs.context import Context
from viber_gh.jobs.fix import pages
from viber_gh.jobs.plan import job as plan
from viber_gh.jobs.spec import job as spec
from viber_gh.jobs.triage.job import IssueKind
from viber_gh.jobs.verify import job as verify
from viber_gh.system import encoding, files
from viber_gh.text import escape, markdown
from viber_gh.text.counts import first_of

if TYPE_CHECKING:
    from viber_gh.github.writer import WriteOutcome

_QUESTION_LIMIT = 60_000


@dataclass(frozen=True)
class FixOptions:
    """Which issue to fix, with which tests, and by whom."""

    issue: str
    display: plan.RunDisplay
    test: str | None = None
    agent: str | None = None
    by_hand: bool = False
    branch: bool | None = None


@dataclass(frozen=True)
class FixResult:
    """The run, and what the agent made of it. Without an agent, `work` is None."""

    issue: Issue
    started: spec.NewResult
    command: str
    work: plan.RunPlanResult | None = None
    was_finished: bool = False

    @property
    def plan(self) -> str:
        return f"{self.started.folder}/plan.md"

    @property
    def exit_code(self) -> int:
        return self.work.exit_code if self.work else 0


@dataclass(frozen=True)
class AskResult:
    """What became of the question for the reporter."""

    draft: str
    outcomes: "Sequence[WriteOutcome]"

    @property
    def exit_code(self) -> int:
        return exit_code_of(self.outcomes)


def run(ctx: Context, options: FixOptions) -> FixResult:
    """Show the issue, ask, start its run or take up the open one, and let the agent work."""
    plan.require_no_event("fix")
    uses_agent = not options.by_hand and bool(options.agent or ctx.config.plans.agent)
    code, issue = ctx.code(), ctx.read_issue(options.issue)
    seed = spec.seed_of(ctx, issue)
    if seed.triage and seed.triage.kind is not IssueKind.BUG:
        ctx.user.warn(
            f"Triage does not take this for a bug. For a feature, run: viber-gh spec new {issue.number}"
        )
    progress = _open_plan(ctx, seed)
    likely = [each.path for each in seed.triage.shown] if seed.triage else []
    command = _command_of(progress, options.test) or verify.test_command(
        ctx, code, code, likely, options.test
    )
    if "\n" in command:
        raise BadInput("The test command has several lines.", "Join them with &&, or put them in a script.")
    _require_no_other_work(ctx, progress)
    _show_and_ask(ctx, issue, command, Agent.of(ctx.config, options.agent) if uses_agent else None)

    wants_branch = _is_on_the_default_branch(ctx) if options.branch is None else options.branch
    started = spec.start(
        ctx,
        replace(seed, is_fix=True),
        spec.NewOptions(branch=wants_branch),
        lambda branch, _: pages.pages(seed, issue, branch, command),
    )
    result = FixResult(issue, started, command, was_finished=bool(progress and not progress.open_ids))
    if ctx.dry_run:
        return result
    if started.is_new:
        trust.remember(ctx.root, [plan.test_command(plan.progress_at(ctx.root, result.plan).plan)])
    _add_new_comments(ctx, started.folder, issue)
    if not uses_agent:
        return result
    work = plan.run(
        ctx, plan.RunPlanOptions(options.display, str(ctx.root / result.plan), options.agent, retry=True)
    )
    assert isinstance(work, plan.RunPlanResult)
    return FixResult(issue, started, command, work)


def _open_plan(ctx: Context, seed: spec.Seed) -> PlanProgress | None:
    if not (folder := spec.open_run(ctx, seed)):
        return None
    progress = plan.progress_at(ctx.root, f"{folder}/plan.md")
    if not any(task.role for task in progress.plan.tasks):
        raise BadInput(
            f"{folder} is open for this issue, and was not started by `fix`.",
            "Go on with `viber-gh plan next`, or delete that folder.",
        )
    return progress


def _command_of(progress: PlanProgress | None, typed: str | None) -> str:
    """Return the test command of a run that is open already."""
    command = plan.test_command(progress.plan) if progress else ""
    if progress and command and typed not in (None, command):
        raise BadInput(f"The open run tests with `{command}`.", f"To change that, edit {progress.plan.path}.")
    return command


def _require_no_other_work(ctx: Context, progress: PlanProgress | None) -> None:
    if not progress and (dirty := sorted(ctx.clone.uncommitted_paths())):
        raise BadInput(
            f"There are uncommitted changes to {first_of(dirty, 3)}.", "Commit or stash them first."
        )


def _show_and_ask(ctx: Context, issue: Issue, command: str, agent: Agent | None) -> None:
    user = ctx.user
    user.note(escape.one_line(f"{issue.name}, by {issue.author.login}: {issue.title}"))
    user.quote(
        "\n\n".join(pages.report_of(issue)).replace("\n> ", "\n").replace("\n>\n", "\n\n").removeprefix("> ")
    )
    user.note(f"The tests are run with: {command}")
    if agent:
        user.note(f"The agent is: {agent.command_for('fast', 'PROMPT_FILE', [command])}")
    user.warn(
        "An agent reads this text, and runs as you with no sandbox. Go on only if it is just a bug report."
    )
    if not ctx.dry_run:
        user.confirm(f"Start the fix of {issue.name}?", "start")


def _is_on_the_default_branch(ctx: Context) -> bool:
    defaults = {default_branch(ctx.root, remote.name) for remote in ctx.clone.remotes}
    return ctx.branch in {*defaults, "main", "master", None} or ctx.conventions.needs_branch


def _add_new_comments(ctx: Context, folder: str, issue: Issue) -> None:
    """Add what the reporter has written since the spec was, such as the answer to our question."""
    file = files.inside(ctx.root, ctx.root / folder / "spec.md")
    known = files.read_text(file, limit=SIZE_LIMIT) or ""
    if known and (new := [each for each in pages.report_of(issue) if each not in known]):
        addition = "\n\n".join(["## More from the reporter", *new]) + "\n"
        files.write_bytes(
            file, encoding.encode(markdown.appended(encoding.decode(file.read_bytes()), addition))
        )


def ask(ctx: Context, reference: str) -> AskResult:
    """Post the drafted question on the issue. The same words are never posted twice."""
    issue = ctx.read_issue(reference)
    if not (progress := _open_plan(ctx, spec.Seed(issue.title, issue_url=issue.url))):
        raise BadInput(
            f"No fix of {issue.name} has been tried here.", f"First run: viber-gh fix {issue.number}"
        )
    if not any(task.role is Role.REPRODUCE for task in progress.having(State.OPEN)):
        raise BadInput(f"The bug of {issue.name} has been reproduced.", "There is nothing to ask.")
    draft = plan.question_for(ctx, progress.plan.path)
    if not (text := (files.read_text(ctx.root / draft, limit=_QUESTION_LIMIT) or "").strip()):
        raise BadInput(
            f"There is no question in {draft}.",
            "Write one there, or delete the file and run this without --dry-run.",
        )
    digest = hashlib.sha256(" ".join(text.split()).encode()).hexdigest()[:12]
    body = f"<!-- viber-gh:question {digest} -->\n{escape.printable(text)}"
    return AskResult(draft, ctx.apply([PostComment(subject=issue, key="question", body=body)]))
