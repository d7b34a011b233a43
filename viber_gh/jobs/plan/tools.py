"""`plan lint`, `show`, `approve`, `next` and `done` as MCP tools. No tool starts `plan run`."""

from viber_gh.jobs.context import Context
from viber_gh.jobs.plan import approve_job, done_job, handoff_job, next_job, output, read_job
from viber_gh.jobs.tools import Tool, ToolResult


def plan_lint(ctx: Context, plan: str | None = None) -> ToolResult:
    """Check a plan, named by its path or part of its name, or all plans."""
    result = read_job.lint_plans(ctx, [] if plan is None else [plan])
    return ToolResult(result.to_json(), result.exit_code)


def plan_show(ctx: Context, plan: str | None = None, handoff: bool = False) -> ToolResult:
    """Give a plan's progress and its tasks' order or, with `handoff`, what is done, decided and open."""
    result = read_job.show_plan(ctx, plan)
    if handoff:
        return ToolResult(
            {
                "plan": result.progress.plan.path,
                "handoff": {"text": handoff_job.run(ctx, result.progress).text},
            }
        )
    return ToolResult(output.show_json(result))


def plan_approve(ctx: Context, plan: str | None = None) -> ToolResult:
    """Record the user's approval of a plan's present text and its commands."""
    return ToolResult(approve_job.run(ctx, plan).to_json())


def plan_next(ctx: Context, plan: str | None = None, task: str | None = None) -> ToolResult:
    """Begin the next step that is ready, and get all that it needs. Do it, and then call plan_done."""
    return ToolResult(output.next_json(next_job.run(ctx, next_job.NextOptions(plan, task))))


def plan_done(
    ctx: Context,
    plan: str | None = None,
    task: str | None = None,
    message: str | None = None,
    fixup: bool = False,
    allow_empty: bool = False,
    approved: bool = False,
    trust_commands: bool = False,
) -> ToolResult:
    """Check the step, run its verification, and commit it.

    For a review's task, start `message` with a line that says what the change does: it is the subject.
    `fixup` makes a fixup! commit for the commit of this branch that introduced the changed lines.
    Set `approved` or `trust_commands` only after an error asked for a yes, and the user gave it.
    """
    options = done_job.DoneOptions(
        plan, task, message or "", fixup, allow_empty, approve=approved, trust=trust_commands
    )
    return ToolResult(output.done_json(done_job.run(ctx, options)))


TOOLS = [
    Tool(plan_lint, changes="nothing"),
    Tool(plan_show, changes="nothing"),
    Tool(plan_approve, changes="files", approves=True),
    Tool(plan_next, changes="files"),
    # It runs the project's own commands, which may do anything.
    Tool(
        plan_done,
        changes="files",
        uses_network=True,
        destroys=True,
        repeatable=False,
        yes_arguments=("approved", "trust_commands"),
    ),
]
