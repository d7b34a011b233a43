"""How a job offers itself to coding agents over MCP: its `tools.py` lists them as `TOOLS`."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Literal

Reference = str | int | None
"""An issue or a pull request, by its number or its URL."""


@dataclass(frozen=True)
class ToolResult:
    """What the job's command gives with `--json`."""

    document: Mapping[str, object]
    exit_code: int = 0
    is_whole: bool = False
    """Whether the agent has asked for all of it, however long."""


@dataclass(frozen=True)
class Tool:
    """A function that takes the context and then the agent's arguments. The agent reads its docstring.

    A tool that needs the user's yes also gets a `confirm` argument. Without it, the context is a dry run.
    """

    function: Callable[..., ToolResult]
    changes: Literal["nothing", "files", "github"]
    uses_network: bool = False
    destroys: bool = False
    repeatable: bool = True
    approves: bool = False
    """Whether it stands for the user's yes to something, though it writes nothing to GitHub."""
    yes_arguments: tuple[str, ...] = ()
    """Its own arguments that say that the user has agreed."""

    @property
    def needs_a_yes(self) -> bool:
        return self.changes == "github" or self.approves


def as_text(reference: Reference) -> str | None:
    """Turn a reference into what would be typed on the command line."""
    return None if reference is None else str(reference)
