"""The shop's own CI, whose one job really runs on the commit that was pushed."""

import subprocess
import tempfile

from tests.standin.actions import start_run
from tests.standin.world import git

LINT = "ruff check --select F --output-format concise app"
WORKFLOW = f"""\
name: CI
on: [pull_request]
jobs:
  lint:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - run: pipx install ruff
      - name: Run ruff
        run: {LINT}
"""


def run_checks(pull, environment):
    """Lint the pull request's head, and record the result as a workflow run."""
    with tempfile.TemporaryDirectory() as folder:
        git(pull.repo.path, "--work-tree", folder, "restore", "--source", pull.head, "app")
        ended = subprocess.run(
            LINT.split(), cwd=folder, env=environment, capture_output=True, encoding="utf-8"
        )
    run = start_run(pull.repo, pull.head, pull.head_branch)
    record = run.fail if ended.returncode else run.succeed
    record("lint", ended.stdout + ended.stderr, LINT, step="Run ruff")
    return run
