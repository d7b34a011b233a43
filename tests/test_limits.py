"""Input past a limit is turned away without being read: each here is four times the memory allowed."""

import os
import resource
import subprocess

import pytest

from tests.spec.samples import ARCHIVE, GUIDE, RUN, old_run

MEMORY = 500_000_000
FORM = "name: Bug\ndescription: A bug\nbody:\n  - type: input\n    attributes:\n      label: Version\n"


def capped(developer, *arguments, **environment):
    return subprocess.run(
        [developer.command, *arguments],
        cwd=developer.root,
        env=developer.env(environment),
        capture_output=True,
        encoding="utf-8",
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (MEMORY, MEMORY)),
    )


@pytest.mark.parametrize(
    ("path", "command"),
    [
        ("plan.md", "plan lint plan.md"),
        ("qa.md", "e2e check qa.md"),
        ("shop.feature", "e2e check shop.feature"),
        ("cases.xlsx", "e2e list cases.xlsx"),
        ("body.md", "forms parse --text body.md"),
        ("answers.yml", "issue-create -T bug --answers answers.yml --dry-run"),
        ("trace.txt", "triage --text trace.txt"),
        ("event.json", "event"),
        (".github/viber-gh.yml", "spec list"),
        (".github/ISSUE_TEMPLATE/bug.yml", "forms lint"),
        (f"{RUN}/spec.md", f"spec archive {RUN} --offline"),
    ],
)
def test_a_huge_file_is_refused(ada, path, command):
    ada.commit("Plan", old_run() | {".github/ISSUE_TEMPLATE/bug.yml": FORM, path: "a"})
    os.truncate(ada.root / path, 4 * MEMORY)

    run = capped(ada, *command.split(), GITHUB_EVENT_NAME="issue_comment", GITHUB_EVENT_PATH=path)

    assert run.returncode != 0 and "larger than the limit" in run.stdout + run.stderr, run.stderr


def test_a_huge_page_elsewhere_does_not_stop_an_archive(ada):
    ada.commit("Plan", old_run() | {"docs/guide.md": GUIDE})
    ada.write("docs/log.md", GUIDE)
    os.truncate(ada.root / "docs/log.md", 4 * MEMORY)

    run = capped(ada, "spec", "archive", RUN, "--offline")

    assert run.returncode == 0, run.stderr
    assert ARCHIVE.removeprefix("docs/") in ada.read("docs/guide.md")
