from tests.plan_steps.conftest import PLAN, tasks
from tests.spec.samples import NEW_RUN, RUN, new_run


def test_by_hand_with_progress_that_another_machine_takes_up(dev, shop, someone):
    run = new_run("todo")
    run[f"{NEW_RUN}/plan.md"] = (
        run[f"{NEW_RUN}/plan.md"].replace("pytest", "grep button shop/export.py").replace("required", "none")
    )
    dev.commit("Plan", run)
    dev.write("staged.txt", "Other work.\n")
    dev.git("add", "-A")

    brief = dev.run("plan", "next").out
    assert all(
        text in brief
        for text in ("### T2 - Add the button", "R2: A button starts it.", "`grep button shop/export.py`")
    )
    assert "changed nothing" in dev.run("plan", "done", code=1).err
    dev.write("shop/export.py", "")
    assert "exit code 1" in dev.run("plan", "done", code=1).err
    plan = dev.read(f"{NEW_RUN}/plan.md")
    dev.write(f"{NEW_RUN}/plan.md", plan.replace("grep button", "test -f"))
    assert "were changed in the plan after it began" in dev.run("plan", "done", "--trust", code=2).err
    dev.write(f"{NEW_RUN}/plan.md", plan)
    dev.write("shop/export.py", "button\n")
    assert "has changed since you approved it" in dev.run("plan", "done", code=2).err
    dev.run("plan", "done", "-m", "One click.", "--trust")
    dev.push()

    assert dev.git("show", "--name-only", "--format=%B").split("\n\n\n") == [
        "T2 - Add the button\n\nOne click.",
        f"{NEW_RUN}/work/state.json\nshop/export.py",
    ]
    assert dev.git("status", "-s") == "A  staged.txt"
    assert someone("ada").clone(shop, "--branch", "totals").run("plan", "next", "--json").json["step"] is None


def test_a_plan_that_is_edited_under_a_step_never_gives_its_work_to_another_task(dev):
    dev.commit("Plan", {PLAN: tasks(("a.py", "true"), ("b.py", "true"))})
    dev.run("plan", "next")
    dev.write("b.py", "The first task's work.\n")
    dev.write(PLAN, tasks(("a.py, b.py", "true", "Depends on: T2"), ("b.py", "true")))
    for verb in ("next", "done"):
        assert "T1 was begun, and the plan now has it wait" in dev.run("plan", verb, code=2).err

    dev.write(PLAN, tasks(("a.py, b.py", "true"), ("b.py", "true", "Depends on: T1")))
    assert "finishing it needs a yes" in dev.run("plan", "next").err
    dev.run("plan", "done", "--approve")
    assert dev.subjects() == ["Plan", "T1 - Task 1"]


def test_lint_has_the_task_that_is_written_later_wait_for_a_shared_file(dev):
    dev.write(PLAN, tasks(("a.py", "true"), ("b.py", "true", "Depends on: T1"), ("b.py", "true")))
    assert "Add T2 to the" in dev.run("plan", "lint", code=1).out


def test_a_step_on_the_default_branch_is_announced_and_the_way_off_it_works(dev):
    dev.git("switch", "-q", "main")
    dev.git("branch", "-u", "origin/main")
    dev.git("remote", "set-head", "origin", "main")
    dev.write(PLAN, tasks(("a.py", "true")))
    assert "plan next" in dev.run("plan", "run", code=2).err
    assert "you are on main" in dev.run("plan", "next").err
    dev.write("a.py", "")
    dev.run("plan", "done", "--trust")

    mend = dev.run("pr-create", "--dry-run", code=2).err.rpartition("branch: ")[2]
    for command in mend.split("&&"):
        dev.git(*command.split()[1:])
    assert dev.git("log", "--format=%s", "origin/main..main") == ""
    assert dev.git("log", "--format=%s", "origin/main..NAME") == "T1 - Task 1"


def test_a_step_cannot_hide_files_in_a_repository_of_their_own(dev):
    dev.commit("Plan", {PLAN: tasks(("a", "true"))})
    dev.git("init", "-q", "mine")
    dev.run("plan", "next")
    dev.write("a", "1\n")
    dev.git("init", "-q", "tools/new")
    dev.write("tools/new/b", "2\n")

    assert "What is in tools/new/ can be neither checked" in dev.run("plan", "done", code=1).err
    dev.write(".git/info/exclude", "tools/new/\n")
    dev.run("plan", "done")


def test_a_tasks_file_in_a_nested_repository_is_refused_with_or_without_plan_next(dev):
    dev.commit("Plan", {PLAN: tasks(("a, web/b", "test -f web/b"))})
    dev.git("init", "-q", "web")
    dev.write("a", "1\n")
    dev.write("web/b", "2\n")

    assert "What is in web/" in dev.run("plan", "done", code=1).err
    dev.run("plan", "next")
    assert "What is in web/" in dev.run("plan", "done", code=1).err


def test_what_a_hook_changes_in_the_commit_must_be_the_tasks_and_pass_its_check(dev):
    dev.commit("Plan", {PLAN: tasks(("a", "grep -i good a")), f"{RUN}/status.md": "done: none\n"})
    start = dev.git("rev-parse", "HEAD")

    def done(hook, code):
        dev.write("a", "good\n")
        dev.write(".git/hooks/pre-commit", f"#!/bin/sh\n{hook}\n")
        (dev.root / ".git/hooks/pre-commit").chmod(0o755)
        return dev.run("plan", "done", code=code).err

    assert "hook added made to the commit" in done("echo 1 >made; git add made; rm made", 1)
    assert "ended with exit code 1" in done("echo bad >a; git add a", 1)
    assert (dev.git("rev-parse", "HEAD"), dev.git("status", "-s")) == (start, "?? a")
    done(f"echo GOOD >a; git add a {RUN}/status.md", 0)
    assert "done: T1" in dev.git("show", f"HEAD:{RUN}/status.md")
    assert (dev.git("show", "HEAD:a"), dev.git("status", "-s")) == ("GOOD", "")


def test_a_review_that_asks_for_nothing_is_no_faulty_plan_and_hides_no_other(dev, pull):
    dev.feedback()
    assert "No task is open" in dev.run("plan", "next").out
    dev.commit("Plan", {PLAN: tasks(("a", "true"))})

    assert dev.run("plan", "lint", "--json").json["errors"] == 0
    assert dev.run("plan", "show", "--json").json["plan"] == PLAN
