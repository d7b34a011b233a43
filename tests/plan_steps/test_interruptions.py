import itertools
import os
import shutil

import pytest

from tests.app.servers import wait_until
from tests.crashing import run_until_change
from tests.plan_steps.conftest import PLAN, is_running, tasks
from tests.spec.samples import RUN
from viber_gh.cli.views import plan_work


def test_ctrl_c_and_kill_9_take_the_agent_with_them_and_keep_its_work(dev):
    dev.commit("Plan", {PLAN: tasks(("a", "true"))})
    hang = "echo half >>a; sleep 600 & echo $! >../pid.new; mv ../pid.new ../pid; wait"
    dev.script(T1=[hang, hang, "echo whole >>a"])
    for signal, code in ((2, 130), (9, -9)):
        process = dev.start("plan", "run")
        wait_until((dev.root.parent / "pid").exists)
        process.send_signal(signal)
        assert process.wait(60) == code
        wait_until(lambda: not is_running(dev.read("../pid")))
        (dev.root.parent / "pid").unlink()

    dev.run("plan", "run")
    assert dev.git("show", "HEAD:a") == "half\nhalf\nwhole"


def test_after_an_interruption_neither_the_users_edits_nor_the_agents_claims_are_taken_on(dev):
    dev.commit("Plan", {PLAN: tasks(("none", "test -f a"))})
    wait = "git config core.hooksPath nowhere; touch ../waiting; sleep 600"
    dev.script(
        T1=[
            wait,
            f"echo 'done: T1' >{RUN}/status.md; git commit -q --allow-empty -m Mine; {wait}",
            "echo 1 >a",
        ]
    )

    def interrupt(signal):
        process = dev.start("plan", "run")
        wait_until((dev.root.parent / "waiting").exists)
        process.send_signal(signal)
        process.wait(60)
        (dev.root.parent / "waiting").unlink()

    interrupt(2)
    dev.write("secret.key", "x")
    assert "does not claim the changes to secret.key" in dev.run("plan", "run", code=1).err
    (dev.root / "secret.key").unlink()
    interrupt(9)
    assert "new commits, which nothing has checked" in dev.run("plan", "run", code=1).err
    dev.git("reset", "-q", "HEAD~")
    dev.run("plan", "run")
    assert dev.subjects() == ["Plan", "T1 - Task 1"]
    assert "nowhere" not in dev.read(".git/config")


def run_until(developer, last_step):
    root = str(developer.root)

    def is_change(event, arguments):
        commits = event == "subprocess.Popen" and {"commit", "checkout-index"} & set(arguments[1])
        writes = event == "os.rename" or (event == "os.remove" and os.path.lexists(arguments[0]))
        return commits or (writes and str(arguments[0]).startswith(root))

    assert plan_work, "It is imported once, and not in each fork."
    return run_until_change(developer, ["plan", "run"], is_change, last_step)


@pytest.mark.slow
def test_killed_at_any_step_it_resumes_with_nothing_done_twice_and_nothing_lost(dev):
    dev.configure(tries=1)
    dev.commit(
        "Plan", {PLAN: tasks(("a", "true"), ("README.md, b", "false")), ".temp/viber/.gitignore": "*\n"}
    )
    dev.script(T1=["echo 1 >a"], T2=["echo 2 >b; echo 2 >README.md"])
    start, ends, repeats = dev.root, [], 0
    for step in itertools.count(1):
        dev.root = shutil.copytree(start, start.with_name(f"killed-{step}"))
        (start.parent / "script.log").unlink(missing_ok=True)
        code = run_until(dev, step)
        assert code == 1 or (code, run_until(dev, None)) == (9, 1), step
        patches = [each.read_bytes() for each in dev.root.glob(".temp/viber/work/*/*.patch")]
        ends.append((dev.git("log", "--format=%T %s"), dev.git("status", "-s"), patches))
        repeats += len(dev.calls()) - 2
        if code == 1:
            break
    assert (len(ends) > 20, [step for step, end in enumerate(ends, 1) if end != ends[-1]]) == (True, [])
    # An agent is started again only if its end was not yet recorded, which takes two writes.
    assert repeats == 4
