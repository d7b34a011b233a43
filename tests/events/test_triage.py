"""The scheduled refresh of the copy of the issues, and triage after an issue has changed."""

import json

import pytest

from tests.events.conftest import BOT, Runner, ours
from tests.forms.samples import BODY, BUG, FOLDER
from tests.standin import payloads
from tests.standin.rest import refusal
from tests.triage.test_history import add_old, copies, pages_read

ON_OPEN = {".github/viber-gh.yml": "triage:\n  on-open: true\n"}
LATER = 'It is this:\n\n```\nFile "/srv/shop/cart.py", line 2, in total\nKeyError: 3\n```'


def test_a_scheduled_run_reads_the_issues_and_triage_then_reads_only_the_changes(
    read_only, shop, issue, github
):
    add_old(shop, 130, state="closed")

    run = read_only.deliver(payloads.scheduled(), env={"GITHUB_REPOSITORY": shop.name})

    assert "Refreshed triage's copy of the issues: 1 open issue and 130 closed issues.\n" in run.summary
    assert (run.outputs["jobs"], github.writes, pages_read(github)) == ('["history"]', [], 3)
    assert [json.loads(each.read_bytes())["our_labels"] for each in copies(read_only)] == [[]]
    read_only.deliver(payloads.commented(issue, "kim", "/viber triage"))
    assert pages_read(github) == 1


def test_a_large_tracker_takes_more_than_one_run(runner, shop):
    add_old(shop, 701)

    first, second = (runner.deliver(payloads.dispatched(shop)).summary for _ in range(2))

    assert "700 open issues" in first and "left for the next run" in first
    assert "701 open issues" in second and "left for the next run" not in second


def test_a_dry_run_keeps_no_copy_and_the_other_jobs_read_nothing(runner, shop, github):
    assert "kept no copy: 0 open issues" in runner.deliver(payloads.dispatched(shop), "--dry-run").summary
    github.requests.clear()

    for flag in ("--only-specs", "--e2e-results="):
        assert runner.deliver(payloads.dispatched(shop), flag).outputs["jobs"] == "[]"
    assert (copies(runner), github.requests) == ([], [])


def test_a_refresh_that_fails_says_why_in_the_summary(runner, shop, github):
    assert "Set GITHUB" in runner.deliver(payloads.scheduled(), code=2).summary

    github.fault = lambda request, serve: refusal(403, "Resource not accessible by integration")
    assert "not accessible" in runner.deliver(payloads.dispatched(shop), code=1).summary


def test_triage_comments_even_if_the_token_may_not_read_the_history(runner, issue, github):
    def refuse_history(request, serve):
        is_history = "OtherIssue" in (request.body or {}).get("query", "")
        return refusal(403, "Resource not accessible by integration") if is_history else serve()

    github.fault = refuse_history

    assert "were not checked" in runner.deliver(payloads.commented(issue, "kim", "/viber triage")).summary
    assert ["shop/cart.py#L8" in each for each in ours(issue)] == [True]


@pytest.mark.parametrize("has_comment", [False, True])
@pytest.mark.parametrize("later", [LATER, ""])
def test_the_later_text_wins_when_its_run_overtakes_the_earlier_one(
    runner, shop, on_main, issue, github, tmp_path, has_comment, later
):
    on_main(ON_OPEN)
    other, first = Runner(github, tmp_path / "other", BOT), issue.body
    if has_comment:
        other.deliver(payloads.reworded(issue, LATER))

    def overtake(request, serve):
        if request.method in ("POST", "PATCH") and "/comments" in request.path:
            github.fault = None
            other.deliver(payloads.reworded(issue, later))
        return serve()

    github.fault = overtake
    runner.deliver(payloads.reworded(issue, first))

    [comment] = ours(issue)
    assert ("cart.py:2" in comment, "cart.py:8" in comment) == (bool(later), False)


def test_an_edit_starts_no_comment_that_opening_would_not(runner, shop, on_main, issue, github):
    on_main({f"{FOLDER}/bug.yml": BUG})
    outputs = runner.deliver(payloads.reworded(issue, f"{BODY}\n\n{LATER}")).outputs
    assert (outputs["jobs"], outputs["template"]) == ('["answers"]', "bug.yml")

    on_main(ON_OPEN)
    dashboard = shop.open_issue("Dependency Dashboard", author="renovate[bot]")
    closed = shop.open_issue("Crash", state="closed")
    for event in (
        payloads.reworded(dashboard, LATER, "mira"),
        payloads.reworded(closed, LATER),
        payloads.reworded(issue, LATER, "tidy[bot]"),
    ):
        assert runner.deliver(event).outputs["jobs"] == "[]"
    assert github.writes == []


def test_a_shallow_checkout_does_not_hide_the_history(runner, shop, ada, on_main):
    message = "the basket holds more than we can ship"
    on_main({"shop/ship.py": f'def ship():\n    raise ValueError("{message}")\n'})
    fix = on_main({"shop/ship.py": "def ship():\n    return True\n"})
    runner.clone(shop, "--depth=1")
    issue = shop.open_issue("Shipping fails", f"```\nValueError: {message}\n```")

    runner.deliver(payloads.commented(issue, "kim", "/viber triage"))

    assert "May be fixed already" in ours(issue)[0] and fix in ours(issue)[0]
