"""`verify` with a spec, at the end of `plan run`, and in a pull request's text."""

import json

from tests.plan_steps.conftest import PLAN, tasks
from tests.spec.samples import RUN
from tests.verify.conftest import FIXED, PYTEST, ROUNDS_ONCE, TESTS, on_main, verify

CRITERIA = (
    "\n## Acceptance criteria\n\n1. Rounds once.\n2. Labels stay.\n3. It is quick.\n4. It looks right.\n"
)
OLD_FAILURE = {"tests/test_old.py": "def test_old():\n    assert len([]) == 1\n"}


def configure(dev, files=None):
    on_main(
        dev, {".github/viber-gh.yml": json.dumps({"plans": {"test": PYTEST, "tries": 1}})} | (files or {})
    )


def test_each_criterion_gets_what_shows_it_and_files_outside_the_plan_are_named(dev):
    plan = tasks(
        ("shop/cart.py, tests/test_cart.py", "true", "Covers: AC1"),
        ("tests/test_more.py", "true", "Covers: AC2, AC3, AC4"),
    )
    more = "from shop import cart\n\ndef test_ac2_labels():\n    assert cart.label('a') == 'A'\n"
    more += "\ndef test_unnamed():\n    assert cart.total([0.003] * 2) == 0.01\n"
    scenarios = "## QA-01 Looks\n\n- [x] done\n- Covers: AC4\n"
    files = {PLAN: plan + CRITERIA, f"{RUN}/qa.md": scenarios, "tests/test_more.py": more, "notes.txt": "x"}
    dev.commit("Work", files | {"shop/cart.py": FIXED, "tests/test_cart.py": TESTS + ROUNDS_ONCE})

    report = verify(dev)

    assert {each["id"]: each["shown_by"] for each in report["criteria"]} == {
        "AC1": ["tests/test_cart.py::test_rounds_once"],
        "AC2": [],
        "AC3": [],
        "AC4": ["QA-01, ticked as done by hand"],
    }
    assert (
        "before the change too" in report["criteria"][1]["note"]
        and "Put AC3 in" in report["criteria"][2]["note"]
    )
    assert report["outside_plan"] == ["notes.txt"]


def test_the_criteria_of_another_tools_folder_are_found_and_named_in_its_own_way(dev):
    criteria = "### Requirement 1\n\n#### Acceptance Criteria\n\n1. IT SHALL round\n2. IT SHALL run\n"
    folder = {"requirements.md": criteria, "tasks.md": "- [x] 1. Round\n  - _Requirements: 1.1, 1.2_\n"}
    test = ROUNDS_ONCE.replace("def test", "# Validates: Requirements 1.1\ndef test")
    files = {f".kiro/specs/rounding/{name}": text for name, text in folder.items()}
    dev.commit("1 - Round", files | {"shop/cart.py": FIXED, "tests/test_cart.py": TESTS + test})

    assert {each["id"]: each["shown"] for each in verify(dev)["criteria"]} == {"1.1": True, "1.2": False}


def test_a_run_blames_no_task_for_an_old_failure_and_its_result_goes_into_the_pull_request(dev):
    configure(dev, OLD_FAILURE | {".github/pull_request_template.md": "## Summary\n\n## Testing\n"})
    dev.commit("Plan", {PLAN: tasks(("shop/cart.py, tests/test_cart.py", PYTEST, "TDD: required"))})
    dev.write("../cart.py", FIXED)
    dev.write("../test_cart.py", TESTS + ROUNDS_ONCE.replace("test_rounds", "test_for_issue_rounds"))

    run = dev.run("plan", "run", "--json", "--agent", "cp ../cart.py shop; cp ../test_cart.py tests")

    assert run.err.index("failing before the first task: tests/test_old.py") < run.err.index("with the fast")
    assert (run.json["open"], run.json["tests"], run.json["verify"]["shown"]) == ([], "no new failure", True)
    testing = dev.run("pr-create", "--dry-run", "--json").json["body"].partition("## Testing")[2]
    assert "The change is shown" in testing and "test_for_issue_rounds_once`, fails without" in testing
    dev.commit("More", {"shop/cart.py": FIXED + "# later\n"})
    assert "is shown" not in dev.run("pr-create", "--dry-run", "--json").json["body"]


def test_a_task_that_names_the_old_failure_must_mend_it(dev):
    configure(dev, OLD_FAILURE)
    dev.commit("Plan", {PLAN: tasks(("shop/cart.py", PYTEST, "DoD: test_old passes"))})
    dev.write("shop/cart.py", FIXED)

    assert "ended with exit code 1" in dev.run("plan", "done", code=1).err


def test_an_agent_that_skips_a_test_fails_the_run_with_or_without_a_test_command(dev):
    dev.commit("Plan", {PLAN: tasks(("tests/test_cart.py", "true"))})
    skip = "sed -i 's/^def test_label/@pytest.mark.skip\\n&/' tests/test_cart.py"

    without = dev.run("plan", "run", "--json", "--agent", skip, code=1).json
    dev.commit("Configure", {".github/viber-gh.yml": json.dumps({"plans": {"test": PYTEST}})})
    run = dev.run("plan", "run", "--agent", "false", code=1)

    assert (without["tests"], without["weakened"][0]["kind"]) == ("not configured", "skipped")
    assert "tests/test_cart.py::test_label (skipped)" in run.out
    dev.commit("Say why\n\nWeakens: test_label -- labels are being redone")
    assert "labels are being redone" in dev.run("plan", "run", "--agent", "false").out


def test_a_grep_beside_the_tests_cannot_supply_the_red(dev):
    check = f"{PYTEST} -> passes; grep -q 'round(sum' shop/cart.py"
    dev.commit("Plan", {PLAN: tasks(("shop/cart.py, tests/test_cart.py", check, "TDD: required"))})
    dev.write("shop/cart.py", FIXED)
    dev.write("tests/test_cart.py", TESTS + "\ndef test_one():\n    assert cart.total([1]) == 1\n")

    assert "pass without T1's change" in dev.run("plan", "done", code=1).err
