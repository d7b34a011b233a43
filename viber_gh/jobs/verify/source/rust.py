"""Finds tests and assertions in Rust, and parts a file's tests from its other code."""

import re
from collections.abc import Iterator, Sequence

from tree_sitter import Node

from viber_gh.jobs.verify.source import syntax
from viber_gh.jobs.verify.source.model import Assertion, Strength
from viber_gh.jobs.verify.source.syntax import FoundTest, Language, field, parts, text

_TEST = re.compile(r"#\[(?:\w+::)*(?:test|rstest|test_case)\b")
_FOR_TESTS = re.compile(r"#\[cfg\((?:all\()?test\b")
_PRESENT = ((".", "is_some"), (".", "is_ok"))


class Rust(Language):
    """Rust's tests."""

    imports = frozenset(["use_declaration"])
    functions = frozenset(["function_item"])
    calls = frozenset(["call_expression"])
    blocks = frozenset(["block"])
    skip_mark = r"#\[(?:cfg_attr\(.*)?ignore\b"
    skip_call = r"(?!)"

    def tests(self, root: Node) -> Iterator[FoundTest]:
        stack: list[tuple[Node | None, tuple[str, ...]]] = [(root, ())]
        while stack:
            scope, modules = stack.pop()
            for *attributes, item in _items(scope):
                name, marks = field(item, "name"), "\n".join(map(text, attributes))
                if item.type == "mod_item":
                    stack.append((field(item, "body"), (*modules, text(name))))
                elif item.type == "function_item" and _TEST.search(marks):
                    yield FoundTest(
                        (*modules, text(name)), [*attributes, item], name, field(item, "body"), marks
                    )

    def assertion(self, node: Node) -> Assertion | None:
        if node.type != "macro_invocation":
            return None
        name, values = syntax.last_name(field(node, "macro")), _arguments(parts(node)[-1])
        if name in ("panic", "unreachable"):
            return syntax.failure_if_reached(node)
        if "assert" not in name or not values:
            return None
        compared = values[:2] if name.endswith(("_eq", "_ne")) else values[:1]
        sides = [syntax.tokens(*each) for each in compared]
        nodes = [one for each in compared for one in each]
        if syntax.is_constant(*nodes) or (
            len(sides) == 2 and sides[0] == sides[1] and "(" not in text(nodes[-1])
        ):
            return None
        assertion = syntax.asserted(node, [field(node, "macro"), *nodes])
        if name == "assert_eq":
            return Assertion(assertion.tokens, assertion.text, sides[0], Strength.EXACT)
        if sides[0][-2:] in _PRESENT:
            return Assertion(assertion.tokens, assertion.text, sides[0][:-2], Strength.LOOSE)
        return assertion

    def marked_assertions(self, test: FoundTest) -> list[Assertion]:
        return [syntax.asserted(each, [each]) for each in test.nodes[:-1] if "should_panic" in text(each)]


def _items(scope: Node | None) -> Iterator[list[Node]]:
    """Yield each item of a module, after its attributes."""
    pending: list[Node] = []
    for node in parts(scope):
        pending.append(node)
        if node.type != "attribute_item":
            yield pending
            pending = []


def _arguments(token_tree: Node) -> list[Sequence[Node]]:
    arguments: list[list[Node]] = [[]]
    for node in token_tree.children[1:-1]:
        if node.type == ",":
            arguments.append([])
        else:
            arguments[-1].append(node)
    return [each for each in arguments if each]


def parted(root: Node, content: bytes) -> tuple[bytes, bytes]:
    """Split a file into its code and the items that are only compiled for tests."""
    code, tests, start = [], [], 0
    for *attributes, item in _items(root):
        if any(_FOR_TESTS.match(text(each)) or _TEST.match(text(each)) for each in attributes):
            code.append(content[start : attributes[0].start_byte].rstrip())
            tests.append(content[attributes[0].start_byte : item.end_byte])
            start = item.end_byte
    return b"".join([*code, content[start:]]).strip(), b"\n\n".join(tests)
