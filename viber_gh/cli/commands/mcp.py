"""`viber-gh mcp`: its help."""

import click

from viber_gh.cli.options import run_in_session


@click.command(
    "mcp",
    short_help="Serve the jobs to a coding agent, over MCP.",
    epilog="\b\nExample:\n  viber-gh setup --mcp claude   tell Claude Code about it; or codex, opencode",
)
def mcp() -> None:
    """Speak MCP on stdin and stdout. An agent's client starts this in the repository."""
    run_in_session("mcp_run", "run", {})


COMMAND = mcp
