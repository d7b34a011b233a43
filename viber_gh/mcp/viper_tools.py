"""VIPER's five storage tools, under its names for the tools and their arguments."""

from collections.abc import Callable, Mapping

from mcp.server import MCPServer
from mcp.types import CallToolResult

from viber_gh.formats.plans.storage import Storage, StorageFailure
from viber_gh.mcp.results import annotations, result


def _answer(action: Callable[[], Mapping[str, object]]) -> CallToolResult:
    try:
        return result({"success": True, **action()}, is_error=False)
    except StorageFailure as failure:
        facts = {"reason": failure.reason, "message": str(failure), **failure.facts}
    except (OSError, UnicodeError) as error:
        facts = {"reason": "io_error", "message": str(error)}
    return result({"success": False, **facts}, is_error=True)


def add_to(server: MCPServer, storage: Storage) -> None:
    """They are coroutines that never wait, so no two of them can interleave."""

    @server.tool("viper-write-plan", annotations=annotations(writes=True, destroys=True))
    async def write(plan: str, content: str, artifact: str = "plan") -> CallToolResult:
        """Write .opencode/plans/<plan>/<artifact>.md as a whole."""
        return _answer(lambda: storage.write(plan, artifact, content))

    @server.tool("viper-read-plan", annotations=annotations(writes=False))
    async def read(plan: str, artifact: str = "plan") -> CallToolResult:
        """Read a plan, or another artifact of it."""
        return _answer(lambda: storage.read(plan, artifact))

    @server.tool("viper-edit-plan", annotations=annotations(writes=True, destroys=True, repeatable=False))
    async def edit(
        plan: str,
        oldString: str,  # noqa: N803
        newString: str,  # noqa: N803
        artifact: str = "plan",
        replaceAll: bool = False,  # noqa: N803
    ) -> CallToolResult:
        """Replace literal text in a plan that you have read or written, and that has not changed since."""
        return _answer(lambda: storage.edit(plan, artifact, oldString, newString, every=replaceAll))

    @server.tool("viper-list-plans", annotations=annotations(writes=False))
    async def list_plans() -> CallToolResult:
        """List the plans and their artifacts."""
        return _answer(storage.listed)

    @server.tool("viper-delete-plan", annotations=annotations(writes=True, destroys=True))
    async def delete(plan: str) -> CallToolResult:
        """Delete a plan's folder, with all its artifacts."""
        return _answer(lambda: storage.delete(plan))
