import pytest

from tests.action.test_workflows import VERIFY, load
from tests.setup.test_setup import USES, WORKFLOW


def test_the_job_that_runs_the_code_can_only_read_and_the_other_has_no_code(ada):
    ada.run("setup", "--verify", "--uses", USES)
    tests, comment = load(ada.read(VERIFY))["jobs"].values()

    assert tests["permissions"] == {"contents": "read"} and "secrets." not in ada.read(VERIFY)
    assert tests["steps"][0]["with"]["ref"] == "${{ github.event.pull_request.head.sha }}"
    assert [step["uses"] for step in comment["steps"]] == [USES]
    assert load(ada.read(WORKFLOW))["on"]["workflow_run"]["workflows"] == ["viber-gh verify"]


@pytest.mark.parametrize(
    ("file", "command"),
    [
        ("package-lock.json", "npm ci"),
        ("uv.lock", "uv sync"),
        ("requirements-dev.txt", "-r requirements-dev"),
    ],
)
def test_a_later_setup_upgrades_it_with_the_install_that_the_files_call_for(ada, file, command):
    ada.run("setup", "--verify", "--uses", USES)
    assert "run:" not in ada.read(VERIFY)
    ada.write(file, "")

    statuses = {each["path"]: each["status"] for each in ada.run("setup", "--json").json["files"]}

    assert (statuses[WORKFLOW], statuses[VERIFY]) == ("up to date", "upgraded")
    assert command in ada.read(VERIFY)


def test_doctor_accepts_it_and_names_a_mistake_in_it(ada):
    def workflows():
        checks = ada.run("doctor", "--json", code=None).json["checks"]
        return [(each["status"], each["detail"]) for each in checks if each["name"] == "workflows"]

    ada.run("setup", "--uses", USES)
    assert not (ada.root / VERIFY).exists()
    before = workflows()
    ada.run("setup", "--verify")
    assert workflows() == before

    ada.write(VERIFY, ada.read(VERIFY) + "[")
    assert any(detail.startswith(VERIFY) for status, detail in workflows() if status == "problem")
