import posixpath
import random
from urllib.parse import unquote

import pytest
from markdown_it import MarkdownIt

from viber_gh.jobs.spec.archive import links
from viber_gh.jobs.spec.archive.move import Move

MOVE = Move("open/r (é)", "done/deep/r (é)", is_viber_1=False)
SPELLINGS = ["r%20(é)", "r%20\\(%C3%A9\\)", "r%20%28é%29"]
LINKS = [
    "[a]({})",
    "![a]({} 'title')",
    "[a](\n{})",
    "[![a]({0})]({0})",
    "[a `b`]({})",
    "\n\n[x]: {}\n\n",
    "[a](<{}>)",
]
OTHER = [
    "`",
    "``",
    "\\",
    "\n",
    "\n\n",
    "\n```\n",
    "\n\n    ",
    "\n> ",
    "\n- ",
    "<!--",
    "-->",
    "[",
    "](",
    ")",
    " word ",
    "\r\n",
]


def repaired(text, path="a.md"):
    return links.repaired(
        text.encode(errors="surrogateescape"), path, MOVE.where_now(path)[0], MOVE.where_now
    ).decode(errors="surrogateescape")


def parsed(text, path):
    """Each link's target, and all the rest."""
    targets, rest = [], []
    for block in MarkdownIt().parse(text):
        for token in block.children or [block]:
            if (target := token.attrs.get("href") or token.attrs.get("src")) and target.endswith("#k"):
                targets.append(posixpath.normpath(posixpath.join(posixpath.dirname(path), unquote(target))))
            elif token.type != "image":
                rest.append((token.type, token.content))
    return targets, rest


def test_every_link_follows_the_move_and_nothing_else_changes():
    dice, moved = random.Random(7), 0
    for _ in range(1500):
        path = dice.choice(["a.md", "open/b.md", "open/r (é)/spec.md", "open/r (é)/in/c.md"])
        up = "../" * path.count("/")
        targets = [f"{up}open/{dice.choice(SPELLINGS)}/x.md#k", f"{up}other.md#k", "here.md#k"]
        text = "".join(
            dice.choice(LINKS).format(dice.choice(targets)) + " [x] "
            if dice.random() < 0.4
            else dice.choice(OTHER)
            for _ in range(dice.randint(1, 10))
        )
        new = repaired(text, path)
        before, rest = parsed(text, path)
        assert parsed(new, MOVE.where_now(path)[0]) == ([MOVE.where_now(each)[0] for each in before], rest), (
            text
        )
        moved += new != text
    assert moved > 500


@pytest.mark.parametrize(
    "text",
    [
        '\ufeff[x]: @/a.md?raw=1#b "t"\r\n\udcff',
        "| a |\n|---|\n| [x](@/a.md) |",
        "[^1]: [x](@/a.md)\n\n    And [y](@/b.md)",
        "> - [x](\n>   /@/)",
        "<a\n  HREF='@/a.md'>x</a>\n\n<source srcset=\"@/a.png 1x, @/b.png 2x\"><img src=@/a.png>",
        "[x]: a.md\n[x]: ./@",
        '!!! note\n\n    [x](@)\n\n    === "Tab"\n\n        [x](@)\n\n???+ tip "[x](@)"\n\n\t[x](@)',
        "Term\n\n:   One\n\n    [x](@)\n\n```{note}\n[x](@)\n```",
        '<div class="grid" markdown>\n[x](@)\n</div>',
        "<Tabs>\n  <Tab>\n\n    [x](@)\n\n  </Tab>\n</Tabs>",
    ],
)
def test_other_ways_to_link(text):
    assert repaired(text.replace("@", "open/r%20(é)")) == text.replace("@", "done/deep/r%20(é)")


def test_mdx_has_links_in_components_and_imports_and_none_in_code():
    live = (
        "import A from './@/a.png'\n\n<Note>\n  [x](@)\n</Note>\n\n      [x](@)\n\n[y]: @\n\n"
        "<Card icon={<I/>} to=\"@\" href={'@'} src={require('./@/a.png')} />\n\n"
    )
    code = "<Tab>\n    ```md\n    [x](@)\n    ```\n  `[x](@)` {/* [x](@) */}\n</Tab>".replace(
        "@", "open/r%20(é)"
    )

    new = repaired(live.replace("@", "open/r%20(é)") + code, "a.mdx")

    assert new == live.replace("@", "done/deep/r%20(é)") + code


def test_what_only_looks_like_a_link_stays():
    text = (
        "A <!-- <a href='@'> --> src=\"@\" ](@) \\[x\\](@) [x](https://x.test/@) "
        "[x](@s/a.md) @ `a\n[x](@)`\n\n<pre>\n[x](@)\n</pre>"
        "\n\n!!! note\n\n        [x](@)\n\n    ```\n    [x](@)\n    ```"
    )
    assert repaired(text := text.replace("@", "open/r%20(é)")) == text
