import random

import pytest

from viber_gh.formats.plans.progress import Progress, UnreadableProgress, dump, parse


@pytest.mark.parametrize(
    "text",
    [
        "# status\n\nprogress: 0/4\ndone: T2 T3 T1\nskipped: T4\n",
        "Done: t2, t3 and t1.\r\n\r\nSKIPPED : T4\r\n",
        "- **done**: T2-T3; T1\n* skipped: none T4\n",
        "done:\n  - T2\n  - T3\ndone: T1 T2\nskipped: [T4]",
    ],
)
def test_progress_reads_the_same_however_it_is_typed(text):
    assert parse(text) == Progress(("T2", "T3", "T1"), ("T4",), ())


def test_words_that_are_not_ids_are_refused_with_their_line():
    with pytest.raises(UnreadableProgress, match="2: `T1 but not T2`"):
        parse("\ndone: T1 but not T2")


def test_what_is_written_reads_back_the_same():
    dice = random.Random(1)
    for _ in range(500):
        ids = [f"T{number}" for number in dice.sample(range(1, 2000), dice.randrange(8))]
        split = dice.randrange(len(ids) + 1)
        others = dice.sample(
            ["decision: T1: done: yes", "closed: qa", "My note", "## Later"], dice.randrange(4)
        )
        progress = Progress(tuple(ids[:split]), tuple(ids[split:]), tuple(others))

        assert parse(dump(progress, 9)) == progress
