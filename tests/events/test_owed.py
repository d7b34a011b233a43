"""The list, the status and `/viber dismiss` follow what the author owes."""

import pytest

from tests.events.conftest import ours
from tests.standin import payloads


@pytest.fixture
def status(on_main, shop):
    on_main({".github/viber-gh.yml": "feedback:\n  status: true\n"})
    return lambda: shop.statuses[-1]["state"]


def test_only_a_blocking_problem_on_the_authors_turn_fails_the_status(runner, pull, status):
    pull.thread("nit: a blank line.", line=4)
    runner.deliver(payloads.reviewed(pull, "tom", "Concept ACK"))
    assert (status(), "1 open (1 optional)." in ours(pull)[0]) == ("success", True)

    pull.thread("This loses a cent.")
    runner.deliver(payloads.reviewed(pull, "mira"))
    assert status() == "failure"

    run = runner.deliver(payloads.reviewed(pull, "mira", "", "APPROVED"))
    assert (status(), run.outputs["open"]) == ("success", "0")
    assert "nothing open, 2 approved since." in ours(pull)[0]


def test_an_ack_in_the_conversation_turns_the_status_green(runner, pull, status):
    pull.thread("This loses a cent.")
    runner.deliver(payloads.commented(pull, "mira", "Concept ACK"))
    assert status() == "failure"

    runner.deliver(payloads.commented(pull, "mira", "ACK 1a2b3c4"))

    assert status() == "success"


def test_a_dismissed_item_stays_visible_and_only_someone_elses_dismissal_clears_a_blocking_one(
    runner, pull, ada, status
):
    thread = pull.thread("This loses a cent.")

    runner.deliver(payloads.commented(pull, "ada", f"/viber dismiss {thread.key}"))
    [listed] = ours(pull)
    assert "This loses a cent." in listed
    assert "Dismissed by ada, the author. It is blocking" in listed
    assert status() == "failure"

    runner.deliver(payloads.replied(thread, "mira", "/viber dismiss"))
    runner.deliver(payloads.commented(pull, "ada", f"/viber dismiss {thread.key}"))
    runner.deliver(payloads.pushed(pull))
    assert (status(), "Dismissed by mira." in ours(pull)[0]) == ("success", True)
    assert ada.feedback("--json").items[thread.key]["dismissed_by"] == "mira"

    runner.deliver(payloads.replied(thread, "tom", "It still loses a cent."))
    assert (status(), "Dismissed" in ours(pull)[0]) == ("failure", False)
    assert thread.replies == []


def test_the_authors_copy_of_the_list_dismisses_nothing(runner, pull, status):
    thread = pull.thread("This loses a cent.")
    runner.deliver(payloads.commented(pull, "ada", f"/viber dismiss {thread.key}"))

    pull.comment("ada", ours(pull)[0].replace(":(author) ", ":mira "))
    runner.deliver(payloads.pushed(pull))

    assert ":mira " in pull.conversation[-1].body
    assert status() == "failure"


def test_a_dismissal_needs_write_access_and_a_key(runner, pull):
    thread = pull.thread("This loses a cent.")

    runner.deliver(payloads.commented(pull, "tom", f"/viber dismiss {thread.key}"))
    runner.deliver(payloads.commented(pull, "mira", "/viber dismiss"))

    answers = "".join(ours(pull))
    assert "needs write access" in answers
    assert "needs to know what to dismiss" in answers
    assert "Dismissed" not in answers


@pytest.mark.parametrize("list_was_edited", [False, True])
def test_a_deleted_reply_is_not_posted_again_by_a_later_push_or_from_a_clone(
    runner, pull, ada, list_was_edited
):
    thread = pull.thread("This rounds too early.")
    runner.deliver(payloads.reviewed(pull, "mira"))
    if list_was_edited:
        pull.conversation[0].edit(pull.conversation[0].body.replace("Open", "To do"))
    ada.commit(f"Round once\n\nAddresses: {thread.key}", {"shop/round.py": ""})
    ada.push()
    runner.deliver(payloads.pushed(pull))
    assert len(thread.replies) == 1

    del thread.comments[-1]
    ada.git("commit", "-q", "--amend", "-m", f"Round just once\n\nAddresses: {thread.key}")
    ada.push("--force")
    runner.deliver(payloads.pushed(pull))
    ada.feedback("--reply", "-y")

    assert thread.replies == []
    assert ("To do" in ours(pull)[0]) == list_was_edited


def test_neither_a_reason_for_dismissing_nor_a_dismissed_review_clears_a_blocking_request(
    runner, pull, status
):
    review = pull.review("mira", "", "DISMISSED")
    thread = pull.thread("This loses a cent.", review_id=review.id)

    runner.deliver(payloads.replied(thread, "ada", "/viber dismiss\nNot relevant."))

    assert (status(), "Dismissed by ada" in ours(pull)[0]) == ("failure", True)


def test_a_request_beside_a_command_and_an_approval_that_is_taken_back_fail_the_status(runner, pull, status):
    runner.deliver(
        payloads.commented(pull, "mira", "This crashes on an empty cart, please fix it.\n/viber help")
    )
    assert status() == "failure"

    pull.review("mira", "", "APPROVED")
    runner.deliver(payloads.reviewed(pull, "mira", "", "CHANGES_REQUESTED"))
    assert status() == "failure"
