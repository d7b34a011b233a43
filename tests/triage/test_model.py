import json

import pytest

from tests.standin.model import scripted_model
from tests.triage.conftest import TRACE, paths, triage


def claim(text, path=None, line=None, symbol=None):
    return {"text": text, "path": path, "line": line, "symbol": symbol}


OPINION = {
    "files": ["shop/cart.py", "shop/invented.py", "shop/tax.py"],
    "feasibility": "feasible",
    "approach": [
        claim("Add a rate to `RATES`, and tell @acme/all.", "shop/tax.py", 1, "RATES"),
        claim("Change it here.", "shop/tax.py", 900),
        claim("Call the helper.", "shop/tax.py", 4, "lookup_rate"),
    ],
    "risks": [
        claim("It breaks shop/billing.py."),
        claim("The `swiss_rate` may differ."),
        claim("See cart.py:10."),
    ],
}


@pytest.fixture
def model(mira):
    with scripted_model(mira, OPINION) as server:
        yield server


def test_a_model_reorders_and_advises_and_whatever_it_invents_is_dropped(mira, model):
    report = triage(mira, TRACE)

    assert paths(report)[:2] == ["shop/cart.py", "shop/tax.py"]
    assert "shop/invented.py" not in json.dumps(report)
    advice = report["model"]
    assert (advice["approach"], advice["risks"]) == (OPINION["approach"][:1], OPINION["risks"][2:])
    assert (advice["feasibility"], advice["dropped"]) == ("feasible", 5)


def test_the_model_gets_no_secret_and_no_tool_and_its_words_are_marked_and_inert(mira, shop, model):
    token = mira.environment["GH_TOKEN"]
    issue = shop.open_issue("Checkout crashes", f"{TRACE}\nMy token is {token}")

    mira.run("triage", issue.number, "--post", "-y", env={"OPENAI_API_KEY": "key-for-another-server"})

    [request] = model.received
    for unwanted in (token, "key-for-another-server", '"tools"'):
        assert unwanted not in request
    assert "A model's opinion: feasible" in issue.conversation[0].body
    assert "@acme" not in issue.conversation[0].body


@pytest.mark.parametrize(("status", "answer"), [(400, "No."), (200, "Not JSON."), (200, None)])
def test_when_the_model_fails_the_plain_report_still_comes(mira, model, status, answer):
    model.status, model.answer = status, answer
    limit = {"VIBER_GH_MODEL_TIMEOUT": "1"} if answer is None else {}

    run = mira.run("triage", "--text", "-", "--json", stdin=TRACE, env=limit)

    assert (paths(run.json)[0], run.json["model"]) == ("shop/tax.py", None)
    assert "without a model's opinion" in run.err


def test_no_model_asks_none(mira, model):
    assert triage(mira, TRACE, "--no-model")["model"] is None
    assert model.received == []
