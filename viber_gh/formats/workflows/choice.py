"""The jobs that were chosen in `setup`. The workflows record them in a variable, which the Action reads."""

import re
from collections.abc import Iterable
from enum import StrEnum

from viber_gh.config.schema import Config
from viber_gh.errors import BadInput

VARIABLE = "VIBER_GH_JOBS"
_RECORDED = re.compile(rf"^ +{VARIABLE}:([^#\n]*)", re.MULTILINE)


class Job(StrEnum):
    """A part of the Action that can be turned on. The values are the words of `setup --jobs`."""

    TRIAGE = "triage"
    FEEDBACK = "feedback"
    CHECKS = "checks"
    ARCHIVE = "archive"
    VERIFY = "verify"
    E2E = "e2e"


Choice = frozenset[Job] | None
"""None where no choice is recorded. The config and the workflows that exist then decide alone."""

IN_MAIN_WORKFLOW = frozenset([Job.TRIAGE, Job.FEEDBACK, Job.CHECKS, Job.ARCHIVE])
IN_THE_LIST = frozenset([Job.CHECKS, Job.VERIFY])
"""These report in the feedback list, so they need the job that keeps it."""
_OWNERS = {
    "triage": Job.TRIAGE,
    **dict.fromkeys(["feedback", "reply", "defer", "dismiss"], Job.FEEDBACK),
    "ci": Job.CHECKS,
    "archive": Job.ARCHIVE,
    "e2e": Job.E2E,
}
"""The job that each slash command, and each trigger of the same name, belongs to."""


def parse(text: str, source: str) -> frozenset[Job]:
    """Read the names of jobs, with commas or spaces between them. Errors name the `source`."""
    names = re.findall(r"[^\s,'\"]+", text.lower())
    remedy = f"The jobs are {listed(Job)}."
    if not names:
        raise BadInput(f"{source} names no job.", remedy)
    if unknown := [name for name in names if name not in {*Job}]:
        raise BadInput(f"{source}: `{unknown[0]}` is not a job.", remedy)
    return frozenset(map(Job, names))


def listed(jobs: Iterable[Job]) -> str:
    return ",".join(sorted(jobs, key=[*Job].index))


def recorded_in(workflow: str, name: str) -> Choice:
    match = _RECORDED.search(workflow)
    return parse(match[1], f"{VARIABLE} in {name}") if match else None


def has(chosen: Choice, job: Job) -> bool:
    return chosen is None or job in chosen


def lacking_for(name: str, chosen: Choice) -> Job | None:
    """Return the job that a slash command or a trigger belongs to, if that job was not chosen."""
    job = _OWNERS.get(name)
    return job if job and not has(chosen, job) else None


def narrowed(config: Config, chosen: Choice) -> Config:
    """Turn off in a config whatever belongs to a job that was not chosen."""
    if chosen is None:
        return config
    off: dict[str, dict[str, object]] = {
        "commands": {name: "off" for name, job in _OWNERS.items() if job not in chosen}
    }
    for job, section, values in (
        (Job.TRIAGE, "triage", {"on_open": False}),
        (Job.FEEDBACK, "feedback", {"status": False}),
        (Job.CHECKS, "ci", {"comment": False}),
        (Job.ARCHIVE, "specs", {"on_merge": "off"}),
    ):
        if job not in chosen:
            off[section] = dict(values)
    sections = {name: getattr(config, name).model_copy(update=values) for name, values in off.items()}
    return config.model_copy(update=sections)
