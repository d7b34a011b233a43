import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tests.action.tools import PROJECT, download_wheels, program, require
from viber_gh.events.table import EVENTS

USES = "acme/viber-gh@" + "5a" * 20
WORKFLOW = ".github/workflows/viber-gh.yml"
HISTORY = ".github/workflows/viber-gh-history.yml"
RELAY = ".github/workflows/viber-gh-relay.yml"
EVERYTHING_ON = (
    "specs:\n  require-archived: true\n"
    "e2e:\n  launch: make\n  lang: ts\nfeedback:\n  status: true\nmodels:\n  default:\n    model: small\n"
)
VERIFY = ".github/workflows/viber-gh-verify.yml"
ISOLATED = ["unshare", "--net", "--map-root-user"]


def load(text):
    return yaml.load(text, yaml.BaseLoader)


def assert_linters_pass(root, *more):
    path = f"{program('shellcheck').parent}{os.pathsep}{os.environ['PATH']}"
    for command in (
        [program("actionlint")],
        [Path(sys.executable).with_name("zizmor"), "--offline", "--strict-collection", ".github", *more],
    ):
        run = subprocess.run(
            command, cwd=root, env=os.environ | {"PATH": path}, capture_output=True, text=True
        )
        assert run.returncode == 0, run.stdout + run.stderr


def test_the_linters_pass_our_workflows_action_and_scripts():
    assert_linters_pass(PROJECT, "action.yml")
    assert (
        subprocess.run(
            [program("shellcheck"), "--shell=bash", "-x", *PROJECT.glob("scripts/*")], cwd=PROJECT
        ).returncode
        == 0
    )


@pytest.mark.parametrize(
    ("config", "uses"), [("", USES), (EVERYTHING_ON, USES), (EVERYTHING_ON, "./tools/gh")]
)
def test_the_linters_pass_what_setup_writes(ada, config, uses):
    ada.write(".github/viber-gh.yml", config)
    for name in ("package-lock.json", "uv.lock" if config else "requirements.txt"):
        ada.write(name, "")
    ada.run("setup", "--verify", "--uses", uses)

    assert_linters_pass(ada.root)


def test_the_workflow_hears_what_the_table_handles_and_drops_no_command(ada):
    ada.write(".github/viber-gh.yml", EVERYTHING_ON)
    ada.run("setup", "--uses", USES, "--jobs", "triage,feedback,checks,archive,e2e")
    workflow = load(ada.read(WORKFLOW))

    handled = {}
    for name, action in (each.split(".") for each in EVENTS):
        handled.setdefault(name, set()).add(action)
    # Three are for the App alone, and the last is the user's choice.
    for name in ("pull_request_review_thread", "check_run", "check_suite", "pull_request_target"):
        del handled[name]
    # These only give outputs, for workflows of the user's own.
    handled["issues"] -= {"reopened", "labeled"}
    assert {name: set(trigger["types"]) for name, trigger in workflow["on"].items()} == handled
    assert "concurrency" not in workflow and "concurrency:" not in ada.read(RELAY)
    assert [name for name, job in workflow["jobs"].items() if "concurrency" in job] == ["feedback"]
    # Only a later push may cancel a run, since the commit that it marks is then no longer the head.
    assert workflow["jobs"]["feedback"]["concurrency"]["group"].endswith(
        "${{ github.event.action == 'synchronize' && github.event.pull_request.number || github.run_id }}"
    )


def test_checks_that_may_be_required_run_in_a_merge_queue_and_no_event_skips_the_gate(ada):
    ada.write(".github/viber-gh.yml", EVERYTHING_ON)
    ada.run("setup", "--uses", USES)
    main, e2e, gate = (
        load(ada.read(WORKFLOW.replace(".yml", f"{each}.yml"))) for each in ("", "-e2e", "-specs")
    )

    assert main["jobs"]["feedback"]["if"].startswith("github.event.merge_group ||")
    assert list(e2e["on"]) == list(gate["on"]) == ["pull_request", "merge_group"]
    assert "if" not in gate["jobs"]["specs"]
    (ada.root / WORKFLOW.replace(".yml", "-specs.yml")).unlink()
    assert "no workflow has the Specs check" in ada.run("doctor", code=1).out


def test_the_scheduled_job_only_reads_has_no_secret_and_installs_what_triage_does(ada):
    ada.write(".github/viber-gh.yml", EVERYTHING_ON)
    ada.run("setup", "--uses", USES)
    history, triage = load(ada.read(HISTORY)), load(ada.read(WORKFLOW))["jobs"]["triage"]

    minute, _, *days = history["on"]["schedule"][0]["cron"].split()
    assert (minute != "0", days, list(history["on"])) == (True, ["*"] * 3, ["schedule", "workflow_dispatch"])
    [job] = history["jobs"].values()
    assert job["permissions"] == dict.fromkeys(["contents", "issues", "pull-requests"], "read")
    assert job["steps"] == [{"uses": USES, "with": triage["steps"][0]["with"]}]
    assert triage["permissions"]["pull-requests"] == "read"


def test_no_expression_reaches_a_shell_line():
    steps = load((PROJECT / "action.yml").read_text())["runs"]["steps"]

    assert ["${{" in step["run"] for step in steps if "run" in step] == [False] * 6


def test_our_own_workflow_and_the_manuals_are_what_setup_writes(ada):
    shutil.copytree(PROJECT / ".github", ada.root / ".github")
    assert [each["status"] for each in ada.run("setup", "--json").json["files"][:2]] == ["up to date"] * 2

    shutil.rmtree(ada.root / ".github")
    ada.write(".github/workflows/ci.yml", "name: CI\non: pull_request\n")
    ada.run("setup", "--uses", "OWNER/viber-gh@COMMIT", "--jobs", "triage,feedback,checks,archive")
    page = (PROJECT / "docs/action.md").read_text(encoding="utf-8")
    manual = re.search(r"```yaml\n(name: viber-gh\n.*?)```", page, re.DOTALL)
    assert load(manual[1]) == load(ada.read(WORKFLOW))
    manual = re.search(r"```yaml\n(name: Issue history for viber-gh\n.*?)```", page, re.DOTALL)
    assert load(manual[1]) == load(ada.read(HISTORY))


def test_the_actions_locks_have_the_versions_that_are_tested():
    def pins(name):
        return set(re.findall(r"^[\w.-]+==\S+", (PROJECT / name).read_text(), re.MULTILINE))

    assert set() < pins("locks/action.txt") < pins("locks/action-llm.txt") < pins("requirements-dev.txt")
    assert pins("locks/action.txt") < pins("locks/action-e2e.txt") < pins("requirements-dev.txt")


@pytest.mark.slow
def test_under_act(tmp_path):
    """act calls out when it starts, so it and the stand-in run where there is only loopback."""
    program("act")
    can_isolate = shutil.which("unshare") and subprocess.run([*ISOLATED, "true"]).returncode == 0
    require(can_isolate, "This system does not allow a network namespace.")
    download_wheels()

    options = ["-q", "-p", "no:cacheprovider", "--basetemp", tmp_path / "act"]
    command = [*ISOLATED, sys.executable, "-m", "pytest", *options, "tests/action/under_act.py"]
    run = subprocess.run(command, cwd=PROJECT, capture_output=True, text=True)

    assert run.returncode == 0, run.stdout + run.stderr
