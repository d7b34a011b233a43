import json

from tests.standin.model import scripted_model

PAGE = (
    '<h1>Due: 7</h1><button onclick="this.textContent = '
    "'Done'\">Go</button><a href=#a>More</a><a href=#b>More</a>"
)


def test_a_model_picks_typed_actions_but_never_between_two_matches(site, tester):
    with scripted_model(tester, {"actions": [{"verb": "click", "element": 2}]}) as model:
        vague, two = site(PAGE, ["Get things moving", '="Done" is shown'], ["Click More", '="Go" is shown'])

    assert (vague["status"], two["status"], len(model.received)) == ("passed", "unresolved", 1)
    assert 'name="Go", exact=True).click()' in tester.read(vague["file"])
    assert "chose these actions" in vague["steps"][0]["notes"][0]


def test_a_model_cannot_weaken_an_expectation_or_invent_an_element(site, tester):
    step = ["=What we owe amounts to 5"]
    with scripted_model(tester, None) as model:
        for claim, status in (
            ({"claim": "shows_text", "element": 1, "value": "7"}, "unresolved"),
            ({"claim": "is_visible", "element": 1}, "unresolved"),
            ({"claim": "shows_text", "element": 99, "value": "5"}, "unresolved"),
            ({"claim": "shows_text", "element": 1, "value": "5"}, "failed"),
        ):
            model.answer = json.dumps({"assertions": [claim]})
            assert site(PAGE, step)[0]["status"] == status
