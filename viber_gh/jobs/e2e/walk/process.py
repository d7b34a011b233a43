"""Has a child process walk the scenarios, and receives each walk as it ends.

A walk calls the project's own phrase functions. In a fresh process they are loaded anew, see the throwaway
passwords, and can be stopped at any point, and nothing that they print or change reaches an MCP server.
"""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, TYPE_CHECKING

from viber_gh.errors import ViberError
from viber_gh.jobs.e2e.results import Walk
from viber_gh.jobs.e2e.scenario import Scenario
from viber_gh.jobs.e2e.steps.phrases import Phrase
from viber_gh.jobs.user import User
from viber_gh.system import cancellation, encoding
from viber_gh.system.processes import process_group

if TYPE_CHECKING:
    from viber_gh.config.schema import ModelConfig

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
    model: "ModelConfig | None"
    model_timeout: float


def walk_all(
    request: WalkRequest,
    folder: Path,
    environment: Mapping[str, str],
    user: User,
    on_walk: Callable[[Scenario, Walk], None],
) -> None:
    """Walk the scenarios in one browser. Afterwards, show what the project's functions have printed."""
    read_end, write_end = os.pipe()
    with (
        os.fdopen(read_end, "rb") as answers,
        os.fdopen(write_end, "wb") as stdout,
        TemporaryFile() as stdin,
        TemporaryFile() as log,
    ):
        pickle.dump(request, stdin)
        stdin.seek(0)
        try:
            with process_group(_COMMAND, folder, log, environment, stdin, stdout) as child:
                stdout.close()  # Otherwise the pipe would stay open after the child has ended.
                for scenario in request.scenarios:
                    on_walk(scenario, _receive(child, answers, scenario))
                child.wait()
        finally:
            log.seek(max(log.seek(0, os.SEEK_END) - _OUTPUT_LIMIT, 0))
            user.quote(encoding.lossy(log.read()).rstrip())


def _receive(child: "subprocess.Popen[bytes]", answers: IO[bytes], scenario: Scenario) -> Walk:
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
    if isinstance(answer, Walk):
        return answer
    raise answer
