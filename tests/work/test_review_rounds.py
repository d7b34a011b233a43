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
