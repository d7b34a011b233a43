"""`viber-gh mcp`: starts the server."""

from viber_gh import extras
from viber_gh.cli.session import Session


def run(session: Session) -> int:
    extras.require("mcp")
    from viber_gh.mcp.server import serve

    serve()
    return 0
