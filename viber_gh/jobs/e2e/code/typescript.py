"""Writes a test for @playwright/test."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence

from viber_gh.jobs.e2e import program
from viber_gh.jobs.e2e.code.literals import string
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
    Pattern,
    Script,
    Secret,
    Statement,
    Variable,
)
from viber_gh.jobs.e2e.scenario import Scenario

_PROPERTIES = {"keyboard", "request"}
_RESPONSES = {
    "change": 'each.request().method() !== "GET"',
    "data": '["fetch", "xhr"].includes(each.request().resourceType())',
}
_UNFINISHED = "An earlier failure kept this step from being generated."
_AWAITED = {"json", "text", "page_errors"}
_MATCHERS = {
    "equals": "toEqual",
    "contains": "toContain",
    "has_key": "toHaveProperty",
    "has_length": "toHaveLength",
}


class TypeScriptWriter(CodeWriter):
    """Writes one test in TypeScript."""

    comment_mark, indent = "//", "  "
    install_clock = "await page.clock.install();"
    declare_dialogs = "const dialogs: string[] = [];"
    record_dialogs = 'page.on("dialog", (dialog) => dialogs.push(dialog.message()));'
    _uses_expect = _uses_path = _has_response = _has_download = False

    def test(self, scenario: Scenario, statements: Sequence[Sequence[Statement]]) -> str:
        body = self._body(scenario, statements)
        title = f"{scenario.id} {scenario.title}" if scenario.id.startswith("QA-") else scenario.title
        if scenario.covers:
            title += f" (covers: {scenario.covers})"
        imports = 'import path from "node:path";\n' if self._uses_path else ""
        imports += (
            f'import {{ {"expect, test" if self._uses_expect else "test"} }} from "@playwright/test";\n'
        )
        imports += f"import {{ {', '.join(sorted(self._checks))} }} from {string(self._checks_module)};"
        if self._uses_operations:
            module = self._checks_module.removesuffix("index") + "operations"
            imports += f"\nimport * as operations from {string(module)};"
        return (
            f'{imports}\n\ntest.use({{ browserName: "chromium" }});\n\n'
            f"test({string(title)}, async ({{ page }}) => {{\n{body}\n}});\n"
        )

    def _watch_app(self) -> str:
        return f"{'let' if self._changes_tab else 'const'} app = await App.watch(page);"

    def _assignment(self, name: str, chain: Chain) -> Iterator[str]:
        keyword = "const "
        if name == "download":
            keyword, self._has_download = "" if self._has_download else "let ", True
        yield f"{'' if name == 'page' else keyword}{self._name(name)} = await {self._chain(chain)};"
        if name == "page":
            yield "app = await App.watch(page);"

    def _statement(self, statement: Statement) -> Iterator[str]:
        match statement:
            case Do(chain, answer, assigns=name) if name:
                if answer:
                    yield self._dialog_handler(answer)
                yield from self._assignment(name, chain)
            case Do(chain, None) if statement.is_request:
                yield f"{'' if self._has_response else 'let '}response = await {self._chain(chain)};"
                self._has_response = True
            case Do(chain, answer, awaits):
                waits = [f"page.waitForResponse((each) => {_RESPONSES[awaits]})"] if awaits else []
                if answer:
                    yield self._dialog_handler(answer)
                    waits.append('page.waitForEvent("dialog")')
                action = self._chain(chain)
                yield f"await Promise.all([{', '.join([*waits, action])}]);" if waits else f"await {action};"
            case Expect() if call := program.sight_check(statement):
                # The options come third, also where there is no text.
                [method] = call.calls
                if method.options and len(method.arguments) == 1:
                    call = program.APP.then(method.name, *method.arguments, None, **dict(method.options))
                yield f"await {self._chain(call)};"
            case Expect(subject, matcher, arguments, negated):
                given = self._arguments(arguments, statement.options.items())
                yield f"await {self._expect(subject, negated)}.{self._name(matcher)}({given});"
            case Compare(subject, "holds"):
                yield f"await {self._chain(subject)};"
            case Compare(subject, relation, value, negated):
                wanted = self._value([value] if relation == "has_key" else value)
                yield f"{self._expect(subject, negated)}.{_MATCHERS[relation]}({wanted});"
            case Elapse(seconds):
                yield f"await page.clock.runFor({round(seconds * 1000)});"
            case _:
                self._uses_expect = True
                reason = statement.reason if isinstance(statement, Fail) else _UNFINISHED
                yield f"expect(false, {string(reason)}).toBe(true);"

    def _dialog_handler(self, answer: DialogAnswer) -> str:
        return f'page.once("dialog", (dialog) => {self._answer(answer)});'

    def _expect(self, subject: Chain, negated: bool) -> str:
        self._uses_expect = True
        return f"expect({self._chain(subject)}){'.not' if negated else ''}"

    def _name(self, snake_case: str) -> str:
        camel_case = re.sub(r"_(\w)", lambda match: match[1].upper(), snake_case)
        return camel_case.replace("Url", "URL").replace("Css", "CSS").replace("Js", "JS")

    def _declaration(self, name: str, value: str) -> str:
        return f"const {self._name(name)} = {value};"

    def _call(self, receiver: str, call: Call, arguments: str) -> str:
        code = f"{receiver}.{self._name(call.name)}"
        if call.name not in _PROPERTIES:
            code += f"({arguments})"
        return f"(await {code})" if call.name in _AWAITED else code

    def _arguments(self, arguments: Sequence[object], options: Iterable[tuple[str, object]] = ()) -> str:
        named = ", ".join(f"{self._name(name)}: {self._value(each)}" for name, each in options)
        parts = list(map(self._value, arguments))
        if named:
            parts.append(f"{{ {named} }}")
        return ", ".join(parts)

    def _value(self, value: object) -> str:
        match value:
            case Chain():
                return self._chain(value)
            case Pattern(source, ignore_case):
                source = source.replace("/", "\\/") or "(?:)"
                return f"/{source}/i" if ignore_case else f"/{source}/"
            case Secret(variable, prefix):
                lookup = f"process.env.{variable}!"
                return f"{string(prefix)} + {lookup}" if prefix else lookup
            case File(path):
                self._uses_path = True
                return f"path.join(path.dirname(test.info().file), {string(self._from_test(path))})"
            case Variable(name):
                return self._name(name)
            case Script(source):
                return source
            case str(text):
                return string(text)
            case tuple() | list():
                return f"[{self._arguments(value)}]"
            case dict():
                pairs = ", ".join(f"{string(key)}: {self._value(each)}" for key, each in value.items())
                return f"{{ {pairs} }}"
        return json.dumps(value)
