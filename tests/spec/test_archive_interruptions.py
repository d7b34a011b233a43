import itertools
import os
import shutil

import pytest

from tests.crashing import run_until_change
from tests.spec.conftest import files_of
from tests.spec.samples import ARCHIVE, KEY, RUN
from viber_gh.jobs.spec import archive_job


def test_a_hook_that_refuses_leaves_it_to_a_rerun(planned):
    planned.write(".git/hooks/pre-commit", "#!/bin/sh\necho not today >&2\nexit 1\n")
    (planned.root / ".git/hooks/pre-commit").chmod(0o755)
    assert "not today" in planned.run("spec", "archive", KEY, code=1).err

    (planned.root / ".git/hooks/pre-commit").unlink()
    planned.run("spec", "archive")

    assert (planned.git("status", "-s"), planned.git("log", "--format=%s").count("archive")) == ("", 1)
    assert planned.read(f"{ARCHIVE}/outcome.md").count("## Trail") == 1


def test_a_half_made_archive_never_replaces_a_run_that_changed_since(planned):
    planned.write(".git/hooks/pre-commit", "#!/bin/sh\nexit 1\n")
    (planned.root / ".git/hooks/pre-commit").chmod(0o755)
    planned.run("spec", "archive", KEY, code=1)
    (planned.root / ".git/hooks/pre-commit").unlink()
    assert "Complete that first" in planned.run("spec", "archive", "export", code=1).err
    planned.git("reset", "-q")
    planned.git("checkout", ".")
    planned.write(f"{RUN}/spec.md", "# Second thoughts\n")

    assert "has been changed since" in planned.run("spec", "archive", KEY, code=1).err
    shutil.rmtree(planned.root / ARCHIVE)
    planned.run("spec", "archive", KEY)
    assert planned.read(f"{ARCHIVE}/spec.md") == "# Second thoughts\n"


def archive_until(developer, last_step):
    root = str(developer.root)

    def is_change(event, arguments):
        writes_git = event == "subprocess.Popen" and {"update-index", "commit"} & set(arguments[1])
        writes_file = event in ("os.rename", "os.remove", "os.rmdir") and str(arguments[0]).startswith(root)
        return writes_git or (writes_file and os.path.lexists(arguments[0]))

    assert archive_job, "It is imported once, and not in each fork."
    return run_until_change(developer, ["spec", "archive", KEY], is_change, last_step)


@pytest.mark.slow
def test_killed_at_any_step_a_rerun_ends_in_the_same_state(planned):
    planned.write(f"{RUN}/work/idea.md", "An idea.\n")
    planned.write(".temp/viber/.gitignore", "*\n")
    start, ends = planned.root, []
    for step in itertools.count(1):
        planned.root = shutil.copytree(start, start.with_name(f"killed-{step}"))
        code = archive_until(planned, step)
        assert code == 0 or (code, archive_until(planned, None)) == (9, 0)
        history = planned.git("log", "--format=%T %s")
        ends.append((files_of(planned), history, planned.git("status", "-s")))
        if code == 0:
            break
    assert len(ends) > 25
    assert [step for step, end in enumerate(ends, 1) if end != ends[-1]] == []


def test_a_damaged_journal_is_named_and_nothing_moves(planned):
    planned.write(".git/viber-gh-archive.json", '{"move": ')

    assert "viber-gh-archive.json is damaged" in planned.run("spec", "archive", KEY, code=2).err
    assert planned.git("status", "-s") == ""
