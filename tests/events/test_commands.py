import base64

import pytest

from tests.events.conftest import BOT, CRASH, ours
from tests.standin import payloads
from tests.standin.rest import refusal
from tests.triage.tracker import add_history

CONFIG = ".github/viber-gh.yml"


def test_triage_fetches_the_default_branch_and_is_acknowledged(runner, issue, github, on_main):
    head = on_main({"README.md": "Later"})
    event = payloads.commented(issue, "tom", "Let us see.\r\n\r\n/Viber:Triage\r\n")

    run = runner.deliver(event)
    runner.deliver(event)

    [report] = ours(issue)
    assert f"/blob/{head}/shop/cart.py#L8" in report
    assert "Change main" in report
    assert (issue.conversation[0].reactions, len(github.writes)) == ([(BOT, "eyes")], 2)
    assert (run.outputs["kind"], run.outputs["files"]) == ("bug", '["shop/cart.py"]')
    credentials = base64.b64decode(github.git_authorizations[-1].removeprefix("Basic ")).decode()
    assert credentials == f"x-access-token:{runner.environment['GH_TOKEN']}"
    assert list(runner.root.iterdir()) == []


def test_a_checkout_is_read_only_if_it_has_the_default_branchs_head(runner, issue, github, on_main):
    runner.clone(issue.repo)
    fetches = len(github.git_authorizations)
    runner.deliver(payloads.commented(issue, "tom", "/viber triage"))
    assert len(github.git_authorizations) == fetches

    head = on_main({"README.md": "Later"})
    runner.deliver(payloads.commented(issue, "tom", "/viber triage"))
    [report] = ours(issue)
    assert head in report


def test_a_new_issue_is_triaged_only_if_the_config_says_so(runner, issue, shop, github, on_main):
    runner.deliver(payloads.opened(issue))
    assert github.writes == []

    add_history(shop)
    on_main({CONFIG: "triage:\n  on-open: true\n  labels: bug\n"})
    vague, by_bot = shop.open_issue("Hello", "Greetings."), shop.open_issue(CRASH, author="scanner[bot]")
    for each in (issue, vague, by_bot):
        runner.deliver(payloads.opened(each))
    assert (len(ours(issue)), issue.labels, ours(vague), ours(by_bot)) == (1, ["bug"], [], [])

    runner.deliver(payloads.commented(vague, "kim", "/viber triage"))
    assert "could not be placed" in ours(vague)[0]


@pytest.mark.parametrize(
    ("config", "login", "answer"),
    [
        ("", "kim", "**Where to look**"),
        ("", "stranger", "needs triage access"),
        ("for-authors: false", "kim", "needs triage access"),
        ("triage: Write", "tom", "needs write access"),
        ("triage: write", "mira", "**Where to look**"),
        ("triage: off", "mira", "turned off"),
    ],
)
def test_each_command_has_a_least_role(runner, issue, on_main, config, login, answer):
    on_main({CONFIG: f"commands:\n  {config}\n"})

    for _ in range(2):
        runner.deliver(payloads.commented(issue, login, "/viber triage"))

    [body] = ours(issue)
    assert answer in body


def test_a_role_that_cannot_be_looked_up_allows_nothing(runner, issue, github):
    github.fault = lambda request, serve: refusal(403, "No") if "/permission" in request.path else serve()

    runner.deliver(payloads.commented(issue, "mira", "/viber triage"))

    assert ["was not run" in body for body in ours(issue)] == [True]


def test_an_event_that_needs_nothing_makes_no_request_and_needs_no_token(runner, issue, pull, github):
    old = issue.comment("mira", "/viber triage plese")
    bots = issue.comment("helper[bot]", "Try this:")
    events = [
        payloads.commented(issue, "mira", "An ordinary remark about /viber triage."),
        payloads.commented(issue, "mira", "> /viber triage\n\n```\n/viber help\n```\n<!--\n/viber help\n-->"),
        payloads.commented(issue, "helper[bot]", "/viber triage"),
        payloads.edited(issue, old, "mira", "/viber triage please"),
        payloads.edited(issue, bots, "mira", "/viber triage"),
        payloads.edited(issue, old, "helper[bot]", "/viber help"),
        payloads.replied(pull.thread("Fix."), BOT, "<!-- viber:pr-feedback 1 -->\n\nDone"),
        ("star", {"action": "created"}),
    ]

    for event in events:
        assert runner.deliver(event, env={"GH_TOKEN": None}).outputs["jobs"] == "[]"
    assert github.requests == []


def test_an_edit_runs_what_it_added_with_the_editors_role(runner, issue):
    comment = issue.comment("stranger", "/viber help")

    run = runner.deliver(payloads.edited(issue, comment, "mira", "/viber help\n/viber-gh triage"))

    assert (run.outputs["jobs"], len(ours(issue))) == ('["triage"]', 1)


def test_mistakes_get_one_answer_between_them(runner, issue, github):
    event = payloads.commented(issue, "mira", "/viber triag\n/viber reply\n/viber @acme/all")

    runner.deliver(event)
    runner.deliver(event)

    [answer] = ours(issue)
    assert "Did you mean `/viber triage`?" in answer
    assert "`/viber reply` works only on a pull request." in answer
    assert "`/viber @acme/all` is not a command." in answer
    assert (issue.conversation[0].reactions, len(github.writes)) == ([(BOT, "confused")], 2)


def test_a_broken_config_fails_the_run_at_its_line_and_the_commenter_is_told(runner, issue, on_main):
    on_main({CONFIG: "version: 1\ncommands:\n  triage: anyone\n"})

    run = runner.deliver(payloads.commented(issue, "mira", "/viber triage"), code=2)

    assert f"::error title=viber-gh,file={CONFIG},line=3::" in run.out
    assert "'maintain', 'admin' or 'off'" in ours(issue)[0]


def test_the_config_can_be_elsewhere(runner, issue, on_main):
    on_main({"ci/gh.yml": "triage:\n  on-open: true\n"})

    assert "has no ci/lost.yml" in runner.deliver(payloads.opened(issue), "--config=ci/lost.yml", code=2).out
    assert "not a path" in runner.deliver(payloads.opened(issue), "--config=../../x", code=2).out
    runner.deliver(payloads.opened(issue), "--config=./ci/gh.yml")
    assert len(ours(issue)) == 1


def test_defer_in_a_thread_opens_one_issue_with_the_reason(runner, pull, shop, github):
    thread = pull.thread("This rounds too early.")
    runner.deliver(payloads.replied(thread, "tom", "/viber defer"))
    assert (shop.issues, "needs write access" in thread.comments[-1].body) == ({}, True)

    event = payloads.replied(thread, "ada", "/viber defer it needs the new tax API")
    runner.deliver(event)
    writes = len(github.writes)
    runner.deliver(event)

    [issue], [reply] = shop.issues.values(), thread.replies
    assert "it needs the new tax API" in issue.body and "needs write access" not in issue.body
    assert issue.url in reply
    assert "nothing open, 1 deferred" in ours(pull)[0] and f"→ #{issue.number}" in ours(pull)[0]
    assert len(github.writes) == writes


def test_defer_in_the_conversation_needs_a_key(runner, pull, shop):
    remark = pull.comment("mira", "Please document the rounding.")

    runner.deliver(payloads.commented(pull, "ada", "/viber defer"))
    assert (shop.issues, "needs to know what to defer" in ours(pull)[0]) == ({}, True)
    run = runner.deliver(payloads.commented(pull, "mira", f"/viber defer `comment-{remark.id}`"))
    assert (len(shop.issues), run.outputs["open"]) == (1, "0")


def test_a_command_and_its_answer_do_not_reopen_a_thread(runner, pull, ada):
    thread = pull.thread("This rounds too early.")
    thread.say("ada", f"<!-- viber:pr-feedback {thread.key} -->\n\nFixed.")

    runner.deliver(payloads.replied(thread, "mira", "/viber"))
    assert "| `/viber defer` |" in thread.comments[-1].body
    run = runner.deliver(payloads.replied(thread, "mira", "/viber defer"))
    assert "already answered" in thread.comments[-1].body

    assert run.outputs["open"] == "0"
    ada.feedback("--resolve", "-y")
    assert thread.resolved


def test_reply_with_no_trailer_says_how_to_write_one(runner, pull):
    runner.deliver(payloads.reviewed(pull, "mira", "/viber reply"))

    [answer] = ours(pull)
    assert "`Addresses: KEY`" in answer


def test_an_issue_that_was_deleted_meanwhile_fails_nothing(runner, issue, shop):
    event = payloads.commented(issue, "mira", "/viber triage")
    shop.issues.clear()

    assert "deleted or moved" in runner.deliver(event).out


@pytest.mark.parametrize(
    ("event", "env", "message"),
    [
        (("issues", {}), {"GITHUB_EVENT_NAME": None}, "GITHUB_EVENT_NAME is not set"),
        (("issues", {}), {"GITHUB_EVENT_PATH": "lost.json"}, "no file lost.json"),
        (("issues", []), {}, "no JSON object"),
        (("issues", {"action": "opened", "repository": {"full_name": "a/.."}}), {}, "repository.full_name"),
    ],
)
def test_a_bad_event_gets_a_short_message(runner, event, env, message):
    run = runner.deliver(event, env=env, code=2)

    assert message in run.out + run.err
