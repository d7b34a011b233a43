import random

from viber_gh.git.compare import changes

LINES = [
    "",
    "}",
    "@@ -1 +1 @@",
    "diff --git a/old/0 b/new/0",
    "+plus",
    "caf\udce9",
    *(f"line{n}" for n in range(8)),
]


def test_the_changes_turn_the_old_lines_into_the_new():
    dice = random.Random(1)
    pairs = [
        (dice.choices(LINES, k=dice.randrange(12)), dice.choices(LINES, k=dice.randrange(12)))
        for _ in range(300)
    ]

    for (old, new), found in zip(pairs, changes(pairs), strict=True):
        rebuilt = list(old)
        for change in reversed(found):
            rebuilt[change.old.start : change.old.stop] = new[change.new.start : change.new.stop]
        assert rebuilt == new
