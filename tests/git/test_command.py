import subprocess
import sys

import pytest

# The alias copies whatever git has as its input to its output.
SCRIPT = """
import sys
from pathlib import Path
from viber_gh.git.command import git, start_git

arguments = (Path(), "-c", "alias.copy=!cat; echo end", "copy")
assert {call} == b"end\\n"
print(sys.stdin.read(), end="")
"""


@pytest.mark.parametrize("call", ["git(*arguments)", "start_git(*arguments)()"])
def test_git_neither_reads_our_input_nor_writes_to_our_output(tmp_path, call):
    command = [sys.executable, "-c", SCRIPT.format(call=call)]

    done = subprocess.run(command, cwd=tmp_path, input="A request\n", capture_output=True, text=True)

    assert (done.stdout, done.stderr) == ("A request\n", "")
