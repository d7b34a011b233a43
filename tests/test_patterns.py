"""Regular expressions work the same on every supported Python."""

import re
from pathlib import Path

import viber_gh

PIECE = re.compile(
    r"\\.|\[\^?\]?(?:\\.|[^\]\\\n])*\]|(?P<opens>\((?:\?>)?)|(?P<closes>\))(?P<possessive>(?:[*+?]|\{[\d,]*\})\+)?"
)


def plain_possessive_groups(source):
    """List the line of each group that has a possessive quantifier and is not atomic."""
    opened, lines = [], []
    for piece in PIECE.finditer(source):
        if piece["opens"]:
            opened.append(piece["opens"])
        elif piece["closes"] and opened and opened.pop() == "(" and piece["possessive"]:
            lines.append(source.count("\n", 0, piece.start()) + 1)
    return lines


def test_a_possessive_group_is_atomic():
    # Before Python 3.11.5, as in Debian 12, `(?:…)*+` keeps the text that its last, failed round took.
    files = [each for each in Path(viber_gh.__file__).parent.rglob("*") if each.suffix in (".py", ".toml")]
    found = {each.name: plain_possessive_groups(each.read_text("utf-8")) for each in files}

    assert plain_possessive_groups("(?>a[)])*+\n(?:a(b))++") == [2]
    assert {name: lines for name, lines in found.items() if lines} == {}
