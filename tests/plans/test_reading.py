import random
import re
from dataclasses import replace

import pytest

from tests.spec.samples import NEW_PLAN, PLAN
from viber_gh.formats.plans.lint import lint
from viber_gh.formats.plans.read import parse
from viber_gh.system import encoding

TYPED = (
    "# Cache\n\n## Step Types\n\n- Explore: read\n\n"
    "### Step 1 - Explore: Rates\n\n### Step 2 - Propose: A cache\n"
)
PLAIN = """\
# Plan: Cache rates

## Goal
Fewer calls.

## Steps
1. [x] Add `a -> b` to the cache → `shop/rates.py`, `shop/__init__.py`
   - a detail
2. Test it -> tests/test_rates.py

## Risks/Doubts
1. Stale rates.

## Verification
pytest
"""
AS_TYPED = [
    lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    lambda text: re.sub(r"(?m)^- ", "* ", text),
    lambda text: re.sub(r"(?m)^(- )?([A-Z][\w-]+):(?= )", r"\1**\2:**", text),
    lambda text: re.sub(r"(?m)^(?:- )?[A-Z][\w-]+:|^## .*|^### \w+", lambda match: match[0].upper(), text),
    lambda text: re.sub(
        r"(?m)^(- )?(Covers|Depends-on|Blocked-by):.*|^## .*", lambda match: match[0].lower(), text
    ),
    lambda text: re.sub(r"(?m)^(### .*?) - ", r"\1 — ", text),
    lambda text: re.sub(r"(?m)^(### .*?) - ", r"\1: ", text),
    lambda text: re.sub(r"(?m)^(\d)\. ", r"\1) ", text),
    lambda text: re.sub(r"(?m)$", "  ", text),
    lambda text: re.sub(r"(?m)^##.*", "\x1b[1m\\g<0>\x1b[0m", text),
    lambda text: re.sub(r"(?m)^(?=- |\d\. |[A-Z][\w-]+: )", "\n", text),
]


def content(text):
    plan = parse(encoding.strict(text.encode(), "p"), "p")
    tasks = [replace(task, line=0, text="", field_lines={}) for task in plan.tasks]
    return (
        plan.layout,
        plan.title,
        plan.header,
        tasks,
        [(each.id, each.text) for each in plan.criteria],
        plan.flaws,
    )


def test_the_four_layouts_become_one_model():
    old, new, typed, plain = (parse(text, "p") for text in (PLAN, NEW_PLAN, TYPED, PLAIN))

    assert [each.layout for each in (old, new, typed, plain)] == ["viber 0.x", "viber 1.0", "VIPER", "plain"]
    assert [(each.id, each.depends_on) for each in old.tasks] == [("T1", ()), ("T2", ("T1",))]
    assert (old.header["issue"], old.tasks[0].done_when) == (
        "1",
        ("three items total 1.01", "`a; b` is kept"),
    )
    assert (new.tasks[0].files, new.tasks[0].done_when) == (
        ("shop/export.py", "shop/old_export.py"),
        ("header: one row", "quotes are doubled"),
    )
    assert [(each.type, each.title) for each in typed.tasks] == [("Explore", "Rates"), ("Propose", "A cache")]
    assert (plain.title, [(each.title, each.files, each.is_ticked) for each in plain.tasks]) == (
        "Cache rates",
        [
            ("Add `a -> b` to the cache", ("shop/rates.py", "shop/__init__.py"), True),
            ("Test it", ("tests/test_rates.py",), False),
        ],
    )


@pytest.mark.parametrize("text", [PLAN, NEW_PLAN, TYPED, PLAIN], ids=["0.x", "1.0", "typed", "plain"])
def test_a_plan_reads_the_same_however_it_is_typed(text):
    for retyped in AS_TYPED:
        assert content(retyped(text)) == content(text), retyped(text)


@pytest.mark.parametrize(
    ("old", "new", "line", "message", "mend"),
    [
        ("### T2", "### T1", 36, "T1 is also the task at line 20.", "T2"),
        ("### T2", "### T4", 36, "T4 comes where T2 is due.", "from T1"),
        ("### T2 - ", "### ", 36, "No task or step is read from `Handle the empty cart`.", "heading"),
        (
            "### T2 - ",
            "### T1.1 - ",
            36,
            "No task or step is read from `T1.1 - Handle the empty cart`.",
            "heading",
        ),
        ("### T2 - ", "###T2 - ", 38, "No task or step is read from the fields at line 38.", "heading"),
        (
            "example\n```",
            "example\n",
            31,
            "No task or step is read from the rest, after an unclosed fence.",
            "fence",
        ),
        ("Covers: AC2", "Covers: AC1", 15, "No task covers AC2.", "Add AC2"),
        ("Covers: AC2", "Covers: #2, AC3", 38, "T2 covers AC3, which is no criterion.", "AC1 to AC2"),
        (
            "Depends-on: T1",
            "Depends-on: T1, T5",
            40,
            "T2 depends on T5, which the plan does not have.",
            "Depends-on",
        ),
        (
            "Depends-on: none",
            "Depends-on: 2",
            24,
            "The dependencies form a cycle: T1 → T2 → T1.",
            "Remove T2",
        ),
        (
            "Depends-on: T1",
            "Depends-on: none",
            41,
            "T1 and T2 both change `shop/cart.py`, and neither waits for the other.",
            "Add T1",
        ),
        (
            "tests/test_cart.py\n",
            "../x.py\n",
            25,
            "`../x.py` is not the exact path of a file in the repository.",
            "root",
        ),
    ],
)
def test_each_fault_has_its_line_and_its_mend(old, new, line, message, mend):
    found = lint(parse(PLAN.replace(old, new), "p"))
    assert [(each.line, each.level, mend in each.remedy) for each in found if each.message == message] == [
        (line, "error", True)
    ], found


def test_a_plain_plan_keeps_its_layout_and_every_step():
    plan = parse(
        f"{PLAIN}\n### T5 is slow\n\n### Step 2 may fail\n\n## Steps (later)\n\n3. Tune\n- [ ] Migrate\n", "p"
    )
    assert (plan.layout, [each.title for each in plan.tasks[2:]]) == ("plain", ["Tune", "Migrate"])


def test_cycles_and_shared_files_agree_with_a_plain_search():
    dice = random.Random(5)
    for _ in range(300):
        count = dice.randint(2, 6)
        needs = {
            n: {m for m in range(count) if dice.random() < (0.35 if m < n else 0.04)} for n in range(count)
        }
        changers = dice.sample(range(count), dice.randint(0, count))
        text = "".join(
            f"### T{n + 1} - x\n- Depends-on: "
            f"{', '.join(f'T{m + 1}' for m in needs[n])}\n"
            f"- Files: {'a' * (n in changers)}\n"
            for n in range(count)
        )
        for _ in range(count):
            needs = {n: needs[n].union(*(needs[m] for m in needs[n])) for n in needs}
        said = " ".join(each.message for each in lint(parse(text, "p")))
        has_cycle = any(n in needs[n] for n in needs)
        clash = any(n < m and m not in needs[n] and n not in needs[m] for n in changers for m in changers)
        assert ("cycle" in said, "both change" in said) == (has_cycle, clash and not has_cycle), text


def test_any_mix_of_lines_is_linted_without_a_crash():
    dice, lines = random.Random(9), (PLAN + NEW_PLAN + TYPED + PLAIN).split("\n")
    for _ in range(500):
        chosen = [
            line[: dice.choice([None, None, dice.randint(0, 12)])] for line in dice.choices(lines, k=25)
        ]
        assert all(1 <= each.line <= 25 and each.remedy for each in lint(parse("\n".join(chosen), "p")))
