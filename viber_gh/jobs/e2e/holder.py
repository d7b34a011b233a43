"""The background process of `e2e bind`. It keeps the app and the browser up from one command to the next."""

import pickle
import sys
from dataclasses import replace
from pathlib import Path

from viber_gh.errors import as_viber_error
from viber_gh.jobs.context import Context
from viber_gh.jobs.e2e import generate_job
from viber_gh.jobs.e2e.resolvers.mailbox import Mailbox, MailboxResolver
from viber_gh.jobs.user import User
from viber_gh.text import escape


class _Log(User):
    """Writes to the holder's log, which nobody reads unless it dies."""

    def note(self, text: str) -> None:
        sys.stderr.write(escape.printable(text) + "\n")

    def warn(self, text: str) -> None:
        self.note(text)


def main() -> None:
    options: generate_job.GenerateOptions = pickle.load(sys.stdin.buffer)
    with Context(Path.cwd(), _Log()) as ctx, (mailbox := Mailbox(ctx.root)).holding():
        resolver = MailboxResolver(mailbox)
        try:
            result = generate_job.run(
                ctx, replace(options, resolver=resolver, on_result=resolver.note_result)
            )
        except Exception as failure:
            resolver.end(error=as_viber_error(failure))
        else:
            resolver.end(result.scenarios)


if __name__ == "__main__":
    main()
