"""Reads a log into its steps. Of a very long one it keeps only the lines that could matter."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from viber_gh.jobs.ci.logs.lines import clean_lines
from viber_gh.jobs.ci.logs.marks import MAY_MATTER, Mark, mark_of, shape_of
from viber_gh.system import cancellation

RUNNER_ERROR = "##[error]"
_MOST_LINES = 30_000
_MOST_CHARACTERS = 6_000_000
_KEPT_TAIL = 300
_KEPT_BEFORE, _KEPT_AFTER = 6, 14
_KEPT_OF_A_SHAPE = 3
_KEPT_MARKS = (Mark.TALLY, Mark.VERDICT, Mark.ERROR, Mark.COMPARISON, Mark.EXIT, Mark.COMPLAINT)
_STEP_STARTS = ("##[group]Run ", "##[section]Starting: ")
_CLEANUP_STARTS = ("Post job cleanup.", "Cleaning up orphan processes")
_JOB_NAME = "Complete job name: "


@dataclass(eq=False, slots=True)
class LogStep:
    """One step of a job. A log that shows no steps is one step."""

    job: str = ""
    name: str = ""
    first_line: int = 1
    has_failed: bool = False
    is_cleanup: bool = False


@dataclass(eq=False, slots=True)
class Line:
    """A line that is not blank."""

    number: int
    text: str
    step: LogStep
    is_red: bool = False
    follows_blank: bool = False
    _mark: Mark | None = field(default=None, repr=False)

    @property
    def mark(self) -> Mark:
        if self._mark is None:
            self._mark = mark_of(self.text.removeprefix(RUNNER_ERROR))
        return self._mark


def read_log(pieces: Iterable[bytes]) -> list[Line]:
    """Read a log's lines, without the script and the variables that a runner echoes before each step."""
    lines: list[Line] = []
    step = LogStep()
    label = ("", "")
    characters, is_echo, follows_blank = 0, False, False
    for number, (text, is_red, job, step_name) in enumerate(clean_lines(pieces), 1):
        if job and (job, step_name) != label:
            label, step, is_echo = (job, step_name), LogStep(job, first_line=number), False
        if text.startswith(_STEP_STARTS):
            name = text.partition("]")[2].removeprefix("Starting: ")
            is_named = label[1] not in ("", "UNKNOWN STEP")
            step = LogStep(step.job, label[1] if is_named else name, number)
            is_echo = text.startswith("##[group]")
        elif text.startswith(_CLEANUP_STARTS):
            step, is_echo = LogStep(step.job, "Post job cleanup", number, is_cleanup=True), False
        elif text.startswith(_JOB_NAME):
            step.job = step.job or text.removeprefix(_JOB_NAME)
        elif text.startswith("##[endgroup]"):
            is_echo = False
        elif text and (not is_echo or text.startswith(RUNNER_ERROR)):
            step.has_failed = step.has_failed or text.startswith(RUNNER_ERROR)
            lines.append(Line(number, text.removeprefix("##[group]"), step, is_red, follows_blank))
            characters += len(text)
            if len(lines) > _MOST_LINES or characters > _MOST_CHARACTERS:
                cancellation.check()
                lines = _thinned(lines)
                characters = sum(len(each.text) for each in lines)
        follows_blank = not text
    return lines


def shapes_in(pieces: Iterable[bytes], wanted: Iterable[Line]) -> set[str]:
    """Return those shapes of the wanted lines that another log has too."""
    shapes = {shape_of(line.text) for line in wanted}
    return {shape for text, *_ in clean_lines(pieces) if (shape := shape_of(text)) in shapes}


def _thinned(lines: Sequence[Line]) -> list[Line]:
    """Keep a third of the lines at most: the end, and what lies around the likeliest failures."""
    kept = set(range(max(len(lines) - _KEPT_TAIL, 0), len(lines)))
    characters = 0
    for index in _likeliest_first(lines):
        before = _KEPT_TAIL if lines[index].text.startswith(f"{RUNNER_ERROR}Process") else _KEPT_BEFORE
        new = set(range(max(index - before, 0), min(index + _KEPT_AFTER, len(lines)))) - kept
        kept |= new
        characters += sum(len(lines[each].text) for each in new)
        if len(kept) > _MOST_LINES // 3 or characters > _MOST_CHARACTERS // 3:
            break
    return [lines[index] for index in sorted(kept)]


def _likeliest_first(lines: Sequence[Line]) -> list[int]:
    hits = [index for index, line in enumerate(lines) if MAY_MATTER.search(line.text.lower())]
    seen: Counter[tuple[int, str]] = Counter()
    ranks = {}
    for position, index in enumerate(hits):
        line = lines[index]
        key = (line.step.first_line, shape_of(line.text))
        seen[key] += 1
        if seen[key] <= _KEPT_OF_A_SHAPE and line.mark in _KEPT_MARKS:
            has_passed = not line.step.has_failed and line.step is not lines[-1].step
            # In a flood, the first lines are the cause and the last are the summary.
            ranks[index] = (has_passed, _KEPT_MARKS.index(line.mark), min(position, len(hits) - position))
    return sorted(ranks, key=ranks.__getitem__)
