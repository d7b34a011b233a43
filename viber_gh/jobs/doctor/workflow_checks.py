"""doctor's checks of the workflows that run viber-gh."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from viber_gh.config.loading import parse as parse_config
from viber_gh.config.schema import Config
from viber_gh.errors import BadInput, ViberError
from viber_gh.formats.workflows import stamps, workflow
from viber_gh.formats.workflows.workflow import Uses
from viber_gh.jobs.doctor.diagnosis import Finding, Health
from viber_gh.jobs.setup import changes
from viber_gh.jobs.setup.changes import FileStatus
from viber_gh.text import yamltree

_RUN_SETUP = "Run: viber-gh setup"
_LEVELS = ("none", "read", "write")


def check_workflows(root: Path, config: Config) -> Iterator[Finding]:
    findings, has_gate = [], False
    for file in sorted((root / workflow.PATH.parent).glob("*.y*ml")):
        path = file.relative_to(root)
        try:
            text = changes.read(root, path) or ""
            if jobs := workflow.own_jobs(text):
                _parsed(text, path.as_posix())
                has_gate |= "specs" in jobs
            elif path == workflow.PATH or "viber-gh" in text:
                findings += _check(root, path, text, config)
        except ViberError as error:
            findings.append(Finding.of("workflows", error))
    if findings and config.specs.require_archived and not has_gate:
        detail = "specs.require-archived is set, and no workflow has the Specs check."
        findings.append(Finding("workflows", Health.PROBLEM, detail, _RUN_SETUP))
    yield from findings or [Finding("workflows", Health.PROBLEM, "No workflow runs viber-gh.", _RUN_SETUP)]


def _parsed(text: str, name: str) -> dict[str, Any]:
    try:
        return _mapping(yamltree.plain(yamltree.load(text, name)))
    except yamltree.BadYaml as error:
        raise BadInput(error.cause, "Mend the YAML there, or replace it: viber-gh setup --force") from error


def _mapping(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _check(root: Path, path: Path, text: str, config: Config) -> list[Finding]:
    name, uses = path.as_posix(), Uses.found_in(text)
    document = _parsed(text, name)
    is_setups = path == workflow.PATH or stamps.stamp_of(text) is not None
    ours = uses.reference if uses and is_setups else "viber-gh"
    steps = {key: _our_steps(job, ours) for key, job in _mapping(document.get("jobs")).items()}
    if not any(steps.values()):
        return []

    def problem(detail: str, mend: str) -> Finding:
        return Finding("workflows", Health.PROBLEM, f"{name}: {detail}", mend)

    has_e2e = changes.has_scenarios(root, config)
    if (
        uses
        and is_setups
        and changes.workflow_change(root, uses, config, has_e2e=has_e2e).verdict is FileStatus.UPGRADE
    ):
        return [problem("it was written for another config or release.", _RUN_SETUP)]
    model = _parsed(workflow.text_for(uses or Uses("./"), config, has_e2e=has_e2e), name)
    faults = []
    for key in filter(steps.get, steps):
        job = document["jobs"][key]
        granted = job.get("permissions", document.get("permissions"))
        needed = _model_job(model, key, job).get("permissions") or _needed_for(_events(document), config)
        if lacking := [
            f"`{scope}: {level}`" for scope, level in needed.items() if not _grants(granted, scope, level)
        ]:
            faults.append((f"the job `{key}` lacks {', '.join(lacking)}.", "Add that to its `permissions`."))
        faults += (fault for step in steps[key] for fault in _step_faults(root, step))
    if is_setups and (unheard := list(_unheard(document, model))):
        faults.append((f"it does not run on {', '.join(unheard)}.", "Add that under `on`."))
    return [problem(*each) for each in dict.fromkeys(faults)] or [
        Finding("workflows", Health.OK, f"{name} has the permissions that its jobs need.")
    ]


def _model_job(model: dict[str, Any], key: str, job: dict[str, Any]) -> dict[str, Any]:
    """A renamed job is still known by its condition."""
    alike = (each for each in model["jobs"].values() if each["if"].split() == str(job.get("if")).split())
    return _mapping(next(alike, model["jobs"].get(key)))


def _step_faults(root: Path, step: dict[str, Any]) -> Iterator[tuple[str, str]]:
    reference, mend = str(step.get("uses")), "Name your copy: viber-gh setup --uses OWNER/NAME@COMMIT"
    if reference.startswith("OWNER/") or reference.endswith("@COMMIT"):
        yield f"{reference} is only the manual's example.", mend
    if reference.startswith("./") and not any((root / reference).glob("action.y*ml")):
        yield f"there is no action in {reference}.", mend
    if (named := str(_mapping(step.get("with")).get("config", "")).strip()) and "${{" not in named:
        if (text := changes.read(root, Path(named))) is None:
            yield f"its config, {named}, does not exist.", "Commit it, or remove the input."
        else:
            parse_config(text, named)


def _unheard(document: dict[str, Any], model: dict[str, Any]) -> Iterator[str]:
    filters = _mapping(document.get("on"))
    heard = {each.removesuffix("_target"): _mapping(filters.get(each)) for each in _events(document)}
    for event, wanted in model["on"].items():
        if event not in heard:
            yield event
        elif missing := [each for each in wanted["types"] if each not in heard[event].get("types", [each])]:
            yield f"{event} ({', '.join(missing)})"


def _our_steps(job: object, action: str) -> list[dict[str, Any]]:
    steps = map(_mapping, _mapping(job).get("steps") or ())
    return [
        step for step in steps if action in str(step.get("uses")) or "viber-gh event" in str(step.get("run"))
    ]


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
