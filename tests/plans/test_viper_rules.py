import itertools
import re

from viber_gh.formats.plans.lint import lint
from viber_gh.formats.plans.read import parse
from viber_gh.formats.plans.tasks import Layout, Plan, StepType, Task

TYPES = dict(zip("EPIVR_", StepType, strict=True))


def broken_rules(steps):
    """The five rules said again, over a letter for each step. `_` is a Pause."""
    explores, implements = "[EP]", "[IV]"
    changes = [
        gap
        for one, other in ((explores, implements), (implements, explores))
        for gap in re.findall(f"{one}([R_]*)(?={other})", steps)
    ]
    rules = {
        1: re.search("E[^P]*I", steps),
        2: re.search("I[^V]*([EPR]|$)", steps),
        3: steps.startswith("_"),
        4: "_" in steps
        and bool(changes)
        and any(gap.count("_") != 1 or not gap.endswith("_") for gap in changes),
        5: re.search(f"__|{explores}R*_[R_]*{explores}|{implements}R*_[R_]*{implements}", steps)
        or ("_" in steps and not changes),
    }
    return {rule for rule, is_broken in rules.items() if is_broken}


def test_the_linter_agrees_with_the_rules_on_every_sequence_of_up_to_six_steps():
    tasks = {
        (place, letter): Task(id=f"T{place}", title="x", type=kind, line=place)
        for place in range(1, 7)
        for letter, kind in TYPES.items()
    }
    verdicts = []
    for length in range(1, 7):
        for letters in itertools.product(TYPES, repeat=length):
            plan = Plan(
                path="p",
                layout=Layout.VIPER,
                title="",
                tasks=tuple(tasks[each] for each in enumerate(letters, 1)),
            )
            found = {int(each.message[5]) for each in lint(plan) if each.level == "error" and each.remedy}
            assert found == broken_rules("".join(letters)), letters
            verdicts.append(not found)
    assert (len(verdicts), sum(verdicts) > 1000) == (55_986, True)


def test_a_pause_must_not_name_the_wrong_phase():
    def levels(pause):
        steps = ["Propose: a", f"Pause: {pause}", "Implement: b", "Verify: c"]
        text = "## Step Types\n" + "".join(f"### Step {n} - {step}\n" for n, step in enumerate(steps, 1))
        return [(each.line, each.level) for each in lint(parse(text, "p"))]

    assert levels("Switch model for implementation") == []
    assert levels("Coffee") == [(3, "warning")]
    assert levels("Switch model for exploration") == [(3, "error")]
