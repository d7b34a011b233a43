"""Reads the title and header of a plan or a spec, without a full parse, since an archive has thousands."""

import re

from viber_gh.config.conventions import settings
from viber_gh.text import markdown

_FRONT_MATTER = re.compile(r"\s*+---[ \t]*+\n(?=[\w-]++[ \t]*+:)(.*?\n)---[ \t]*+(?:\n|\Z)", re.DOTALL)
_TITLE = re.compile(r"^# ++(.*[^\s#])", re.MULTILINE)
_LABEL = re.compile(r"^[-*+ ]*+([\w-]++)\**+:\**+", re.MULTILINE)
_KIND = re.compile(r"^(?:plan|spec(?:ification)?|outcome) ?: *", re.IGNORECASE)


def split(text: str) -> tuple[str, str]:
    """Split the text into its front matter and the rest, whose lines keep their numbers."""
    match = _FRONT_MATTER.match(text)
    return (match[1], "\n" * match[0].count("\n") + text[match.end() :]) if match else ("", text)


def header_of(text: str) -> dict[str, str]:
    """Read the header, which is front matter or lines such as `Issue:` under the title."""
    front, rest = split(text)
    lines = front + _LABEL.sub(r"\1:", rest.partition("## ")[0])
    # To YAML, `issue: #4` is a comment.
    found = settings(re.sub(r"(?<=:)[ \t]++#(?=\d)", " ", lines))
    return {keys[0]: value for keys, value in found.items() if len(keys) == 1}


def title_of(text: str) -> str:
    text = split(text)[1]
    if (match := _TITLE.search(text)) and not re.search("```|~~~|<!--", text[: match.start()]):
        title = match[1]
    else:
        title = next((each.text for each in markdown.headings(text) if each.level == 1), "") if text else ""
    return " ".join(_KIND.sub("", title, count=1).split())
