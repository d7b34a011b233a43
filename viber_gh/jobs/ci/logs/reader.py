"""Reads a log into its steps. Of a very long one it keeps only the lines that could matter."""

import re
from collections.abc import Iterable
from itertools import chain, pairwise

from viber_gh.jobs.ci.logs import thinning
from viber_gh.jobs.ci.logs.lines import clean_lines
from viber_gh.jobs.ci.logs.marks import shape_of
from viber_gh.jobs.ci.logs.model import RUNNER_ERROR, Line, LogStep
from viber_gh.jobs.ci.logs.secrets import without_private_keys
from viber_gh.system import cancellation

_GROUP = "##[group]"
_RUN = "##[group]Run "
_AZURE_STEP = "##[section]Starting: "
_ACTION = re.compile(r"[\w.-]+/[\w./-]+@\S+|\./\S*|docker://\S+")
_CLEANUP_STARTS = ("Post job cleanup.", "Cleaning up orphan processes")
_JOB_NAME = "Complete job name: "
_AFTER_THE_SCRIPT = ("shell: ", "env:", "with:")
_LONGEST_SCRIPT = 30
_STRUCTURE = ("##[", *_CLEANUP_STARTS, _JOB_NAME)


class _Steps:
    """Follows the marks by which a runner divides its log."""

    def __init__(self) -> None:
        self.current = LogStep()
        self.is_in_echo = False
        """Before a step's output, the runner shows its script and its variables."""
        self.is_in_script = False
        self.label = ("", "")
        """The job and the step that `gh` puts before each line."""

    def relabel(self, job: str, name: str, number: int) -> None:
        self.label, self.current, self.is_in_echo = (job, name), LogStep(job, first_line=number), False

    def follow(self, text: str, following: str, number: int) -> bool:
        """Take note of a mark. Return whether the line says something besides."""
        job, labelled = self.current.job, self.label[1].removeprefix("UNKNOWN STEP")
        if text.startswith(RUNNER_ERROR):
            self.current.has_failed, self.is_in_echo = True, False
            return True
        if _starts_a_step(text, following):
            self.current, self.is_in_echo = LogStep(job, labelled or text.removeprefix(_GROUP), number), True
            self.is_in_script = not _ACTION.fullmatch(text.removeprefix(_RUN).strip())
        elif text.startswith(_AZURE_STEP):
            self.current = LogStep(job, text.removeprefix(_AZURE_STEP), number)
        elif text.startswith(_CLEANUP_STARTS):
            self.current = LogStep(job, "Post job cleanup", number, is_cleanup=True)
        elif text.startswith(_JOB_NAME):
            self.current.job = job or text.removeprefix(_JOB_NAME)
        elif text.startswith("##[endgroup]"):
            self.is_in_echo = False
        else:
            return True
        return False

    def note_echo(self, text: str) -> None:
        """Keep the script. The variables after it may be secrets, and are dropped."""
        if text.startswith(_AFTER_THE_SCRIPT) or len(self.current.script) == _LONGEST_SCRIPT:
            self.is_in_script = False
        if self.is_in_script:
            self.current.script.append(text)


def _starts_a_step(text: str, following: str) -> bool:
    """Tell the runner's heading, which the script follows, from a script's own group named "Run tests"."""
    if not text.startswith(_RUN):
        return False
    command = text.removeprefix(_RUN).strip()
    return following.strip().startswith(command) or bool(_ACTION.fullmatch(command))


def read_log(pieces: Iterable[bytes]) -> list[Line]:
    """Read a log's lines, without the script and the variables that a runner shows before each step."""
    lines: list[Line] = []
    steps = _Steps()
    characters, follows_blank = 0, False
    with_next = pairwise(chain(without_private_keys(clean_lines(pieces)), [("", False, "", "")]))
    for number, ((text, is_red, job, step), following) in enumerate(with_next, 1):
        if job and (job, step) != steps.label:
            steps.relabel(job, step, number)
        is_said = steps.follow(text, following[0], number) if text.startswith(_STRUCTURE) else bool(text)
        if is_said and steps.is_in_echo:
            steps.note_echo(text)
        elif is_said:
            lines.append(Line(number, text.removeprefix(_GROUP), steps.current, is_red, follows_blank))
            characters += len(text)
            if len(lines) > thinning.MOST_LINES or characters > thinning.MOST_CHARACTERS:
                cancellation.check()
                lines = thinning.thinned(lines)
                characters = sum(len(each.text) for each in lines)
        follows_blank = not text
    return lines


def shapes_in(pieces: Iterable[bytes], wanted: Iterable[Line]) -> set[str]:
    """Return those shapes of the wanted lines that another log has too."""
    shapes = {line.shape for line in wanted}
    theirs = (each for text, *_ in clean_lines(pieces) for each in (text.strip(), shape_of(text)))
    return shapes.intersection(theirs)
