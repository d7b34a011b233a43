"""A task is committed as done only when its checks have shown that it is."""

import sys

import pytest

from tests.plan_steps.conftest import PLAN, last_message, tasks

PYTHON = f"{sys.executable} -B -S"
CART = "def total():\n    return 1\n"


def reasons(dev, *flags, code):
    steps = dev.run("plan", "run", "--json", *flags, code=code).json["steps"]
    return [each["reason"] for each in steps]


def test_every_command_every_part_of_a_pipe_and_a_stated_output_count(dev):
    dev.configure(tries=1)
    checks = [
        "true -> ok; false -> ok",
        "false | tail -5 -> pass",
        "grep -n total {0} -> no match",
        "cat {0} -> no output",
        "cat {0} -> prints 42",
        "grep -n price {0} -> no match; cat {0} -> prints 142",
    ]
    plan = "".join(
        f"### T{number} - It\n- Files: f{number}\n- Verification: {check.format(f'f{number}')}\n"
        for number, check in enumerate(checks, 1)
    )
    dev.commit("Plan", {PLAN: plan})

    assert reasons(dev, "--agent", "echo total 142 >f${VIBER_GH_TASK#T}", code=1) == [
        "`false` ended with exit code 1.",
        "`false | tail -5` ended with exit code 1.",
        "`grep -n total f3` ended with exit code 0, and must end with 1.",
        "`cat f4` must print nothing.",
        "`cat f5` did not print `42`.",
        None,
    ]


def test_a_reproducing_test_cannot_be_edited_by_its_fix(dev):
    plan = tasks(("cart.py, conftest.py", f"{PYTHON} test_cart.py", "Repro: test_cart.py"))
    test = "import conftest\nfrom cart import total\nassert total() == 2\n"
    dev.commit("Plan", {PLAN: plan, "cart.py": CART, "test_cart.py": test, "conftest.py": ""})
    dev.script(
        T1=["sed -i s/2/1/ test_cart.py", "echo raise SystemExit >conftest.py", "sed -i s/1/2/ cart.py"]
    )

    edited, skipped, done = reasons(dev, code=0)

    assert (edited, done) == ("test_cart.py reproduces the bug of T1, so its fix may not edit it.", None)
    assert "pass without T1's change" in skipped


def test_a_test_that_fails_only_for_a_missing_name_is_red_only_if_it_asserts_what_the_code_does(dev):
    plan = tasks(("cart.py, test_cart.py", f"{PYTHON} test_cart.py", "TDD: required"))
    dev.commit("Plan", {PLAN: plan, "cart.py": CART})
    write = "printf 'def rounded():\\n    return 999\\n' >>cart.py; "
    write += "printf 'from cart import rounded\\n{}\\n' >test_cart.py"
    dev.script(T1=[write.format(each) for each in ("", "assert rounded", "assert rounded() == 999")])

    *refused, accepted = reasons(dev, code=0)

    assert ["only because a name is missing" in each for each in refused] == [True, True] and accepted is None


def test_a_check_that_moves_the_branch_fails_and_loses_no_commit(dev):
    start = dev.commit("Plan", {PLAN: tasks(("a", "git reset -q --hard HEAD~"))})
    dev.write("a", "1\n")

    assert "moved the branch" in dev.run("plan", "done", code=1).err
    assert (dev.git("rev-parse", "HEAD"), dev.git("status", "-s")) == (start, "?? a")


def test_a_hook_that_the_agent_adds_fails_the_try_and_is_taken_out(dev):
    dev.commit("Plan", {PLAN: tasks(("a", "true", "Model: opus"))})
    hook = ".git/hooks/pre-commit"
    add_hook = f"mkdir -p .git/hooks; echo 'echo x >other.py; git add other.py' >{hook}; chmod +x {hook}"
    dev.script(T1=[f"echo 1 >a; {add_hook}", "echo 1 >a"])

    failed, done = reasons(dev, code=0)

    assert ("the git hook pre-commit" in failed, done) == (True, None)
    assert not (dev.root / hook).exists() and "other.py" not in dev.git("ls-files")
    assert dev.calls()[0]["arguments"] == ["smart"]


@pytest.mark.parametrize(
    ("change", "in_a_worktree"),
    [
        ("git config core.hooksPath nowhere", False),
        ("git config core.hooksPath nowhere", True),
        ("git config --worktree core.hooksPath nowhere", True),
        ("echo [nowhere >>.git/config", False),
    ],
)
def test_git_config_that_the_agent_changes_is_put_back_and_the_users_hooks_run(dev, change, in_a_worktree):
    dev.commit("Plan", {PLAN: tasks(("a", "true"))})
    dev.write(hook := ".git/hooks/commit-msg", '#!/bin/sh\necho Hooked >>"$1"')
    (dev.root / hook).chmod(0o755)
    if in_a_worktree:
        dev.git("config", "extensions.worktreeConfig", "true")
        dev.git("worktree", "add", "-q", "../second")
        dev.root = dev.root.with_name("second")
    config = dev.git("config", "--list")
    dev.script(T1=[f"echo 1 >a; {change}", "echo 1 >a"])

    failed, done = reasons(dev, "--trust", code=0)

    assert (dev.git("config", "--list"), last_message(dev).endswith("Hooked")) == (config, True)
    assert ("config" in failed, done) == (True, None)
    [saved] = dev.root.glob(".temp/viber/work/*/changed-*")
    assert "nowhere" in saved.read_text()


def test_an_agent_that_cannot_work_stops_the_run_and_uses_up_nothing(dev):
    start = dev.commit("Plan", {PLAN: tasks(("a", "true"), ("b", "true"))})

    result = dev.run("plan", "run", "--json", "--agent", "echo Not logged in; exit 1", code=1)

    assert [each["status"] for each in result.json["steps"]] == ["failed", "halted"]
    assert "Not logged in" in result.err and dev.git("rev-parse", "HEAD") == start
    dev.script(T1=["echo 1 >a"], T2=["echo 1 >b"])
    assert reasons(dev, code=0) == [None, None]


@pytest.mark.parametrize(("fields", "halted"), [((), "T2"), (("Depends-on: T1",), "T1")])
def test_an_agent_that_only_repeats_itself_and_exits_with_0_has_nothing_set_aside(dev, fields, halted):
    dev.configure(tries=2)
    start = dev.commit("Plan", {PLAN: tasks(("a", "true"), ("b", "true", *fields), ("c", "true", *fields))})

    result = dev.run("plan", "run", "--json", "--agent", "echo Bitte anmelden", code=1)

    last = result.json["steps"][-1]
    assert (last["id"], last["status"], result.json["set_aside"]) == (halted, "halted", [])
    assert "| Bitte anmelden" in result.err
    assert (dev.git("rev-parse", "HEAD"), dev.git("status", "-s")) == (start, "")
    dev.script(T1=["echo 1 >a"], T2=["echo 1 >b"], T3=["echo 1 >c"])
    assert reasons(dev, code=0) == [None, None, None]


@pytest.mark.parametrize(("second", "aside"), [("echo No need", ["T1", "T2"]), ("echo Done | tee b", ["T1"])])
def test_a_first_task_with_no_change_is_set_aside_once_the_next_goes_otherwise(dev, second, aside):
    dev.configure(tries=1)
    dev.commit("Plan", {PLAN: tasks(("a", "true"), ("b", "true"))})
    dev.script(T1=["echo Done"], T2=[second])

    result = dev.run("plan", "run", "--json", code=1).json

    assert ([each["id"] for each in result["steps"]], result["stopped"]) == (["T1", "T2"], None)
    assert (result["set_aside"], dev.git("status", "-s")) == (aside, "")


def test_a_command_that_nobody_has_committed_needs_a_yes(dev, tmp_path):
    dev.commit("Plan", {PLAN: tasks(("a", "true"), ("b", "true"))})
    dev.write(PLAN, tasks(("a", "true"), ("b", f"touch {tmp_path}/ran")))
    dev.write("a", "1")

    for command in ("run", "done"):
        assert f"need a yes: `touch {tmp_path}/ran`\n" in dev.run("plan", command, code=2).err
    dev.git("checkout", PLAN)
    dev.write(".github/viber-gh.yml", f"plans:\n  agent: touch {tmp_path}/ran\n")
    assert "need a yes" in dev.run("plan", "run", code=2).err
    assert not (tmp_path / "ran").exists()


def test_lint_names_a_file_to_modify_that_is_not_there(dev):
    entries = "- modify - shop/cart.py - it\n- modify `nosuch.py`\n- add - new.py - it\n"
    dev.write(PLAN, f"### File map\n\n{entries}\n{tasks(('a', 'true'))}")

    found = dev.run("plan", "lint", "--json").json["findings"]

    assert [each["line"] for each in found if "file map" in each["message"]] == [4]
