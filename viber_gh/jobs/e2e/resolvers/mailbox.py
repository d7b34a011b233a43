"""Passes questions and answers between the process that holds a scenario and the commands that an agent runs.

They are files, because an agent's sandbox may forbid sockets, and all allow writing in the repository.
"""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TypeVar

import filelock
from pydantic import TypeAdapter

from viber_gh.errors import BadInput, ViberError
from viber_gh.jobs.e2e.bindings.question import Answer, Question
from viber_gh.jobs.e2e.project import SCRATCH
from viber_gh.jobs.e2e.results import ScenarioResult, Status
from viber_gh.system import cancellation, files

IDLE_MINUTES = 20
_PAUSE = 0.03
_SIZE_LIMIT = 20_000_000
T = TypeVar("T")


@dataclass(frozen=True)
class Finished:
    """How a scenario ended."""

    id: str
    title: str
    status: Status
    file: str | None
    failing_step: str | None
    reason: str | None


@dataclass(frozen=True, kw_only=True)
class Message:
    """The holder's last word: a question, an error, or with neither that it is done."""

    serial: int
    question: Question | None = None
    last: Question | None = None
    """The question before it."""
    finished: list[Finished] = field(default_factory=list)
    """Since the last message. The final one has all."""
    diff: str = ""
    error: tuple[str, str, int] | None = None
    """Its cause, remedy and exit code."""


@dataclass(frozen=True)
class _Reply:
    serial: int
    lines: list[str] | None
    """None asks the holder to stop."""


_MESSAGES, _REPLIES = TypeAdapter(Message), TypeAdapter(_Reply)


class Stopped(ViberError):
    """The holder was told to stop, or nobody answered."""


class Mailbox:
    """The folder of one repository. One process at a time holds a scenario in it."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self.folder = files.inside(root, root / SCRATCH / "held")

    def _lock(self, name: str = "lock") -> filelock.BaseFileLock:
        files.hide_scratch_from_git(self._root)
        self.folder.mkdir(parents=True, exist_ok=True)
        return filelock.FileLock(self.folder / name)

    @property
    def is_held(self) -> bool:
        if not self.folder.exists():
            return False
        with suppress(filelock.Timeout), self._lock().acquire(timeout=0):
            return False
        return True

    @contextmanager
    def starting(self) -> Iterator[None]:
        """Let one command at a time find out whether there is a holder, and start one."""
        with self._lock("starting"):
            yield

    @contextmanager
    def holding(self) -> Iterator[None]:
        try:
            # A command that only asks whether it is held has the lock for a moment.
            held = self._lock().acquire(timeout=2)
        except filelock.Timeout as error:
            raise BadInput(
                "A scenario is being bound here already.", "To end that, run: viber-gh e2e bind --stop"
            ) from error
        with held:
            self.prepare()
            yield

    def prepare(self) -> None:
        """Make the folder, without what an earlier holder left."""
        files.hide_scratch_from_git(self._root)
        self.folder.mkdir(parents=True, exist_ok=True)
        for name in ("message.json", "reply.json"):
            (self.folder / name).unlink(missing_ok=True)

    @property
    def message(self) -> Message | None:
        return self._read("message.json", _MESSAGES)

    @property
    def reply(self) -> _Reply | None:
        return self._read("reply.json", _REPLIES)

    @property
    def awaits_a_reply(self) -> bool:
        message, reply = self.message, self.reply
        return bool(message and message.question and not (reply and reply.serial == message.serial))

    def post(self, message: Message) -> None:
        files.write_bytes(self.folder / "message.json", _MESSAGES.dump_json(message))

    def send(self, serial: int, lines: Sequence[str] | None) -> None:
        reply = _Reply(serial, None if lines is None else list(lines))
        files.write_bytes(self.folder / "reply.json", _REPLIES.dump_json(reply))

    def _read(self, name: str, shape: TypeAdapter[T]) -> T | None:
        with suppress(FileNotFoundError, ValueError):
            return shape.validate_json(files.read_text(self.folder / name, limit=_SIZE_LIMIT) or "")
        return None


def wait_until(condition: Callable[[], object], seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    while not condition():
        cancellation.check()
        if time.monotonic() > deadline:
            return False
        time.sleep(_PAUSE)
    return True


class MailboxResolver:
    """Posts each question, and waits for `e2e answer`."""

    def __init__(self, mailbox: Mailbox) -> None:
        self._mailbox = mailbox
        self._message = Message(serial=time.time_ns())
        self._finished: list[Finished] = []

    def note_result(self, result: ScenarioResult) -> None:
        self._finished.append(_finished(result))

    def answer(self, question: Question) -> Answer | None:
        self.post(question)
        if not (answer := self.wait(lambda: False, IDLE_MINUTES * 60)):
            raise Stopped(f"Nobody answered for {IDLE_MINUTES} minutes.", "To go on, run: viber-gh e2e bind")
        return answer

    def post(self, question: Question) -> None:
        last = self._message
        self._message = Message(
            serial=last.serial + 1, question=question, last=last.question, finished=self._finished
        )
        self._finished = []
        self._mailbox.post(self._message)

    def wait(self, gives_up: Callable[[], bool], seconds: float) -> Answer | None:
        """Wait for the answer to the question that was posted."""

        def has_come() -> bool:
            reply = self._mailbox.reply
            return reply is not None and (reply.serial == self._message.serial or reply.lines is None)

        wait_until(lambda: has_come() or gives_up(), seconds)
        if not has_come() or not (reply := self._mailbox.reply):
            return None
        if reply.lines is None:
            raise Stopped(
                "The binding was stopped.", "What is bound is saved. To go on, run: viber-gh e2e bind"
            )
        return Answer(reply.lines, "agent")

    def end(self, results: Sequence[ScenarioResult] = (), error: ViberError | None = None) -> None:
        final = Message(
            serial=self._message.serial + 1,
            finished=list(map(_finished, results)),
            diff="".join(each.diff for each in results),
        )
        self._mailbox.post(
            replace(final, error=(error.cause, error.remedy, error.exit_code)) if error else final
        )


def _finished(result: ScenarioResult) -> Finished:
    scenario = result.scenario
    return Finished(
        scenario.id,
        scenario.title,
        result.status,
        result.file,
        result.failing_step or None,
        result.reason or None,
    )
