"""What the readers of all languages need from a syntax tree."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from tree_sitter import Node

from viber_gh.jobs.verify.source.model import Assertion, Strength, Tokens
from viber_gh.system import encoding

_STRINGS = {"string", "template_string", "string_literal", "interpreted_string_literal", "raw_string_literal"}
_NUMBERS = {"integer", "float", "number", "int_literal", "float_literal", "integer_literal"}
_PUNCTUATION = {",", ";", "(", ")", "{", "}", "\\", "\n", ""}
_CONDITIONAL = ("if_", "elif_", "try_", "except_", "catch_", "match_", "case", "switch_", "select_", "for_")
_SHOWN = 120


@dataclass(frozen=True)
class FoundTest:
    """Where a test is in the tree."""

    names: tuple[str, ...]
    nodes: Sequence[Node]
    """All of it, with its decorators or attributes."""
    name: Node | None
    body: Node | None
    marks: str
    """The source of whatever may tell the runner to skip it, also that of its class or group."""


class Language(ABC):
    """How one language writes tests and assertions. The attributes hold names of tree-sitter's nodes."""

    imports: frozenset[str]
    functions: frozenset[str]
    calls: frozenset[str]
    blocks: frozenset[str]
    skip_mark: str
    """A pattern for `FoundTest.marks`."""
    skip_call: str
    """A pattern for the name of a function that ends a test as skipped."""

    @abstractmethod
    def tests(self, root: Node) -> Iterator[FoundTest]: ...

    @abstractmethod
    def assertion(self, node: Node) -> Assertion | None:
        """Read the node, if it is an assertion that can fail."""

    def swallowed_part(self, node: Node) -> Node | None:
        """Return the child of a `try` in which a failed assertion would be caught and ignored."""
        return None

    def marked_assertions(self, test: FoundTest) -> list[Assertion]:
        """Return what a test's marks assert, such as that it panics."""
        return []


def text(node: Node | None) -> str:
    return encoding.lossy(node.text or b"") if node else ""


def field(node: Node | None, name: str) -> Node | None:
    return node.child_by_field_name(name) if node else None


def parts(node: Node | None) -> list[Node]:
    """List a node's children, without punctuation and comments."""
    return [each for each in node.named_children if "comment" not in each.type] if node else []


def walk(start: Node, children: Callable[[Node], Sequence[Node]] = parts) -> Iterator[Node]:
    """Yield a node and all below it, in the order of the source, at any depth."""
    stack = [start]
    while stack:
        yield (node := stack.pop())
        stack += reversed(children(node))


def leaves(start: Node, leaving_out: Callable[[Node], bool] = lambda _: False) -> Iterator[Node]:
    def is_kept(node: Node) -> bool:
        is_docstring = node.type == "expression_statement" and node.child_count == 1
        is_docstring = is_docstring and node.children[0].type == "string"
        return not (is_docstring or "comment" in node.type or leaving_out(node))

    def children(node: Node) -> list[Node]:
        return [] if node.type in _STRINGS else list(filter(is_kept, node.children))

    return (each for each in walk(start, children) if each.type in _STRINGS or not each.child_count)


def token(leaf: Node) -> str:
    written = text(leaf)
    if leaf.type not in _STRINGS:
        return written
    content = written.lstrip("rRbBuUfF#").rstrip("#").strip("'\"`")
    return '"' + content.replace('\\"', '"').replace("\\'", "'").replace("\r\n", "\n") + '"'


def tokens(*nodes: Node | None, leaving_out: Callable[[Node], bool] = lambda _: False) -> Tokens:
    found = (token(leaf) for node in nodes if node for leaf in leaves(node, leaving_out))
    return tuple(each for each in found if each not in _PUNCTUATION)


def is_word(leaf: Node) -> bool:
    """Tell whether a leaf is a name or a value, rather than a keyword or an operator."""
    return "identifier" in leaf.type or leaf.type in _STRINGS or leaf.type in _NUMBERS


def is_constant(*nodes: Node) -> bool:
    """Tell whether the expressions use no name, so that no code can change their value."""
    return not any("identifier" in each.type for node in nodes for each in walk(node))


def is_always_true(condition: Node) -> bool:
    found = tokens(condition)
    has_an_alternative = found[-2:] in (("or", "True"), ("||", "true"), ("or", "1"))
    middle = len(found) // 2
    compares_to_itself = found[middle : middle + 1] in (("==",), ("===",), ("is",))
    # `next(it) == next(it)` can be false.
    compares_to_itself = (
        compares_to_itself and found[:middle] == found[middle + 1 :] and "(" not in text(condition)
    )
    return is_constant(condition) or has_an_alternative or compares_to_itself


def is_same_value(one: Node, other: Node) -> bool:
    return tokens(one) == tokens(other) and "(" not in text(one)


def last_name(callee: Node | None) -> str:
    """Return `c` for `a.b.c`, and for `a::b::c`."""
    for name in ("attribute", "property", "field", "name"):
        if last := field(callee, name):
            return text(last)
    return text(callee) if callee and callee.type == "identifier" else ""


def asserted(
    node: Node, about: Sequence[Node | None], subject: Node | None = None, strength: Strength = Strength.OTHER
) -> Assertion:
    """Make the assertion of a node. `about` leaves its message out, which may change freely."""
    return Assertion(tokens(*about), " ".join(text(node).split())[:_SHOWN], tokens(subject), strength)


def failure_if_reached(node: Node) -> Assertion | None:
    """Read a call such as `fail()`. It asserts the condition that leads to it, and without one nothing."""
    inner = node
    while outer := inner.parent:
        if outer.type.startswith(_CONDITIONAL) or outer.type.endswith(("_case", "else_clause")):
            condition = field(outer, "condition")
            if condition and is_constant(condition):
                return None
            return asserted(
                condition or node, [field(outer, "initializer"), condition] if condition else [node]
            )
        # A callback may be reached or not.
        if outer.type in ("arrow_function", "func_literal", "lambda", "closure_expression"):
            break
        inner = outer
    return None
