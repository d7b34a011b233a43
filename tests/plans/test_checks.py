"""A check is read in full, or lint says how to write it."""

import random

import pytest

from tests.plan_steps.conftest import steps
from viber_gh.formats.plans import progress
from viber_gh.formats.plans.lint import lint
from viber_gh.formats.plans.read import parse

TASKS = (
    "### T1 - One\n- Delivers: It.\n- DoD: done\n- Verification: true\n\n"
    "### T2 - Two\n- Delivers: It.\n- DoD: done\n{}\n"
)
PLAIN = "## Goal\nIt.\n\n## Steps\n1. a → a.py\n{}\n\n## Verification\n{}\n"


def read(text):
    """The last task, and the errors."""
    plan = parse(text, "p")
    return plan.tasks[-1], [each for each in lint(plan) if each.level == "error"]


def checks(text):
    task, errors = read(text)
    assert errors == []
    return [(each.text, each.exit_code, each.prints) for each in task.checks]


@pytest.mark.parametrize(
    "written",
    [
        " one -> ok; two -> ok",
        " `one` && `two` -> ok",
        " `one` and `two` -> both pass",
        " Run `one`, then `two`.",
        "\n  - one\n  - two",
        "\n\n  - `one` -> ok\n\n  - `two` => ok",
        " one→ok\n  - two --> ok",
        " one -> ok\n  ```sh\n  two\n  ```",
    ],
)
def test_each_command_of_a_verification_is_read(written):
    assert checks(TASKS.format(f"- Verification:{written}")) == [("one", 0, None), ("two", 0, None)]


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("grep -n total cart.py -> no match", ("grep -n total cart.py", 1, None)),
        ("rg total => should find nothing", ("rg total", 1, None)),
        ("! grep total cart.py -> no match", ("! grep total cart.py", 0, None)),
        ("cd web && grep a b -> exit code 1", ("cd web || exit 125; grep a b", 1, None)),
        ("gofmt -l . -> no output", ("gofmt -l .", 0, "")),
        ("python total.py -> prints `1.01`", ("python total.py", 0, "1.01")),
        ("`grep -n total cart.py`\n- Expected: no matches", ("grep -n total cart.py", 1, None)),
        ("one -> exit 0, no output", ("one", 0, "")),
        ('one -> "1.2.0"', ("one", 0, "1.2.0")),
        ("one && echo YES || echo NO -> YES", ("one && echo YES || echo NO", 0, "YES")),
        ("one; two -> pass", ("one && two", 0, None)),
        ("one; test $? = 2 -> pass", ("one; test $? = 2", 0, None)),
        ('pytest -k "a and b" -> no failures; `total()` is covered', ('pytest -k "a and b"', 0, None)),
        ("pytest -> fails before the fix, and passes after it", ("pytest", 0, None)),
    ],
)
def test_a_result_that_code_can_check_is_checked(written, expected):
    assert checks(TASKS.format(f"- Verification: {written}")) == [expected]


@pytest.mark.parametrize(
    "fields",
    [
        "- Verification: one -> two -> ok",
        "- Verification: `one` passes and `two` is clean",
        "- Verification: one -> passes, and `ruff check` is clean",
        "- Verification: one -> passes; ruff check .",
        "- Verification: grep -q a x and grep -q b y -> ok",
        "- Verification: grep total cart.py -> the word is gone",
        "- Verification: grep total cart.py | wc -l -> 0",
        "- Verification: ls | grep total -> exits 1",
        "- Verification: wc -l <a -> 3",
        "- Verification: tool --bad -> fails with a usage error",
        "- Verification: one\n- Verification: two",
        "- Verfication: one",
        "- Verification: one\n- Lint: `ruff check .`",
        "- Verification: one -> passes and mypy reports no errors",
        "- Verification: pytest tests passes",
        "- Verification: grep -n total cart.py",
        "- Verification: ls b.py -> No such file or directory",
        "- Verification one",
        "- Check: one",
        "- TDD: where it helps",
        "- Depend on: T1",
        "- Requires: T1",
        "- Files - a.py",
        "\nNotes.\n\n    - Files: a.py\n- Covers: none\n\n  - Fils: a.py",
    ],
)
def test_what_would_be_run_in_part_inverted_or_dropped_is_an_error_with_a_mend(fields):
    _, errors = read(TASKS.format(fields))
    assert errors and all(each.remedy and each.line > 8 for each in errors)


def test_a_slip_whose_meaning_is_plain_is_read_as_meant():
    fields = (
        "- Covers: none\n  - Files: cart.py\n- TDD: Mandatory\n- Dependencies: T1\n- Repro: `t.py::test_a`"
    )
    task, errors = read(TASKS.format(fields))
    assert (task.files, task.needs_red_check, task.depends_on, task.repro, errors) == (
        ("cart.py",),
        True,
        ("T1",),
        ("t.py",),
        [],
    )

    assert read(TASKS.format("- TDD: none (repro)\n- Files: a.py, test_a.py"))[0].repro == ("test_a.py",)

    cramped = parse(PLAIN.format("2.b → b.py", "`true`"), "p")
    assert [each.files for each in cramped.tasks] == [("a.py",), ("b.py",)]
    assert "looks like a step" in read(PLAIN.format("b → b.py", "`true`"))[1][0].message


def test_in_prose_a_command_is_run_or_refused_and_any_other_check_needs_a_person():
    assert checks(PLAIN.format("", "- pytest tests/ -> passes\n- `make lint` is clean")) == [
        ("pytest tests/", 0, None),
        ("make lint", 0, None),
    ]
    for line in ("- pytest tests/ passes", "See that `npm test` passes."):
        for text in (PLAIN.format("", line), steps("Implement: It", f"Verify: It\n\n{line}")):
            assert "would not be run" in read(text)[1][0].message
    assert read(PLAIN.format("", "- `true`\n- The page looks right."))[0].is_checked_by_eye
    assert not read(PLAIN.format("", "- `true`\n  - It is quick."))[0].is_checked_by_eye


@pytest.mark.parametrize(
    "prose",
    [
        "Run `pytest -q`. If it fails, run `git reset --hard HEAD~1`.",
        "After merging:\n\n```sh\nnpm publish\n```",
        "Run `npx jest -u` if snapshots differ.",
        "```sh\ngrep -n legacy cart.py  # should return nothing\n```",
        "Run `grep -n legacy cart.py` to confirm that nothing is left.",
    ],
)
def test_a_command_with_a_condition_or_an_unplain_search_is_refused(prose):
    assert read(steps("Implement: It", f"Verify: It\n\n{prose}"))[1]


def test_a_labelled_command_is_run_and_a_manual_check_needs_a_person():
    prose = "1. Lint: `golangci-lint run`\n2. Run: `grep legacy a.go`\n   Expected: no output"
    assert checks(PLAIN.format("", prose)) == [("golangci-lint run", 0, None), ("grep legacy a.go", 1, None)]
    manual, errors = read(TASKS.format("- Verification: Manual: open the cart and look at it"))
    assert (manual.is_checked_by_eye, manual.checks, errors) == (True, (), [])
    assert checks(TASKS.format("- Verification: N/A (docs only)")) == []


def test_no_command_is_lost_whatever_joins_them():
    dice = random.Random(4)
    joints = ["; ", " and ", " && ", ", then ", "\n  - ", "\n- Verification: ", " + ", ". Also "]
    for _ in range(400):
        names = [f"make goal{number}" for number in range(dice.randint(2, 4))]
        form = dice.choice(["{}", "`{}`"]) + dice.choice([" -> passes", " => ok"])
        task, errors = read(
            TASKS.format("- Verification: " + dice.choice(joints).join(map(form.format, names)))
        )
        assert errors or [each.text for each in task.checks] == names


def test_ticked_boxes_are_progress():
    typed = parse(steps("Explore: A\n\n- [x] 1.1", "Propose: B\n\n- [X] 1\n  - [ ] 2", "Implement: C"), "p")
    assert [each.is_ticked for each in typed.tasks] == [True, False, False]

    status = progress.parse("- [x] T1 - my note\n* [ ] T2\n")
    assert status.done == ("T1",)
    assert "- [ ] T1 - my note\n* [x] T2" in progress.dump(
        progress.Progress(("T2",), (), status.other_lines), 2
    )
    with pytest.raises(progress.UnreadableProgress):
        progress.parse("T1: done")
