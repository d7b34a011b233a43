"""Runs the installed command in a fork of a process that has already imported most of what it needs.

Those imports are most of a short run, and the tests make thousands.
"""

import multiprocessing
import os
import pkgutil
import runpy
import sys
import tempfile
from pathlib import Path

import viber_gh

# The first is the command itself. The others need an extra, and would slow each fork for the sake of a few.
HEAVY = (
    "viber_gh.__main__",
    "viber_gh.app",
    "viber_gh.llm",
    "viber_gh.mcp",
    "viber_gh.jobs.e2e",
)
OURS = (each.name for each in pkgutil.walk_packages(viber_gh.__path__, "viber_gh."))
FORKS = multiprocessing.get_context("forkserver")
FORKS.set_forkserver_preload(
    [
        __name__,
        "click",
        "filelock",
        "githubkit",
        "httpcore",
        "jinja2.sandbox",
        "markdown_it",
        "pydantic.main",
        "rich.cells",
        "yaml",
        *(name for name in OURS if not name.startswith(HEAVY)),
        *(f"githubkit_schemas.v2026_03_10.rest.{area}" for area in ("git", "issues", "pulls", "repos")),
        "tests.standin.warm",
    ]
)


def _become(command, folder, environment, streams):
    for number, name in enumerate(("stdin", "stdout", "stderr")):
        os.dup2(os.open(streams / name, os.O_RDWR), number)
        errors = "backslashreplace" if name == "stderr" else "surrogateescape"
        stream = open(number, "w" if number else "r", encoding="utf-8", errors=errors, closefd=False)  # noqa: SIM115
        setattr(sys, name, stream)
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    tempfile.tempdir, sys.argv = None, command
    runpy.run_path(command[0], run_name="__main__")


def run(command, folder, environment, stdin):
    """The exit code, the output and the errors."""
    with tempfile.TemporaryDirectory() as scratch:
        streams = Path(scratch)
        for name, text in (("stdin", stdin), ("stdout", ""), ("stderr", "")):
            (streams / name).write_bytes(text.encode())
        process = FORKS.Process(target=_become, args=(command, folder, environment, streams))
        process.start()
        process.join(300)
        process.kill()
        return process.exitcode, *((streams / name).read_text("utf-8") for name in ("stdout", "stderr"))
