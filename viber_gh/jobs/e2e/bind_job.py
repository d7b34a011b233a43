"""`e2e bind` and `e2e answer`: hold a scenario at its first unbound sentence, and take operations for it."""

import pickle
import subprocess
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from tempfile import TemporaryFile

from viber_gh.errors import BadInput, ViberError
from viber_gh.jobs.context import Context
from viber_gh.jobs.e2e.bindings.question import Question, instructions, worded
from viber_gh.jobs.e2e.generate_job import GenerateOptions
from viber_gh.jobs.e2e.resolvers.mailbox import Finished, Mailbox, Message, wait_until
from viber_gh.system.processes import last_words

_HOLDER = [sys.executable, "-P", "-B", "-m", "viber_gh.jobs.e2e.holder"]
# Less than the time that coding agents give a command.
_WAIT_SECONDS = 100
PENDING = 8


@dataclass(frozen=True, kw_only=True)
class BindResult:
    """Where the binding stands: a sentence is `open`, the walk is `working`, or all is `done`."""

    state: str
    question: Question | None = None
    text: str = ""
    """The question in words, without what its reader has just seen."""
    finished: Sequence[Finished] = ()
    diff: str = ""

    @property
    def exit_code(self) -> int:
        if self.state == "working":
            return PENDING
        if self.question:
            return int(bool(self.question.refusal))
        return int(
            self.state == "done" and any(each.status not in ("passed", "manual") for each in self.finished)
        )


def start(ctx: Context, options: GenerateOptions) -> BindResult:
    """Start walking the scenarios that need a test. If one is held already, show its open sentence."""
    if ctx.dry_run:
        raise BadInput(
            "Binding changes the app and saves files, so there is no dry run of it.", "Try: viber-gh e2e list"
        )
    mailbox = Mailbox(ctx.root)
    with mailbox.starting():
        holder = None if mailbox.is_held else _start_holder(ctx, mailbox, options)
    if holder:
        return _next(mailbox, lambda: holder.poll() is None, is_first=True)
    if options.selection.as_arguments() or options.repair:
        ctx.user.warn(
            "A scenario is held already, and goes on. To start anew, first run: viber-gh e2e bind --stop"
        )
    return _next(mailbox, lambda: mailbox.is_held, is_first=True)


def _start_holder(ctx: Context, mailbox: Mailbox, options: GenerateOptions) -> "subprocess.Popen[bytes]":
    mailbox.prepare()
    with TemporaryFile() as stdin, (mailbox.folder / "log").open("w+b") as log:
        pickle.dump(options, stdin)
        stdin.seek(0)
        holder = subprocess.Popen(
            _HOLDER, cwd=ctx.folder, stdin=stdin, stdout=log, stderr=log, start_new_session=True
        )
    wait_until(lambda: mailbox.is_held or holder.poll() is not None, _WAIT_SECONDS)
    return holder


def answer(ctx: Context, lines: Sequence[str]) -> BindResult:
    """Give the open sentence its operations, and return what comes next. With none, show it again."""
    mailbox = Mailbox(ctx.root)
    message, is_held = mailbox.message, mailbox.is_held
    if not is_held and (lines or not message or message.question):
        raise BadInput("No scenario is held, so there is nothing to answer.", "Run: viber-gh e2e bind")
    if lines and not (message and mailbox.awaits_a_reply):
        raise BadInput(
            "The walk has not reached the next sentence yet.", "To wait for it, run: viber-gh e2e answer"
        )
    if lines and message:
        mailbox.send(message.serial, [line for each in lines for line in each.split("\n")])
    return _next(mailbox, lambda: mailbox.is_held, is_first=False, is_whole=not lines)


def stop(ctx: Context) -> bool:
    """End the holder, with its app and its browser. Return whether there was one."""
    mailbox = Mailbox(ctx.root)
    if not mailbox.is_held:
        return False
    mailbox.send(0, None)
    if not wait_until(lambda: not mailbox.is_held, _WAIT_SECONDS):
        raise ViberError("The walk is still busy.", "It stops at its next open sentence.")
    return True


def _next(
    mailbox: Mailbox, is_alive: Callable[[], bool], *, is_first: bool, is_whole: bool = True
) -> BindResult:
    def has_news() -> bool:
        message = mailbox.message
        return message is not None and (not message.question or mailbox.awaits_a_reply)

    if not wait_until(lambda: has_news() or not is_alive(), _WAIT_SECONDS):
        return BindResult(state="working")
    if not has_news() or not (message := mailbox.message):
        with (mailbox.folder / "log").open("a+b") as log:
            raise ViberError(
                f"The process that held the scenario has ended. It said: {last_words(log)}",
                "Run: viber-gh e2e bind",
            )
    if not message.question:
        # The next command must not take the holder, which is about to end, for a live one.
        wait_until(lambda: not is_alive(), 1)
    return _result(message, is_first=is_first, is_whole=is_whole)


def _result(message: Message, *, is_first: bool, is_whole: bool) -> BindResult:
    if message.error:
        cause, remedy, exit_code = message.error
        raise (BadInput if exit_code == BadInput.exit_code else ViberError)(cause, remedy)
    if not message.question:
        return BindResult(state="done", finished=message.finished, diff=message.diff)
    text = worded(message.question, None if is_whole else message.last)
    return BindResult(
        state="open",
        question=message.question,
        text=f"{instructions()}\n\n{text}" if is_first else text,
        finished=message.finished,
    )
