"""Reads test cases from YAML and from XML, such as TestRail's. Both name their fields as a table does."""

from collections.abc import Iterator
from xml.sax import SAXParseException
from xml.sax.handler import ContentHandler
from xml.sax.xmlreader import AttributesImpl, Locator

from viber_gh.errors import BadInput
from viber_gh.jobs.e2e.read import columns, html_tables
from viber_gh.jobs.e2e.read.cases import Case
from viber_gh.jobs.e2e.read.cells import Cell
from viber_gh.jobs.e2e.read.columns import Role
from viber_gh.jobs.e2e.read.tables import Reading
from viber_gh.system import extras
from viber_gh.text.yamltree import Items, Node, Scalar, Table

_DEPTH_LIMIT = 100


def read(node: Node | None) -> Reading:
    """Find the cases at any depth. A case has a title, and either steps or a key that calls it a case."""
    return Reading(list(_cases(node, "", ())))


def _cases(node: Node | None, key: str, sections: tuple[str, ...]) -> Iterator[Case]:
    if isinstance(node, Items):
        for child in node.nodes:
            yield from _cases(child, key, sections)
    if not isinstance(node, Table):
        return
    fields, steps = _fields(node), list(_steps(node))
    has_steps = bool(steps) or {"action", "expected"} <= fields.keys()
    # A JUnit report has elements named `testcase` too, but gives them no id.
    is_called_a_case = columns.names_cases(key) and bool({"id", "action"} & fields.keys())
    is_named = bool({"title", "id"} & fields.keys())
    if (is_named and (has_steps or is_called_a_case)) or any("expected" in each for each in steps):
        case = Case.named_by(fields, node.line)
        case.section = case.section or " > ".join(sections)
        if steps:
            for step in steps:
                case.add(step)
            fields.pop("action", None)
        case.add(fields)
        yield case
        return
    if "title" in fields:
        sections = (*sections, fields["title"].text.strip())
    for name, child in node.pairs:
        # The steps of something else, such as a workflow's job, may have names too.
        if columns.role_of(name.text) != "action":
            yield from _cases(child, name.text, sections)


def _pairs(table: Table) -> Iterator[tuple[str, Node]]:
    """Yield the keys and values, with those that TestRail keeps under `custom`."""
    for name, node in (*table.pairs, *table.table("custom").pairs):
        yield name.text, node


def _fields(table: Table) -> dict[Role, Cell]:
    """Take the fields that are text. A list of texts, or a mapping of data, becomes one line for each."""
    texts = [(name, node, text) for name, node in _pairs(table) if (text := _text(node, name)).strip()]
    found = columns.columns_of([name for name, _, _ in texts])
    return {role: Cell(texts[place][2], texts[place][1].line) for role, (place, *_) in found.items()}


def _text(node: Node, key: str) -> str:
    if isinstance(node, Scalar):
        return "" if node.is_null else html_tables.plain(node.text)
    if columns.role_of(key) not in ("precondition", "expected", "data", "parameters"):
        return ""
    if isinstance(node, Items):
        return "\n".join(_text(each, key) for each in node.nodes)
    return "\n".join(f"{name.text}: {_text(value, key)}" for name, value in node.pairs)


def _steps(case: Table) -> Iterator[dict[Role, Cell]]:
    """Yield the fields of each step in a case's list of steps."""
    for name, node in _pairs(case):
        if columns.role_of(name) != "action" or isinstance(node, Scalar):
            continue
        # Zephyr Scale has a script around the list.
        if isinstance(node, Table) and isinstance(node.get("steps"), Table | Items):
            yield from _steps(node)
            continue
        children = (
            node.nodes
            if isinstance(node, Items)
            else [child for key, child in node.pairs if key.text != "type"]
        )
        for number, child in enumerate(children, 1):
            step = _step(child)
            if "action" in step or "expected" in step:
                yield {**step, "number": Cell(str(number), child.line)}


def _step(node: Node) -> dict[Role, Cell]:
    if not isinstance(node, Table):
        return {"action": Cell(_text(node, ""), node.line)}
    fields = _fields(node)
    if "title" in fields and ("expected" in fields or node.get("description")):
        fields.setdefault("action", fields["title"])
    # YAML takes `- Enter the name: Ada` for a key and its value.
    if not fields and len(node.pairs) == 1 and " " in (key := node.pairs[0][0].text):
        return {"action": Cell(f"{key}: {_text(node.pairs[0][1], 'data')}", node.line)}
    return fields


def xml_tree(content: bytes, name: str) -> Node:
    """Parse XML into the nodes that YAML has. Attributes count as child elements."""
    extras.require_module("defusedxml", "e2e")
    from defusedxml import DefusedXmlException, sax

    builder = _Builder(name)
    try:
        sax.parseString(content, builder)
    except SAXParseException as error:
        cause = f"{name}:{error.getLineNumber()}: not valid XML: {error.getMessage()}."
        raise BadInput(cause, "Export it again.") from error
    except DefusedXmlException as error:
        cause = f"{name} declares an XML entity or refers to another file, which is not allowed."
        raise BadInput(cause, "Remove its DOCTYPE.") from error
    except (LookupError, ValueError) as error:
        raise BadInput(f"{name} has an encoding that cannot be read.", "Save it as UTF-8.") from error
    return builder.document


class _Builder(ContentHandler):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.document = Table(1)
        self._name = name
        self._place = Locator()
        self._open: list[tuple[Table, list[str]]] = [(self.document, [])]

    def setDocumentLocator(self, locator: Locator) -> None:  # noqa: N802
        self._place = locator

    def startElement(self, name: str, attrs: AttributesImpl) -> None:  # noqa: N802
        line = self._place.getLineNumber() or 1
        if len(self._open) > _DEPTH_LIMIT:
            raise BadInput(f"{self._name}:{line}: nested more than {_DEPTH_LIMIT} deep.", "Flatten it.")
        element = Table(line)
        element.pairs.extend((_scalar(line, key), _scalar(line, value)) for key, value in attrs.items())
        self._open.append((element, []))

    def characters(self, content: str) -> None:
        self._open[-1][1].append(content)

    def endElement(self, name: str) -> None:  # noqa: N802
        element, pieces = self._open.pop()
        text = "".join(pieces).strip()
        node = _scalar(element.line, text) if text or not element.pairs else element
        self._open[-1][0].pairs.append((_scalar(element.line, name.rpartition(":")[2]), node))


def _scalar(line: int, text: str) -> Scalar:
    return Scalar(line, text, is_bare=False)
