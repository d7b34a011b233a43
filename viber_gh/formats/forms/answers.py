"""Turns what a user gave into a form's answers, and finds every mistake in it."""

import difflib
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from viber_gh.formats.forms import read
from viber_gh.formats.forms.choices import Choices, as_shown
from viber_gh.formats.forms.model import Answer, Answers, Field, Template, folded, trimmed
from viber_gh.formats.forms.sections import BOX
from viber_gh.text import markdown
from viber_gh.text.counts import first_of
from viber_gh.text.redact import redact

Value = str | list[str] | dict[str, str]
_LISTED_OPTIONS = 30


@dataclass(frozen=True)
class GivenAnswer:
    """An answer as the user gave it, before it is checked."""

    key: str
    value: Value
    source: str
    """`--field`, or a file and line."""


@dataclass
class FormAnswers:
    """A form while it is being filled."""

    template: Template
    given: dict[str, Answer] = field(default_factory=dict)
    mistakes: list[str] = field(default_factory=list)
    _faulty: set[str] = field(default_factory=set)

    @property
    def answers(self) -> dict[str, Answer]:
        return {each.key: self.answer_to(each) for each in self.template.fields}

    def answer_to(self, asked: Field) -> Answer:
        return self.given.get(asked.key, asked.untouched)

    @property
    def lacking(self) -> list[Field]:
        """The fields that lack a required answer, other than those with a mistake."""
        fields = (each for each in self.template.fields if each.key not in self._faulty)
        return [each for each in fields if not each.is_satisfied_by(self.answer_to(each))]

    def fields_to_ask(self, *, only_lacking: bool) -> list[Field]:
        """List the fields that lack a required answer and, unless `only_lacking`, those not yet answered."""
        lacking = self.lacking
        return [
            each
            for each in self.template.fields
            if each in lacking or not (only_lacking or each.key in self.given)
        ]

    def fields_named(self, name: str) -> list[Field]:
        """Find fields by their exact key, else by a similar key, else by their label."""
        fields = self.template.fields
        return (
            [each for each in fields if each.key == name]
            or [each for each in fields if _loosely(each.key) == _loosely(name)]
            or [each for each in fields if each.label and _loosely(each.label) == _loosely(name)]
        )

    def take(self, entries: Iterable[GivenAnswer]) -> None:
        """Check answers and store them over earlier ones. Within one call, a repeated key adds to a list."""
        taken: dict[str, Answer] = {}
        for entry in entries:
            if not (asked := self._field_for(entry)):
                continue
            answer, faults = _checked(asked, entry.value)
            earlier = taken.get(asked.key)
            if isinstance(earlier, list):
                answer = Choices(asked.options).in_order([*earlier, *answer])
            elif earlier is not None:
                faults.append("is answered twice. Keep one.")
            self.mistakes += (f"{entry.source}: `{asked.key}` {fault}" for fault in faults)
            if faults:
                self._faulty.add(asked.key)
            taken[asked.key] = answer
        self.given |= taken

    def _field_for(self, entry: GivenAnswer) -> Field | None:
        if len(named := self.fields_named(entry.key)) == 1:
            return named[0]
        keys = [each.key for each in named or self.template.fields]
        if named:
            self.mistakes.append(f"{entry.source}: several fields are called `{entry.key}`: {_listed(keys)}.")
            return None
        near = difflib.get_close_matches(entry.key[:100], keys, n=1) if len(self.mistakes) < 100 else []
        hint = f"Did you mean `{near[0]}`?" if near else f"Its fields are {_listed(keys)}."
        self.mistakes.append(f"{entry.source}: {self.template.file} has no field `{entry.key}`. {hint}")
        return None

    def demands(self) -> list[str]:
        """Say what the form still requires, in one sentence for each thing."""
        demands: list[str] = []
        for each in self.lacking:
            name = f"`{each.key}`" + ("" if _loosely(each.name) == _loosely(each.key) else f" ({each.name})")
            unticked = [option for option in each.required_options if option not in self.answer_to(each)]
            for option in unticked:
                box = f"box {each.options.index(option) + 1}"
                demands.append(f'{name} requires {box}. Tick it only if it is true: "{as_shown(option)}"')
            if not unticked:
                choices = f" Choose from {_listed(each.options)}." if each.options else ""
                demands.append(f"{name} is required.{choices}")
        return demands


def redacted(answers: Answers) -> dict[str, Answer]:
    """Remove what looks like a secret, before the answers are saved."""
    return {key: redact(each) if isinstance(each, str) else each for key, each in answers.items()}


def _loosely(name: str) -> str:
    return re.sub(r"[\s_-]+", " ", folded(name)).strip(" :?*.") or name


def _listed(names: Sequence[str]) -> str:
    return first_of([f"`{as_shown(name)}`" for name in names], _LISTED_OPTIONS)


def _checked(asked: Field, value: Value) -> tuple[Answer, list[str]]:
    """Turn a value into the field's answer, and list what is wrong with it."""
    if asked.takes_list:
        return _several(asked, value)
    if isinstance(value, list) and asked.type == "dropdown" and len(value) < 2:
        value = "".join(value)
    if not isinstance(value, str):
        return "", ["takes one choice." if asked.options else "takes text. In YAML, write it below `|`."]
    text = trimmed(markdown.normalise(value))
    if asked.type == "dropdown" and text:
        chosen = Choices(asked.options).match(text)
        return chosen or "", [] if chosen else [_no_option(asked, text)]
    if asked.type == "input":
        return text.strip(), ["takes one line."] if "\n" in text else []
    return text, []


def _several(asked: Field, value: Value) -> tuple[Answer, list[str]]:
    choices = Choices(asked.options)
    faults: list[str] = []
    is_boxes = asked.type == "checkboxes"
    if isinstance(value, dict):
        switches = {name: state.lower() for name, state in value.items()}
        unclear = [name for name, state in switches.items() if state not in (*read.TRUE, *read.FALSE, "")]
        faults += (f"takes true or false for `{name}`." for name in unclear)
        value = [name for name, state in switches.items() if state in read.TRUE]
    if isinstance(value, str):
        word = value.strip().lower()
        if choices.match(value):
            value = [value]
        elif is_boxes and (word in read.FALSE or (word in read.TRUE and len(asked.options) == 1)):
            value = list(asked.options) if word in read.TRUE else []
        else:
            value = [each for line in value.splitlines() for each in _ticked_or_split(line, choices)]
    by_number = {str(number): option for number, option in enumerate(asked.options, 1)} if is_boxes else {}
    chosen = {
        each: choices.match(each) or by_number.get(each.strip().removesuffix(".0"))
        for each in value
        if each.strip()
    }
    faults += (_no_option(asked, each) for each, option in chosen.items() if not option)
    return choices.in_order(filter(None, chosen.values())), faults


def _ticked_or_split(line: str, choices: Choices) -> list[str]:
    if box := BOX.fullmatch(line):
        return [box[2]] if box[1].strip() else []
    return choices.split(line)


def _no_option(asked: Field, text: str) -> str:
    if asked.type == "checkboxes":
        return f"has no box `{text[:100]}`. Name each by its text or its number: {_listed(asked.options)}."
    return f"has no option `{text[:100]}`. Choose from {_listed(asked.options)}."
