import json
import os
import sys
from pathlib import Path

import pytest

from tests.spec.samples import RUN

AGENT = f"{sys.executable} -S {Path(__file__).with_name('agent.py')} {{role}}"
PLAN = f"{RUN}/plan.md"


def tasks(*each):
    """Each is its files, its verification, and any more fields."""
    blocks = (
        f"### T{number} - Task {number}\n- Files: {files}\n- Verification: {check} -> passes\n"
        + "".join(f"- {one}\n" for one in more)
        for number, (files, check, *more) in enumerate(each, 1)
    )
    return "# Work\n\n## Tasks\n\n" + "\n".join(blocks)


def steps(*each):
    return "## Step Types\n\n" + "".join(
        f"### Step {number} - {text}\n\n" for number, text in enumerate(each, 1)
    )


def edit(dev, path, old, new):
    assert old in dev.read(path)
    dev.write(path, dev.read(path).replace(old, new))


def committed(dev):
    """The paths that the last commit changed."""
    return dev.git("show", "--name-only", "--no-renames", "--format=").split()


def last_message(dev):
    return dev.git("show", "-s", "--format=%B").strip()


def is_running(pid):
    try:
        status = Path(f"/proc/{int(pid)}/stat").read_text()
    except (FileNotFoundError, ProcessLookupError):  # The second means that it ended as we read.
        return False
    return status.rpartition(")")[2].split()[0] not in ("Z", "X")


@pytest.fixture
def dev(ada):
    """With a shell's programs, and a scripted agent."""
    ada.environment["PATH"] += f"{os.pathsep}/usr/bin{os.pathsep}/bin"
    script = ada.root.parent / "script.json"
    ada.environment["AGENT_SCRIPT"] = str(script)
    ada.configure = lambda **keys: ada.commit(
        "Configure", {".github/viber-gh.yml": json.dumps({"plans": {"agent": AGENT} | keys})}
    )
    ada.script = lambda **tries: script.write_text(json.dumps(tries))
    ada.calls = lambda: list(map(json.loads, script.with_suffix(".log").read_text().splitlines()))
    ada.subjects = lambda: ada.git("log", "--reverse", "--format=%s", "origin/totals..").split("\n")
    ada.script()
    ada.configure()
    ada.push()
    return ada
