"""The generated files. A line in each says which scenario it is for, and whether either has changed since."""

import hashlib
import json
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from urllib.parse import quote, unquote

from viber_gh.jobs.e2e.code import fingerprints
from viber_gh.jobs.e2e.code.literals import comment, string
from viber_gh.jobs.e2e.code.python import PythonWriter
from viber_gh.jobs.e2e.code.typescript import TypeScriptWriter
from viber_gh.jobs.e2e.program import Statement
from viber_gh.jobs.e2e.project import SCRATCH, Project
from viber_gh.jobs.e2e.scenario import Scenario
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
"""Tests of format 1 do not use `qa.checks`, and their digest is blind to the spaces inside a text."""
_CHECKS = "viber_checks"
_CHECKS_FILES = {"python": "__init__.py", "ts": "index.ts"}
_RUN_FILE = re.compile(r".*/([^/]+/qa(?:\.e2e)?\.md)")
_SUPPORT = {"python": "conftest.py", "ts": "playwright.config.ts"}


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:10]


def _code_digest(code: str, language: str, version: int) -> str:
    code = _STAMP.sub("", code)
    if version == 1:
        return _digest(fingerprints.first_version(code))
    return _digest(fingerprints.python(code) if language == "python" else fingerprints.typescript(code))


def _home(source: str) -> str:
    """A run's scenarios keep their tests when the run is archived."""
    return run[1] if (run := _RUN_FILE.fullmatch(source)) else source


@dataclass(frozen=True)
class TestFile:
    path: Path
    text: str
    source: str
    id: str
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
    def is_outdated(self) -> bool:
        """It can pass on a server error, on hidden text or on a part of a value."""
        return self.version < _FORMAT

    def may_be_edited(self, new_text: str) -> bool:
        """Whether it differs from its successor in a way that its own digest cannot see."""
        return self.is_outdated and fingerprints.has_respelled_text(self.text, new_text)


@dataclass
class TestFolder:
    project: Project

    @cached_property
    def known(self) -> dict[tuple[str, str], TestFile]:
        found = {}
        for path in sorted(
            self.project.out.rglob("test_*.py" if self.project.language == "python" else "*.spec.ts")
        ):
            text = files.read_text(path, limit=_SIZE_LIMIT) or ""
            if stamp := _STAMP.search(text):
                test = TestFile(
                    path,
                    text,
                    unquote(stamp[1]),
                    unquote(stamp[2]),
                    stamp[3],
                    stamp[4],
                    stamp[5] or "",
                    int(stamp[6] or 1),
                )
                found[_home(test.source), test.id] = test
        return found

    def of(self, scenario: Scenario) -> TestFile | None:
        return self.known.get((_home(scenario.source), scenario.id))

    def digest(self, scenario: Scenario) -> str:
        used = phrases.used_by(list(self.project.phrases), (step.text for step in scenario.steps))
        steps = [(step.text, step.kind, step.table, step.block) for step in scenario.steps]
        accounts = [vars(each) for each in scenario.accounts]
        return _digest(json.dumps([steps, accounts, [vars(each) for each in used]]))

    def staleness(self, scenario: Scenario) -> str:
        """Empty if its test is up to date."""
        if not (test := self.of(scenario)):
            return "It has no test."
        if test.scenario_digest != self.digest(scenario):
            return "It, or a phrase that it uses, has changed since its test was written."
        return "Its test is unfinished." if test.walk == "unfinished" and not test.is_edited else ""

    def orphans(self) -> list[TestFile]:
        """Tests whose file was read, and no longer has their scenario."""
        homes = {_home(suite.source) for suite in self.project.suites}
        wanted = {
            (_home(each.source), each.id)
            for suite in self.project.suites
            for each in suite.scenarios
            if not each.manual
        }
        return [test for key, test in self.known.items() if key[0] in homes and key not in wanted]

    def path_for(self, scenario: Scenario, taken: Sequence[Path]) -> Path:
        if test := self.of(scenario):
            return test.path
        is_titled = slug(scenario.id).startswith(slug(scenario.title) or "-")
        name = slug(scenario.id) if is_titled else f"{slug(scenario.id)}-{slug(scenario.title)}"
        name = name.encode("ascii", "ignore").decode().strip("-").removeprefix("test-") or "scenario"
        for suffix in ("", *(f"-{_digest(f'{scenario.source} {scenario.id} {n}')[:4]}" for n in range(99))):
            file = (
                f"test_{name}{suffix}.py".replace("-", "_")
                if self.project.language == "python"
                else f"{name}{suffix}.spec.ts"
            )
            if not os.path.lexists(path := self.project.out / file) and path not in taken:
                break
        return path

    def text_for(
        self, scenario: Scenario, path: Path, statements: Sequence[Sequence[Statement]], walk: str
    ) -> str:
        is_python = self.project.language == "python"
        code = (PythonWriter if is_python else TypeScriptWriter)(
            Path(os.path.relpath(self.project.root, path.parent)), self._checks_module(path)
        ).test(scenario, [(step.text, each) for step, each in zip(scenario.steps, statements, strict=True)])
        # Python would obey an encoding that a title named on one of the first two lines.
        header = [
            "Generated by viber-gh from the scenario below. It runs without viber-gh.",
            "If you edit it, it is never overwritten.",
        ]
        header += [
            *comment(scenario.name),
            *(comment(f"Covers: {scenario.covers}") if scenario.covers else []),
        ]
        mark = "#" if is_python else "//"
        return self.stamped("".join(f"{mark} {line}\n" for line in header) + f"\n{code}", scenario, walk)

    def _checks_module(self, test: Path) -> str:
        """The name by which a test imports the checks."""
        depth = len(test.parent.relative_to(self.project.out).parts)
        if self.project.language == "ts":
            return f"{'../' * depth or './'}{_CHECKS}/index"
        # pytest puts the folder of conftest.py on the path, unless that is a package.
        return "." * (depth + 1) + _CHECKS if (self.project.out / "__init__.py").exists() else _CHECKS

    def stamped(self, text: str, scenario: Scenario, walk: str, edited: TestFile | None = None) -> str:
        """An `edited` test keeps the digest of the code that we wrote, and so stays known as edited."""
        mark, text = "#" if self.project.language == "python" else "//", _STAMP.sub("", text).rstrip("\n")
        version = edited.version if edited else _FORMAT
        code = edited.code_digest if edited else _code_digest(text, self.project.language, version)
        facts = [
            quote(scenario.source),
            quote(scenario.id),
            f"scenario={self.digest(scenario)}",
            f"code={code}",
        ]
        facts += [walk, f"format={version}"] if walk else [f"format={version}"]
        gap = "\n\n\n" if mark == "#" else "\n\n"
        return f"{text}{gap}{mark} viber-gh:e2e {' '.join(facts)}\n"

    def outdated(self) -> list[str]:
        """The tests of these scenarios that an earlier release wrote."""
        tests = (
            self.of(each) for suite in self.project.suites for each in suite.scenarios if not each.manual
        )
        return [self.project.relative(each.path) for each in tests if each and each.is_outdated]

    def keep_copy(self, test: TestFile) -> Path:
        """Saves a test that is about to be replaced or removed, since its digest may have missed an edit."""
        root = self.project.root
        files.hide_scratch_from_git(root)
        copy = files.inside(root, root / SCRATCH / "replaced" / f"{test.path.name}.{_digest(test.text)}.txt")
        files.write_bytes(copy, test.path.read_bytes())
        return copy

    def write_checks(self) -> None:
        """Copies the checks that the tests import, unless they are there."""
        source = Path(__file__).with_name("checks")
        for name in (_CHECKS_FILES[self.project.language], "shown.js", "timers.js"):
            if not (path := self.project.out / _CHECKS / name).exists():
                files.write_bytes(files.inside(self.project.out, path), (source / name).read_bytes())

    def write_support(self) -> None:
        """What lets the tests find the browser and the app. It is the project's own from then on."""
        project = self.project
        if not (path := project.out / _SUPPORT[project.language]).exists():
            helpers = Path(
                os.path.relpath((project.root / project.config.phrases).parent, project.out)
            ).as_posix()
            text = render_uncached(
                f"qa/{path.name}", helpers=string(helpers), programs=json.dumps(browser.PROGRAMS)
            )
            files.write_text(path, text)
