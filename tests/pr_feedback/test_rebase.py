"""Replies after the fixes were folded into earlier commits."""

import re
from datetime import UTC, datetime, timedelta

import pytest

from tests.conftest import CART, FOLDER
from tests.pr_feedback.replying import reply, write_reply

TAX = "RATE = 0.2\n\n\ndef tax(amount):\n    print(amount)\n    return amount * RATE\n"
LONG_AGO = {"GIT_AUTHOR_DATE": "2020-01-01T00:00:00Z"}


@pytest.fixture
def threads(pull, ada):
    """On a branch of three commits: one for the cart and two for the tax."""
    ada.commit("Add the tax\n\nA flat rate will do for now.", {"shop/tax.py": TAX}, **LONG_AGO)
    ada.commit("Describe the tax", {"docs/tax.md": "The tax is flat.\n"}, **LONG_AGO)
    ada.push()
    return (
        pull.thread("Do not round here."),
        pull.thread("The rate is 19%.", path="shop/tax.py", line=1),
        pull.thread("Drop the print.", path="shop/tax.py", line=5),
    )


def in_minutes(count):
    return {"GIT_AUTHOR_DATE": f"{datetime.now(UTC) + timedelta(minutes=count):%Y-%m-%dT%H:%M:%SZ}"}


def edit(ada, path, old, new):
    ada.write(path, ada.read(path).replace(old, new))


def fixup(ada, target, description, thread):
    return ada.commit(f"fixup! {target}\n\n{description}\n\nAddresses: {thread.key}")


def rebase(ada, script="true"):
    ada.git("rebase", "-qi", "--autosquash", "main", GIT_SEQUENCE_EDITOR=script, GIT_EDITOR="true")
    ada.push("--force")


def linked(ada, thread):
    """The subject of the one commit that the thread's one reply links, and the words after the link."""
    [posted] = thread.replies
    [(sha, words)] = re.findall(r"\]\(\S+/commits?/(\w+)\)(.*)", posted, re.DOTALL)
    assert sha in ada.git("rev-list", "HEAD")
    return ada.git("log", "-1", "--format=%s", sha), words


def test_after_an_autosquash_each_thread_gets_one_reply_that_links_the_commit_with_its_fix(threads, ada):
    rounding, rate, noise = threads
    edit(ada, "shop/cart.py", "round(item.price, 2)", "item.price")
    fixup(ada, "Add the cart", "Keep prices exact", rounding)
    edit(ada, "shop/tax.py", "0.2", "0.19")
    fixup(ada, "Add the tax", "Use 19%", rate)
    edit(ada, "shop/tax.py", "    print(amount)\n", "")
    fixup(ada, "Add the tax", "Remove the print", noise)
    rebase(ada)
    assert "Addresses" not in ada.git("log", "main..")

    reply(ada)

    assert [linked(ada, each) for each in threads] == [
        ("Add the cart", ": Keep prices exact"),
        ("Add the tax", ": Use 19%"),
        ("Add the tax", ": Remove the print"),
    ]
    rounding.say("mira", "Now the total is never rounded.")
    ada.git("commit", "-q", "--amend", "-m", "Document the tax")
    ada.push("--force")
    reply(ada)
    assert [len(each.replies) for each in threads] == [1, 1, 1]


def test_two_fixes_of_one_line_are_both_answered_after_the_base_has_moved(threads, pull, ada):
    rounding, *_ = threads
    naming = pull.thread("Say `line`, not `item`.", author="tom")
    edit(ada, "shop/cart.py", "round(item.price, 2)", "item.price")
    fixup(ada, "Add the cart", "Keep prices exact", rounding)
    edit(ada, "shop/cart.py", "[item.price for item in", "[line.price for line in")
    fixup(ada, "Add the cart", "Name the lines", naming)
    ada.git("switch", "-q", "main")
    ada.commit("Move on", {"README.md": "# The shop\n"})
    ada.push()
    ada.git("switch", "-q", "totals")
    rebase(ada)

    reply(ada)

    assert linked(ada, rounding) == ("Add the cart", ": Keep prices exact")
    assert linked(ada, naming) == ("Add the cart", ": Name the lines")


def test_a_fixup_that_is_answered_before_the_autosquash_is_not_named_so_nor_answered_again(threads, ada):
    rounding, *_ = threads
    edit(ada, "shop/cart.py", "round(item.price, 2)", "item.price")
    sha = fixup(ada, "Add the cart", "Keep prices exact", rounding)
    ada.push()

    reply(ada)
    rebase(ada)
    rounding.say("mira", "Please squash it.")
    reply(ada)

    [posted] = rounding.replies
    assert posted.endswith(f"/acme/shop/commit/{sha}): Keep prices exact")
    assert "fixup!" not in posted


def test_a_fix_that_was_thrown_away_gets_no_reply(threads, ada):
    rounding, *_ = threads
    edit(ada, "shop/cart.py", "round(item.price, 2)", "item.price")
    fixup(ada, "Add the cart", "Keep prices exact\n\nNo more rounding.", rounding)
    ada.git("reset", "-q", "--hard", "HEAD~")

    assert "that change is not in the pull request" in reply(ada).out
    write_reply(ada, rounding.key, "No more rounding.")
    assert "may no longer be true" in reply(ada, code=1).err
    assert rounding.replies == []


def test_a_trailer_that_was_corrected_answers_only_the_right_thread(threads, ada):
    rounding, rate, _ = threads
    edit(ada, "shop/tax.py", "0.2", "0.19")
    ada.commit(f"Use 19%\n\nAddresses: {rounding.key}")
    ada.git("commit", "-q", "--amend", "-m", f"Use 19%\n\nAddresses: {rate.key}")
    ada.push()

    reply(ada)

    assert (len(rounding.replies), len(rate.replies)) == (0, 1)


def test_an_amendment_that_drops_the_trailer_is_still_answered(threads, ada):
    _, rate, _ = threads
    edit(ada, "shop/tax.py", "0.2", "0.19")
    ada.commit(f"Use 19%\n\nAddresses: {rate.key}")
    ada.git("commit", "-q", "--amend", "-m", "tax: use the German rate")
    ada.push()

    reply(ada)

    assert linked(ada, rate) == ("tax: use the German rate", ": Use 19%")


@pytest.mark.parametrize("way", ["amend", "squash"])
def test_an_older_commits_own_message_is_not_quoted_even_without_a_clone(threads, pull, ada, someone, way):
    _, rate, noise = threads
    ada.git("reset", "-q", "--hard", "HEAD~")
    edit(ada, "shop/tax.py", "0.2", "0.19")
    if way == "amend":
        ada.git("commit", "-qa", "--amend", "--no-edit", "--trailer", f"Addresses: {rate.key}")
        ada.push("--force")
    else:
        ada.commit(f"squash! Add the tax\n\nUse 19%\n\nAddresses: {rate.key}")
        edit(ada, "shop/tax.py", "    print(amount)\n", "")
        ada.commit(f"squash! Add the tax\n\nRemove the print\n\nAddresses: {noise.key}")
        rebase(ada)
    elsewhere = someone("ada")

    reply(elsewhere, pull.url)
    rate.say("mira", "And 7% for food.")
    reply(ada)

    assert linked(ada, rate) == ("Add the tax", "")
    if way == "squash":
        assert linked(ada, noise) == ("Add the tax", ": Remove the print")


def test_a_refusal_is_not_posted_once_its_commit_makes_the_change(pull, ada):
    thread = pull.thread("Do not round here.")
    ada.feedback()
    write_reply(ada, thread.key, "I would rather not.")
    ada.run("plan", "done", f"{FOLDER}/plan.md")
    ada.write("shop/cart.py", CART.replace("round(item.price, 2)", "item.price"))
    ada.git("commit", "-qa", "--amend", "--no-edit")
    ada.push()

    assert "it now changes files" in reply(ada, code=1).err
    assert thread.replies == []

    write_reply(ada, thread.key, "Changed after all.")
    reply(ada)
    assert "rather not" not in thread.replies[0]


def test_tasks_taken_in_any_order_as_fixups_are_answered_once_the_rebase_is_pushed(threads, ada):
    _, rate, noise = threads
    ada.feedback()
    ada.run("plan", "next", "--task", "T3")
    edit(ada, "shop/tax.py", "    print(amount)\n", "")
    assert "Or stop here: git rebase" in ada.run("plan", "done", "--fixup", "-m", "Remove the print").out
    assert "take it out of" in ada.run("plan", "next", "--task", "T3", code=2).err
    edit(ada, "shop/tax.py", "0.2", "0.19")
    ada.run("plan", "done", "--task", "T2", "--fixup", "-m", "Use 19%")
    ada.git("rebase", "-qi", "--autosquash", "main", GIT_SEQUENCE_EDITOR="true")

    assert "git push --force-with-lease" in reply(ada, code=1).err
    ada.feedback()
    assert "its fix is not pushed yet" in ada.read(f"{FOLDER}/plan.md")
    ada.push("--force")
    reply(ada)

    assert linked(ada, rate) == ("Add the tax", ": Use 19%")
    assert linked(ada, noise) == ("Add the tax", ": Remove the print")


def test_a_squash_of_answered_fixes_posts_nothing_and_an_unrelated_message_is_not_quoted(threads, ada):
    rounding, rate, noise = threads
    edit(ada, "shop/tax.py", "0.2", "0.19")
    ada.commit(f"Use 19%\n\nAddresses: {rate.key}", **in_minutes(1))
    edit(ada, "shop/tax.py", "    print(amount)\n", "")
    ada.commit(f"Remove the print\n\nAddresses: {noise.key}", **in_minutes(2))
    ada.push()
    reply(ada)
    noise.say("mira", "Thanks!")
    edit(ada, "shop/cart.py", "round(item.price, 2)", "item.price")
    ada.commit(f"Keep prices exact\n\nAddresses: {rounding.key}", **in_minutes(3))
    ada.commit("WIP\n\nDo not merge.", {"notes.txt": "x\n"})
    rebase(ada, "sed -i '5,$s/^pick/squash/'")

    reply(ada)

    assert [len(each.replies) for each in threads] == [1, 1, 1]
    assert linked(ada, rounding) == ("Use 19%", ": Keep prices exact")


def test_a_fix_that_was_reverted_or_undone_by_a_later_fixup_is_not_announced(threads, ada):
    rounding, rate, _ = threads
    edit(ada, "shop/cart.py", "round(item.price, 2)", "item.price")
    ada.commit(f"Keep prices exact\n\nAddresses: {rounding.key}")
    write_reply(ada, rounding.key, "Fixed, thanks.")
    ada.git("revert", "--no-edit", "HEAD")
    edit(ada, "shop/tax.py", "0.2", "0.19")
    ada.write("docs/rate.md", "The rate is in shop/tax.py.\n")
    fixup(ada, "Add the tax", "Use 19%", rate)
    edit(ada, "shop/tax.py", "0.19", "0.2")
    ada.commit("fixup! Add the tax")
    rebase(ada)

    assert "may no longer be true" in reply(ada, code=1).err
    assert [each.replies for each in threads] == [[], [], []]


def test_a_removal_that_was_folded_in_by_hand_links_the_commit_that_had_added_the_line(threads, ada):
    *_, noise = threads
    ada.commit("Add a food rate", {"shop/tax.py": f"{TAX}\n\ndef food(amount):\n    return 0\n"}, **LONG_AGO)
    edit(ada, "shop/tax.py", "    print(amount)\n", "")
    ada.commit(f"Remove the print\n\nAddresses: {noise.key}")
    rebase(ada, "sed -i -e '3{h;d}' -e '4{H;d}' -e '5{s/^pick/fixup/;G}'")

    reply(ada)

    assert linked(ada, noise) == ("Add the tax", ": Remove the print")


@pytest.mark.parametrize("has_reflog", [True, False])
def test_a_message_that_stood_before_the_fix_in_a_squash_is_not_quoted(
    threads, pull, ada, someone, has_reflog
):
    _, rate, noise = threads
    ada.commit("WIP\n\nDo not merge.", {"notes.txt": "x\n"}, **in_minutes(1))
    edit(ada, "shop/tax.py", "0.2", "0.19")
    ada.commit(f"Use 19%\n\nAddresses: {rate.key}")
    ada.commit("More notes", {"notes.txt": "y\n"})
    edit(ada, "shop/tax.py", "    print(amount)\n", "")
    ada.commit(f"Remove the print\n\nAddresses: {noise.key}")
    rebase(ada, "sed -i '5,$s/^pick/squash/'")

    reply(ada if has_reflog else someone("ada"), pull.url)

    assert linked(ada, rate) == ("WIP", ": Use 19%" if has_reflog else "")
    assert linked(ada, noise) == ("WIP", ": Remove the print" if has_reflog else "")


@pytest.mark.parametrize("has_reflog", [True, False])
def test_a_rebased_commit_is_quoted_where_its_words_are_surely_its_own(
    threads, pull, ada, someone, has_reflog
):
    rounding, rate, noise = threads
    edit(ada, "shop/tax.py", "0.2", "0.19")
    ada.commit(f"Use 19%\n\nIt is the German rate.\n\nAddresses: {rate.key}")
    edit(ada, "shop/tax.py", "    print(amount)\n", "")
    ada.commit(f"Remove the print\n\nAddresses: {noise.key}")
    ada.commit(f"Answer mira\n\nThe tax needs it.\n\nAddresses: {rounding.key} (no change)")
    ada.git("rebase", "-qf", "main", GIT_COMMITTER_DATE=in_minutes(5)["GIT_AUTHOR_DATE"])
    ada.push("--force")

    reply(ada if has_reflog else someone("ada"), pull.url)

    assert linked(ada, rate) == ("Use 19%", ": Use 19%\n\nIt is the German rate." if has_reflog else "")
    assert linked(ada, noise) == ("Remove the print", ": Remove the print")
    assert "\n\nThe tax needs it.\n\n" in rounding.replies[0]


def test_a_refusal_that_was_squashed_behind_another_message_waits_for_new_words(threads, pull, ada, someone):
    rounding, rate, _ = threads
    edit(ada, "shop/tax.py", "0.2", "0.19")
    ada.commit(f"Use 19%\n\nAddresses: {rate.key}", **in_minutes(1))
    ada.commit("WIP\n\nDo not merge.", {"notes.txt": "x\n"})
    ada.commit(f"Answer mira\n\nThe tax needs it.\n\nAddresses: {rounding.key} (no change)")
    rebase(ada, "sed -i '5,$s/^pick/squash/'")

    assert "may hold another commit's words" in reply(someone("ada"), pull.url).out
    assert rounding.replies == []

    write_reply(ada, rounding.key, "The tax needs it.")
    reply(ada)
    [posted] = rounding.replies
    assert ("The tax needs it." in posted, "merge" in posted) == (True, False)
