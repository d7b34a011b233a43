"""Reads YAML that people type. Scalars stay as written (`no`, `3.10`), and each node knows its line."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from viber_gh.errors import BadInput

if TYPE_CHECKING:
    import yaml

_DEPTH_LIMIT = 20
_ALIAS_LIMIT = 500_000
"""On the characters that aliases may add."""
_NODE_WEIGHT = 20
_KNOWN_TAGS = ("!!str", "!!int", "!!float", "!!bool", "!!null", "!!seq", "!!map")


class BadYaml(BadInput):
    """A file that cannot be read as YAML, with the line at fault."""

    def __init__(self, name: str, line: int, problem: str, remedy: str) -> None:
        super().__init__(f"{name}:{line}: {problem}", remedy)
        self.line = line
        self.problem = problem


@dataclass(frozen=True)
class Scalar:
    """A single value, as the text that was typed."""

    line: int
    text: str
    is_bare: bool
    """Without quotes, so that other readers may take it for a number or a boolean."""
    column: int = 0

    @property
    def is_null(self) -> bool:
        return self.is_bare and self.text in ("", "~", "null", "Null", "NULL")


@dataclass(frozen=True)
class Items:
    """A YAML sequence."""

    line: int
    nodes: list["Node"] = field(default_factory=list)


@dataclass(frozen=True)
class Table:
    """A YAML mapping, in the order of its keys."""

    line: int
    pairs: list[tuple[Scalar, "Node"]] = field(default_factory=list)

    def get(self, key: str) -> "Node | None":
        """Look a key up. The last of a repeated key wins, and a null counts as absent."""
        node = next((value for name, value in reversed(self.pairs) if name.text == key), None)
        return None if isinstance(node, Scalar) and node.is_null else node

    def text(self, key: str) -> str:
        node = self.get(key)
        return node.text if isinstance(node, Scalar) else ""

    def table(self, key: str) -> "Table":
        node = self.get(key)
        return node if isinstance(node, Table) else Table(self.line)

    def items(self, key: str) -> list["Node"]:
        node = self.get(key)
        return node.nodes if isinstance(node, Items) else []

    def line_of(self, key: str) -> int:
        return next((name.line for name, _ in reversed(self.pairs) if name.text == key), self.line)


Node = Scalar | Items | Table


@dataclass(frozen=True)
class Skipped:
    """Text that is in no value: a comment, an anchor that no alias uses, or a tag of no known type."""

    line: int
    column: int
    text: str
    line_before: str = ""
    """What stands to its left."""
    follows_closed_value: bool = False
    """One in quotes or brackets, of which it cannot have been meant as a part."""


def load(text: str, name: str) -> Node | None:
    """Parse one YAML document. Return None for a file that holds nothing."""
    import yaml

    try:
        documents = list(_Builder(yaml.parse(text, yaml.CBaseLoader), name).documents())
    except yaml.MarkedYAMLError as error:
        raise _explained(error, text, name) from error
    except (yaml.YAMLError, UnicodeError) as error:
        found = yaml.reader.Reader.NON_PRINTABLE.search(text)
        line = text.count("\n", 0, found.start() if found else 0) + 1
        raise BadYaml(name, line, "holds a character that YAML does not allow.", "Remove it.") from error
    if len(documents) > 1:
        raise BadYaml(name, documents[1].line, "a second document starts here.", "Remove the `---` above it.")
    return documents[0] if documents else None


def skipped(text: str) -> Iterator[Skipped]:
    """Find what YAML leaves out of a text that `load` accepts."""
    import yaml

    tokens = list(yaml.scan(text, yaml.CBaseLoader))
    aliases = {token.value for token in tokens if isinstance(token, yaml.AliasToken)}
    end, is_closed = tokens[0].end_mark, False
    for token in tokens:
        start = token.start_mark
        written = text[start.index : token.end_mark.index]
        if not written and not isinstance(token, yaml.StreamEndToken):
            continue
        for offset, line in enumerate(text[end.index : start.index].split("\n")):
            if "#" in line:
                column = line.index("#") + (0 if offset else end.column)
                before = line if offset else text[end.index - end.column : end.index] + line
                yield Skipped(end.line + offset + 1, column, line.strip(), before[:column], is_closed)
        is_idle_anchor = isinstance(token, yaml.AnchorToken) and token.value not in aliases
        if is_idle_anchor or (isinstance(token, yaml.TagToken) and written not in _KNOWN_TAGS):
            yield Skipped(start.line + 1, start.column, written)
        end, is_closed = token.end_mark, written.startswith(('"', "'", "]", "}"))


def plain(node: Node | None) -> object:
    """Convert a node to lists, dicts and strings."""
    if isinstance(node, Table):
        return {key.text: plain(value) for key, value in node.pairs}
    if isinstance(node, Items):
        return list(map(plain, node.nodes))
    return node.text if node else None


def _too_deep(name: str, line: int) -> BadYaml:
    return BadYaml(name, line, f"nested more than {_DEPTH_LIMIT} deep.", "Flatten it.")


def _explained(error: "yaml.MarkedYAMLError", text: str, name: str) -> BadYaml:
    lines = text.rstrip("\n").split("\n")
    # An unclosed quote or a key without a colon is noticed only further down.
    began_earlier = (error.context or "").endswith(("quoted scalar", "simple key"))
    mark = error.context_mark if began_earlier else error.problem_mark
    number = min(mark.line + 1 if mark else 1, len(lines))
    line = lines[number - 1]
    if "nesting depth" in (error.problem or ""):
        return _too_deep(name, number)
    if "\t" in line[: len(line) - len(line.lstrip())]:
        return BadYaml(name, number, "this line is indented with a tab.", "YAML needs spaces.")
    if "\xa0" in line:
        return BadYaml(name, number, "this line has a no-break space.", "Type a plain space instead.")
    remedy = "Check the indentation, and put quotes around text that holds `: ` or starts with a symbol."
    return BadYaml(name, number, f"not valid YAML: {error.problem}.", remedy)


class _Builder:
    """Builds nodes from the parser's events, refusing an alias bomb or deep nesting before it is built."""

    def __init__(self, events: "Iterator[yaml.Event]", name: str) -> None:
        self._events = events
        self._name = name
        self._anchors: dict[str, tuple[Node, int]] = {}
        self._weight = self._weight_of_aliases = 0

    def documents(self) -> Iterator[Node]:
        import yaml

        for event in self._events:
            if isinstance(event, yaml.NodeEvent):
                node = self._node(event, 0)
                if not (isinstance(node, Scalar) and node.is_null):
                    yield node

    def _node(self, event: "yaml.NodeEvent", depth: int) -> Node:
        import yaml

        line, weight_before = event.start_mark.line + 1 if event.start_mark else 1, self._weight
        if depth > _DEPTH_LIMIT:
            raise _too_deep(self._name, line)
        if isinstance(event, yaml.AliasEvent):
            return self._alias(str(event.anchor), line)
        self._weight += _NODE_WEIGHT
        node: Node
        if isinstance(event, yaml.ScalarEvent):
            self._weight += len(event.value)
            if event.tag and not event.tag.startswith("tag:yaml.org"):
                problem = f"YAML takes `{event.tag}` for a tag."
                raise BadYaml(self._name, line, problem, "Put quotes around text that starts with !.")
            column = event.start_mark.column if event.start_mark else 0
            node = Scalar(line, event.value, not event.style and not event.tag, column)
        else:
            children = []
            while isinstance(child := next(self._events), yaml.NodeEvent):
                children.append(self._node(child, depth + 1))
            is_list = isinstance(event, yaml.SequenceStartEvent)
            node = Items(line, children) if is_list else self._table(line, children)
        if event.anchor:
            self._anchors[event.anchor] = node, self._weight - weight_before
        return node

    def _alias(self, anchor: str, line: int) -> Node:
        if anchor not in self._anchors:
            raise BadYaml(
                self._name,
                line,
                f"`*{anchor}` names no anchor.",
                "Put quotes around text that starts with *.",
            )
        node, weight = self._anchors[anchor]
        self._weight += weight
        self._weight_of_aliases += weight
        if self._weight_of_aliases > _ALIAS_LIMIT:
            problem = f"YAML aliases expand past the limit of {_ALIAS_LIMIT:,} characters."
            raise BadYaml(self._name, line, problem, "Write the values out.")
        return node

    def _table(self, line: int, children: list[Node]) -> Table:
        sources: list[Table] = []
        own = []
        for key, value in zip(children[::2], children[1::2], strict=True):
            if not isinstance(key, Scalar):
                raise BadYaml(
                    self._name, key.line, "a key must be text.", "Put quotes around the line's text."
                )
            if key.text == "<<" and key.is_bare:
                sources += self._merge_sources(value, key.line)
            else:
                own.append((key, value))
        # The table's own keys win, and then those of the earlier source.
        given = {key.text for key, _ in own}
        merged = []
        for source in sources:
            merged += [pair for pair in source.pairs if pair[0].text not in given]
            given.update(key.text for key, _ in source.pairs)
        return Table(line, [*merged, *own])

    def _merge_sources(self, value: Node, line: int) -> list[Table]:
        nodes = value.nodes if isinstance(value, Items) else [value]
        tables = [node for node in nodes if isinstance(node, Table)]
        if len(tables) < len(nodes):
            problem = "`<<` merges only keys and values."
            raise BadYaml(self._name, line, problem, "Write it like `<<: *a` or `<<: [*a, *b]`.")
        return tables
