import shutil

import pytest

from tests.checklists.samples import CHANGE, FEATURE, KIRO, OPENSPEC, SPEC_KIT, finished
from tests.plan_steps.conftest import committed

ARCHIVED = "openspec/changes/archive/2026-01-02-add-wishes"
MAIN_SPEC = "openspec/specs/wishes/spec.md"
FAKE = f"""#!/bin/sh
test "$*" = "archive add-wishes --yes" || exit 9
test -n "$ABORT" && echo "Aborted. No files were changed." && exit 0
mkdir -p openspec/specs/wishes openspec/changes/archive
cat {CHANGE}/specs/wishes/spec.md >>{MAIN_SPEC}
mv {CHANGE} {ARCHIVED}
"""


def write_program(dev, path, text):
    dev.write(path, text)
    (dev.root / path).chmod(0o755)


@pytest.fixture
def with_openspec(dev):
    write_program(dev, "../programs/openspec", FAKE)
    dev.environment["PATH"] = f"{dev.root.parent / 'programs'}:{dev.environment['PATH']}"
    return dev


def test_list_and_check_know_their_folders_and_only_openspec_is_due_for_archiving(dev):
    waiting = {"openspec/changes/later/proposal.md": "## Why\n", f"{ARCHIVED}-too/tasks.md": "- [x] 1.1 A\n"}
    dev.commit("Specs", finished(SPEC_KIT | OPENSPEC) | KIRO | waiting | {"specs/api/spec.yml": ""})

    runs = dev.run("spec", "list", "--json").json["runs"]
    assert [(each["tool"], each["state"], each["done"]) for each in runs] == [
        ("OpenSpec", "archived", 1),
        ("spec-kit", "finished", 4),
        ("OpenSpec", "finished", 2),
        ("OpenSpec", "open", 0),
        ("Kiro", "open", 0),
    ]
    findings = dev.run("spec", "check", "--require-archived", "--json", code=1).json["findings"]
    assert [(each["file"], each["level"]) for each in findings] == [
        (f"{CHANGE}/tasks.md", "error"),
        ("openspec/changes/later/proposal.md", "warning"),
    ]
    assert "spec-kit has no archive" in dev.run("spec", "archive", FEATURE, "--force", code=2).err
    assert dev.git("status", "--porcelain") == ""


def test_a_change_is_archived_by_openspec_in_a_commit_of_its_own(with_openspec):
    dev = with_openspec
    dev.commit("Change", OPENSPEC)
    assert "1.2 is not done" in dev.run("spec", "archive", code=1).err
    dev.commit("Finish", finished(OPENSPEC))
    dev.write("openspec/project.md", "Mine\n")
    dev.git("add", ".")
    assert dev.run("spec", "archive", "--dry-run", "--json").json["merged"] == [MAIN_SPEC]
    assert "by an event" in dev.run("spec", "archive", env={"GITHUB_EVENT_NAME": "push"}, code=2).err
    assert "Aborted" in dev.run("spec", "archive", env={"ABORT": "1"}, code=1).err

    out = dev.run("spec", "archive", "wishes").out

    assert ARCHIVED in out and "outcome.md" not in out
    assert set(committed(dev)) == {
        MAIN_SPEC,
        *OPENSPEC,
        *(each.replace(CHANGE, ARCHIVED) for each in OPENSPEC),
    }
    assert dev.git("status", "--porcelain") == "A  openspec/project.md"
    assert "archived already" in dev.run("spec", "archive", "wishes").out


def test_after_a_refused_commit_it_commits_without_merging_twice(with_openspec):
    dev = with_openspec
    dev.commit("Change", OPENSPEC)
    dev.write(MAIN_SPEC, "Mine\n")
    assert "has uncommitted changes" in dev.run("spec", "archive", "--force", code=1).err
    dev.commit("Mine", {MAIN_SPEC: "Mine\n"})
    write_program(dev, ".git/hooks/pre-commit", "#!/bin/sh\nexit 1\n")
    assert "not committed" in dev.run("spec", "archive", "--force", code=1).err
    (dev.root / ".git/hooks/pre-commit").unlink()

    dev.run("spec", "archive")

    assert dev.git("show", f"HEAD:{MAIN_SPEC}").count("Saved wishes") == 1
    assert dev.git("status", "--porcelain") == ""


def test_without_openspec_nothing_is_moved(dev, tmp_path):
    dev.commit("Change", finished(OPENSPEC))
    (tmp_path / "only-git").mkdir()
    (tmp_path / "only-git/git").symlink_to(shutil.which("git"))

    failure = dev.run("spec", "archive", env={"PATH": str(tmp_path / "only-git")}, code=1)

    assert "npm install -g @fission-ai/openspec" in failure.err
    assert dev.git("status", "--porcelain") == ""


def test_a_pull_request_is_described_from_the_change_whose_tasks_it_ticks(dev):
    dev.commit("Change", OPENSPEC)

    out = dev.run("pr-create", "--dry-run").out

    for part in ("Add wishes", "People forget what they wanted.", "1.2: Save a wish (open)"):
        assert part in out
