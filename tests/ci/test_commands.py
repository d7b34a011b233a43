"""The command that reproduces a failure: where it comes from, and how it is narrowed."""

import json
import random
import shlex

import pytest

from tests.ci.conftest import JOB, OTHER_TEST, PYTEST, failures
from viber_gh.formats.runners import KnownTest, is_narrowing, narrowed
from viber_gh.formats.workflows.jobs import find_job

PYTHON = KnownTest("tests/test_a.py", ("TestA", "test_b"))
SCRIPT = KnownTest("test/a b.test.js")
GO = KnownTest("a/b_test.go", ("TestB",))
FILES = {
    "package.json": json.dumps(
        {"scripts": {"test": "vitest run", "test:all": "tsc && jest", "test:cov": "jest --coverage"}}
    )
}
MATRIX = """\
env: {LEVEL: "2", UNUSED: x}
jobs:
  web:
    name: Web on ${{ matrix.node }}
    defaults: {run: {working-directory: web}}
    strategy:
      matrix:
        node: [20, 22]
        include: [{node: 22, script: modern}, {node: 18, script: legacy}]
    steps:
      - name: Test
        env: {TZ: UTC, TOKEN: "${{ secrets.TOKEN }}"}
        run: npm run ${{ matrix.script }} -- --level $LEVEL
  called:
    uses: ./.github/workflows/inner.yml
"""
INNER = "jobs:\n  docs:\n    steps:\n      - {name: Test, run: make docs}\n"


@pytest.mark.parametrize(
    ("whole", "test", "expected"),
    [
        ("uv run pytest -q tests", PYTHON, "uv run pytest -q tests/test_a.py::TestA::test_b"),
        (
            "python -m pytest --cov tests",
            PYTHON,
            "python -m pytest --cov tests tests/test_a.py::TestA::test_b --no-cov",
        ),
        ("go test -race ./...", GO, "go test -race ./a -run '^(TestB)$'"),
        ("cargo test -- --nocapture", KnownTest("a.rs", ("a", "b")), "cargo test -- --nocapture a::b"),
        ("npx jest --coverage", SCRIPT, "npx jest 'test/a b.test.js'"),
        ("npm test", SCRIPT, "npm test -- 'test/a b.test.js'"),
        ("npm run test:all", SCRIPT, None),
        ("npm run test:cov", SCRIPT, None),
        ("npx jest", KnownTest("app/[id]/a.test.js"), None),
        ("npx playwright test --project chromium", SCRIPT, None),
        ("go test -coverpkg ./... ./...", GO, "go test -coverpkg ./... ./a -run '^(TestB)$'"),
        pytest.param("A=python " * 40 + "make", PYTHON, None, id="many variables"),
        ("pytest", SCRIPT, None),
        ("echo pytest", PYTHON, None),
        ("pytest", KnownTest("-p.py"), None),
        ("pytest", KnownTest("@options.py"), None),
        ("pytest", KnownTest("../test_a.py"), None),
    ],
)
def test_a_runner_is_narrowed_only_where_that_is_certain(whole, test, expected):
    assert narrowed(whole, [test], FILES.get) == expected
    assert expected is None or is_narrowing(expected, whole)


def test_any_path_stays_one_argument():
    dice = random.Random(18)
    for _ in range(300):
        path = "".join(dice.choices("a-@ '\"$`;|&*(\\/\n.", k=dice.randint(1, 6))) + ".py"
        command = narrowed("pytest", [KnownTest(path)], FILES.get)

        assert command is None or (shlex.split(command) == ["pytest", path] and path[0] not in "-@")


@pytest.mark.parametrize(
    "command",
    ["pytest -q a.py; ./deploy", "pytest -q $(id)", "pytest -q -p evil", "pytest a.py", "pytest -q /a.py"],
)
def test_nothing_else_passes_for_a_narrowing(command):
    assert not is_narrowing(command, "pytest -q")
    assert not is_narrowing("./release a.py", "./release")


def test_a_workflows_step_brings_its_folder_its_variables_and_its_matrix_values(ada, shop, pull, run):
    run.commit = ada.commit("Web", {run.path: MATRIX, ".github/workflows/inner.yml": INNER})
    ada.push()
    for name in ("Web on 18", "Web on 20", "called / docs"):
        run.fail(name, f"error: {name.replace('20', 'twenty')} broke")

    assert [each["command"] for each in failures(ada)] == [
        "cd web && export LEVEL=2 && export TZ=UTC && npm run legacy -- --level $LEVEL",
        None,
        "make docs",
    ]


def test_the_config_comes_before_the_workflow(ada, run):
    run.fail(JOB, PYTEST)
    run.fail("lint", "error: style", step="Lint")
    ada.write(".github/viber-gh.yml", "plans: {test: uv run pytest}\nci: {commands: {'li*': make lint}}\n")

    assert [(each["command"], each["command_from"]) for each in failures(ada)] == [
        ("make lint", "config"),
        ("uv run pytest tests/test_cart.py::test_total", "config"),
    ]


def test_a_name_that_the_repository_lacks_never_reaches_the_command(ada, run):
    run.fail(JOB, "FAILED tests/test_cart.py::test_total[$(id)] - no")
    run.fail(
        "test (3.12)",
        "FAILED tests/test_cart.py::test_total - no\nFAILED tests/test_cart.py::test_other - no",
    )

    with_parameters, invented = failures(ada)

    assert with_parameters["command"] == "pytest -q tests/test_cart.py::test_total"
    assert invented["command"] == "pip install -e . && pytest -q tests"
    assert invented["tests_not_found"] == ["tests/test_cart.py::test_other"]


def test_a_command_is_not_narrowed_if_it_could_then_miss_a_failure(ada, run):
    two_runs = "pytest -m quick && pytest -m slow"
    ada.write(".github/viber-gh.yml", f"ci: {{commands: {{lint: {two_runs}}}}}\n")
    run.fail("lint", OTHER_TEST)
    run.fail(JOB, PYTEST.replace("1 failed", "2 failed"))

    assert [each["command"] for each in failures(ada)] == [two_runs, "pip install -e . && pytest -q tests"]


def test_any_workflow_gives_a_job_or_none():
    dice, lines, found = random.Random(18), MATRIX.split("\n"), 0
    for _ in range(200):
        mangled = [
            line.partition(":")[0] + dice.choice([": x", ": [1]", ":"]) if dice.random() < 0.1 else line
            for line in lines
        ]
        job = find_job({"ci.yml": "\n".join(mangled)}.get, "ci.yml", "Web on 18")

        assert job is None or job.id == "web"
        found += bool(job)
    assert found > 20
