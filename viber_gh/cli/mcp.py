"""`viber-gh mcp`: its help."""

from importlib.util import find_spec

import click


@click.command(
    "mcp",
    short_help="Serve the jobs to a coding agent, over MCP.",
    epilog="\b\nExample:\n  viber-gh setup --mcp claude   tell Claude Code about it; or codex, opencode",
)
def mcp() -> None:
    """Speak MCP on stdin and stdout. An agent's client starts this in the repository."""
    if not find_spec("mcp"):
        raise click.ClickException(
            "The `mcp` extra is not installed. In viber-gh's clone, run: pip install '.[mcp]'"
        )
    from viber_gh.mcp.server import serve

    serve()
