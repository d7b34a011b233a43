"""VIPER's five storage tools and Complex Plan's two, under their names for the tools and their arguments."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

from mcp.server import MCPServer
from mcp.types import CallToolResult

from viber_gh.formats.plans.storage import Storage, StorageFailure
from viber_gh.mcp.results import annotations, result
from viber_gh.system import files


def _answer(action: Callable[[], Mapping[str, object]]) -> CallToolResult:
    try:
        return result({"success": True, **action()}, is_error=False)
    except StorageFailure as failure:
        facts = {"reason": failure.reason, "message": str(failure), **failure.facts}
    except (OSError, UnicodeError) as error:
        facts = {"reason": "io_error", "message": str(error)}
    return result({"success": False, **facts}, is_error=True)


def _folder_in_the_repository(start: Path, given: str | None) -> Path:
    """Return the folder that `workspace_root` names. Without one it is the repository's root."""
    root = next((each for each in (start, *start.parents) if (each / ".git").exists()), start)
    folder = root / (given or "")
    if "\0" in str(folder) or not (files.is_inside(root, folder) and folder.is_dir()):
        raise StorageFailure("unsafe_path", f"workspace_root must be {root}, or a folder in it.")
    return folder.resolve()


def add_to(server: MCPServer, storage: Storage) -> None:
    """They are coroutines that never wait, so no two of them can interleave."""
    folder_of = partial(_folder_in_the_repository, storage.workspace)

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

    @server.tool("create_plan", annotations=annotations(writes=True, destroys=True))
    async def create_plan(
        plan_name: str, plan_content: str, workspace_root: str | None = None
    ) -> CallToolResult:
        """Save a plan in .ai_plans/<plan_name>/plan.md, for the user to edit and approve before you start.

        Use the headings `# Plan: <name>`, `## Goal`, `## Steps` (`1. <action> → <file>`), `## Risks/Doubts`
        and `## Verification`. Mend the `findings`. If `replaced` is returned, tell the user: it is a copy of
        the text that was there, which may have had their edits.
        """
        return _answer(lambda: storage.create_plain(plan_name, plan_content, folder_of(workspace_root)))

    @server.tool("delete_plan", annotations=annotations(writes=True, destroys=True))
    async def delete_plan(plan_name: str, workspace_root: str | None = None) -> CallToolResult:
        """Delete a plan that create_plan made, and its progress. If it was edited, `saved` is a copy."""
        return _answer(lambda: storage.delete_plain(plan_name, folder_of(workspace_root)))
