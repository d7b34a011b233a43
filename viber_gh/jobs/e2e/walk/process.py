"""Has a child process walk the scenarios, answers its questions, and receives each walk as it ends.

A walk calls the project's own phrase functions. In a fresh process they are loaded anew, see the throwaway
passwords, and can be stopped at any point, and nothing that they print or change reaches an MCP server.
"""

import os
import pickle
import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Protocol

from viber_gh.errors import ViberError
from viber_gh.jobs.e2e.bindings.binding import Binding, Bindings
from viber_gh.jobs.e2e.bindings.question import Answer, Question
from viber_gh.jobs.e2e.results import Walk
from viber_gh.jobs.e2e.scenario import Scenario
from viber_gh.jobs.e2e.steps.phrases import Phrase
from viber_gh.jobs.user import User
from viber_gh.system import cancellation, encoding
from viber_gh.system.processes import process_group

# With -P, a repository's own `viber_gh` folder is not imported. With -B, no bytecode is left in it.
_COMMAND = [sys.executable, "-P", "-B", "-m", "viber_gh.jobs.e2e.walk.child"]
_OUTPUT_LIMIT = 100_000
_LAST_WORDS_SECONDS = 10


@dataclass(frozen=True)
class WalkRequest:
    """All that the child needs to walk the scenarios of one app."""

    scenarios: Sequence[Scenario]
    root: Path
    base_url: str
    aliases: Mapping[str, tuple[str, ...]]
    """For each scenario file, the other addresses by which its steps may mean the app."""
    phrases: Sequence[Phrase]
    functions_folder: Path
    allows_functions: bool
    password_variables: Sequence[str]
    bindings: Mapping[tuple[str, str], Bindings]
    """By each scenario's key."""
    has_resolver: bool
    repairs: bool


@dataclass(frozen=True)
class Save:
    """Tells that the bindings of the scenario that is being walked have changed."""

    bindings: Bindings


@dataclass(frozen=True)
class AskForOffers:
    """Asks what a sentence is bound to elsewhere."""

    sentence: str


@dataclass(frozen=True)
class StartAgain:
    """Ends the child, because the scenario must begin again on fresh data."""


class Listener(Protocol):
    """What the child's messages are passed to."""

    def answer(self, question: Question) -> Answer | None: ...

    def offers_for(self, sentence: str) -> Sequence[Binding]: ...

    def save(self, scenario: Scenario, bindings: Bindings) -> None: ...

    def walked(self, scenario: Scenario, walk: Walk) -> None: ...


def walk_all(
    request: WalkRequest, folder: Path, environment: Mapping[str, str], user: User, listener: Listener
) -> None:
    """Walk the scenarios in one browser, up to one that must begin again.

    Afterwards, show what the project's functions have printed.
    """
    with _pipe() as (messages, stdout), _pipe() as (stdin, replies), TemporaryFile() as log:
        try:
            with process_group(_COMMAND, folder, log, environment, stdin, stdout) as child:
                # Otherwise the pipes would stay open after the child has ended.
                stdout.close()
                stdin.close()
                _send(replies, request)
                for scenario in request.scenarios:
                    if not _follow(child, messages, replies, scenario, listener):
                        break
                child.wait()
        finally:
            log.seek(max(log.seek(0, os.SEEK_END) - _OUTPUT_LIMIT, 0))
            user.quote(encoding.lossy(log.read()).rstrip())


@contextmanager
def _pipe() -> Iterator[tuple[IO[bytes], IO[bytes]]]:
    read_end, write_end = os.pipe()
    with os.fdopen(read_end, "rb") as reader, suppress(BrokenPipeError), os.fdopen(write_end, "wb") as writer:
        yield reader, writer


def _send(replies: IO[bytes], reply: object) -> None:
    # If the child has died, reading its next message says so.
    with suppress(BrokenPipeError):
        replies.write(pickle.dumps(reply))
        replies.flush()


def _follow(
    child: "subprocess.Popen[bytes]",
    messages: IO[bytes],
    replies: IO[bytes],
    scenario: Scenario,
    listener: Listener,
) -> bool:
    """Serve the child during one scenario. Return whether it was walked to its end."""
    while True:
        match message := _receive(child, messages, scenario):
            case Question():
                _send(replies, listener.answer(message))
            case AskForOffers(sentence):
                _send(replies, listener.offers_for(sentence))
            case Save(bindings):
                listener.save(scenario, bindings)
            case Walk():
                listener.walked(scenario, message)
                return True
            case _:
                return False


def _receive(child: "subprocess.Popen[bytes]", answers: IO[bytes], scenario: Scenario) -> object:
    try:
        answer = pickle.load(answers)
    except (EOFError, pickle.UnpicklingError):
        # Python closes the pipe before it prints why it is ending.
        with suppress(subprocess.TimeoutExpired):
            child.wait(_LAST_WORDS_SECONDS)
        answer = ViberError(
            f"The walk ended in the middle of “{scenario.name}”.", "See whether a phrase's function exits."
        )
    # A cancelled job's app is stopped first, and the failure that this causes must not become a test.
    cancellation.check()
    if isinstance(answer, ViberError):
        raise answer
    return answer
