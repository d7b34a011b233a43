"""Makes a comment's headline, for the list and for task titles."""

import re
from itertools import dropwhile

from viber_gh.jobs.pr_feedback.reading import phrases
from viber_gh.jobs.pr_feedback.reading.boilerplate import is_banner
from viber_gh.text import escape, markdown

_WIDTH = 72
_COURTESIES = (phrases.Tone.EMPTY, phrases.Tone.FRIENDLY)
_ENOUGH_WORDS = 4
_READ_CHARACTERS = 4000
_SECTION_NAME = re.compile(r"[#*\s]*+(?:Code Review|Pull Request Overview|Summary)[*\s]*+", re.IGNORECASE)
_BADGES = re.compile(r"(?>\[\w[\w -]{0,20}\] *+|[\u2600-\u27bf\U0001f300-\U0001faff]\ufe0f? *+)++(?=[\w`])")
_TITLE_LINE = re.compile(r"#{1,6} .+|(?>\[[^\[\]]*+\] *+)*+\*\*(?>(?!\*\*).)++(?<!:)\*\*")
_DECORATION = re.compile(
    r"\*\*|^[ \t]*+(?:#{1,6}|[-*+]|\d+\.)[ \t]+|</?(?:details|summary|b|p|sub)>", re.MULTILINE
)
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.) (?=\S)")


def headline(text: str, *, by_bot: bool = False) -> str:
    """Return the first sentence or two, without banners and markup, or else a bot's own title."""

    def plain(prose: str) -> str:
        return _DECORATION.sub("", markdown.LINK.sub(r"\1", prose))

    visible = escape.printable(text)[:_READ_CHARACTERS].split("\n")
    text = "\n".join(line for line in visible if not is_banner(line) and not _SECTION_NAME.fullmatch(line))
    text = text.strip("\n") or "\n".join(visible)
    if by_bot and _TITLE_LINE.fullmatch(title := text.partition("\n")[0].strip()):
        text = title
    prose = markdown.edit_prose(text, plain, keep=lambda code: "\n" if "\n" in code else code)
    lines = [line.strip() for line in prose.strip().split("\n")]
    if by_bot and (badges := _BADGES.match(lines[0])):
        lines[0] = lines[0][badges.end() :]
    own = [line for line in lines if not line.startswith(">")]
    paragraphs = "\n".join(own if any(own) else (line.lstrip("> ") for line in lines)).split("\n\n")
    words: list[str] = []
    sentences = [part for paragraph in paragraphs for part in _SENTENCE_END.split(paragraph)]
    for sentence in sentences if by_bot else _after_courtesies(sentences):
        if len(words) < _ENOUGH_WORDS:
            if words and words[-1][-1] not in ".!?:" and sentence.strip():
                words.append("–")
            words += sentence.split()
    if len(words) < _ENOUGH_WORDS and (fence := next(iter(markdown.fences(text)), None)):
        code = next(filter(None, map(str.strip, fence.code.split("\n"))), "")
        opening = " ".join(words) or ("Suggested:" if fence.language == "suggestion" else "Code:")
        return _shorten(f"{opening} {markdown.code_span(code) if code else '(delete the line)'}")
    return _shorten(" ".join(words) or "Comment without words")


def _after_courtesies(sentences: list[str]) -> list[str]:
    """Drop the thanks and praise that come before the point, if there is one."""
    rest = list(dropwhile(lambda each: phrases.tone(each.strip()) in _COURTESIES, sentences))
    return rest or sentences


def _shorten(text: str) -> str:
    if len(text) <= _WIDTH:
        return text
    cut = text[:_WIDTH]
    cut = cut.rpartition(" ")[0] if " " in cut[_WIDTH // 2 :] else cut[:-1]
    shortened = cut.rstrip(" ,;:-") + "…"
    return f"{shortened}`" if cut.count("`") % 2 else shortened  # A code span must be closed.
