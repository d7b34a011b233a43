"""The two ways to write an operation, and the file that keeps bindings."""

import random
from contextlib import suppress

import pytest

from tests.e2e.conftest import plan
from viber_gh.jobs.e2e.bindings import notation
from viber_gh.jobs.e2e.bindings.operations import Operation, Refusal, read_request, verbs
from viber_gh.jobs.e2e.program import PAGE, bounded

PIECES = ['"', "'", "\\", "\n", "\t", " ", ")", "(", ",", "é", "\u2028", "e3", "a", "/", "7", "#", "\0"]
FILE = "e2e/tests/bindings/a.bindings.yml"
SAVED = """version: 1
source: e2e/plan.md
scenario: case-0
steps:
- step: Wave
  operations:
  - click(get_by_text("Go"))
"""


def text_from(chance):
    return "x" + "".join(chance.choices(PIECES, k=chance.randrange(8)))


def test_a_saved_operation_reads_back_as_it_was():
    chance = random.Random(1)
    for _ in range(300):
        row = PAGE.then("get_by_role", "row").then("filter", has=PAGE.then("get_by_text", text_from(chance)))
        target = row.then("get_by_role", "link", name=bounded(text_from(chance).replace("\0", ""))).then(
            "first"
        )
        operation = Operation(verbs()["fill"], (target,), (text_from(chance),))

        assert notation.read(notation.written(operation)) == operation


def test_a_quoted_value_of_an_answer_is_taken_as_it_is():
    chance = random.Random(2)
    for text in (text_from(chance) for _ in range(300)):
        quoted = text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n")

        assert read_request(f'Fill e3 "{quoted}"').values == (text,)


def test_any_line_is_read_or_refused():
    chance = random.Random(3)
    words = [*PIECES, *verbs(), "get_by_role", "pattern", ".first", "name=", "9" * 30]
    read = 0
    for _ in range(3000):
        line = chance.choice(list(verbs())) + "".join(chance.choices(words, k=chance.randrange(6)))
        for reader in (read_request, notation.read):
            with suppress(Refusal):
                read += reader(line).verb.name in verbs()
    assert read


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('get_by_text("Go")', '__import__("os").system("x")', "A locator may use only"),
        ('get_by_text("Go")', 'get_by_text("Go").evaluate("x")', "A locator may use only"),
        ("click(", "clack(", "`clack` is no operation"),
        ("operations", "operatons", "steps.0.operatons"),
        ("version: 1", "version: 2", "newer viber-gh"),
    ],
)
def test_a_file_that_is_wrong_or_holds_code_is_named(someone, old, new, message):
    tester = someone("tester")
    tester.write("e2e/plan.md", plan(["Wave", '="Hi" is shown']))
    tester.write(FILE, SAVED.replace(old, new))

    said = tester.run("e2e", "generate", "--base-url", "http://127.0.0.1:9", code=2).err

    assert FILE in said and message in said
