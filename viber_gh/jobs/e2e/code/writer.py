"""What the writers of Python and of TypeScript share."""

import os
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from viber_gh.jobs.e2e.code.literals import Variables, comment, string
from viber_gh.jobs.e2e.program import (
    DIALOGS,
    OPERATIONS,
    PAGE,
    Call,
    Chain,
    Compare,
    DialogAnswer,
    Do,
    Elapse,
    Remark,
    Statement,
)
from viber_gh.jobs.e2e.scenario import Scenario

GOING_ON = "Going on with: "
"""Heads the rest of a step, after the checks of a result that were made in its middle."""
_HEAR_DIALOGS = Do(OPERATIONS.then("hear_dialogs", PAGE, DIALOGS))


class CodeWriter(ABC):
    """Writes the statements of one test, and notes what they need to be imported or set up."""

    comment_mark: str
    indent: str
    install_clock: str
    declare_dialogs: str
    record_dialogs: str

    def __init__(self, root_from_test: Path, checks_module: str) -> None:
        self._root, self._checks_module = root_from_test, checks_module
        self._checks = {"App"}
        self._variables = Variables()
        self._reads_dialogs = self._uses_operations = self._changes_tab = False

    def _body(self, scenario: Scenario, statements: Sequence[Sequence[Statement]]) -> str:
        """Write the set-up, and then each step's words as a comment above its statements."""
        self._changes_tab = any(
            isinstance(each, Do) and each.assigns == "page" for step in statements for each in step
        )
        self._reads_dialogs = any(
            isinstance(each, Compare) and each.subject.root == DIALOGS.root
            for step in statements
            for each in step
        )
        blocks = [[self._watch_app()]]
        # The clock comes first, so that the app's watcher sees the timers that it fakes.
        if any(isinstance(each, Elapse) for step in statements for each in step):
            blocks[0].insert(0, self.install_clock)
        for step, own in zip(scenario.steps, statements, strict=True):
            blocks += self._blocks(step.text, own)
        if self._reads_dialogs:
            listening = self._lines(_HEAR_DIALOGS) if self._changes_tab else [self.record_dialogs]
            blocks.insert(0, [self.declare_dialogs, *listening])
        return "\n\n".join("\n".join(self.indent + line for line in block) for block in blocks)

    def _blocks(self, sentence: str, statements: Sequence[Statement]) -> Iterator[list[str]]:
        """Write a step below its words. A result that is checked in its middle gets a block of its own."""
        parts: list[tuple[Remark, list[str]]] = [(Remark(sentence), [])]
        for statement in statements:
            if not isinstance(statement, Remark):
                parts[-1][1].extend(self._lines(statement))
            elif statement.is_elsewhere:
                return
            else:
                parts.append((statement, []))
        for remark, lines in parts:
            if lines or not remark.goes_on:
                words = comment(GOING_ON + remark.text if remark.goes_on else remark.text)
                yield [*(f"{self.comment_mark} {each}" for each in words), *lines]

    def _lines(self, statement: Statement) -> list[str]:
        """Write a statement, after the variables that it is the first to use."""
        lines = list(self._statement(statement))
        while self._variables.new:
            name, chain = self._variables.new.pop()
            lines.insert(0, self._declaration(name, self._chain(chain)))
        if isinstance(statement, Do) and statement.assigns == "page":
            self._variables.forget()
            lines += self._lines(_HEAR_DIALOGS) if self._reads_dialogs else []
        return lines

    def _chain(self, chain: Chain) -> str:
        self._uses_operations |= chain.root == "operations"
        variable, rest = self._variables.split(chain)
        code = self._name(variable)
        for call in rest.calls:
            arguments = self._arguments(call.arguments, call.options)
            if call.name == "shown":
                self._checks.add("shown")
                code = f"shown({code}, {arguments})" if arguments else f"shown({code})"
            elif call.name == "[]":
                code += f"[{arguments}]"
            else:
                code = self._call(code, call, arguments)
        return code

    def _answer(self, answer: DialogAnswer) -> str:
        text = "" if answer.text is None else string(answer.text)
        return f"dialog.accept({text})" if answer.accepts else "dialog.dismiss()"

    def _from_test(self, path: str) -> str:
        return Path(os.path.normpath(self._root / path)).as_posix()

    def _name(self, snake_case: str) -> str:
        return snake_case

    @abstractmethod
    def _watch_app(self) -> str: ...

    @abstractmethod
    def _statement(self, statement: Statement) -> Iterator[str]: ...

    @abstractmethod
    def _declaration(self, name: str, value: str) -> str: ...

    @abstractmethod
    def _call(self, receiver: str, call: Call, arguments: str) -> str: ...

    @abstractmethod
    def _arguments(self, arguments: Sequence[object], options: Iterable[tuple[str, object]] = ()) -> str: ...
