"""The programs that judge our work, and the Action's wheels. Run this module to get the programs."""

import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from filelock import FileLock

PROJECT = Path(__file__).parents[2]
PACKAGES = ("act=0.2.87", "actionlint=1.7.12", "shellcheck=0.11.0", "lychee=0.23.0", "nodejs=24.9.0")
# The newest `emulate` on npm is another project.
NPM_PACKAGES = ("emulate@0.12.2", "@playwright/test@1.66.1")
RUNNERS = ("jest@30.5.2", "vitest@4.1.12", "mocha@11")
LOCKS = [PROJECT / "locks" / name for name in ("action.txt", "action-e2e.txt", "action-llm.txt", "uv.txt")]


def _folder(name, content):
    return PROJECT / ".cache" / f"{name}-{hashlib.sha256(content).hexdigest()[:8]}"


PROGRAMS = _folder("programs", " ".join(PACKAGES).encode())
NODE_MODULES = _folder("npm", " ".join(NPM_PACKAGES).encode()) / "node_modules"
EMULATOR = NODE_MODULES / "emulate/dist/index.js"
WHEELS = _folder("wheels", b"".join(lock.read_bytes() for lock in LOCKS))


def require(condition, reason):
    if not condition:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(reason)


def program(name):
    require(
        (PROGRAMS / "bin" / name).exists(), f"{name} is missing: install micromamba, and run scripts/test."
    )
    return PROGRAMS / "bin" / name


def download_wheels():
    """Fetch what the Action installs. Only the slow run under act needs it, so that test calls this."""
    if not (WHEELS / "complete").exists():
        for lock in LOCKS:
            options = ("-qq", "--only-binary=:all:", "--dest", WHEELS, "--requirement", lock)
            subprocess.run([sys.executable, "-m", "pip", "download", *options], check=True)
        (WHEELS / "complete").touch()


def toolchain(package, program):
    """Return the folder of a language's programs. Only slow tests need one, so they call this to get it."""
    if found := shutil.which(program):
        return Path(found).parent
    folder = _folder(program, package.encode())
    if not (folder / "bin" / program).exists() and shutil.which("micromamba"):
        _create(folder, [package])
    require((folder / "bin" / program).exists(), f"{program} is missing: install it, or micromamba.")
    return folder / "bin"


def javascript_runners():
    """Return a node_modules with the runners that `verify` knows. Only slow tests need them."""
    folder = _folder("runners", " ".join(RUNNERS).encode())
    with FileLock(f"{folder}.lock"):
        if not (folder / "node_modules/.bin/vitest").exists():
            _npm_install(folder, RUNNERS)
    return folder / "node_modules"


def _create(folder, packages):
    channel = ("--override-channels", "--channel", "conda-forge")
    subprocess.run(["micromamba", "create", "-qy", "--prefix", folder, *channel, *packages], check=True)


def _npm_install(folder, packages):
    install = [program("npm"), "install", "--silent", "--ignore-scripts", "--prefix", folder, *packages]
    path = f"{PROGRAMS / 'bin'}{os.pathsep}{os.environ['PATH']}"
    subprocess.run(install, check=True, env=os.environ | {"PATH": path})


if __name__ == "__main__" and shutil.which("micromamba"):
    if not (PROGRAMS / "bin" / "act").exists():
        _create(PROGRAMS, PACKAGES)
    if not EMULATOR.exists():
        _npm_install(NODE_MODULES.parent, NPM_PACKAGES)
