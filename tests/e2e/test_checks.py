"""The checks in generated tests: server errors, what a person can see, whole values, and what comes late."""

import pytest

from tests.e2e.conftest import generate, run_the_tests

DELETE = ['Delete "Tea"', '="Tea" is gone']
SAVE = ["Click Save", '="Saved" is shown']


def test_a_server_error_or_a_dead_page_fails_the_step_that_caused_it(server, tester):
    results = generate(
        tester,
        ["Go to /dead", *DELETE],
        ["Go to /403", *DELETE],
        ["Go to /500", DELETE[0], '="Order" is shown'],
        ["Go to /500", *SAVE],
        ["POST /500", "Go to /ok", '="Tea" is shown'],
    )

    assert [(each["status"], each["failing_step"], each["reason"].partition(",")[0]) for each in results] == [
        ("failed", DELETE[0], "POST /dead got no answer"),
        ("failed", DELETE[0], "POST /403 answered 403"),
        ("failed", DELETE[0], "POST /500 answered 500"),
        ("failed", SAVE[0], "POST /500 answered 500"),
        ("failed", "POST /500", "The request to /500 answered 500"),
    ]
    assert "working" not in tester.read(results[0]["file"])


@pytest.mark.parametrize("language", ["python", "ts"])
def test_a_test_of_a_sound_app_fails_on_a_later_error_unless_it_expects_that(server, tester, language):
    page = '<button onclick="%s">Save</button><iframe id=f></iframe>'
    server.pages["/late"] = page % ""
    results = generate(
        tester,
        ["Go to /ok", *DELETE],
        ["Go to /late", "Click Save", '=I should not see "Error"'],
        ["Go to /500", DELETE[0], '="Please try again" is shown'],
        arguments=("--lang", language),
    )
    assert [each["status"] for each in results] == ["passed"] * 3
    server.statuses["/ok"] = 500
    server.pages["/late"] = page % "setTimeout(() => f.contentDocument.body.append('Error'), 400)"

    said = run_the_tests(server, tester, language)

    for words in ("2 failed", "1 passed", "POST /ok answered 500, which", '"Error" is shown.'):
        assert words in said


PAGE = """
<p>Status: <span hidden>Saved</span></p>
<div style="height: 0; overflow: hidden"><p>Folded</p></div>
<p style="position: absolute; left: -9999px">Afar</p>
<p style="position: absolute; clip: rect(0, 0, 0, 0)">Spoken</p>
<div style="opacity: 0"><button>Faded</button></div>
<p style="color: white">Pale</p>
<div style="position: relative">Under<div style="position: absolute; inset: 0; background: red"></div></div>
<div style="height: 20px; overflow: auto"><p style="margin-top: 900px">Scrolled</p></div>
<div style="height: 0; overflow: hidden"><p style="position: absolute; right: 0">Escaped</p></div>
<p role=alert>Could not add <b>Milk</b></p><p>Not <b>saved</b></p><p>Неоплачен</p>
<ul><li>Rice <button>Delete</button><li>Oat Bread</ul>
<table><thead><tr><th>Name<th>Price<th>Stock<tbody>
<tr><td>Green Tea<td>2<td>7<tr><td>Jam<td><s>3</s> 4<td>5</table>
<p>Total: 10 000</p><p>Balance: -$5</p><p>Tax: <b>8</b>.50</p><p>Fee: $6 (net)</p>
<dl><dt>Invoice<dd>Paid late</dl>
<iframe srcdoc="Framed"></iframe><iframe hidden srcdoc="Unframed"></iframe>
<iframe loading=lazy src=/ok style="margin-top: 9000px"></iframe>
"""
UNSEEN = ["Status: Saved", "Folded", "Afar", "Spoken", "Pale"]
FALSE = [
    *(f'"{each}" is shown' for each in (*UNSEEN, "Under", "saved", "оплачен")),
    'The "Faded" button is visible',
    '"Milk" is listed',
    '"Bread" is listed',
    "The price of Tea is 2",
    "The price of Jam is 3",
    "The total is 10",
    "The balance is 5",
    "The tax is 8",
    'The invoice is "Paid"',
    'I should not see "Framed"',
]
TRUE = [
    *(f'"{each}" is not shown' for each in (*UNSEEN, "Unframed")),
    *(f'"{each}" is shown' for each in ("Scrolled", "Escaped", "Not saved")),
    '"Rice" is listed',
    "The price of Green Tea is 2",
    'The total is "10 000"',
    "The fee is 6",
    '"Milk" is shown',
]


def test_shown_means_that_a_person_can_see_it_and_a_value_is_matched_whole(server, tester):
    server.pages["/"] = PAGE

    [result] = generate(tester, [f"={each}" for each in (*TRUE, *FALSE)])

    assert [each["text"] for each in result["steps"] if each["status"] == "passed"] == TRUE
    assert "only a part of “Could not add Milk”" in result["steps"][len(TRUE) - 1]["notes"][0]
