"""Finds `/viber` commands in a comment: at the start of a line, and not in a quotation, code or HTML."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from viber_gh.system import encoding
from viber_gh.text import markdown

_COMMAND = re.compile(r"[ \t\xa0]*+/viber(?:-gh)?(?::|(?=\s)|$)(.*)", re.IGNORECASE)
_QUOTING_TAG = re.compile(r"<(/?)(blockquote|code|pre|kbd|samp|tt|q|script|style)(?=[\s>])", re.IGNORECASE)


@dataclass(frozen=True)
class SlashCommand:
    """A line such as `/viber defer 12`."""

    name: str
    words: tuple[str, ...]
    """The rest of its line."""


def _command(line: str) -> SlashCommand | None:
    if not (match := _COMMAND.match(line)):
        return None
    name, *words = match[1].replace("`", "").split() or ["help"]
    return SlashCommand(name.lower().rstrip(".,:;!?"), tuple(words))


def commands(body: str) -> list[SlashCommand]:
    """Find the commands that a comment gives, each once."""
    text = markdown.normalise(encoding.without_mark(body))
    return list(dict.fromkeys(_spoken(text))) if "/viber" in text.lower() else []


def _spoken(text: str) -> Iterator[SlashCommand]:
    """Yield the commands that are not in a quotation, code or an HTML comment."""
    lines = text.split("\n")
    # `Use <code> tags` and `Vec<Q>` quote nothing.
    paired = {name.lower() for closes, name in _QUOTING_TAG.findall(text) if closes}
    quotes = tags = 0
    in_comment = False
    for token in markdown.tokens(text, inline=True):
        if token.tag == "blockquote":
            quotes += token.nesting
        if in_comment:
            in_comment = "-->" not in token.content
            continue
        pieces = []
        for child in token.children or [token]:
            if child.type.startswith("html"):
                in_comment = any(
                    each["unclosed"] is not None for each in markdown.COMMENT.finditer(child.content)
                )
                # An HTML block runs to the next blank line, so it holds what is typed below a pasted image.
                for line in markdown.COMMENT.sub("", child.content).split("\n"):
                    if child.type == "html_block" and not quotes and not tags:
                        pieces.append(f"{line}\n")
                    for closes, name in _QUOTING_TAG.findall(line):
                        if closes:
                            tags = max(tags - 1, 0)
                        elif name.lower() in paired:
                            tags += 1
            elif child.tag == "br":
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


def without_command_lines(body: str) -> str:
    """Remove the lines that give a command."""
    if not (given := {each.name for each in commands(body)}):
        return body
    lines = ((line, _command(line)) for line in body.split("\n"))
    return "\n".join(line for line, command in lines if not (command and command.name in given)).strip()


def is_only_commands(body: str) -> bool:
    return bool(body) and not without_command_lines(body)


def without_commands(body: str) -> str:
    """Remove `/viber NAME` from each line, and keep the words after it."""
    lines = ((line, _command(line)) for line in body.split("\n"))
    return "\n".join(" ".join(command.words) if command else line for line, command in lines)


def answer_marker(digest: str) -> str:
    """Return the hidden first line of our answer to a slash command."""
    return f"<!-- viber-gh:answer {digest} -->"


def is_answer_marker(line: str) -> bool:
    return bool(re.fullmatch(answer_marker("[0-9a-f]{12}"), line))
