"""`verify` as an MCP tool. It takes no command."""

from viber_gh.jobs.context import Context
from viber_gh.jobs.tools import Tool, ToolResult
from viber_gh.jobs.verify import job


def verify(ctx: Context, base: str | None = None, uncommitted: bool = False) -> ToolResult:
    """Run the project's tests with and without this branch's change, to see which tests prove it.

    It also reports new failures, and tests that were deleted, skipped or loosened.
    Set `uncommitted` to include the changes in the working tree.
    """
    result = job.run(ctx, job.VerifyOptions(base=base, uncommitted=uncommitted))
    return ToolResult(result.to_json(), result.exit_code)


# It runs the project's own tests, which may do anything.
TOOLS = [Tool(verify, changes="files", uses_network=True)]
