"""`viber-gh mcp`: starts the server."""

from viber_gh.cli.session import Session
from viber_gh.system import extras


def run(session: Session) -> int:
    extras.require("mcp")
    from viber_gh.mcp.server import serve

    serve()
    return 0
