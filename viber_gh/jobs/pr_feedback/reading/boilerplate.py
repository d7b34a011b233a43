"""Folds away what bots wrap around a finding, and whatever GitHub would not show."""

import html
import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from viber_gh.system import encoding
from viber_gh.text import markdown

SECTION_TAG = re.compile(
    r"<details\b[^<>]*+>(?:[\s>]*+<summary\b[^<>]*+>((?>(?!</?(?:summary|details)\b).)*+)</summary>)?|</details>",
    re.DOTALL | re.IGNORECASE,
)
_TAG = re.compile(r"<[^<>]*+>")
_IMAGE = re.compile(r"!\[([^\[\]]{0,40}?)(?: Badge)?\]\(([^\s()]*+)\)")
_HTML_CODE = re.compile(r"<code>([^<\n]*+)</code>")
_HTML_LAYOUT = {
    re.compile(r"<h\d>"): "\n### ",
    re.compile(r"</?(?:p|div|dl|dd|ul|ol|blockquote|h\d|table|tr)>|<br ?/?>"): "\n",
    re.compile(r"<li>"): "- ",
    re.compile(r"</?(?:li|sub|sup|td|picture)>|<(?:source|a) [^<>]*+>|</a>"): "",
    re.compile(r"&nbsp;"): " ",
    re.compile(r"</?(?:b|strong)>"): "**",
}
_HTML_LINK = re.compile(r"""<a [^<>]*?href="([^"<>#][^"<>]*+)"[^<>]*+>([^<>]*+)</a>""")
_HTML_IMAGE = re.compile(r"""<img(?= )(?:[^<>]*? alt="([^"<>]{0,40})")?[^<>]*+> ?""")
_LABEL = r"(?:\*\*[^*\n]{1,40}\*\*|_[^_\n]{1,40}_|\*[^*\n]{1,40}\*|\[[^\[\]\n]{1,24}\])"
_LABELS = re.compile(rf"(?>{_LABEL}[ |·•/]*+)++")
_TITLE_AFTER_BADGES = re.compile(r"(?>\[[^\[\]]*+\] *+)++\*\*([^*]++)\*\*")
_TITLE = re.compile(r"\s*+(?:\*\*|#{1,6} )")
_RULE_LINE = re.compile(r"[\s>]*+(?:-{3,}|\*{3,})?\s*+")


@dataclass(frozen=True)
class _Rules:
    folded_section: re.Pattern[str]
    fragment: re.Pattern[str]
    line: re.Pattern[str]
    badge_url: re.Pattern[str]
    grade: re.Pattern[str]


@cache
def _rules() -> _Rules:
    table = tomllib.loads(encoding.packaged(Path(__file__).parent / "rules" / "boilerplate.toml"))

    def any_of(key: str, around: str = "{}") -> re.Pattern[str]:
        return re.compile(around.format("|".join(f"(?:{each})" for each in table[key])), re.IGNORECASE)

    return _Rules(
        folded_section=any_of("folded_sections", r"[\Wℹ]*+(?:{})(?: \(\d+\))?\W*"),
        fragment=any_of("fragments"),
        line=any_of("lines", r"(?></?su[bp]>|[^\w\[<\x00])*+(?:{})"),
        badge_url=re.compile(table["badge_urls"]),
        grade=any_of("grades", r"[\W_]*+(?>(?:{})[\W_]*+)++"),
    )


def fold(body: str, *, by_bot: bool) -> str:
    """Return a comment without hidden text and boilerplate. Only a bot's sections and lines are dropped."""
    edit = _fold_bot if by_bot or "auto-generated comment" in body else _fold_person
    return markdown.edit_prose(body, edit).strip("\n").rstrip()


def unfolded_part(body: str) -> str:
    """Return a bot's comment as GitHub first shows it, with every folded section closed."""
    return fold(
        markdown.edit_prose(body, lambda prose: _without_sections(prose, _outer_sections(prose))), by_bot=True
    )


def without_logs(body: str) -> str:
    """Drop the folded sections above a finding's title, in which a bot shows how it got there."""

    def drop(prose: str) -> str:
        logs = []
        position = 0
        for section in _outer_sections(prose):
            above = _fold_bot(prose[position : section.start]).split("\n")
            if not all(is_banner(line) for line in above if line.strip()):
                break
            logs.append(section)
            position = section.stop
        return _without_sections(prose, logs) if logs and _TITLE.match(prose, position) else prose

    return markdown.edit_prose(body, drop) if "<details" in body else body


def is_banner(line: str) -> bool:
    """Whether a line only grades a finding: a row of labels, or one such as "Medium Severity"."""
    line = line.strip()
    if len(line) > 200 or line.startswith(("```", "~~~")):
        return False
    if title := _TITLE_AFTER_BADGES.fullmatch(line):
        return bool(_rules().grade.fullmatch(title[1]))
    if _LABELS.fullmatch(line) and (len(re.findall(_LABEL, line)) > 1 or line[0] in "_["):
        return True
    return bool(_rules().grade.fullmatch(line))


def is_boilerplate_section(summary: str) -> bool:
    return bool(_rules().folded_section.fullmatch(summary[:200]))


def summary_of(section_tag: re.Match[str]) -> str:
    return " ".join(_TAG.sub("", section_tag[1] or "").split())


def _outer_sections(prose: str) -> list[range]:
    sections = []
    depth = start = 0
    for tag in SECTION_TAG.finditer(prose):
        if not tag[0].startswith("</"):
            start = start if depth else tag.start()
            depth += 1
        elif depth:
            depth -= 1
            if not depth:
                sections.append(range(start, tag.end()))
    return sections


def _without_sections(prose: str, sections: Sequence[range]) -> str:
    starts, stops = [0, *(each.stop for each in sections)], [*(each.start for each in sections), len(prose)]
    return "".join(prose[start:stop] for start, stop in zip(starts, stops, strict=True))


def _fold_person(text: str) -> str:
    text = markdown.COMMENT.sub(lambda match: "" if match["unclosed"] is None else match[0], text)
    if "](" in text or "<a " in text:
        text = _IMAGE.sub(_badge_word, _rules().fragment.sub("", text))
    return re.sub(r"\n{3,}", "\n\n", text)


def _fold_bot(text: str) -> str:
    text = _rules().fragment.sub("", _fold_sections(_fold_person(text)))
    text = _HTML_CODE.sub(lambda match: markdown.code_span(html.unescape(match[1])), text)
    text = _HTML_IMAGE.sub(lambda image: f"[{image[1]}] " if image[1] else "", text)
    text = _HTML_LINK.sub(r"[\2](\1)", text)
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
    for tag in SECTION_TAG.finditer(text):
        kept.append(text[position : tag.start()])
        position = tag.end()
        if not tag[0].startswith("</"):
            summary = summary_of(tag)
            open_sections.append((len(kept), is_boilerplate_section(summary)))
            kept.append(f"**{summary}**\n" if summary else "")
        elif open_sections:
            start, is_boilerplate = open_sections.pop()
            # A section that is never closed is kept, since a finding may follow it.
            if is_boilerplate:
                del kept[start:]
    return "".join(kept) + text[position:]
