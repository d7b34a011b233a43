"""Starts act on a workflow, with stand-ins for the actions that need GitHub's services."""

import fcntl
import json
import os
import re
import shutil
import socket
import struct
import subprocess
import sys
from itertools import count
from pathlib import Path

import pytest
import yaml

from tests.action.test_workflows import USES, WORKFLOW
from tests.action.tools import PROJECT, WHEELS, program
from tests.events.conftest import BOT

SET_INTERFACE_FLAGS, UP = 0x8914, 1
# actions/cache needs GitHub's service. This takes its inputs, and keeps nothing.
CACHE_STAND_IN = """\
name: cache
description: cache
inputs: {path: {description: path}, key: {description: key}}
runs:
  using: composite
  steps:
    - {shell: bash, env: {KEY: "${{ inputs.key }}"}, run: 'echo "cached as $KEY"'}
"""
# These keep the entries in the folder that STORE names.
RESTORE_STAND_IN = """\
name: restore
description: restore
inputs: {path: {description: a}, key: {description: b}, restore-keys: {description: c}}
runs:
  using: composite
  steps:
    - shell: bash
      env: {FOLDER: "${{ inputs.path }}", PREFIX: "${{ inputs.restore-keys || inputs.key }}"}
      run: |
        echo "looked for $PREFIX"
        for entry in "$STORE/$PREFIX"*; do
          if [ -d "$entry" ]; then mkdir -p "$FOLDER"; cp -R "$entry/." "$FOLDER"; fi
        done
"""
SAVE_STAND_IN = """\
name: save
description: save
inputs: {path: {description: a}, key: {description: b}}
runs:
  using: composite
  steps:
    - shell: bash
      env: {FOLDER: "${{ inputs.path }}", KEY: "${{ inputs.key }}"}
      run: mkdir -p "$STORE"; mkdir "$STORE/$KEY"; cp -R "$FOLDER/." "$STORE/$KEY"
"""
UPLOAD = "actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a"
UPLOAD_STAND_IN = """\
name: upload
description: upload
inputs: {name: {description: a}, path: {description: b}}
runs:
  using: composite
  steps:
    - shell: bash
      env: {FOLDER: "${{ inputs.path }}", NAME: "${{ inputs.name }}"}
      run: echo uploaded $(ls "$FOLDER"); mkdir -p "$STORE/$NAME"; cp -R "$FOLDER/." "$STORE/$NAME"
"""
CHECKOUT = "actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1"
# act copies the clone itself, unless the step names a `ref`.
CHECKOUT_STAND_IN = """\
name: checkout
description: checkout
inputs: {ref: {description: a}, fetch-depth: {description: b}, persist-credentials: {description: c}}
runs:
  using: composite
  steps:
    - shell: bash
      env: {REF: "${{ inputs.ref }}", DEPTH: "${{ inputs.fetch-depth }}"}
      run: test "$DEPTH" = 0; git clone -q "$ORIGIN" .; git checkout -q --detach "$REF"
"""


@pytest.fixture(scope="session", autouse=True)
def only_loopback():
    routes = Path("/proc/net/route").read_text().splitlines()[1:]
    assert routes == [], "This must run in a network namespace of its own."
    with socket.socket() as control:
        fcntl.ioctl(control, SET_INTERFACE_FLAGS, struct.pack("16sH22x", b"lo", UP))


@pytest.fixture
def act(github, shop, ada, tmp_path):
    ada.git("switch", "-q", "main")
    ada.run("setup", "--uses", USES, "--no-preview", "--jobs", "triage,feedback,checks,archive")
    ada.commit("Set viber-gh up", {"shop/cart.py": ada.git("show", "totals:shop/cart.py") + "\n"})
    ada.push()
    ada.git("switch", "-q", "totals")
    ada.git("merge", "-q", "main")
    ada.push()

    action, cache, home = tmp_path / "action", tmp_path / "cache-action", tmp_path / "home"
    for name in ("viber_gh", "templates", "locks", "scripts"):
        shutil.copytree(PROJECT / name, action / name, ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(PROJECT / "action.yml", action)
    for name, text in (("", CACHE_STAND_IN), ("restore", RESTORE_STAND_IN), ("save", SAVE_STAND_IN)):
        (cache / name).mkdir()
        (cache / name / "action.yml").write_text(text)
    [cache_reference] = {
        re.sub("/(restore|save)@", "@", step["uses"])
        for step in yaml.safe_load((action / "action.yml").read_text())["runs"]["steps"]
        if step.get("uses", "").startswith("actions/cache")
    }
    # Like GitHub's runners, this has Python and pip but no uv.
    path = os.pathsep.join([str(Path(sys.executable).parent), "/usr/bin", "/bin"])
    variables = {
        "GITHUB_REPOSITORY": shop.name,
        "GITHUB_API_URL": f"{github.url}/api/v3",
        "GITHUB_GRAPHQL_URL": f"{github.url}/api/graphql",
        "GITHUB_SERVER_URL": github.url,
        "VIBER_GH_WRITE_INTERVAL": 0,
        "STORE": tmp_path / "store",
        "ORIGIN": shop.path,
        "PIP_NO_INDEX": 1,
        "PIP_FIND_LINKS": WHEELS,
        "UV_OFFLINE": 1,
        "UV_FIND_LINKS": WHEELS,
    }

    upload, checkout = tmp_path / "upload-action", tmp_path / "checkout-action"
    for folder, text in ((upload, UPLOAD_STAND_IN), (checkout, CHECKOUT_STAND_IN)):
        folder.mkdir()
        (folder / "action.yml").write_text(text)

    run_ids = count(1)

    def run(event, permissions, workflow=WORKFLOW, code=0):
        name, payload = event
        (tmp_path / "event.json").write_text(json.dumps(payload))
        command = [
            *(program("act"), name, "--eventpath", tmp_path / "event.json", "--workflows", workflow),
            *("--platform", "ubuntu-latest=-self-hosted", "--container-daemon-socket", "-"),
            *("--action-offline-mode", "--no-cache-server"),
            *("--local-repository", f"{USES}={action}", "--local-repository", f"{cache_reference}={cache}"),
            *("--local-repository", f"{UPLOAD}={upload}", "--local-repository", f"{CHECKOUT}={checkout}"),
            *("--secret", f"GITHUB_TOKEN={github.world.token(BOT, permissions=frozenset(permissions))}"),
            *(f"--env={key}={value}" for key, value in variables.items()),
            f"--env=GITHUB_RUN_ID={next(run_ids)}",
        ]
        environment = {"PATH": path, "HOME": str(home), "ACT_DISABLE_VERSION_CHECK": "1"}
        environment |= {key: os.environ[key] for key in ("LD_LIBRARY_PATH",) if key in os.environ}
        done = subprocess.run(command, cwd=ada.root, env=environment, capture_output=True, text=True)
        assert done.returncode == code, done.stdout + done.stderr
        return done.stdout + done.stderr

    return run


def granted(ada, job, workflow=WORKFLOW):
    """act hands over one fixed token, so the test gives it what the workflow would."""
    permissions = yaml.safe_load(ada.read(workflow))["jobs"][job]["permissions"]
    return [scope.replace("-", "_") for scope, level in permissions.items() if level == "write"]
