"""Decides whose a failure is. Each cause needs evidence, and without any it is unknown."""

import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING

from viber_gh.jobs.ci.failure import Cause, Symptoms, Verdict, fingerprint
from viber_gh.jobs.ci.logs.excerpt import Excerpt
from viber_gh.jobs.ci.logs.failing_tests import MOST_TESTS
from viber_gh.jobs.ci.logs.marks import Mark
from viber_gh.jobs.ci.logs.model import RUNNER_ERROR
from viber_gh.system import encoding
from viber_gh.text.counts import first_of

if TYPE_CHECKING:
    from viber_gh.github.reads.workflows import Job

_LOOPBACK = re.compile(r"localhost|127\.0\.0\.1|::1\b|0\.0\.0\.0")
_SAYS_WHY = (Mark.ERROR, Mark.VERDICT, Mark.COMPLAINT)
_LAST_ERRORS = 12
_LAST_LINES = 25
_GOES_ON = re.compile(r"retrying|will retry|trying again|falling back", re.IGNORECASE)


@dataclass(frozen=True, kw_only=True)
class Comparison:
    """What other runs of the same job, and the change itself, say about a failure."""

    passed_attempt: "Job | None" = None
    base: str | None = None
    on_base: "Job | None" = None
    """The job's last run on the base branch."""
    base_excerpt: Excerpt | None = None
    """Of that run, if it failed and has a log."""
    changed: frozenset[str] = frozenset()
    workflow: str = ""

    @property
    def passed_job(self) -> "Job | None":
        """A run of the job that passed, on another attempt or else on the base branch."""
        if self.passed_attempt:
            return self.passed_attempt
        return self.on_base if self.on_base and self.on_base.conclusion == "success" else None


def judge(symptoms: Symptoms, step: str, other: Comparison) -> Verdict:
    """Try the causes from the most certain to the least."""
    return (
        lost_runner(symptoms)
        or _flaky(other)
        or _on_base(symptoms, step, other)
        or _from_outside(symptoms, other)
        or _of_this_change(symptoms, other)
        or Verdict(Cause.UNKNOWN, _what_is_missing(other), other.on_base.url if other.on_base else "")
    )


@cache
def _phrases() -> dict[str, list[str]]:
    return tomllib.loads(encoding.packaged(Path(__file__).parent / "rules" / "infrastructure.toml"))


def _phrase_in(texts: Sequence[str], kind: str) -> str | None:
    return next((each for text in texts for each in _phrases()[kind] if each in text.lower()), None)


def lost_runner(symptoms: Symptoms) -> Verdict | None:
    """Blame the infrastructure if GitHub itself says that the machine or the account failed."""
    said = [line.text for line in symptoms.excerpt.lines if line.text.startswith(RUNNER_ERROR)]
    if not symptoms.tests and (phrase := _phrase_in(said, "runner")):
        return Verdict(Cause.INFRASTRUCTURE, f"GitHub says “{phrase}”.")
    return None


def _flaky(other: Comparison) -> Verdict | None:
    if job := other.passed_attempt:
        return Verdict(Cause.FLAKY, f"The same commit passed this job on attempt {job.attempt}.", job.url)
    return None


def _on_base(symptoms: Symptoms, step: str, other: Comparison) -> Verdict | None:
    job, theirs = other.on_base, other.base_excerpt
    if not job or not theirs or job.failed_step != step or len(symptoms.tests) >= MOST_TESTS:
        return None
    if not (ours := fingerprint(symptoms.excerpt)) or not ours <= fingerprint(theirs):
        return None
    # The headline may be the base's while the details are new, as when a formatter lists one more file.
    said = "\n".join(line.text for line in theirs.best_first)
    touched = (each.path for each in symptoms.places if each.path in other.changed)
    if not symptoms.tests and any(PurePosixPath(path).name not in said for path in touched):
        return None
    if symptoms.tests and symptoms.excerpt.failure_count > theirs.failure_count:
        return None
    what = "tests fail" if symptoms.tests else "errors occur"
    return Verdict(Cause.BASE, f"The same {what} on {other.base}, at {job.commit[:7]}.", job.url)


def _from_outside(symptoms: Symptoms, other: Comparison) -> Verdict | None:
    """Blame the network only where the step ends on it. A test may provoke it, and a change may cause it."""
    if symptoms.excerpt.failure_count or other.workflow in other.changed:
        return None
    if any(place.path in other.changed for place in symptoms.places):
        return None
    lines = symptoms.excerpt.lines
    last_lines = [line for line in lines if lines[-1].number - line.number <= _LAST_LINES]
    errors = [line for line in last_lines if line.mark in _SAYS_WHY][-_LAST_ERRORS:]
    while errors and (_GOES_ON.search(errors[0].text) or not _phrase_in([errors[0].text], "outside")):
        del errors[0]
    if not errors or _LOOPBACK.search(errors[0].text):
        return None
    # An error at a line of code, further down, shows that the step got over the fault.
    later = " ".join(line.text for line in errors[1:])
    if any(place.line and PurePosixPath(place.path).name in later for place in symptoms.places):
        return None
    return Verdict(Cause.INFRASTRUCTURE, f"The step ends on “{_phrase_in([errors[0].text], 'outside')}”.")


def _of_this_change(symptoms: Symptoms, other: Comparison) -> Verdict | None:
    paths = dict.fromkeys(place.path for place in symptoms.places)
    touched = [path for path in paths if path in other.changed]
    job = other.on_base
    if job and job.conclusion != "success":
        return _beside_the_bases(symptoms, touched, job, other)
    if not touched:
        return None
    names = f"names {first_of(touched, 3)}, which this change touches."
    if not job:
        return Verdict(Cause.THIS_CHANGE, f"The failure {names}")
    evidence = f"The job passes on {other.base}, at {job.commit[:7]}, and the failure {names}"
    return Verdict(Cause.THIS_CHANGE, evidence, job.url)


def _beside_the_bases(
    symptoms: Symptoms, touched: Sequence[str], job: "Job", other: Comparison
) -> Verdict | None:
    """Judge a job that is red on the base too, for another reason or for fewer."""
    if not other.base_excerpt:
        return None
    new = fingerprint(symptoms.excerpt) - fingerprint(other.base_excerpt)
    new_tests = [each for each in symptoms.tests if each.name in new or not other.base_excerpt.tests]
    if symptoms.tests:
        touched = [each.known.path for each in new_tests if each.known and each.known.path in touched]
    else:
        touched = [path for path in touched if any(PurePosixPath(path).name in each for each in new)]
    if not touched:
        return None
    evidence = f"The job is red on {other.base} too, but its failure in {touched[0]}, a changed file, is new."
    return Verdict(Cause.THIS_CHANGE, evidence, job.url)


def _what_is_missing(other: Comparison) -> str:
    if not other.base:
        return "There is no run of a base branch to compare it with."
    if not (job := other.on_base):
        return f"The job has no run on {other.base} to compare with, and the failure names no changed file."
    if job.conclusion == "success":
        return f"The job passes on {other.base}, but nothing ties the failure to the changed files."
    if not other.base_excerpt:
        return f"The job fails on {other.base} too, but that log cannot be read."
    return f"The job fails on {other.base} too, but not in the same way."
