"""Finds tests and assertions in JavaScript and TypeScript, as Jest, Vitest, Mocha and Node write them."""

import re
from collections.abc import Iterator, Sequence

from tree_sitter import Node

from viber_gh.jobs.verify.source import syntax
from viber_gh.jobs.verify.source.model import ANY_TEXT, Assertion, Strength
from viber_gh.jobs.verify.source.syntax import FoundTest, Language, field, parts, text

_TESTS = {"it", "test", "specify", "xit", "xtest", "fit"}
_GROUPS = {"describe", "suite", "context", "xdescribe", "fdescribe"}
_MODIFIERS = {"skip", "only", "each", "for", "todo", "fails", "failing", "fixme", "skipIf", "runIf"}
_MODIFIERS |= {"concurrent", "sequential", "serial", "parallel", "describe"}
_CALLBACKS = {"arrow_function", "function_expression", "function"}
_PLACEHOLDER = re.compile(r"%[psdifjoO#$]|\$[\w.#]+")
_ESCAPE = re.compile(r"\\(.)")
_EXACT = {"toBe", "toEqual", "toStrictEqual", "equal", "eql", "strictEqual", "deepEqual", "deepStrictEqual"}
_THROWS = {"toThrow", "toThrowError", "throws"}
_LOOSE = re.compile(
    r"toBe(?:Defined|Truthy|InstanceOf|TypeOf|(?:Greater|Less)Than(?:OrEqual)?)|ok|assert|exists?"
)
_AVA = re.compile(r"is|not|true|false|truthy|falsy|ok|like|\w*[eE]qual|throws\w*|notThrows\w*|regex|snapshot")


class JavaScript(Language):
    """The tests of JavaScript and TypeScript."""

    imports = frozenset(["import_statement"])
    functions = frozenset(["function_declaration", "variable_declarator"])
    calls = frozenset(["call_expression"])
    blocks = frozenset(["statement_block"])
    skip_mark = (
        r"\bx(?:it|test|describe)\b|\.(?:skip|skipIf|runIf|todo|fixme|fails|failing)\b|\bskip: *(?!false)"
    )
    skip_call = r"skip|pending"

    def tests(self, root: Node) -> Iterator[FoundTest]:
        stack: list[tuple[Node, tuple[str, ...], str]] = [(root, (), "")]
        while stack:
            node, groups, marks = stack.pop()
            chain = _chain(field(node, "function")) if node.type == "call_expression" else []
            arguments = parts(field(node, "arguments"))
            if chain and chain[0] in _TESTS | _GROUPS and _MODIFIERS.issuperset(chain[1:]) and arguments:
                body = next((field(each, "body") for each in arguments if each.type in _CALLBACKS), None)
                groups += (_title(arguments[0], has_placeholders=bool({"each", "for"} & set(chain))),)
                options = (text(each) for each in arguments[1:] if each.type == "object")
                marks = "\n".join([marks, ".".join(chain), *options])
                if not _GROUPS.intersection(chain):
                    if len(arguments) > 1 or arguments[0].type == "string":
                        yield FoundTest(groups, [node], arguments[0], body or node, marks)
                    continue
                stack += [(body, groups, marks)] if body else []
            else:
                stack += ((each, groups, marks) for each in reversed(parts(node)))

    def assertion(self, node: Node) -> Assertion | None:
        if node.type == "throw_statement":
            return syntax.failure_if_reached(node)
        if node.type not in ("call_expression", "member_expression") or _is_inside_a_chain(node):
            return None
        chain, calls = _chain(node), _calls_of(node)
        if not chain or not calls:
            return None
        first, last = parts(field(calls[-1], "arguments")), parts(field(calls[0], "arguments"))
        if chain[-1] in ("fail", "unreachable"):
            return syntax.failure_if_reached(node)
        if chain[0] in ("expect", "expectTypeOf"):
            # `expect(x)` alone checks nothing, and `expect.any(String)` is only a value.
            is_a_value = len(calls) == 1 and field(node, "function") and len(chain) == 2
            if len(chain) == 1 or is_a_value:
                return None
            return _compared(node, chain, [*first[:1], *(last if len(calls) > 1 else ())])
        if chain[0].startswith(("assert", "expect")) or (chain[0] == "t" and _AVA.fullmatch(chain[-1])):
            return _compared(node, chain, last)
        return syntax.asserted(node, [node]) if {"should", "expect"} & set(chain) else None

    def swallowed_part(self, node: Node) -> Node | None:
        handler = field(node, "handler") if node.type == "try_statement" else None
        if handler and not re.search(r"\b(?:throw|expect|assert|fail|done|reject)\b", text(handler)):
            return field(node, "body")
        return None


def _links(node: Node | None) -> Iterator[Node]:
    """Yield the calls and members of a chain such as `expect(a).not.toBe(b)`, from its end to its start."""
    while node:
        yield node
        inner = {"call_expression": "function", "member_expression": "object"}.get(node.type)
        node = field(node, inner) if inner else None


def _chain(node: Node | None) -> list[str]:
    names = (syntax.last_name(each) for each in _links(node) if each.type != "call_expression")
    return list(names)[::-1]


def _calls_of(node: Node) -> list[Node]:
    return [each for each in _links(node) if each.type == "call_expression"]


def _is_inside_a_chain(node: Node) -> bool:
    return node in (field(node.parent, "function"), field(node.parent, "object"))


def _compared(node: Node, chain: Sequence[str], values: Sequence[Node]) -> Assertion | None:
    if values and (syntax.is_constant(*values) or (len(values) > 1 and syntax.is_same_value(*values[:2]))):
        return None
    return syntax.asserted(node, [node], next(iter(values), None), _strength(chain, values))


def _strength(chain: Sequence[str], values: Sequence[Node]) -> Strength:
    if chain[-1] in _THROWS:
        # That nothing is thrown is the opposite of a thrown error, and no looser form of it.
        if "not" in chain:
            return Strength.OTHER
        return Strength.EXACT if len(values) > 1 else Strength.LOOSE
    if _LOOSE.fullmatch(chain[-1]) or "not" in chain:
        return Strength.LOOSE
    if chain[-1] not in _EXACT or len(values) < 2 or text(values[1]) in ("true", "false"):
        return Strength.OTHER
    actual, expected = map(text, values[:2])
    return Strength.LOOSE if expected == actual or expected.startswith("expect.any") else Strength.EXACT


def _title(node: Node, *, has_placeholders: bool) -> str:
    if node.type not in ("string", "template_string"):
        return ANY_TEXT
    pieces = []
    for part in node.named_children:
        if part.type == "template_substitution" or (
            part.type == "escape_sequence" and text(part)[1].isalnum()
        ):
            pieces.append(ANY_TEXT)
        else:
            pieces.append(_ESCAPE.sub(r"\1", text(part)) if part.type == "escape_sequence" else text(part))
    return _PLACEHOLDER.sub(ANY_TEXT, "".join(pieces)) if has_placeholders else "".join(pieces)
