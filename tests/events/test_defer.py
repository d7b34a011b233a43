import pytest

from tests.events.conftest import ours
from tests.standin import payloads
from tests.standin.rest import refusal


@pytest.fixture
def threads(pull, on_main):
    on_main({".github/viber-gh.yml": "feedback:\n  status: true\n"})
    return pull.thread("Rename this."), pull.thread("Cache the rates.", line=8)


def answers(comments):
    return [each.body for each in comments if each.body.startswith("<!-- viber-gh:answer")]


def test_the_command_is_no_feedback_and_its_reason_reaches_each_issue(runner, pull, shop, threads):
    keys = ",".join(each.key for each in threads)

    run = runner.deliver(payloads.commented(pull, "mira", f"Thanks!\n\n/viber defer {keys} needs @ops"))

    assert ["deferred it:\n\n> needs @\u200bops" in each.body for each in shop.issues.values()] == [True] * 2
    assert (run.outputs["open"], shop.statuses[-1]["state"]) == ("0", "success")


def test_a_refused_command_is_not_the_authors_answer(runner, pull, shop, threads):
    pull.threads.remove(threads[1])
    shop.roles["ada"] = "read"

    runner.deliver(payloads.replied(threads[0], "ada", "/viber defer out of scope"))

    assert (shop.issues, shop.statuses[-1]["state"]) == ({}, "failure")


def test_a_wrong_key_is_named_and_nothing_is_deferred(runner, pull, shop, threads):
    runner.deliver(payloads.commented(pull, "mira", f"/viber defer {threads[0].key} 4711"))

    assert "`4711` is no item's key" in answers(pull.conversation)[0]
    assert shop.issues == {}


def test_a_key_in_a_thread_names_the_item(runner, shop, threads):
    runner.deliver(payloads.replied(threads[0], "mira", f"/viber defer {threads[1].key}"))

    assert [each.title for each in shop.issues.values()] == ["Cache the rates."]


def test_deferring_again_after_a_follow_up_is_explained(runner, shop, threads):
    for body in ("/viber defer", "Please also log it.", "/viber defer"):
        runner.deliver(payloads.replied(threads[0], "mira", body))

    assert len(shop.issues) == 1
    assert "already deferred to issue 10" in answers(threads[0].comments)[0]


def test_githubs_refusal_reaches_the_commenter(runner, shop, threads):
    shop.has_issues = False

    runner.deliver(payloads.replied(threads[0], "mira", "/viber defer"), code=1)

    assert "Issues has been disabled" in answers(threads[0].comments)[0]


def test_a_marker_in_a_commits_code_defers_nothing(runner, pull, ada, threads):
    ada.commit(f"Rename\n\n```\n<!-- viber-gh:deferred-to 77 -->\n```\n\nAddresses: {threads[0].key}")
    ada.push()

    runner.deliver(payloads.pushed(pull))

    assert "1 answered" in ours(pull)[0] and "#77" not in ours(pull)[0]


def test_an_edited_list_is_explained_and_is_no_feedback_once_released(runner, pull, threads):
    runner.deliver(payloads.pushed(pull))
    listed = pull.conversation[0]
    listed.body = listed.body.replace("Rename", "Name")

    runner.deliver(payloads.commented(pull, "mira", "/viber feedback"))
    listed.body = listed.body.partition("\n")[2]

    assert "edited by hand" in answers(pull.conversation)[0]
    assert runner.deliver(payloads.pushed(pull)).outputs["open"] == "2"


def test_a_locked_conversation_is_not_blamed_on_the_token(runner, pull, github, threads):
    locked = refusal(403, "Unable to create comment because issue is locked.")
    github.fault = lambda request, serve: locked if request.is_write else serve()

    run = runner.deliver(payloads.pushed(pull), code=1)

    assert "is locked" in run.out and run.outputs["read-only"] == "false"
