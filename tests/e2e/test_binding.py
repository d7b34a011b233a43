"""Whoever binds a sentence, a check that is worth nothing is refused, and one that is false fails."""

import json

from tests.e2e import test_checks
from tests.e2e.conftest import generate
from tests.e2e.script import Script
from tests.standin.model import scripted_model

TILL = """<h1>Till</h1><p>Thanks for coming</p><p id=total>Total: 5</p><p id=said></p>
<ul><li>Tea <button onclick="this.parentNode.remove()">Drop</button><li>Green Tea</ul>
<label>Name <input></label>
<button onclick="total.textContent = 'Total: 7'; said.textContent = 'Booked, not paid'">Go</button>"""
GO = "Get things moving"
# Each sentence is untrue after GO, or its answers do not show that it is true.
WORTHLESS = {
    'It ought to say "Paid" somewhere': ["shows Booked", "visible <heading>", "absent Paid"],
    'It ought to say "paid" somewhere': ['shows "Booked, not paid"', "nothing fine", 'click <button "Go">'],
    "What we owe amounts to 5": ['shows "Total: 7"', 'visible <p "Total>', "url /"],
    "All is as it ought to be": ["visible e0", "visible <heading>", "absent Zebra"],
    "Our name has changed by now": ["visible <textbox>", "title Till; more", 'shows ""'],
    "Both drinks count": ["shows Tea", "unchanged e0", "visible e999"],
    'Nobody can see "Green Tea" any more': ['shows "Green Tea"', 'absent "Green Tea Latte"', "hidden e0"],
}
# Each answer would get round a rule, and is refused with these words.
TURNED_ROUND = [
    ('It ought to say "Due" somewhere', "url /", "no check has that"),
    ('It ought to say "Sent" somewhere', "lacks_class <heading> Sent", "does not say"),
    ("Our name is plain", "lacks_class <heading> zebra", "No page so far"),
    ("Our debt amounts to 5", 'absent "Total: 5"', "says 5"),
    ("What we owe amounts to 0", 'absent "Total: 5"', "says 0"),
    ("We owe 2 coins", 'shows "Total: 7"; shows "Total: 7"', "says 2"),
    ("A receipt pops up", "absent receipt", "denies nothing"),
    ("A receipt pops up", "absent receipt; shows Till", "nothing that the sentence names"),
    ("What we owed is displayed", 'absent "Total: 5"', "only find something absent"),
    ("What we owe is no longer shown", 'shows "Total: 7"', "only find something there"),
    ("What we owe goes down", 'increased <p "Total>', "the opposite"),
    ("The sum has left us", 'hidden <p "Total: 5">', "still there"),
    ("The sum has left us", "hidden g4", "not shown before"),
    ("The entry agrees with itself", 'same <listitem> <button "Drop">', "a part of the other"),
]


def test_no_check_is_accepted_that_is_always_true_or_about_something_else(server, tester):
    server.pages["/"] = TILL
    server.pages["/2"] = TILL.replace("<p id=said>", "<p id=said hidden>").replace("<li>Tea ", "<li>")
    lead, last = 'Make sure of "Paid", somehow', "We owe more than before"
    turned = {}
    for sentence, answer, _ in TURNED_ROUND:
        turned.setdefault(sentence, ["manual x"]).insert(-1, answer)
    others = {
        GO: ['click <button "Go">', *["reuse 1"] * len(WORTHLESS)],
        lead: ["nothing later", "manual x"],
    }
    script = Script(WORTHLESS | turned | others)
    story = ["Go to /2", GO, *(f"={each}" for each in turned), lead, f"={last}"]

    with script.as_model(tester):
        _, *results = generate(tester, story, *([GO, f"={each}"] for each in WORTHLESS))

    assert [(each["status"], each["file"]) for each in results] == [("unresolved", None)] * len(WORTHLESS)
    assert not any(script.left[each] for each in WORTHLESS)
    expected = [*(words for *_, words in TURNED_ROUND), "needs a check"]
    refusals = script.refusals[: len(expected)]
    assert [words for words, said in zip(expected, refusals, strict=True) if words not in said] == []


def test_a_false_check_is_final_and_a_resolver_may_say_failed_or_manual(server, tester):
    server.pages["/"] = TILL
    answers = {
        GO: ['click <button "Go">'] * 3,
        "What we owe amounts to 5": ['shows "Total: 5"', 'shows "Total: 7"'],
        "A receipt pops up": "failed There is no receipt",
        "We owe more than before": 'increased <p "Total>; except its colour',
        "A bell rings": "manual It is a sound",
    }
    with (script := Script(answers)).as_model(tester):
        false, lacking, partial = generate(
            tester,
            [GO, "=What we owe amounts to 5"],
            [GO, "=A receipt pops up"],
            [GO, "=We owe more than before", "=A bell rings"],
        )

    assert (false["status"], script.asked.count("What we owe amounts to 5")) == ("failed", 1)
    assert (lacking["status"], "There is no receipt" in tester.read(lacking["file"])) == ("failed", True)
    assert (partial["status"], "It is a sound" in partial["reason"]) == ("manual", True)
    assert partial["sentences"][1]["note"] == "Not checked: its colour"
    assert "expect_change" in partial["sentences"][1]["code"][0] and not partial["sentences"][2]["code"]


def test_a_model_neither_chooses_between_two_matches_nor_types_or_goes_where_it_likes(server, tester):
    server.pages["/"] = f"{TILL}<a href=#a>More</a><a href=#b>More</a>"
    step, other = 'Sign as "Ada", somehow', "Prove who we are"
    tester.environment["DEPLOY_KEY"] = "for-no-page"
    script = Script(
        {
            step: ["fill <textbox> Eve", "goto https://example.test/", "upload <textbox> ../x"],
            other: "fill <textbox> $DEPLOY_KEY",
        }
    )

    with script.as_model(tester):
        results = generate(tester, ["Click More", '="Go" is shown'], [step, '="Go" is shown'], [other])

    assert [each["status"] for each in results] == ["unresolved"] * 3
    assert set(script.asked) == {step, other} and not script.left[step]
    assert "does not name $DEPLOY_KEY" in script.refusals[-1]


def save(tester, number, bindings):
    steps = [{"step": sentence, "operations": [operation]} for sentence, operation in bindings.items()]
    document = {"version": 1, "source": "e2e/plan.md", "scenario": f"case-{number}", "steps": steps}
    tester.write(f"e2e/tests/bindings/{number}.bindings.yml", json.dumps(document))


def test_a_bound_check_is_as_strict_about_errors_sight_and_whole_values_as_the_grammar(server, tester):
    late = "setTimeout(() => f.contentDocument.body.append('Error'), 400)"
    server.pages |= {
        "/": test_checks.PAGE,
        "/late": f'<button onclick="{late}">Delete</button><iframe id=f></iframe>',
    }
    delete = {"Delete it": 'click(get_by_role("button", name="Delete"))'}
    tea = 'get_by_role("row").filter(has=get_by_text("Green Tea", exact=True))'
    untrue = {
        **{f'"{each}" is shown': f'shows("{each}")' for each in (*test_checks.UNSEEN, "Under", "saved")},
        'The "Faded" button is visible': 'visible(get_by_role("button", name="Faded"))',
        '"Milk" is listed': 'shows("Milk")',
        "The price of Tea is 2": f'shows({tea}, "2")',
        "The total is 10": 'shows("Total: 10")',
        'I should not see "Framed"': 'absent("Framed")',
    }
    stories = [
        ("/dead", delete, {'"Tea" is gone': 'absent("Tea")'}),
        ("/500", delete, {'"Order" is shown': 'shows("Order")'}),
        ("/late", delete, {'I should not see "Error"': 'absent("Error")'}),
        ("/", {}, untrue | {'"Rice" is listed': 'shows("Rice")'}),
    ]
    for number, (_, actions, checks) in enumerate(stories):
        save(tester, number, actions | checks)

    results = generate(
        tester,
        *([f"Go to {path}", *actions, *(f"={each}" for each in checks)] for path, actions, checks in stories),
    )

    assert [each["status"] for each in results[:3]] == ["failed"] * 3
    passed = [each["text"] for each in results[3]["steps"] if each["status"] == "passed"]
    assert passed == ["Go to /", '"Rice" is listed']


def test_a_repair_binds_actions_again_and_never_what_is_expected(server, tester):
    server.pages["/"] = TILL
    owed = "We owe 7 by then"
    script = Script(
        {
            GO: ['click <button "Go">', 'shows "Total: 5"', "manual Hard", 'click <button "Book">'],
            owed: 'shows "Total: 7"',
        }
    )
    with script.as_model(tester):
        [first] = generate(tester, [GO, f"={owed}"])
        test = tester.read(first["file"])
        server.pages["/"] = TILL.replace(">Go<", ">Book<").replace("Total: 7", "Total: 8")

        [unasked] = generate(tester, [GO, f"={owed}"], arguments=["--force"])
        assert "--repair" in unasked["reason"] and tester.read(first["file"]) == test
        [repaired] = generate(tester, [GO, f"={owed}"], arguments=["--repair"])

    assert (repaired["status"], repaired["failing_step"], script.asked.count(owed)) == ("failed", owed, 1)
    assert script.refusals == [
        "A repair gives actions only. The saved checks stay as they are.",
        "A repair takes no test away. Give the actions, or `failed`.",
    ]
    assert '+  - click(get_by_role("button", name="Book", exact=True))' in repaired["diff"]

    def edit_meanwhile(_):
        for name in (first["file"], "e2e/tests/bindings/case-0.bindings.yml"):
            tester.write(name, tester.read(name) + "# Mine\n")
        return {"operations": ["reload"]}

    server.pages["/"] = TILL
    tester.write(".github/viber-gh.yml", tester.read(".github/viber-gh.yml").partition("models:")[0])
    with scripted_model(tester, edit_meanwhile):
        [edited] = generate(tester, [GO, f"={owed}"], arguments=["--repair"])

    [copy] = (tester.root / ".temp/viber/e2e/replaced").iterdir()
    assert "edited during the walk" in edited["reason"]
    assert "# Mine" in tester.read(first["file"]) and "# Mine" in copy.read_text()
