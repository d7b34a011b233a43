import re

import pytest

from tests.conftest import CART, FOLDER
from tests.pr_feedback.replying import reply, write_reply


def test_a_reply_file_is_posted_under_the_marker_once_and_the_thread_stays_unresolved(pull, ada, github):
    thread = pull.thread("Rename this.")
    unanswered = pull.thread("Add a test.")
    write_reply(ada, thread.key, "Renamed it, @mira. See #4.\n")

    run = reply(ada)

    assert thread.replies == [f"<!-- viber:pr-feedback {thread.key} -->\n\nRenamed it, @mira. See #4."]
    assert f"no reply yet: {unanswered.key}" in run.out
    assert not thread.resolved
    assert ada.read(f"{FOLDER}/posted/{thread.key}.md") == thread.comments[-1].body + "\n"
    assert "Nothing to send" in reply(ada).out
    assert len(github.writes) == 1


def test_a_reply_to_a_remark_quotes_it_as_plain_text_and_links_it(pull, ada, github):
    remark = pull.review("mira", "\n@acme/all fixes #1 <img src=x> in `a<b`\nsecond line")
    key = f"review-{remark.id}"
    write_reply(ada, key)

    reply(ada)
    reply(ada)

    assert [re.split(r"(?:\n<!-- viber-gh:read .*)?\n\n", each.body) for each in pull.conversation] == [
        [
            f"<!-- viber:pr-feedback {key} -->",
            "> @\u200bacme/all fixes #\u200b1 &lt;img src=x> in `a<b`",
            f"{pull.url}#pullrequestreview-{remark.id}",
            "Done.",
        ]
    ]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("{key}.md", b"\xef\xbb\xbfCaf\xc3\xa9 it is.\r\n\r\nDone.\r\n"),
        ("{key}.MD", "\n\nCafé it is.\n\nDone.  \n\n"),
        ("{key}.md.txt", "Café it is.\r\rDone."),
        ("{key}.md", "<!-- viber:pr-feedback {key} -->\n\nCafé it is.\n\nDone."),
    ],
)
def test_a_reply_is_the_same_however_its_file_was_saved(pull, ada, name, content):
    thread = pull.thread("Rename this.")
    ada.write(
        f"{FOLDER}/replies/{name.format(key=thread.key)}",
        content if isinstance(content, bytes) else content.format(key=thread.key),
    )

    reply(ada)

    assert thread.replies == [f"<!-- viber:pr-feedback {thread.key} -->\n\nCafé it is.\n\nDone."]


def test_files_that_cannot_be_replies_are_named_and_the_others_are_posted(pull, ada):
    wide, blank, linked, good = (pull.thread("Rename this.") for _ in range(4))
    write_reply(ada, wide.key, "Done.".encode("utf-16"))
    write_reply(ada, blank.key, " \n")
    write_reply(ada, good.key)
    write_reply(ada, "T1")
    (ada.root / FOLDER / "replies" / f"{linked.key}.md").symlink_to(ada.root / ".git" / "config")

    run = reply(ada, code=1)

    assert [len(thread.replies) for thread in pull.threads] == [0, 0, 0, 1]
    for message in ("is not UTF-8", "T1.md is named for no item", "leads outside"):
        assert message in run.err


def test_a_secret_in_a_reply_is_not_posted(pull, ada):
    thread = pull.thread("Which token?")
    write_reply(ada, thread.key, f"Mine is {ada.environment['GH_TOKEN']}, see {pull.head}.")

    reply(ada)

    assert thread.replies[0].endswith(f"Mine is [redacted], see {pull.head}.")


def test_a_reply_over_githubs_limit_is_cut_at_a_paragraph_and_says_so(pull, ada):
    thread = pull.thread("Show the logs.")
    text = "\n\n".join(f"```\nlog {n}\n\n{'x' * 990}\n```" for n in range(70))
    write_reply(ada, thread.key, text)

    assert "too long for GitHub" in reply(ada).err

    [posted] = thread.replies
    assert posted.endswith("```\n\n_Cut to fit GitHub's size limit. Paragraphs left out: 11._")
    assert ada.read(f"{FOLDER}/replies/{thread.key}.md") == text
    thread.say("mira", "Please explain them.")
    reply(ada)
    assert len(thread.replies) == 1


def test_a_pushed_trailer_is_answered_from_a_machine_with_no_files_and_links_the_commit(pull, ada, someone):
    by_key, by_link, by_later_link = (pull.thread("Rename this.") for _ in range(3))
    later = by_later_link.say("tom", "Agreed.")
    remark = pull.comment("mira", "Add a test.")
    sha = ada.commit(
        "Rename for @acme/all\n\nFixes the name.\n/viber reply\n\n"
        f"Addresses: {by_key.key}, {by_link.url}\n"
        f"addresses:{pull.url}/files#r{later.id} comment-{remark.id}\n\n"
        "Co-authored-by: Kim <kim@example.invalid>"
    )
    ada.push()
    runner = someone("github-actions[bot]")

    reply(runner, env={"GITHUB_REPOSITORY": "acme/shop", "GITHUB_REF": "refs/pull/9/merge"})

    link = f"Addressed in [`{sha[:7]}`]({pull.url}/commits/{sha})"
    for body in [*(body for thread in pull.threads for body in thread.replies), pull.conversation[-1].body]:
        assert body.endswith(f"{link}: Rename for @\u200bacme/all\n\nFixes the name.\n/\u200bviber reply")
    assert [len(thread.replies) for thread in pull.threads] == [1, 1, 1]


def test_a_workflows_shallow_merge_commit_is_not_unpushed_work(pull, ada, shop, someone):
    thread = pull.thread("Rename this.")
    ada.commit(f"Rename\n\nAddresses: {thread.key}")
    ada.push()
    ada.git("switch", "-q", "--detach", "main")
    ada.git("merge", "-q", "--no-ff", "-m", "Merge", "totals")
    ada.git("push", "-q", "origin", "HEAD:refs/pull/9/merge")
    runner = someone("github-actions[bot]").clone(shop, "--depth=1")
    runner.git("fetch", "-q", "--depth=1", "origin", "refs/pull/9/merge")
    runner.git("switch", "-q", "--detach", "FETCH_HEAD")

    reply(runner, env={"GITHUB_REF": "refs/pull/9/merge"})

    assert len(thread.replies) == 1


def test_words_and_a_commit_make_one_reply(pull, ada):
    thread = pull.thread("Rename this.")
    sha = ada.commit(f"Rename\n\nAddresses: {thread.key}")
    ada.push()
    write_reply(ada, thread.key, "It is `net` now.")

    reply(ada)

    [posted] = thread.replies
    assert posted.index("It is `net` now.") < posted.index(f"/commits/{sha}")


def test_a_reverted_commit_answers_nothing_and_a_mistyped_key_is_reported(pull, ada):
    thread = pull.thread("Rename this.")
    ada.commit(f"Rename\n\nAddresses: {thread.key}", {"shop/cart.py": CART + "# renamed\n"})
    ada.git("revert", "--no-edit", "HEAD")
    ada.commit("Other work\n\nAddresses: 12345, #4, T1")
    ada.push()

    run = reply(ada)

    assert thread.replies == []
    assert "addresses `12345`, which is not a key" in run.err
    assert "addresses `T1`" in run.err
    assert "#4" not in run.err


@pytest.mark.parametrize(
    "then", [[], ["switch", "main"], ["switch", "--detach"], ["push", "origin", "HEAD:backup"]]
)
def test_unpushed_commits_stop_the_replies(pull, ada, github, then):
    write_reply(ada, pull.thread("Rename this.").key)
    ada.commit("Rename")
    if then:
        ada.git(*then)

    assert "git push" in reply(ada, 9, code=1).err
    assert github.writes == []


def test_a_checkout_that_is_behind_may_reply_and_uncommitted_work_gets_a_warning(pull, ada, shop, someone):
    thread = pull.thread("Rename this.")
    mira = someone("mira").clone(shop, "--branch", "totals")
    mira.commit("Tidy")
    mira.push()
    write_reply(ada, thread.key)
    ada.write("shop/cart.py", CART + "# renamed\n")

    assert "shop/cart.py has uncommitted changes" in reply(ada).err
    assert len(thread.replies) == 1


def test_the_callers_draft_review_stops_the_replies_and_is_left_alone(pull, ada, github):
    thread = pull.thread("Rename this.")
    write_reply(ada, thread.key)
    pull.review("mira", "", "PENDING")
    draft = pull.review("ada", "", "PENDING")

    assert "Submit or discard" in reply(ada, code=1).err
    assert github.writes == []
    draft.state = "COMMENTED"
    reply(ada)
    assert len(thread.replies) == 1


def test_without_a_terminal_or_on_a_dry_run_the_reply_is_only_shown(pull, ada, github):
    write_reply(ada, pull.thread("Rename this.").key, "It is `net` now.")

    refused = ada.feedback("--reply", code=2)
    shown = ada.feedback("--reply", "--dry-run", "--json").json["writes"]

    assert "--yes" in refused.err
    assert "It is `net` now." in refused.out
    assert [(write["status"], write["body"].endswith("It is `net` now.")) for write in shown] == [
        ("planned", True)
    ]
    assert github.writes == []


def test_pick_narrows_the_replies(pull, ada):
    for _ in range(2):
        write_reply(ada, pull.thread("Rename this.").key)

    reply(ada, "--pick", pull.threads[1].key)

    assert [len(thread.replies) for thread in pull.threads] == [0, 1]


def test_a_rerun_with_a_list_number_does_not_reach_another_item(pull, ada):
    for _ in range(2):
        write_reply(ada, pull.thread("Rename this.").key)
    ada.feedback()

    reply(ada, "--pick", "1")
    reply(ada, "--pick", "1")

    assert [len(thread.replies) for thread in pull.threads] == [1, 0]


def test_a_repository_can_override_the_wording_but_not_the_marker_or_the_sandbox(pull, ada):
    thread = pull.thread("Rename this.")
    sha = ada.commit(f"Rename\n\nAddresses: {thread.key}")
    ada.push()
    template = ".github/viber-gh/addressed.md.j2"

    ada.write(template, "{{ commits.__class__.__mro__ }}")
    assert "unsafe" in reply(ada, code=2).err
    ada.write(template, "\n{% if %}")
    assert "addressed.md.j2:2:" in reply(ada, code=2).err
    ada.write(template, "Erledigt: {{ commits[0].sha }}")
    reply(ada)
    assert thread.replies[0].endswith(f"\n\nErledigt: {sha}")


def test_words_that_were_already_posted_by_hand_are_not_posted_again(pull, ada):
    thread = pull.thread("Why zero?")
    write_reply(ada, thread.key, "Carts never pay out.")
    thread.say("ada", "Carts never pay out.")

    assert "Nothing to send" in reply(ada).out
    assert thread.replies == []


def test_a_push_to_another_remote_does_not_count_as_pushed(pull, shop, ada, github):
    write_reply(ada, pull.thread("Rename this.").key)
    ada.commit("Rename")
    ada.git("remote", "add", "mine", github.world.create_repo("ada/shop", parent=shop).url + ".git")
    ada.git("push", "-q", "mine", "HEAD")

    assert "not pushed" in reply(ada, code=1).err
    assert "Done." in ada.feedback("--reply", "--dry-run", code=1).out


def test_a_reply_that_was_written_or_sent_in_another_worktree_counts(pull, ada):
    thread = pull.thread("Rename this.")
    write_reply(ada, thread.key, "It is net now.")
    ada.git("worktree", "add", "-q", "--detach", str(other := ada.root.parent / "other"))

    assert "from another worktree" in reply(ada, 9, cwd=other).err
    assert "It is net now." in thread.replies[0]
    del thread.comments[-1]
    reply(ada)
    assert thread.replies == []


@pytest.mark.parametrize(
    ("sent", "written", "is_new"),
    [
        ("This is not fixed yet.", "This is now fixed yet.", True),
        ("It is in teh docs.", "It is in the docs.", False),
    ],
)
def test_one_word_for_another_is_a_new_reply_and_a_mended_typo_is_not(pull, ada, sent, written, is_new):
    thread = pull.thread("Rename this.")
    write_reply(ada, thread.key, sent)
    reply(ada)
    thread.say("mira", "Why not?")
    write_reply(ada, thread.key, written)

    reply(ada)

    assert len(thread.replies) == 1 + is_new
