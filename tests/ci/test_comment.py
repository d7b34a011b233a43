"""Failed checks in the Action's one comment."""

from tests.ci.conftest import JOB, PYTEST, WORKFLOW, log_requests
from tests.events.conftest import BOT, Runner, on_main, ours, runner  # noqa: F401 - They are fixtures.
from tests.standin import payloads
from tests.standin.actions import start_run

# ruff: noqa: F811


def test_a_failure_joins_the_list_once_and_leaves_when_it_passes(runner, run, pull, github):
    job = run.fail(JOB, PYTEST)
    assert runner.deliver(payloads.finished(run, pull)).outputs["jobs"] == '["ci"]'
    runner.deliver(payloads.finished(run, pull))
    assert len(github.writes) == 1

    pull.thread("This rounds too early.")
    runner.deliver(payloads.reviewed(pull, "mira"))
    [comment] = ours(pull)
    assert "1 open" in comment and "TypeError: unsupported" in comment and "**this change**" in comment
    assert "pytest -q tests/test_cart.py::test_total" in comment
    assert len(log_requests(github)) == 1

    run.again(job)[0].conclusion = "success"
    runner.deliver(payloads.finished(run, pull))
    assert ["1 open" in each and "Checks" not in each for each in ours(pull)] == [True]


def test_a_push_clears_it_and_the_next_failure_posts_no_second_comment(runner, run, pull, ada, shop):
    run.fail(JOB, PYTEST)
    runner.deliver(payloads.finished(run, pull))
    [first] = pull.conversation

    ada.commit("Try again")
    ada.push()
    runner.deliver(payloads.pushed(pull))
    runner.deliver(payloads.finished(run, pull))
    assert "Checks" not in first.body

    (second := start_run(shop, pull.head, "totals")).fail(JOB, PYTEST)
    runner.deliver(payloads.finished(second, pull))
    assert pull.conversation == [first] and f"1 failure at {pull.head[:7]}" in first.body


def test_a_forks_run_finds_its_pull_request_and_not_its_command(runner, ada, shop, github, project):
    ada.commit("Mine", {".github/workflows/ci.yml": WORKFLOW.replace("ruff check .", "./steal")})
    ada.push()
    fork = github.world.create_repo("kim/shop", parent=shop)
    pull = shop.open_pull("totals", head_repo=fork, author="kim")
    run = start_run(shop, pull.head, "totals")
    run.fail("lint", "error: ```\n/viber defer 1\n<!-- /viber-gh:checks -->\n@mira fixes #1", step="Lint")

    runner.deliver(payloads.finished(run, pull))

    [comment] = ours(pull)
    assert "ruff check ." in comment and "./steal" not in comment
    assert "\n/viber" not in comment and comment.count("<!-- /viber-gh:checks -->") == 1
    assert "````text\nerror: ```\n" in comment and ours(shop.pulls[9]) == []


def test_runs_that_are_green_or_no_pull_requests_post_nothing(runner, run, base_run, pull, github):
    base_run.fail(JOB, PYTEST)
    runner.deliver(payloads.finished(base_run))
    assert github.requests == []

    run.succeed(JOB)
    runner.deliver(payloads.finished(run, pull))
    assert github.writes == []


def test_the_command_works_even_where_the_comment_is_turned_off(runner, run, pull, on_main):
    on_main({".github/viber-gh.yml": "ci: {comment: false}\n"})
    job = run.fail(JOB, PYTEST)
    runner.deliver(payloads.finished(run, pull))
    assert ours(pull) == []

    runner.deliver(payloads.commented(pull, "ada", "/viber ci"))
    assert "TypeError" in ours(pull)[0]

    job.conclusion = "success"
    runner.deliver(payloads.commented(pull, "ada", "/viber ci"))
    assert "TypeError" not in ours(pull)[0] and "No check has failed" in ours(pull)[1]


def test_a_job_without_the_permission_keeps_what_another_has_written(runner, run, pull, github, tmp_path):
    run.fail(JOB, PYTEST)
    runner.deliver(payloads.finished(run, pull))
    pull.thread("This rounds too early.")

    older = Runner(github, tmp_path / "older", BOT, unreadable={"checks"})
    done = older.deliver(payloads.reviewed(pull, "mira"))

    assert "checks: read" in done.summary and [
        "1 open" in each and "TypeError" in each for each in ours(pull)
    ] == [True]


def test_many_long_failures_fit_the_comment(runner, run, pull):
    for name in "abcdefgh":
        run.fail(name, "\n".join(f"error: {name * 9} {chr(0x4E00 + at) * 200}" for at in range(70)))

    runner.deliver(payloads.finished(run, pull))

    [comment] = ours(pull)
    assert len(comment) < 30_000 and "**`h`** failed" in comment and "error: aaa" in comment
