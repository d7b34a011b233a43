"""A comment's gist, for the list and for task titles."""

import re

from viber_gh import inert, markdown

_WIDTH = 72
_ENOUGH_WORDS = 4
_READ_CHARACTERS = 4000
# A line that only grades or heads the finding: "_Nitpick_ | _Trivial_", "[critical]", "Summary".
_GRADE = re.compile(
    r"(?:_[^_\n]{1,40}_[ |]*)+|\[\w[\w -]{0,20}\]|Code Review|Pull Request Overview|Summary", re.IGNORECASE
)
_DECORATION = re.compile(
    r"\*\*|^[ \t]*+(?:#{1,6}|[-*+]|\d+\.)[ \t]+|</?(?:details|summary|b|p|sub)>", re.MULTILINE
)
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.) (?=\S)")


def headline(text: str) -> str:
    def plain(prose: str) -> str:
        return _DECORATION.sub("", markdown.LINK.sub(r"\1", prose))

    text = inert.printable(text)[:_READ_CHARACTERS]
    prose = markdown.edit_prose(text, plain, keep=lambda code: "\n" if "\n" in code else code)
    lines = [line for line in map(str.strip, prose.split("\n")) if not _GRADE.fullmatch(line)]
    own = [line for line in lines if not line.startswith(">")]
    paragraphs = "\n".join(own if any(own) else (line.lstrip("> ") for line in lines)).split("\n\n")
    words: list[str] = []
    for sentence in (part for paragraph in paragraphs for part in _SENTENCE_END.split(paragraph)):
        if len(words) < _ENOUGH_WORDS:
            words += [] if not words or words[-1][-1] in ".!?:" or not sentence.strip() else ["–"]
            words += sentence.split()
    if len(words) < _ENOUGH_WORDS and (fence := next(iter(markdown.fences(text)), None)):
        code = next(filter(None, map(str.strip, fence.code.split("\n"))), "")
        opening = " ".join(words) or ("Suggested:" if fence.language == "suggestion" else "Code:")
        return _shorten(f"{opening} {markdown.code_span(code) if code else '(delete the line)'}")
    return _shorten(" ".join(words) or "Comment without words")


def _shorten(text: str) -> str:
    if len(text) <= _WIDTH:
        return text
    cut = text[:_WIDTH]
    cut = cut.rpartition(" ")[0] if " " in cut[_WIDTH // 2 :] else cut[:-1]
    return cut.rstrip(" ,;:-") + "…" + "`" * (cut.count("`") % 2)
