"""The inbox as an MCP tool."""

from viber_gh.jobs.context import Context
from viber_gh.jobs.inbox import job, output
from viber_gh.jobs.tools import Tool, ToolResult


def inbox(ctx: Context, all_repos: bool = False, skip: int = 0, limit: int = 100) -> ToolResult:
    """List the open pull requests that wait for the user, as author or as reviewer, each with the reason.

    It gives 30 at a time, after the first `skip`. `limit` is how many each search reads.
    """
    result = job.run(ctx, job.InboxOptions(all_repos=all_repos, limit=limit))
    return ToolResult(output.for_a_model(result, max(skip, 0)))


TOOLS = [Tool(inbox, changes="nothing", uses_network=True)]
