from tests.spec.conftest import files_of
from tests.spec.samples import (
    ARCHIVE,
    KEY,
    RUN,
    new_run,
    old_run,
)


def test_check_reports_what_archive_refuses_and_an_archive_is_never_overwritten(planned):
    planned.commit("Clash", {f"{ARCHIVE}/spec.md": "# Mine\n"})
    before = files_of(planned)

    for command in ("check", "archive"):
        run = planned.run("spec", command, KEY, code=1)
        assert f"{ARCHIVE} exists already" in run.out + run.err
    assert files_of(planned) == before


def test_the_gate_fails_only_a_finished_run_that_the_branch_changes(dev):
    dev.commit("Old", new_run())
    dev.git("switch", "-qc", "work")
    dev.commit("Half", old_run(done="T1"))
    gate = ("spec", "check", "--require-archived", "--base", "main")

    dev.run(*gate)
    dev.commit("All", old_run())
    assert f"{RUN}/plan.md:1: error: The run is finished" in dev.run(*gate, code=1).out
    assert "2 warnings" in dev.run("spec", "check").out


def test_list_reports_a_broken_config_and_json_is_the_reason_for_not_asking(planned):
    refusal = planned.run("plan", "delete", f"{RUN}/plan.md", "--json", code=2).json
    assert refusal["error"] == "Nothing was deleted, because --json asks no questions."

    planned.write(".github/viber-gh.yml", "specs:\n  run: docs/open\n")
    assert "Did you mean `specs.runs`?" in planned.run("spec", "list", code=2).err
