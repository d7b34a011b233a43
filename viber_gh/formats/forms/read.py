"""Builds the model from a file. It takes whatever makes sense; judging the file is the linter's job."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import PurePosixPath

from viber_gh.errors import BadInput
from viber_gh.formats.forms.model import BODY, Chooser, ContactLink, Field, Template, trimmed
from viber_gh.text import yamltree
from viber_gh.text.yamltree import Node, Scalar, Table

TRUE = ("true", "yes", "on")
FALSE = ("false", "no", "off")
_FRONT_MATTER = re.compile(r"(\s*+---[ \t]*\n.*?)^---[ \t]*$\n?", re.DOTALL | re.MULTILINE)
_FRONT_MATTER_KEY = re.compile(r"^(?:name|about|description|title|labels|assignees|type) *:", re.MULTILINE)


def form(document: Node | None, path: str) -> Template:
    if not isinstance(document, Table) or not (fields := tuple(_fields(document.items("body")))):
        raise BadInput(f"{path}:1: it has no `body` with a field in it.", "Run `viber-gh forms lint`.")
    return replace(_header(document, path), kind="form", fields=fields)


def front_matter(text: str, path: str) -> tuple[Node | None, str]:
    """Split a Markdown template into its settings and the text below them."""
    match = _FRONT_MATTER.match(text)
    # A template may also begin with a horizontal rule.
    if not match or not _FRONT_MATTER_KEY.search(match[1]):
        return None, text
    return yamltree.load(match[1], path), text[match.end() :]


def markdown_template(settings: Node | None, text: str, path: str) -> Template:
    header = _header(settings if isinstance(settings, Table) else Table(1), path)
    return replace(header, fields=(Field(BODY, "textarea", "Body", prefilled=trimmed(text)),))


def chooser(document: Node | None) -> Chooser:
    if not isinstance(document, Table):
        return Chooser()
    links = (each for each in document.items("contact_links") if isinstance(each, Table))
    return Chooser(
        allows_blank=document.text("blank_issues_enabled").lower() not in FALSE,
        links=tuple(
            ContactLink(*(each.text(key).strip() for key in ("name", "url", "about"))) for each in links
        ),
    )


def _header(document: Table, path: str) -> Template:
    return Template(
        path=path,
        kind="markdown",
        name=document.text("name").strip() or PurePosixPath(path).stem,
        fields=(),
        description=(document.text("description") or document.text("about")).strip(),
        title=document.text("title"),
        labels=names(document, "labels"),
        assignees=names(document, "assignees"),
        projects=names(document, "projects"),
        type=document.text("type").strip(),
    )


def names(table: Table, key: str) -> tuple[str, ...]:
    """Read a list of names, which may also be written as one text with commas."""
    listed = [each.text for each in table.items(key) if isinstance(each, Scalar) and not each.is_null]
    stripped = (each.strip() for each in listed or table.text(key).split(","))
    return tuple(dict.fromkeys(filter(None, stripped)))


def is_on(table: Table, key: str) -> bool:
    return table.text(key).lower() in TRUE


def _fields(elements: list[Node]) -> Iterator[Field]:
    introduction: list[str] = []
    uses: Counter[str] = Counter()
    for element in elements:
        if not isinstance(element, Table):
            continue
        if element.text("type") == "markdown":
            introduction.append(element.table("attributes").text("value").strip())
        elif field := _field(element, "\n\n".join(introduction)):
            uses[field.key] += 1
            yield replace(field, key=f"{field.key} ({uses[field.key]})") if uses[field.key] > 1 else field
            introduction = []


def _field(element: Table, introduction: str) -> Field | None:
    kind, attributes = element.text("type").strip().lower(), element.table("attributes")
    label = " ".join(line.strip() for line in attributes.text("label").strip().split("\n"))
    listed = attributes.items("options") if kind in ("dropdown", "checkboxes") else []
    options = [option_text(each) for each in listed]
    required_options = [
        option_text(each) for each in listed if isinstance(each, Table) and is_on(each, "required")
    ]
    if not kind or not (label or (kind == "checkboxes" and any(options))):
        return None
    prefilled = ""
    if kind == "dropdown":
        by_index = {str(index): text for index, text in enumerate(options)}
        prefilled = by_index.get(attributes.text("default"), "")
    elif kind != "checkboxes":
        prefilled = trimmed(attributes.text("value"))
    return Field(
        key=element.text("id").strip() or label or next(filter(None, options)),
        type=kind,
        label=label,
        required=is_on(element.table("validations"), "required") or bool(required_options),
        description=attributes.text("description").strip(),
        placeholder=attributes.text("placeholder").strip(),
        prefilled=prefilled,
        render=" ".join(attributes.text("render").split()) if kind == "textarea" else "",
        options=tuple(dict.fromkeys(filter(None, options))),
        required_options=tuple(filter(None, required_options)),
        multiple=kind == "dropdown" and is_on(attributes, "multiple"),
        introduction=introduction,
    )


def option_text(option: Node) -> str:
    if isinstance(option, Table):
        return option.text("label").strip()
    return option.text.strip() if isinstance(option, Scalar) else ""
