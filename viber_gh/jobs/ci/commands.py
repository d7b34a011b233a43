"""Chooses the command that reproduces a failure. It comes from the config or the workflow, never a log."""

import posixpath
import re
import shlex
from collections.abc import Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from typing import TYPE_CHECKING

from viber_gh.formats import runners
from viber_gh.formats.plans import shell_text
from viber_gh.formats.runners import KnownTest
from viber_gh.formats.workflows.jobs import Step
from viber_gh.jobs.ci.code import Code
from viber_gh.jobs.ci.failure import Reproduction, Symptoms
from viber_gh.text.secret_names import holds_secret

if TYPE_CHECKING:
    from viber_gh.config.schema import Config

_PREPARES = re.compile(r"(?:export|source|\.) |\w+=\S*$")
_CHANGES_FOLDER = re.compile(r"cd ([\w./-]+)")
_OUTPUT_HANDLING = re.compile(r"\s(?:\d?>|\|(?!\|))")
_AND = re.compile("&&")
_ALWAYS_FAILS = re.compile(r"exit [1-9]\d*|false")
_ONLY_ON_A_RUNNER = re.compile(r"\$\{\{|\$\{?(?:GITHUB|RUNNER)_")


def reproduction_of(
    check: str, step: Step | None, symptoms: Symptoms, config: "Config", code: Code
) -> Reproduction | None:
    """Prefer the config's command for this check, then one that runs just the failing tests."""
    known = [each.known for each in symptoms.tests if each.known]
    # A command that leaves out a failing test could pass while the check stays red.
    tests = known if len(known) == symptoms.excerpt.failure_count else []
    for pattern, command in config.ci.commands.items():
        if check == pattern or fnmatchcase(check, pattern):
            return Reproduction(_narrowed(command, "", tests, code) or command.strip(), "config")
    usual = [each for each in (config.plans.test, config.feedback.verify) if each.strip()]
    for command in usual:
        if narrowed := _narrowed(command, "", tests, code):
            return Reproduction(narrowed, "config")
    if step and (from_step := _of_step(step, tests, code)):
        return Reproduction(from_step, "workflow")
    return Reproduction(usual[0].strip(), "config") if usual and known else None


def _of_step(step: Step, tests: Sequence[KnownTest], code: Code) -> str | None:
    if not step.script:
        return None
    folder = posixpath.normpath(step.folder.removeprefix("${{ github.workspace }}").lstrip("/") or ".")
    script = step.script.replace("\\\n", " ")
    command = _narrowed(script, folder, tests, code) or shell_text.chained(script)
    if _ALWAYS_FAILS.fullmatch(shell_text.split(command, _AND)[-1]):
        return None
    variables = {
        name: value
        for name, value in step.variables.items()
        if re.search(rf"\$\{{?{re.escape(name)}\b", command)
        or (name in step.own_variables and "${{" not in value and not holds_secret(name, value))
    }
    setup = [f"cd {shlex.quote(folder)}"] if folder != "." else []
    setup += (
        f"export {name}={shlex.quote(value)}" for name, value in variables.items() if name.isidentifier()
    )
    whole = ("\n" if "\n" in command else " && ").join([*setup, command])
    return None if _ONLY_ON_A_RUNNER.search(whole) else whole


def _narrowed(script: str, folder: str, tests: Sequence[KnownTest], code: Code) -> str | None:
    """Narrow the script's test runner, and keep of the rest only what sets the stage for it."""
    if not tests or "\n" in (chain := shell_text.chained(script)):
        return None
    parts = shell_text.split(chain, _AND)
    # Nothing tells in which of two runs the tests failed, and the other may skip them and pass.
    if sum(map(runners.runs_tests, parts)) > 1:
        return None
    kept: list[str] = []
    for command in parts:
        within = [replace(each, path=posixpath.relpath(each.path, folder or ".")) for each in tests]
        bare = shell_text.split(command, _OUTPUT_HANDLING)[0]

        def read(name: str, folder: str = folder) -> str | None:
            path = posixpath.normpath(posixpath.join(folder, name))
            return code.text(path) if path in code.files else None

        if narrowed := runners.narrowed(bare, within, read):
            return " && ".join([*kept, narrowed])
        if moved := _CHANGES_FOLDER.fullmatch(command):
            folder = posixpath.join(folder, moved[1])
        # A compiled test would not see a fix unless the script's build ran again.
        if moved or _PREPARES.match(command) or not _is_installation(command):
            kept.append(command)
    return None


def _is_installation(command: str) -> bool:
    """Tell whether a command installs what a developer's machine has already."""
    return bool(re.match(r"(?:sudo |(?:\S+ ){1,3}(?:install|ci|sync)(?: |$))", command))
