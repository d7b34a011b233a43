"""Builds the wheel and installs it, for the journey in under_act.py."""

import os
import shutil
import subprocess
import sys

import pytest

from tests.action.test_workflows import ISOLATED
from tests.action.tools import PROJECT, WHEELS, download_wheels, program, require

SOURCES = (
    "viber_gh",
    "templates",
    "locks",
    "scripts",
    "action.yml",
    "pyproject.toml",
    "README.md",
    "LICENSE",
)


@pytest.mark.slow
def test_from_an_empty_repository_and_the_wheel_alone(tmp_path):
    """act calls out when it starts, so it and the stand-in run where there is only loopback."""
    program("act")
    can_isolate = shutil.which("unshare") and subprocess.run([*ISOLATED, "true"]).returncode == 0
    require(can_isolate, "This system does not allow a network namespace.")
    require(shutil.which("uv"), "uv is missing: run scripts/test.")
    download_wheels()

    source, venv = tmp_path / "source", tmp_path / "venv"
    source.mkdir()
    subprocess.run(["cp", "-R", *SOURCES, source], cwd=PROJECT, check=True)
    subprocess.run(["uv", "build", "-q", "--out-dir", tmp_path, source], check=True)
    shutil.rmtree(source)
    subprocess.run(["uv", "venv", "-q", "--python", sys.executable, venv], check=True)
    install = ["uv", "pip", "install", "-q", "--python", venv, "--no-index", "--find-links", WHEELS]
    subprocess.run([*install, *tmp_path.glob("*.whl")], check=True)

    options = ["-q", "-p", "no:cacheprovider", "--basetemp", tmp_path / "act"]
    command = [*ISOLATED, sys.executable, "-m", "pytest", *options, "tests/setup/under_act.py"]
    environment = os.environ | {"VIBER_GH_INSTALLED": str(venv / "bin" / "viber-gh")}
    run = subprocess.run(command, cwd=PROJECT, env=environment, capture_output=True, text=True)

    assert run.returncode == 0, run.stdout + run.stderr
