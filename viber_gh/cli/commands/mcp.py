"""`viber-gh mcp`: starts the MCP server."""

import click

from viber_gh.cli.options import SharedFlags, pass_flags


@click.command(
    "mcp",
    short_help="Serve the jobs to a coding agent, over MCP.",
    epilog="\b\nExample:\n  viber-gh setup --mcp claude   tell Claude Code about it; or codex, opencode",
)
@pass_flags
def mcp(flags: SharedFlags) -> None:
    """Speak MCP on stdin and stdout. An agent's client starts this in the repository."""
    from viber_gh.system import extras

    with flags.context():
        extras.require("mcp")
        from viber_gh.mcp.server import serve

        serve()


COMMAND = mcp
