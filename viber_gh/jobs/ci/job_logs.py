"""Reads what a failed check left: its log, its annotations, or another service's summary."""

from collections.abc import Sequence
from dataclasses import dataclass

from viber_gh.errors import ViberError
from viber_gh.github.client import Client
from viber_gh.github.failures import NotFound, Refused, ServerFault, TimedOut, Unreachable
from viber_gh.github.model import Repo
from viber_gh.github.reads.checks import Annotation, Check
from viber_gh.github.reads.workflows import job_log
from viber_gh.jobs.ci.logs.excerpt import MOST_LINES, Excerpt, excerpt_of, whole_excerpt
from viber_gh.jobs.ci.logs.model import RUNNER_ERROR, Line, LogStep
from viber_gh.jobs.ci.logs.reader import read_log, shapes_in
from viber_gh.text import markdown
from viber_gh.text.redact import redact

_UNREADABLE = (Refused, ServerFault, TimedOut, Unreachable)
_FEW_LINES = 3
_ANNOTATION_LINES = 8
_ANNOTATION_WIDTH = 1_000


@dataclass(frozen=True)
class JobLog:
    """A failed check's lines, and their excerpt."""

    lines: Sequence[Line]
    excerpt: Excerpt
    note: str = ""
    """Why the log itself is missing."""


def read_job_log(client: Client, repo: Repo, check: Check, heading: str) -> JobLog:
    """Read a check's log. Where there is none, its annotations and its summary stand in.

    `heading` is what the log calls the first step that failed.
    """
    note = ""
    if check.run:
        try:
            log = read_log(job_log(client, repo, check.id))
        except _UNREADABLE as error:
            note = _why_missing(error)
        else:
            tolerated = _tolerate_steps_before(heading, log)
            annotations = [each for each in check.annotations if _first_line(each) not in tolerated]
            lines = [*_annotation_lines(_not_in(log, annotations)), *log]
            return JobLog(lines, excerpt_of(lines))
    return without_log(check, note)


def without_log(check: Check, note: str) -> JobLog:
    step = LogStep(has_failed=True)
    summary = redact(markdown.without_comments(check.summary)).split("\n")
    said = [Line(0, text[:_ANNOTATION_WIDTH], step) for text in summary if text.strip()]
    annotations = _annotation_lines(check.annotations)[: MOST_LINES // 2 if said else MOST_LINES]
    return JobLog([], whole_excerpt([*said[: MOST_LINES - len(annotations)], *annotations]), note)


def other_excerpt(client: Client, repo: Repo, job_id: int) -> Excerpt | None:
    """Make the excerpt of another run's job, if its log is still there."""
    try:
        return excerpt_of(read_log(job_log(client, repo, job_id)))
    except _UNREADABLE:
        return None


def without_noise(client: Client, repo: Repo, log: JobLog, passed_job_id: int) -> Excerpt:
    """Make the excerpt again, knowing which lines a passing run of the job has too."""
    try:
        return excerpt_of(log.lines, shapes_in(job_log(client, repo, passed_job_id), log.lines))
    except _UNREADABLE:
        return log.excerpt


def _why_missing(error: ViberError) -> str:
    if isinstance(error, NotFound):
        return "Its log has expired, or was never written."
    if isinstance(error, Refused) and error.lacks_permission:
        return "This token may not read its log, which takes `actions: read`."
    return f"Its log could not be read. {error.cause}"


def _tolerate_steps_before(heading: str, log: Sequence[Line]) -> str:
    """Unmark the steps that were allowed to fail, as by `continue-on-error`, and return their errors."""
    failed = list(dict.fromkeys(line.step for line in log if line.step.has_failed))
    named = next((step for step in failed if step.name == heading), None)
    # A step that says little may only pass on the result of such a step.
    if not named or sum(line.step is named for line in log) <= _FEW_LINES:
        return ""
    earlier = set(failed[: failed.index(named)])
    for step in earlier:
        step.has_failed = False
    return _runner_errors([line for line in log if line.step in earlier])


def _runner_errors(log: Sequence[Line]) -> str:
    return "\n".join(line.text for line in log if line.text.startswith(RUNNER_ERROR))


def _first_line(annotation: Annotation) -> str:
    return annotation.message.strip().partition("\n")[0]


def _not_in(log: Sequence[Line], annotations: Sequence[Annotation]) -> list[Annotation]:
    """Keep the annotations that add something. The log has their messages, but often not their places."""
    errors = _runner_errors(log)
    return [
        each
        for each in annotations
        if _first_line(each) not in errors or (_has_place(each) and each.path not in errors)
    ]


def _has_place(annotation: Annotation) -> bool:
    # GitHub files what concerns the whole run under `.github`.
    return annotation.path not in ("", ".github")


def _annotation_lines(annotations: Sequence[Annotation]) -> list[Line]:
    step = LogStep(has_failed=True, first_line=0)
    lines: list[Line] = []
    for annotation in annotations:
        place = f"{annotation.path}:{annotation.line}: " if _has_place(annotation) else ""
        texts = f"{RUNNER_ERROR}{place}{redact(annotation.message).strip()}".splitlines()[:_ANNOTATION_LINES]
        lines += (Line(0, text[:_ANNOTATION_WIDTH], step) for text in texts if text.strip())
    return lines
