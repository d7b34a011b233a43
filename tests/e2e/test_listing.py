import random
import re
import sys

import pytest

from tests.action.tools import PROJECT
from tests.e2e.documents import LAYOUTS, OPEN_SPEC, RUNNING_LIST, SPEC_KIT, as_csv, as_xlsx, random_cases
from tests.test_imports import WITHOUT_EXTRAS
from viber_gh.jobs.e2e.read import suites
from viber_gh.system.extras import MissingExtra

HEADER = ["ID", "Title", "Steps", "Data", "Expected"]


@pytest.fixture
def reader(someone):
    return someone("reader")


@pytest.fixture
def listed(reader):
    def run(name, content):
        reader.write(name, content)
        return reader.run("e2e", "list", name, "--json").json

    return run


def steps_of(scenario):
    return [(each["text"], each["expected"]) for each in scenario["steps"]]


def test_random_cases_come_back_whole_from_every_layout(reader):
    written = {name: random_cases(random.Random(name), 12) for name in LAYOUTS}
    for name, cases in written.items():
        reader.write(f"e2e/{name}", LAYOUTS[name](cases))

    scenarios = reader.run("e2e", "list", "--json").json["scenarios"]

    for name, cases in written.items():
        own = [each for each in scenarios if each["source"] == f"e2e/{name}"]
        assert [
            (each["id"], each["title"], "".join(each["preconditions"]), steps_of(each)) for each in own
        ] == [(each.id, each.title, each.precondition, each.steps) for each in cases], name


def test_the_example_in_the_manual_is_what_the_command_prints_even_without_the_extra(reader, tmp_path):
    page = (PROJECT / "docs/e2e-documents.md").read_text(encoding="utf-8")
    table, printed = re.search(r"```csv\n(.*?)```.*?cases.csv\n(.*?)```", page, re.DOTALL).groups()
    reader.write("cases.csv", table)
    (tmp_path / "sitecustomize.py").write_text(WITHOUT_EXTRAS)
    env = {"PYTHONPATH": str(tmp_path)}

    assert reader.run("e2e", "list", "cases.csv", env=env).out == printed


@pytest.mark.parametrize(
    ("name", "library"), [("a.xml", "defusedxml"), ("a.xlsx", "openpyxl"), ("a.feature", "gherkin")]
)
def test_a_format_that_needs_the_extra_says_so(tmp_path, monkeypatch, name, library):
    monkeypatch.setitem(sys.modules, library, None)
    (tmp_path / name).touch()

    with pytest.raises(MissingExtra):
        suites.read(tmp_path / name, tmp_path)


def test_results_and_data_go_to_the_step_that_they_number_or_name(listed):
    steps = "Precondition: Signed in\nSteps:\n1. Open\n   1. slowly\n2. Type\nExpected: Typed\n3. Send"
    rows = [
        HEADER,
        ["A", "Skips", steps, "2. Ada", "1. Opened\n3. Sent"],
        ["B", "Lists", "1. Open 2. Wait for 5. Then go 3. Send", "name: Ada", "1. Sent\n2. Saved"],
        [
            "C",
            "Names",
            "<ol><li><p>Open</p></li><li>Send</li></ol>",
            "n/a",
            "After #1,\n- Opened\nStep 2: Sent",
        ],
    ]

    skips, lists, names = listed("a.csv", as_csv(rows))["scenarios"]

    assert steps_of(skips) == [("Open\nslowly", "Opened"), ("Type", "Typed"), ("Send", "Sent")]
    assert (skips["preconditions"], [each["data"] for each in skips["steps"]]) == (
        ["Signed in"],
        [None, "Ada", None],
    )
    assert steps_of(lists) == [("Open", ""), ("Wait for 5. Then go", ""), ("Send", "Sent\nSaved")]
    assert (lists["data"], names["data"]) == ("name: Ada", None)
    assert steps_of(names) == [("Open", "Opened"), ("Send", "Sent")]


def test_a_column_of_verdicts_is_not_expected_and_a_case_is_not_taken_for_a_header(listed):
    rows = [
        ["No", "Name", "Test Steps", "Result"],
        [1, "Title", "Steps", "Pass"],
        [2, "Other", "Go", "FAILED"],
    ]

    assert list(map(steps_of, listed("a.csv", as_csv(rows))["scenarios"])) == [[("Steps", "")], [("Go", "")]]


def test_a_sheet_may_name_its_case_above_the_steps(listed):
    form = [
        ["Test Case ID", "T1"],
        ["Test name", "Paying"],
        ["Step", "Description", "Expected"],
        [1.0, "Pay", 12.0],
    ]

    found = listed("a.xlsx", as_xlsx([*form, [], ["Test Case ID", "T2"], *form[1:]]))

    assert [(each["id"], each["line"], steps_of(each)) for each in found["scenarios"]] == [
        ("T1", 1, [("Pay", "12")]),
        ("T2", 6, [("Pay", "12")]),
    ]
    assert [each["text"] for each in found["passed_over"]] == ["Total | 3"]


def test_merged_cells_and_a_broken_end_tag_do_not_move_a_column(listed):
    text = (
        "<table><tr><th>Title<th>Steps<th>Expected<tr><td rowspan=2>Paying/td><td>Type 1 < 2<td>Typed"
        "<!-- <tr><td>Old --><tr><td>Send</td><td>Sent"
    )

    [paying] = listed("a.html", text)["scenarios"]

    assert (paying["title"], steps_of(paying)) == ("Paying", [("Type 1 < 2", "Typed"), ("Send", "Sent")])


def test_a_call_keeps_its_number_and_stands_for_the_steps_that_it_names(reader, listed):
    reader.write("login.md", RUNNING_LIST)
    calls = ["Repeat steps 1-2", "Repeat 2-3 from [it](login.md)", "Repeat 1-9 from [it](login.md)"]
    rows = [
        ["ID", "Work Item Type", "Title", "Test Step", "Step Action", "Step Expected"],
        [7, "Shared Steps", "Sign in"],
        ["", "", "", 1, "Click Enter", "Welcome"],
        [8, "Test Case", "Paying"],
        ["", "", "", 1, "Open", "Opened"],
        ["", "", "", 2, "Add", ""],
        [7, "Shared Steps", "Sign in", 3],
        *(["", "", "", number, call, "Done"] for number, call in enumerate(calls, 4)),
    ]

    found = listed("a.csv", as_csv(rows))

    [paying] = found["scenarios"]
    assert [
        (each["number"], each["text"], each["calls"], each["expected"]) for each in paying["steps"][2:]
    ] == [
        (3, "Sign in", ["Click Enter", "Welcome"], ""),
        (4, calls[0], ["Open", "Add"], "Done"),
        (5, calls[1], ["The URL is /login", "Click Send twice"], "Done"),
        (6, calls[2], [], "Done"),
    ]
    assert [each["text"] for each in found["passed_over"]] == ["Sign in", calls[2]]


def test_a_list_that_counts_on_under_the_next_heading_is_one_case(listed):
    [case] = listed("a.md", RUNNING_LIST)["scenarios"]

    assert (case["title"], case["data"]) == ("Signing in", "* `{name}` is known")
    assert [(each["number"], each["line"]) for each in case["steps"]] == [(1, 3), (2, 4), (3, 6)]


def test_a_plan_counts_only_its_outermost_steps_and_says_what_it_leaves(listed):
    text = (
        "## Cart\n1. Look around\n\n| Test case | Steps | Data |\n|-|-|-|\n"
        "| Paying | 1. Open<br>- slowly<br>2. Send | Ada |\n\n"
        "## Leaving\nSteps:\n1. Go\n   1. far\n2. Stop → Stopped\n\n"
        "## People\n| Name | Role |\n|-|-|\n| Ada | Editor |\n"
    )

    found = listed("a.md", text)

    paying, leaving = found["scenarios"]
    assert (steps_of(paying), paying["steps"][0]["data"]) == ([("Open\nslowly", ""), ("Send", "")], "Ada")
    assert steps_of(leaving) == [("Go\nfar", ""), ("Stop", "Stopped")]
    assert [each["text"] for each in found["passed_over"]] == ["1. Look around", "Name | Role"]


@pytest.mark.parametrize(
    ("text", "ids"),
    [
        (
            "## Paying\n| ID | Step | Expected |\n|-|-|-|\n| S1 | Open | Opened |\n| S2 | Pay | Paid |\n",
            ["paying"],
        ),
        ("## Contents\n1. Open\n## Instructions\n1. Pay\n", ["contents", "instructions"]),
        ("## One\n1. Open → Opened\n## Two\n2. Pay → Paid\n", ["one", "two"]),
    ],
    ids=["numbered-rows", "headings", "counting-on"],
)
def test_a_plan_that_resembles_another_layout_is_still_a_plan(listed, text, ids):
    assert [each["id"] for each in listed("a.md", text)["scenarios"]] == ids


def test_the_scenarios_of_spec_kit_and_openspec_are_split_at_their_keywords(listed):
    found = listed("spec.md", SPEC_KIT + OPEN_SPEC)

    assert [
        (each["id"], each["covers"], each["preconditions"], steps_of(each)) for each in found["scenarios"]
    ] == [
        ("US2-1", "US2", ["I go to /"], [('I search for "tea, green"', 'I see "Tea"')]),
        ("US2-2", "US2", ["I go to /cart"], [("I reload", "the URL is /cart\nit is empty")]),
        ("no-match", "Search", ["a shop"], [("I search", ""), ("I wait", "nothing is found")]),
    ]
    assert [each["line"] for each in found["passed_over"]] == [10, 20]


def test_other_files_in_the_scenarios_folder_stop_nothing(reader):
    reader.write("e2e/a.csv", as_csv([HEADER, ["A", "Paying", "Pay", "", "Paid"], ["B", "No steps"]]))
    reader.write("e2e/users.csv", b"name\n\xe9\n")
    reader.write("e2e/ci.yml", "name: CI\njobs:\n  a:\n    name: A\n    steps:\n    - {name: B, run: c}\n")
    reader.write("e2e/junit.xml", '<testsuite name="a"><testcase name="b"/></testsuite>')

    run = reader.run("e2e", "check", "--json", code=1)

    assert (run.json["checked"], [each["id"] for each in run.json["stale"]]) == (2, ["A"])
    assert "users.csv is not UTF-8" in run.err
    assert "holds no scenario" in reader.run("e2e", "list", "e2e/ci.yml", code=1).out


def test_a_file_is_read_as_a_plan_while_a_test_of_that_reading_is_up_to_date(reader, listed):
    # This is the digest of the two steps under the second heading, read as a plan.
    stamp = "# viber-gh:e2e a.md open-the-form scenario=da1db25c1c code=0 format=2\n"
    reader.write("e2e/tests/test_open.py", stamp)

    assert [each["id"] for each in listed("a.md", RUNNING_LIST)["scenarios"]] == [
        "open-the-form",
        "send-it",
        "where",
    ]
    reader.write("e2e/tests/test_open.py", stamp.replace("scenario=", "scenario=0"))
    assert [each["id"] for each in listed("a.md", RUNNING_LIST)["scenarios"]] == ["signing-in"]


def test_data_that_is_not_in_a_steps_words_is_a_block_that_the_walk_must_use(tmp_path):
    rows = [HEADER, ["A", "Paying", "Type Ada", "Ada", "Typed"], ["", "", "Type a town", "Oslo"]]
    (tmp_path / "a.csv").write_text(as_csv(rows), newline="")

    [scenario] = suites.read(tmp_path / "a.csv", tmp_path).scenarios

    assert [(each.kind, each.number, each.data, each.block) for each in scenario.steps] == [
        ("action", 1, "Ada", None),
        ("expectation", 1, "", None),
        ("action", 2, "Oslo", "Oslo"),
    ]
