"""Writes a test for pytest-playwright."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from viber_gh.jobs.e2e import program
from viber_gh.jobs.e2e.code.literals import ascii_only, string
from viber_gh.jobs.e2e.code.writer import CodeWriter
from viber_gh.jobs.e2e.program import (
    Call,
    Chain,
    Compare,
    DialogAnswer,
    Do,
    Elapse,
    Expect,
    Fail,
    File,
    Helper,
    Pattern,
    Script,
    Secret,
    Statement,
    Variable,
)
from viber_gh.jobs.e2e.scenario import Scenario
from viber_gh.text.slugs import slug

_RESPONSES = {
    "change": 'each.request.method != "GET"',
    "data": 'each.request.resource_type in ("fetch", "xhr")',
}
_UNFINISHED = "An earlier failure kept this step from being generated. Generate it again."


class PythonWriter(CodeWriter):
    """Writes one test in Python."""

    comment_mark, indent = "#", "    "
    install_clock = "page.clock.install()"
    declare_dialogs = "dialogs = []"
    record_dialogs = 'page.on("dialog", lambda dialog: dialogs.append(dialog.message))'

    def __init__(self, root_from_test: Path, checks_module: str) -> None:
        super().__init__(root_from_test, checks_module)
        self._standard_imports: set[str] = set()
        self._own_imports: set[str] = set()
        self._playwright_names = {"Page", "Playwright"}
        self._uses_pytest = False

    def test(self, scenario: Scenario, statements: Sequence[Sequence[Statement]]) -> str:
        body = self._body(scenario, statements)
        if self._uses_operations:
            self._checks.add("operations")
        standard = sorted(self._standard_imports, key=lambda line: (line.startswith("from"), line))
        installed = ["import pytest"] if self._uses_pytest else []
        installed.append(f"from playwright.sync_api import {', '.join(sorted(self._playwright_names))}")
        own = [
            *sorted(self._own_imports),
            f"from {self._checks_module} import {', '.join(sorted(self._checks))}",
        ]
        imports = "\n\n".join("\n".join(group) for group in (standard, installed, own) if group)
        name = ascii_only(slug(scenario.title)).replace("-", "_").removeprefix("test_") or "scenario"
        return f"{imports}\n\n\ndef test_{name}(page: Page, playwright: Playwright) -> None:\n{body}\n"

    def _watch_app(self) -> str:
        return "app = App(page, playwright)"

    def _statement(self, statement: Statement) -> Iterator[str]:
        match statement:
            case Do(chain, answer, assigns=name) if name:
                if answer:
                    yield self._dialog_handler(answer)
                yield f"{name} = {self._chain(chain)}"
                if name == "page":
                    yield self._watch_app()
            case Do():
                yield from self._action(statement)
            case Expect() if call := program.sight_check(statement):
                yield self._chain(call)
            case Expect(subject, matcher, arguments, negated):
                self._playwright_names.add("expect")
                given = self._arguments(arguments, statement.options.items())
                yield f"expect({self._chain(subject)}).{'not_' if negated else ''}{matcher}({given})"
            case Compare(subject, "holds"):
                yield self._chain(subject)
            case Compare():
                yield f"assert {self._comparison(statement)}"
            case Helper(module, function, options):
                # The test has a variable of that name.
                name = "app_steps" if module.partition(".")[0] == "app" else module
                self._own_imports.add(f"import {module}" if name == module else f"import {module} as {name}")
                yield f"{name}.{function}({self._arguments([program.PAGE], options)})"
            case Elapse(seconds):
                yield f"page.clock.run_for({round(seconds * 1000)})"
            case _:
                self._uses_pytest = True
                reason = statement.reason if isinstance(statement, Fail) else _UNFINISHED
                yield f"pytest.fail({string(reason)})"

    def _action(self, action: Do) -> Iterator[str]:
        waits = [f"page.expect_response(lambda each: {_RESPONSES[action.awaits]})"] if action.awaits else []
        if action.dialog:
            yield self._dialog_handler(action.dialog)
            waits.append('page.expect_event("dialog")')
        code = self._chain(action.chain)
        if action.is_request:
            code = f"response = {code}"
        if waits:
            yield f"with {', '.join(waits)}:"
            code = self.indent + code
        yield code

    def _dialog_handler(self, answer: DialogAnswer) -> str:
        return f'page.once("dialog", lambda dialog: {self._answer(answer)})'

    def _comparison(self, check: Compare) -> str:
        actual, wanted = self._chain(check.subject), self._value(check.value)
        if check.relation in ("contains", "has_key"):
            return f"{wanted} {'not in' if check.negated else 'in'} {actual}"
        if check.relation == "has_length":
            actual = f"len({actual})"
        elif check.value is None or isinstance(check.value, bool):
            return f"{actual} {'is not' if check.negated else 'is'} {wanted}"
        return f"{actual} {'!=' if check.negated else '=='} {wanted}"

    def _declaration(self, name: str, value: str) -> str:
        return f"{name} = {value}"

    def _call(self, receiver: str, call: Call, arguments: str) -> str:
        member = f"{receiver}.{call.name}"
        return member if call.name in program.PROPERTIES else f"{member}({arguments})"

    def _arguments(self, arguments: Sequence[object], options: Iterable[tuple[str, object]] = ()) -> str:
        return ", ".join(
            [*map(self._value, arguments), *(f"{name}={self._value(each)}" for name, each in options)]
        )

    def _value(self, value: object) -> str:
        match value:
            case Chain():
                return self._chain(value)
            case Pattern(source, ignore_case):
                self._standard_imports.add("import re")
                quote = next((each for each in "\"'" if each not in source), None)
                text = f"r{quote}{source}{quote}" if quote else string(source)
                return f"re.compile({text}, re.IGNORECASE)" if ignore_case else f"re.compile({text})"
            case Secret(variable, prefix):
                self._standard_imports.add("import os")
                lookup = f"os.environ[{string(variable)}]"
                return f"{string(prefix)} + {lookup}" if prefix else lookup
            case File(path):
                self._standard_imports.add("from pathlib import Path")
                return f"Path(__file__).parent / {string(self._from_test(path))}"
            case Variable(name):
                return name
            case Script(text) | str(text):
                return string(text)
            case tuple() | list():
                return f"[{self._arguments(value)}]"
            case dict():
                pairs = ", ".join(f"{string(key)}: {self._value(each)}" for key, each in value.items())
                return f"{{{pairs}}}"
        return repr(value)
