"""What a person wrote outlasts an agent, and their index outlasts a run."""

import os

from tests.app.servers import wait_until
from tests.conftest import FOLDER
from tests.plan_steps.conftest import PLAN, committed, tasks


def test_replies_state_and_saved_patches_outlast_git_clean_and_another_tasks_agent(dev, pull):
    pull.thread("Round once.")
    other = pull.thread("Why zero?", line=10)
    dev.feedback("--pick", "1")
    dev.write(reply := f"{FOLDER}/replies/{other.key}.md", "No refunds.\n")
    os.utime(dev.root / reply, (1e9, 1e9))
    state = dev.read(f"{FOLDER}/state.json")
    fail = "git clean -fdxq; echo '# {}' >>shop/cart.py; false"
    dev.script(T1=[fail.format(1), fail.format(2), f"echo Mine >{reply}; echo '# 3' >>shop/cart.py"])

    assert "deleted files were put back" in dev.run("plan", "run").err

    assert (dev.read(reply), dev.read(f"{FOLDER}/state.json")) == ("No refunds.\n", state)
    assert (dev.root / reply).stat().st_mtime == 1e9
    assert sorted(each.name for each in dev.root.glob(".temp/viber/work/*/*.patch")) == [
        "T1-1.patch",
        "T1-2.patch",
    ]


def test_they_also_outlast_a_kill_after_the_cleaning(dev, pull):
    thread = pull.thread("Round once.")
    dev.feedback()
    dev.write(reply := f"{FOLDER}/replies/{thread.key}.md", "My start.\n")
    dev.script(T1=["git clean -fdxq; touch ../cleaned; sleep 600"])
    process = dev.start("plan", "run")
    wait_until((dev.root.parent / "cleaned").exists)
    process.kill()
    process.wait()

    dev.run("plan", "next")

    assert dev.read(reply) == "My start.\n"


def test_a_sparse_index_with_an_announced_file_loses_nothing(dev):
    dev.commit(
        "Plan", {PLAN: tasks(("app/new.py", "true"))} | {f"{each}/a": "" for each in ("app", "lib", "web")}
    )
    dev.git("sparse-checkout", "set", "--cone", "--sparse-index", "docs", "app", ".github")
    dev.write("app/new.py", "n\n")
    dev.git("add", "-N", "app/new.py")
    dev.script(T1=["echo more >>app/new.py"])

    dev.run("plan", "run")

    assert (committed(dev), dev.git("status", "-s")) == (["app/new.py", PLAN.replace("plan", "status")], "")
