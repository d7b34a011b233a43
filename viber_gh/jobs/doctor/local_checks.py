"""Checks this machine and this clone."""

import re
from collections.abc import Iterator
from pathlib import Path

from viber_gh.config.schema import Config
from viber_gh.errors import ViberError
from viber_gh.formats.workflows import workflow
from viber_gh.git.command import git
from viber_gh.jobs.doctor.diagnosis import Diagnosis, Health
from viber_gh.system import browser, extras, files
from viber_gh.system.encoding import decode
from viber_gh.templating.render import OVERRIDES, check_syntax, comment_templates

# The first that takes settings from the environment, which is how a token is given to it.
_OLDEST_GIT = (2, 31)


def check_git(folder: Path, *, in_clone: bool) -> Diagnosis:
    try:
        version = decode(git(folder, "--version")).strip()
    except ViberError as error:
        return Diagnosis.of("git", error)
    if tuple(map(int, re.findall(r"\d+", version)[:2])) < _OLDEST_GIT:
        return Diagnosis("git", Health.PROBLEM, f"{version} is too old.", "Install git 2.31 or newer.")
    if not in_clone:
        return Diagnosis(
            "git", Health.PROBLEM, "This folder is not in a clone.", "Run this in your repository."
        )
    return Diagnosis("git", Health.OK, version)


def check_config_files(root: Path) -> Iterator[Diagnosis]:
    """Check for ignored config files and for broken templates. The config itself has loaded."""
    used, *unused = [path.as_posix() for path in files.CONFIG_PATHS if (root / path).exists()] or [""]
    yield Diagnosis(
        "config", Health.OK, f"{used} is valid." if used else "There is none, so the defaults apply."
    )
    for path in unused:
        yield Diagnosis("config", Health.PROBLEM, f"{path} is ignored beside {used}.", "Keep one of them.")
    known = comment_templates()
    for file in sorted((root / OVERRIDES).glob("*.j2")):
        name = (OVERRIDES / file.name).as_posix()
        if file.name not in known:
            remedy = f"Name it one of: {', '.join(sorted(known))}."
            yield Diagnosis("config", Health.PROBLEM, f"{name} replaces no template.", remedy)
        try:
            check_syntax(workflow.read(root, Path(name)) or "", name)
        except ViberError as error:
            yield Diagnosis.of("config", error)


def check_extras(config: Config) -> Diagnosis:
    present = [name for name in extras.EXTRAS if extras.is_installed(name)]
    for name, is_configured in (
        ("llm", config.models.any),
        ("e2e", config.e2e.base_url or config.e2e.launch),
    ):
        if is_configured and name not in present:
            missing = extras.MissingExtra(name)
            return Diagnosis(
                "extras", Health.PROBLEM, f"{missing.cause} The config needs it.", missing.remedy
            )
    detail = f"Installed: {', '.join(present) or 'none'}."
    if absent := [name for name in extras.EXTRAS if name not in present]:
        detail += f" Not installed: {', '.join(absent)}."
    return Diagnosis("extras", Health.OK, detail)


def check_browser() -> Diagnosis:
    if not extras.is_installed("e2e"):
        return Diagnosis("browser", Health.UNCHECKED, "Only the `e2e` extra needs one.")
    try:
        return Diagnosis("browser", Health.OK, f"Chromium is at {browser.find()}.")
    except ViberError as error:
        return Diagnosis.of("browser", error)
