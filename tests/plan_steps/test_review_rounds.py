import os
import re
import time
from datetime import UTC, datetime, timedelta

import pytest

from tests.conftest import FOLDER

REFUSAL = "Rounding here is what the tax office asks for, @tom."
FOLLOW_UP = "That rule ended last year. Please change it."


def answer_in_words(dev, thread, *, from_another_machine=None):
    dev.feedback()
    dev.run("plan", "next")
    dev.write(f"{FOLDER}/replies/{thread.key}.md", f"{REFUSAL}\n")
    dev.run("plan", "done")
    dev.push()
    (from_another_machine or dev).feedback("--reply", "--yes")


@pytest.mark.parametrize("is_elsewhere", [False, True])
def test_a_refusal_claims_no_fix_and_does_not_answer_the_follow_up(dev, pull, shop, someone, is_elsewhere):
    thread = pull.thread("Round once, after summing.")
    elsewhere = someone("ada").clone(shop, "--branch", "totals") if is_elsewhere else None
    answer_in_words(dev, thread, from_another_machine=elsewhere)
    [first] = thread.replies
    assert "what the tax office asks for" in first and "Addressed in" not in first

    thread.say("mira", FOLLOW_UP)
    dev.feedback()
    dev.run("plan", "next")
    assert "changed nothing" in dev.run("plan", "done", code=1).err
    dev.write("shop/cart.py", dev.read("shop/cart.py") + "# Rounded once.\n")
    dev.run("plan", "done")
    dev.push()
    (elsewhere or dev).feedback("--reply", "--yes")

    _, second = thread.replies
    assert "Addressed in" in second and "tax office" not in second + dev.git("show", "-s")
    assert dev.read(f"{FOLDER}/replies/{thread.key}.md") == f"{REFUSAL}\n"


def test_words_added_to_an_old_answer_are_the_only_ones_committed_and_sent(dev, pull):
    thread = pull.thread("Why is zero the floor here?", line=10)
    answer_in_words(dev, thread)
    thread.say("mira", "How are refunds counted?")
    dev.feedback()
    assert "has no answer" in dev.run("plan", "done", code=1).err

    dev.write(f"{FOLDER}/replies/{thread.key}.md", f"{REFUSAL}\r\n\r\nRefunds are no carts.\r\n")
    dev.run("plan", "done")
    dev.push()
    dev.feedback("--reply", "--yes")

    for text in (thread.replies[1], dev.git("show", "-s")):
        assert "Refunds are no carts." in text and "tax office" not in text


def test_a_commit_that_only_repeats_a_sent_answer_is_no_reply(dev, pull):
    thread = pull.thread("Round once, after summing.")
    answer_in_words(dev, thread)
    thread.say("mira", FOLLOW_UP)
    dev.git("commit", "--allow-empty", "-m", f"Again\n\n{REFUSAL}\n\nAddresses: {thread.key} (no change)")
    dev.push()

    assert "no reply yet" in dev.feedback("--reply", "--yes").out and len(thread.replies) == 1


def test_a_task_closed_with_neither_change_nor_words_posts_nothing(dev, pull):
    thread = pull.thread("Round once, after summing.")
    dev.feedback()
    dev.run("plan", "done", "--allow-empty")
    dev.push()

    assert "no reply yet" in dev.feedback("--reply", "--yes").out and not thread.replies
    assert "Next: viber-gh pr-feedback 9, to see" in dev.run("plan", "next").out


def test_a_deferred_task_is_not_handed_out_and_its_work_is_not_given_to_another(dev, pull):
    pull.thread("Round once, after summing.")
    pull.thread("Rename this.", line=10)
    dev.feedback()
    dev.run("plan", "next")
    dev.write("shop/cart.py", dev.read("shop/cart.py") + "# Half done.\n")
    dev.feedback("--defer", "T1", "--yes")

    assert "T1 was begun, and is no longer open" in dev.run("plan", "done", code=2).err
    assert dev.run("plan", "next", "--json").json["step"]["id"] == "T2"


def test_the_usual_check_takes_crlf_and_refuses_a_conflict_marker(dev, pull):
    windows = dev.read("shop/cart.py").replace("\n", "\r\n")
    dev.commit("Save with CRLF", {"shop/cart.py": windows})
    dev.push()
    pull.thread("Round once, after summing.")
    dev.feedback()

    dev.write("shop/cart.py", f"{windows}<<<<<<< HEAD\r\n")
    assert "conflict marker" in dev.run("plan", "done", code=1).err
    dev.write("shop/cart.py", f"{windows}# Rounded once.\r\n")
    assert "Done: T1" in dev.run("plan", "done").out


@pytest.fixture
def workflow(pull, shop, someone):
    """It has the commits, and no reply file."""
    machine = someone("ada").clone(shop, "--branch", "totals")
    return lambda: machine.feedback("--reply", "--yes")


def finish_round(dev, thread, words, workflow):
    dev.feedback()
    dev.write(f"{FOLDER}/replies/{thread.key}.md", words)
    dev.run("plan", "done")
    dev.push()
    workflow()
    return thread.replies[-1]


@pytest.mark.parametrize(
    ("first", "added"),
    [
        ("Tax law.\nSee the guide.\n", "It was repealed.\n"),
        ("- Tax law\n- The guide\n", "- It was repealed.\n"),
        ("Fixes #12 too.\n\n\nRefs: the guide.\n\n```\nAddresses: 7\n```\n", "\nIt was repealed.\n"),
        ("See the guide. " * 900 + "\n", "\nIt was repealed.\n"),
    ],
    ids=["lines", "list", "like trailers", "long"],
)
def test_through_commits_each_round_gets_all_of_its_words_and_no_others(dev, pull, workflow, first, added):
    thread = pull.thread("Round once, after summing.")
    reply = finish_round(dev, thread, first, workflow)
    assert set(re.findall(r"\w+", first)) <= set(re.findall(r"\w+", reply))

    thread.say("mira", FOLLOW_UP)
    reply = finish_round(dev, thread, first + added, workflow)
    assert len(thread.replies) == 2 and "It was repealed." in reply and "guide" not in reply


def test_words_that_a_follow_up_held_back_are_sent_once_they_are_added_to(dev, pull, workflow):
    thread = pull.thread("Round once, after summing.")
    finish_round(dev, thread, REFUSAL, workflow)
    dev.write(file := f"{FOLDER}/replies/{thread.key}.md", "Refunds are no carts.\n")
    os.utime(dev.root / file, (time.time() + 10,) * 2)
    later = datetime.now(UTC) + timedelta(seconds=30)
    thread.say("mira", FOLLOW_UP, created_at=f"{later:%Y-%m-%dT%H:%M:%SZ}")
    dev.feedback()
    assert "changed nothing" in dev.run("plan", "done", code=1).err

    dev.write(file, "Refunds are no carts.\n\nNor are vouchers.\n")
    dev.run("plan", "done", "-m", "Answer Mira")
    assert dev.subjects()[-1] == "Answer Mira"
    assert "Refunds are no carts.\n\nNor are vouchers." in dev.git("show", "-s", "--format=%b")


def test_a_squash_gives_each_thread_its_own_words(dev, pull, workflow):
    refused, fixed = pull.thread("Round once, after summing."), pull.thread("Rename this.", line=10)
    dev.feedback()
    dev.write(f"{FOLDER}/replies/{refused.key}.md", REFUSAL)
    dev.run("plan", "done")
    dev.write("shop/cart.py", dev.read("shop/cart.py") + "# Renamed.\n")
    dev.run("plan", "done")
    joined = dev.git("log", "-2", "--reverse", "--format=%B")
    dev.git("reset", "--soft", "HEAD~2")
    dev.commit(joined)
    dev.push()
    workflow()

    said = [("tax office" in each.replies[0], "Addressed in" in each.replies[0]) for each in (refused, fixed)]
    assert said == [(True, False), (False, True)] and "Rename" not in refused.replies[0]


def test_a_task_that_a_follow_up_reopens_starts_afresh(dev, pull):
    thread = pull.thread("Round once, after summing.")
    dev.feedback()
    dev.run("plan", "next")
    dev.feedback("--defer", "T1", "--yes")
    dev.commit("Other work", {"shop/cart.py": dev.read("shop/cart.py") + "# Other.\n", "notes.txt": ""})
    dev.push()
    thread.say("mira", "No, fix it now please.")
    dev.feedback()

    dev.run("plan", "next")
    assert "T1 changed nothing" in dev.run("plan", "done", code=1).err


def test_a_reply_that_cannot_be_posted_yet_does_not_bring_back_an_earlier_round(dev, pull):
    thread = pull.thread("Round once, after summing.")
    answer_in_words(dev, thread)
    thread.say("mira", FOLLOW_UP)
    dev.write(second_file := f"{FOLDER}/replies/{thread.key}.txt", "A draft.\n")
    dev.feedback()
    (dev.root / second_file).unlink()

    dev.write("shop/cart.py", dev.read("shop/cart.py") + "# Rounded once.\n")
    dev.run("plan", "done")
    assert "tax office" not in dev.git("show", "-s")


@pytest.mark.parametrize("damage", ["{", "[]", '{"other": 1}'])
def test_a_damaged_record_is_named_and_its_remedy_works(dev, pull, damage):
    thread = pull.thread("Round once, after summing.")
    dev.feedback()
    dev.write(sent := f"{FOLDER}/.generated/sent/{thread.key}.json", damage)
    assert f"{sent} is damaged" in dev.run("plan", "next", code=2).err
    (dev.root / sent).unlink()
    dev.feedback()
    dev.run("plan", "next")

    dev.write(step := ".git/viber-gh/step.json", damage)
    assert f"{step} is damaged" in dev.run("plan", "next", code=2).err
    (dev.root / step).unlink()
    dev.run("plan", "next")
