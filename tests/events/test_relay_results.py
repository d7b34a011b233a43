"""The test results that reach a fork's pull request in an artifact, which the fork may have forged."""

import json
import random
import zipfile
from contextlib import suppress

import pytest

from tests.events.conftest import ours
from tests.standin import payloads
from tests.standin.actions import start_run, zipped
from viber_gh.errors import BadInput
from viber_gh.github.reads import artifacts

E2E, VERIFY = "viber-gh-e2e-results", "viber-gh-verify-results"
LABEL = "This is the pull request's own report."


def scenarios(name="Total", count=1, **more):
    entry = {"name": name, "status": "failed", "covers": name, "detail": name}
    return {"counts": {"failed": count}, "entries": [entry] * min(count, 60), **more}


def verified(pull, **more):
    tests = [{"id": "test_rounds_once", "outcome": "proves"}]
    return {"base": "a" * 40, "head": pull.head, "command": "pytest", "tests": tests} | more


def files(pull, results, **changes):
    return {"commit": pull.head, "base": pull.base_branch, "results.json": json.dumps(results)} | changes


def uploaded(pull, name, content, **facts):
    run = start_run(pull.repo, pull.head, pull.head_branch, workflow="viber-gh e2e", actor="kim")
    run.succeed("QA scenarios")
    vars(run.upload(name, content)).update(facts)
    return payloads.finished(run, pull)


def test_the_scenarios_are_posted_labelled_and_escaped_and_nothing_goes_elsewhere(
    runner, shop, pull, forked, push_to_fork, github, tmp_path
):
    issue, folder = shop.open_issue("Totals"), "docs/_specs/2026-03-02-09-00-00_totals"
    push_to_fork(
        "Plan", {f"{folder}/plan.md": f"---\nissue: {issue.url}\n---\n", f"{folder}/qa.md": "# QA\n"}
    )
    text = "@mira <img>\n/viber archive\n<!-- viber-gh:feedback-note checks -->"
    forged = {"number": str(pull.number), "../../escaped": "x", str(tmp_path / "escaped"): "x"}
    event = uploaded(forked, E2E, zipped(files(forked, scenarios(text, number=pull.number)) | forged))

    runner.deliver(event, "--relay-results", env={"GITHUB_RUN_ID": "7"})

    [comment] = ours(forked)
    assert LABEL in comment and "1 failed" in comment and f"/runs/{shop.runs[-1].id})" in comment
    assert not any(each in comment for each in ("@mira", "<img", "\n/viber", "\n<!-- viber-gh:feedback"))
    assert (len(github.writes), list(tmp_path.rglob("escaped"))) == (1, [])
    assert [each.authorization for each in github.requests if "/storage/" in each.path] == [""]

    runner.deliver(uploaded(forked, E2E, zipped(files(forked, scenarios("<" * 200, 70)))), "--relay-results")
    assert "more are in the report" in ours(forked)[0]


def test_the_result_of_verify_joins_the_list_of_its_own_base_and_sets_no_status(
    runner, shop, forked, on_main
):
    on_main({".github/viber-gh.yml": "feedback:\n  status: true\n"})
    backport = shop.open_pull("totals", head_repo=forked.head_repo, author="kim", base_branch="totals")

    runner.deliver(uploaded(forked, VERIFY, zipped(files(forked, verified(forked)))), "--relay-results")

    [listed] = ours(forked)
    assert LABEL in listed and "The change is shown" in listed
    assert (ours(backport), shop.statuses) == ([], [])


def test_a_private_fork_that_the_token_cannot_see_is_known_by_its_owner(runner, forked):
    event = uploaded(forked, E2E, zipped(files(forked, scenarios())))
    forked.head_repo, forked.author = None, "eve"
    assert runner.deliver(event, "--relay-results").outputs["writes"] == "0"

    forked.author = "kim"
    assert runner.deliver(event, "--relay-results").outputs["writes"] == "1"


def test_a_bad_artifact_gets_a_warning_and_nothing_is_posted(runner, forked, github):
    good, noise = files(forked, scenarios()), random.Random(1).randbytes(artifacts.SIZE_LIMIT + 1)
    for name, content, facts, cause in (
        (E2E, b"text", {}, "is not a zip"),
        (E2E, zipped(good), {"size": 10**10}, "more than 1,000,000 bytes"),
        (E2E, noise, {"size": 1}, "more than 1,000,000 bytes"),
        (E2E, zipped(good), {"expired": True}, "left no results"),
        (E2E, zipped(good | {"commit": "b" * 40}), {}, "the run's commit"),
        (E2E, zipped(files(forked, scenarios(count=-1))), {}, "is not what"),
        (VERIFY, zipped(files(forked, verified(forked, head="b" * 40))), {}, "is about bbbbbbb"),
    ):
        out = runner.deliver(uploaded(forked, name, content, **facts), "--relay-results").out
        assert "::warning" in out and cause in out
    assert github.writes == []


def test_results_reach_only_an_open_pull_request_at_the_runs_repository_and_commit(
    runner, shop, pull, forked, push_to_fork, github
):
    def deliver(event):
        return runner.deliver(event, "--relay-results").out

    content = zipped(files(forked, scenarios()))
    copy = shop.open_pull("totals", head_repo=github.world.create_repo("eve/shop", parent=forked.head_repo))
    copy.state = "CLOSED"
    deliver(uploaded(copy, E2E, content))
    copy.head_repo = None
    deliver(uploaded(copy, E2E, content))
    deliver(uploaded(pull, E2E, zipped(files(pull, scenarios()))))
    late = uploaded(forked, E2E, content)
    push_to_fork("More", {"shop/more.py": ""})

    assert "a later push has replaced" in deliver(late)
    assert github.writes == []


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (zipped({"a": " " * 5_000_000}), "more than 1,000,000 bytes"),
        (zipped({"a": "x"}, zipfile.ZIP_BZIP2), "is not a zip of text files"),
        (zipped({"a": b"\xff"}), "is not a zip of text files"),
        (zipped({"folder/a": "x"}), "has no file `a`"),
    ],
    ids=["bomb", "bzip2", "binary", "missing"],
)
def test_a_zip_is_refused_with_its_cause(content, cause):
    with pytest.raises(BadInput, match=cause):
        artifacts.texts_in(content, "results", ["a"])


def test_a_damaged_zip_is_refused_or_gives_its_true_text():
    dice, whole = random.Random(1), zipped({"a": "some text " * 20, "b": "more"})
    for _ in range(5000):
        content = bytearray(whole)
        for _ in range(dice.randint(1, 3)):
            content[dice.randrange(len(content))] = dice.choice([0, 1, 255, dice.randrange(256)])
        with suppress(BadInput):
            assert artifacts.texts_in(bytes(content), "results", ["a"]) == {"a": "some text " * 20}
