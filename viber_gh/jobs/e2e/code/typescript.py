"""Writes a test for @playwright/test."""

import json
import os
import re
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
    Pattern,
    Script,
    Secret,
    Statement,
)
from viber_gh.jobs.e2e.scenario import Scenario

_PROPERTIES = {"keyboard", "request"}
_RESPONSES = {
    "change": 'each.request().method() !== "GET"',
    "data": '["fetch", "xhr"].includes(each.request().resourceType())',
}
_AWAITED = {"json", "text", "page_errors"}
_MATCHERS = {
    "equals": "toEqual",
    "contains": "toContain",
    "has_key": "toHaveProperty",
    "has_length": "toHaveLength",
}


def _camel(name: str) -> str:
    return (
        re.sub(r"_(\w)", lambda match: match[1].upper(), name)
        .replace("Url", "URL")
        .replace("Css", "CSS")
        .replace("Js", "JS")
    )


class TypeScriptWriter:
    def __init__(self, root_from_test: Path, checks_module: str) -> None:
        self._root, self._checks_module = root_from_test, checks_module
        self._checks = {"App"}
        self._names = Names()
        self._asserts = self._uploads = self._reads_dialogs = self._has_response = False

    def test(self, scenario: Scenario, steps: Sequence[tuple[str, Sequence[Statement]]]) -> str:
        blocks = [
            [
                *(f"// {line}" for line in comment(words)),
                *(line for each in statements for line in self._lines(each)),
            ]
            for words, statements in steps
        ]
        blocks.insert(0, ["const app = await App.watch(page);"])
        # The clock comes first, so that the app's watcher sees the timers that it fakes.
        if any(isinstance(each, Elapse) for _, statements in steps for each in statements):
            blocks[0].insert(0, "await page.clock.install();")
        if self._reads_dialogs:
            blocks.insert(
                0,
                [
                    "const dialogs: string[] = [];",
                    'page.on("dialog", (dialog) => dialogs.push(dialog.message()));',
                ],
            )
        title = f"{scenario.id} {scenario.title}" if scenario.id.startswith("QA-") else scenario.title
        title += f" (covers: {scenario.covers})" if scenario.covers else ""
        imports = 'import path from "node:path";\n' if self._uploads else ""
        imports += f'import {{ {"expect, " if self._asserts else ""}test }} from "@playwright/test";\n'
        imports += f"import {{ {', '.join(sorted(self._checks))} }} from {string(self._checks_module)};"
        body = "\n\n".join("\n".join(f"  {line}" for line in block) for block in blocks)
        return (
            f'{imports}\n\ntest.use({{ browserName: "chromium" }});\n\n'
            f"test({string(title)}, async ({{ page }}) => {{\n{body}\n}});\n"
        )

    def _lines(self, statement: Statement) -> Iterator[str]:
        lines = list(self._statement(statement))
        self._asserts |= any(line.startswith(("expect(", "await expect(")) for line in lines)
        while self._names.new:
            name, chain = self._names.new.pop()
            lines.insert(0, f"const {_camel(name)} = {self._value(chain)};")
        yield from lines

    def _statement(self, statement: Statement) -> Iterator[str]:
        match statement:
            case Do(chain, None) if statement.is_request:
                yield f"{'let ' * (not self._has_response)}response = await {self._value(chain)};"
                self._has_response = True
            case Do(chain, answer, awaits):
                waits = [f"page.waitForResponse((each) => {_RESPONSES[awaits]})"] if awaits else []
                if answer:
                    text = "" if answer.text is None else string(answer.text)
                    yield (
                        'page.once("dialog", (dialog) => '
                        f"dialog.{f'accept({text})' if answer.accepts else 'dismiss()'});"
                    )
                    waits.append('page.waitForEvent("dialog")')
                action = self._value(chain)
                yield f"await Promise.all([{', '.join([*waits, action])}]);" if waits else f"await {action};"
            case Expect() if call := program.sight_check(statement):
                # The options come third, also where there is no text.
                [method] = call.calls
                if method.options and len(method.arguments) == 1:
                    call = program.APP.then(method.name, *method.arguments, None, **dict(method.options))
                yield f"await {self._value(call)};"
            case Expect(subject, matcher, arguments, negated, seconds):
                given = self._arguments(arguments, [("timeout", round(seconds * 1000))] if seconds else [])
                yield f"await expect({self._value(subject)}){'.not' * negated}.{_camel(matcher)}({given});"
            case Compare(subject, relation, value, negated):
                wanted = self._value([value] if relation == "has_key" else value)
                yield f"expect({self._value(subject)}){'.not' * negated}.{_MATCHERS[relation]}({wanted});"
            case Elapse(seconds):
                yield f"await page.clock.runFor({round(seconds * 1000)});"
            case _:
                yield 'expect(false, "An earlier failure kept this step from being generated.").toBe(true);'

    def _arguments(self, arguments: Sequence[object], options: Sequence[tuple[str, object]]) -> str:
        named = ", ".join(f"{_camel(name)}: {self._value(each)}" for name, each in options)
        return ", ".join([*map(self._value, arguments), *([f"{{ {named} }}"] if named else [])])

    def _value(self, value: object) -> str:
        match value:
            case Chain():
                self._reads_dialogs |= value.root == "dialogs"
                name, rest = self._names.split(value)
                code = _camel(name)
                for call in rest.calls:
                    arguments = self._arguments(call.arguments, call.options)
                    if call.name == "shown":
                        self._checks.add("shown")
                        code = f"shown({', '.join(filter(None, [code, arguments]))})"
                        continue
                    code += (
                        f"[{arguments}]"
                        if call.name == "[]"
                        else f".{_camel(call.name)}" + f"({arguments})" * (call.name not in _PROPERTIES)
                    )
                    code = f"(await {code})" if call.name in _AWAITED else code
                return code
            case Pattern(source, ignore_case):
                return "/" + (source.replace("/", "\\/") or "(?:)") + "/" + "i" * ignore_case
            case Secret(variable, prefix):
                return f"{f'{string(prefix)} + ' if prefix else ''}process.env.{variable}!"
            case File(path):
                self._uploads = True
                relative = Path(os.path.normpath(self._root / path)).as_posix()
                return f"path.join(path.dirname(test.info().file), {string(relative)})"
            case Script(source):
                return source
            case str(text):
                return string(text)
            case tuple() | list():
                return f"[{self._arguments(value, ())}]"
            case dict():
                return (
                    "{ "
                    + ", ".join(f"{string(key)}: {self._value(each)}" for key, each in value.items())
                    + " }"
                )
        return json.dumps(value)
