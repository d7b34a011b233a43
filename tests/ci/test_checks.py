"""`viber-gh ci` against the stand-in: what is reported, what is left out, and the exit codes."""

from tests.ci.conftest import JOB, OTHER_TEST, PYTEST, failures, log_requests
from tests.standin.actions import STAMP, job_log, start_run
from tests.standin.server import BAD_GATEWAY, HANG_UP


def test_a_failure_has_its_lines_tests_places_command_and_link(ada, run, github):
    job = run.fail(JOB, PYTEST, "pip install -e .")

    [failure] = failures(ada)

    assert (failure["check"], failure["step"]) == (JOB, "Test")
    assert "E   TypeError: unsupported operand" in failure["excerpt"]
    assert "PASSED" not in failure["excerpt"] and "2026-" not in failure["excerpt"]
    assert failure["tests"] == ["tests/test_cart.py::test_total"]
    assert failure["files"] == [
        {"path": "tests/test_cart.py", "line": 5, "touched": False},
        {"path": "shop/cart.py", "line": 3, "touched": True},
    ]
    assert (failure["command"], failure["command_from"]) == (
        "pytest -q tests/test_cart.py::test_total",
        "workflow",
    )
    link, line = failure["url"].rsplit(":", 1)
    step = job.log[job.log.index("##[group]Run pip") :].split("\n")
    assert link == f"{job.url}#step:3" and "test_total" in step[int(line) - 1]
    assert [each.authorization for each in github.requests if "/storage/" in each.path] == [""]


def test_without_a_clone_the_same_is_read_from_github(ada, run, someone):
    run.fail(JOB, PYTEST)

    assert failures(someone("mira"), "9", "-R", "acme/shop") == failures(ada)


def test_a_matrix_is_one_failure_and_what_follows_from_it_is_left_out(ada, run, shop):
    shop.required_checks = {"protection": ["lint"]}
    for minor in range(20):
        run.fail(f"test (3.{minor})", PYTEST.replace("0.31s", f"{minor}.5s"))
    run.job("test (pypy)", "cancelled")
    run.fail("lint", "shop/cart.py:8:12: F821 Undefined name `RATES`\nFound 1 error.", step="Lint")
    run.fail("all-green", "Some of the required jobs failed.", "exit 1", minute=2)

    result = ada.run("ci", "--json", code=1).json

    assert [(each["check"], len(each["same_in"])) for each in result["failures"]] == [
        ("lint", 0),
        ("test (3.0)", 19),
    ]
    assert result["failures"][0]["command"] == "ruff check ."
    assert result["left_out"] == ["all-green", "test (pypy)"]


def test_jobs_of_a_matrix_that_fail_differently_stay_apart(ada, run):
    run.fail(JOB, PYTEST)
    run.fail("test (3.12)", OTHER_TEST)

    first, second = failures(ada)

    assert second["tests"] == ["tests/test_cart.py::test_empty"] and first["key"] != second["key"]


def test_a_later_job_with_a_failure_of_its_own_is_kept(ada, run):
    run.fail(JOB, PYTEST)
    run.fail("lint", "error: the jobs table has no index", step="Lint", minute=2)

    assert [each["check"] for each in failures(ada)] == ["lint", JOB]


def test_a_job_that_runs_after_a_failure_is_kept_if_it_has_its_own_error(ada, run):
    run.fail(JOB, PYTEST)
    run.fail("all-green", "Segmentation fault", minute=2)
    lost = [(".github", 0, "The job was not acquired by Runner of type hosted")]
    run.job("not in the workflow", "failure", annotations=lost, minute=2)

    assert [each["check"] for each in failures(ada)] == ["all-green", "not in the workflow", JOB]


def test_the_same_error_in_two_files_of_one_name_is_two_failures(ada, run):
    run.commit = ada.commit("Two packages", {"a/index.ts": "", "b/index.ts": ""})
    ada.push()
    for name in "ab":
        run.fail(name, f"{name}/index.ts:1:1: error: no such type")

    assert [each["check"] for each in failures(ada)] == ["a", "b"]


def test_a_step_that_was_allowed_to_fail_is_not_the_failure(ada, run):
    allowed = job_log("lint", "pytest", PYTEST).partition(f"{STAMP} Post job")[0]
    own = job_log("lint", "ruff check .", "error: bad config\n  unknown key\n  see the manual")
    run.job("lint", "failure", allowed + own, step="Lint")
    passed_on = job_log("all-green", "exit 1", "Error: the tests failed")
    run.job("all-green", "failure", allowed + passed_on, step="Run exit 1")

    gate, lint = failures(ada)

    assert (lint["tests"], lint["files"], lint["cause"]) == ([], [], "unknown")
    assert (gate["tests"], gate["command"]) == (["tests/test_cart.py::test_total"], None)


def test_a_run_that_fails_without_a_failed_job_is_a_failure(ada, run, monkeypatch):
    run.succeed("lint")
    monkeypatch.setattr(type(run), "conclusion", "failure")

    assert [each["check"] for each in failures(ada)] == ["CI"]


def test_a_superseded_run_is_left_out(ada, run, shop, pull, github):
    run.fail(JOB, PYTEST)
    run.job("test (${{ matrix.python }})", "cancelled")
    start_run(shop, pull.head, "totals").succeed(JOB)

    assert "1 check passed." in ada.run("ci").out
    assert log_requests(github) == []


def test_checks_without_a_result_are_named_and_pending(ada, run, shop, pull, github):
    shop.required_checks = {"protection": ["e2e"], "ruleset": ["sign-off", JOB]}
    run.job(JOB, None)
    run.job("deploy", None, status="waiting")
    start_run(shop, pull.head, "totals", workflow="Docs", path="docs.yml", without_jobs="action_required")

    out = ada.run("ci", code=8).out

    assert f"Running: {JOB} (required)" in out
    assert "Never started: e2e (required), sign-off (required)" in out
    assert "Waiting for approval: deploy, Docs" in out
    assert log_requests(github) == []


def test_no_checks_are_an_error_and_a_cancelled_one_is_not_called_passed(ada, shop, pull):
    assert "No check has reported" in ada.run("ci", code=1).out

    start_run(shop, pull.head, "totals").job(JOB, "cancelled")
    assert ada.run("ci", "--json").json["state"] == "cancelled"


def test_a_workflow_that_could_not_start_is_a_failure(ada, run):
    [failure] = failures(ada)

    assert (failure["check"], failure["url"], failure["cause"]) == ("CI", run.url, "unknown")


def test_an_expired_log_leaves_the_annotations(ada, run):
    run.job(JOB, "failure", annotations=[("shop/cart.py", 8, "Undefined name RATES")])

    [failure] = failures(ada)

    assert "expired" in failure["note"] and "shop/cart.py:8: Undefined name RATES" in failure["excerpt"]
    assert failure["files"] == [{"path": "shop/cart.py", "line": 8, "touched": True}]


def test_a_log_server_that_fails_is_tried_again_and_then_named(ada, run, github):
    run.fail(JOB, PYTEST)
    answers = [BAD_GATEWAY]
    github.fault = lambda request, serve: (
        answers.pop() if "/storage/" in request.path and answers else serve()
    )
    assert "TypeError" in failures(ada)[0]["excerpt"]

    github.fault = lambda request, serve: HANG_UP if "/storage/" in request.path else serve()
    assert "Its log could not be read." in failures(ada)[0]["note"]


def test_other_services_give_their_summary_and_link(ada, shop, pull):
    link = "https://ci.example.test/7"
    output = {"title": "Coverage fell", "summary": "62% of the diff is covered."}
    facts = {"id": 1, "head_sha": pull.head, "conclusion": "failure", "html_url": link, "output": output}
    shop.check_runs.append(facts | {"name": "coverage"})
    for context in ("jenkins", "viber-gh/feedback"):
        shop.statuses.append(
            {
                "sha": pull.head,
                "context": context,
                "state": "error",
                "description": "Broke",
                "target_url": link,
            }
        )

    assert [(each["check"], each["excerpt"], each["url"]) for each in failures(ada)] == [
        ("coverage", "Coverage fell\n62% of the diff is covered.", link),
        ("jenkins", "Broke", link),
    ]


def test_a_branch_without_a_pull_request(ada, shop, project):
    ada.git("switch", "-q", "-c", "later")
    assert "has no branch later" in ada.run("ci", code=2).err

    head = ada.commit("More", {"shop/tax.py": "pass\n"})
    ada.push()
    start_run(shop, head, "later", "push").fail(JOB, PYTEST)
    ada.commit("Not pushed")
    out = ada.run("ci", code=1).out

    assert f"acme/shop@later at {head[:7]}" in out and "shop/cart.py:3 (changed)" in out
    assert "not pushed" in out


def test_watching_reports_the_first_failure_while_others_still_run(ada, run, github):
    failing, _ = run.fail(JOB, PYTEST), run.job("lint", None)
    failing.conclusion, looks = None, []

    def end_on_the_third_look(request, serve):
        looks.extend([1] if "query Checks" in (request.body or {}).get("query", "") else [])
        failing.conclusion = "failure" if len(looks) >= 3 else None
        return serve()

    github.fault = end_on_the_third_look
    done = ada.run("ci", "--watch", "--interval", "0.01", code=1)

    assert (len(looks), done.err.count("Waiting for")) == (3, 1)
    assert "TypeError" in done.out and "Running: lint" in done.out


def test_watching_does_not_wait_for_ever_on_a_check_that_never_starts(ada, run, shop):
    shop.required_checks = {"ruleset": ["e2e"]}
    run.succeed(JOB)

    assert "Never started: e2e" in ada.run("ci", "--watch", "-i", "0.01", code=8).out


def test_a_token_that_may_not_read_checks_is_told_what_it_needs(run, someone):
    kim = someone("kim", unreadable={"checks"})

    assert "`checks: read`" in kim.run("ci", "9", "-R", "acme/shop", code=1).err


def test_our_own_green_checks_do_not_make_a_commit_pass(ada, shop, pull):
    output = {"title": "Nothing to report", "summary": ""}
    facts = {"head_sha": pull.head, "conclusion": "success", "html_url": "", "output": output}
    for number, name in enumerate(("viber-gh / Review feedback", "viber-gh / Specs and forms"), 1):
        shop.check_runs.append(facts | {"id": number, "name": name})

    result = ada.run("ci", "--json", code=1).json

    assert (result["state"], result["passed"]) == ("none", 0)
