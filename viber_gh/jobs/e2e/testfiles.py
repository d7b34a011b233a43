"""The generated tests. A stamp in each names its scenario, and shows whether either has changed since."""

import hashlib
import json
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from urllib.parse import quote, unquote

from viber_gh.jobs.e2e import replaced
from viber_gh.jobs.e2e.code import fingerprints
from viber_gh.jobs.e2e.code.literals import ascii_only, comment, string
from viber_gh.jobs.e2e.code.python import PythonWriter
from viber_gh.jobs.e2e.code.typescript import TypeScriptWriter
from viber_gh.jobs.e2e.program import Statement
from viber_gh.jobs.e2e.project import Project
from viber_gh.jobs.e2e.scenario import Scenario, home_of
from viber_gh.jobs.e2e.steps import phrases
from viber_gh.system import browser, files
from viber_gh.templating.render import render_uncached
from viber_gh.text.slugs import slug

_SIZE_LIMIT = 5_000_000
_STAMP = re.compile(
    r"^(?:#|//) viber-gh:e2e (\S+) (\S+) scenario=(\w+) code=(\w+)(?: (failed|unfinished))?"
    r"(?: format=(\d{1,4}))?.*\n?",
    re.MULTILINE,
)
_FORMAT = 2
"""Tests of format 1 do not use the checks, and their digest is blind to the spaces inside a text."""
_CHECKS = "viber_checks"
_CHECKS_FILES = {"python": ("__init__.py", "operations.py"), "ts": ("index.ts", "operations.ts")}
_PATTERNS = {"python": "test_*.py", "ts": "*.spec.ts"}
_COMMENT_MARKS = {"python": "#", "ts": "//"}
_SUPPORT = {"python": "conftest.py", "ts": "playwright.config.ts"}


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:10]


def _code_digest(code: str, language: str, version: int) -> str:
    code = _STAMP.sub("", code)
    if version == 1:
        return _digest(fingerprints.first_version(code))
    return _digest(fingerprints.python(code) if language == "python" else fingerprints.typescript(code))


@dataclass(frozen=True)
class TestFile:
    """A generated test, and what its stamp says."""

    path: Path
    text: str
    scenario_digest: str
    code_digest: str
    walk: str
    """`failed` or `unfinished` if the app was at fault when it was written, and so worth a new walk."""
    version: int

    @property
    def is_edited(self) -> bool:
        language = "python" if self.path.suffix == ".py" else "ts"
        return self.code_digest != _code_digest(self.text, language, self.version)

    @property
    def has_changed_since_read(self) -> bool:
        """Whether its file now has another text. A scenario can be held for a long time."""
        return self.path.exists() and files.read_text(self.path, limit=_SIZE_LIMIT) != self.text

    @property
    def is_outdated(self) -> bool:
        """Whether it has format 1, which can pass on a server error, hidden text or a part of a value."""
        return self.version < _FORMAT

    def may_be_edited(self, new_text: str) -> bool:
        """Tell whether it differs from its successor in a way that its own digest cannot see."""
        return self.is_outdated and fingerprints.has_respelled_text(self.text, new_text)


@dataclass
class TestFolder:
    """The folder of generated tests: finds a scenario's test, and words a new one."""

    project: Project

    @cached_property
    def known(self) -> dict[tuple[str, str], TestFile]:
        found = {}
        for path in sorted(self.project.out.rglob(_PATTERNS[self.project.language])):
            text = files.read_text(path, limit=_SIZE_LIMIT) or ""
            if stamp := _STAMP.search(text):
                source, identifier, version = unquote(stamp[1]), unquote(stamp[2]), int(stamp[6] or 1)
                test = TestFile(path, text, stamp[3], stamp[4], stamp[5] or "", version)
                found[home_of(source), identifier] = test
        return found

    def of(self, scenario: Scenario) -> TestFile | None:
        return self.known.get((home_of(scenario.source), scenario.id))

    def digest(self, scenario: Scenario) -> str:
        """Hash what a test depends on: the steps, their data and bindings, the accounts and the phrases."""
        used = phrases.used_by(list(self.project.phrases), (step.text for step in scenario.steps))
        steps = [(step.text, step.kind, step.table, step.block) for step in scenario.steps]
        accounts = [vars(each) for each in scenario.accounts]
        facts: list[object] = [steps, accounts, [vars(each) for each in used]]
        # Only where there is any, so that the stamps of earlier releases still match.
        if scenario.data:
            facts.append(scenario.data)
        if bound := self.project.bindings.digest_of(scenario):
            facts.append(bound)
        return _digest(json.dumps(facts))

    def staleness(self, scenario: Scenario) -> str:
        """Say why a scenario needs a new test. The text is empty if it needs none."""
        if not (test := self.of(scenario)):
            return "It has no test."
        if test.scenario_digest != self.digest(scenario):
            return "It, or a phrase or a binding that it uses, has changed since its test was written."
        return "Its test is unfinished." if test.walk == "unfinished" and not test.is_edited else ""

    def orphans(self) -> list[TestFile]:
        """List the tests whose scenario file was read, and no longer has their scenario."""
        homes = {home_of(suite.source) for suite in self.project.suites}
        wanted = {(home_of(each.source), each.id) for each in self.project.scenarios if not each.manual}
        return [test for key, test in self.known.items() if key[0] in homes and key not in wanted]

    def path_for(self, scenario: Scenario, taken: Sequence[Path]) -> Path:
        """Return the path of the scenario's test, or a free one that is named after it."""
        if test := self.of(scenario):
            return test.path
        is_titled = slug(scenario.id).startswith(slug(scenario.title) or "-")
        name = slug(scenario.id) if is_titled else f"{slug(scenario.id)}-{slug(scenario.title)}"
        name = ascii_only(name).removeprefix("test-") or "scenario"
        for suffix in ("", *(f"-{_digest(f'{scenario.source} {scenario.id} {n}')[:4]}" for n in range(99))):
            if self.project.language == "python":
                path = self.project.out / f"test_{name}{suffix}.py".replace("-", "_")
            else:
                path = self.project.out / f"{name}{suffix}.spec.ts"
            if not os.path.lexists(path) and path not in taken:
                break
        return path

    def text_for(
        self, scenario: Scenario, path: Path, statements: Sequence[Sequence[Statement]], walk: str
    ) -> str:
        """Return the whole text of a test, given the statements of each step."""
        writer = PythonWriter if self.project.language == "python" else TypeScriptWriter
        root_from_test = Path(os.path.relpath(self.project.root, path.parent))
        code = writer(root_from_test, self._checks_module(path)).test(scenario, statements)
        # Python would obey an encoding that a title named on one of the first two lines.
        header = [
            "Generated by viber-gh from the scenario below. It runs without viber-gh.",
            "If you edit it, it is never overwritten.",
            *comment(scenario.name),
        ]
        if scenario.covers:
            header += comment(f"Covers: {scenario.covers}")
        mark = _COMMENT_MARKS[self.project.language]
        return self.stamped("".join(f"{mark} {line}\n" for line in header) + f"\n{code}", scenario, walk)

    def _checks_module(self, test: Path) -> str:
        """Return the name by which a test imports the checks."""
        depth = len(test.parent.relative_to(self.project.out).parts)
        if self.project.language == "ts":
            return f"{'../' * depth or './'}{_CHECKS}/index"
        # pytest puts the folder of conftest.py on the path, unless that is a package.
        return "." * (depth + 1) + _CHECKS if (self.project.out / "__init__.py").exists() else _CHECKS

    def stamped(self, text: str, scenario: Scenario, walk: str, edited: TestFile | None = None) -> str:
        """Add the stamp. An `edited` test keeps the digest of our code, and so stays known as edited."""
        language, text = self.project.language, _STAMP.sub("", text).rstrip("\n")
        version = edited.version if edited else _FORMAT
        code = edited.code_digest if edited else _code_digest(text, language, version)
        facts = f"{quote(scenario.source)} {quote(scenario.id)} scenario={self.digest(scenario)} code={code}"
        if walk:
            facts += f" {walk}"
        gap = "\n\n\n" if language == "python" else "\n\n"
        return f"{text}{gap}{_COMMENT_MARKS[language]} viber-gh:e2e {facts} format={version}\n"

    def outdated(self) -> list[str]:
        """List the tests of these scenarios that an earlier release wrote."""
        tests = (self.of(each) for each in self.project.scenarios if not each.manual)
        return [self.project.relative(each.path) for each in tests if each and each.is_outdated]

    def keep_copy(self, test: TestFile) -> Path:
        """Save a test that is about to be replaced or removed, since its digest may have missed an edit."""
        return replaced.keep_copy(self.project.root, test.path)

    def write_checks(self) -> None:
        """Copy the checks that the tests import, unless they are there."""
        source = Path(__file__).with_name("checks")
        for name in (*_CHECKS_FILES[self.project.language], "shown.js", "timers.js"):
            if not (path := self.project.out / _CHECKS / name).exists():
                files.write_bytes(files.inside(self.project.out, path), (source / name).read_bytes())

    def write_support(self) -> None:
        """Write the file that lets the tests find the browser and the app. It is then the project's own."""
        project = self.project
        if not (path := project.out / _SUPPORT[project.language]).exists():
            functions = (project.root / project.config.phrases).parent
            helpers = string(Path(os.path.relpath(functions, project.out)).as_posix())
            text = render_uncached(f"qa/{path.name}", helpers=helpers, programs=json.dumps(browser.PROGRAMS))
            files.write_text(path, text)
