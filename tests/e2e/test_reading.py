import io
import json
import random
import re
import zipfile

import pytest

from tests.e2e.conftest import plan
from viber_gh.errors import BadInput
from viber_gh.jobs.e2e import automation, evidence
from viber_gh.jobs.e2e.read import suites
from viber_gh.jobs.e2e.results import ScenarioResult
from viber_gh.jobs.e2e.steps.words import Words

STEPS = [("action", "Go to /cart"), ("action", 'Click "Pay: now"'), ("expectation", '"Paid" is shown')]
LISTS = (
    '## TC-01: Paying\n\n**Steps:**\n1. Go to /cart\n2. Click "Pay: now"\n\n'
    '**Expected results:**\n- "Paid" is shown\n'
)
HANDOFF = """\
Base: `http://localhost:8000`
Launch: `make serve` (from the root)
Accounts: buyer b@example.test - password in BUYER_PASSWORD; admin root - password in ADMIN_PASSWORD

## UI scenarios

### QA-01 Paying
- Covers: AC1 It can be paid.
- Role: guest
- Route: /cart
- Seed: none
- Steps:
  1. Click
     "Pay: now"
- Assert: "Paid" is shown

### QA-02 Printing
- Route: /print

## Not automatable
- QA-02 - needs a printer
"""


def read(tmp_path, text, name="plan.md"):
    (tmp_path / name).write_bytes(text.encode())
    return suites.read(tmp_path / name, tmp_path)


@pytest.mark.parametrize(
    "text",
    [
        LISTS,
        "\ufeff# Plan\r\n\r\nSome words.\r\n- a note\r\n\r\n" + LISTS.replace("\n", "\r\n"),
        LISTS.replace("**Steps:**", "STEPS")
        .replace("STEPS", "### Test steps")
        .replace("**Expected results:**", "### Expected")
        .replace("- ", "•\xa0"),
        LISTS.replace("**Steps:**\n", "")
        .replace("1.", "1)")
        .replace("**Expected results:**\n-", "Expected result:"),
        '## TC-01 Paying\n1. Go to /cart\n2. Click "Pay: now" → "Paid" is shown\n',
        "## TC-01 Paying\n<!-- 1. Old -->\n\n| Step | Expected result |\n|---|---|\n"
        '| Go to /cart | - |\n| | |\n| Click "Pay: now" | "Paid" is shown |\n',
        "| ID | Title | Steps | Expected |\n|-|-|-|-|\n"
        '| TC-01 | Paying | 1. Go to /cart<br>2. Click "Pay: now" | "Paid" is shown |\n',
    ],
    ids=["lists", "windows", "headings", "loose", "arrow", "table", "rows"],
)
def test_a_plan_means_the_same_however_it_is_laid_out(tmp_path, text):
    [scenario] = read(tmp_path, text).scenarios

    assert (scenario.id, scenario.title) == ("TC-01", "Paying")
    assert [(step.kind, step.text) for step in scenario.steps] == STEPS
    assert '"Paid"' in text.split("\n")[scenario.steps[-1].line - 1]


def test_a_handoff_has_its_app_accounts_and_exclusions(tmp_path):
    suite = read(tmp_path, HANDOFF, "qa.e2e.md")

    paying, printing = suite.scenarios
    assert (suite.base_url, suite.launch) == ("http://localhost:8000", "make serve")
    assert [(each.role, each.password_variable) for each in paying.accounts] == [
        ("buyer", "BUYER_PASSWORD"),
        ("admin", "ADMIN_PASSWORD"),
    ]
    assert [(step.kind, step.text) for step in paying.steps] == STEPS
    assert (paying.covers, printing.manual) == ("AC1 It can be paid.", "needs a printer")


def test_a_translated_qa_document_is_read_by_position(tmp_path):
    text = (
        "## Vorbereitung\n- Umgebung: http://localhost:9\n\n## QA-01 Zahlen\n"
        "- [ ] erledigt\n\nDeckt ab: AC2 Geld\n\n"
    )
    table = (
        "| # | Schritt | Ergebnis |\n|-|-|-|\n| 1 | Go to /cart | |\n"
        '| 2 | Click "Pay: now" | "Paid" is shown |\n'
    )

    suite = read(tmp_path, text + table, "qa.md")

    assert (suite.base_url, suite.scenarios[0].covers) == ("http://localhost:9", "AC2 Geld")
    assert [(step.kind, step.text) for step in suite.scenarios[0].steps] == STEPS


def test_a_result_that_names_its_step_is_checked_there(tmp_path):
    [scenario] = read(tmp_path, LISTS + '- After step 1, "Due" is shown\n').scenarios

    assert [step.text for step in scenario.steps][:3] == ["Go to /cart", '"Due" is shown', 'Click "Pay: now"']


def test_with_no_file_named_the_branchs_run_comes_before_the_projects_own(ada):
    run = "docs/_specs/2026-03-02-09-00-00_pay"
    ada.write("e2e/plan.md", plan(["Click Go", '="A" is shown']))
    assert ada.run("e2e", "check", "--json", code=1).json["stale"][0]["source"] == "e2e/plan.md"
    for folder, branch in ((run, "totals"), (run.replace("03-02", "04-02"), "other")):
        ada.write(f"{folder}/plan.md", f"---\nbranch: {branch}\n---\n# Pay\n")
        ada.write(f"{folder}/qa.e2e.md", HANDOFF)

    assert [each["source"] for each in ada.run("e2e", "check", "--json", code=1).json["stale"]] == [
        f"{run}/qa.e2e.md"
    ]
    assert len(ada.run("e2e", "check", "--all", "--json", code=1).json["stale"]) == 3
    assert "Next: viber-gh e2e generate --all" in ada.run("e2e", "check", "--all", code=1).out


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        (
            "a.feature",
            "Feature: F\n Scenario: S\n  When I go\n  Oops\n",
            "a.feature:4: Gherkin has no place for 'Oops'",
        ),
        ("a.md", "Just words", "holds no scenario"),
        ("a.md", "#" * 1_000_001, "larger than the limit"),
        ("qa.e2e.md", HANDOFF.replace("QA-02 Printing", "QA-01 Printing"), "QA-01 is used twice"),
    ],
    ids=["gherkin", "empty", "large", "twice"],
)
def test_a_file_that_cannot_be_read_is_named(ada, name, text, message):
    ada.write(name, text)

    assert message in ada.run("e2e", "check", name, code=2).err


def test_the_automation_section_has_one_line_for_each_id_and_no_other_byte_changes(tmp_path):
    section = (
        "\n## Automation\nOurs:\n- QA-01: blocked - old\n- QA-09: file x.py\n"
        "- QA-01: file y.py\n\n## Notes\nEnd"
    )
    text = ("\ufeff" + HANDOFF + section).replace("\n", "\r\n")
    paying = read(tmp_path, text, "qa.e2e.md").scenarios[0]

    automation.update(tmp_path / "qa.e2e.md", [ScenarioResult(paying, "passed", "z.py")], tmp_path)

    assert (tmp_path / "qa.e2e.md").read_bytes().decode() == text.replace(
        "blocked - old", "file z.py"
    ).replace("- QA-01: file y.py\r\n", "")


@pytest.mark.parametrize("name", ["plan.md", "qa.e2e.md", "a.feature"])
def test_any_damage_gives_scenarios_or_a_clear_error(tmp_path, name):
    dice = random.Random(name)
    clean = {"plan.md": LISTS, "qa.e2e.md": HANDOFF}.get(
        name, "Feature: F\n Scenario Outline: S\n  When I <a>\n Examples:\n | a |\n | b |\n"
    )
    found = 0
    for _ in range(300):
        text = list(clean)
        for _ in range(dice.randrange(1, 5)):
            text.insert(
                dice.randrange(len(text)),
                dice.choice([*'\n|#:-*"`\t\0', "\n```\n", "\n| Step |\n", "\n1. ", "<!--"]),
            )
        try:
            scenarios = read(tmp_path, "".join(text), name).scenarios
        except BadInput as error:
            assert name in error.cause
            continue
        found += len(scenarios)
        assert all(
            1 <= step.line <= "".join(text).count("\n") + 1 for each in scenarios for step in each.steps
        )
    assert found


def test_whatever_is_quoted_comes_back_whole():
    dice = random.Random(1)
    for _ in range(1000):
        texts = [
            "".join(dice.choices([*"ab ,.()\\/$é合\n", " and click ", "\U000f0000"], k=dice.randrange(6)))
            for _ in range(2)
        ]
        opening, closing = dice.choice(['""', "“”", "''", "``"])
        words = Words()

        held = words.read(f"Type {opening}{texts[0]}{closing} into {opening}{texts[1]}{closing}.")

        assert (words.each(held), len(held)) == (texts, len("Type 1 into 2"))


def shared(tmp_path, path):
    """The message and the trace of a test that failed at this path."""
    page = ["HTML", {}, ["A", {"href": path}, "Open"]]
    events = [
        {"type": "before", "params": {"url": f"http://app.test{path}"}},
        {"type": "frame-snapshot", "snapshot": {"frameUrl": f"http://app.test{path}", "html": page}},
    ]
    with zipfile.ZipFile(tmp_path / "trace.zip", "w") as archive:
        archive.writestr("0.trace", "\n".join(map(json.dumps, events)))
    message, trace = evidence.shareable(f"GET {path} answered 500", [tmp_path / "trace.zip"], ["p@ss word"])
    return message, zipfile.ZipFile(io.BytesIO(trace)).read("0.trace").decode()


@pytest.mark.parametrize(
    "path",
    [
        "/login/{p%40ss%20word}",
        "/reset/{8f3a9c27e51b04d6}/confirm",
        "/invite/{3b241101-e2bb-4255-8caf-4136c566a962}",
        "/#/share/{kQzXwRtpLmNaBc_dEf}",
        "/proxy/a%2F{ghp_" + "a1" * 18 + "}",
        "/signed/{8f3a9c27e51b04d6}/photo.png",
    ],
)
def test_a_secret_or_a_token_in_a_urls_path_is_not_in_the_report(tmp_path, path):
    message, trace = shared(tmp_path, re.sub("[{}]", "", path))

    redacted = re.sub("{.*}", "[redacted]", path)
    assert (message, trace.count(redacted)) == (f"GET {redacted} answered 500", 3)


@pytest.mark.parametrize("path", ["/blog/2026/my-first-post-of-2026", "/static/8f3a9c27e51b04d6.css"])
def test_a_path_of_words_and_the_name_of_a_stylesheet_stay_in_the_report(tmp_path, path):
    message, trace = shared(tmp_path, path)

    assert (message, trace.count(path)) == (f"GET {path} answered 500", 3)
