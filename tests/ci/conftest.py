import pytest

from tests.standin.actions import start_run
from tests.standin.world import git

WORKFLOW = """\
name: CI
on: [push, pull_request]
jobs:
  test:
    strategy:
      matrix:
        python: ["3.11", "3.12", "3.13"]
    steps:
      - uses: actions/checkout@v7
      - name: Test
        run: |
          pip install -e .
          pytest -q tests
  lint:
    steps:
      - name: Lint
        run: ruff check .
  all-green:
    if: always()
    needs: [test, lint]
    steps:
      - run: exit 1
"""
TESTS = """\
from shop.cart import total


def test_total():
    assert total([]) == 0


def test_empty():
    assert not total([])
"""
PASSES = "".join(f"tests/test_other.py::test_error_{number} PASSED\n" for number in range(80))
PYTEST = f"""\
{PASSES}
=================================== FAILURES ===================================
__________________________________ test_total __________________________________
tests/test_cart.py:5: in test_total
    assert total([]) == 0
/home/runner/work/shop/shop/shop/cart.py:3: in total
    subtotal = sum(prices)
/usr/lib/python3.11/decimal.py:10: in add
    raise TypeError
E   TypeError: unsupported operand type(s) for +: 'int' and 'str'
=========================== short test summary info ============================
FAILED tests/test_cart.py::test_total - TypeError: unsupported operand type(s)
========================= 1 failed, 81 passed in 0.31s =========================
"""
OTHER_TEST = "FAILED tests/test_cart.py::test_empty - assert not 1\n1 failed, 81 passed in 0.2s"
JOB = "test (3.11)"


@pytest.fixture
def project(ada, pull):
    """Gives main a workflow and tests, and brings them into the pull request."""
    ada.git("switch", "-q", "main")
    ada.commit("Add tests", {".github/workflows/ci.yml": WORKFLOW, "tests/test_cart.py": TESTS})
    ada.push()
    ada.git("switch", "-q", "totals")
    ada.git("merge", "-q", "main")
    ada.push()


@pytest.fixture
def run(shop, pull, project):
    return start_run(shop, pull.head, "totals")


@pytest.fixture
def base_run(shop, project):
    return start_run(shop, git(shop.path, "rev-parse", "main"), "main", "push")


def failures(developer, *arguments, code=1, **options):
    return developer.run("ci", "--json", *arguments, code=code, **options).json["failures"]


def log_requests(github):
    return [each for each in github.requests if each.path.endswith("/logs")]
