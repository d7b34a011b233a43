"""One-line replies, dismissals, and the requests and deletions that cross a reply."""

import pytest

from tests.conftest import FOLDER
from tests.pr_feedback.replying import reply, write_reply


def test_a_message_answers_the_picked_item_once(pull, ada, github):
    thread, other = pull.thread("Why round here?"), pull.thread("Rename this.", line=8)
    write_reply(ada, other.key)

    for _ in range(2):
        reply(ada, "--pick", thread.key, "-m", "It is for the tax.")

    assert thread.replies == [f"<!-- viber:pr-feedback {thread.key} -->\n\nIt is for the tax."]
    assert "already answered" in reply(ada, "--pick", thread.key, "-m", "And the law.", code=2).err
    assert len(github.writes) == 1


def test_the_same_message_run_again_does_not_answer_a_follow_up_until_that_is_listed(pull, ada):
    thread = pull.thread("Rename this.")
    reply(ada, "--pick", thread.key, "-m", "Done.")
    thread.say("mira", "The test too, please.")

    assert "earlier round" in reply(ada, "--pick", thread.key, "-m", "Done.", code=1).err
    ada.feedback()
    reply(ada, "--pick", thread.key, "-m", "Done.")

    assert len(thread.replies) == 2


@pytest.mark.parametrize(
    "options",
    [
        ["--reply", "-m", "Done."],
        ["--pick", "1", "-m", "Done."],
        ["--pick", "1", "--reply", "-m", " "],
        ["--dismiss", "1"],
        ["--dismiss", "{key}", "--reply"],
    ],
)
def test_a_message_or_a_dismissal_that_names_no_item_is_refused(pull, ada, github, options):
    thread = pull.thread("Rename this.")

    ada.feedback("-y", *(each.format(key=thread.key) for each in options), code=2)

    assert github.writes == []


def test_a_message_does_not_replace_words_in_a_reply_file(pull, ada, github):
    thread = pull.thread("Rename this.")
    write_reply(ada, thread.key, "A long and careful answer.")

    assert "has other words" in reply(ada, "--pick", thread.key, "-m", "No.", code=1).err
    assert github.writes == []


def test_a_message_goes_before_the_link_of_a_deferral(pull, ada):
    thread = pull.thread("Cache the rates.")

    ada.feedback("--defer", thread.key, "-m", "After the release.", "-y")

    assert thread.replies[0].index("After the release.") < thread.replies[0].index("Deferred to")


@pytest.mark.parametrize("addition", ["comment", "edit", "pick"])
def test_a_dismissed_item_stays_out_of_the_plan_until_someone_adds_to_it(pull, ada, github, addition):
    thread = pull.thread("Rename this.")
    write_reply(ada, thread.key)
    ada.feedback()

    ada.feedback("--dismiss", "T1")
    reply(ada)
    item = ada.feedback("--json").items[thread.key]
    assert (item["task"], item["turn"], item["dismissed_by"]) == (None, "nobody", "ada")
    assert github.writes == []

    if addition == "comment":
        thread.say("tom", "I stumbled over this name too.")
    elif addition == "edit":
        thread.comments[0].edit("Rename this, and the test.")
    else:
        ada.feedback("--pick", thread.key)
    item = ada.feedback("--json").items[thread.key]
    assert (item["task"], item["dismissed_by"]) == ("T1", None)
    assert "skipped: none" in ada.read(f"{FOLDER}/status.md")


def test_a_request_that_was_not_listed_cannot_be_dismissed(pull, ada):
    thread = pull.thread("nit: spacing")
    ada.feedback()
    thread.say("mira", "This also loses a cent.")

    assert "mira added a comment" in ada.feedback("--dismiss", thread.key, code=2).err


def test_a_request_that_is_edited_after_the_listing_holds_the_reply_back(pull, ada, github):
    thread = pull.thread("Please round once.")
    ada.feedback()
    write_reply(ada, thread.key)
    thread.comments[0].edit("Scrap that: please do not round at all.")

    assert "mira edited a comment" in reply(ada, "--resolve", code=1).err
    assert github.writes == []


@pytest.mark.parametrize("in_thread", [True, False])
def test_a_request_that_is_edited_in_after_the_reply_reopens_the_item(pull, ada, in_thread):
    if in_thread:
        comment = pull.thread("Please round once.").comments[0]
        key = str(comment.id)
    else:
        comment = pull.comment("mira", "Please round once.")
        key = f"comment-{comment.id}"
    ada.feedback()
    write_reply(ada, key)
    reply(ada)
    comment.edit("Please round once. And add a test.")

    reply(ada, "--resolve")
    assert "Reopened by a follow-up: T1." in ada.feedback().out
    assert not any(thread.resolved for thread in pull.threads)

    write_reply(ada, key, "Added the test.")
    reply(ada)
    assert (pull.threads[0].comments if in_thread else pull.conversation)[-1].body.endswith("Added the test.")
    assert ada.feedback("--json").items == {}


def test_a_request_that_lands_between_the_check_and_the_reply_reopens_the_item(pull, ada, github, someone):
    thread = pull.thread("Please round once.")
    write_reply(ada, thread.key)

    def cut_in(request, serve):
        if request.is_write and len(thread.comments) == 1:
            thread.say("mira", "And add a test.")
        return serve()

    github.fault = cut_in
    reply(ada, "--resolve", code=None)
    reply(ada, "--resolve")

    item = someone("ada").feedback(pull.url, "--json").items[thread.key]
    assert (item["turn"], item["title"]) == ("author", "And add a test.")
    assert (len(thread.replies), thread.resolved) == (1, False)


def test_a_bots_edit_that_confirms_the_fix_neither_holds_the_reply_back_nor_reopens_the_item(pull, ada):
    thread = pull.thread("Round once.", author="reviewer[bot]")
    ada.feedback()
    write_reply(ada, thread.key)
    thread.comments[0].edit("Round once.\n\n✅ Addressed in commit 1a2b3c4")

    reply(ada)
    thread.comments[0].edit("Round once.\n\n✅ Confirmed as addressed by @ada")

    assert len(thread.replies) == 1
    assert ada.feedback("--json").items[thread.key]["task"] is None


@pytest.mark.parametrize("source", ["file", "commit"])
def test_a_reply_that_was_deleted_is_not_posted_again_but_a_new_one_is(pull, ada, source):
    thread = pull.thread("Rename this.")
    if source == "file":
        write_reply(ada, thread.key, "What a silly request.")
    else:
        ada.commit(f"Rename it\n\nAddresses: {thread.key}", {"shop/name.py": ""})
        ada.push()
    reply(ada)
    del thread.comments[-1]

    assert "its reply was sent, and deleted" in reply(ada).out
    assert thread.replies == []

    write_reply(ada, thread.key, "Renamed.")
    reply(ada)
    [posted] = thread.replies
    assert posted.endswith("Renamed.")
