import re
import subprocess

import pytest

from tests.action import tools
from tests.spec.samples import GUIDE, new_run, old_run


@pytest.fixture
def dev(someone):
    """In a repository with no remote and no token."""
    developer = someone("ada")
    del developer.environment["GH_TOKEN"]
    developer.git("init", "-q", "--template=", "-b", "main")
    developer.commit("Start", {"shop/cart.py": "pass\n"})
    return developer


@pytest.fixture
def planned(dev):
    dev.commit(
        "Plan", old_run() | new_run() | {"docs/guide.md": GUIDE, "README.md": "[Open runs](docs/_specs)\n"}
    )
    return dev


def files_of(developer):
    paths = (each for each in developer.root.rglob("*") if each.is_file() and ".git" not in each.parts)
    return {each.relative_to(developer.root).as_posix(): each.read_bytes() for each in paths}


def broken_links(root):
    """By lychee's judgement."""
    options = ("--offline", "--include-fragments", "--no-progress", "--root-dir", root)
    done = subprocess.run(
        [tools.program("lychee"), *options, "**/*.md"], cwd=root, capture_output=True, text=True
    )
    assert re.search(r"\b[1-9]\d* Total", done.stdout), done.stdout + done.stderr
    return re.findall(r"\[ERROR\] (\S+)", done.stdout)
