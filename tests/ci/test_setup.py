"""What `setup` and `doctor` know of failed checks."""

import yaml

from tests.action.test_workflows import USES, assert_linters_pass

OURS = ".github/workflows/viber-gh.yml"


def test_the_workflow_follows_those_that_check_pull_requests(ada, project):
    ada.write(".github/workflows/nightly.yml", "name: Nightly\non: schedule\n")
    ada.run("setup", "--uses", "acme/viber-gh@main")
    ada.write(".github/workflows/native.yml", "name: C++ 'build'\non: pull_request\n")
    assert "does not run after `C\\+\\+ 'build'`" in ada.run("doctor", code=1).out

    ada.run("setup")

    workflow = yaml.safe_load(ada.read(OURS))
    assert workflow[True]["workflow_run"]["workflows"] == ["C\\+\\+ 'build'", "CI"]
    assert workflow["jobs"]["checks"]["permissions"]["actions"] == "read"
    ada.run("setup", "--uses", USES)
    for name in ("ci", "native", "nightly"):
        (ada.root / f".github/workflows/{name}.yml").unlink()  # These are only sketches.
    assert_linters_pass(ada.root)


def test_doctor_notes_a_token_that_cannot_read_checks(ada, github):
    assert "cannot read the checks" not in ada.run("doctor", code=None).out

    github.world.identities[ada.environment["GH_TOKEN"]].unreadable = {"checks"}

    assert "cannot read the checks" in ada.run("doctor", code=None).out
