"""Describes an issue as groups of features, such as the words of its title."""

import math
import re
from collections.abc import Mapping, Sequence, Set
from itertools import pairwise

from viber_gh.jobs.triage import words
from viber_gh.jobs.triage.clues import CODE_BLOCK
from viber_gh.text import markdown

Features = Mapping[str, Set[str]]
"""By group. Each group counts for its share, however many features it has."""

_READ_CHARACTERS = 12_000
_PROSE_CHARACTERS = 3_000
_CODE_CHARACTERS = 2_000
_OPENING_WORDS = 50
_LINES = 80
_SHORT_LINE = 120
_URL = re.compile(r"https?://\S+")
_TOKEN = re.compile(r"\d{1,4}\.\d{1,4}|[a-z][a-z0-9]*(?:'t)?|\?")
# Headings, boxes, tables and HTML mostly come from a template.
_TEMPLATE_LINE = re.compile(r"^[ \t]*+(?:#{1,6} |[-*] \[.\]|[|<]|\*\*.*\*\*:?[ \t]*$).*", re.MULTILINE)
_SIGNS = {
    "image": re.compile(r"!\[|<img"),
    "version": re.compile(r"\d\.\d"),
    "trace": re.compile(r'\w\.\w{1,5}(?::|", line )\d'),
    "reference": re.compile(r"#\d\d|/(?:issues|pull)/\d"),
    "permalink": re.compile(r"/blob/"),
    "steps": re.compile(r"^[ \t]*+2[.)] ", re.MULTILINE),
    "code": re.compile(r"```"),
}


def features_of(title: str, body: str) -> Features:
    shown = markdown.COMMENT.sub("", body[:_READ_CHARACTERS])
    prose = _URL.sub("URL", CODE_BLOCK.sub("CODEBLOCK", shown))[:_PROSE_CHARACTERS]
    heading = _tokens(title)
    own = _tokens(_TEMPLATE_LINE.sub("", prose))
    short_lines = [line for line in shown.split("\n") if 0 < len(line.strip()) < _SHORT_LINE]
    return {
        "title": _with_pairs(["^", *heading, "$"]),
        "letters": _letter_runs(title),
        "prose": _with_pairs([*heading, *_tokens(prose)]),
        "own": _with_pairs([*heading, *own]),
        "opening": _with_pairs([*heading, *own][:_OPENING_WORDS]),
        "lines": {" ".join(_tokens(line)) for line in short_lines[:_LINES]},
        "code": set(_tokens(" ".join(CODE_BLOCK.findall(shown))[:_CODE_CHARACTERS])),
        "shape": _shape(title, shown, own),
    }


def _tokens(text: str) -> list[str]:
    """Stem the words. Small words and question marks stay, since they tell a wish from a question."""
    found = _TOKEN.findall(text.lower().replace("’", "'").replace("？", "?"))
    stems = [(words.terms_of[token] or [token])[0] if token.isalpha() else token for token in found]
    return stems if text.isascii() else [*stems, *words.non_latin_terms(text)]


def _with_pairs(tokens: Sequence[str]) -> set[str]:
    return {*tokens, *map(" ".join, pairwise(tokens))}


def _letter_runs(title: str) -> set[str]:
    """Cut a title into runs of letters, which match its tags, its punctuation and words in any language."""
    text = f" {title.lower()} "
    return {text[start : start + length] for length in (2, 3, 4) for start in range(len(text) - length + 1)}


def _shape(title: str, body: str, own: Sequence[str]) -> set[str]:
    shape = {name for name, sign in _SIGNS.items() if sign.search(body)}
    shape.add(f"length {int(math.log2(1 + len(own)))}")
    shape.add(f"questions {min(own.count('?'), 2)}")
    if "?" in title or "？" in title:
        shape.add("question in title")
    return shape
