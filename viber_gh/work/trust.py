"""Which commands need a yes before they are run."""

import hashlib
from collections.abc import Sequence

from viber_gh import files
from viber_gh.git.checkout import Checkout
from viber_gh.git.origin import strangers_to
from viber_gh.work.desk import Desk


class Trust:
    def __init__(self, desk: Desk, commands: Sequence[str]) -> None:
        self._file = desk.records.folder / "approved"
        self._approved = (files.read_text(self._file, limit=10_000_000) or "").split()
        self.commands = [each for each in dict.fromkeys(commands) if _digest(each) not in self._approved]
        # pr-feedback copies a command from the config into its plan, so either file can be the source.
        sources = [desk.path, *(each.as_posix() for each in files.CONFIG_PATHS)]
        self.strangers = strangers_to(Checkout(desk.root), sources) if self.commands else []

    def approve(self) -> None:
        files.write_text(self._file, "\n".join([*self._approved, *map(_digest, self.commands)]) + "\n")


def _digest(command: str) -> str:
    return hashlib.sha256(command.encode(errors="replace")).hexdigest()
