"""Folds away what bots wrap around a finding, and whatever GitHub would not show."""

import html
import re
import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from viber_gh import markdown

_SECTION_TAG = re.compile(
    r"<details\b[^<>]*+>(?:[\s>]*+<summary\b[^<>]*+>((?:(?!</?(?:summary|details)\b).)*+)</summary>)?|</details>",
    re.DOTALL | re.IGNORECASE,
)
_TAG = re.compile(r"<[^<>]*+>")
_IMAGE = re.compile(r"!\[([^\[\]]{0,40}?)(?: Badge)?\]\(([^\s()]*+)\)")
_HTML_CODE = re.compile(r"<code>([^<\n]*+)</code>")
_HTML_LAYOUT = {
    re.compile(r"</?(?:p|ul|ol|blockquote|h\d|table|tr)>|<br ?/?>"): "\n",
    re.compile(r"<li>"): "- ",
    re.compile(r"</?(?:li|sub|sup|td)>"): "",
    re.compile(r"</?(?:b|strong)>"): "**",
}
_RULE_LINE = re.compile(r"[\s>]*+(?:-{3,}|\*{3,})?\s*+")


@dataclass(frozen=True)
class _Rules:
    folded_section: re.Pattern[str]
    fragment: re.Pattern[str]
    line: re.Pattern[str]
    badge_url: re.Pattern[str]


@cache
def _rules() -> _Rules:
    table = tomllib.loads((Path(__file__).parent / "rules" / "boilerplate.toml").read_text(encoding="utf-8"))

    def any_of(key: str, around: str = "{}") -> re.Pattern[str]:
        return re.compile(around.format("|".join(f"(?:{each})" for each in table[key])), re.IGNORECASE)

    return _Rules(
        folded_section=any_of("folded_sections", r"[\Wℹ]*+(?:{})(?: \(\d+\))?\W*"),
        fragment=any_of("fragments"),
        line=any_of("lines", r"(?:</?su[bp]>|[^\w\[<\x00])*+(?:{})"),
        badge_url=re.compile(table["badge_urls"]),
    )


def fold(body: str, *, by_bot: bool) -> str:
    """A person's words are all kept: only a bot's sections and lines are judged."""
    edit = _fold_bot if by_bot or "auto-generated comment" in body else _fold_person
    return markdown.edit_prose(body, edit).strip("\n").rstrip()


def _fold_person(text: str) -> str:
    text = markdown.COMMENT.sub(lambda match: "" if match["unclosed"] is None else match[0], text)
    if "](" in text or "<a " in text:
        text = _IMAGE.sub(_badge_word, _rules().fragment.sub("", text))
    return re.sub(r"\n{3,}", "\n\n", text)


def _fold_bot(text: str) -> str:
    text = _rules().fragment.sub("", _fold_sections(_fold_person(text)))
    text = _HTML_CODE.sub(lambda match: markdown.code_span(html.unescape(match[1])), text)
    for tag, replacement in _HTML_LAYOUT.items():
        text = tag.sub(replacement, text)
    kept: list[str] = []
    for line in text.split("\n"):
        if _RULE_LINE.fullmatch(line) or _rules().line.match(line):
            if kept and kept[-1]:
                kept.append("")
        else:
            kept.append(line.rstrip())
    return "\n".join(kept)


def _badge_word(image: re.Match[str]) -> str:
    return f"[{image[1]}]" if _rules().badge_url.search(image[2]) else image[0]


def _fold_sections(text: str) -> str:
    kept: list[str] = []
    # For each open section: where it began in `kept`, and whether it is boilerplate.
    open_sections: list[tuple[int, bool]] = []
    position = 0
    for tag in _SECTION_TAG.finditer(text):
        kept.append(text[position : tag.start()])
        position = tag.end()
        if not tag[0].startswith("</"):
            summary = " ".join(_TAG.sub("", tag[1] or "").split())
            open_sections.append((len(kept), bool(_rules().folded_section.fullmatch(summary[:200]))))
            kept.append(f"**{summary}**\n" if summary else "")
        elif open_sections:
            start, is_boilerplate = open_sections.pop()
            # A section that is never closed is kept, since a finding may follow it.
            if is_boilerplate:
                del kept[start:]
    return "".join(kept) + text[position:]
