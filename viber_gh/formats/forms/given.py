"""What a user gives for a new issue or pull request: up front in flags and files, or at prompts."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

from viber_gh.errors import BadInput
from viber_gh.formats.forms.answer_file import SIZE_LIMIT, AnswerFile, read_answers
from viber_gh.formats.forms.answers import FormAnswers, GivenAnswer
from viber_gh.formats.forms.model import Field
from viber_gh.system import encoding, files

JsonAnswers = dict[str, str | bool | int | float | list[str]]


class Prompter(Protocol):
    """Asks a person. The module `cli/prompts.py` does so in a terminal, and documents each function."""

    def say(self, text: str) -> None: ...
    def select(self, question: str, options: Sequence[str]) -> int: ...
    def line(self, question: str, default: str, is_enough: Callable[[str], object]) -> str: ...
    def edit(self, text: str) -> str: ...
    def ask(self, form: FormAnswers, field: Field) -> None: ...
    def approve(self, question: str) -> bool | None: ...


@dataclass(frozen=True)
class AnswerInput:
    """The template, the title and the answers or the body, as they were given up front."""

    read: Callable[[str, int], str]
    """Reads a named file, up to a size. It is called late, since a rerun may need no file."""
    template: str | None = None
    title: str | None = None
    fields: Sequence[str] = ()
    field_files: Sequence[str] = ()
    answers_file: str | None = None
    body: str | None = None
    body_file: str | None = None

    def __post_init__(self) -> None:
        if self.body is not None and self.body_file:
            raise BadInput("--body and --body-file are both given.", "Keep one.")
        names = [self.answers_file, self.body_file, *(each.rpartition("=")[2] for each in self.field_files)]
        if names.count("-") > 1:
            raise BadInput("Two flags ask for standard input.", "Give a file to one of them.")

    @classmethod
    def of_values(
        cls, template: str | None, title: str | None, answers: Mapping[str, object] | None, body: str | None
    ) -> "AnswerInput":
        """Take a program's values, with the same checks as if it had piped them in. No file is opened."""
        piped = json.dumps(answers, ensure_ascii=False) if answers else body or ""

        def read(_name: str, limit: int) -> str:
            return as_piped(piped, limit)

        if answers:
            return cls(read, template, title, answers_file="-", body=body)
        return cls(read, template, title, body_file="-" if body else None)

    @property
    def has_answers(self) -> bool:
        return bool(self.fields or self.field_files or self.answers_file)

    @cached_property
    def whole_body(self) -> str | None:
        return self.read(self.body_file, SIZE_LIMIT) if self.body_file else self.body

    @cached_property
    def _file(self) -> AnswerFile:
        if not self.answers_file:
            return AnswerFile()
        return read_answers(self.read(self.answers_file, SIZE_LIMIT), self.answers_file)

    @property
    def template_name(self) -> str | None:
        return self.template or self._file.template

    def fill(self, form: FormAnswers, warn: Callable[[str], None]) -> str | None:
        """Put the answers into the form, and return the title. A file may give that, unless it is a field."""
        for note in self._file.require_whole(form):
            warn(note)
        in_file = self._file.given
        title = next((each for each in in_file if each.key.lower() == "title"), None)
        if title and (not isinstance(title.value, str) or form.fields_named(title.key)):
            title = None
        form.take(each for each in in_file if each is not title)
        form.take(self._from_flags(form))
        return self.title or (str(title.value) if title else None)

    def _from_flags(self, form: FormAnswers) -> Iterator[GivenAnswer]:
        for flag, pairs in (("--field", self.fields), ("--field-file", self.field_files)):
            for pair in pairs:
                if "=" not in pair:
                    form.mistakes.append(f"{flag}: write `{pair[:100]}` as KEY=VALUE.")
                    continue
                # A label that serves as a key may hold `=` itself.
                keys = (each.key for each in form.template.fields if pair.startswith(f"{each.key}="))
                key = max(keys, key=len, default=pair.partition("=")[0])
                # An argument may hold bytes that are not UTF-8.
                value = encoding.well_formed(pair[len(key) + 1 :])
                yield GivenAnswer(key, value if flag == "--field" else self.read(value, SIZE_LIMIT), flag)


def as_piped(text: str, limit: int) -> str:
    """Check a text's size and normalise it, as is done for standard input."""
    content = text.encode(errors="replace")
    files.require_within(limit, len(content), "Standard input")
    return encoding.strict(content, "Standard input")
