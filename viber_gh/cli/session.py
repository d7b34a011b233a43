"""What one run of a command works with, found only when it is needed."""

import math
import os
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from viber_gh.cli import terminal
from viber_gh.errors import BadInput, InvalidAnswers, ViberError
from viber_gh.git.checkout import Checkout
from viber_gh.system import files
from viber_gh.text import escape

if TYPE_CHECKING:
    from viber_gh.config.conventions import Conventions
    from viber_gh.config.schema import Config
    from viber_gh.github.client import Client
    from viber_gh.github.host import Host

_INTERRUPTED = 130


@dataclass
class Session:
    repo: str | None = None
    yes: bool = False
    dry_run: bool = False
    as_json: bool = False
    debug: bool = False

    @classmethod
    def taken_from(cls, options: dict[str, Any]) -> "Session":
        """Removes the shared flags from `options`."""
        return cls(**{each.name: options.pop(each.name) for each in fields(cls) if each.name in options})

    @cached_property
    def checkout(self) -> Checkout | None:
        return Checkout.around(Path.cwd())

    @property
    def clone(self) -> Checkout:
        """For a command that cannot do without one."""
        if not self.checkout:
            raise BadInput("This folder is not a git repository.", "Run this in a clone of the code.")
        return self.checkout

    @property
    def root(self) -> Path:
        return self.checkout.root if self.checkout else Path.cwd()

    def from_root(self, typed: str) -> str:
        return files.relative(typed, self.root)

    @cached_property
    def config(self) -> "Config":
        from viber_gh.config import schema

        return schema.load(self.root)

    @property
    def has_config(self) -> bool:
        """Loading pydantic for the defaults alone would take a fifth of a triage."""
        return any((self.root / name).exists() for name in files.CONFIG_PATHS)

    @cached_property
    def conventions(self) -> "Conventions":
        from viber_gh.config import conventions

        return conventions.load(self.root, self.config if self.has_config else None)

    @property
    def may_prompt(self) -> bool:
        return not self.yes and not self.as_json and terminal.is_interactive()

    @property
    def write_interval(self) -> float:
        return _seconds("VIBER_GH_WRITE_INTERVAL", 1)

    @property
    def timeout(self) -> float:
        return _seconds("VIBER_GH_TIMEOUT", 0) or 15

    @property
    def model_timeout(self) -> float:
        return _seconds("VIBER_GH_MODEL_TIMEOUT", 0) or 60

    def client(self, host: "Host", notify: Callable[[str], None] = terminal.warn) -> "Client":
        from viber_gh.github.client import Client
        from viber_gh.github.host import find_token

        return Client(host, find_token(host, os.environ), timeout=self.timeout, notify=notify)

    def confirm(self, question: str, verb: str = "post") -> None:
        if self.yes:
            return
        nothing = f"Nothing was {verb.removesuffix('e')}ed"
        if not self.may_prompt:
            reason = "--json asks no questions" if self.as_json else "there is no terminal to ask in"
            raise BadInput(f"{nothing}, because {reason}.", f"Add --yes to {verb}.")
        if not click.confirm(escape.one_line(question), err=True):
            raise ViberError(f"{nothing}.")

    @contextmanager
    def reporting_errors(self) -> Iterator[None]:
        try:
            yield
        except (KeyboardInterrupt, click.Abort):
            terminal.warn("Stopped. A rerun repeats nothing.")
            sys.exit(_INTERRUPTED)
        except BrokenPipeError:
            raise  # click ends quietly when the reader has gone.
        except Exception as failure:
            error = _as_viber_error(failure)
            if self.debug:
                terminal.note(traceback.format_exc())
            terminal.fail(error)
            if self.as_json:
                listed = {"mistakes": error.mistakes} if isinstance(error, InvalidAnswers) else {}
                terminal.print_json({"error": error.cause, "remedy": error.remedy, **listed})
            sys.exit(error.exit_code)


def _as_viber_error(failure: Exception) -> ViberError:
    if isinstance(failure, ViberError):
        return failure
    if isinstance(failure, OSError) and failure.filename:
        return ViberError(f"{failure.filename}: {failure.strerror}.", "Mend that and run this again.")
    return ViberError(
        f"Unexpected {type(failure).__name__}: {failure}", "Add --debug, and report the traceback."
    )


def _seconds(variable: str, default: float) -> float:
    text = os.environ.get(variable, "").strip()
    try:
        seconds = float(text or default)
    except ValueError:
        seconds = math.nan
    if not 0 <= seconds <= 3600:
        raise BadInput(
            f"{variable} is not a number of seconds from 0 to 3600: {text}", "Set it like 1 or 0.5."
        )
    return seconds
