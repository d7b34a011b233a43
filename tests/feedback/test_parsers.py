"""Seeded properties of the readers of hunks and trailers, and of following a line."""

import difflib
import random
from datetime import UTC, datetime
from types import SimpleNamespace

from viber_gh.feedback import hunks
from viber_gh.feedback.follow import Diff, by_context
from viber_gh.feedback.keys import Keys
from viber_gh.feedback.text import Text
from viber_gh.feedback.trailers import read_trailers
from viber_gh.git.compare import changes
from viber_gh.github.model import Commit


def edited_files(count):
    """Pairs of files in which every line is unique, so that each line's fate is known."""
    dice = random.Random(1)

    def line():
        return f"    {dice.getrandbits(40):x} = {dice.getrandbits(40):x}()"

    for _ in range(count):
        old = [line() for _ in range(30)]
        new = []
        for each in old:
            new += dice.choices([[each], [], [line(), each]], [8, 1, 1])[0]
        yield old, new


def test_each_line_of_a_hunk_gets_its_number_in_both_files():
    for old, new in edited_files(100):
        diff = list(difflib.unified_diff(old, new, lineterm=""))[2:]
        lines = hunks.parse("\r\n".join([*diff, "\\ No newline at end of file"]))

        assert len(lines) == sum(not line.startswith("@@") for line in diff)
        for line in lines:
            assert line.old is None or old[line.old - 1] == line.text
            assert line.removed or new[line.new - 1] == line.text


def test_a_line_that_survives_is_found_by_the_diff_and_by_its_hunk_and_a_deleted_one_is_not():
    pairs = list(edited_files(60))
    for (old, new), found in zip(pairs, changes(pairs), strict=True):
        text = Text(new)
        for index, line in enumerate(old):
            by_diff = Diff(old, text, found).follow(index)
            by_hunk = by_context(
                {each: old[each] for each in range(max(index - 3, 0), index + 1)}, index, text
            )
            if line in new:
                assert (
                    (by_diff.index, by_diff.found)
                    == (by_hunk.index, by_hunk.found)
                    == (new.index(line), True)
                )
            else:
                assert not by_hunk.found
                assert not by_diff.found or new[by_diff.index] not in old


def keys_of(names, opened_at):
    items = [
        SimpleNamespace(key=key, thread=None, opening=SimpleNamespace(created_at=opened_at)) for key in names
    ]
    return Keys(SimpleNamespace(number=9), items)


def test_a_trailer_names_the_same_items_however_it_is_typed():
    dice = random.Random(1)
    link = "https://github.com/acme/shop/pull/9"
    spellings = {
        "51": ["51", "#51", f"{link}#discussion_r51", f"<{link}/files#r51>", "r51"],
        "comment-51": ["comment-51", "Comment-51", f"{link}#issuecomment-51"],
        "review-7-2": ["review-7-2", "REVIEW-7-2"],
        "review-7": ["review-7", f"{link}#pullrequestreview-7"],
    }
    moment = datetime.now(UTC)
    keys, first = keys_of(spellings, moment), Commit("0" * 40, "Add the cart", moment, moment)
    for _ in range(500):
        named = dice.sample(list(spellings), dice.randrange(1, 4))
        name = dice.choice(["Addresses: ", "addresses:", "ADDRESSES : ", "- Addresses:\t"])
        value = dice.choice([" ", ", ", ";", f"\n{name}"]).join(dice.choice(spellings[key]) for key in named)
        after = dice.choice(["", ".", "\n", "\n\nSigned-off-by: Kim <kim@example.invalid>"])
        commit = Commit(
            "a" * 40, f"Subject\n\nIt addresses: nothing.\n\n{name}{value}{after}", moment, moment
        )

        trailers = read_trailers([first, commit], keys)

        assert (list(trailers.fixes_by_key), trailers.mistakes) == (named, [])
        for [fix] in trailers.fixes_by_key.values():
            assert (fix.subject, fix.explanation) == ("Subject", "It addresses: nothing.")
