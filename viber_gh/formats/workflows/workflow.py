"""Finds and renders the workflows that setup writes, and reads the `uses:` reference in them."""

import json
import re
from collections.abc import Callable, Set
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from viber_gh.config.schema import Config
from viber_gh.errors import BadInput
from viber_gh.formats.workflows import choice, stamps
from viber_gh.formats.workflows.choice import Choice, Job
from viber_gh.system import files
from viber_gh.templating.render import render_uncached
from viber_gh.text import yamltree

PATH = Path(".github", "workflows", "viber-gh.yml")
SPECS_PATH = PATH.with_name("viber-gh-specs.yml")
HISTORY_PATH = PATH.with_name("viber-gh-history.yml")
VERIFY_PATH = PATH.with_name("viber-gh-verify.yml")
RELAY_PATH = PATH.with_name("viber-gh-relay.yml")
RELAY_NAME = "Relay for viber-gh"
OWN_FILES = {Job.VERIFY: VERIFY_PATH, Job.E2E: files.E2E_WORKFLOW}
"""The jobs that have a workflow to themselves."""
PACKED_FOLDER = Path(".github", "actions", "viber-gh")
"""Holds the copy of the Action that setup packs."""
VERIFY_CHECK = "Tests with and without the change"
SCHEDULED = ("schedule", "workflow_dispatch")
"""The events of the history workflow. They are about no issue, and may write the default branch's cache."""
_CHECKING_EVENTS = ("pull_request", "pull_request_target", "push")
_E2E_NAME, _SPECS_NAME, _VERIFY_NAME = "viber-gh e2e", "viber-gh spec check", "viber-gh verify"
_REQUIREMENTS = ("requirements.txt", "requirements-dev.txt", "requirements-test.txt", "dev-requirements.txt")
# The job `verify` checks the packed copy out here, where neither git nor a test runner looks.
_ASIDE = ".git/viber-gh"
_FILE_LIMIT = 1_000_000
_REFERENCE = re.compile(r"[\w-]+/[\w.-]+(?:/[\w./-]+)?@\w[\w./+-]*|\./[\w./-]*", re.ASCII)
_USES = re.compile(r"^[ \t-]+uses: *['\"]?([^\s'\"]+)['\"]?(?: +# *(.*))?", re.MULTILINE)


@dataclass(frozen=True)
class Uses:
    """The `uses:` value that says where the repository's copy of this action is."""

    reference: str
    remark: str = ""
    """The comment after it, which names the version of a commit."""

    @classmethod
    def typed(cls, text: str) -> "Uses":
        reference = re.sub(r"^(?:uses: *)?(?:https://github\.com/)?", "", text.strip())
        if not _REFERENCE.fullmatch(reference):
            raise BadInput(
                f"`{text}` is not a reference to an action.",
                "Write it as OWNER/NAME@COMMIT, or as ./PATH for a copy in this repository.",
            )
        return cls(reference)

    @classmethod
    def found_in(cls, workflow: str) -> "Uses | None":
        """Find the reference to this action among a workflow's steps."""
        steps = _USES.findall(workflow.replace(f"./{_ASIDE}/", "./"))
        found = [Uses(*each) for each in steps if _REFERENCE.fullmatch(each[0])]
        others = [each for each in found if not each.reference.startswith("actions/")]
        # A local action has no version, so its comment is only for zizmor.
        others = [Uses(each.reference) if each.reference.startswith("./") else each for each in others]
        # A copy may have any name, but where people added steps only ours is likely to have this one.
        return next((each for each in others if "viber" in each.reference.lower()), next(iter(others), None))

    @property
    def can_change(self) -> bool:
        """Whether it names a branch or a tag, which can be moved to other code."""
        return not re.fullmatch(r"\./.*|.*@[0-9a-f]{40}", self.reference)


PACKED = Uses(f"./{PACKED_FOLDER.as_posix()}")


@dataclass(frozen=True)
class Parts:
    """Which jobs the workflows have."""

    chosen: Choice
    has_e2e: bool
    has_verify: bool

    @classmethod
    def of(cls, root: Path, config: Config, chosen: Choice, added: Set[Job] = frozenset()) -> "Parts":
        """Take them from the choice, or where there is none from the repository and the `added` jobs."""
        if chosen is not None:
            return cls(chosen, Job.E2E in chosen, Job.VERIFY in chosen)
        own = added | jobs_with_own_file(root)
        return cls(None, Job.E2E in own or has_scenarios(root, config), Job.VERIFY in own)

    @property
    def jobs(self) -> list[Job]:
        own = {Job.E2E: self.has_e2e, Job.VERIFY: self.has_verify}
        return [job for job in Job if own.get(job, choice.has(self.chosen, job))]

    @property
    def has_relay(self) -> bool:
        """Whether any job is about pull requests, which may come from forks."""
        return self.jobs != [Job.TRIAGE]


def chosen_in(root: Path) -> Choice:
    """Read the jobs that were chosen. One with a workflow to itself is on as long as that file exists."""
    path = main_path(root)
    recorded = choice.recorded_in(read(root, path) or "", path.as_posix())
    return None if recorded is None else recorded.difference(OWN_FILES) | jobs_with_own_file(root)


def jobs_with_own_file(root: Path) -> set[Job]:
    return {job for job, path in OWN_FILES.items() if (root / path).exists()}


def read(root: Path, path: Path) -> str | None:
    """Read a workflow or another file of settings, or return None if it does not exist."""
    return files.read_text(files.inside(root, root / path), limit=_FILE_LIMIT)


def all_paths(root: Path) -> list[Path]:
    """List the repository's workflows, ours or not."""
    return [file.relative_to(root) for file in sorted((root / PATH.parent).glob("*.y*ml"))]


def main_path(root: Path) -> Path:
    """Find the workflow that handles events. A renamed one is known by its stamp, so none is added twice."""
    return _find(root, PATH, lambda text: not own_jobs(text) and not is_for_history(text))


def history_path(root: Path) -> Path:
    """Find the workflow that refreshes triage's copy of the issues, which may be renamed too."""
    return _find(root, HISTORY_PATH, is_for_history)


def relay_path(root: Path) -> Path:
    """Find the workflow that posts for forks, which may be renamed too."""
    return _find(root, RELAY_PATH, lambda text: "relay" in own_jobs(text))


def _find(root: Path, usual: Path, is_wanted: Callable[[str], bool]) -> Path:
    if not (root / usual).exists():
        for path in all_paths(root):
            text = read(root, path) or ""
            if stamps.stamp_of(text) and is_wanted(text):
                return path
    return usual


def is_for_history(workflow: str) -> bool:
    """Tell whether a workflow runs on a schedule or by hand, and never for an issue or a pull request."""
    try:
        events = set(events_of(yamltree.plain(yamltree.load(workflow, "the workflow"))))
    except yamltree.BadYaml:
        return False
    return bool(events) and events.issubset(SCHEDULED) and not own_jobs(workflow)


def events_of(document: object) -> list[str]:
    """List the events that start a parsed workflow."""
    triggers = document.get("on") if isinstance(document, dict) else None
    if isinstance(triggers, str):
        return [triggers]
    return [*map(str, triggers)] if isinstance(triggers, list | dict) else []


def has_scenarios(root: Path, config: Config) -> bool:
    """Tell whether the repository is set up to run QA scenarios."""
    return bool(config.e2e.base_url or config.e2e.launch) or (root / files.E2E_WORKFLOW).exists()


def own_jobs(workflow: str) -> list[str]:
    """List the values of the Action's `job` input, which mark a workflow that does not handle events."""
    return re.findall(r"^ +job: *['\"]?(e2e|relay|specs|verify)\b", workflow, re.MULTILINE)


def opens_pulls(workflow: str, config: Config) -> bool:
    """Tell whether it opens pull requests with the workflow's own token, which a setting must allow."""
    has_other_token = re.search(r"^ +token: (?!.*(?:github\.token|GITHUB_TOKEN))", workflow, re.MULTILINE)
    return config.specs.on_merge == "pull-request" and not has_other_token


def _render(name: str, uses: Uses, **values: object) -> str:
    packed = PACKED_FOLDER.as_posix() if uses == PACKED else ""
    text = render_uncached(f"setup/{name}", uses=uses.reference, remark=uses.remark, packed=packed, **values)
    return stamps.stamped(text)


def _choice_values(parts: Parts) -> dict[str, object]:
    return {"jobs": parts.jobs, "recorded": choice.listed(parts.chosen or ()), "has_e2e": parts.has_e2e}


def specs_text_for(uses: Uses) -> str:
    return _render("specs.yml", uses)


def history_text_for(uses: Uses, config: Config) -> str:
    return _render("history.yml", uses, wants_model=bool(config.models.any))


def e2e_text_for(uses: Uses, config: Config) -> str:
    return _render("e2e.yml", uses, is_typescript=config.e2e.lang == "ts")


def verify_text_for(root: Path, uses: Uses, parts: Parts) -> str:
    """Render the workflow for `verify`, with the install steps that the project's files call for."""
    has_checks = Job.CHECKS in parts.jobs
    return _render(
        "verify.yml",
        uses,
        title=_VERIFY_NAME,
        check=VERIFY_CHECK,
        aside=_ASIDE,
        has_checks=has_checks,
        # People edit this file, so it changes only with the one other job that matters to it.
        recorded="" if has_checks else choice.listed([Job.FEEDBACK, Job.VERIFY]),
        has_npm_lock=(root / "package-lock.json").is_file(),
        has_uv_lock=(root / "uv.lock").is_file(),
        requirements=[name for name in _REQUIREMENTS if (root / name).is_file()],
    )


def checking_workflows(root: Path, config: Config, parts: Parts) -> list[str]:
    """Name the workflows that check pull requests, after each of which ours must run."""
    if not config.ci.comment:
        return []
    # Setup may be about to write or to remove these.
    names = {_E2E_NAME} if parts.has_e2e else set()
    names |= {_SPECS_NAME} if config.specs.require_archived else set()
    names |= {_VERIFY_NAME} if parts.has_verify and not (root / VERIFY_PATH).exists() else set()
    left_out = {main_path(root), *(path for job, path in OWN_FILES.items() if job not in parts.jobs)}
    for path in (each for each in all_paths(root) if each not in left_out):
        with suppress(BadInput):
            document = yamltree.plain(yamltree.load(read(root, path) or "", path.name))
            if isinstance(document, dict) and set(events_of(document)).intersection(_CHECKING_EVENTS):
                names.add(str(document.get("name") or path.as_posix()))
    return sorted(names)


def as_filter(name: str) -> str:
    """Escape a workflow's name, since GitHub reads `C++` under `workflows:` as a pattern."""
    return re.sub(r"[*?+\[\]\\]|^!", r"\\\g<0>", name)


def relay_text_for(root: Path, uses: Uses, config: Config, parts: Parts) -> str:
    """Render the workflow that posts after each of ours that had a fork's read-only token."""
    main_name = _name_of(root, main_path(root), "viber-gh")
    follows_main = Job.FEEDBACK in parts.jobs or Job.ARCHIVE in parts.jobs
    names = [main_name] if follows_main else []
    if parts.has_e2e:
        names.append(_name_of(root, files.E2E_WORKFLOW, _E2E_NAME))
    if parts.has_verify:
        names.append(_name_of(root, VERIFY_PATH, _VERIFY_NAME))
    return _render(
        "relay.yml",
        uses,
        **_choice_values(parts),
        main_name="'" + main_name.replace("'", "''") + "'",
        follows_main=follows_main,
        followed=[json.dumps(as_filter(each), ensure_ascii=False) for each in names],
        archives=config.specs.on_merge != "off" or config.commands.archive != "off",
        sets_status=config.feedback.status,
    )


def _name_of(root: Path, path: Path, usual: str) -> str:
    """Return the name of one of our workflows, which its owner may have changed."""
    with suppress(BadInput):
        document = yamltree.plain(yamltree.load(read(root, path) or "", path.name))
        if isinstance(document, dict) and "jobs" in document:
            return " ".join(str(document.get("name") or path.as_posix()).split())
    return usual


def text_for(root: Path, uses: Uses, config: Config, parts: Parts) -> str:
    """Render the main workflow. The config must be narrowed to the chosen jobs."""
    followed = checking_workflows(root, config, parts)
    return _render(
        "workflow.yml",
        uses,
        **_choice_values(parts),
        followed=[json.dumps(as_filter(each), ensure_ascii=False) for each in followed],
        archives=config.specs.on_merge != "off",
        has_archive_command=config.commands.archive != "off",
        sets_status=config.feedback.status,
        wants_model=bool(config.models.any),
    )
