"""GitHub's rules for templates. An error hides the file from GitHub's chooser; a warning does not."""

import difflib
import re
from collections.abc import Collection
from typing import Literal

from viber_gh.formats.forms import read
from viber_gh.formats.forms.model import PROJECT, folded
from viber_gh.text.findings import Finding
from viber_gh.text.yamltree import Items, Node, Scalar, Table

_SHARED_KEYS = ("name", "title", "labels", "assignees", "projects", "type")
_TEXT_ATTRIBUTES = ("label", "description", "placeholder", "value")
_ATTRIBUTES = {
    "markdown": ("value",),
    "input": _TEXT_ATTRIBUTES,
    "textarea": (*_TEXT_ATTRIBUTES, "render"),
    "dropdown": ("label", "description", "options", "multiple", "default"),
    "checkboxes": ("label", "description", "options"),
    "upload": ("label", "description"),
}
_ID = re.compile(r"[\w-]+", re.ASCII)
_NUMBER = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)", re.ASCII)
_RESPELLED_NUMBER = re.compile(r"0\d+|\d+\.\d+0", re.ASCII)
_FORBIDDEN_WORD = re.compile(r"\bpasswords?\b", re.IGNORECASE)
_SHORTEST_NAME = 4


class Linter:
    """Collects the findings for one file: a form, a Markdown template or the chooser's `config.yml`."""

    def __init__(self, path: str) -> None:
        self._path = path
        self.findings: list[Finding] = []

    def _report(self, line: int, message: str, level: Literal["error", "warning"] = "error") -> None:
        self.findings.append(Finding(self._path, line, level, message))

    def form(self, document: Node | None) -> None:
        if not isinstance(document, Table):
            self._report(1, "A form needs the keys `name`, `description` and `body`.")
            return
        self._keys(document, (*_SHARED_KEYS, "description", "body"), "in a form")
        self._header(document, "description")
        self._none_blank(document, ("title", "type", "labels", "assignees", "projects"))
        if not (elements := document.items("body")):
            self._report(
                document.line_of("body"), "`body` must be a list of fields, each starting `- type:`."
            )
            return
        for element in elements:
            self._element(element)
        fields = [each for each in elements if isinstance(each, Table) and each.text("type") != "markdown"]
        if not fields:
            self._report(document.line_of("body"), "`body` needs a field that is not `markdown`.")
        self._unique_names(fields)

    def markdown_template(self, settings: Node | None) -> None:
        if not isinstance(settings, Table):
            self._report(
                1, "Without `name` and `about` in front matter, GitHub does not offer it.", "warning"
            )
            return
        self._keys(settings, (*_SHARED_KEYS, "about"), "in a Markdown template", "warning")
        self._header(settings, "about")

    def chooser(self, document: Node | None) -> None:
        if not isinstance(document, Table):
            if document:
                self._report(1, "It may hold `blank_issues_enabled` and `contact_links`, and nothing else.")
            return
        self._keys(document, ("blank_issues_enabled", "contact_links"), "in the chooser", "warning")
        self._boolean(document, "blank_issues_enabled")
        if not isinstance(document.get("contact_links"), Items | None):
            self._report(document.line_of("contact_links"), "`contact_links` must be a list.")
        for each in document.items("contact_links"):
            link = each if isinstance(each, Table) else Table(each.line)
            for key in ("name", "url", "about"):
                self._text(link, key, required=True)
            if link.text("url") and not link.text("url").strip().lower().startswith(("http://", "https://")):
                self._report(link.line_of("url"), "`url` must start with https:// or http://.")

    def _header(self, document: Table, description: str) -> None:
        for key in ("name", description, "title", "type"):
            self._text(document, key, required=key in ("name", description))
        if 0 < len(name := document.text("name").strip()) < _SHORTEST_NAME and name.isascii():
            self._report(
                document.line_of("name"), "GitHub asks for a name of over three characters.", "warning"
            )
        for key in ("labels", "assignees", "projects"):
            nodes = document.items(key) or (document.get(key),)
            if any(isinstance(each, Table) or (isinstance(each, Items) and each.nodes) for each in nodes):
                self._report(
                    document.line_of(key), f"`{key}` must be a list of names. Quote one that holds `: `."
                )
        for project in read.names(document, "projects"):
            if not PROJECT.fullmatch(project):
                self._report(document.line_of("projects"), f"Write `{project}` as OWNER/NUMBER.", "warning")

    def _keys(
        self, table: Table, known: Collection[str], where: str, level: Literal["error", "warning"] = "error"
    ) -> None:
        seen = set()
        for key, _ in table.pairs:
            if key.text not in known:
                self._report(
                    key.line, f"`{key.text}` is not allowed {where}. {_remedy(key.text, known)}", level
                )
            elif key.text in seen:
                self._report(key.line, f"`{key.text}` is given twice, and only this one counts.", "warning")
            seen.add(key.text)

    def _text(self, table: Table, key: str, *, required: bool) -> None:
        node, line = table.get(key), table.line_of(key)
        if isinstance(node, Items | Table):
            self._report(line, f"`{key}` must be text. Put quotes around it.")
        elif required and not table.text(key).strip():
            self._report(line, f"`{key}` is missing." if node is None else f"`{key}` is blank.")
        elif node and _is_boolean(node):
            self._report(line, f'YAML reads `{node.text}` as a boolean. Write "{node.text}".')
        elif node and node.is_bare and _NUMBER.fullmatch(node.text):
            self._report(line, f'YAML reads `{node.text}` as a number. Write "{node.text}".')

    def _none_blank(self, table: Table, optional_keys: Collection[str]) -> None:
        """Reject blank values. This is only for forms: GitHub writes `title: ''` into Markdown templates."""
        for key in optional_keys:
            if isinstance(node := table.get(key), Scalar) and not node.text.strip():
                self._report(table.line_of(key), f"`{key}` is blank, which GitHub rejects. Remove the key.")
            for item in table.items(key):
                if isinstance(item, Scalar) and not item.text.strip():
                    self._report(item.line, f"`{key}` has a blank item. Remove it.", "warning")

    def _boolean(self, table: Table, key: str) -> None:
        if (node := table.get(key)) and not _is_boolean(node):
            self._report(table.line_of(key), f"`{key}` must be true or false, without quotes.")

    def _element(self, element: Node) -> None:
        if not isinstance(element, Table) or not (kind := element.text("type")):
            self._report(element.line, "Each item of `body` needs a `type`.")
            return
        if kind not in _ATTRIBUTES:
            self._report(element.line_of("type"), f"`{kind}` is not a type. {_remedy(kind, _ATTRIBUTES)}")
            return
        self._keys(element, ("type", "id", "attributes", "validations"), "beside `type`")
        if element.get("id") and not _ID.fullmatch(element.text("id")):
            self._report(element.line_of("id"), "An `id` may hold only ASCII letters, digits, - and _.")
        if not isinstance(element.get("validations"), Table | None):
            self._report(element.line_of("validations"), "`validations` must hold `required: true` or false.")
        validations = element.table("validations")
        known = ("required", "accept") if kind == "upload" else ("required",)
        self._keys(validations, known, "under `validations`")
        self._boolean(validations, "required")
        if not isinstance(attributes := element.get("attributes"), Table):
            self._report(
                element.line_of("attributes"), f"`attributes` is missing, with its `{_ATTRIBUTES[kind][0]}`."
            )
            return
        self._attributes(attributes, kind)

    def _attributes(self, attributes: Table, kind: str) -> None:
        allowed = _ATTRIBUTES[kind]
        self._keys(attributes, allowed, f"on the type `{kind}`")
        for key in (*_TEXT_ATTRIBUTES, "render"):
            if key not in allowed:
                continue
            is_required = key == allowed[0] and kind != "checkboxes"
            self._text(attributes, key, required=is_required)
            if not is_required:
                self._none_blank(attributes, [key])
        label, line = attributes.text("label"), attributes.line_of("label")
        if kind == "checkboxes" and attributes.get("label") is None:
            self._report(line, "`label` is missing, which only older forms could do without.", "warning")
        if kind in ("input", "textarea") and (word := _FORBIDDEN_WORD.search(label)):
            self._report(
                line, f"GitHub forbids `{word[0]}` in a text field's label. Move it to `description`."
            )
        if "options" in allowed:
            self._options(attributes, kind)

    def _options(self, attributes: Table, kind: str) -> None:
        if not (options := attributes.items("options")):
            self._report(attributes.line_of("options"), "`options` must be a list of at least one.")
        seen = set()
        for option in options:
            if kind == "dropdown":
                self._choice(option, has_default=attributes.get("default") is not None)
            elif isinstance(option, Table):
                self._keys(option, ("label", "required"), "on a checkbox")
                self._text(option, "label", required=True)
                self._boolean(option, "required")
            else:
                self._report(option.line, "Write each checkbox as `- label: TEXT`.")
            if (text := read.option_text(option)) and text in seen:
                self._report(option.line, f"The option `{text}` is given twice.")
            seen.add(text)
        if kind == "dropdown":
            self._boolean(attributes, "multiple")
            places = map(str, range(len(options)))
            if options and attributes.get("default") and attributes.text("default") not in places:
                message = f"`default` must be an option's place, from 0 to {len(options) - 1}."
                self._report(attributes.line_of("default"), message)

    def _choice(self, option: Node, *, has_default: bool) -> None:
        if not isinstance(option, Scalar):
            self._report(option.line, "An option must be text. Put quotes around one that holds `: `.")
        elif option.is_null or not option.text.strip():
            self._report(option.line, "This option is blank.", "error" if option.is_null else "warning")
        elif _is_boolean(option):
            self._report(option.line, f'YAML reads `{option.text}` as a boolean. Write "{option.text}".')
        elif option.text.lower() == "none" or (has_default and option.text.lower() == "n/a"):
            self._report(option.line, f"GitHub keeps the option `{option.text}` for itself. Reword it.")
        elif option.is_bare and _RESPELLED_NUMBER.fullmatch(option.text):
            message = f'YAML reads `{option.text}` as a number, which drops a zero. Write "{option.text}".'
            self._report(option.line, message, "warning")

    def _unique_names(self, fields: list[Table]) -> None:
        """Check that names differ. GitHub names a field or a checkbox by its id, else by its label's slug."""
        first_lines: dict[str, int] = {}
        for field in fields:
            identifier, attributes = field.text("id"), field.table("attributes")
            label = attributes.text("label").strip()
            line = field.line_of("id") if identifier else attributes.line_of("label")
            if (name := identifier or _slug(label)) in first_lines and identifier:
                self._report(line, f"The id `{identifier}` is already used on line {first_lines[name]}.")
            elif name in first_lines and label:
                self._report(
                    line, f"The label `{label}` is too like that on line {first_lines[name]}. Add an `id`."
                )
            first_lines.setdefault(name, line)
        unnamed = [each for each in fields if not each.text("id")]
        labels = {each.table("attributes").text("label").strip(): each for each in unnamed}
        for field in (each for each in unnamed if each.text("type") == "checkboxes"):
            for option in field.table("attributes").items("options"):
                if (text := read.option_text(option)) and labels.get(text, field) is not field:
                    self._report(option.line, f"Another field is labelled `{text}` too. Give one an `id`.")


def _slug(label: str) -> str:
    return "-".join(re.findall(r"[\w-]+", folded(label))) or label


def _is_boolean(node: Node) -> bool:
    return isinstance(node, Scalar) and node.is_bare and node.text.lower() in read.TRUE + read.FALSE


def _remedy(word: str, known: Collection[str]) -> str:
    twin = {"about": "description", "description": "about"}.get(word)
    near = [twin] if twin in known else difflib.get_close_matches(word[:50].lower(), known, n=1, cutoff=0.7)
    if near:
        return f"Did you mean `{near[0]}`?"
    if word == "required" and "required" not in known:
        return "It belongs under `validations`, which is indented like `type`."
    return f"Allowed: {', '.join(known)}."
