"""Starts a run whose spec and plan an agent writes: the one that is calling, or one that we start."""

from dataclasses import dataclass, replace

from viber_gh.jobs import trust
from viber_gh.jobs.agent import Agent
from viber_gh.jobs.context import Context
from viber_gh.jobs.plan import job as plan
from viber_gh.jobs.spec import new_job, output
from viber_gh.jobs.spec.new_job import NewOptions, NewResult


@dataclass(frozen=True)
class DraftedRun:
    """The run, with either the instructions for the calling agent or what came of the one that we started."""

    started: NewResult
    instructions: str = ""
    draft: plan.DraftResult | None = None

    @property
    def exit_code(self) -> int:
        return self.draft.exit_code if self.draft else 0

    def to_json(self) -> dict[str, object]:
        more = {"instructions": self.instructions} if self.instructions else {}
        return output.new_to_json(self.started) | more | (self.draft.to_json() if self.draft else {})


def for_the_caller(ctx: Context, options: NewOptions) -> DraftedRun:
    started = new_job.run(ctx, options)
    if not ctx.dry_run:
        plan.mark_as_draft(ctx, started.folder)
    return DraftedRun(started, plan.planning_instructions(ctx, started.folder, for_agent=False))


def with_agent(ctx: Context, options: NewOptions, named: str | None) -> DraftedRun:
    """Show the issue and ask, since the agent has no sandbox. Then start the run, and have it written."""
    plan.require_no_event("spec new --agent")
    agent = Agent.of(ctx.config, named)
    if not (named or agent.is_preset or ctx.dry_run):
        trust.require_trusted(ctx.user, ctx.clone.root, [agent.command], flag="--yes")

    def ask(spec: str) -> None:
        if options.issue and not ctx.dry_run:
            ctx.user.quote(spec.strip())
            ctx.user.warn("The agent reads this text from the issue, and runs as you with no sandbox.")
            ctx.user.confirm("Have it write the spec and the plan?", "start")

    started = new_job.run(ctx, replace(options, before_writing=ask))
    if ctx.dry_run:
        return DraftedRun(started)
    plan.mark_as_draft(ctx, started.folder)
    return DraftedRun(started, draft=plan.draft(ctx, started.folder, agent))
