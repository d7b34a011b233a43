"""An agent or a person binds the sentences, and what they chose is saved."""

import json
import sys

from tests.action.tools import PROJECT
from tests.e2e.conftest import generate, plan
from tests.e2e.script import Script
from tests.e2e.test_binding import GO, TILL
from tests.issue_create.test_prompts import converse
from tests.standin.developer import finish

OWED = "We owe 7 by then"
ANSWERS = {GO: 'click <button "Go">', OWED: 'text <p "Total> "Total: 7"'}
BINDINGS = "e2e/tests/bindings/case-0.bindings.yml"


def test_commands_hold_a_scenario_until_it_is_bound_and_then_need_nobody(server, tester):
    server.pages["/"] = TILL
    # The rules find the second result false.
    steps = ["Lose one drink", "=One drink is all that we have", GO, '="Go" is gone']
    story = ["Be of good cheer", *steps]
    tester.write("e2e/plan.md", plan(story))
    script = Script(
        {
            story[0]: "nothing We are",
            steps[0]: ["shows Till", 'click <button "Go">', 'click <button "Drop">'],
            steps[1][1:]: ["click e1", "restart 2", 'lists <list> "Green Tea"'],
            GO: 'click <button "Go">',
            steps[3][1:]: "failed It is still there",
        }
    )
    assert "No scenario is held" in tester.run("e2e", "answer", "click e1", code=2).err

    try:
        run = tester.run("e2e", "bind")
        assert "lists REF TEXT" in run.out and 'listitem "Tea Drop": e' in run.out
        while "No sentence is open" not in run.out:
            run = tester.run("e2e", "answer", *script.answer(run.out), code=None)
    finally:
        tester.run("e2e", "bind", "--stop")

    assert (run.code, "It is still there" in run.out, len(script.refusals)) == (1, True, 2)
    assert "As they read it, it is false" in script.shown and not any(script.left.values())
    file = tester.root / "e2e/tests/test_case_0.py"
    test = file.read_text()
    file.unlink()
    assert generate(tester, story)[0]["steps"][1]["bound_by"] == "agent" and file.read_text() == test


def test_generate_hands_the_open_sentences_to_the_configured_agent(server, tester):
    server.pages["/"] = TILL
    tester.write("script.json", json.dumps(ANSWERS))
    agent = f"PYTHONPATH={PROJECT} {sys.executable} -m tests.e2e.script script.json"
    tester.write(".github/viber-gh.yml", tester.read(".github/viber-gh.yml") + f"plans:\n  agent: {agent}\n")

    [result] = generate(tester, [GO, f"={OWED}"], arguments=["--agent"])

    assert (result["status"], [each["bound_by"] for each in result["sentences"]]) == ("passed", ["agent"] * 2)
    tester.run("e2e", "check")
    tester.write(BINDINGS, tester.read(BINDINGS).replace("Total: 7", "Sum: 7"))
    tester.run("e2e", "check", code=1)
    tester.write(BINDINGS, tester.read(BINDINGS).replace("Sum: 7", "Total: 7"))
    # With nobody to ask, the rules still do not guess at a result in free prose.
    [longer] = generate(tester, [GO, f"={OWED}", "=The Go button is visible"])
    assert (longer["status"], "only guess" in longer["reason"]) == ("unresolved", True)


def test_a_person_picks_from_the_pages_elements(server, tester):
    server.pages["/"] = TILL
    tester.write("e2e/plan.md", plan([GO, f"={OWED}"]))
    terminal = tester.in_terminal("e2e", "bind")

    converse(
        terminal,
        ("What does it take", "click\r"),
        ("Which element", '"Go\r'),
        ("And then", "\r"),
        ("What does it take", "shows\r"),
        ("Which element", "Total\r"),
        ("Text:", "Total: 7\r"),
        ("And then", "\r"),
    )

    assert "1 passed" in finish(terminal)
    assert 'by: person\n  operations:\n  - click(get_by_role("button", name="Go"' in tester.read(BINDINGS)
