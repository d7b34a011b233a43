import os
import sys

import pytest

PYTEST = f"{sys.executable} -m pytest -q -p no:cacheprovider"
BUGGY = """\
def total(prices):
    return sum(round(price, 2) for price in prices)


def label(name):
    return name.title()
"""
FIXED = BUGGY.replace("sum(round(price, 2) for price in prices)", "round(sum(prices), 2)")
TESTS = """\
import pytest

from shop import cart


def test_empty():
    assert cart.total([]) == 0


def test_label():
    assert cart.label("tea") == "Tea"
    assert cart.label("") == ""
"""
SKIPPING_HOOK = """\
import pytest

def pytest_runtest_setup(item):
    if "label" in item.name:
        pytest.skip()
"""
ROUNDS_ONCE = """

def test_rounds_once():
    assert cart.total([0.004, 0.004]) == 0.01
"""


@pytest.fixture
def dev(github, shop, someone):
    """On a new branch of a small Python project, whose total has a bug."""
    developer = someone("ada")
    developer.environment["PATH"] += f"{os.pathsep}/usr/bin{os.pathsep}/bin"
    developer.environment["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    files = {"shop/__init__.py": "", "shop/cart.py": BUGGY, "tests/test_cart.py": TESTS}
    developer.publish(shop, files | {".gitignore": "__pycache__/\n"})
    developer.git("switch", "-q", "-c", "work")
    return developer


def on_main(dev, files):
    """Give the base these files, and start the branch from there."""
    dev.git("switch", "-q", "main")
    dev.commit("More", files)
    dev.push()
    dev.git("switch", "-q", "-C", "work")


def verify(dev, *flags, code=0, test=PYTEST):
    return dev.run("verify", "--json", "--test", test, *flags, code=code).json


def outcomes(report):
    return {each["id"].rpartition("::")[2]: each["outcome"] for each in report["tests"]}


def kinds(report):
    return {each["id"].rpartition("::")[2]: each["kind"] for each in report["weakened"]}
