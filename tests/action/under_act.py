"""Runs setup's workflow and the real action.yml with act. test_workflows.py starts this without a network."""

import json
import re
import sys
from pathlib import Path

import pytest

from tests.action import acting
from tests.action.acting import granted
from tests.action.test_workflows import HISTORY, RELAY, USES, VERIFY, WORKFLOW
from tests.e2e.conftest import copy_the_sample
from tests.events.conftest import CRASH, ours
from tests.plan_steps.conftest import AGENT
from tests.spec.samples import ARCHIVE, old_run
from tests.standin import payloads
from tests.standin.actions import start_run, zipped
from tests.triage.conftest import TRACE

act, only_loopback = acting.act, acting.only_loopback
CHECKS = ".github/workflows/ci.yml"
CHECKS_TEXT = """\
name: CI
on: pull_request
jobs:
  test:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - name: Test
        run: python -m pytest -q tests
"""
DISCOUNT_TEST = """\
from types import SimpleNamespace

from shop.cart import discount


def test_no_code():
    assert discount(SimpleNamespace(items=[]), "") == 0
"""
SETTING_TEST = """\
import os
import sys


def test_it_has_the_projects_python_and_no_token():
    assert sys.prefix.endswith("/own") and "viber-gh/venv" not in os.environ["PATH"]
    assert not {"GH_TOKEN", "XDG_CACHE_HOME"} & set(os.environ)
"""


def test_a_triage_comment(act, ada, shop, tmp_path):
    issue = shop.open_issue(*CRASH.split("\n", 1))
    trap = f"$(touch {tmp_path}/ran) `touch {tmp_path}/ran`"

    log = act(payloads.commented(issue, "kim", f"/VIBER triage\r\n\r\n{trap}"), granted(ada, "triage"))

    [report] = ours(issue)
    assert "shop/cart.py#L8" in report
    assert "kind=bug" in log and "cached as" not in log
    assert log.count("Job succeeded") == 1
    assert not (tmp_path / "ran").exists()


def test_scheduled_runs_keep_the_issues_for_triage(act, ada, shop, github, tmp_path):
    def entries():
        return sorted((tmp_path / "store").glob("*/issues-*.json"))

    def first_page_asks_for_changes():
        pages = [each.body for each in github.requests if "IssuePage" in (each.body or {}).get("query", "")]
        github.requests.clear()
        return bool(pages[0]["variables"]["since"])

    shop.open_issue(*TRACE.split("\n", 1), author="tom")
    log = act(payloads.scheduled(), [], HISTORY)
    dependencies = re.search(r"cached as (viber-gh-Linux-\S+)", log)[1]
    assert (len(entries()), github.writes, first_page_asks_for_changes()) == (1, [], False)

    act(payloads.dispatched(shop), [], HISTORY)
    assert (len(entries()), first_page_asks_for_changes()) == (2, True)

    issue = shop.open_issue(*TRACE.split("\n", 1))
    log = act(payloads.commented(issue, "kim", "/viber triage"), granted(ada, "triage"))
    assert f"looked for {dependencies}" in log and "Possible duplicate" in ours(issue)[0]
    assert (len(entries()), first_page_asks_for_changes()) == (2, True)

    addition = 'Also:\n\n```\nFile "/srv/shop/cart.py", line 2, in total\n```'
    act(payloads.commented(issue, "kim", addition), granted(ada, "triage"))
    assert ["cart.py:2" in each for each in ours(issue)] == [True]
    assert list((tmp_path / "home").rglob("issues-*.json")) == []


def test_a_review_then_a_push_with_a_trailer_then_a_command(act, ada, pull, shop):
    thread, other = pull.thread("This rounds too early."), pull.thread("Cache the rates.", line=8)

    log = act(payloads.reviewed(pull, "mira"), granted(ada, "feedback"))
    assert ("2 open" in ours(pull)[0], log.count("Job succeeded")) == (True, 1)
    assert "cached as" not in log and "looked for" not in log

    sha = ada.commit(f"Round once\n\nAddresses: {thread.key}", {"shop/round.py": "pass\n"})
    ada.push()
    act(payloads.pushed(pull), granted(ada, "feedback"))
    assert [sha[:7] in reply for reply in thread.replies] == [True]

    log = act(payloads.replied(other, "ada", "/viber defer"), granted(ada, "command"))
    [listed] = ours(pull)
    assert "nothing open, 1 answered, 1 deferred" in listed
    assert (len(shop.issues), log.count("Job succeeded"), "looked for" in log) == (1, 1, False)


def test_a_failing_test_gets_a_comment_which_clears_once_an_agent_has_fixed_it(
    act, ada, pull, shop, tmp_path
):
    def check(code):
        """Run the project's workflow, record it as GitHub would, and start ours as GitHub would."""
        log = act(payloads.pushed(pull), [], CHECKS, code)
        run = start_run(shop, pull.head, "totals")
        run.job("test", "failure" if code else "success", log)
        assert "Job succeeded" in act(payloads.finished(run, pull), granted(ada, "checks"))

    ada.environment |= {
        "PATH": f"{Path(sys.executable).parent}:/usr/bin:/bin",
        "AGENT_SCRIPT": str(tmp_path / "agent.json"),
    }
    ada.git("switch", "-q", "main")
    ada.write(CHECKS, CHECKS_TEXT)
    ada.run("setup")
    ada.commit("Test each pull request", {".github/viber-gh.yml": json.dumps({"plans": {"agent": AGENT}})})
    ada.push()
    ada.git("switch", "-q", "totals")
    ada.git("merge", "-q", "main")
    ada.commit("Test the discount", {"tests/test_cart.py": DISCOUNT_TEST})
    ada.push()

    check(code=1)
    [comment] = ours(pull)
    assert "NameError: name 'RATES' is not defined" in comment and "`shop/cart.py:8`" in comment
    assert "python -m pytest -q tests/test_cart.py::test_no_code" in comment

    (tmp_path / "agent.json").write_text(json.dumps({"T1": ["echo 'RATES = {}' >>shop/cart.py"]}))
    ada.feedback()
    ada.run("plan", "run", "--trust")
    ada.push()
    check(code=0)

    assert ["Checks" in each for each in ours(pull)] == [False]


def test_verify_runs_the_projects_tests_and_its_result_joins_the_list(act, ada, pull):
    def push(code):
        ada.push()
        name, payload = payloads.pushed(pull)
        payload["pull_request"]["base"] = {"ref": "main"}
        return act((name, payload), ["pull_requests"], VERIFY, code)

    ada.run("setup", "--verify")
    # The project's own environment, which borrows our pytest.
    install = f"""- run: python3 -m venv --without-pip own && echo "$PWD/own/bin" >>"$GITHUB_PATH"
      - run: cd own/lib/*/site-packages && echo {Path(pytest.__file__).parents[1]} >pytest.pth
      # Add here"""
    ada.write(VERIFY, ada.read(VERIFY).replace("# Add here", install))
    ada.write(".github/viber-gh.yml", "plans: {test: python -m pytest -q tests}\n")
    ada.commit("Test the discount", {"tests/test_cart.py": DISCOUNT_TEST, "tests/test_own.py": SETTING_TEST})

    log = push(code=1)
    [comment] = ours(pull)
    assert "The change has 1 new failure." in comment and "test_no_code" in comment
    assert (log.count("Job failed"), log.count("Job succeeded"), "cached as" in log) == (1, 1, False)

    ada.commit("Add the rates", {"shop/cart.py": ada.read("shop/cart.py") + "RATES = {}\n"})
    assert push(code=0).count("Job succeeded") == 2
    assert ["2 passed" in each and "new failure" not in each for each in ours(pull)] == [True]


def test_a_merge_archives_its_run(act, ada, pull, shop):
    ada.commit("Finish the run", old_run())
    ada.push()

    log = act(payloads.closed(pull.merge()), granted(ada, "archive"))

    [link] = ours(pull)
    assert (ARCHIVE in link, shop.pulls[10].url in link, log.count("Job succeeded")) == (True, True, 1)


def fork_of(ada, shop, github):
    fork = github.world.create_repo("kim/shop", parent=shop)
    ada.git("push", "-q", str(fork.path), "totals")
    return shop.open_pull("totals", head_repo=fork, author="kim")


def ended(pull, event="pull_request", workflow="viber-gh", conclusion="success", actor="kim"):
    """Record a run as GitHub would, and return the event of its end."""
    run = start_run(pull.repo, pull.head, pull.head_branch, event, workflow=workflow, actor=actor)
    run.job("Job", conclusion)
    return payloads.finished(run, pull)


def test_a_forks_review_of_twenty_comments_gets_its_list_from_the_relay(act, ada, shop, github):
    ada.commit("Work", {"shop/round.py": "pass\n"})
    pull = fork_of(ada, shop, github)
    threads = [pull.thread(f"Case {number}: this rounds too early.") for number in range(20)]

    # The run of each new comment is skipped, even with a command in it, and so is the relay after it.
    assert "Set up job" not in act(payloads.replied(threads[0], "ada", "/viber defer"), [])
    assert "Set up job" not in act(
        ended(pull, "pull_request_review_comment", conclusion="skipped"), [], RELAY
    )
    log = act(payloads.reviewed(pull, "mira"), [])
    assert "The token is read-only" in log and "this rounds too early." in log and "Job succeeded" in log
    assert ours(pull) == []

    name, payload = ended(pull, "pull_request_review", actor="mira")
    payload["workflow_run"]["head_repository"] = {"full_name": shop.name}
    log = act((name, payload), granted(ada, "relay", RELAY), RELAY)

    assert ["19 open, 1 deferred" in each for each in ours(pull)] == [True]
    assert (log.count("Job succeeded"), len(shop.issues), "looked for" in log) == (1, 1, False)


def test_the_relay_starts_no_runner_for_a_run_that_could_post(act, ada, pull):
    ada.run("setup", "--verify")
    for event in (
        ended(pull),
        ended(pull, "pull_request_review"),
        ended(pull, workflow="viber-gh verify"),
        ended(pull, "workflow_run"),
        ended(pull, "issue_comment"),
    ):
        assert "Set up job" not in act(event, [], RELAY)


def test_a_forks_results_reach_its_own_pull_request_however_it_edits_the_workflow(
    act, ada, pull, shop, github, tmp_path
):
    def relay(files):
        event = ended(forked, workflow="viber-gh verify")
        shop.runs[-1].upload(artifact.name, zipped(files))
        return act(event, granted(ada, "results", RELAY), RELAY)

    ada.run("setup", "--verify")
    ada.write(".github/viber-gh.yml", f"plans: {{test: {sys.executable} -m pytest -q tests}}\n")
    ada.commit("Test the discount", {"tests/test_cart.py": DISCOUNT_TEST})
    forked, artifact = fork_of(ada, shop, github), tmp_path / "store/viber-gh-verify-results"
    # The checkout's stand-in clones branches only.
    ada.git("push", "-q", "origin", "totals:refs/heads/for-checkout")
    name, payload = payloads.pushed(forked)
    payload["pull_request"]["base"] = {"ref": "main"}

    log = act((name, payload), [], VERIFY, code=1)
    assert (log.count("Job succeeded"), "cached as" in log, ours(forked)) == (0, False, [])
    files = {each.name: each.read_text() for each in artifact.iterdir()}
    relay(files)
    [comment] = ours(forked)
    assert "the pull request's own report" in comment and "1 new failure" in comment

    # The fork's copy of the workflow now tries to post by itself, and uploads a report on another's commit.
    edited = ada.read(VERIFY).replace("head.repo.full_name == github.repository", "number")
    ada.write(VERIFY, edited.replace("contents: read", "contents: write"))
    payload["pull_request"]["number"] = pull.number
    act((name, payload), [], VERIFY, code=1)
    forged = {path: text.replace(forked.head, pull.head) for path, text in files.items()}
    assert "The results were not posted" in relay(forged | {"number": str(pull.number)})
    assert (ours(forked), ours(pull), shop.statuses) == ([comment], [], [])


def test_an_ordinary_comment_starts_no_runner(act, shop, pull, github):
    for subject in (shop.open_issue("Hello"), pull):
        assert "Set up job" not in act(payloads.commented(subject, "mira", "Thanks!"), [])
    name, payload = payloads.commented(shop.open_issue("Done"), "kim", "Thanks!")
    payload["issue"]["state"] = "closed"
    assert "Set up job" not in act((name, payload), [])
    assert "Set up job" not in act(payloads.replied(pull.thread("Why?"), "ada", "Because."), [])
    assert github.requests == []


def test_the_inputs_work_and_a_checkout_is_neither_imported_nor_changed(act, ada, pull, github):
    pull.thread("This rounds too early.")
    trap = "echo 'raise SystemExit(9)' | tee viber_gh/__init__.py click.py pip.py"
    plant = f"mkdir viber_gh; {trap}; echo '[' >uv.toml"
    state = "(find . -type f | sort; echo $PATH; command -v python3)"
    steps = [
        {"run": f'{plant}; echo "PYTHONPATH=$PWD" >>"$GITHUB_ENV"; {state} >"$RUNNER_TEMP/before"'},
        {"uses": USES, "id": "viber", "with": {"dry-run": "True", "extras": "llm", "cache": "false"}},
        {"run": f'{state} | diff - "$RUNNER_TEMP/before"'},
        {"run": '"$RUNNER_TEMP/viber-gh/venv/bin/python" -I -c "import pydantic_ai"'},
        {"run": 'test "$OPEN" = 1', "env": {"OPEN": "${{ steps.viber.outputs.open }}"}},
    ]
    job = {"runs-on": "ubuntu-latest", "steps": steps}
    ada.write(WORKFLOW, json.dumps({"on": "pull_request", "jobs": {"own": job}}))

    log = act(payloads.pushed(pull), ["pull_requests"])

    assert ("planned: post comment" in log, "cached as" in log, github.writes) == (True, False, [])


def test_the_sample_scenarios_run_and_their_results_are_posted(act, ada, pull):
    copy_the_sample(ada.root, port=8642)
    ada.run("setup", "--e2e")
    ada.commit("Add scenarios")
    ada.push()

    log = act(payloads.pushed(pull), ["issues", "pull_requests"], ".github/workflows/viber-gh-e2e.yml")

    [comment] = ours(pull)
    assert "**QA scenarios:** 11 passed, 1 manual." in comment
    assert ("uploaded junit.xml report.html" in log, log.count("Job succeeded")) == (True, 2)
    assert "looked for" not in log and "cached as" not in log
