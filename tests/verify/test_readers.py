"""Properties of the readers of results and of tests' sources, on seeded random input."""

import json
import random
from xml.sax.saxutils import quoteattr

import pytest

from tests.verify.conftest import TESTS
from tests.verify.test_runners import GO_MORE, JS_MORE, RUST, RUST_MORE
from viber_gh.jobs.verify.results import cargo, go, jest, junit
from viber_gh.jobs.verify.results.places import Places
from viber_gh.jobs.verify.source import reading

LETTERS = 'ab<&"é[]/'
SOURCES = {
    "test_a.py": TESTS,
    "a.test.ts": JS_MORE.format(equal="assert.equal"),
    "a_test.go": f"package a\n{GO_MORE}",
    "a.rs": RUST.format(half="1.0", skip="", six="assert!(half(1) > 0.0);", more=RUST_MORE),
}


def as_junit(results):
    inside = {"passed": "", "failed": "<failure message='assert 0'/>", "skipped": "<skipped/>"}
    cases = (
        f"<testcase classname='a.test.js' name={quoteattr(name)}>{inside[status]}</testcase>"
        for name, status in results
    )
    return f"<testsuites><testsuite>{''.join(cases)}</testsuite></testsuites>"


def as_jest(results):
    tests = [{"ancestorTitles": [], "title": name, "status": status} for name, status in results]
    return json.dumps({"testResults": [{"name": "a.test.js", "status": "passed", "assertionResults": tests}]})


def as_go(results):
    events = ({"Action": status[:4], "Package": "a", "Test": name} for name, status in results)
    return "\n".join(map(json.dumps, events))


def as_cargo(results):
    words = {"passed": "ok", "failed": "FAILED", "skipped": "ignored"}
    lines = "".join(f"test {name} ... {words[status]}\n" for name, status in results)
    return f"     Running tests/a.rs (target/debug/deps/a-0f)\n\nrunning 3 tests\n{lines}\ntest result: ok.\n"


@pytest.mark.parametrize(
    ("reader", "write"), [(junit, as_junit), (jest, as_jest), (go, as_go), (cargo, as_cargo)]
)
def test_results_are_read_back_and_a_report_that_is_cut_off_invents_no_pass(reader, write, tmp_path):
    chance, places = random.Random(1), Places(tmp_path, "", ["a.test.js"])

    def read(text):
        (tmp_path / "report").write_text(text)
        cases = reader.read(tmp_path / "report" if reader in (junit, jest) else text, places)
        return [(each.name, each.status) for each in cases if each.name]

    for _ in range(100):
        names = (
            f"t{number}_{''.join(chance.choices(LETTERS, k=4))}" for number in range(chance.randrange(6))
        )
        results = [(name, chance.choice(["passed", "failed", "skipped"])) for name in names]
        text = write(results)

        assert read(text) == results
        assert set(read(text[: chance.randrange(len(text) + 1)])) <= set(results)


@pytest.mark.parametrize("path", SOURCES)
def test_layout_changes_no_test_and_damage_raises_nothing(path):
    chance, source = random.Random(2), SOURCES[path]
    comment = "  # note" if path.endswith(".py") else " // note"

    def tests_in(text):
        found = reading.read(path, text.encode()).definitions
        return {name: (each.tokens, each.assertions) for name, each in found.items()}

    expected = tests_in(source)
    assert len(expected) > 1 and all(assertions for _, assertions in expected.values())
    for _ in range(30):
        lines = (line + chance.choice(["", "  ", comment, "\n"]) for line in source.split("\n"))
        assert tests_in(chance.choice(["\n", "\r\n"]).join(lines)) == expected
        start = chance.randrange(len(source))
        assert len(tests_in(source[:start] + source[start + chance.randrange(40) :])) <= len(expected)


@pytest.mark.parametrize(
    ("matcher", "strength"),
    [
        ("toEqual({ n: 1 })", "exact"),
        ("toEqual(expect.anything())", "loose"),
        ("toBe(load())", "loose"),
        ("toThrow('no name')", "exact"),
        ("toThrow()", "loose"),
        ("not.toThrow()", "other"),
    ],
)
def test_a_matcher_that_takes_any_value_or_error_is_loose(matcher, strength):
    source = f"it('a', () => {{ expect(load()).{matcher}; }});"

    [test] = reading.read("a.test.js", source.encode()).definitions.values()

    assert [each.strength.value for each in test.assertions] == [strength]


def test_gos_events_are_quoted_as_the_text_that_they_hold():
    events = [{"Action": "output", "Output": "? cart [no test files]\n"}, {"Action": "skip"}]

    text = go.as_plain_text("\n".join(["go: a warning", *map(json.dumps, events)]))

    assert text == "go: a warning\n? cart [no test files]"


def test_deep_nesting_is_read_without_recursion():
    source = f"def test_a():\n    assert {'[' * 5000}a{']' * 5000} == 1\n"

    [test] = reading.read("test_a.py", source.encode()).definitions.values()

    assert len(test.assertions) == 1
