"""GitHub's list of issues and its pull requests can trail the writes that change them."""

import json
import random

from tests.events.conftest import runner  # noqa: F401 - It is a fixture.
from tests.events.test_feedback import fix
from tests.standin import payloads
from tests.standin.server import BAD_GATEWAY
from viber_gh.github.decoding import parse_json


def test_an_issue_that_is_late_in_the_list_is_not_opened_again(ada, shop, pull, github):
    shop.list_lags, thread, held = True, pull.thread("Split this."), []

    def fault(request, serve):
        if request.method == "POST" and request.path.endswith("/issues"):
            # The issue comes to exist only at the third look for it.
            held.extend([serve, lambda: None, lambda: None])
            return BAD_GATEWAY
        if held and request.path.endswith("/issues") and "creator" not in request.query:
            held.pop()()
        return serve()

    github.fault = fault
    for _ in range(2):
        ada.run("issue-create", "--title", "Totals are off", "--body", "By a cent.", "--yes")
    ada.feedback("--defer", thread.key, "--yes")

    assert sum(each.path.endswith("/issues") for each in github.writes) == len(shop.issues) == 2
    assert thread.replies[0].endswith("/issues/11")


def test_a_push_is_waited_for_and_never_judged_by_the_commit_before_it(runner, ada, pull, github):  # noqa: F811
    thread, pull.lags = pull.thread("This rounds too early."), True
    name, stale = payloads.pushed(pull)
    sha = fix(ada, thread)
    push = name, json.loads(json.dumps(stale).replace(pull.head, sha))
    told = f"{sha[:7]} was pushed, but GitHub still shows acme/shop#9 at {pull.head[:7]}."

    assert told in runner.deliver(push, code=1).out
    assert told in ada.feedback("--reply", "--yes", code=1).err
    assert told in ada.feedback().err
    assert github.writes == []

    def catch_up(request, serve):
        if "/branches/" in request.path:
            pull.lags = False
            pull.sync()
        return serve()

    github.fault = catch_up
    runner.deliver(push)
    assert [sha[:7] in each for each in thread.replies] == [True]

    # A push that a later one has replaced is not waited for.
    ada.git("commit", "-q", "--amend", "-m", "Round")
    ada.push("--force")
    runner.deliver(push)


def test_json_keeps_its_text_and_only_half_characters_are_replaced():
    dice = random.Random(1)
    for _ in range(300):
        text = "".join(dice.choices(["\ud83d", "\ude00", "😀", "\\", "ud83d", "é", '"'], k=6))
        mended = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")

        assert parse_json(json.dumps({text: [text]})) == {mended: [mended]}
