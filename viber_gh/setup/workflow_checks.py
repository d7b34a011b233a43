"""doctor's checks of the workflows that run viber-gh."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

from viber_gh.config import Config
from viber_gh.errors import BadInput, ViberError
from viber_gh.setup import changes, workflow
from viber_gh.setup.changes import Verdict
from viber_gh.setup.findings import Finding, Health
from viber_gh.setup.workflow import Uses

_RUN_SETUP = "Run: viber-gh setup"
_LEVELS = ("none", "read", "write")


def check_workflows(root: Path, config: Config) -> Iterator[Finding]:
    findings = []
    for file in sorted((root / workflow.PATH.parent).glob("*.y*ml")):
        path = file.relative_to(root)
        try:
            text = changes.read(root, path) or ""
            if path == workflow.PATH or "viber-gh" in text:
                findings += _check(root, path, text, config)
        except ViberError as error:
            findings.append(Finding.of("workflows", error))
    yield from findings or [Finding("workflows", Health.PROBLEM, "No workflow runs viber-gh.", _RUN_SETUP)]


def _parsed(text: str, name: str) -> dict[str, Any]:
    try:
        # BaseLoader leaves the key `on` as text.
        return _mapping(yaml.load(text, yaml.BaseLoader))
    except (yaml.YAMLError, RecursionError) as error:
        line = mark.line + 1 if (mark := getattr(error, "problem_mark", None)) else 1
        problem = getattr(error, "problem", "this is not YAML")
        raise BadInput(f"{name}:{line}: {problem}.", "Mend the YAML there, or run: viber-gh setup") from error


def _mapping(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _check(root: Path, path: Path, text: str, config: Config) -> list[Finding]:
    name, uses = path.as_posix(), Uses.found_in(text)
    document = _parsed(text, name)
    ours = uses.reference if uses and path == workflow.PATH else "viber-gh"
    jobs = {key: job for key, job in _mapping(document.get("jobs")).items() if _runs(job, ours)}
    if not jobs:
        return []

    def problem(detail: str, mend: str) -> Finding:
        return Finding("workflows", Health.PROBLEM, f"{name}: {detail}", mend)

    if (
        uses
        and path == workflow.PATH
        and changes.workflow_change(root, uses, config).verdict is Verdict.UPGRADE
    ):
        return [problem("it was written for another config or release.", _RUN_SETUP)]
    model = _parsed(workflow.text_for(uses or Uses("./"), config), name)
    findings = []
    for key, job in jobs.items():
        granted = job.get("permissions", document.get("permissions"))
        needed = model["jobs"].get(key, {}).get("permissions") or _needed_for(_events(document), config)
        if lacking := [
            f"`{scope}: {level}`" for scope, level in needed.items() if not _grants(granted, scope, level)
        ]:
            findings.append(
                problem(f"the job `{key}` lacks {', '.join(lacking)}.", "Add that to its `permissions`.")
            )
    heard = {each.removesuffix("_target") for each in _events(document)}
    if path == workflow.PATH and (unheard := [each for each in _events(model) if each not in heard]):
        findings.append(problem(f"it does not run on {', '.join(unheard)}.", "Add that under `on`."))
    return findings or [Finding("workflows", Health.OK, f"{name} has the permissions that its jobs need.")]


def _runs(job: object, action: str) -> bool:
    steps = map(_mapping, _mapping(job).get("steps") or ())
    return any(action in str(step.get("uses")) or "viber-gh event" in str(step.get("run")) for step in steps)


def _events(document: dict[str, Any]) -> list[str]:
    triggers = document.get("on") or ()
    return [triggers] if isinstance(triggers, str) else [*map(str, triggers)]


def _needed_for(events: list[str], config: Config) -> dict[str, str]:
    """For a job of the user's own, which may be meant for any of its workflow's events."""
    needed = {"contents": "read"}
    if events and all(each.startswith("pull_request") for each in events):
        return needed | {"pull-requests": "write"} | ({"statuses": "write"} if config.feedback.status else {})
    return needed | ({"issues": "write"} if all(each.startswith("issue") for each in events) else {})


def _grants(granted: object, scope: str, level: str) -> bool:
    has = granted.removesuffix("-all") if isinstance(granted, str) else _mapping(granted).get(scope)
    return has in _LEVELS[_LEVELS.index(level) :]
