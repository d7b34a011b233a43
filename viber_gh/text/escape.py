"""Escapes other people's text: it stays readable, but cannot mention, link, command or hide anything."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from viber_gh.text import markdown
from viber_gh.text.redact import redact

if TYPE_CHECKING:
    from markdown_it.token import Token

_ZERO_WIDTH_SPACE = "\u200b"
# Terminal escapes, the line breaks that only some readers honour, and bidirectional overrides.
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")
_COLOUR = re.compile(r"\x1b\[[\d;]*+m")
_WORKFLOW_COMMAND = re.compile(r"^([^\S\n]*:)(?=:)|(#)(?=#\[)", re.MULTILINE)
# A backslash does not stop GitHub from linking a mention or a reference, but an invisible break does.
_LIVE = re.compile(
    r"@(?=\w)|#(?=\d)|\bGH-(?=\d)|^/(?=\w)|/(?:issues|pull|discussions)/(?=\d)", re.IGNORECASE | re.MULTILINE
)
# Commands and markers are read line by line, and so also inside code.
_COMMAND_LINE = re.compile(r"^/(?=[\w-]++(?:\s|$))|<!--(?= /?viber)", re.MULTILINE)
_PUNCTUATION = re.compile(r"[\\`*\[\]~|$]|(?<![^\W_])_|_(?![^\W_])")
_MARKUP = re.compile(r"[\\`*_\[<&]")
_BLOCK_START = re.compile(r"^(\d{1,9}(?=[.)](?:\s|$))|(?=[#>+=-]))", re.MULTILINE)
_ENTITY_START = re.compile(r"&(?=#?\w+;)")


def _broken(pattern: re.Pattern[str], text: str) -> str:
    """Put an invisible break after each match."""
    return pattern.sub(lambda match: match[0] + _ZERO_WIDTH_SPACE, text)


def uncoloured(text: str) -> str:
    """Remove a terminal's colour codes."""
    return _COLOUR.sub("", text)


def printable(text: str) -> str:
    """Remove secrets and control characters, for a file or a screen."""
    return _CONTROL.sub("\ufffd", redact(markdown.normalise(text)))


def for_terminal(text: str) -> str:
    """Make text printable, also in a workflow's log, which obeys lines such as `::error::`."""
    return _broken(_WORKFLOW_COMMAND, printable(text))


def one_line(text: str) -> str:
    return " ".join(printable(text).split())


def code(text: str, width: int | None = None) -> str:
    """Make a code span of one line."""
    return markdown.code_span(one_line(text)[:width] or " ")


def code_block(text: str, language: str = "") -> str:
    """Make a fenced block, in which no line passes for a slash command or a marker."""
    return markdown.fenced(_broken(_COMMAND_LINE, printable(text)), language)


def unlinked(text: str) -> str:
    """Disable mentions, references and slash commands, for plain-text places such as titles."""
    return _broken(_LIVE, text)


def with_whole_links(text: str) -> str:
    """Undo `unlinked` in URLs, for a file, from which a link to an issue notifies nobody."""
    return re.sub(rf"(?<=\w/){_ZERO_WIDTH_SPACE}(?=\d)", "", text)


def line(text: str) -> str:
    """Make one line of Markdown that keeps the text's words and code spans, and nothing else."""
    if not _MARKUP.search(text := one_line(text)):
        return _literal(text)
    [inline] = markdown.inline_tokens(text)
    return " ".join(_inline(inline.children or []).splitlines())


def cell(text: str) -> str:
    """Make a table's cell, in which a bar must be escaped even inside a code span."""
    return re.sub(r"\\?\|", r"\\|", line(text))


def prose(text: str) -> str:
    """Make Markdown that keeps the text's paragraphs, lists, quotes and code, and nothing else."""
    blocks = []
    quotes = 0
    bullet = ""
    for token in markdown.tokens(printable(text), inline=True):
        if token.tag == "blockquote":
            quotes += token.nesting
        elif token.type == "list_item_open":
            bullet = f"{token.info}. " if token.info else "- "
        elif block := _block(token):
            block = bullet + block if token.type == "inline" else block
            for _ in range(quotes):
                block = markdown.quote(block)
            blocks.append(block)
            bullet = ""
    return "\n\n".join(blocks)


def document(text: str) -> str:
    """Escape a whole file: it keeps its headings, tables and boxes, but no HTML and nothing that notifies."""
    text = markdown.without_comments(printable(text))

    def edit(prose: str) -> str:
        return _ENTITY_START.sub("&amp;", unlinked(prose)).replace("<", "&lt;")

    return markdown.edit_prose(text, edit, keep=lambda code: _broken(_COMMAND_LINE, code))


def _block(token: "Token") -> str:
    match token.type:
        case "inline":
            return _inline(token.children or [])
        case "fence" | "code_block":
            # A live `suggestion` block would offer a commit in our name.
            language = token.info if token.info.isalnum() and token.info.lower() != "suggestion" else ""
            return markdown.fenced(_broken(_COMMAND_LINE, token.content), language)
        case "html_block":
            return _literal("\n".join(each.strip() for each in token.content.splitlines()))
    return ""


def _inline(children: "Sequence[Token]") -> str:
    pieces: list[str] = []
    text = ""
    link_target = ""
    for child in children:
        if child.type == "code_inline":
            # Two spans that touch would merge their backticks.
            pieces += [_literal(text) or (" " if pieces else ""), markdown.code_span(child.content)]
            text = ""
        elif child.type == "link_open":
            link_target = "" if child.markup == "autolink" else f" ({child.attrGet('href')})"
        elif child.type == "link_close":
            text += link_target
        elif child.type == "image":
            text += f"{child.content or 'image'} ({child.attrGet('src')})"
        else:
            text += "\n" if child.tag == "br" else child.content
    return "".join(pieces) + _literal(text)


def _literal(text: str) -> str:
    # Entities were decoded by the parser, and may have spelled a secret, a line break or an escape.
    text = re.sub(r"\n\s*", "\n", printable(text))
    text = _PUNCTUATION.sub(r"\\\g<0>", unlinked(text))
    text = _ENTITY_START.sub("&amp;", text).replace("<", "&lt;")
    return _BLOCK_START.sub(r"\1\\", text)
