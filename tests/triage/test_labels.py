"""What triage learns from a tracker's labels, how it tests that, and which labels it then adds."""

import shutil
from pathlib import Path

import pytest

from tests.triage.tracker import add_history, day, open_new

CONFIG = ".github/viber-gh.yml"


def post(developer, issue):
    return developer.run("triage", issue.number, "--post", "-y", "--json").json


def passed(developer):
    labels = developer.run("triage", "--evaluate", "--json").json["labels"]
    return {each["name"] for each in labels if each["passed"]}


@pytest.mark.parametrize(
    ("allowed", "has", "removed", "ends_with"),
    [
        ("all", [], [], {"bug", "area: mail"}),
        ("[Bug, question]", [], [], {"bug"}),
        ("[]", [], [], set()),
        ("all", ["urgent"], ["bug"], {"urgent", "area: mail"}),
        ("all", ["question", "area: stock"], [], {"question", "area: stock"}),
    ],
)
def test_it_adds_the_learned_labels_that_are_allowed_and_yields_to_people(
    mira, shop, github, allowed, has, removed, ends_with
):
    shop.labels = [f"topic {n}" for n in range(150)]
    add_history(shop)
    mira.write(CONFIG, f"triage:\n  labels: {allowed}\n")
    issue = open_new(shop, "bug", "area: mail", labels=has, unlabelled=["topic 1"] * 120 + removed)

    post(mira, issue)
    github.requests.clear()
    post(mira, issue)

    assert set(issue.labels) == ends_with
    assert not any(write.path.endswith("/labels") for write in github.writes)


@pytest.mark.parametrize(
    "history", [{"count": 150, "at_random": True}, {"count": 6}, {"by": "labeller[bot]"}]
)
def test_on_a_tracker_that_it_cannot_learn_it_adds_none(mira, shop, history):
    add_history(shop, **history)
    mira.write(CONFIG, "triage:\n  labels: all\n")
    issue = open_new(shop, "bug", "area: mail")

    assert (post(mira, issue)["labels"], issue.labels) == ([], [])
    assert "applie" in mira.run("triage", "--evaluate").out
    assert passed(mira) == set()


def test_a_repositorys_own_habit_outweighs_the_prior(mira, shop):
    for issue in add_history(shop):
        if "area: mail" in issue.labels:  # Here, trouble with mail is always the user's own set-up.
            issue.labels, issue.label_events = ["question"], []
    issue = open_new(shop, "bug", "area: mail")

    assert (
        mira.run("triage", "--text", "-", "--json", stdin=f"{issue.title}\n{issue.body}").json["kind"]
        == "bug"
    )
    assert mira.run("triage", issue.number, "--json").json["kind"] == "question"


def test_the_replay_does_not_know_a_label_that_was_given_later(mira, shop):
    for issue in add_history(shop):
        issue.label_events = [
            (name, login, day(400 + issue.number) if name.startswith("area") else at)
            for name, login, at in issue.label_events
        ]

    assert passed(mira) == {"bug", "enhancement", "question"}


def test_a_label_that_a_form_sets_is_not_credited_to_the_model(mira, shop):
    for issue in add_history(shop):
        issue.label_events = [
            (name, issue.author, issue.created_at) if name == "bug" else (name, login, at)
            for name, login, at in issue.label_events
        ]

    assert passed(mira) == {"enhancement", "question", "area: mail", "area: stock"}


def test_labels_that_it_added_with_a_persons_token_are_no_evidence_on_any_machine(mira, shop):
    add_history(shop)
    mira.write(CONFIG, "triage:\n  labels: bug\n")
    issues = [open_new(shop, "bug", "area: mail", created_at=day(100 + n)) for n in range(6)]

    def given_by_people():
        labels = mira.run("triage", "--evaluate", "--json").json["labels"]
        return next(each["given"] for each in labels if each["name"] == "bug")

    mira.run("triage", "--backlog", "--post", "-y")
    for issue in issues:
        issue.state = "closed"
        issue.label_events = [("bug", "mira", day(200 + issue.number))]
    here = given_by_people()
    cache = Path(mira.environment["HOME"], ".cache")
    shutil.rmtree(cache)
    taken_for_a_persons = given_by_people()
    for issue in issues:
        issue.label_events = [("bug", "mira", day(200, 2 * issue.number))]

    assert here == given_by_people() == taken_for_a_persons - len(issues)


def test_evaluate_scores_the_files_and_the_duplicates_too(mira, shop):
    crash = (
        "Checkout crashes for Swiss customers",
        'File "shop/tax.py", line 6, in vat_for\nValueError: no tax rate',
    )
    closed = {"state": "closed", "state_reason": "completed"}
    fixed = shop.open_issue(*crash, created_at=day(3000), **closed)
    missed = shop.open_issue("`send_receipt` is slow", "Very slow.", created_at=day(3001), **closed)
    shop.open_issue(*crash, created_at=day(3002), author="tom", duplicate_of=fixed, **closed)
    for issue, path in ((fixed, "shop/tax.py"), (missed, "shop/login.py")):
        mira.write(path, "fixed = True\n")
        mira.git("commit", "-qam", "Fix", GIT_COMMITTER_DATE=day(3100))
        issue.closer = mira.git("rev-parse", "HEAD")

    run = mira.run("triage", "--evaluate", "--json")

    assert (run.json["files"]["issues"], run.json["files"]["first"]) == (2, 1)
    assert run.json["duplicates"] == {"issues": 3, "shown": 1, "right": 1, "marked": 1}
    assert "came first for 1 of 2 (50%)" in mira.run("triage", "--evaluate").out
