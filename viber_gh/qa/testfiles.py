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

from viber_gh import browser, files
from viber_gh.qa.code.literals import comment, string
from viber_gh.qa.code.python import PythonWriter
from viber_gh.qa.code.typescript import TypeScriptWriter
from viber_gh.qa.program import Statement
from viber_gh.qa.scenario import Scenario
from viber_gh.qa.settings import Project
from viber_gh.qa.steps import phrases
from viber_gh.render import render_uncached
from viber_gh.slugs import slug

_SIZE_LIMIT = 5_000_000
_STAMP = re.compile(
    r"^(?:#|//) viber-gh:e2e (\S+) (\S+) scenario=(\w+) code=(\w+)(?: (failed|unfinished))?.*\n?",
    re.MULTILINE,
)
_RUN_FILE = re.compile(r".*/([^/]+/qa(?:\.e2e)?\.md)")
_SUPPORT = {"python": "conftest.py", "ts": "playwright.config.ts"}


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:10]


def _code_digest(code: str) -> str:
    """Blind to what a formatter changes: spacing, brackets, commas, quotes, the order of imports."""
    lines = _STAMP.sub("", code).split("\n")
    imports = sorted(each for each in lines if each.startswith(("import ", "from ")))
    text = "".join([*imports, *(each for each in lines if each not in imports)])
    return _digest(re.sub(r"""[\s(),;"'\\]""", "", text))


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

    @property
    def is_edited(self) -> bool:
        return self.code_digest != _code_digest(self.text)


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
                    path, text, unquote(stamp[1]), unquote(stamp[2]), stamp[3], stamp[4], stamp[5] or ""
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
        self, scenario: Scenario, path: Path, steps: Sequence[tuple[str, Sequence[Statement]]], walk: str
    ) -> str:
        is_python = self.project.language == "python"
        code = (PythonWriter if is_python else TypeScriptWriter)(
            Path(os.path.relpath(self.project.root, path.parent))
        ).test(scenario, steps)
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

    def stamped(self, text: str, scenario: Scenario, walk: str, code_digest: str = "") -> str:
        mark, text = "#" if self.project.language == "python" else "//", _STAMP.sub("", text).rstrip("\n")
        facts = (
            f"{quote(scenario.source)} {quote(scenario.id)} "
            f"scenario={self.digest(scenario)} code={code_digest or _code_digest(text)}"
        )
        return f"{text}\n{chr(10) * (1 + (mark == '#'))}{mark} viber-gh:e2e {facts} {walk}".rstrip() + "\n"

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
