"""Writes a test for pytest-playwright."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from viber_gh.jobs.e2e import program
from viber_gh.jobs.e2e.code.literals import Names, comment, string
from viber_gh.jobs.e2e.program import (
    Chain,
    Compare,
    Do,
    Elapse,
    Expect,
    File,
    Helper,
    Pattern,
    Script,
    Secret,
    Statement,
)
from viber_gh.jobs.e2e.scenario import Scenario
from viber_gh.text.slugs import slug

_RESPONSES = {
    "change": 'each.request.method != "GET"',
    "data": 'each.request.resource_type in ("fetch", "xhr")',
}
_RELATIONS = {
    "equals": ("==", "!="),
    "has_length": ("==", "!="),
    "contains": ("in", "not in"),
    "has_key": ("in", "not in"),
}


class PythonWriter:
    def __init__(self, root_from_test: Path, checks_module: str) -> None:
        self._root, self._checks_module = root_from_test, checks_module
        self._checks = {"App"}
        self._names = Names()
        self._imports: set[str] = set()
        self._helpers: set[str] = set()
        self._asserts = self._reads_dialogs = False

    def test(self, scenario: Scenario, steps: Sequence[tuple[str, Sequence[Statement]]]) -> str:
        blocks = [
            [
                *(f"# {line}" for line in comment(words)),
                *(line for each in statements for line in self._lines(each)),
            ]
            for words, statements in steps
        ]
        blocks.insert(0, ["app = App(page, playwright)"])
        # The clock comes first, so that the app's watcher sees the timers that it fakes.
        if any(isinstance(each, Elapse) for _, statements in steps for each in statements):
            blocks[0].insert(0, "page.clock.install()")
        if self._reads_dialogs:
            blocks.insert(
                0, ["dialogs = []", 'page.on("dialog", lambda dialog: dialogs.append(dialog.message))']
            )
        standard = sorted(self._imports - {"import pytest"}, key=lambda line: (line.startswith("from"), line))
        playwright = f"from playwright.sync_api import Page, Playwright{', expect' * self._asserts}"
        own = [*sorted(self._helpers), f"from {self._checks_module} import {', '.join(sorted(self._checks))}"]
        groups = [standard, [*self._imports & {"import pytest"}, playwright], own]
        name = slug(scenario.title).encode("ascii", "ignore").decode().strip("-").replace("-", "_")
        body = "\n\n".join("\n".join(f"    {line}" for line in block) for block in blocks)
        imports = "\n\n".join("\n".join(group) for group in groups if group)
        name = name.removeprefix("test_") or "scenario"
        return f"{imports}\n\n\ndef test_{name}(page: Page, playwright: Playwright) -> None:\n{body}\n"

    def _lines(self, statement: Statement) -> Iterator[str]:
        lines = list(self._statement(statement))
        while self._names.new:
            name, chain = self._names.new.pop()
            lines.insert(0, f"{name} = {self._value(chain)}")
        yield from lines

    def _statement(self, statement: Statement) -> Iterator[str]:
        match statement:
            case Do(chain, answer, awaits):
                waits = [f"page.expect_response(lambda each: {_RESPONSES[awaits]})"] if awaits else []
                if answer:
                    text = "" if answer.text is None else string(answer.text)
                    yield (
                        'page.once("dialog", lambda dialog: '
                        f"dialog.{f'accept({text})' if answer.accepts else 'dismiss()'})"
                    )
                    waits.append('page.expect_event("dialog")')
                yield from [f"with {', '.join(waits)}:"] if waits else []
                yield f"{'    ' * bool(waits)}{'response = ' * statement.is_request}{self._value(chain)}"
            case Expect() if call := program.sight_check(statement):
                yield self._value(call)
            case Expect(subject, matcher, arguments, negated, seconds):
                self._asserts = True
                options = [("timeout", round(seconds * 1000))] if seconds else []
                given = self._arguments(arguments, options)
                yield f"expect({self._value(subject)}).{'not_' * negated}{matcher}({given})"
            case Compare(subject, relation, value, negated):
                actual, wanted, operator = (
                    self._value(subject),
                    self._value(value),
                    _RELATIONS[relation][negated],
                )
                if relation == "equals" and (value is None or isinstance(value, bool)):
                    operator = "is not" if negated else "is"
                actual = f"len({actual})" if relation == "has_length" else actual
                yield (
                    f"assert {wanted} {operator} {actual}"
                    if "in" in operator
                    else f"assert {actual} {operator} {wanted}"
                )
            case Helper(module, function, options_given):
                # The test has a variable of that name.
                name = "app_steps" if module.partition(".")[0] == "app" else module
                self._helpers.add(f"import {module}" if name == module else f"import {module} as {name}")
                yield f"{name}.{function}({self._arguments([program.PAGE], options_given)})"
            case Elapse(seconds):
                yield f"page.clock.run_for({round(seconds * 1000)})"
            case _:
                self._imports.add("import pytest")
                yield (
                    'pytest.fail("An earlier failure kept this step from being '
                    'generated. Generate it again.")'
                )

    def _arguments(self, arguments: Sequence[object], options: Sequence[tuple[str, object]]) -> str:
        return ", ".join(
            [*map(self._value, arguments), *(f"{name}={self._value(each)}" for name, each in options)]
        )

    def _value(self, value: object) -> str:
        match value:
            case Chain():
                self._reads_dialogs |= value.root == "dialogs"
                code, rest = self._names.split(value)
                for call in rest.calls:
                    arguments = self._arguments(call.arguments, call.options)
                    if call.name == "shown":
                        self._checks.add("shown")
                        code = f"shown({', '.join(filter(None, [code, arguments]))})"
                        continue
                    is_property = call.name in program.PROPERTIES
                    code += (
                        f"[{arguments}]"
                        if call.name == "[]"
                        else f".{call.name}" + f"({arguments})" * (not is_property)
                    )
                return code
            case Pattern(source, ignore_case):
                self._imports.add("import re")
                quote = next((each for each in "\"'" if each not in source), None)
                text = f"r{quote}{source}{quote}" if quote else string(source)
                return f"re.compile({text}{', re.IGNORECASE' * ignore_case})"
            case Secret(variable, prefix):
                self._imports.add("import os")
                return f"{f'{string(prefix)} + ' if prefix else ''}os.environ[{string(variable)}]"
            case File(path):
                self._imports.add("from pathlib import Path")
                return (
                    f"Path(__file__).parent / {string(Path(os.path.normpath(self._root / path)).as_posix())}"
                )
            case Script(text) | str(text):
                return string(text)
            case tuple() | list():
                return f"[{self._arguments(value, ())}]"
            case dict():
                return (
                    "{"
                    + ", ".join(f"{string(key)}: {self._value(each)}" for key, each in value.items())
                    + "}"
                )
        return repr(value)
