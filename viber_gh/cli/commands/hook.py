"""`viber-gh hook`: answers a coding agent's hook."""

import sys
from pathlib import Path

import click


@click.command(
    "hook",
    short_help="Refuse an agent's edit that the active step does not allow.",
    epilog="\b\nExample:\n  viber-gh setup --hook   have Claude Code, Codex, Copilot and Cursor call this",
)
def hook() -> None:
    """Read a tool call as JSON from stdin, and print a refusal if it makes an edit that is not allowed."""
    import json

    if sys.stdin.isatty():
        raise click.UsageError("A coding agent calls this. To have it do so, run: viber-gh setup --hook")
    try:
        from viber_gh.jobs.hook import job

        answer = job.run(sys.stdin.buffer.read().decode("utf-8-sig", "surrogateescape"), Path.cwd())
    except Exception as error:
        # Agents take some exit codes for a refusal, and a fault of ours must not stop their work.
        click.echo(f"viber-gh could not judge this call, and let it pass: {error!r}", err=True)
        return
    if answer:
        click.echo(json.dumps(answer))


COMMAND = hook
