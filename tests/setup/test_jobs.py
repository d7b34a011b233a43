"""The choice of jobs: what it writes, how it is remembered, and what the Action then does."""

import threading

import pytest

from tests.action.test_workflows import VERIFY, assert_linters_pass, load
from tests.events.conftest import BOT, Runner, ours
from tests.released.stored import restore
from tests.setup.test_setup import CONFIG, HISTORY, RELAY, USES, WORKFLOW, edit, setup
from tests.standin import payloads
from tests.standin.rest import refusal
from viber_gh.config.loading import parse

FORMS = ".github/ISSUE_TEMPLATE"


def triages_on_open(developer):
    return parse(developer.read(CONFIG), CONFIG).triage.on_open


def jobs_after(developer, *arguments):
    return developer.run("setup", "--json", *arguments).json["jobs"]


def test_the_usual_jobs_triage_new_issues_and_cannot_push_where_there_is_no_spec(ada):
    run = ada.run("setup", "--uses", USES, "--json")

    assert (run.json["jobs"], triages_on_open(ada)) == (["triage", "feedback", "checks"], True)
    assert "contents: write" not in ada.read(WORKFLOW) + ada.read(RELAY)
    assert "create and approve" not in str(run.json["settings"]) and "Issues must" in str(
        run.json["settings"]
    )

    ada.write("docs/_specs/cart/plan.md", "")
    assert "--jobs triage,feedback,checks,archive" in ada.run("setup").err
    (ada.root / WORKFLOW).unlink()
    assert "create and approve" in ada.run("setup", "--uses", USES, "--no-preview").err


@pytest.mark.parametrize(
    ("jobs", "events", "scopes", "others"),
    [
        ("triage", ["issues"], {"issues: write"}, ["history"]),
        (
            "Feedback",
            ["pull_request", "pull_request_review", "pull_request_review_comment"],
            {"issues: write"},
            ["relay"],
        ),
        ("archive", ["pull_request"], {"contents: write", "issues: write"}, ["relay"]),
        ("e2e", [], {"actions: write", "issues: write"}, ["e2e", "relay"]),
    ],
)
def test_one_job_gets_only_its_events_and_permissions_and_doctor_agrees(ada, jobs, events, scopes, others):
    ada.write(".github/workflows/ci.yml", "on: push\njobs: {}\n")
    files = setup(ada, "--uses", USES, "--jobs", jobs)
    workflow = load(ada.read(WORKFLOW))

    assert sorted(workflow["on"]) == sorted([*events, "issue_comment"])
    granted = {": ".join(each) for job in workflow["jobs"].values() for each in job["permissions"].items()}
    assert granted - {"contents: read", "pull-requests: read", "pull-requests: write"} == scopes
    assert set(files) == {WORKFLOW, CONFIG, *(WORKFLOW.replace(".yml", f"-{each}.yml") for each in others)}
    assert triages_on_open(ada) == (jobs == "triage")
    assert set(setup(ada).values()) == {"up to date"}

    ada.commit("Set up")
    ada.git("branch", "-f", "main")
    ada.git("switch", "-q", "main")
    ada.push()
    checks = ada.run("doctor", "--json", code=None).json["checks"]
    found = [each for each in checks if each["name"] == "workflows" and "admin" not in each["detail"]]
    assert {each["status"] for each in found} == {"ok"}
    (ada.root / ".github/workflows/ci.yml").unlink()
    assert_linters_pass(ada.root)


def test_dropping_a_job_removes_its_workflow_unless_that_was_edited(ada):
    assert jobs_after(ada, "--uses", USES, "--jobs", "triage,checks", "--jobs", "verify, e2e") == [
        *("triage", "feedback", "checks", "verify", "e2e")
    ]
    edit(ada, "ubuntu-latest", "ours", VERIFY)

    run = ada.run("setup", "--jobs", "checks", "--json")

    removed = [each["path"] for each in run.json["files"] if each["status"] == "removed"]
    assert removed == [HISTORY, WORKFLOW.replace(".yml", "-e2e.yml")] and not (ada.root / HISTORY).exists()
    assert run.json["jobs"] == ["feedback", "checks", "verify"] and "`verify` stays on" in run.err
    (ada.root / VERIFY).unlink()
    assert jobs_after(ada) == ["feedback", "checks"]


def test_an_earlier_set_up_keeps_its_jobs_and_triages_only_once_that_is_chosen(ada, github):
    restore("setup", ada, github)
    github.requests.clear()

    run = ada.run("setup", "--yes")
    assert "triage, feedback, checks, archive, e2e" in run.out and "as new as this viber-gh" in run.err
    assert (triages_on_open(ada), github.requests) == (False, [])
    (ada.root / CONFIG).unlink()
    setup(ada)
    assert not triages_on_open(ada)

    setup(ada, "--jobs", "triage")
    setup(ada)
    assert triages_on_open(ada)


def test_the_owners_config_is_kept_and_the_setting_for_triage_is_named(ada):
    ada.write(CONFIG, "version: 1\n")

    assert "triage.on-open: true" in ada.run("setup", "--uses", USES, "--json").err
    assert ada.read(CONFIG) == "version: 1\n"


def test_a_command_of_a_job_that_was_not_chosen_is_told_so_and_starts_nothing(pull, github, tmp_path):
    pull.thread("This rounds too early.")
    event = payloads.commented(pull, "mira", "Please fix this.\n/viber feedback\n/viber help")

    Runner(github, tmp_path / "runner", BOT).deliver(event, env={"VIBER_GH_JOBS": "triage"})

    [answer] = ours(pull)
    assert "is not set up in this repository" in answer and "setup --jobs triage,feedback" in answer
    assert "/viber triage" in answer and "/viber defer" not in answer


def test_a_form_names_only_a_label_that_the_repository_has(ada, shop):
    shop.labels = ["Bug", "feature"]
    setup(ada, "--uses", USES, "--forms")
    assert load(ada.read(f"{FORMS}/bug_report.yml"))["labels"] == ["Bug"]
    assert "labels" not in load(ada.read(f"{FORMS}/feature_request.yml"))

    (ada.root / FORMS / "bug_report.yml").unlink()
    setup(ada, "--forms", env={"GH_TOKEN": None})
    assert "labels" not in load(ada.read(f"{FORMS}/bug_report.yml"))


def test_the_preview_scores_triage_and_drafts_a_list_and_posts_nothing(ada, shop, pull, github):
    fix = ada.commit("Fix the discount", {"shop/cart.py": ada.read("shop/cart.py") + "RATES = {}\n"})
    opened = ada.git("show", "-s", "--format=%cI", "HEAD^")
    trace = 'File "/srv/shop/cart.py", line 8, in discount'
    shop.open_issue("discount crashes", trace, state="closed", closer=fix, created_at=opened)
    pull.thread("This rounds too early.")

    out = ada.run("setup", "--uses", USES, "--yes").out

    assert out.index("a fixed one for 1 of 1") < out.index("This rounds too early.") < out.index("created:")
    assert (github.writes, ada.git("status", "--porcelain", "--ignored")) == ([], "?? .github/")


@pytest.mark.parametrize("fault", ["refused", "silent"])
def test_a_preview_that_fails_or_gets_no_answer_does_not_stop_set_up(ada, github, fault):
    ended = threading.Event()

    def answer(request, serve):
        if fault == "silent":
            ended.wait()
        return refusal(401, "Bad credentials")

    github.fault = answer
    try:
        run = ada.run("setup", "--uses", USES, env={"VIBER_GH_TIMEOUT": "0.2"})
    finally:
        ended.set()

    assert run.err.count("This preview was left out.") == 2 and (ada.root / WORKFLOW).exists()
