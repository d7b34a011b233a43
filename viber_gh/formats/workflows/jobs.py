"""Finds, in a repository's own workflow, the job and the step that a check stands for."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from viber_gh.formats.workflows import matrix
from viber_gh.text import yamltree

ReadFile = Callable[[str], str | None]
_AFTER_FAILURE = re.compile(r"always\(\)|failure\(\)|cancelled\(\)")
_SHELLS = ("", "bash", "sh")


@dataclass(frozen=True)
class Step:
    """A step, with the matrix's values filled in. An expression that is not known stays as it is."""

    name: str
    heading: str
    """What the log calls it, which is never its own name."""
    script: str
    """Empty for an action, and for a script in another language than the shell's."""
    folder: str
    variables: Mapping[str, str]
    own_variables: tuple[str, ...]
    """The names of those that the step itself sets."""


@dataclass(frozen=True)
class JobDefinition:
    """A job of a workflow."""

    id: str
    follows_failures_of: tuple[str, ...]
    """The jobs that it needs, if it runs even when they have failed."""
    steps: tuple[Step, ...]

    def step_named(self, name: str) -> Step | None:
        """Find the one step that a check or a log calls so."""
        found = [each for each in self.steps if name in (each.name, each.heading)]
        found = found or [each for each in self.steps if matrix.could_be(each.name, name)]
        return found[0] if len(found) == 1 else None


def find_job(read: ReadFile, path: str, check: str) -> JobDefinition | None:
    """Find the job whose name fits a check's. A reusable workflow of the repository is followed."""
    document = _document(read, path)
    if not (found := _job_named(document, check)):
        return None
    key, job, name = found
    needs = job.get("needs") or []
    needed = tuple(map(str, needs if isinstance(needs, list) else [needs]))
    follows = needed if _AFTER_FAILURE.search(str(job.get("if"))) else ()
    if (called := str(job.get("uses", ""))).startswith("./"):
        document = _document(read, called.removeprefix("./"))
        if not (found := _job_named(document, check.removeprefix(f"{name} / "))):
            return JobDefinition(key, follows, ())
        _, job, name = found
    values = matrix.values_for(_table(job, "strategy").get("matrix"), _name_of(found[0], job), name)
    steps = job.get("steps")
    listed = [each for each in steps if isinstance(each, dict)] if isinstance(steps, list) else []
    return JobDefinition(key, follows, tuple(_step(each, job, document, values) for each in listed))


def _document(read: ReadFile, path: str) -> dict[str, Any]:
    try:
        document = yamltree.plain(yamltree.load(read(path) or "", path))
    except yamltree.BadYaml:
        return {}
    return document if isinstance(document, dict) else {}


def _table(parent: Mapping[str, Any], key: str) -> dict[str, Any]:
    value = parent.get(key)
    return value if isinstance(value, dict) else {}


def _name_of(key: str, job: Mapping[str, Any]) -> str:
    return str(job.get("name") or key)


def _job_named(document: Mapping[str, Any], check: str) -> tuple[str, dict[str, Any], str] | None:
    """Return the job's key, the job, and its part of the check's name. The most literal name wins."""
    fitting = []
    for key in (jobs := _table(document, "jobs")):
        job = _table(jobs, key)
        template = _name_of(key, job)
        name = check.rpartition(" / ")[0] if "uses" in job else check
        has_values = "strategy" in job and matrix.could_be(f"{template} (${{{{ values }}}})", name)
        if name and (matrix.could_be(template, name) or has_values):
            fitting.append((len(matrix.EXPRESSION.sub("", template)), key, job, name))
    most = max((each[0] for each in fitting), default=0)
    best = [each[1:] for each in fitting if each[0] == most]
    return best[0] if len(best) == 1 else None


def _step(step: dict[str, Any], job: dict[str, Any], document: dict[str, Any], values: matrix.Values) -> Step:
    settings = _table(_table(document, "defaults"), "run") | _table(_table(job, "defaults"), "run") | step
    given = _table(document, "env") | _table(job, "env") | _table(step, "env")
    variables = {name: matrix.filled(str(value), values) for name, value in given.items()}
    values = {**values, **{f"env.{name}": value for name, value in variables.items()}}
    script = matrix.filled(str(step.get("run") or ""), values).strip()
    heading = "Run " + (script.partition("\n")[0] or str(step.get("uses")))
    return Step(
        name=matrix.filled(str(step.get("name") or heading), values),
        heading=heading,
        script=script if str(settings.get("shell") or "").partition(" ")[0] in _SHELLS else "",
        folder=matrix.filled(str(settings.get("working-directory") or ""), values),
        variables=variables,
        own_variables=tuple(_table(step, "env")),
    )
