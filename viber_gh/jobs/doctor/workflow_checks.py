"""Checks the workflows that run viber-gh: their permissions, their events and their steps."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from viber_gh.config.loading import parse as parse_config
from viber_gh.config.schema import Config
from viber_gh.errors import BadInput, ViberError
from viber_gh.formats.workflows import choice, stamps, workflow
from viber_gh.formats.workflows.choice import Job
from viber_gh.formats.workflows.workflow import PACKED, Uses
from viber_gh.jobs.doctor.diagnosis import Diagnosis, Health
from viber_gh.text import yamltree

_RUN_SETUP = "Run: viber-gh setup"
_LEVELS = ("none", "read", "write")


def check_workflows(root: Path, config: Config) -> Iterator[Diagnosis]:
    found: list[Diagnosis] = []
    for_others: list[Diagnosis] = []
    has_gate = has_history = has_relay = False
    for path in workflow.all_paths(root):
        try:
            text = workflow.read(root, path) or ""
            if "relay" in (jobs := workflow.own_jobs(text)):
                has_relay = True
                checked = _check(root, path, text, config)
                for_others += (each for each in checked if each.health is not Health.OK)
            elif jobs:
                _parsed(text, path.as_posix())
                has_gate = has_gate or "specs" in jobs
            elif "viber-gh" in text and workflow.is_for_history(text):
                checked = _check(root, path, text, config)
                has_history = has_history or bool(checked)
                for_others += (each for each in checked if each.health is not Health.OK)
            elif path == workflow.PATH or "viber-gh" in text:
                found += _check(root, path, text, config)
        except ViberError as error:
            found.append(Diagnosis.of("workflows", error))
    if found and config.specs.require_archived and not has_gate:
        detail = "specs.require-archived is set, and no workflow has the Specs check."
        found.append(Diagnosis("workflows", Health.PROBLEM, detail, _RUN_SETUP))
    if found and not has_history and choice.has(workflow.chosen_in(root), Job.TRIAGE):
        detail = "No workflow keeps a copy of the issues, so each triage reads the newest ones again."
        found.append(Diagnosis("workflows", Health.NOTE, detail, _RUN_SETUP))
    if found and not has_relay and workflow.Parts.of(root, config, workflow.chosen_in(root)).has_relay:
        detail = "No workflow relays the runs of forks, so reviews and pushes there get only a job summary."
        found.append(Diagnosis("workflows", Health.NOTE, detail, _RUN_SETUP))
    yield from found or [Diagnosis("workflows", Health.PROBLEM, "No workflow runs viber-gh.", _RUN_SETUP)]
    yield from for_others


def _parsed(text: str, name: str) -> dict[str, Any]:
    try:
        return _mapping(yamltree.plain(yamltree.load(text, name)))
    except yamltree.BadYaml as error:
        raise BadInput(error.cause, "Mend the YAML there, or replace it: viber-gh setup --force") from error


def _mapping(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _check(root: Path, path: Path, text: str, config: Config) -> list[Diagnosis]:
    name, uses = path.as_posix(), Uses.found_in(text)
    document = _parsed(text, name)
    is_setups = path == workflow.PATH or stamps.stamp_of(text) is not None
    ours = uses.reference if uses and is_setups else "viber-gh"
    steps = {key: _our_steps(job, ours) for key, job in _mapping(document.get("jobs")).items()}
    if not any(steps.values()):
        return []

    def problem(detail: str, remedy: str) -> Diagnosis:
        return Diagnosis("workflows", Health.PROBLEM, f"{name}: {detail}", remedy)

    parts, missed = workflow.Parts.of(root, config, workflow.chosen_in(root)), "failed checks"
    if "relay" in workflow.own_jobs(text):
        present, fresh = text, workflow.relay_text_for(root, uses or Uses("./"), config, parts)
        missed = "pull requests from forks"
    elif workflow.is_for_history(text):
        present, fresh = text, workflow.history_text_for(uses or Uses("./"), config)
    else:
        present = workflow.read(root, workflow.main_path(root)) or ""
        fresh = workflow.text_for(root, uses or Uses("./"), config, parts)
    if uses and is_setups and _is_outdated(present, fresh):
        if unfollowed := _unfollowed(_parsed(present, name), _parsed(fresh, name)):
            return [problem(f"it does not run after {unfollowed}, so it misses {missed}.", _RUN_SETUP)]
        return [problem("it was written for another config or release.", _RUN_SETUP)]
    expected = _parsed(fresh, name)
    faults = []
    for key in filter(steps.get, steps):
        job = document["jobs"][key]
        granted = job.get("permissions", document.get("permissions"))
        needed = _expected_job(expected, key, job).get("permissions") or _needed_for(
            workflow.events_of(document), config
        )
        if lacking := [
            f"`{scope}: {level}`" for scope, level in needed.items() if not _grants(granted, scope, level)
        ]:
            faults.append((f"the job `{key}` lacks {', '.join(lacking)}.", "Add that to its `permissions`."))
        faults += (fault for step in steps[key] for fault in _step_faults(root, step))
    if is_setups and (missing := list(_missing_events(document, expected))):
        faults.append((f"it does not run on {', '.join(missing)}.", "Add that under `on`."))
    elif is_setups and (unfollowed := _unfollowed(document, expected)):
        faults.append((f"it does not run after {unfollowed}.", "Add that under `workflow_run`."))
    return [problem(*each) for each in dict.fromkeys(faults)] or [
        Diagnosis("workflows", Health.OK, f"{name} has the permissions that its jobs need.")
    ]


def _expected_job(expected: dict[str, Any], key: str, job: dict[str, Any]) -> dict[str, Any]:
    """Find the job of setup's workflow that this one stands for. A renamed job is known by its condition."""
    condition = str(job.get("if", "")).split()
    alike = (each for each in expected["jobs"].values() if each.get("if", "").split() == condition)
    return _mapping(next(alike, expected["jobs"].get(key)))


def _is_outdated(present: str, fresh: str) -> bool:
    return stamps.is_untouched(present) and stamps.lines_of(present) != stamps.lines_of(fresh)


def _step_faults(root: Path, step: dict[str, Any]) -> Iterator[tuple[str, str]]:
    reference, remedy = str(step.get("uses")), f"Have it packed: viber-gh setup --uses {PACKED.reference}"
    if reference.startswith("OWNER/") or reference.endswith("@COMMIT"):
        yield f"{reference} is only the manual's example.", remedy
    if reference.startswith("./") and not any((root / reference).glob("action.y*ml")):
        yield f"there is no action in {reference}.", remedy
    if (named := str(_mapping(step.get("with")).get("config", "")).strip()) and "${{" not in named:
        if (text := workflow.read(root, Path(named))) is None:
            yield f"its config, {named}, does not exist.", "Commit it, or remove the input."
        else:
            parse_config(text, named)


def _missing_events(document: dict[str, Any], expected: dict[str, Any]) -> Iterator[str]:
    """Yield the events that setup's workflow runs on and this one does not."""
    filters = _mapping(document.get("on"))
    events = workflow.events_of(document)
    heard = {each.removesuffix("_target"): _mapping(filters.get(each)) for each in events}
    for event, wanted in expected["on"].items():
        types = _mapping(wanted).get("types", ())
        if event not in heard:
            yield event
        elif missing := [each for each in types if each not in heard[event].get("types", [each])]:
            yield f"{event} ({', '.join(missing)})"


def _unfollowed(document: dict[str, Any], expected: dict[str, Any]) -> str:
    """Name the workflows after which setup's would run, and this one does not."""
    have, wanted = (
        _mapping(_mapping(each.get("on")).get("workflow_run")).get("workflows") or ()
        for each in (document, expected)
    )
    return ", ".join(f"`{each}`" for each in wanted if each not in have)


def _our_steps(job: object, action: str) -> list[dict[str, Any]]:
    steps = map(_mapping, _mapping(job).get("steps") or ())
    return [
        step for step in steps if action in str(step.get("uses")) or "viber-gh event" in str(step.get("run"))
    ]


def _needed_for(events: list[str], config: Config) -> dict[str, str]:
    """Return the permissions that a job of the user's own needs, whichever of the events it is meant for."""
    needed = {"contents": "read"}
    if events and all(each.startswith("pull_request") for each in events):
        needed["pull-requests"] = "write"
        if config.feedback.status:
            needed["statuses"] = "write"
    elif events == ["workflow_run"]:
        needed |= {"pull-requests": "write", "actions": "read", "checks": "read", "statuses": "read"}
    elif all(each.startswith("issue") for each in events):
        needed["issues"] = "write"
        if config.triage.on_open or "issue_comment" in events:
            needed["pull-requests"] = "read"
    return needed


def _grants(granted: object, scope: str, level: str) -> bool:
    has = granted.removesuffix("-all") if isinstance(granted, str) else _mapping(granted).get(scope)
    return has in _LEVELS[_LEVELS.index(level) :]
