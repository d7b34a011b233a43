"""Runs what `setup --yes` writes, with act. test_from_the_wheel.py starts this without a network."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.action.acting import CHECKOUT, only_loopback  # noqa: F401
from tests.action.test_workflows import VERIFY, assert_linters_pass, load
from tests.action.tools import WHEELS, program
from tests.action.under_act import DISCOUNT_TEST
from tests.conftest import CART
from tests.events.conftest import BOT, CRASH, ours
from tests.setup.test_packed_copy import COPY, SCRIPT
from tests.setup.test_setup import RELAY, WORKFLOW
from tests.standin import payloads
from tests.standin.actions import start_run
from tests.standin.world import git

# The workspace starts empty, and gets only what was pushed.
CHECKOUT_STAND_IN = """\
name: checkout
description: checkout
inputs:
  ref: {description: a}
  path: {description: b, default: .}
  sparse-checkout: {description: c}
  fetch-depth: {description: d, default: "1"}
  persist-credentials: {description: e}
runs:
  using: composite
  steps:
    - shell: bash
      env:
        REF: ${{ inputs.ref }}
        FOLDER: ${{ inputs.path }}
        SPARSE: ${{ inputs.sparse-checkout }}
        DEPTH: ${{ inputs.fetch-depth }}
      run: |
        git init -q "$FOLDER"
        cd "$FOLDER"
        git remote add origin "file://$ORIGIN"
        [ -z "$SPARSE" ] || git sparse-checkout set "$SPARSE"
        if [ "$DEPTH" = 0 ]; then git fetch -q origin; git fetch -q origin "$REF"
        else git fetch -q --depth 1 origin "$REF"; fi
        git checkout -q --detach FETCH_HEAD
"""
IDLE_STAND_IN = (
    "name: idle\ndescription: idle\nruns: {using: composite, steps: [{shell: bash, run: 'true'}]}\n"
)


@pytest.fixture
def maintainer(someone, shop):
    """Mira, in her clone of the empty repository."""
    mira = someone("mira").clone(shop)
    mira.git("symbolic-ref", "HEAD", "refs/heads/main")
    return mira


@pytest.fixture
def act(github, shop, maintainer, tmp_path):
    checkout, idle, started_in = tmp_path / "checkout", tmp_path / "idle", tmp_path / "empty"
    for folder, text in (
        (checkout, CHECKOUT_STAND_IN),
        *((idle / each, IDLE_STAND_IN) for each in ("", "restore", "save")),
    ):
        folder.mkdir()
        (folder / "action.yml").write_text(text)
    # act wants to start in a clone. This one has no files.
    git(tmp_path, "init", "-q", started_in)
    git(started_in, "commit", "-q", "--allow-empty", "-m", "Nothing")
    # Like GitHub's runners, this has Python, pip and Node, but no uv.
    (programs := tmp_path / "programs").mkdir()
    (programs / "node").symlink_to(program("node"))
    path = os.pathsep.join([str(programs), str(Path(sys.executable).parent), "/usr/bin", "/bin"])
    environment = {"PATH": path, "HOME": str(tmp_path / "home"), "ACT_DISABLE_VERSION_CHECK": "1"}
    environment |= {key: os.environ[key] for key in ("LD_LIBRARY_PATH",) if key in os.environ}
    variables = {
        "GITHUB_REPOSITORY": shop.name,
        "GITHUB_API_URL": f"{github.url}/api/v3",
        "GITHUB_GRAPHQL_URL": f"{github.url}/api/graphql",
        "GITHUB_SERVER_URL": github.url,
        "VIBER_GH_WRITE_INTERVAL": 0,
        "ORIGIN": shop.path,
        "PIP_NO_INDEX": 1,
        "PIP_FIND_LINKS": WHEELS,
        "UV_OFFLINE": 1,
        "UV_FIND_LINKS": WHEELS,
    }

    def run(event, workflow, *, token_of=None, merge_commit=None):
        """Run a workflow. Its token can write only what the job `token_of` may, and else nothing."""
        name, payload = event
        payload["repository"]["default_branch"] = "main"
        (tmp_path / "event.json").write_text(json.dumps(payload))
        granted = load(maintainer.read(workflow))["jobs"][token_of]["permissions"] if token_of else {}
        scopes = frozenset(scope.replace("-", "_") for scope, level in granted.items() if level == "write")
        used = re.findall(r"uses: (actions/[\w-]+)[\w/]*(@\w+)", maintainer.read(f"{COPY}/action.yml"))
        command = [
            *(program("act"), name, "--eventpath", tmp_path / "event.json"),
            *("--workflows", maintainer.root / workflow),
            *("--platform", "ubuntu-latest=-self-hosted", "--container-daemon-socket", "-"),
            *("--action-offline-mode", "--no-cache-server", "--no-skip-checkout"),
            f"--local-repository={CHECKOUT}={checkout}",
            *(f"--local-repository={''.join(each)}={idle}" for each in set(used)),
            *("--secret", f"GITHUB_TOKEN={github.world.token(BOT, permissions=scopes)}"),
            *(f"--env={key}={value}" for key, value in variables.items()),
            *([f"--env=SHA_REF={merge_commit}"] if merge_commit else []),
        ]
        done = subprocess.run(command, cwd=started_in, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout + done.stderr

    return run


def test_one_command_and_one_commit_then_an_issue_and_a_forks_review_get_their_comments(
    act, maintainer, someone, shop, github
):
    maintainer.write("shop/cart.py", CART)
    maintainer.write(".gitignore", "*.whl\n")
    maintainer.run("setup", "--yes")
    maintainer.commit("Start the shop")
    maintainer.push()
    assert_linters_pass(maintainer.root)
    assert github.writes == []
    assert "No problems." in maintainer.run("doctor").out

    issue = shop.open_issue(*CRASH.split("\n", 1))
    act(payloads.opened(issue), WORKFLOW, token_of="triage")
    assert ["shop/cart.py#L8" in each for each in ours(issue)] == [True]

    # The pull request changes the copy, which no job may then run.
    pusher = someone("ada").clone(shop)
    pusher.git("switch", "-q", "-c", "rates")
    pusher.commit("Add the rates", {"shop/cart.py": f"{CART}RATES = {{}}\n", SCRIPT: "exit 9\n"})
    pusher.push()
    pull = shop.open_pull("rates", head_repo=github.world.create_repo("kim/shop", parent=shop), author="kim")
    pull.thread("This rounds too early.")

    log = act(payloads.reviewed(pull, "mira"), WORKFLOW)
    assert ("Job succeeded" in log, ours(pull)) == (True, [])

    first = start_run(shop, pull.head, "rates", workflow="viber-gh", event="pull_request_review")
    first.succeed("Review feedback")
    act(payloads.finished(first, pull), RELAY, token_of="relay")
    assert ["1 open" in each and "This rounds too early." in each for each in ours(pull)] == [True]


def test_the_pull_request_that_adds_the_copy_and_one_that_is_older_are_verified(act, maintainer, shop):
    def verify(pull, merge_commit):
        name, payload = payloads.pushed(pull)
        payload["pull_request"]["base"] = {"ref": "main"}
        return act((name, payload), VERIFY, token_of="verify-comment", merge_commit=merge_commit)

    files = {"shop/cart.py": CART, ".github/viber-gh.yml": "plans: {test: python -m pytest -q tests}\n"}
    maintainer.commit("Start the shop", files | {"tests/test_start.py": "def test_it():\n    assert 1\n"})
    maintainer.push()
    maintainer.git("switch", "-q", "-c", "rates")
    files = {"shop/cart.py": f"{CART}RATES = {{}}\n", "tests/test_cart.py": DISCOUNT_TEST}
    maintainer.commit("Add the rates", files)
    maintainer.push()
    older = shop.open_pull("rates")
    maintainer.git("switch", "-q", "-c", "set-up", "main")
    maintainer.run("setup", "--yes", "--verify")
    with_copy = maintainer.commit("Set viber-gh up")
    maintainer.push()
    first = shop.open_pull("set-up")

    assert "Job succeeded" in act(payloads.pushed(first), WORKFLOW, token_of="feedback")
    assert (verify(first, with_copy).count("Job succeeded"), ours(first)) == (2, [])

    maintainer.git("switch", "-q", "main")
    maintainer.git("merge", "-q", "set-up")
    maintainer.push()
    assert verify(older, with_copy).count("Job succeeded") == 2
    assert ["The change is shown" in each for each in ours(older)] == [True]
