import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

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
    """A scripted OpenAI-compatible server."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"])).decode()
            server.received.append(f"{self.headers}{body}")
            if server.answer is None:
                stop.wait()
                return
            message = {"role": "assistant", "content": server.answer}
            choice = {"index": 0, "finish_reason": "stop", "message": message}
            payload = json.dumps(
                {"id": "1", "object": "chat.completion", "created": 1, "model": "m", "choices": [choice]}
            )
            self.send_response(server.status)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(payload.encode())

        def log_message(self, *_):
            pass

    stop = threading.Event()
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.received, server.answer, server.status = [], json.dumps(OPINION), 200
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    address = f"http://127.0.0.1:{server.server_port}/v1"
    mira.write(".github/viber-gh.yml", f"models:\n  default:\n    model: scripted\n    base-url: {address}\n")
    yield server
    stop.set()
    server.shutdown()
    server.server_close()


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
