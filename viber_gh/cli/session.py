"""What the commands that do not yet use `running` work with."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from viber_gh.cli import terminal
from viber_gh.cli.options import SharedFlags
from viber_gh.jobs.context import Context

if TYPE_CHECKING:
    from viber_gh.github.client import Client
    from viber_gh.github.host import Host


class Session(Context):
    def __init__(self, ctx: Context, flags: SharedFlags) -> None:
        super().__init__(ctx.folder, ctx.user, repo=ctx.repo, dry_run=ctx.dry_run)
        self.yes, self.as_json = flags.yes, flags.as_json
        self.may_prompt, self.confirm = ctx.user.may_prompt, ctx.user.confirm

    def open_client(self, host: "Host", notify: Callable[[str], None] = terminal.warn) -> "Client":
        import os

        from viber_gh.github.client import Client
        from viber_gh.github.host import find_token

        self._client = Client(host, find_token(host, os.environ), timeout=self.timeout, notify=notify)
        return self._client
