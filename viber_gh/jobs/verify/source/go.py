"""Finds tests and assertions in Go."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from viber_gh.jobs.verify.source import syntax
from viber_gh.jobs.verify.source.model import Assertion, Strength
from viber_gh.jobs.verify.source.syntax import FoundTest, Language, field, parts, text

_TEST = re.compile(r"(?:Test|Fuzz|Example)(?![a-z]|Main$)")
_FAILS = re.compile(r"(?:Error|Fatal)f?|Fail(?:Now)?")
_TESTING = re.compile(r"t\d?|t[bt]|[bf]|\w+\.(?:t|T\(\))")
_LIBRARIES = {"assert", "require", "is", "qt", "s", "suite"}
_EXACT = {"Equal", "Exactly", "EqualValues", "DeepEqual"}
_LOOSE = {"NotNil", "NotEmpty", "NotZero", "NotEqual", "Greater", "Less", "Positive", "IsType"}


class Go(Language):
    """Go's tests."""

    imports = frozenset(["import_declaration"])
    functions = frozenset(["function_declaration", "method_declaration"])
    calls = frozenset(["call_expression"])
    blocks = frozenset(["block", "statement_list"])
    skip_mark = r"//go:build ignore\b"
    skip_call = r"Skip(?:f|Now)?"

    def tests(self, root: Node) -> Iterator[FoundTest]:
        marks = "\n".join(text(each) for each in root.children if each.type == "comment")
        for node in parts(root):
            if node.type in self.functions and _TEST.match(text(name := field(node, "name"))):
                yield FoundTest((text(name),), [node], name, field(node, "body"), marks)

    def assertion(self, node: Node) -> Assertion | None:
        if node.type != "call_expression":
            return None
        callee, arguments = field(node, "function"), parts(field(node, "arguments"))
        owner, name = text(field(callee, "operand")), syntax.last_name(callee)
        if _TESTING.fullmatch(owner) and _FAILS.fullmatch(name) and (arguments or name != "Error"):
            return syntax.failure_if_reached(node)
        is_given_the_test = bool(arguments and _TESTING.fullmatch(text(arguments[0])))
        if (
            is_given_the_test
            and not owner
            and name.lower().startswith(("assert", "check", "expect", "verify"))
        ):
            return syntax.asserted(node, [node])
        values = arguments[1:] if is_given_the_test else arguments
        if owner.partition(".")[0] not in _LIBRARIES or not (is_given_the_test or name in _EXACT | _LOOSE):
            return (
                syntax.asserted(node, [node])
                if text(callee).startswith(("Expect(", "require.", "assert."))
                else None
            )
        if syntax.is_constant(*values) or (len(values) > 1 and syntax.is_same_value(*values[:2])):
            return None
        if name in _EXACT and len(values) > 1:
            return syntax.asserted(node, [node], values[1], Strength.EXACT)
        return syntax.asserted(node, [node], values[0], Strength.LOOSE if name in _LOOSE else Strength.OTHER)

    def marked_assertions(self, test: FoundTest) -> list[Assertion]:
        """An example asserts what it prints, in a comment at its end."""
        expected = re.search(r"// (?:Unordered o|O)utput:.*", text(test.body), re.DOTALL)
        return [Assertion(tuple(expected[0].split()), "// Output:")] if expected else []
