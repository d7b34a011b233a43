"""Offers the jobs as MCP tools. Each call runs its job in a thread, with a context of its own."""

import inspect
import pkgutil
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

import anyio
from mcp.server import MCPServer
from mcp.server.mcpserver import Context as ClientContext
from mcp.types import CallToolResult, InputRequiredResult

from viber_gh import jobs
from viber_gh.errors import as_viber_error
from viber_gh.jobs.context import Context
from viber_gh.jobs.tools import Tool, ToolResult
from viber_gh.jobs.user import User
from viber_gh.mcp import asking
from viber_gh.mcp.results import annotations, fitted, result
from viber_gh.system import cancellation
from viber_gh.text import escape
from viber_gh.text.redact import redact_json

_NOTES_LIMIT = 4_000
_CONFIRM = inspect.Parameter("confirm", inspect.Parameter.KEYWORD_ONLY, default=False, annotation=bool)
_CLIENT = inspect.Parameter("client", inspect.Parameter.KEYWORD_ONLY, annotation=ClientContext)
_NEEDS_A_YES = "The user is asked or, if the client cannot ask, you get a preview until you set `confirm`."
_DECLINED = "The user did not agree, so nothing was done. Ask them what to change."
_PREVIEW = "Nothing was sent. Show this to the user, and on a yes call again with confirm: true."


@dataclass(kw_only=True)
class _Agent(User):
    """Collects what a terminal would show on stderr, for the answer's `notes`."""

    notes: list[str] = field(default_factory=list)

    def note(self, text: str) -> None:
        self.notes.append(escape.for_terminal(text))

    def warn(self, text: str) -> None:
        self.note(escape.one_line(text))


def add_to(server: MCPServer) -> None:
    """Add the `TOOLS` of each job that has a `tools.py`."""
    for tool in _tools():
        _add(server, tool)


def _tools() -> Iterator[Tool]:
    for package in pkgutil.iter_modules(jobs.__path__, f"{jobs.__name__}."):
        if package.ispkg and find_spec(name := f"{package.name}.tools"):
            yield from import_module(name).TOOLS


def _add(server: MCPServer, tool: Tool) -> None:
    async def call(
        client: ClientContext, confirm: bool | None = None, **arguments: object
    ) -> CallToolResult | InputRequiredResult:
        claims_a_yes = any(arguments.get(name) for name in tool.yes_arguments)
        if not (tool.needs_a_yes or claims_a_yes) or not asking.can_ask(client):
            return await _in_thread(tool, arguments, confirm)
        preview = await _in_thread(tool, arguments, False)
        planned = dict(preview.structured_content or {})
        if preview.is_error or planned.get("writes") == []:
            return preview
        answer = await asking.ask(client, asking.question_about(tool.function.__name__, planned))
        if isinstance(answer, InputRequiredResult):
            return answer
        if not answer:
            return result(planned | {"preview": _DECLINED}, is_error=confirm is not False)
        return await _in_thread(tool, arguments, True if tool.needs_a_yes else None)

    # The server builds the tool's input schema from this signature, in which the context has no place.
    _, *parameters = inspect.signature(tool.function).parameters.values()
    description = tool.function.__doc__
    posts = tool.changes == "github"
    parameters.append(_CLIENT)
    if tool.needs_a_yes:
        parameters.append(_CONFIRM)
        description = f"{description} {_NEEDS_A_YES}"
    call.__name__ = tool.function.__name__
    call.__signature__ = inspect.Signature(parameters, return_annotation=CallToolResult)  # type: ignore[attr-defined]
    hints = annotations(
        writes=tool.changes != "nothing",
        on_github=posts or tool.uses_network,
        destroys=tool.destroys,
        repeatable=tool.repeatable,
    )
    server.add_tool(call, description=description, annotations=hints)


async def _in_thread(tool: Tool, arguments: Mapping[str, object], confirm: bool | None) -> CallToolResult:
    """Run the job. If the client cancels the call, the job is stopped at its next step."""
    switch = cancellation.Cancellation()
    cancellation.current.set(switch)
    try:
        return await anyio.to_thread.run_sync(_run, tool, arguments, confirm, abandon_on_cancel=True)
    except anyio.get_cancelled_exc_class():
        with anyio.CancelScope(shield=True):
            await anyio.to_thread.run_sync(switch.request)
        raise


def _run(tool: Tool, arguments: Mapping[str, object], confirm: bool | None) -> CallToolResult:
    agent = _Agent(said_yes=bool(confirm))
    try:
        with Context(Path.cwd(), agent, dry_run=confirm is False) as ctx:
            done = tool.function(ctx, **arguments)
    except Exception as failure:
        error = as_viber_error(failure)
        agent.fail(error)
        done = ToolResult(error.to_json(), error.exit_code)

    document = redact_json(done.document)
    answer = {**(document if done.is_whole else fitted(document)), "exit_code": done.exit_code}
    if notes := "\n".join(agent.notes).strip():
        answer["notes"] = notes[-_NOTES_LIMIT:]
    if confirm is False and "error" not in answer:
        answer["preview"] = _PREVIEW
    return result(answer, is_error="error" in answer or bool(confirm and done.exit_code))
