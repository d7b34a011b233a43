import json

import pytest

from tests.events.conftest import BOT, Runner, ours
from tests.standin import payloads

RUN = "docs/_specs/2026-03-02-09-00-00_totals"
QA = (
    "# Totals\n\n## QA-01 Total\n- [ ] done\n\n| # | Step |\n|---|---|\n"
    "| 1 | Ask @mira <img src=x> |\n/viber reply\n"
)


def results(status, name="Total"):
    entry = {"name": name, "status": status, "covers": "AC1", "detail": ""}
    return "--e2e-results=" + json.dumps({"counts": {status: 1}, "entries": [entry]})


def test_one_comment_is_kept_up_to_date_and_an_older_commit_does_not_replace_it(runner, ada, pull, github):
    old = payloads.pushed(pull)
    runner.deliver(old, results("failed", "@mira | <img> `a|b`\n/viber reply"), env={"GITHUB_RUN_ID": "7"})
    [first] = ours(pull)
    assert "| failed | @\u200bmira \\| &lt;img> `a\\|b` /viber reply | AC1 |" in first
    assert "/actions/runs/7)" in first
    ada.commit("Mend it")
    ada.push()

    for event, status in (
        (payloads.pushed(pull), "passed"),
        (payloads.pushed(pull), "passed"),
        (old, "failed"),
    ):
        runner.deliver(event, results(status))

    assert ["1 passed" in each for each in ours(pull)] == [True]
    assert len(github.writes) == 2
    runner.deliver(payloads.pushed(pull), "--e2e-results=")
    assert "did not get to run" in ours(pull)[0]
    assert "is not what" in runner.deliver(payloads.pushed(pull), results("splendid"), code=2).out


@pytest.mark.parametrize("has_issue", [True, False])
def test_a_runs_qa_document_is_posted_once_on_its_issue_else_on_the_pull_request(
    runner, ada, shop, pull, has_issue
):
    issue = shop.open_issue("Totals")
    header = f"---\nissue: {issue.url}\n---\n" * has_issue
    ada.commit("Plan", {f"{RUN}/plan.md": header, f"{RUN}/spec.md": header, f"{RUN}/qa.md": QA})
    ada.push()
    home = issue if has_issue else pull
    home.comment("stranger", f"<!-- viber:qa {RUN}/qa.md -->")
    runner.deliver(payloads.pushed(pull), results("passed"))
    ada.git("mv", "docs/_specs", "docs/specs")
    ada.commit("Archive")
    ada.push()

    runner.deliver(payloads.pushed(pull), results("passed"))

    [posted] = [
        each.body
        for each in (*issue.conversation, *pull.conversation)
        if each.author == BOT and "viber:qa" in each.body
    ]
    assert posted in ours(home)
    assert posted.startswith(
        f"<!-- viber:qa {RUN}/qa.md -->\nQA document: `{RUN}/qa.md`\n\n# Totals\n\n## QA-01 Total\n- [ ] done"
    )
    assert ["@mira" in posted, "<img" in posted, "\n/viber" in posted] == [False] * 3


def test_the_command_runs_the_workflow_again_once(github, tmp_path, shop, pull):
    runner = Runner(github, tmp_path / "runner", BOT, permissions=frozenset({"actions", "pull_requests"}))
    runner.deliver(payloads.commented(pull, "mira", "/viber e2e"))
    assert "setup --e2e" in ours(pull)[0]
    run = {
        "id": 7,
        "head_sha": pull.head,
        "status": "completed",
        "conclusion": "failure",
        "run_started_at": "2020-01-01T00:00:00Z",
        "html_url": shop.url,
    }
    shop.workflow_runs["viber-gh-e2e.yml"] = [run]
    runner.deliver(payloads.commented(pull, "kim", "/viber e2e"))
    event = payloads.commented(pull, "mira", "/viber e2e")

    for _ in range(2):
        runner.deliver(event)
        run["status"] = "completed"

    assert [each.path.endswith("/rerun") for each in github.writes].count(True) == 1
    assert "needs write access" in ours(pull)[1]


def test_the_command_does_not_release_a_run_that_awaits_approval(github, tmp_path, shop, pull):
    runner = Runner(github, tmp_path / "runner", BOT, permissions=frozenset({"actions", "pull_requests"}))
    # This is how GitHub lists the run of a fork that nobody has approved.
    held = {"status": "completed", "conclusion": "action_required", "run_started_at": "2020-01-01T00:00:00Z"}
    shop.workflow_runs["viber-gh-e2e.yml"] = [run := {"id": 7, "head_sha": pull.head, "html_url": shop.url}]
    run.update(held)

    runner.deliver(payloads.commented(pull, "mira", "/viber e2e"))

    assert run["conclusion"] == "action_required"
    assert "awaits approval" in ours(pull)[0]


def test_the_qa_document_of_every_run_is_posted(runner, ada, pull):
    ada.commit("Plan", {f"{RUN}-{number}/qa.md": QA for number in range(6)})
    ada.push()

    runner.deliver(payloads.pushed(pull), results("passed"))

    assert sum("QA document" in each for each in ours(pull)) == 6
