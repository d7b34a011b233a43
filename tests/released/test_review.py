"""A review that format version 1 left halfway. v1/README.md has the story of each thread."""

import itertools
import os
import re

import pytest

from tests.conftest import FOLDER
from tests.released.stored import V1, add_issues, comments, read_json, restore
from tests.standin import payloads
from tests.standin.developer import NOWHERE, Developer
from tests.standin.world import Thread, git

FIXED, REOPENED, DEFERRED, BEGUN, QUESTION, SKIPPED = map(str, range(4300000003, 4300000009))
NOTE = "My note: the invoice uses this name too."
OLD_ANSWER = "An unknown code now raises a KeyError."


@pytest.fixture
def pull(github, shop):
    # The digests in the stored comments cover their links, so those cannot have the stand-in's random port.
    github.world.url = NOWHERE
    git(shop.path, "fast-import", "--quiet", stdin=(V1 / "review/history.fast-export").read_bytes())
    stored = read_json("review/github.json")
    pull = shop.open_pull("totals", number=9, conversation=comments(stored["conversation"]))
    for facts in stored["threads"]:
        pull.add(Thread(pull, **facts | {"comments": comments(facts["comments"])}))
    add_issues(shop, stored["issues"])
    github.world.ids = itertools.count(stored["next_id"])
    return pull


@pytest.fixture
def ada(github, pull, tmp_path):
    ada = Developer(github, tmp_path / "ada")
    ada.git("clone", "-q", "--template=", "--branch", "totals", f"{github.url}/acme/shop.git", ".")
    ada.stored = restore("review/clone", ada, github)
    # When a reply file was saved decides which round it answers, and git does not keep that.
    for path, seconds in read_json("review/saved-at.json").items():
        os.utime(ada.root / path, (seconds, seconds))
    return ada


def replies(pull):
    return {thread.key: thread.replies for thread in pull.threads}


def closed_tasks(ada):
    tasks = ada.run("plan", "show", f"{FOLDER}/plan.md", "--json").json["tasks"]
    return {task["id"]: task["state"] for task in tasks if task["state"] in ("done", "skipped")}


def edit(ada, path, old, new):
    ada.write(path, ada.read(path).replace(old, new))


def test_a_rerun_keeps_the_task_ids_the_progress_the_note_and_the_replies(ada, pull, github):
    # These make the plan change, in the task with the note too.
    new = pull.thread("Please add a docstring.", line=1)
    pull.threads[3].say("mira", "Please rename it in the return statement too.")

    items = ada.feedback("--json").items

    tasks = {REOPENED: "T2", BEGUN: "T4", QUESTION: "T5", SKIPPED: "T6", new.key: "T7"}
    assert {key: item["task"] for key, item in items.items()} == tasks
    assert [key for key, item in items.items() if item["reply_ready"]] == [QUESTION]
    assert closed_tasks(ada) == {"T1": "done", "T3": "done", "T6": "skipped"}
    plan = ada.read(f"{FOLDER}/plan.md")
    assert plan.count(NOTE) == 1 and plan.index("### T4") < plan.index(NOTE) < plan.index("### T5")
    written = {path: text for path, text in ada.stored.items() if "/replies/" in path or "/posted/" in path}
    assert len(written) == 3 and {path: ada.read(path) for path in written} == written
    assert (list((ada.root / FOLDER).glob("*.old-*")), github.writes) == ([], [])


def test_only_the_reply_that_was_waiting_is_posted(ada, pull, github):
    before = replies(pull)

    for _ in range(2):
        ada.feedback("--reply", "--yes")

    [answer] = replies(pull)[QUESTION]
    assert "A cart never pays out." in answer
    assert (replies(pull), len(github.writes)) == (before | {QUESTION: [answer]}, 1)


def test_a_deferred_issue_is_found_again_when_its_reply_was_deleted(ada, pull, shop):
    pull.threads[2].comments.pop()

    ada.feedback("--defer", DEFERRED, "--yes")

    [reply] = replies(pull)[DEFERRED]
    assert "<!-- viber-gh:deferred-to 10 -->" in reply
    assert list(shop.issues) == [1, 10]


def test_the_list_is_edited_in_place_and_no_reply_or_answer_is_posted_again(runner, pull, github):
    before, (listing, *_) = replies(pull), pull.conversation
    new = pull.thread("Please add a docstring.", line=1)

    runner.deliver(payloads.pushed(pull))
    runner.deliver(read_json("review/help-event.json"))

    assert new.url in listing.body
    # Only the marker in its reply says where a thread was deferred to.
    assert re.search(r"(#|/issues/)10\b", listing.body)
    assert replies(pull) == before | {new.key: []}
    assert [each.method for each in github.writes if not each.path.endswith("/reactions")] == ["PATCH"]
    assert len(pull.conversation) == 3


def test_the_triage_comment_is_edited_in_place(runner, ada, shop):
    issue = shop.issues[1]
    _, triage = issue.conversation
    ada.git("switch", "-q", "main")
    head = ada.commit("Move the lines", {"shop/tax.py": "\n" + ada.read("shop/tax.py")})
    ada.push()

    runner.deliver(payloads.commented(issue, "kim", "/viber triage"))

    assert head in triage.body
    assert [each for each in issue.conversation if each.author != "kim"] == [triage]


def test_the_plan_is_worked_as_it_stands_and_the_second_round_gets_only_what_is_new(ada, pull):
    (ada.root / ".git/viber-gh/step.json").unlink()

    step = ada.run("plan", "next", "--json").json["step"]
    assert (step["id"], step["addresses"]) == ("T2", REOPENED)
    # The reply file is there, but its words answered the first round.
    ada.run("plan", "done", code=1)
    edit(ada, "shop/cart.py", "    rate =", "    if code not in RATES:\n        raise ValueError\n    rate =")
    commit = ada.run("plan", "done", "--json").json["commit"]
    ada.push()
    ada.feedback("--reply", "--yes", "--pick", REOPENED)

    _, second = replies(pull)[REOPENED]
    assert re.findall(r"([0-9a-f]{40}):[0-9a-f]+ ", second) == [commit]
    assert OLD_ANSWER not in second + ada.git("show", "-s")
    assert closed_tasks(ada) == {"T1": "done", "T2": "done", "T3": "done", "T6": "skipped"}


@pytest.mark.parametrize("reruns_first", [False, True], ids=["at once", "after a rerun"])
def test_a_step_that_was_begun_can_be_finished(ada, reruns_first):
    edit(ada, "shop/receipt.py", "names", "labels")
    if reruns_first:
        ada.feedback()

    done = ada.run("plan", "done", "--json").json

    # Without the record of the step, it would be T2's turn.
    assert (done["step"]["id"], done["paths"]) == ("T4", ["shop/receipt.py"])
    assert f"Addresses: {BEGUN}" in ada.git("show", "-s", "--format=%B").splitlines()
    assert closed_tasks(ada)["T4"] == "done"
    assert not (ada.root / ".git/viber-gh/step.json").exists()
