"""Finds `/viber` commands in a comment: at the start of a line, and not in a quotation, code or HTML."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from viber_gh import markdown

_COMMAND = re.compile(r"[ \t\xa0]*+/viber(?:-gh)?(?::|(?=\s)|$)(.*)", re.IGNORECASE)
_QUOTING_TAG = re.compile(r"<(/?)(?:blockquote|code|pre|kbd|samp|tt|q)(?=[\s>])", re.IGNORECASE)


@dataclass(frozen=True)
class Command:
    name: str
    words: tuple[str, ...]
    """The rest of its line."""


def _command(line: str) -> Command | None:
    if not (match := _COMMAND.match(line)):
        return None
    name, *words = match[1].replace("`", "").split() or ["help"]
    return Command(name.lower().rstrip(".,:;!?"), tuple(words))


def commands(body: str) -> list[Command]:
    text = markdown.normalise(body).removeprefix("\ufeff")
    return list(dict.fromkeys(_spoken(text))) if "/viber" in text.lower() else []


def _spoken(text: str) -> Iterator[Command]:
    lines = text.split("\n")
    quotes = tags = 0
    for token in markdown.tokens(text, inline=True):
        quotes += token.nesting * (token.tag == "blockquote")
        pieces = []
        for child in token.children or [token]:
            if child.type.startswith("html"):
                for closes in _QUOTING_TAG.findall(child.content):
                    tags = max(tags + (-1 if closes else 1), 0)
            if child.tag == "br":
                pieces.append("\n")
            elif child.type == "code_inline":
                pieces.append(f"`{child.content}`")
            elif child.type == "text" and not quotes and not tags:
                pieces.append(child.content)
        if pieces and token.map:
            # A bullet, a heading sign or a backslash before a command is gone after parsing, but not here.
            typed = {each.name for each in map(_command, lines[slice(*token.map)]) if each}
            parsed = map(_command, "".join(pieces).split("\n"))
            yield from (each for each in parsed if each and each.name in typed)


def is_only_commands(body: str) -> bool:
    """More than one word after a command is somebody saying something."""
    lines = [_command(line) for line in body.split("\n") if line.strip()] if "/" in body[:20] else []
    return bool(lines) and all(command and len(command.words) <= 1 for command in lines)


def without_commands(body: str) -> str:
    lines = ((line, _command(line)) for line in body.split("\n"))
    return "\n".join(" ".join(command.words) if command else line for line, command in lines)
