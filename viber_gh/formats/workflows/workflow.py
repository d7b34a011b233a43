"""Finds and renders the workflows that setup writes, and reads the `uses:` reference in them."""

import json
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from viber_gh.config.schema import Config
from viber_gh.errors import BadInput
from viber_gh.formats.workflows import stamps
from viber_gh.system import files
from viber_gh.templating.render import render_uncached
from viber_gh.text import yamltree

PATH = Path(".github", "workflows", "viber-gh.yml")
SPECS_PATH = PATH.with_name("viber-gh-specs.yml")
HISTORY_PATH = PATH.with_name("viber-gh-history.yml")
VERIFY_PATH = PATH.with_name("viber-gh-verify.yml")
RELAY_PATH = PATH.with_name("viber-gh-relay.yml")
RELAY_NAME = "viber-gh relay"
VERIFY_CHECK = "Tests with and without the change"
SCHEDULED = ("schedule", "workflow_dispatch")
"""The events of the history workflow. They are about no issue, and may write the default branch's cache."""
_CHECKING_EVENTS = ("pull_request", "pull_request_target", "push")
_E2E_NAME, _SPECS_NAME, _VERIFY_NAME = "viber-gh e2e", "viber-gh spec check", "viber-gh verify"
_REQUIREMENTS = ("requirements.txt", "requirements-dev.txt", "requirements-test.txt", "dev-requirements.txt")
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
        found = [Uses(*each) for each in _USES.findall(workflow) if _REFERENCE.fullmatch(each[0])]
        others = [each for each in found if not each.reference.startswith("actions/")]
        # A copy may have any name, but where people added steps only ours is likely to have this one.
        return next((each for each in others if "viber" in each.reference.lower()), next(iter(others), None))

    @property
    def can_change(self) -> bool:
        """Whether it names a branch or a tag, which can be moved to other code."""
        return not re.fullmatch(r"\./.*|.*@[0-9a-f]{40}", self.reference)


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


def specs_text_for(uses: Uses) -> str:
    return stamps.stamped(render_uncached("setup/specs.yml", uses=uses.reference, remark=uses.remark))


def history_text_for(uses: Uses, config: Config) -> str:
    values = {"uses": uses.reference, "remark": uses.remark, "wants_model": bool(config.models.any)}
    return stamps.stamped(render_uncached("setup/history.yml", **values))


def e2e_text_for(uses: Uses, config: Config) -> str:
    values = {"uses": uses.reference, "remark": uses.remark, "is_typescript": config.e2e.lang == "ts"}
    return stamps.stamped(render_uncached("setup/e2e.yml", **values))


def verify_text_for(root: Path, uses: Uses) -> str:
    """Render the workflow for `verify`, with the install steps that the project's files call for."""
    return stamps.stamped(
        render_uncached(
            "setup/verify.yml",
            uses=uses.reference,
            remark=uses.remark,
            title=_VERIFY_NAME,
            check=VERIFY_CHECK,
            has_npm_lock=(root / "package-lock.json").is_file(),
            has_uv_lock=(root / "uv.lock").is_file(),
            requirements=[name for name in _REQUIREMENTS if (root / name).is_file()],
        )
    )


def checking_workflows(root: Path, config: Config, *, has_e2e: bool, adds_verify: bool) -> list[str]:
    """Name the workflows that check pull requests, after each of which ours must run."""
    if not config.ci.comment:
        return []
    # Setup may be about to write these.
    names = {_E2E_NAME} if has_e2e else set()
    names |= {_SPECS_NAME} if config.specs.require_archived else set()
    names |= {_VERIFY_NAME} if adds_verify else set()
    main = main_path(root)
    for path in (each for each in all_paths(root) if each != main):
        with suppress(BadInput):
            document = yamltree.plain(yamltree.load(read(root, path) or "", path.name))
            if isinstance(document, dict) and set(events_of(document)).intersection(_CHECKING_EVENTS):
                names.add(str(document.get("name") or path.as_posix()))
    return sorted(names)


def as_filter(name: str) -> str:
    """Escape a workflow's name, since GitHub reads `C++` under `workflows:` as a pattern."""
    return re.sub(r"[*?+\[\]\\]|^!", r"\\\g<0>", name)


def relay_text_for(
    root: Path, uses: Uses, config: Config, *, has_e2e: bool, adds_verify: bool = False
) -> str:
    """Render the workflow that posts after each of ours that had a fork's read-only token."""
    names = [_name_of(root, main_path(root), "viber-gh")]
    if has_e2e:
        names.append(_name_of(root, files.E2E_WORKFLOW, _E2E_NAME))
    if adds_verify or (root / VERIFY_PATH).exists():
        names.append(_name_of(root, VERIFY_PATH, _VERIFY_NAME))
    return stamps.stamped(
        render_uncached(
            "setup/relay.yml",
            uses=uses.reference,
            remark=uses.remark,
            main_name="'" + names[0].replace("'", "''") + "'",
            followed=[json.dumps(as_filter(each), ensure_ascii=False) for each in names],
            has_e2e=has_e2e,
            archives=config.specs.on_merge != "off" or config.commands.archive != "off",
            sets_status=config.feedback.status,
        )
    )


def _name_of(root: Path, path: Path, usual: str) -> str:
    """Return the name of one of our workflows, which its owner may have changed."""
    with suppress(BadInput):
        document = yamltree.plain(yamltree.load(read(root, path) or "", path.name))
        if isinstance(document, dict) and "jobs" in document:
            return " ".join(str(document.get("name") or path.as_posix()).split())
    return usual


def text_for(root: Path, uses: Uses, config: Config, *, has_e2e: bool, adds_verify: bool = False) -> str:
    followed = checking_workflows(root, config, has_e2e=has_e2e, adds_verify=adds_verify)
    return stamps.stamped(
        render_uncached(
            "setup/workflow.yml",
            uses=uses.reference,
            remark=uses.remark,
            has_e2e=has_e2e,
            followed=[json.dumps(as_filter(each), ensure_ascii=False) for each in followed],
            archives=config.specs.on_merge != "off",
            has_archive_command=config.commands.archive != "off",
            sets_status=config.feedback.status,
            wants_model=bool(config.models.any),
        )
    )
