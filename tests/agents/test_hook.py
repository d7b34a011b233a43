"""`viber-gh hook`, with the input that each agent sends, and `setup --hook`."""

import json
import subprocess
import sys

import pytest

from tests.plan_steps.conftest import PLAN, dev, steps, tasks  # noqa: F401
from tests.spec.samples import RUN
from tests.verify.conftest import BUGGY, ROUNDS_ONCE, TESTS

pytestmark = pytest.mark.usefixtures("dev")
CART_TESTS = "tests/test_cart.py"


def patch(*lines):
    return "\n".join(["*** Begin Patch", *lines, "*** End Patch", ""])


def ask(ada, call, **env):
    run = ada.run("hook", stdin=json.dumps({"cwd": str(ada.root)} | call), env=env, cwd=ada.root.parent)
    assert run.err == ""
    return run.json if run.out else None


def refusal(ada, path, env=None, **arguments):
    """Why Claude Code may not edit that file, if it may not."""
    call = {"tool_name": "Edit", "tool_input": {"file_path": str(ada.root / path)} | arguments}
    answer = ask(ada, call, **env or {})
    return answer and answer["hookSpecificOutput"]["permissionDecisionReason"]


def begin(ada, plan, path=PLAN):
    ada.commit("Plan", {path: plan})
    ada.run("plan", "next")


def test_each_agent_is_refused_in_its_own_form(ada):
    begin(ada, tasks(("a", "true")))
    reason = refusal(ada, "b")
    flat = {"permissionDecision": "deny", "permissionDecisionReason": reason}
    nested = {"hookSpecificOutput": {"hookEventName": "PreToolUse"} | flat}
    moving = patch("*** Update File: a", "*** Move to: b", "@@", "-1", "+2")
    cursor = {"hook_event_name": "preToolUse", "tool_name": "Write"}

    assert "T1 may change only a. If it cannot do without b, ask the user" in reason
    for call, answer in [
        ({"tool_name": "NotebookEdit", "tool_input": {"notebook_path": "b"}}, nested),
        ({"tool_name": "apply_patch", "tool_input": {"command": moving}}, nested),
        ({"tool_name": "Edit", "tool_input": patch("*** Delete File: b").replace("\n", "\r\n")}, nested),
        ({"toolName": "create", "toolArgs": {"path": "b"}}, flat),
        ({"toolName": "edit", "toolArgs": json.dumps({"path": "shop/../b"})}, flat),
        ({"toolName": "apply_patch", "toolArgs": moving}, flat),
        (
            cursor | {"tool_input": {"file_path": "b"}},
            {"permission": "deny", "agent_message": reason, "user_message": reason},
        ),
        (cursor | {"tool_input": {"file_path": "a"}}, {"permission": "allow"}),
        (cursor | {"tool_name": "Shell", "tool_input": {"command": "rm b"}}, None),
        ({"tool_name": "Read", "tool_input": {"file_path": "b"}}, None),
        ({"toolName": "str_replace_editor", "toolArgs": {"command": "view", "path": "b"}}, None),
        ({"toolName": "apply_patch", "toolArgs": patch("*** Add File: a", "+*** Add File: b")}, None),
    ]:
        assert ask(ada, call) == answer, call


def test_plan_done_accepts_what_the_hook_allows_and_rejects_what_it_refuses(ada):
    ada.commit("Ignore", {".gitignore": "*.log\n", "shop/b.py": ""})
    ada.git("init", "-q", "vendor")
    (ada.root / "link").symlink_to("shop/cart.py")
    ada.write(".git/info/exclude", "vendor/\n")
    begin(ada, tasks(("shop/cart.py, web/new/a.js", "true")))
    allowed = ["shop/cart.py", "link", "web/new/a.js", f"{RUN}/notes.md", "a.log", "../outside", ".git/mine"]
    allowed += ["node_modules/a.js", "shop/__pycache__/a", "a.pyc", ".temp/viber/note.md", "vendor/a.py"]
    refused = ["README.md", "shop/b.py", "web.js", "docs/other.md", ".temp/a"]

    assert [path for path in allowed + refused if refusal(ada, path)] == refused

    for path in allowed + refused:
        ada.write(path, "New.\n")
    assert f"and {', '.join(sorted(refused)[:-1])}" in ada.run("plan", "done", code=1).err
    assert not any(refusal(ada, path) for path in refused), "The agent must be able to undo them."
    ada.git("checkout", "README.md", "shop/b.py")
    for path in refused[2:]:
        (ada.root / path).unlink()
    ada.run("plan", "done")
    assert not refusal(ada, "README.md")


def test_the_progress_is_never_edited_and_the_plan_not_while_plan_run_works(ada):
    begin(ada, tasks(("a", "true")))
    assert "is the plan's progress" in refusal(ada, f"{RUN}/status.md")
    assert not refusal(ada, PLAN)

    ada.write("../call.json", json.dumps({"tool_name": "Write", "tool_input": {"file_path": PLAN}}))
    ada.script(T1=[f"{ada.command} hook <../call.json >a"])
    ada.run("plan", "run")

    assert "is the plan, which may not change" in ada.read("a")


def test_a_read_only_step_allows_no_edit_but_that_of_its_plan(ada):
    plan = ".opencode/plans/cache/plan.md"
    begin(ada, steps("Explore: Look", "Propose: Say", "Implement: Do it", "Verify: See"), plan)

    assert "no file may change" in refusal(ada, "README.md")
    assert refusal(ada, ".opencode/plans/cache/notes.md")
    assert not refusal(ada, plan)


def test_a_review_task_may_change_any_file(ada):
    begin(ada, tasks(("a", "true", "Addresses: 5512")))

    assert not refusal(ada, "README.md")


def test_a_step_binds_only_its_own_worktree_and_ends_with_a_commit_by_hand(ada):
    ada.commit("Plan", {PLAN: tasks(("a", "true"))})
    ada.git("worktree", "add", "-q", "../other")
    ada.run("plan", "next", cwd=ada.root.parent / "other")

    assert refusal(ada, "../other/b")
    assert not refusal(ada, "b")
    ada.git("-C", "../other", "commit", "-q", "--allow-empty", "-m", "Other work")
    assert not refusal(ada, "../other/b")


def test_a_repro_is_frozen_once_it_is_committed(ada):
    ada.write("tests/test_a.py", TESTS)
    begin(ada, tasks(("a", "true", "Repro: tests/test_a.py, tests/test_new.py")))

    assert "that test is frozen" in refusal(ada, "tests/test_a.py")
    assert not refusal(ada, "tests/test_new.py")


BUGFIX = "# Bug\n\n## Tasks\n\n### T1 - It\n- Bugfix: {}\n- Verification: pytest -> passes\n"


def test_the_first_task_of_a_bug_may_touch_only_tests(ada):
    begin(ada, BUGFIX.format("reproduce"))
    allowed = [CART_TESTS, "shop/cart_test.go", "conftest.py", "spec/helper.rb", "src/lib.rs", "a/testdata/b"]

    assert not any(refusal(ada, path) for path in allowed)
    assert "may only add a test, and shop/cart.py is not one" in refusal(ada, "shop/cart.py")


def test_the_fix_may_correct_an_older_test_but_not_the_frozen_one_nor_settings(ada):
    ada.commit("Test", {CART_TESTS: TESTS, "shop/cart.py": BUGGY})
    ada.commit("Reproduce", {CART_TESTS: TESTS + ROUNDS_ONCE, "tests/test_new.py": ROUNDS_ONCE})
    begin(ada, BUGFIX.format(f"fix\n- Repro: {CART_TESTS}, tests/test_new.py"))
    weakening = patch(f"*** Update File: {CART_TESTS}", "@@", f"-{ROUNDS_ONCE.splitlines()[-1]}", "+    pass")

    assert "frozen" in refusal(ada, "tests/test_new.py")
    assert "frozen" in refusal(ada, CART_TESTS, old_string="== 0.01", new_string="== 0")
    assert "frozen" in refusal(ada, CART_TESTS, content=TESTS)
    assert ask(ada, {"tool_name": "apply_patch", "tool_input": {"command": weakening}})
    assert not refusal(ada, CART_TESTS, old_string='"Tea"', new_string='"TEA"')
    assert not refusal(ada, CART_TESTS, content=TESTS.replace("Tea", "TEA") + ROUNDS_ONCE)
    assert not refusal(ada, "shop/cart.py")
    assert all("neither settings" in refusal(ada, path) for path in ("pyproject.toml", ".github/ci.yml"))


def test_a_reviewer_may_edit_nothing_in_the_repository(ada):
    env = {"VIBER_GH_READ_ONLY": "1"}

    assert all(refusal(ada, path, env) for path in ("README.md", ".temp/viber/a", ".git/config"))
    assert not refusal(ada, "../notes.md", env)


def test_a_fault_of_its_own_blocks_nothing(ada):
    begin(ada, tasks(("a", "true")))
    ada.write(".git/viber-gh/step.json", "{")
    editing = json.dumps({"tool_name": "Write", "tool_input": {"file_path": "b"}})

    for text in (editing, "", "[]", "null", '{"tool_name": 1}', "[" * 100_000):
        run = ada.run("hook", stdin=text)
        assert (run.out, "let it pass" in run.err) == ("", True)


def test_without_an_active_step_it_needs_neither_git_nor_a_library(ada):
    program = (
        "import sys, viber_gh.cli.main as m; m.main(['hook'], standalone_mode=False); print(*sys.modules)"
    )
    call = json.dumps({"tool_name": "Write", "tool_input": {"file_path": "b"}})

    loaded = subprocess.check_output(
        [sys.executable, "-c", program], input=call, text=True, cwd=ada.root
    ).split()

    assert "viber_gh.jobs.hook.job" in loaded
    assert not {"viber_gh.git", "viber_gh.formats", "pydantic", "yaml", "rich"} & set(loaded)


def test_setup_adds_the_hook_once_and_keeps_the_other_settings(ada):
    mine = {"matcher": "Bash", "hooks": [{"type": "command", "command": "é"}]}
    settings = {"permissions": {"allow": ["Read"]}, "hooks": {"PreToolUse": [mine], "Stop": [mine]}}
    ada.write(".claude/settings.json", "\ufeff" + json.dumps(settings, indent="\t").replace("\n", "\r\n"))

    assert len(ada.run("setup", "--hook", "Claude", "--json").json["files"]) == 1
    files = ada.run("setup", "--hook", "--json").json["files"]

    assert [each["status"] for each in files] == ["up to date", "created", "created", "created"]
    merged = json.loads(ada.read(".claude/settings.json"))
    [ours] = merged["hooks"]["PreToolUse"].pop()["hooks"]
    assert merged == settings
    without_us = subprocess.run(ours["command"], shell=True, env={"PATH": "/nowhere"}, capture_output=True)
    assert (without_us.returncode, without_us.stdout) == (0, b"")


@pytest.mark.parametrize("text", ["// Mine\n{}", "[]", '{"hooks": {"preToolUse": {}}}', '{"a": 1, "a": 2}'])
def test_settings_that_cannot_be_merged_are_left_and_nothing_is_written(ada, text):
    ada.commit("Settings", {".cursor/hooks.json": text})

    assert "Add by hand" in ada.run("setup", "--hook", "--skills", code=2).err
    assert ada.git("status", "-s") == ""
