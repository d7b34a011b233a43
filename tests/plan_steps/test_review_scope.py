"""Which changes go into the commit of a review's task."""

import pytest

from tests.app.servers import wait_until
from tests.conftest import FOLDER
from tests.plan_steps.conftest import committed, edit, last_message

USERS = {
    "shop/bill.py": "from shop.cart import total\n\n\ndef bill(cart):\n    return total(cart)\n\n\nFEE = 1\n",
    "shop/tax.py": "from shop.cart import total\n\nRATE = 7\n",
}
ALL = ["shop/bill.py", "shop/cart.py", "shop/tax.py"]
RENAME = r"sed -i 's/\btotal\b/cart_total/g' shop/*.py"


@pytest.fixture
def thread(dev, pull):
    dev.commit("Use the cart", USERS)
    dev.push()
    thread = pull.thread("This name says too little.", line=1)
    dev.feedback()
    return thread


def rename(dev):
    edit(dev, "shop/cart.py", " total(", " cart_total(")
    for path in USERS:
        edit(dev, path, "total", "cart_total")


def test_a_rename_over_three_files_leaves_earlier_work_uncommitted_even_in_one_of_them(dev, thread):
    dev.write("notes.txt", "Mine.\n")
    dev.write("README.md", "Staged.\n")
    dev.git("add", "README.md")
    edit(dev, "shop/bill.py", "FEE = 1", "FEE = 2")
    assert "Any file may change" in dev.run("plan", "next").out
    rename(dev)

    dev.run("plan", "done")

    assert (committed(dev), dev.subjects()[-1]) == (ALL, "Rename total to cart_total in 3 files")
    assert dev.git("status", "-s").split("\n") == ["M  README.md", " M shop/bill.py", "?? notes.txt"]
    assert dev.git("diff", "-U0").split("\n")[-2:] == ["-FEE = 1", "+FEE = 2"]


@pytest.mark.parametrize("path", ["shop/tax.py", "notes.txt"])
def test_a_change_on_top_of_earlier_work_is_refused_and_both_are_kept(dev, thread, path):
    dev.write(path, "Mine.\n")
    dev.run("plan", "next")
    dev.write(path, "Mine, and the task's.\n")

    assert f"changes to {path} cannot be told from" in dev.run("plan", "done", code=1).err
    assert (dev.read(path), dev.subjects()) == ("Mine, and the task's.\n", [""])


def test_stashing_earlier_work_is_not_the_tasks_change(dev, thread):
    dev.write("README.md", "Mine.\n")
    dev.run("plan", "next")
    dev.git("stash")

    assert "changed nothing" in dev.run("plan", "done", code=1).err


def test_without_plan_next_tracked_and_moved_files_are_committed_and_strays_are_not(dev, thread):
    dev.write("notes.txt", "Mine.\n")
    dev.write(".env", "KEY=1\n")
    assert "If .env, notes.txt is its work, `git add` it" in dev.run("plan", "done", code=1).err
    rename(dev)
    dev.git("mv", "shop/tax.py", "shop/vat.py")
    (dev.root / "README.md").rename(dev.root / "ABOUT.md")

    err = dev.run("plan", "done").err

    assert committed(dev) == sorted([*ALL, "ABOUT.md", "README.md", "shop/vat.py"])
    assert "not committed, though the check saw them: .env, notes.txt" in err
    assert dev.git("status", "-s") == "?? .env\n?? notes.txt"


def test_without_plan_next_a_file_that_was_moved_and_rewritten_is_not_committed_as_deleted(dev, thread):
    (dev.root / "shop/tax.py").unlink()
    dev.write("shop/vat.py", "VAT = 19\n")
    assert "git does not track shop/vat.py" in dev.run("plan", "done", code=1).err
    dev.git("add", "shop/vat.py")

    dev.run("plan", "done")

    assert committed(dev) == ["shop/tax.py", "shop/vat.py"]


def test_an_agent_may_change_any_file_but_not_drop_the_work_that_waits_for_another_task(dev, pull, thread):
    pull.thread("Raise the fee.", path="shop/bill.py", line=8)
    dev.feedback()
    edit(dev, "shop/bill.py", "FEE = 1", "FEE = 2")
    dev.script(T1=[f"git checkout -q shop/bill.py; {RENAME}", RENAME])

    assert "threw away the uncommitted changes to shop/bill.py" in dev.run("plan", "run").err

    assert dev.subjects() == ["Rename total to cart_total in 3 files", "Update shop/bill.py"]
    assert "+FEE = 2" in dev.git("show") and dev.git("status", "-s") == ""


@pytest.mark.parametrize("signal", [2, 9])
def test_an_interrupted_task_goes_on_with_its_other_files_but_not_with_a_stray(dev, thread, signal):
    dev.script(T1=[f"{RENAME}; touch ../waiting; sleep 600", "true"])
    process = dev.start("plan", "run")
    wait_until((dev.root.parent / "waiting").exists)
    process.send_signal(signal)
    process.wait(60)
    dev.write(".env", "KEY=1\n")

    assert "does not claim the changes to .env." in dev.run("plan", "run", code=1).err
    (dev.root / ".env").unlink()
    dev.run("plan", "run")
    assert committed(dev) == ALL


SHARED = """# Review

### T1 - Round once
- Files: shop/cart.py
- Addresses: 5512, review-77-2

### T2 - Explain it
- Addresses: comment-8-1, 5513

### T3 - No review
- Files: a
- Addresses: the slow start
"""


def test_a_task_with_several_keys_has_the_files_of_the_first_and_a_trailer_of_all(dev):
    dev.write(plan := f"{FOLDER}/plan.md", SHARED)
    dev.write(".temp/viber/.gitignore", "*\n")
    dev.write(f"{FOLDER}/.generated/sent/5512.json", '{"rounds": 1, "texts": ["Old."]}')
    dev.write(f"{FOLDER}/replies/5512.md", "Old.\n\nNew.\n")

    step = dev.run("plan", "next", plan, "--json").json["step"]
    assert (step["addresses"], step["reply_file"]) == ("5512, review-77-2", f"{FOLDER}/replies/5512.md")
    dev.write("shop/money.py", "CENT = 1\n")
    dev.run("plan", "done")
    assert last_message(dev) == "Add shop/money.py\n\nNew.\n\nAddresses: 5512, review-77-2"

    dev.write(f"{FOLDER}/replies/comment-8-1.md", "Tax law.\n")
    dev.run("plan", "done")
    assert last_message(dev).split("\n\n") == [
        "Answer a review comment",
        "Tax law.",
        "Addresses: comment-8-1, 5513 (no change)",
    ]

    dev.write("b", "")
    assert "T3 may change only a" in dev.run("plan", "done", code=1).err


def test_a_reply_file_that_git_does_not_ignore_is_no_change(dev):
    dev.write("notes/plan.md", SHARED)
    dev.run("plan", "next", "notes/plan.md")
    dev.write("notes/replies/5512.md", "Tax law.\n")

    dev.run("plan", "done")

    assert committed(dev) == [] and last_message(dev).endswith("(no change)")
