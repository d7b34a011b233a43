"""The built-in wordings, on one page that has a little of everything."""

import pytest

PAGE = """
<style>.bad { color: rgb(200, 0, 0) } tr button { display: none } tr:hover button { display: inline }</style>
<nav><a href="#a" aria-current="page">Orders</a> <a href="#b">Refunds</a></nav>
<h1>Your orders</h1>
<p id="badge-count">11 items</p>
<dl><dt>Subtotal<dd>5<dt>Total<dd>15.50</dl>
<p class="bad">Card declined</p>
<p hidden>Secret offer</p>
<form onsubmit="event.preventDefault(); out.textContent = [who.value, size.value, gift.checked].join('|')">
  <label>Your name <input id="who" value="Kim" required></label>
  <label for="size">Size</label> <select id="size"><option>Small<option>Large</select>
  <label><input type="checkbox" id="gift"> Gift wrap</label>
  <button>Save and continue</button> <button type="button" disabled>Save a copy</button>
</form>
<table><thead><tr><th>Name<th>Count<th></thead><tbody>
  <tr><td>Task 1<td>2<td><button onclick="this.closest('tr').remove()">Delete</button>
  <tr><td>Task 10<td>3<td><button onclick="this.closest('tr').remove()">Delete</button>
</tbody></table>
<button onclick="out.textContent = prompt('Why?')">Ask</button>
<button ondblclick="out.textContent = 'twice'">Poke</button>
<button onclick="setTimeout(() => out.textContent = 'Out of stock', 400)">Order</button>
<section aria-label="Left"><button onclick="out.textContent = 'left'">More</button></section>
<section aria-label="Right"><button onclick="out.textContent = 'right'">More</button></section>
<input aria-label="Code" onkeydown="if (event.ctrlKey && event.key == 'k') out.textContent = 'shortcut'">
<p style="opacity: 0">Faded</p>
<div id="rooms"><div class="card"><b>Single</b> <i>Free</i> <span>Not paid</span></div>
  <div class="card"><b>Suite</b> <i>Sold out</i> <span></span></div></div>
<p id="out"></p>
"""
TOAST = """
<button onclick="this.textContent = 'Error'; setTimeout(() => this.textContent = '', 4500)">Sync</button>
<button onclick="setTimeout(() => { throw Error('late') }, 300)">Crash</button>
"""
TRUE = [
    [
        "Enter Ada Lovelace in the Your name field, pick Large from Size and tick Gift wrap",
        "Click Save and continue",
        '=I see "Ada Lovelace|Large|true"',
    ],
    [
        'I fill in "Your name" with "a \\"b\\" and c"',
        'I press "Save and continue"',
        "='a \"b\" and c|Small|false' is shown",
    ],
    [
        "The user sets Size to “Large”, then clears the name field",
        "=Size is Large, and the Your name field is empty",
    ],
    ['Delete "Task 1"', '="Task 1" is gone and "Task 10" remains', "=The table has 1 row"],
    ["Hover over the second row and click its Delete button", '="Task 10" should not be visible'],
    ['Click Ask, then type "because" into the prompt', '=The page shows "because"'],
    ["Double-click Poke", '=The text "twice" appears'],
    ["In the Right section, click More", '=I should see "right"'],
    ["Click the Code field and press Ctrl+K", '=The Code field has focus, and "shortcut" is displayed'],
    ["Click Order", '=Verify that "Out of stock" appears within 3 seconds'],
    [
        '=The counter shows "11 items"',
        "=The total is 15.50",
        "=The count of Task 10 is 3",
        '=The title is "Sample"',
    ],
    [
        '=The "Orders" link is selected',
        "=The Save a copy button is disabled",
        '=A red error "Card declined" is shown',
    ],
    ["=I am on the Your orders page", "=Gift wrap is not ticked", '=There is no "Secret offer"'],
]
TRUE += [
    ["=Your name is required", '=The Size dropdown contains "Small" and "Large"', "=The total is 15.5"],
    [
        "=There are 2 cards",
        '=The "Single" card shows "Free"',
        '="Task 10" is shown with "3"',
        '"Suite" is shown',
    ],
]
FALSE = [
    'The counter shows "1 item"',
    'I see "1 items"',
    "The total is 5",
    "The total is 15",
    "The total is not 15.5",
    '"Faded" is shown',
    "Code is required",
    "Your name is optional",
    'The Suite card shows "Free"',
    "There are 3 cards",
    'The URL ends with "/index"',
    "The count of Task 1 is 3",
    'I should see "Secret offer"',
    'I should see "card declined"',
    'A "Save" button is visible',
    "The table has 3 rows",
    'Only "Task 1" is in the table',
    'The "Refunds" link is selected',
    'The name field has the value "Ki"',
    'I should not see option "Large" in selector "Size"',
    "Gift wrap is ticked",
    "The Save a copy button is enabled",
    'The URL is "/orders"',
    'The heading is "Orders"',
    '"Task 1" is shown and "Task 10" is not shown',
    "I should see an alert",
    "Suite is available",
    "Paid is shown",
]
UNCHECKABLE = [
    '"Task 1" is shown in bold',
    '"Task 1" is shown twice',
    '"Task 1" is shown (and "Task 7" too)',
    '"Task 1" is shown, and the layout is tidy',
    '"Task 1" is shown if it is due',
    'A green error "Card declined" is shown',
    'The discount shows "11 items"',
    "The spinner is gone",
    "Paid is visible, in green",
    "Gift wrap is enabled",
    "The Save a copy button is visible (enabled)",
    "Everything works correctly",
]


def test_what_is_true_passes_in_the_walk_and_in_the_test(site):
    results = site(PAGE, *TRUE, arguments=())

    assert [(each["failing_step"], each["reason"]) for each in results if each["status"] != "passed"] == []


def test_a_row_whose_middle_is_the_gap_between_two_cells_can_be_pointed_at(site):
    page = """
    <style>table { border-spacing: 20px } td { width: 99px } tr:not(:hover) button { display: none }</style>
    <table role="grid"><tr onclick="out.textContent ||= 'opened'">
      <td><button onclick="out.textContent = 'deleted'">Delete</button><td>Kettle
    </table><p id="out"></p>
    """

    results = site(page, ['Delete "Kettle"', '=I see "deleted"'], ["Click the first row", '=I see "opened"'])

    assert [(each["status"], each["reason"]) for each in results] == [("passed", None)] * 2


def test_a_click_on_a_row_is_never_moved_to_one_of_its_controls(site):
    page = """
    <table><tr onclick="out.textContent ||= 'opened'">
      <td><button onclick="out.textContent = 'deleted'">Delete</button><td width="500"><a href="#">Kettle</a>
    </table><p id="out"></p>
    """

    assert site(page, ["Click the first row", '=I see "opened"'])[0]["status"] == "passed"


def test_an_open_alert_is_seen(site):
    [result] = site(
        "<script>alert('Sure?')</script>", ["Open the app", '=I should not see an alert with text "Sure?"']
    )

    assert result["status"] == "failed"


def test_what_is_false_fails_and_keeps_its_test(site):
    results = site(PAGE, *([f"={each}"] for each in FALSE))

    assert [
        (text, each["status"])
        for text, each in zip(FALSE, results, strict=True)
        if each["status"] != "failed" or not each["file"]
    ] == []


def test_an_expectation_that_cannot_be_checked_in_full_is_not_checked_in_part(site):
    results = site(PAGE, *([f"={each}"] for each in UNCHECKABLE), ["Click Poke"])

    assert [(each["status"], each["file"]) for each in results] == [("unresolved", None)] * (
        len(UNCHECKABLE) + 1
    )
    assert "expects nothing" in results[-1]["reason"]


def test_an_action_is_not_done_in_part_or_with_a_place_as_its_value(site):
    steps = [
        "Under Details, set your name to Ada",
        'Select "Large" and wave it about',
        "Use Orders to go home",
    ]

    results = site(PAGE, *([each, '="Orders" is shown'] for each in steps))

    assert [each["status"] for each in results] == ["unresolved"] * 3


def test_it_does_not_choose_between_two_matches_and_says_how_to_go_on(site, tester):
    two, typo, fine = site(PAGE, ["Click More", '=I see "left"'], ['Click "Ordr"', '=I see "x"'], TRUE[6])

    assert [each["status"] for each in (two, typo, fine)] == ["unresolved", "unresolved", "passed"]
    assert [step["status"] for step in two["steps"]] == ["unresolved", "not reached"]
    out = tester.run("e2e", "generate", "--no-confirm", code=1).out
    for words in (
        'e2e/plan.md:10: Click "Ordr"',
        'Nearest on the page: button "Order"',
        'Reword it, as in: Click the "Order" button',
    ):
        assert words in out
    tester.write("e2e/phrases.yml", typo["steps"][0]["suggestion"].split("means:\n")[1])
    assert (
        tester.run("e2e", "generate", "--no-confirm", "--json", code=1).json["scenarios"][1]["steps"][0][
            "status"
        ]
        == "passed"
    )


def test_an_expectation_that_held_before_the_action_is_flagged(site):
    [result] = site(PAGE, ["Double-click Poke", '="Card declined" is shown', '="twice" is shown'])

    assert [step["held_before"] for step in result["steps"]] == [False, True, False]


@pytest.mark.slow
def test_an_absence_is_not_asserted_before_the_page_has_caught_up(site, tester):
    tester.write("site/late.txt", "Overdue")
    late = (
        "<script>fetch('late.txt').then(r => r.text()).then(t => setTimeout(() "
        "=> out.textContent = t, 150))</script>"
    )

    results = site(
        PAGE + late + TOAST,
        ["Open the app", '=I should not see "Overdue"'],
        ["Click Order", '=I should not see "Out of stock"'],
        ["Click Sync", '=I should not see "Error"'],
        ["Click Crash", "=No JavaScript errors"],
        arguments=(),
    )

    assert [(each["status"], each["flaky"]) for each in results] == [("failed", False)] * 4


@pytest.mark.slow
def test_what_held_before_an_action_is_not_asserted_until_the_page_has_drawn(site, tester):
    page = """<meta http-equiv="Content-Security-Policy" content="script-src 'unsafe-inline'">
    <p id="out">Saved</p><a href="#next">Next</a><button onclick="draw()">Send</button>
    <script>
      const draw = () => requestAnimationFrame(() => requestAnimationFrame(() => out.textContent = WORD));
      onhashchange = draw;
      const WORD = "Saved";
    </script>"""
    scenarios = [
        [action, expectation]
        for action in ("Click Next", "Click Send")
        for expectation in ('=I should not see "Lost"', '="Saved" is shown')
    ]
    assert [each["status"] for each in site(page, *scenarios, arguments=())] == ["passed"] * 4
    tester.write("site/index.html", tester.read("site/index.html").replace('= "Saved"', '= "Lost"'))

    results = tester.run("e2e", "run", "--json", code=1).json["scenarios"]

    assert [(each["status"], each["flaky"]) for each in results] == [("failed", False)] * 4


def test_a_table_or_text_below_a_step_is_checked_or_leaves_it_unresolved(site, tester):
    site(PAGE, TRUE[6])
    steps = [
        "the table should contain:\n | Name | Count |\n | Task 10 | 3 |",
        "the table should contain:\n | Task 10 | 2 |",
        'I should see "Task 1"\n | Nobody |',
        'I should see:\n """\n Card accepted\n """',
    ]
    tester.write("a.feature", "Feature: F\n" + "".join(f" Scenario: S\n  Then {each}\n" for each in steps))

    results = tester.run("e2e", "generate", "a.feature", "--no-confirm", "--json", code=1).json["scenarios"]

    assert [each["status"] for each in results] == ["passed", "failed", "unresolved", "failed"]


def test_a_description_is_not_typed_and_nothing_is_absent_from_an_error_page(site):
    shown = '="Card declined" is shown'

    results = site(
        PAGE + "<button>Do not subscribe</button>",
        ["Enter 50 characters in Code", shown],
        ["Click Subscribe", shown],
        ["Type $UNSET_PASSWORD into Code", shown],
        ["Go to /nothing", '=I should not see "Secret"'],
    )

    assert [each["status"] for each in results] == [*["unresolved"] * 3, "failed"]
