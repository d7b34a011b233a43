"""A form or a Markdown template, and the answers to it."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from posixpath import basename
from typing import Literal

Answer = str | list[str]
Answers = Mapping[str, Answer]
"""By field key."""

PROJECT = re.compile(r"[\w-]+/\d{1,9}", re.ASCII)
BODY = "body"
"""The key of a Markdown template's only field."""


def folded(text: str) -> str:
    """Normalise case, spaces and Unicode, so that texts which read the same are equal."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().replace("’", "'").split())


def trimmed(text: str) -> str:
    """Strip blank lines at both ends. The first line keeps its indentation, which may make it code."""
    text = text.rstrip()
    return text[text.rfind("\n", 0, len(text) - len(text.lstrip())) + 1 :]


@dataclass(frozen=True)
class Field:
    """One question of a form, or one part of a Markdown template that takes an answer."""

    key: str
    type: str
    label: str
    """Empty for the checkboxes of old forms, which have no heading."""
    required: bool = False
    description: str = ""
    placeholder: str = ""
    prefilled: str = ""
    """A text field's `value`, or the option that a dropdown's `default` points at."""
    render: str = ""
    options: tuple[str, ...] = ()
    required_options: tuple[str, ...] = ()
    multiple: bool = False
    introduction: str = ""
    """The `markdown` elements above it."""

    @property
    def name(self) -> str:
        return self.label or self.key

    @property
    def takes_list(self) -> bool:
        return self.type == "checkboxes" or self.multiple

    @property
    def empty(self) -> Answer:
        return [] if self.takes_list else ""

    @property
    def untouched(self) -> Answer:
        """What the web form sends if nobody types here."""
        if not self.prefilled:
            return self.empty
        return [self.prefilled] if self.takes_list else self.prefilled

    def is_satisfied_by(self, answer: Answer) -> bool:
        return (bool(answer) or not self.required) and all(each in answer for each in self.required_options)

    def is_boilerplate(self, answer: Answer) -> bool:
        """Tell whether a long answer is just the prefilled text. A short one, like `latest`, may be meant."""
        is_text = self.type == "textarea" and isinstance(answer, str)
        return is_text and bool(answer) and folded(str(answer)) == folded(self.prefilled)


@dataclass(frozen=True)
class Template:
    """An issue form or a Markdown template."""

    path: str
    kind: Literal["form", "markdown"]
    name: str
    fields: tuple[Field, ...]
    description: str = ""
    title: str = ""
    labels: tuple[str, ...] = ()
    assignees: tuple[str, ...] = ()
    projects: tuple[str, ...] = ()
    type: str = ""

    @property
    def file(self) -> str:
        return basename(self.path)


BLANK = Template("blank", "markdown", "Blank issue", (Field(BODY, "textarea", "Body"),), "Start from nothing")


@dataclass(frozen=True)
class ContactLink:
    """A link that the template chooser offers in place of an issue."""

    name: str
    url: str
    about: str


@dataclass(frozen=True)
class Chooser:
    """The settings of the template chooser, from `config.yml`."""

    allows_blank: bool = True
    links: tuple[ContactLink, ...] = ()
