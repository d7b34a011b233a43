from tests.conftest import FOLDER
from tests.standin.server import BAD_GATEWAY


def test_an_item_becomes_one_issue_and_its_reply_links_it(pull, shop, ada, github):
    thread = pull.thread("Refunds need their own total.\n\n```python\nif a < b: refund()\n```")
    pull.state = "MERGED"

    ada.feedback("--defer", thread.key, "-y")
    again = ada.feedback("--defer", thread.url, "-y")

    [issue] = shop.issues.values()
    assert issue.title == "Refunds need their own total."
    for text in (thread.url, "on #9", f"/blob/{pull.head}/shop/cart.py#L2", "> if a < b: refund()"):
        assert text in issue.body
    markers = f"<!-- viber:pr-feedback {thread.key} -->\n\n<!-- viber-gh:deferred-to 10 -->"
    assert thread.replies == [f"{markers}\n\nDeferred to {issue.url}"]
    assert "already answered" in again.err
    assert (len(github.writes), thread.resolved) == (2, False)


def test_a_rerun_after_a_failed_reply_finds_the_issue_among_many(pull, shop, ada, github):
    thread = pull.thread("Refunds need their own total.")
    github.fault = lambda request, serve: BAD_GATEWAY if request.path.endswith("/replies") else serve()
    ada.feedback("--defer", thread.key, "-y", code=1)
    [issue] = shop.issues.values()
    for number in range(20, 150):
        shop.issues[number] = type(issue)(shop, number, "ada", "Another", None)
    github.fault = None

    ada.feedback("--defer", thread.key, "--resolve", "-y")

    assert len(shop.issues) == 131
    assert thread.replies[0].endswith(issue.url)
    assert thread.resolved


def test_the_reviewers_words_stay_text_in_the_issue(pull, shop, ada):
    token = "ghs_12345_eyJhbGciOiJSUzI1NiJ9.eyJpc3MiOiIxMjM0NSJ9.c2lnbmF0dXJlLXZhbHVl"
    thread = pull.thread(f"@acme/all Fixes #1\n/viber reply\n\n</details><img src=x>\n\n&#64;mira {token}")

    ada.feedback("--defer", thread.key, "-y")

    [issue] = shop.issues.values()
    for alive in ("@acme", "@mira", "#1", "> /viber", "ghs_", "c2lnbmF0"):
        assert alive not in issue.title + issue.body
    # GitHub shows a title as plain text.
    for tag in ("</details", "<img"):
        assert tag not in issue.body
    assert "@acme/all Fixes #1" in issue.body.replace("\u200b", "")


def test_a_long_conversation_is_cut_at_whole_comments(pull, shop, ada):
    thread = pull.thread("Refunds need their own total.")
    for n in range(10):
        thread.say("mira", f"Point {n}: {'word ' * 2000}end")

    ada.feedback("--defer", thread.key, "-y")

    [issue] = shop.issues.values()
    assert "end\n\n_Comments cut to fit GitHub's size limit: 5." in issue.body


def test_labels_that_github_drops_are_reported(pull, shop, ada):
    ada.write(".github/viber-gh.yml", "feedback:\n  defer-labels: [later]\n")
    first, second = pull.thread("Split this."), pull.thread("Rename this.")

    ada.feedback("--defer", first.key, "-y")
    del shop.roles["ada"]
    run = ada.feedback("--defer", second.key, "-y")

    assert [issue.labels for issue in shop.issues.values()] == [["later"], []]
    assert "dropped the labels later" in run.out


def test_with_issues_turned_off_no_reply_claims_one(pull, shop, ada):
    thread = pull.thread("Split this.")
    shop.has_issues = False

    assert "disabled" in ada.feedback("--defer", thread.key, "--resolve", "-y", code=1).err
    assert (thread.replies, thread.resolved) == ([], False)


def test_a_task_id_names_an_item_and_a_list_number_does_not(pull, ada, github):
    thread = pull.thread("Split this.")
    ada.feedback()

    assert "is not the key of an item" in ada.feedback("--defer", "1", "-y", code=2).err
    assert github.writes == []
    ada.feedback("--defer", "t1", "-y")
    assert len(thread.replies) == 1


def test_a_written_reply_goes_with_the_deferral(pull, ada):
    thread = pull.thread("Split this.")
    ada.write(f"{FOLDER}/replies/{thread.key}.md", "Too big for now.")

    ada.feedback("--defer", thread.key, "-y")
    thread.say("mira", "No, please do it here.")
    ada.feedback("--reply", "-y")
    ada.feedback("--defer", thread.key, "-y")

    [posted] = thread.replies
    assert "Too big for now.\n\n<!-- viber-gh:deferred-to 10 -->\n\nDeferred to " in posted
