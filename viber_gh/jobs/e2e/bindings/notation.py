"""Writes an operation as one line that a reviewer can read, and reads it back. The line is never run.

An example is `fill(get_by_label("Name", exact=True), "Ada")`.
"""

import ast
import re
from collections.abc import Sequence

from viber_gh.jobs.e2e.bindings.operations import Operation, Refusal, verb_named
from viber_gh.jobs.e2e.code.literals import string
from viber_gh.jobs.e2e.program import PAGE, PROPERTIES, Call, Chain, Do, Expect, Pattern, Statement

_LONGEST_LINE = 25_000
_TEXT = (str, Pattern)
# The type of each call's one argument, and of its options.
_CALLS: dict[str, tuple[tuple[type, ...], dict[str, tuple[type, ...]]]] = {
    "get_by_role": ((str,), {"name": _TEXT, "exact": (bool,), "level": (int,)}),
    "get_by_label": (_TEXT, {"exact": (bool,)}),
    "get_by_placeholder": (_TEXT, {"exact": (bool,)}),
    "get_by_text": (_TEXT, {"exact": (bool,)}),
    "get_by_test_id": ((str,), {}),
    "locator": ((str,), {}),
    "nth": ((int,), {}),
    "shown": ((str,), {"match": (str,)}),
    "filter": ((), {"has": (Chain,), "has_text": _TEXT, "visible": (bool,)}),
}
_PROPERTIES = ("first", "last", "content_frame")


def written(operation: Operation) -> str:
    return f"{operation.verb.name}({', '.join(map(_written, (*operation.targets, *operation.values)))})"


def written_chain(chain: Chain) -> str:
    parts = []
    for call in chain.calls:
        arguments = [
            *map(_written, call.arguments),
            *(f"{name}={_written(each)}" for name, each in call.options),
        ]
        parts.append(call.name if call.name in PROPERTIES else f"{call.name}({', '.join(arguments)})")
    return ".".join(parts)


def brief(action: Chain) -> str:
    """Word an action of a test in short, by its method and the last texts in its locator."""
    *locator, method = action.calls
    names = _names_in(locator)
    given = [each for each in (*method.arguments, *dict(method.options).values()) if isinstance(each, str)]
    return " ".join([method.name, *(string(each[:60]) for each in (*names[-2:], *given))])


def summary(statement: Statement) -> str:
    """Word a user's action or a check in short. Any other statement gives an empty text."""
    if isinstance(statement, Expect):
        matcher = ("not_" if statement.negated else "") + statement.matcher
        return brief(statement.subject.then(matcher, *map(_plain, statement.arguments)))
    return brief(statement.chain) if isinstance(statement, Do) and statement.is_a_users else ""


def _plain(value: object) -> str:
    return value.source if isinstance(value, Pattern) else str(value)


def _names_in(calls: Sequence[Call]) -> list[str]:
    names: list[str] = []
    for call in calls:
        options = dict(call.options)
        if isinstance(inner := options.get("has"), Chain):
            names[-1:] = _names_in(inner.calls)
        elif isinstance(name := options.get("name") or next(iter(call.arguments), None), str | Pattern):
            names.append(_plain(name) + (" (checked)" if options.get("checked") else ""))
    return names


def _written(value: object) -> str:
    match value:
        case Chain():
            return written_chain(value)
        case Pattern(source):
            return f"pattern({string(source)})"
        case str():
            return string(value)
    return repr(value)


def read(line: str) -> Operation:
    """Read what `written` gives. Anything but the known calls and plain values is refused."""
    try:
        node = ast.parse(line[:_LONGEST_LINE].strip(), mode="eval").body
        if not (isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and not node.keywords):
            raise Refusal("It is not one call.")
        verb, arguments = verb_named(node.func.id), list(map(_value, node.args))
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        raise Refusal("It is not one call.") from error
    targets = tuple(each for each in arguments if isinstance(each, Chain))
    values = tuple(str(each) for each in arguments[len(targets) :] if isinstance(each, str | int))
    if verb.kind == "word" or len(targets) + len(values) < len(arguments):
        raise Refusal(f"`{verb.name}` cannot be saved like that.")
    verb.check(len(targets), values)
    return Operation(verb, targets, values)


def _value(node: ast.expr) -> object:
    match node:
        case ast.Constant(str() | int() as value):
            return value
        case ast.Call(ast.Name("pattern"), [ast.Constant(str() as source)], []):
            return _pattern(source)
    return _chain(node)


def _pattern(source: str) -> Pattern:
    """Accept only a pattern that can be written into a test without ending its literal."""
    try:
        re.compile(source)
    except re.error as error:
        raise Refusal(f"A pattern is wrong: {error}.") from error
    if not source.isprintable() or re.search(r"(?<!\\)(?:\\\\)*\\/", source):
        raise Refusal("A pattern may have no control character, and no backslash before a slash.")
    return Pattern(source)


def _chain(node: ast.expr) -> Chain:
    match node:
        case ast.Attribute(receiver, name) if name in _PROPERTIES:
            return _chain(receiver).then(name)
        case ast.Call(ast.Name(name)) if name in _CALLS:
            return _call(PAGE, name, node)
        case ast.Call(ast.Attribute(receiver, name)) if name in _CALLS:
            return _call(_chain(receiver), name, node)
    raise Refusal(f"A locator may use only {', '.join([*_CALLS, *_PROPERTIES])}.")


def _call(receiver: Chain, name: str, node: ast.Call) -> Chain:
    types, option_types = _CALLS[name]
    arguments = list(map(_value, node.args))
    options = {each.arg or "": _value(each.value) for each in node.keywords}
    is_right = len(arguments) == len(types[:1]) and all(isinstance(each, types) for each in arguments)
    if not is_right or not all(isinstance(each, option_types.get(key, ())) for key, each in options.items()):
        raise Refusal(f"`{name}` does not take those arguments.")
    return receiver.then(name, *arguments, **options)
