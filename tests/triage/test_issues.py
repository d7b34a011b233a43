import re

from tests.standin.rest import refusal
from tests.standin.server import BAD_GATEWAY
from tests.triage.conftest import CODE, TRACE, paths
from tests.triage.tracker import add_history

TITLE, BODY = TRACE.split("\n", 1)


def post(developer, issue, *arguments, **options):
    return developer.run("triage", issue.number, "--post", "-y", *arguments, **options)


def test_peoples_comments_amend_the_issue_and_bots_comments_do_not(mira, shop):
    issue = shop.open_issue("It stops")
    for n in range(120):
        issue.comment("helper[bot]", f"Look at `send_receipt` in shop/mail.py, says bot {n}.")
    assert mira.run("triage", issue.url, "--json").json["confidence"] == "low"
    issue.comment("kim", BODY)

    assert paths(mira.run("triage", issue.number, "--json").json)[0] == "shop/tax.py"


def test_the_comment_says_that_a_named_file_was_not_searched(mira, shop):
    mira.commit("Vendor", {"vendor/rates.py": "RATES = {}\n"})
    mira.push()
    issue = shop.open_issue(TITLE, f"{BODY}\nSee vendor/rates.py.")

    assert "too large to search: [`vendor/rates.py`]" in post(mira, issue, "--json").json["writes"][0]["body"]


def test_its_own_comment_and_label_never_become_evidence(mira, shop, github):
    add_history(shop)
    mira.write(".github/viber-gh.yml", "triage:\n  labels: bug\n")
    issue = shop.open_issue(TITLE, BODY)
    post(mira, issue)
    issue.comment("kim", "\n".join(f"> {line}" for line in issue.conversation[0].body.split("\n")))

    post(mira, issue)

    assert (issue.labels, [write.method for write in github.writes]) == (["bug"], ["POST", "POST"])


def test_a_comment_that_starts_with_a_path_or_a_command_is_still_read(mira, shop):
    for start in ("", "/viber triage\n"):
        issue = shop.open_issue("It stops")
        issue.comment("kim", f"{start}/srv/app/shop/tax.py:6: in vat_for")

        assert mira.run("triage", issue.number, "--json").json["files"][0]["line"] == 6


def test_when_other_issues_cannot_be_read_the_report_says_so(mira, shop, github):
    issue = shop.open_issue(TITLE, BODY)
    github.fault = lambda request, serve: (
        refusal(403, "No") if "IssuePage" in request.body["query"] else serve()
    )

    run = mira.run("triage", issue.number, "--json")

    assert (run.json["duplicates_checked"], paths(run.json)[0]) == (False, "shop/tax.py")
    assert "not checked for duplicates" in run.err


def test_post_keeps_one_comment_up_to_date_and_a_rerun_sends_nothing(mira, shop, github):
    issue = shop.open_issue(TITLE, BODY)
    forged = issue.comment("stranger", "<!-- viber-gh:triage -->\n\nMine.")
    github.fault = lambda request, serve: serve() and BAD_GATEWAY if request.is_write else serve()

    post(mira, issue)
    post(mira, issue)
    assert len(github.writes) == 1
    issue.conversation[1].body += "\n\nI will take this."
    head = mira.commit("Move it", {"shop/tax.py": "\n" + CODE["shop/tax.py"]})
    mira.push()
    post(mira, issue)

    _, ours = issue.conversation
    assert f"[`shop/tax.py:6`]({shop.url}/blob/{head}/shop/tax.py#L6) in `vat_for`" in ours.body
    assert ours.body.endswith("\n\nI will take this.")
    assert [write.method for write in github.writes] == ["POST", "PATCH"]
    assert (forged.body.endswith("Mine."), issue.state, issue.labels) == (True, "open", [])


def test_the_comment_names_the_change_that_last_touched_the_place(mira, shop):
    head = mira.commit("Drop the default rate (#41)", {"shop/tax.py": CODE["shop/tax.py"] + "\n"})
    mira.push()
    issue = shop.open_issue(TITLE, BODY)

    post(mira, issue)

    [comment] = issue.conversation
    assert re.search(rf"Changed in .*{head[:7]}.*Drop the default rate \(#\W?41\)", comment.body)


def test_a_comment_that_was_edited_by_hand_is_not_overwritten(mira, shop):
    issue = shop.open_issue(TITLE, BODY)
    post(mira, issue)
    edited = issue.conversation[0].body = issue.conversation[0].body.replace("Where to look", "Look here")

    assert "edited by hand" in post(mira, issue, code=1).err
    assert [comment.body for comment in issue.conversation] == [edited]


def test_nothing_in_the_comment_mentions_anyone_or_comes_alive(mira, shop):
    token = "ghp_" + "a1" * 18
    issue = shop.open_issue(f"[bug] @acme/team </details> {token}", f"{BODY}\n@kim Fixes #1 {token}")

    post(mira, issue)

    body = issue.conversation[0].body
    assert "Owners: `mira`, `acme/finance`" in body
    assert not re.search(r"@\w|#\d|ghp_", body)
    assert body.count("</details>") == body.count("<details>") == 1


def test_with_nothing_to_say_it_says_nothing(mira, shop, github):
    assert "Nothing to post" in post(mira, shop.open_issue("Hello", "Greetings from Lisbon to the team.")).out
    assert github.writes == []


def test_post_waits_for_a_yes_and_for_a_commit_that_github_has(mira, shop, github):
    issue = shop.open_issue(TITLE, BODY)

    assert "Where to look" in mira.run("triage", issue.number, "--post", "--dry-run").out
    assert "--yes" in mira.run("triage", issue.number, "--post", code=2).err
    mira.commit("Not pushed")
    assert "links would not work" in post(mira, issue, code=1).err
    assert mira.run("triage", issue.number, "--json").json["files"][0]["url"] is None
    assert github.writes == []
