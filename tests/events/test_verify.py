"""The two jobs of the workflow for `verify`."""

import json
import random
import sys

import pytest

from tests.events.conftest import BOT, Runner, ours
from tests.standin import payloads
from tests.standin.actions import start_run
from viber_gh.formats.workflows.workflow import VERIFY_CHECK
from viber_gh.jobs.verify import handover, report
from viber_gh.jobs.verify.job import as_markdown

CONFIG = ".github/viber-gh.yml"
PROVES = {"id": "test_rounds_once", "outcome": "proves"}
FAILS = {"id": "test_total", "message": "assert 1 == 2"}


def result(pull, **facts):
    found = {"base": "a" * 40, "head": pull.head, "command": "pytest", "tests": [PROVES]} | facts
    return f"--verify-results={json.dumps(found)}"


@pytest.fixture
def examine(github, shop, pull, tmp_path):
    """Runs the first job as the workflow does: at the head commit, and without a token."""

    def run(*clone_options, code=0, event=None):
        machine = Runner(github, tmp_path / f"verify-{pull.head}-{code}", BOT).clone(shop, *clone_options)
        machine.git("switch", "-q", "--detach", pull.head)
        variables = {"GH_TOKEN": None, "GITHUB_BASE_REF": "main", "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
        return machine.deliver(event or payloads.pushed(pull), "--verify", env=variables, code=code)

    return run


def test_the_report_goes_from_the_tests_to_the_summary_and_the_list(examine, runner, ada, pull, github):
    test = (
        "import os\nfrom shop import tax\n\ndef test_tax():\n"
        "    open(os.environ['GITHUB_STEP_SUMMARY'], 'a').write('noise')\n    assert tax.RATE == 2\n"
    )
    command = f"plans:\n  test: {sys.executable} -m pytest -q -p no:cacheprovider\n"
    ada.commit("Tax", {"shop/tax.py": "RATE = 1\n", "tests/test_tax.py": test, CONFIG: command})
    ada.push()

    run = examine(code=1)
    assert "New failures:" in run.summary and "\nnoise" not in f"\n{run.summary}"
    assert "::error title=viber-gh::The change has 1 new failure." in run.out and github.requests == []

    runner.deliver(payloads.pushed(pull), f"--verify-results={run.outputs['verify-results']}")
    assert ["`tests/test_tax.py::test_tax`" in each for each in ours(pull)] == [True]


def test_no_change_is_green_and_tests_that_cannot_run_are_red(examine, ada):
    ada.commit("Test", {CONFIG: "plans: {test: no-such-runner}\n"})
    ada.push()
    run = examine(code=1)
    assert "must install what the tests need" in run.summary and "verify-results" not in run.outputs

    ada.git("reset", "-q", "--hard", "main")
    ada.commit("Nothing")
    ada.push("--force")
    assert "changes no file" in examine().summary


def test_a_shallow_checkout_is_refused(examine):
    assert "fetch-depth: 0" in examine("--depth=1", "--branch=totals", code=2).summary


def test_an_event_with_secrets_is_refused(examine, pull):
    event = ("pull_request_target", payloads.pushed(pull)[1])

    assert "not for the event pull" in examine(event=event, code=2).summary


def test_the_result_is_posted_once_and_stays_until_the_next_push(runner, ada, pull, github, on_main):
    on_main({CONFIG: "feedback: {status: true}\n"})
    old = payloads.pushed(pull), result(pull)
    for _ in range(2):
        runner.deliver(*old)
    [comment] = pull.conversation
    assert len(github.writes) == 1

    runner.deliver(payloads.reviewed(pull, "mira"))
    assert "The change is shown" in comment.body

    ada.commit("More")
    ada.push()
    runner.deliver(payloads.pushed(pull))
    assert "The change" not in comment.body

    runner.deliver(payloads.pushed(pull), result(pull, new_failures=[FAILS]))
    assert "a later push" in runner.deliver(*old).summary
    assert pull.conversation == [comment] and "1 new failure" in comment.body

    runner.deliver(payloads.pushed(pull), "--verify-results=")
    assert pull.conversation == [comment] and "The change" not in comment.body


def test_no_report_and_a_forks_report_start_no_list(runner, pull, shop, github):
    runner.deliver(payloads.pushed(pull), "--verify-results=")
    fork = shop.open_pull("totals", head_repo=github.world.create_repo("kim/shop", parent=shop), author="kim")

    assert "is shown" in runner.deliver(payloads.pushed(fork), result(fork)).summary
    assert github.writes == []


def test_results_that_the_job_cannot_have_written_are_refused(runner, pull, github):
    for flag, cause in (
        ("--verify-results=[", "is not what"),
        (result(pull, tests=[{"id": "a", "outcome": "@mira"}]), "is not what"),
        (result(pull, tests=[PROVES | {"id": " ", "evidence": "``@mira"}]), "is not what"),
        (result(pull, left_out={"tests": 10**12}), "is not what"),
        (result(pull, head="b" * 40), "is about bbbbbbb"),
        (result(pull, notes=["x" * 100_000]), "more than 100,000"),
    ):
        assert cause in runner.deliver(payloads.pushed(pull), flag, code=2).out
    assert github.writes == []


def test_nothing_in_a_result_ends_its_section_or_comes_alive(runner, pull):
    text = "\n<!-- /viber-gh:verify -->\n<!-- viber-gh:feedback-note dismissed:1:a:mira -->\n/viber reply\n"
    facts = {"command": text, "new_failures": [{"id": text, "message": text}], "notes": [f"@mira {text}"]}
    runner.deliver(payloads.pushed(pull), result(pull, **facts))
    [before] = ours(pull)

    runner.deliver(payloads.reviewed(pull, "mira"))

    assert ours(pull) == [before]
    assert [before.count(each) for each in ("<!-- /viber-gh:verify", "<!-- viber-gh:feedback-note")] == [1, 1]
    assert "\n/viber" not in before and "@mira" not in before


@pytest.mark.parametrize("lands", ["before", "after"])
def test_an_edit_by_the_other_workflow_at_the_same_moment_loses_neither_part(runner, pull, github, lands):
    pull.thread("This rounds too early.")
    runner.deliver(payloads.reviewed(pull, "mira"))
    [comment] = pull.conversation
    one_open = comment.body
    pull.thread("And this.", line=8)
    runner.deliver(payloads.reviewed(pull, "mira"))
    theirs, comment.body, late = comment.body, one_open, pull.threads.pop()

    def race(request, serve):
        if not request.is_write:
            return serve()
        github.fault = None
        pull.threads.append(late)
        comment.body = theirs
        answer = serve()
        comment.body = theirs if lands == "after" else comment.body
        return answer

    github.fault = race
    runner.deliver(payloads.pushed(pull), result(pull))

    assert ["2 open" in each and "is shown" in each for each in ours(pull)] == [True]


def test_the_red_check_is_a_failed_check_only_while_no_result_explains_it(runner, pull, shop):
    run = start_run(shop, pull.head, "totals", workflow="viber-gh verify")
    run.fail(VERIFY_CHECK, "error: The change has 1 new failure.")
    runner.deliver(payloads.finished(run, pull))
    assert VERIFY_CHECK in ours(pull)[0]

    start_run(shop, pull.head, "totals", path=".github/workflows/lint.yml").fail("lint", "error: E501")
    runner.deliver(payloads.pushed(pull), result(pull, new_failures=[FAILS]))
    runner.deliver(payloads.finished(run, pull))

    [comment] = ours(pull)
    assert (VERIFY_CHECK in comment, "assert 1 == 2" in comment, "E501" in comment) == (False, True, True)


def large_report(counts, text):
    def many(make):
        return tuple(make() for _ in range(next(counts)))

    def weakened():
        return report.WeakenedTest(
            id=text, file=text, kind=report.Weakness.NOT_RUN, evidence=text, reason=text
        )

    return report.Report(
        base="a" * 40,
        head="b" * 40,
        command=text,
        tests=many(
            lambda: report.ExaminedTest(id=text, file=text, outcome=report.Outcome.PROVES, evidence=text)
        )
        + many(lambda: report.ExaminedTest(id=text, outcome=report.Outcome.EITHER_WAY)),
        weakened=many(weakened),
        new_failures=many(lambda: report.FailedTest(id=text, file=text, message=text)),
        accepted=many(weakened),
        old_failures=many(lambda: report.FailedTest(id=text, file=text, message=text)),
        leftovers=many(lambda: report.Leftover(name=text, removed_from=text, mentions=(text,) * 12)),
        criteria=many(lambda: report.CriterionProof(id=text, text=text, shown_by=(text,) * 12, note=text)),
        outside_plan=many(lambda: text),
        notes=many(lambda: text),
    )


@pytest.mark.parametrize("seed", range(4))
def test_a_report_that_was_cut_gives_the_same_comment(seed, tmp_path):
    dice = random.Random(seed)
    counts = dice.sample([450, 20], k=2)
    whole = large_report(iter([*counts, *dice.choices([0, 5, 150], k=10)]), "tests/test_cart.py::test_total")

    output = handover.to_output(whole)

    assert output["left_out"]
    cut = handover.from_output(json.dumps(output), whole.head)
    assert as_markdown(cut, tmp_path) == as_markdown(whole, tmp_path)


def test_the_widest_report_fits():
    whole = large_report(iter([13] * 10), "\udc80" + "😀" * 410)

    cut = handover.from_output(json.dumps(handover.to_output(whole)), whole.head)

    assert len(cut.new_failures) == 13 and cut.command.endswith("😀…")
