"""Sample documents for `e2e list`. `LAYOUTS` writes the same invented test cases in many layouts."""

import csv
import html
import io
import json
from dataclasses import dataclass

import openpyxl
import yaml

WORDS = [
    *["cart", "Tea", "café", "合計", "a,b", "x;y", '"Pay"', "it's", "<name>", "R&D", "$3.50", "C:\\tmp"],
    *["Steps", "Result", "(new)"],
]

RUNNING_LIST = """\
# Signing in
## Open the form
1. Go to /login
2. The URL is /login
## Send it
3. Click Send
   twice
# Where:
* `{name}` is known
"""
SPEC_KIT = """\
### User Story 2 - Find tea (Priority: P1)

**Acceptance Scenarios**:

1. **Given** I go to /, **When** I search for "tea, green", **Then** I see "Tea"
2. **Given** I go to /cart, **When** I reload,
   **Then** the URL is /cart **and** it is empty

### Requirements
- **FR-001**: It finds tea.
"""
OPEN_SPEC = """\
## ADDED Requirements
### Requirement: Search
#### Scenario: No match
- **GIVEN** a shop
- **WHEN** I search
- **AND** I wait
- **THEN** nothing is found
## REMOVED Requirements
#### Scenario: Old
- **WHEN** I fax
- **THEN** it beeps
"""


@dataclass
class Case:
    id: str
    title: str
    precondition: str
    steps: list[tuple[str, str]]
    """Each is an action and its result."""


def random_cases(dice, count):
    def sentence(verb):
        return " ".join([verb, *dice.choices(WORDS, k=dice.randint(1, 4))])

    return [
        Case(
            f"TC-{number}",
            sentence("Buying"),
            dice.choice(["", sentence("Having")]),
            [(sentence("Click"), sentence("See")) for _ in range(dice.randint(1, 4))],
        )
        for number in range(1, count + 1)
    ]


def as_csv(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def as_xlsx(rows):
    book, content = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Total", 3])
    sheet = book.create_sheet("Cart")
    for row in rows:
        sheet.append(row)
    book.save(content)
    return content.getvalue()


def _escaped(cell):
    return html.escape(cell, quote=False).replace("\n", "<br>")


def as_html(rows):
    """It closes no cell and no row."""
    return (
        "<table>\n"
        + "".join("<tr><td>" + "<td>".join(map(_escaped, row)) + "\n" for row in rows)
        + "</table>\n"
    )


def as_markdown(rows):
    first, *rest = ("| " + " | ".join(map(_escaped, row)) + " |\n" for row in rows)
    return first + "|---" * len(rows[0]) + "|\n" + "".join(rest)


def numbered(texts):
    return "\n".join(f"{number}. {text}" for number, text in enumerate(texts, 1))


def row_per_step(cases, header):
    rows = [header]
    for case in cases:
        rows.append([case.id, case.title, case.precondition, *case.steps[0]])
        rows += (["", "", "", *step] for step in case.steps[1:])
    return rows


def row_per_case(cases, header, quote=str):
    rows = [header]
    for case in cases:
        lists = (numbered(map(quote, texts)) for texts in zip(*case.steps, strict=True))
        rows.append([case.id, case.title, case.precondition, *lists])
    return rows


def azure(cases):
    rows = [["ID", "Work Item Type", "Title", "Precondition", "Test Step", "Step Action", "Step Expected"]]
    for case in cases:
        rows.append([case.id, "Test Case", case.title, case.precondition])
        rows += (["", "", "", "", number, *step] for number, step in enumerate(case.steps, 1))
    return as_csv(rows)


def xray(cases):
    rows = [["Issue ID", "Issue Type", "Test Summary", "Precondition", "Action", "Result"]]
    for case in cases:
        cited = f"P{case.id}" if case.precondition else ""
        rows.append([case.id, "", case.title, cited, *case.steps[0]])
        rows += ([case.id, "", "", "", *step] for step in case.steps[1:])
    return as_csv([*rows, *([f"P{each.id}", "precondition", each.precondition] for each in cases)])


def railed_csv(cases):
    """TestRail repeats the steps, run together, in columns that are both named `Steps`."""
    rows = row_per_case(cases, ["ID", "Title", "Preconditions", "Steps (Step)", "Steps (Expected Result)"])
    return as_csv([["Steps", "Steps", *rows[0]], *(["", "All of them", *row] for row in rows[1:])])


def railed_xml(cases):
    def tag(name, text):
        return f"<{name}>{html.escape(text)}</{name}>"

    text = "<suite><name>Shop</name><sections><section><name>Cart</name><cases>\n"
    for case in cases:
        steps = "".join(f"<step>{tag('content', do)}{tag('expected', see)}</step>" for do, see in case.steps)
        text += f"<case>{tag('id', case.id)}{tag('title', case.title)}"
        text += f"<custom>{tag('preconds', case.precondition)}"
        text += f"<steps_separated>{steps}</steps_separated></custom></case>\n"
    return text + "</cases></section></sections></suite>"


def as_yaml(cases):
    def mapping(case):
        steps = [{"action": action, "expectation": result} for action, result in case.steps]
        return {"id": case.id, "name": case.title, "preconditions": [case.precondition], "steps": steps}

    return yaml.safe_dump({"tests": list(map(mapping, cases))})


def table_per_case(cases):
    header, *rows = row_per_case(cases, ["Test Case ID", "Title", "Pre-conditions", "Test Steps", "Expected"])
    forms = ([["Field", "Value"], *zip(header, row, strict=True)] for row in rows)
    return "\n".join(f"## A case\n\n{as_markdown(form)}" for form in forms)


def step_blocks(cases):
    text = "---\n# Filled in by hand\nlabels:\n- smoke\n---\n"
    for case in cases:
        text += f"\n## {case.id}: {case.title}\n\n**Precondition**\n\n{case.precondition}\n"
        for number, (action, result) in enumerate(case.steps, 1):
            text += (
                f"\n---\n\n**Step {number}**\n\n{action}\n\n_Notes:_\n\nOld\n\n**Expected**\n\n- {result}\n"
            )
    return text


def headings_of_one_level(cases):
    text = ""
    for case in cases:
        actions, results = (numbered(texts) for texts in zip(*case.steps, strict=True))
        text += f"# {case.id} {case.title}\n# Purpose\nTo see.\n# Preconditions\n{case.precondition}\n"
        text += f"# Test steps:\n{actions}\n# Expected outcome:\n{results}\n"
    return text


SCALE = "Test Script (Step-by-Step) - "
PLAIN = ["Test_Case_Id", "TITLE", "Pre-requisite", "Steps", "Expected Result(s)"]
LAYOUTS = {
    "azure.csv": azure,
    "xray.csv": xray,
    "testrail.csv": railed_csv,
    "qase.csv": lambda cases: as_csv(
        row_per_case(cases, ["v2.id", "title", "preconditions", "steps_actions", "steps_result"], json.dumps)
    ),
    "scale.tsv": lambda cases: as_csv(
        row_per_step(cases, ["Key", "Name", "Precondition", f"{SCALE}Step", f"{SCALE}Expected Result"]),
        delimiter="\t",
    ),
    "excel.csv": lambda cases: (
        "\ufeff" + as_csv([["Our tests"], [], *row_per_step(cases, PLAIN), ["", ""], PLAIN], delimiter=";")
    ),
    "squad.xlsx": lambda cases: as_xlsx(
        row_per_step(cases, ["issuekey", "Summary", "Precondition", "TestStep", "Test Result"])
    ),
    "testrail.xml": railed_xml,
    "cases.yaml": as_yaml,
    "page.html": lambda cases: "<script>1<2</script>" + as_html(row_per_case(cases, PLAIN)),
    "html.md": lambda cases: "# Cases\n\n" + as_html(row_per_step(cases, PLAIN)),
    "rows.md": lambda cases: as_markdown(row_per_case(cases, [PLAIN[0], "Test Scenario", *PLAIN[2:]])),
    "forms.md": table_per_case,
    "blocks.md": step_blocks,
    "headings.md": headings_of_one_level,
}
