"""Whose a failure is, and what `--rerun` does about it."""

import pytest

from tests.ci.conftest import JOB, OTHER_TEST, PYTEST, failures
from tests.standin.actions import job_log
from tests.standin.server import BAD_GATEWAY
from viber_gh.github.reads.workflows import Job
from viber_gh.jobs.ci.causes import Comparison, judge
from viber_gh.jobs.ci.failure import Symptoms
from viber_gh.jobs.ci.logs.excerpt import excerpt_of
from viber_gh.jobs.ci.logs.reader import read_log

NO_NETWORK = "Collecting click\nERROR: Could not install packages: Connection reset by peer"
LOST = [(".github", 0, "The hosted runner lost communication with the server.")]
IN_THE_TEST = "tests/test_cart.py:9: AssertionError\n" + OTHER_TEST
UNDEFINED = "shop/cart.py:8:12: error: Undefined name RATES"
OLD_ERROR = "tests/test_cart.py:1:1: error: Unsorted imports"


@pytest.mark.parametrize(
    ("here", "on_base", "cause"),
    [
        (PYTEST, None, "this change"),
        (PYTEST, "passes", "this change"),
        (IN_THE_TEST, "passes", "unknown"),
        (IN_THE_TEST, None, "unknown"),
        ("Something went wrong", "passes", "unknown"),
        (PYTEST, PYTEST.replace("0.31s", "9.2s"), "base"),
        (PYTEST, OTHER_TEST, "unknown"),
        (OLD_ERROR, OLD_ERROR.replace(":1:1", ":2:1"), "base"),
        (f"{OLD_ERROR}\n{UNDEFINED}", OLD_ERROR, "this change"),
        (NO_NETWORK, "passes", "infrastructure"),
        (f"{OTHER_TEST}\nE  ConnectionError: Connection reset by peer", None, "unknown"),
        ("curl: (56) error: localhost: Connection reset by peer", None, "unknown"),
        (f"{NO_NETWORK}\nRetrying\n{OLD_ERROR}", None, "unknown"),
    ],
    ids=lambda value: str(value).strip().split("\n")[-1][:20],
)
def test_a_cause_needs_its_evidence(ada, run, base_run, here, on_base, cause):
    run.fail(JOB, here)
    if on_base == "passes":
        base_run.succeed(JOB)
    elif on_base:
        base_run.fail(JOB, on_base)

    [failure] = failures(ada)

    assert failure["cause"] == cause, failure["evidence"]


@pytest.mark.parametrize(
    ("here", "on_base"),
    [
        ("error: Connection reset by peer, retrying\nSegmentation fault", OLD_ERROR),
        (NO_NETWORK + "\nCompiling" * 30 + "\nKilled", OLD_ERROR),
        ("Error: Service Unavailable\n1 failed, 3 passed", OLD_ERROR),
        ("##[error]The page lacks the words 'spending limit'", OLD_ERROR),
        ("format....Failed\nreformatted shop/cart.py", "format....Failed\nreformatted shop/tax.py"),
        ("--- FAIL: TestA (0.00s)\nFAIL\tshop [build failed]", "--- FAIL: TestA (0.00s)"),
    ],
    ids=lambda printed: printed[:20],
)
def test_a_likeness_alone_does_not_clear_the_author(here, on_base):
    ours, theirs = (excerpt_of(read_log([each.encode()])) for each in (here, on_base))
    job = Job(1, JOB, "failure", 1, "", "", "abc1234", "Test")
    other = Comparison(base="main", on_base=job, base_excerpt=theirs, changed=frozenset(["shop/cart.py"]))

    assert judge(Symptoms.of(ours, None), "Test", other).cause == "unknown"


def test_lines_that_a_passing_run_has_too_are_noise(ada, run, base_run):
    words = ["amber", "birch", "cedar", "dune", "elm", "fern", "gorse", "heath", "iris", "juniper"]
    noise = "".join(f"ERROR {one} cache lacks {other}\n" for one in words for other in words)
    run.fail(JOB, f"the schema is older than its migrations\nERROR gave up\n{noise}")
    assert "cache lacks" in failures(ada)[0]["excerpt"]

    base_run.succeed(JOB, noise)
    excerpt = failures(ada)[0]["excerpt"]

    assert "older than its migrations" in excerpt and "cache lacks" not in excerpt


def fail_on_the_second_attempt(run):
    [job] = run.again(run.succeed(JOB))
    job.conclusion, job.log = "failure", job_log(JOB, "pytest", PYTEST)


def test_a_job_that_passed_on_another_attempt_is_flaky_and_is_run_again_once(ada, run, github, someone):
    fail_on_the_second_attempt(run)
    mira = someone("mira", permissions={"actions"})
    rerun = ("ci", "9", "-R", "acme/shop", "--rerun")

    assert failures(ada)[0]["cause"] == "flaky"
    assert f"To run again: {JOB}" in mira.run(*rerun, code=2).err
    assert "dry run" in mira.run(*rerun, "--dry-run", code=1).out
    assert github.writes == []

    assert f"done: run again {JOB}" in mira.run(*rerun, "-y", code=8).out
    mira.run(*rerun, "-y", code=8)
    run.latest[0].conclusion, run.latest[0].log = "failure", job_log(JOB, "pytest", PYTEST)
    assert "already run again" in mira.run(*rerun, "-y", code=1).out
    assert (run.attempt, len(github.writes)) == (3, 1)


def test_a_rerun_leaves_the_authors_own_failure_alone(run, github, someone):
    run.fail("lint", UNDEFINED, step="Lint")
    run.job(JOB, "failure", annotations=LOST)
    github.fault = lambda request, serve: serve() and BAD_GATEWAY if request.is_write else serve()

    mira = someone("mira", permissions={"actions"})
    result = mira.run("ci", "9", "-R", "acme/shop", "--rerun", "-y", "--json", code=1).json

    assert [each["cause"] for each in result["failures"]] == ["this change", "infrastructure"]
    assert [(each["key"], each["status"]) for each in result["writes"]] == [(JOB, "done")]
    assert ([job.conclusion for job in run.latest], len(github.writes)) == (["failure", None], 1)


def test_a_job_that_a_rerun_only_copied_has_not_been_run_again(run, someone):
    run.job(JOB, "failure", annotations=LOST)
    [lint] = run.again(run.fail("lint", NO_NETWORK))
    mira = someone("mira", permissions={"actions"})
    rerun = ("ci", "9", "-R", "acme/shop", "--rerun", "-y")
    assert "still running" in mira.run(*rerun, code=1).out

    lint.conclusion = "success"
    mira.run(*rerun, code=8)

    assert [job.conclusion for job in run.latest] == [None, "success"]
