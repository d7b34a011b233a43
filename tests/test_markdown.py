"""Seeded properties of the Markdown scanner and of inert text, judged by the CommonMark parser."""

import random
import re

from markdown_it import MarkdownIt

from viber_gh.jobs.pr_feedback.reading.boilerplate import fold
from viber_gh.jobs.pr_feedback.reading.headline import headline
from viber_gh.text import escape, markdown

PIECES = [
    *[
        "\n",
        "\n",
        "\n\n",
        "\r\n",
        " ",
        "    ",
        "word",
        "snake_case",
        "谢谢",
        "`",
        "``",
        "```",
        "~~~",
        "> ",
        "- ",
        "1. ",
        "# ",
    ],
    *[
        "@org/team",
        "&#64;mira",
        "\\@kim",
        "Fixes #1",
        "GH-2",
        "/viber reply",
        "::error::",
        "\x1b[2J",
        "&#27;",
        "&#10;",
        "\0",
    ],
    *[
        "<details>",
        "</details>",
        "<summary>",
        "<img src=x>",
        "<!--",
        "-->",
        "<!-- viber:pr-feedback 1 -->",
        "\\",
        "*",
        "_",
    ],
    *[
        "[a](https://example.invalid)",
        "![b](c)",
        "[d]: e",
        "<https://example.invalid/a/b/issues/3>",
        "===",
        "suggestion",
        "|",
    ],
]
PARSER = MarkdownIt("commonmark")


def texts(count=1500):
    dice = random.Random(1)
    return ["".join(dice.choices(PIECES, k=dice.randrange(1, 14))) for _ in range(count)]


def walk(tokens):
    for token in tokens:
        yield token
        yield from walk(token.children or [])


def assert_inert(text, source):
    assert "\x1b" not in text, source
    for token in walk(PARSER.parse(text)):
        assert token.type not in ("html_block", "html_inline", "image", "link_open", "heading_open"), source
        assert token.info != "suggestion", source
        if token.type == "text":
            assert not re.search(r"@\w|#\d|\bGH-\d|^/\w|/issues/\d", token.content), source


def test_nothing_in_quoted_prose_comes_alive_or_swallows_what_follows():
    for text in texts():
        quoted = markdown.quote(escape.prose(text))

        assert_inert(quoted, text)
        assert PARSER.render(f"{quoted}\n\nafter").endswith("<p>after</p>\n"), text


def test_nothing_in_a_quoted_line_comes_alive():
    for text in texts():
        line = escape.line(text)

        assert "\n" not in line, text
        assert_inert(line, text)


def test_plain_words_and_code_pass_unchanged():
    text = "Use snake_case here, as in `a<b> @c`. It's 50% (or more) faster & safer!"

    assert escape.line(text) == escape.prose(text) == text


def test_blocks_and_untouched_prose_give_the_text_back():
    for text in map(markdown.normalise, texts()):
        assert "\n".join(markdown.blocks(text)) == text
        assert markdown.edit_prose(text, str) == text


def test_any_code_survives_a_fence_and_a_span():
    for text in map(markdown.normalise, texts()):
        [fence] = markdown.fences(markdown.fenced(text + "\n"))
        assert fence.code == text + "\n"
        if text.strip():
            [span] = PARSER.parseInline(markdown.code_span(text))[0].children
            assert span.content.split() == text.split()


def test_folding_keeps_a_finding_that_stands_before_any_markup():
    for text in map(markdown.normalise, texts()):
        for by_bot in (False, True):
            folded = fold(f"The lock is never released.\n\n{text}", by_bot=by_bot)

            assert "\0" not in folded
            assert headline(folded) == "The lock is never released.", text
