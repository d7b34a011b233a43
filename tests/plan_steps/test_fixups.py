"""`--fixup`: the target of each commit, and what a real rebase makes of it."""

import re

import pytest

from tests.conftest import CART, FOLDER
from tests.plan_steps.conftest import PLAN, edit, last_message, tasks

TAX = "".join(f"RATE_{number} = {number}\n" for number in range(1, 13))


def review(dev, pull, *lines, path="shop/cart.py"):
    dev.push()
    threads = [pull.thread("Please change this.", path=path, line=line) for line in lines]
    dev.feedback()
    return threads


def autosquash(dev, out):
    """Runs the rebase that the output names, and returns the patch of each commit, with its subject."""
    arguments = re.search(r"Next: git (rebase -i --autosquash .*?), git push --force-with-lease", out)[1]
    tree = dev.git("rev-parse", "HEAD^{tree}")
    dev.git(*arguments.split(), GIT_SEQUENCE_EDITOR="true")
    assert dev.git("rev-parse", "HEAD^{tree}") == tree
    log = dev.git("log", "--reverse", "-p", "-U0", "--format=%x00%s", "HEAD", "--not", "main", "--")
    return [tuple(each.split("\n", 1)) for each in log.split("\0")[1:]]


def holding(commits, text):
    return [subject for subject, patch in commits if re.search(rf"^\+.*{re.escape(text)}", patch, re.M)]


def test_a_rebase_folds_each_fixup_into_the_commit_that_introduced_its_lines(dev, pull):
    dev.commit("Add the tax", {"shop/tax.py": TAX})
    dev.commit("Floor at one", {"shop/cart.py": CART.replace("reduced, 0", "reduced, 1")})
    dev.git("mv", "shop/tax.py", "shop/vat.py")
    dev.commit("Call it VAT")
    first, *_ = review(dev, pull, 2, 10, 2, 2, 2)
    dev.script(
        T1=[
            "sed -i 's/round(item.price, 2)/item.exact/' shop/cart.py; echo Subject: Sum exact prices; "
            f"mkdir -p {FOLDER}/replies; echo Good catch. >{FOLDER}/replies/{first.key}.md"
        ],
        T2=["sed -i 's/reduced, 1/reduced, FLOOR/' shop/cart.py"],
        T3=["sed -i '5a INSERTED = 1' shop/vat.py"],
        T4=["sed -i 's/item.exact/item.net/' shop/cart.py"],
        # The fixups are the newest commits behind these lines, and they are folded into different ones.
        T5=["sed -i 's/item.net/item.net or 0/; s/INSERTED = 1/INSERTED = 22/' shop/*.py"],
    )

    run = dev.run("plan", "run", "--fixup")

    assert dev.git("show", "-s", "--format=%B", "HEAD~4").strip() == (
        f"fixup! Add the cart\n\nSum exact prices\n\nGood catch.\n\nAddresses: {first.key}"
    )
    targets = ["Add the cart", "Floor at one", "Add the tax", "Add the cart", "Add the tax"]
    assert dev.subjects() == [f"fixup! {each}" for each in targets]
    assert "--autosquash origin/main, git push --force-with-lease, then viber-gh pr-feedback 9" in run.out
    commits = autosquash(dev, run.out)
    assert [holding(commits, each) for each in ("item.net for", "FLOOR", "INSERTED = 22")] == [
        ["Add the cart"],
        ["Floor at one"],
        ["Add the tax"],
    ]
    assert len(commits) == 5


def test_a_subject_that_two_commits_have_is_replaced_by_the_hash(dev, pull):
    dev.commit("WIP", {"a.txt": "a\n"})
    second = dev.commit("WIP", {"shop/tax.py": TAX})
    [thread, _] = review(dev, pull, 3, 3, path="shop/tax.py")
    edit(dev, "shop/tax.py", "= 3", "= 30")
    dev.run("plan", "done", "--fixup", "-m", "Raise the third rate")
    assert last_message(dev) == f"fixup! {second}\n\nRaise the third rate\n\nAddresses: {thread.key}"
    edit(dev, "shop/tax.py", "= 30", "= 31")

    commits = autosquash(dev, dev.run("plan", "done", "--fixup").out)

    assert len(commits) == 4 and "+RATE_3 = 31" in commits[-1][1] and "a.txt" not in commits[-1][1]


def test_a_target_that_would_conflict_gives_way_to_one_that_does_not(dev, pull):
    dev.commit("Sum exactly", {"shop/cart.py": CART.replace("sum(prices)", "fsum(prices)")})
    review(dev, pull, 2)
    edit(dev, "shop/cart.py", "round(item.price, 2)", "item.exact")

    out = dev.run("plan", "done", "--fixup").out

    assert '"Add the cart" would conflict' in out and "which last touched a changed file" in out
    assert holding(autosquash(dev, out), "item.exact") == ["Sum exactly"]


def test_a_new_file_goes_to_the_commented_lines_and_base_code_to_an_ordinary_commit(dev, pull):
    dev.commit("Add a heading", {"shop/cart.py": '"""Carts."""\n\n' + CART})
    review(dev, pull, 12)
    pull.comment("mira", "Please mention it in the README.")
    dev.feedback()
    dev.run("plan", "next", "--task", "T1")
    dev.write("tests/test_floor.py", "assert True\n")
    assert "which introduced the commented lines" in dev.run("plan", "done", "--fixup").out
    edit(dev, "README.md", "Shop", "The shop")

    note = dev.run("plan", "done", "--fixup", "--json").json["note"]

    assert note == "No commit of this branch introduced the changed lines, so it is an ordinary commit."
    assert dev.subjects() == ["fixup! Add the cart", "Update README.md"]


def test_a_task_that_changed_nothing_gets_no_commit_and_its_words_are_posted(dev, pull):
    threads = review(dev, pull, 2, 8)
    dev.write(f"{FOLDER}/replies/{threads[0].key}.md", "Tax law.\n")

    done = dev.run("plan", "done", "--fixup", "-m", "See the guide.", "--json").json
    out = dev.run("plan", "done", "--fixup", "--allow-empty", "-m", "It is meant so.").out

    assert (done["commit"], dev.subjects(), "autosquash" in out) == (None, [""], False)
    dev.feedback("--reply", "--yes")
    assert "Tax law.\n\nSee the guide." in threads[0].replies[0]
    assert "It is meant so." in threads[1].replies[0]


def test_the_base_is_the_pull_requests_and_a_newer_one_is_not_rebased_onto(dev, shop):
    dev.git("switch", "-q", "-c", "tax")
    dev.commit("Add the tax", {"shop/tax.py": TAX})
    dev.push()
    review(dev, shop.open_pull("tax", number=9, base_branch="totals"), 3, path="shop/tax.py")
    dev.git("switch", "-q", "totals")
    dev.commit("Go on", {"more.txt": "1\n"})
    dev.push()
    dev.git("switch", "-q", "tax")
    edit(dev, "shop/cart.py", "reduced, 0", "reduced, 1")

    out = dev.run("plan", "done", "--fixup").out

    assert "--autosquash origin/totals --keep-base," in out
    assert holding(autosquash(dev, out), "reduced, 1") == ["Add the tax"]


@pytest.mark.parametrize("has_upstream", [True, False])
def test_a_forks_stale_main_does_not_make_the_bases_commits_the_branchs(dev, shop, someone, has_upstream):
    fork = shop.world.create_repo("kim/shop", parent=shop, roles={"kim": "admin"})
    kim = someone("kim").clone(fork)
    dev.git("switch", "-q", "main")
    newer = dev.commit("Add the tax", {"shop/tax.py": TAX})
    dev.push()
    kim.git("remote", "add", "upstream", f"{shop.url}.git")
    kim.git("fetch", "-q", "upstream")
    kim.git("switch", "-q", "--no-track", "-c", "fees", "upstream/main")
    kim.commit("Add the fee", {"shop/fee.py": "FEE = 1\n"})
    kim.push()
    pull = shop.open_pull("fees", author="kim", number=9, head_repo=fork)
    pull.thread("Please raise the rate too.", path="shop/fee.py", line=1)
    kim.feedback("acme/shop#9")
    if not has_upstream:
        kim.git("remote", "remove", "upstream")
    edit(kim, "shop/tax.py", "= 3", "= 30")

    out = kim.run("plan", "done", "--fixup").out

    assert last_message(kim).startswith("fixup! Add the fee\n")
    assert f"--autosquash {'upstream/main' if has_upstream else newer[:12]}," in out
    autosquash(kim, out)
    assert kim.git("rev-parse", "HEAD~") == newer


def test_another_plan_gets_fixups_against_the_default_branch(dev):
    dev.write(plan := ".ai_plans/work.md", tasks(("shop/cart.py", "true")))
    refused = dev.run("plan", "done", plan, "--fixup", "--allow-empty", "-m", "Why.", "--trust", code=2)
    assert "no commit for the message" in refused.err
    edit(dev, "shop/cart.py", "reduced, 0", "reduced, 1")

    out = dev.run("plan", "done", plan, "--fixup", "-m", "Why.").out

    assert last_message(dev) == "fixup! Add the cart\n\nT1 - Task 1\n\nWhy."
    assert holding(autosquash(dev, out), "reduced, 1") == ["Add the cart"]


@pytest.mark.parametrize("verb", ["done", "run"])
def test_it_is_refused_where_progress_is_committed_or_the_base_is_missing(dev, verb):
    dev.commit("Plan", {PLAN: tasks(("a", "true"))})
    assert "progress is committed with each step" in dev.run("plan", verb, "--fixup", code=2).err

    dev.write(plan := ".ai_plans/work.md", "---\nbase-branch: release\n---\n" + tasks(("a", "true")))
    assert "this clone has no release" in dev.run("plan", verb, plan, "--fixup", code=2).err
