"""The answers that come from flags and files."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from viber_gh.cli import terminal
from viber_gh.errors import BadInput
from viber_gh.formats.forms.answer_file import SIZE_LIMIT, AnswerFile, read_answers
from viber_gh.formats.forms.answers import FormAnswers, GivenAnswer
from viber_gh.system import encoding, files


def text_of(name: str, limit: int = SIZE_LIMIT) -> str:
    return encoding.strict(files.read_named(name, limit=limit), "Standard input" if name == "-" else name)


@dataclass(frozen=True)
class Flags:
    template: str | None
    title: str | None
    fields: tuple[str, ...]
    field_files: tuple[str, ...]
    answers: str | None
    body: str | None
    body_file: str | None

    def __post_init__(self) -> None:
        if self.body is not None and self.body_file:
            raise BadInput("--body and --body-file are both given.", "Keep one.")
        if [self.answers, self.body_file, *(each.rpartition("=")[2] for each in self.field_files)].count(
            "-"
        ) > 1:
            raise BadInput("Two flags ask for standard input.", "Give a file to one of them.")

    @property
    def has_answers(self) -> bool:
        return bool(self.fields or self.field_files or self.answers)

    @cached_property
    def text(self) -> str | None:
        return text_of(self.body_file) if self.body_file else self.body

    @cached_property
    def _file(self) -> AnswerFile:
        return read_answers(text_of(self.answers), self.answers) if self.answers else AnswerFile()

    @property
    def template_name(self) -> str | None:
        return self.template or self._file.template

    def fill(self, sheet: FormAnswers) -> str | None:
        """Returns the title, which a file of answers may give if no field has that key."""
        for note in self._file.require_whole(sheet):
            terminal.warn(note)
        in_file = self._file.given
        title = next((each for each in in_file if each.key.lower() == "title"), None)
        if title and (not isinstance(title.value, str) or sheet.fields_named(title.key)):
            title = None
        sheet.take(each for each in in_file if each is not title)
        sheet.take(self._typed(sheet))
        return self.title or (str(title.value) if title else None)

    def _typed(self, sheet: FormAnswers) -> Iterator[GivenAnswer]:
        for flag, pairs in (("--field", self.fields), ("--field-file", self.field_files)):
            for pair in pairs:
                if "=" not in pair:
                    sheet.mistakes.append(f"{flag}: write `{pair[:100]}` as KEY=VALUE.")
                    continue
                # A label that serves as a key may hold `=` itself.
                keys = (each.key for each in sheet.template.fields if pair.startswith(f"{each.key}="))
                key = max(keys, key=len, default=pair.partition("=")[0])
                value = pair[len(key) + 1 :].encode(errors="replace").decode()
                yield GivenAnswer(key, value if flag == "--field" else text_of(value), flag)
