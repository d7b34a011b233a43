"""Seeded properties of the readers of hunks, trailers, findings and records, and of following a line."""

import difflib
import random
from datetime import UTC, datetime
from types import SimpleNamespace

from viber_gh.git.compare import changes
from viber_gh.github.model import WORKFLOWS, Commit
from viber_gh.jobs.pr_feedback.drafting.trailers import fixes_in, read_trailers
from viber_gh.jobs.pr_feedback.locating import hunks
from viber_gh.jobs.pr_feedback.locating.follow import Diff, by_context
from viber_gh.jobs.pr_feedback.locating.lines import IndexedLines
from viber_gh.jobs.pr_feedback.reading import bot_findings
from viber_gh.jobs.pr_feedback.reading.keys import ItemKeys
from viber_gh.jobs.pr_feedback.reading.list_record import Dismissal, ListRecord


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
        text = IndexedLines(new)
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
    return ItemKeys(SimpleNamespace(number=9), items)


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


def test_each_message_in_a_squash_keeps_its_words_and_loses_its_fixup_line():
    dice, moment = random.Random(1), datetime.now(UTC)
    keys = keys_of([f"review-{number}" for number in range(5)], moment)
    for _ in range(300):
        numbers = dice.sample(range(5), dice.randrange(1, 5))
        openings = ["", "fixup! Add the cart\n\n", "squash! fixup! Add the cart\n\n"]
        messages = (
            f"{dice.choice(openings)}Subject {n}\n\nBody {n}.\n\nAddresses: review-{n}" for n in numbers
        )

        fixes = fixes_in(Commit("a" * 40, "\n\n".join(messages), moment, moment), keys)

        assert {key: (fix.subject, fix.explanation) for key, fix in fixes.items()} == {
            f"review-{n}": (f"Subject {n}", f"Body {n}.") for n in numbers
        }


def test_a_bots_findings_are_found_however_their_places_are_written_and_folded():
    dice = random.Random(1)
    places = [
        "**{}:{}**\n",
        "`{}:{}`\n\n",
        "- `{}` line {}: ",
        "### {}#L{}\n",
        "1. [{}:{}](https://x.invalid) - ",
    ]
    for _ in range(300):
        expected = [(f"src/part{n}.py", dice.randrange(1, 999)) for n in range(dice.randrange(1, 5))]
        findings = [f"{dice.choice(places).format(*each)}This leaks {each[0][4:-3]}." for each in expected]
        if dice.random() < 0.5:
            findings[0] += "\n\n```\nother.py:3 is only code\n```"
        body = "\n\n".join(findings)
        for _ in range(dice.randrange(3)):
            body = f"<details>\n<summary>Findings ({len(expected)})</summary>\n\n{body}\n\n</details>"

        found = bot_findings.split(f"## Overview\n\nIt adds a cart.\n\n{body}").findings

        assert [(each.path, each.lines.start) for each in found] == expected
        assert all(each.text.count("This leaks") == 1 and each.path[4:-3] in each.text for each in found)


def test_the_lists_record_reads_back_what_it_wrote_and_at_its_limit_keeps_the_dismissals():
    dice = random.Random(1)
    for size in (0, 1, 20, 2_000):
        record = ListRecord(
            {
                f"review-{n}-2": Dismissal(f"user-{n}_x", f"{dice.getrandbits(32):x}")
                for n in range(size // 10)
            },
            {str(n): {f"{dice.getrandbits(40):010x}": f"{dice.getrandbits(31):x}"} for n in range(size)},
        )
        body = f"<!-- viber-gh:feedback -->\n<!-- viber-gh:feedback-note {record.dump()} -->"
        comment = SimpleNamespace(author=WORKFLOWS, body=body)

        read = ListRecord.of(SimpleNamespace(conversation=[comment], viewer=WORKFLOWS))

        assert read.dismissed == record.dismissed
        assert list(read.sent.items()) == list(record.sent.items())[: len(read.sent)]
        assert (len(read.sent) == size) == (size < 2_000)
