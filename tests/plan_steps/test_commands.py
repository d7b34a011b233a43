import random
from dataclasses import replace

import pytest

from tests.plan_steps.conftest import steps, tasks
from viber_gh.formats.plans.read import parse
from viber_gh.formats.plans.results import Command
from viber_gh.jobs.plan.step import PlanStep


def commands(text):
    plan = parse(text, "p")
    return [(each.text, each.exit_code) for each in PlanStep(plan, plan.tasks[0]).commands]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("Run `pytest -q` and see that `total()` is used in `cart.py`.", ["pytest -q"]),
        ("- `ruff check`\n- Command: make test → passes", ["ruff check", "make test"]),
        ("```console\n$ make\nok\n```\n\n```python\nprint(1)\n```", ["make"]),
        (
            "Run `a` and `b`; both must pass. Do not run `deploy`.\n\n- `a.txt`\n\nExpected:\n\n```\nok\n```",
            ["a", "b"],
        ),
        ("```sh\nmake && echo ok\n# Then\nlint || true\n```", ["make && echo ok && { lint || true; }"]),
        ("Check: the page looks right.", []),
    ],
)
def test_a_verify_step_runs_only_what_is_given_to_be_run(body, expected):
    assert [text for text, _ in commands(steps(f"Verify: It\n\n{body}"))] == expected


def test_a_command_ends_at_its_first_arrow_outside_quotes():
    dice = random.Random(3)
    for _ in range(200):
        command = " ".join(["echo", *dice.choices(["a", "'b -> c'", '"d => e"', "f->g", "|", "$X"], k=4)])
        assert commands(tasks(("a", dice.choice([command, f"`{command}`"])))) == [(command, 0)]
    assert commands(tasks(("a", "grep x y => exits 1; true"))) == [("grep x y", 1), ("true", 0)]
    assert commands(steps("Verify: It\n\nRun: pytest -> all pass, also that bad input exits 1")) == [
        ("pytest", 0)
    ]


def test_the_stored_terms_of_a_step_do_not_depend_on_a_class_name():
    class Renamed(Command):
        pass

    plan = parse(tasks(("a", "true", "Repro: t.py")), "p")
    task = replace(plan.tasks[0], checks=(Renamed("echo 'é'", prints="4"), Renamed("false", 1)))

    assert PlanStep(plan, task).terms == [
        *("Implement", "False", "a", "t.py"),
        """Command(text="echo 'é'", exit_code=0)""",
        "Command(text='false', exit_code=1)",
        "prints 4",
    ]
