"""Faults of imports that a fork would hide, because its warm process has imported every module already."""

import ast
import graphlib
import subprocess
import sys

import pytest

from tests.action.tools import PROJECT
from tests.standin.preload import modules_with
from viber_gh.system.extras import EXTRAS

EXTRA_LIBRARIES = sorted({name for names in EXTRAS.values() for name in names})
WITHOUT_EXTRAS = f"import sys\nsys.modules.update(dict.fromkeys({EXTRA_LIBRARIES}))\n"


def imported_at_the_top(file):
    """Yield each name that may be a module which the file imports as it is loaded."""
    for node in ast.parse(file.read_bytes()).body:
        if isinstance(node, ast.Import):
            yield from (each.name for each in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield node.module
            yield from (f"{node.module}.{each.name}" for each in node.names)


def test_modules_can_be_imported_in_any_order_because_they_form_no_cycle():
    imports = {}
    for file in PROJECT.glob("viber_gh/**/*.py"):
        name = ".".join(file.relative_to(PROJECT).with_suffix("").parts).removesuffix(".__init__")
        imports[name] = set(imported_at_the_top(file)) - {name}

    assert "viber_gh.cli.commands" in imports["viber_gh.cli.main"]
    graphlib.TopologicalSorter(imports).prepare()  # It raises an error that lists the cycle.


def test_the_modules_outside_the_extras_import_none_of_their_libraries():
    program = WITHOUT_EXTRAS + "".join(f"import {name}\n" for name in modules_with(extras=[]))

    run = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)

    assert (run.returncode, run.stderr) == (0, "")


@pytest.mark.parametrize("command", ["app serve", "app deliveries", "e2e generate", "e2e run", "mcp"])
def test_a_command_names_the_extra_that_it_lacks(command, someone, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(WITHOUT_EXTRAS)
    words = command.split()

    run = someone("ada").run(*words, env={"PYTHONPATH": str(tmp_path)}, code=1)

    assert f"The `{words[0]}` extra is not installed." in run.err
