"""Each operation of a binding works in the walk and in the test, and each check fails on its own bug."""

import re

import pytest

from tests.e2e.conftest import generate, run_the_tests
from tests.e2e.script import Script

DESK = """<title>Desk</title><h1>Desk</h1><p id=sum>Sum: 10</p><p id=due>Sum: 12</p>
<p id=owner>Ada<style>b {}</style></p>
<ol id=cards><li draggable=true>Pear<li draggable=true>Apple</ol>
<label>Note <input id=note placeholder="Keep it short!"></label><p>Opened 3 May 2024, 9:05</p>
<label>Photo <input id=photo type=file></label><p id=said></p>
<select aria-label=Size><option>Small<option>Large</select><label><input type=checkbox> Urgent</label>
<button id=more>More</button><button id=send disabled>Send</button><button id=wipe>2 to wipe</button>
<a href=/help target=_blank>Help</a> <a href="data:text/csv,name,Pear" download=cards.csv
 onclick="return confirm('Now?')">Export</a>
<iframe srcdoc="<button onclick='this.textContent=`Rung`'>Ring</button>"></iframe>
<script>
more.onclick = () => { sum.textContent = "Sum: 12"; send.disabled = false; note.focus(); };
cards.ondragover = (event) => event.preventDefault();
cards.ondrop = () => cards.append(cards.firstChild);
photo.onchange = () => said.textContent = photo.files[0].name;
wipe.onclick = () => confirm("Really?") && cards.replaceChildren();
</script>"""
STORY = {
    "Have a go at raising it": 'hover <button "More">; click <button "More">',
    "=We owe more, as much as is due, and it is as it was owned": (
        'increased <p "Sum: 12"> 2; same <p "Sum: 12"> <p "Sum: 12"(?=.*\\n.*Ada)>; unchanged <p "Ada">'
    ),
    "=The cursor waits for a note, and sending is possible": (
        'focused <textbox "Note">; enabled <button "Send">'
    ),
    "Put things in order by hand": 'drag <listitem "Pear"> <listitem "Apple">',
    "=They run from A to Z": "sorted <list> ascending; lists <list> Apple Pear",
    "=Each thing has its place": 'above <heading> <list>; left_of <button "More"> <button "2 to wipe">',
    "=We learn when it was opened, and how long notes are to be": (
        'has_a <p "Opened> date; visible <p "Opened>; placeholder <textbox "Note"> short'
    ),
    "Make it as big and pressing as can be, with a picture": (
        'select <combobox "Size"> Large; check <checkbox "Urgent">; upload <\\w+ "Photo"> plan.md'
    ),
    "=All of that took": 'value <combobox "Size"> Large; checked <checkbox "Urgent">; shows plan.md',
    "=No size is huge, and one is small": "absent <combobox> huge; shows <combobox> Small",
    "Get the data out": 'accept; download <link "Export">',
    "=What we got has our cards": "downloaded cards.csv Pear",
    "Ask for advice": 'open_tab <link "Help">',
    "=Advice comes up apart": "url /help; title Advice",
    "Call for somebody": 'click <button "Call">',
    "=We are told to wait": "dialog Coming",
    "Be done with it, and make some noise": [
        "close_tab; more",
        "frame <iframe>; more",
        'click <button "Ring">',
    ],
    "=The bell has sounded": 'text <button "Rung"> Rung',
    "Get rid of it all, for sure": ["frame; more", 'accept; click <button "2 to wipe">'],
    "=We were asked first, and nothing remains": "dialog Really?; count <list> 0",
}
# What is replaced, by what, and some words of the failure.
BUGS = [
    ('"Sum: 12"; send', '"Sum: 13"; send', "should be increased by 2"),
    ("<button id=more>", "<button id=more style=float:right>", "should be left_of"),
    ("note.focus();", "", "focused"),
    ("cards.append(cards.firstChild)", "0", "should be ascending"),
    ("text/csv,name,Pear", "text/csv,nothing", "nothing"),
    ('confirm("Really?")', 'confirm("Sure?")', "Sure?"),
]


def bind_the_story(server, tester, language):
    server.pages |= {"/": DESK, "/help": "<title>Advice</title><button onclick=alert(`Coming`)>Call</button>"}
    script = Script({sentence.removeprefix("="): answers for sentence, answers in STORY.items()})
    with script.as_model(tester):
        [result] = generate(tester, list(STORY), arguments=("--lang", language))
    assert (script.refusals, result["reason"], result["status"]) == ([], None, "passed")
    return result


@pytest.mark.parametrize("language", ["python", "ts"])
def test_the_test_passes_without_a_resolver(server, tester, language):
    bind_the_story(server, tester, language)
    server.pages["/"] = DESK.replace("3 May 2024, 9:05", "4 June 2025, 10:00").replace("2 to", "3 to")

    assert "1 passed" in run_the_tests(server, tester, language)


@pytest.mark.slow
@pytest.mark.parametrize("language", ["python", "ts"])
def test_the_test_fails_on_each_bug(server, tester, language):
    file = tester.root / bind_the_story(server, tester, language)["file"]
    # One run tries them all, with a copy of the test for each page.
    for number, (sound, broken, _) in enumerate(BUGS):
        server.pages[f"/{number}"] = DESK.replace(sound, broken)
        moved = re.sub(r"goto\([\"']{2}\)", f'goto("/{number}")', file.read_text())
        file.with_name(file.name.replace("case", f"bug_{number}")).write_text(moved)

    said = run_the_tests(server, tester, language)

    assert f"{len(BUGS)} failed" in said and "1 passed" in said, said
    assert [words for *_, words in BUGS if words not in said] == []
