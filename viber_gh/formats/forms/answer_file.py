"""Reads a file of answers, in YAML or JSON."""

import json
import re
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from viber_gh.errors import BadInput
from viber_gh.formats.forms.answers import FormAnswers, GivenAnswer, Value
from viber_gh.system import encoding
from viber_gh.text import yamltree
from viber_gh.text.yamltree import Items, Node, Scalar, Skipped, Table

SIZE_LIMIT = 1_000_000
_JSON_DEPTH = 5
_QUOTED_CHARACTERS = 40
_JSON_COMMENT = re.compile(r"^[ \t]*+//.*", re.MULTILINE)
# As copied from a chat.
_FENCED = re.compile(r"\A```\w*\n(.*\n)```\s*\Z", re.DOTALL)
# As pasted from a web page, where YAML needs a plain space.
_NO_BREAK_SPACE = re.compile(r"^(?:[ \xa0]*+-\xa0|[^\s:][^\n:]*+:\xa0|[ \xa0]++)", re.MULTILINE)


@dataclass(frozen=True)
class Cut:
    """Text that YAML leaves out, and that may have been meant as part of an answer."""

    key: str
    text: str
    source: str
    is_set_apart: bool = False
    """Whether a wide gap comes before it, which suggests a real comment."""


@dataclass(frozen=True)
class AnswerFile:
    """The answers in a file, and the comments that YAML dropped from it."""

    given: tuple[GivenAnswer, ...] = ()
    template: str | None = None
    """Its name, if the file is what `forms parse --json` printed."""
    cuts: tuple[Cut, ...] = ()

    def require_whole(self, form: FormAnswers) -> list[str]:
        """Refuse a comment that may be an answer's words. Returns notes on those set apart from them."""
        notes = []
        for cut in self.cuts:
            if not _may_be_meant(cut, form):
                continue
            shown = f"`{cut.text[:_QUOTED_CHARACTERS]}`"
            if cut.is_set_apart:
                notes.append(f"{cut.source}: {shown} is read as a comment.")
            elif cut.key.startswith("#") and cut.text.startswith(cut.key):
                raise BadInput(f"{cut.source}: YAML drops {shown}.", "Put quotes around the key.")
            else:
                raise BadInput(
                    f"{cut.source}: YAML drops {shown} from the answer.",
                    f"Put quotes around the answer, or write it below `{cut.key}: |`. "
                    "If it is a comment, put it on a line above the key.",
                )
        return notes


def _may_be_meant(cut: Cut, form: FormAnswers) -> bool:
    """Tell whether a comment may be part of an answer. Beside a choice, only if an option has its sign."""
    if not (fields := form.fields_named(cut.key)):
        return cut.key.lower() == "title"
    is_key = cut.text.startswith(cut.key)
    return is_key or any(not each.options or cut.text[0] in "".join(each.options) for each in fields)


def read_answers(text: str, name: str) -> AnswerFile:
    """Read answers from JSON or YAML. `name` is used in messages."""
    text = _FENCED.sub(r"\n\1", text)
    skipped: list[Skipped] = []
    if not (document := _json(text)):
        text = _NO_BREAK_SPACE.sub(lambda match: match[0].replace("\xa0", " "), text)
        document = yamltree.load(text, name)
        skipped = list(yamltree.skipped(text))
    if not isinstance(document, Table):
        raise BadInput(f"{name} holds no answers.", "Write one on each line, as `key: answer`.")
    template = None
    if isinstance(wrapped := document.get("answers"), Table) and document.text("template"):
        document, template = wrapped, document.text("template")
    given = []
    for key, node in document.pairs:
        source = f"{name}:{key.line}" if key.line else name
        if not (isinstance(node, Scalar) and node.is_null):
            given.append(GivenAnswer(key.text, _value(node, source), source))
    return AnswerFile(tuple(given), template, tuple(_cuts(document, skipped, name)))


def _cuts(document: Table, skipped: list[Skipped], name: str) -> Iterator[Cut]:
    keys = sorted((key for key, _ in document.pairs), key=lambda key: key.line)
    for each in skipped:
        place = bisect_right(keys, each.line, key=lambda key: key.line)
        source = f"{name}:{each.line}"
        if place and each.column > keys[place - 1].column:
            if not each.follows_closed_value:
                yield Cut(keys[place - 1].text, each.text, source, _is_set_apart(each))
        elif ":" in each.text:
            # A label such as "# of users" makes a comment of its whole line.
            yield Cut(each.text.partition(":")[0], each.text, source)


def _is_set_apart(comment: Skipped) -> bool:
    """Tell whether a gap sets a comment apart from the answer before it."""
    words = comment.line_before.rstrip(" \t")
    gap = comment.line_before[len(words) :]
    # Some people put two spaces after a sentence, and `# 12` may be an issue.
    is_after_word = bool(words) and not words.endswith((":", ".", "!", "?"))
    return is_after_word and gap != " " and bool(re.match(r"# +[^\d ]", comment.text))


def _value(node: Node, source: str) -> Value:
    if isinstance(node, Scalar):
        return "" if node.is_null else node.text
    parts = node.nodes if isinstance(node, Items) else [value for _, value in node.pairs]
    if not all(isinstance(part, Scalar) for part in parts):
        raise BadInput(
            f"{source}: an answer is text, or a list of choices.", "Put quotes around text that holds `: `."
        )
    texts = [str(_value(part, source)) for part in parts]
    if isinstance(node, Items):
        return texts
    return dict(zip((key.text for key, _ in node.pairs), texts, strict=True))


def _json(text: str) -> Node | None:
    """Parse the text if it is JSON. A YAML parser would fail on its tabs and its escaped emoji."""
    with suppress(ValueError, RecursionError):
        text = _JSON_COMMENT.sub("", text)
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
        return Scalar(0, encoding.well_formed(value), False)
    return Scalar(0, json.dumps(value), True)
