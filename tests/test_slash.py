import random

import pytest

from viber_gh.text.slash import commands

FIRES = [
    "/viber triage",
    "/VIBER Triage.",
    "/viber:triage",
    "/viber-gh\ttriage please",
    "  /viber: triage",
    "Thanks!\r\n/viber triage\r\nBye",
    "> quoted\n\n/viber triage",
    "<!-- note -->\n/viber triage",
    "```\ncode\n```\n/viber triage",
    "Vec<Q> is wrong\n\n/viber triage",
    '<img src="a.png">\n/viber triage',
]
SILENT = [
    "Try /viber triage",
    "/vibers triage",
    "/viber/triage.py failed",
    "`/viber triage`",
    "`a\n/viber triage\nb`",
    "> /viber triage",
    "> quoted\n/viber triage",
    "```\n/viber triage\n```",
    "~~~\n/viber triage\n~~~",
    "    /viber triage",
    "<!-- /viber triage -->",
    "<!--\n\n/viber triage\n\n-->",
    "Hi <!--\n/viber triage\n-->",
    "<pre>\n/viber triage\n</pre>",
    "<blockquote>\n\n/viber triage\n\n</blockquote>",
    "Type <code>\n/viber triage\n</code>",
    "\\/viber triage",
    "<details>\n<!--\n\n/viber triage\n\n-->",
    "- /viber triage",
    "# /viber triage",
]


@pytest.mark.parametrize("body", FIRES + SILENT)
def test_a_command_fires_only_at_the_start_of_a_spoken_line(body):
    assert [each.name for each in commands(body)] == (["triage"] if body in FIRES else [])


def test_whatever_is_quoted_or_fenced_is_silent_and_line_endings_change_nothing():
    dice = random.Random(4)
    for _ in range(300):
        parts = dice.choices(FIRES + SILENT, k=dice.randrange(1, 5))
        body = "\n\n---\n\n".join(parts).replace("\r\n", "\n")

        assert bool(commands(body)) == any(part in FIRES for part in parts), body
        assert commands(body.replace("\n", "\r\n")) == commands(body)
        assert commands("\n".join(f"> {line}" for line in body.split("\n"))) == []
        assert commands(f"`````\n{body}\n`````") == []
