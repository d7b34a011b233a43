import pytest

from tests.conftest import FOLDER
from tests.pr_feedback.replying import reply, write_reply


def test_after_a_follow_up_the_old_words_are_not_sent_again_and_new_ones_are(pull, ada):
    thread = pull.thread("Rename this.")
    write_reply(ada, thread.key, "Renamed it.")
    reply(ada)
    thread.comments[-1].body += " (edited on the web)"
    thread.say("mira", "The test still has the old name.")

    assert "sent in an earlier round" in reply(ada).out
    assert len(thread.replies) == 1
    write_reply(ada, thread.key, "Renamed it.\n\nThe test too.")
    reply(ada)
    reply(ada)
    assert thread.replies[1:] == [f"<!-- viber:pr-feedback {thread.key} -->\n\nThe test too."]


def test_after_a_follow_up_the_old_commit_is_not_sent_again_even_when_rebased(pull, ada):
    thread = pull.thread("Rename this.")
    old = ada.commit(f"Rename\n\nAddresses: {thread.key}")
    ada.push()
    reply(ada)
    thread.say("mira", "The test still has the old name.")
    reply(ada)
    ada.git("commit", "-q", "--amend", "--allow-empty", "-m", f"Reworded\n\nAddresses: {thread.key}")
    ada.push("--force")
    reply(ada)
    assert pull.head != old
    assert len(thread.replies) == 1

    new = ada.commit(f"Rename the test\n\nAddresses: {thread.key}")
    ada.push()
    reply(ada)
    assert thread.replies[1].count("/commits/") == 1
    assert new in thread.replies[1]


def test_a_reply_waits_until_a_comment_that_came_after_the_plan_has_been_listed(pull, ada):
    thread = pull.thread("Rename this.")
    ada.feedback()
    write_reply(ada, thread.key)
    thread.say("mira", "And move it to billing.")

    assert "mira added a comment after your plan" in reply(ada, code=1).err
    assert thread.replies == []
    ada.feedback()
    reply(ada)
    assert len(thread.replies) == 1


def test_a_commit_does_not_answer_a_request_that_came_after_it(pull, ada):
    thread = pull.thread("Rename this.")
    ada.commit(f"Rename\n\nAddresses: {thread.key}", GIT_COMMITTER_DATE="2099-06-01T00:00:00Z")
    ada.push()
    thread.say("mira", "And move it to billing.", created_at="2099-01-01T00:00:00Z")

    assert "mira added a comment after" in reply(ada).out
    assert thread.replies == []


def test_an_edit_to_a_sent_reply_is_reported_and_does_not_answer_a_later_follow_up(pull, ada):
    thread = pull.thread("Why zero?")
    write_reply(ada, thread.key, "Becuase carts never pay out.")
    reply(ada)
    write_reply(ada, thread.key, "Because a cart never pays out.")

    assert "has words that were not sent" in reply(ada).err
    thread.say("mira", "And what about refunds?", created_at="2099-01-01T00:00:00Z")
    assert "mira added a comment after the reply file was last saved" in reply(ada).out
    assert len(thread.replies) == 1


@pytest.mark.parametrize(
    ("old", "new", "sent"),
    [
        ("Renamed to teh total.", "Renamed to the total.", None),
        ("One.\n\nTwo.", "Two.", None),
        ("One.\n\nTwo.", "One.\n\nNew.\n\nTwo.", "New."),
        ("Renamed it. ", "Renamed it. \nAdded the test.", "Added the test."),
        ("It is fixed in v1.", "It is fixed in v2.", "It is fixed in v2."),
        ("Fixed:\n```\nx = 1\n```", "Fixed:\n```\nif y:\n  x = 1\n```", "Fixed:\n```\nif y:\n  x = 1\n```"),
    ],
)
def test_a_second_round_sends_only_what_is_new_and_never_half_a_block(pull, ada, old, new, sent):
    thread = pull.thread("Rename this.")
    write_reply(ada, thread.key, old)
    reply(ada)
    thread.say("mira", "Please add a test.")
    write_reply(ada, thread.key, new)

    reply(ada)

    assert [body.split("\n\n", 1)[1] for body in thread.replies[1:]] == [sent] * bool(sent)


def test_a_follow_up_that_was_drafted_before_the_reply_and_sent_after_it_reopens_the_thread(pull, ada):
    thread = pull.thread("Rename this.")
    drafted = thread.say("mira", "And add a guard.", state="PENDING")
    write_reply(ada, thread.key)
    reply(ada)
    drafted.state, drafted.published_at = "SUBMITTED", "2099-01-01T00:00:00Z"

    assert ada.feedback("--json").items[thread.key]["title"] == "And add a guard."


def test_words_that_were_sent_redacted_are_not_sent_again_where_the_secret_is_unknown(pull, ada):
    thread = pull.thread("Rename this.")
    write_reply(ada, thread.key, "It fails with Tr0ub4dor&3.")
    reply(ada, env={"DB_PASSWORD": "Tr0ub4dor&3"})
    thread.say("mira", "The test still has the old name.")
    write_reply(ada, thread.key, "It fails with Tr0ub4dor&3.\n\nThe test too.")
    reply(ada)

    assert [each.partition("\n\n")[2] for each in thread.replies] == [
        "It fails with [redacted].",
        "The test too.",
    ]


def test_the_configured_check_is_not_redacted_in_the_plan_from_which_it_is_run(pull, ada):
    ada.write(".github/viber-gh.yml", "feedback:\n  verify: DB=postgres://ci:t3st@db pytest\n")
    pull.thread("issue: This rounds too early.")
    ada.feedback()

    assert "DB=postgres://ci:t3st@db pytest -> passes" in ada.read(f"{FOLDER}/plan.md")
