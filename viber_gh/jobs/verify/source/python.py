"""Finds tests and assertions in Python, as pytest and unittest write them."""

import re
from collections.abc import Iterator
from dataclasses import replace

from tree_sitter import Node

from viber_gh.jobs.verify.source import syntax
from viber_gh.jobs.verify.source.model import Assertion, Strength
from viber_gh.jobs.verify.source.syntax import FoundTest, Language, field, parts, text

_ASSERTS = re.compile(r"_*assert\w*|raises\w*|warns|deprecated_call|expect\w*|\w*match_lines")
_STRENGTHS = {
    "assertEqual": Strength.EXACT,
    "assertTrue": Strength.LOOSE,
    "assertIsNotNone": Strength.LOOSE,
    "assertIsInstance": Strength.LOOSE,
    "assertGreater": Strength.LOOSE,
    "assertGreaterEqual": Strength.LOOSE,
    "assertLess": Strength.LOOSE,
    "assertLessEqual": Strength.LOOSE,
    "assertNotEqual": Strength.LOOSE,
}
_EXPECTS_AN_ERROR = ("raises", "assertRaises", "assertRaisesRegex")
_ANY_ERROR = ("Exception", "BaseException")
_CATCHES_ASSERTIONS = re.compile(r"except\s*:|except\b[^:]*\b(?:AssertionError|(?:Base)?Exception)\b")
_HOLDS_STATEMENTS = {
    "module",
    "block",
    "class_definition",
    "decorated_definition",
    "if_statement",
    "else_clause",
}


class Python(Language):
    """Python's tests."""

    imports = frozenset(["import_statement", "import_from_statement", "future_import_statement"])
    functions = frozenset(["function_definition"])
    calls = frozenset(["call"])
    blocks = frozenset(["block"])
    skip_mark = r"\b(?:skip(?:if|If|Unless)?|xfail|expectedFailure)\b"
    skip_call = r"skip|xfail|skipTest|SkipTest"

    def tests(self, root: Node) -> Iterator[FoundTest]:
        marks = "\n".join(text(each) for each in parts(root) if text(each).startswith("pytestmark"))
        for node in syntax.walk(root, lambda each: parts(each) if each.type in _HOLDS_STATEMENTS else []):
            if node.type == "function_definition" and text(name := field(node, "name")).startswith("test"):
                around = [*reversed(list(_classes_around(node))), node]
                decorators = "\n".join(text(one) for each in around for one in _decorators(each))
                if not re.search(r"\bfixture\b", decorators):
                    names = tuple(text(field(each, "name")) for each in around)
                    nodes = [*_decorators(node), node]
                    yield FoundTest(names, nodes, name, field(node, "body"), f"{marks}\n{decorators}")

    def assertion(self, node: Node) -> Assertion | None:
        if node.type == "assert_statement" and (condition := next(iter(parts(node)), None)):
            if text(condition) in ("False", "0"):
                return syntax.failure_if_reached(node)
            # A tuple is always true, and is a known slip.
            if syntax.is_always_true(condition) or condition.type == "tuple":
                return None
            return syntax.asserted(node, [condition], *_subject_of(condition))
        if node.type != "call":
            return None
        name, arguments = syntax.last_name(field(node, "function")), parts(field(node, "arguments"))
        if name in ("fail", "AssertionError"):
            return syntax.failure_if_reached(node)
        if not _ASSERTS.fullmatch(name):
            return None
        if name in _EXPECTS_AN_ERROR and arguments:
            says_which = text(arguments[0]) not in _ANY_ERROR or "Regex" in name or "match" in text(node)
            strength = Strength.EXACT if says_which else Strength.LOOSE
            return replace(syntax.asserted(node, [node]), subject=("raises",), strength=strength)
        if name not in _STRENGTHS or not arguments:
            return syntax.asserted(node, [node])
        if syntax.is_constant(*arguments) or (len(arguments) > 1 and syntax.is_same_value(*arguments[:2])):
            return None
        if name == "assertTrue":
            return syntax.asserted(node, [node], *_subject_of(arguments[0]))
        is_a_truth = len(arguments) > 1 and text(arguments[1]) in ("True", "False")
        strength = Strength.OTHER if is_a_truth else _STRENGTHS[name]
        if name == "assertEqual" and len(arguments) > 1 and not _names_a_value(*arguments[:2]):
            strength = Strength.LOOSE
        return syntax.asserted(node, [node], arguments[0], strength)

    def swallowed_part(self, node: Node) -> Node | None:
        if node.type == "with_statement":
            is_suppressed = re.search(
                r"\bsuppress\([^)]*\b(?:AssertionError|Exception)\b", text(parts(node)[0])
            )
            return field(node, "body") if is_suppressed else None
        for handler in parts(node) if node.type == "try_statement" else ():
            said = text(handler)
            if _CATCHES_ASSERTIONS.match(said) and not re.search(r"\b(?:raise|assert\w*|fail)\b", said):
                return field(node, "body")
        return None


def _classes_around(node: Node) -> Iterator[Node]:
    while node.parent:
        node = node.parent
        if node.type == "class_definition":
            yield node


def _decorators(node: Node) -> list[Node]:
    is_decorated = node.parent and node.parent.type == "decorated_definition"
    return [each for each in parts(node.parent) if each.type == "decorator"] if is_decorated else []


def _names_a_value(one: Node, other: Node) -> bool:
    """Tell whether an equality says what the value is, unlike `f(x) == f(x)` and `f(x) == ANY`."""
    is_a_wildcard = "ANY" in (syntax.last_name(one), syntax.last_name(other))
    return not is_a_wildcard and text(one) != text(other)


def _subject_of(condition: Node) -> tuple[Node | None, Strength]:
    operands = parts(condition)
    if condition.type == "call" and text(field(condition, "function")) == "isinstance":
        return next(iter(parts(field(condition, "arguments"))), None), Strength.LOOSE
    if condition.type != "comparison_operator":
        return condition, Strength.LOOSE
    operator = " ".join(text(each) for each in condition.children if not each.is_named)
    if len(operands) != 2 or text(operands[1]) in ("True", "False"):
        return None, Strength.OTHER
    subject = operands[1] if syntax.is_constant(operands[0]) else operands[0]
    if operator == "==":
        return subject, Strength.EXACT if _names_a_value(*operands) else Strength.LOOSE
    return subject, Strength.LOOSE if operator in ("is not", "!=", "<", "<=", ">", ">=") else Strength.OTHER
