"""Reads a file of answers, in YAML or JSON."""

import json
import re
from contextlib import suppress

from viber_gh import yamltree
from viber_gh.errors import BadInput
from viber_gh.forms.answers import Given, Value
from viber_gh.yamltree import Items, Node, Scalar, Table

SIZE_LIMIT = 1_000_000
_JSON_DEPTH = 5
_FALSE_COMMENT = re.compile(r"\s*+(#(?: ?\d+|\S+))")
# As copied from a chat.
_FENCED = re.compile(r"\A```\w*\n(.*\n)```\s*\Z", re.DOTALL)
# As pasted from a web page, where YAML needs a plain space.
_NO_BREAK_SPACE = re.compile(r"^(?:[ \xa0]*+-\xa0|[^\s:][^\n:]*+:\xa0|[ \xa0]++)", re.MULTILINE)


def read_answers(text: str, name: str) -> tuple[list[Given], str | None]:
    """The answers, and the template's name if the file is what `forms parse --json` printed."""
    text = _FENCED.sub(r"\n\1", text)
    document = _json(text) or yamltree.load(
        _NO_BREAK_SPACE.sub(lambda match: match[0].replace("\xa0", " "), text), name
    )
    if not isinstance(document, Table):
        raise BadInput(f"{name} holds no answers.", "Write one on each line, as `key: answer`.")
    template = None
    if isinstance(wrapped := document.get("answers"), Table) and document.text("template"):
        document, template = wrapped, document.text("template")
    given, lines = [], text.split("\n")
    for key, node in document.pairs:
        source = f"{name}:{key.line}" if key.line else name
        _require_whole(node, lines, source)
        if not (isinstance(node, Scalar) and node.is_null):
            given.append(Given(key.text, _value(node, source), source))
    return given, template


def _require_whole(node: Node, lines: list[str], source: str) -> None:
    """YAML takes ` #12` for a comment, and would drop the rest of the answer without a word."""
    if isinstance(node, Scalar) and node.is_bare and node.line:
        line, column = node.end
        if cut := _FALSE_COMMENT.match("".join(lines[line : line + 1]), column):
            raise BadInput(
                f"{source}: YAML drops the text from `{cut[1]}` on.", "Put quotes around the answer."
            )


def _value(node: Node, source: str) -> Value:
    if isinstance(node, Scalar):
        return "" if node.is_null else node.text
    parts = node.nodes if isinstance(node, Items) else [value for _, value in node.pairs]
    if not all(isinstance(part, Scalar) for part in parts):
        raise BadInput(
            f"{source}: an answer is text, or a list of choices.", "Put quotes around text that holds `: `."
        )
    texts = [str(_value(part, source)) for part in parts]
    return (
        texts
        if isinstance(node, Items)
        else dict(zip((key.text for key, _ in node.pairs), texts, strict=True))
    )


def _json(text: str) -> Node | None:
    """JSON is nearly YAML, but for its tabs and for escaped emoji."""
    with suppress(ValueError, RecursionError):
        return _node(json.loads(text, parse_float=str, parse_int=str, object_pairs_hook=tuple), 0)
    return None


def _node(value: object, depth: int) -> Node:
    if depth > _JSON_DEPTH:
        return Items(0)
    if isinstance(value, tuple):
        return Table(0, [(Scalar(0, key, False), _node(each, depth + 1)) for key, each in value])
    if isinstance(value, list):
        return Items(0, [_node(each, depth + 1) for each in value])
    if isinstance(value, str):
        return Scalar(0, value.encode(errors="replace").decode(), False)
    return Scalar(0, json.dumps(value), True)
