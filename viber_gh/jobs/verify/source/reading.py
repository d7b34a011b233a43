"""Reads a source file's tests, with the parser for its language."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence, Set
from dataclasses import replace
from functools import cache
from importlib import import_module

import tree_sitter
from tree_sitter import Node

from viber_gh.jobs.verify.source import rust, syntax
from viber_gh.jobs.verify.source.go import Go
from viber_gh.jobs.verify.source.javascript import JavaScript
from viber_gh.jobs.verify.source.model import Assertion, Definition, SourceFile
from viber_gh.jobs.verify.source.python import Python
from viber_gh.jobs.verify.source.syntax import FoundTest, Language, field, parts, text

_TSX = (JavaScript(), "tree_sitter_typescript", "language_tsx")
# `<T>value` is a cast in a .ts file, and a tag in the others.
_TYPESCRIPT = (JavaScript(), "tree_sitter_typescript", "language_typescript")
_LANGUAGES: dict[str, tuple[Language, str, str]] = {
    ".py": (Python(), "tree_sitter_python", "language"),
    ".go": (Go(), "tree_sitter_go", "language"),
    ".rs": (rust.Rust(), "tree_sitter_rust", "language"),
    **dict.fromkeys([".js", ".jsx", ".mjs", ".cjs", ".tsx"], _TSX),
    **dict.fromkeys([".ts", ".mts", ".cts"], _TYPESCRIPT),
}
_LOOPS = ("for_statement", "for_in_statement")
_ENDS_A_BLOCK = ("return_statement", "return_expression")


def can_read(path: str) -> bool:
    return posixpath.splitext(path)[1] in _LANGUAGES


@cache
def _grammar(module: str, function: str) -> tree_sitter.Language:
    return tree_sitter.Language(getattr(import_module(module), function)())


def parse(path: str, content: bytes) -> Node:
    _, module, function = _LANGUAGES[posixpath.splitext(path)[1]]
    return tree_sitter.Parser(_grammar(module, function)).parse(content).root_node


def code_and_tests(path: str, content: bytes) -> tuple[bytes, bytes]:
    """Split a source file into its code and the tests inside it, which only Rust has."""
    if not path.endswith(".rs"):
        return content, b""
    return rust.parted(parse(path, content), content)


def read(path: str, content: bytes, helpers: Collection[str] = ()) -> SourceFile:
    """Read a file. `helpers` names the functions of other files that assert something."""
    language, root = _LANGUAGES[posixpath.splitext(path)[1]][0], parse(path, content)
    tests = list(language.tests(root))
    in_tests = {node.id for test in tests for node in test.nodes}
    helper_calls, asserting = _helpers(language, root, in_tests)
    own_helpers = _with_their_callers(asserting, helper_calls)
    all_helpers = own_helpers.union(helpers)
    definitions: dict[tuple[str, ...], Definition] = {}
    for test in tests:
        definition = _definition(language, path, test, all_helpers)
        # In Python a second function of a name replaces the first. Elsewhere both run.
        if (first := definitions.get(test.names)) and not path.endswith(".py"):
            definition = _joined(first, definition)
        definitions[test.names] = definition
    rest = syntax.tokens(root, leaving_out=lambda node: node.id in in_tests or node.type in language.imports)
    return SourceFile(definitions, rest, own_helpers, helper_calls)


def _joined(first: Definition, second: Definition) -> Definition:
    return replace(
        first,
        tokens=first.tokens + second.tokens,
        words=first.words | second.words,
        assertions=first.assertions + second.assertions,
        calls=first.calls | second.calls,
        skips=first.skips + second.skips,
    )


def _definition(language: Language, path: str, test: FoundTest, helpers: Collection[str]) -> Definition:
    leaves = [leaf for node in test.nodes for leaf in syntax.leaves(node, lambda each: each == test.name)]
    reached = list(_reached(language, test.body))
    calls = [_callee(node) for node in reached if node.type in language.calls]
    above = test.nodes[0].prev_sibling or (test.nodes[0].parent or test.nodes[0]).prev_sibling
    comment = text(above) if above and "comment" in above.type else ""
    return Definition(
        path=path,
        names=test.names,
        line=test.nodes[-1].start_point.row + 1,
        tokens=syntax.tokens(*leaves),
        words=frozenset(syntax.token(leaf) for leaf in leaves if syntax.is_word(leaf)),
        assertions=(*language.marked_assertions(test), *_assertions(language, reached, helpers)),
        calls=frozenset(calls),
        skips=len(re.findall(language.skip_mark, test.marks))
        + sum(bool(re.fullmatch(language.skip_call, name)) for name in calls),
        text="\n".join([comment, *map(text, test.nodes)]).strip(),
    )


def _callee(call: Node) -> str:
    return syntax.last_name(field(call, "function"))


def _assertions(language: Language, nodes: Sequence[Node], helpers: Collection[str]) -> Iterator[Assertion]:
    for node in nodes:
        if assertion := language.assertion(node):
            yield assertion
        elif node.type in language.calls and _callee(node) in helpers:
            yield syntax.asserted(node, [node])


def _reached(language: Language, body: Node | None) -> Iterator[Node]:
    """Yield the nodes of a body that can run, and whose failure would not be ignored."""

    def children(node: Node) -> list[Node]:
        found = parts(node)
        if node.type in language.blocks:
            ends = (at for at, each in enumerate(found) if _returns(each))
            return found[: next(ends, len(found)) + 1]
        dead = _never_entered(node) or language.swallowed_part(node)
        return [each for each in found if each != dead]

    return syntax.walk(body, children) if body else iter(())


def _never_entered(node: Node) -> Node | None:
    """Return the body of a branch whose condition is false, or of a loop over nothing."""
    if syntax.tokens(field(node, "condition")) in (("False",), ("false",), ("0",)):
        return field(node, "consequence")
    if node.type in _LOOPS and text(field(node, "right")) in ("[]", "()"):
        return field(node, "body")
    return None


def _returns(statement: Node) -> bool:
    first = next(iter(parts(statement)), statement) if statement.type == "expression_statement" else statement
    return first.type in _ENDS_A_BLOCK


def _helpers(
    language: Language, root: Node, in_tests: Collection[int]
) -> tuple[dict[str, set[str]], set[str]]:
    """Return what each function that is no test calls, and the names of those with an assertion."""
    calls: dict[str, set[str]] = {}
    asserting = set()

    def children(node: Node) -> list[Node]:
        return [] if node.id in in_tests or node.type in language.functions else parts(node)

    for node in syntax.walk(root, children):
        body = field(field(node, "value") or node, "body") if node.type in language.functions else None
        if body and node.id not in in_tests:
            name = text(field(node, "name"))
            called = calls.setdefault(name, set())
            for each in _reached(language, body):
                if language.assertion(each):
                    asserting.add(name)
                elif each.type in language.calls:
                    called.add(_callee(each))
    return calls, asserting


def _with_their_callers(names: Collection[str], calls: Mapping[str, Set[str]]) -> frozenset[str]:
    """Add the functions that call one of the names, themselves or through others."""
    callers = defaultdict(list)
    for caller, called in calls.items():
        for name in called:
            callers[name].append(caller)
    found, waiting = set(), list(names)
    while waiting:
        found.add(name := waiting.pop())
        waiting += callers.pop(name, ())
    return frozenset(found)
