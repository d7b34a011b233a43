import json
import signal
import socket

from tests.app.servers import wait_until
from tests.events.conftest import ours
from tests.standin import payloads
from tests.standin.app import SECRET, headers_for, post


def test_it_does_not_start_without_a_secret_or_with_a_bad_key(new_server):
    server = new_server()
    assert (
        "VIBER_GH_WEBHOOK_SECRET"
        in server.run("app", "serve", env={"VIBER_GH_WEBHOOK_SECRET": " "}, code=2).err
    )
    assert "not an RSA key" in server.run("app", "serve", env={"VIBER_GH_PRIVATE_KEY": "key.pem"}, code=2).err
    assert "hunter2" not in server.run("app", "serve", "--database", "mysql://a:hunter2@b/c", code=2).err


def test_what_is_not_a_delivery_for_us_gets_its_status_and_queues_nothing(new_server, github, shop):
    server = new_server("--owner", "Acme").launch().ready()
    name, payload = payloads.opened(shop.open_issue("Hello"))
    payload["installation"] = {"id": 1}
    good = json.dumps(payload).encode()

    def status(body, event=name, **changes):
        headers = headers_for(event, body, "guid-1") | {
            key.replace("_", "-"): value for key, value in changes.items()
        }
        return post(server.port, body, {key: value for key, value in headers.items() if value})

    assert [status(good, X_Hub_Signature_256=each) for each in (None, "sha256=é", f"sha256={'0' * 64}")] == [
        401
    ] * 3
    assert [status(each) for each in (b"{", b"[]", b"\xff", b"[" * 300_000, b'{"action": "opened"}')] == [
        400
    ] * 5
    assert status(good, X_GitHub_Delivery=None) == 400
    assert [status(good, "star"), status(good, "ping"), status(good.replace(b"opened", b"pinned"))] == [
        200
    ] * 3
    assert status(good.replace(b"acme/shop", b"other/shop")) == 403
    with socket.create_connection(("127.0.0.1", server.port)) as connection:
        connection.sendall(b"POST /webhook HTTP/1.1\r\nHost: x\r\nContent-Length: 30000000\r\n\r\n")
        assert b" 413 " in connection.recv(100)
    chunks = (b"x" * 1_000_000 for _ in range(27))
    assert (
        server.http.post("/webhook", content=chunks, headers=headers_for(name, b"", "guid-1")).status_code
        == 413
    )
    assert sum(server.counts.values()) == 0

    assert [status(good), status(good)] == [202, 202]
    assert server.settle()["done"] == 1
    assert 'viber_gh_webhooks_total{status="401"} 3.0' in server.http.get("/metrics").text
    assert next(each["address"] for each in server.log if each["message"] == "Listening.") == "127.0.0.1"
    assert {"guid-1"} == {each.get("delivery") for each in server.log if "result" in each}
    assert SECRET not in server.log_file.read_text()

    server.process.send_signal(signal.SIGTERM)
    assert (server.process.wait(30), server.log[-1]["message"]) == (0, "Stopped.")


def test_with_the_database_down_it_answers_503_and_later_asks_for_what_it_missed(
    new_server, postgres, github, shop, issue
):
    server = new_server("--database", postgres.url).launch().ready()
    issues = [issue, *(shop.open_issue(f"Number {number}") for number in range(2))]
    assert github.app.deliver(payloads.commented(issue, "kim", "Thanks!")) == 202

    postgres.stop()
    assert [github.app.deliver(payloads.commented(each, "kim", "/viber help")) for each in issues] == [
        503
    ] * 3
    assert [server.http.get(path).status_code for path in ("/healthz", "/readyz")] == [200, 503]
    wait_until(lambda: 'viber_gh_up{part="worker"} 0' in server.http.get("/metrics").text)
    postgres.start()

    wait_until(lambda: all(map(ours, issues)))
    assert (server.settle()["done"], [len(ours(each)) for each in issues]) == (4, [1, 1, 1])
    assert len(github.app.deliveries) == 7
    assert "a-database-password" not in server.log_file.read_text()


def test_history_is_pruned_but_a_parked_delivery_stays_until_it_is_retried(
    new_server, github, shop, issue, on_main
):
    server = new_server().launch().ready()
    on_main({".github/viber-gh.yml": "triage:\n  on-opne: true\n"})
    other = shop.open_issue("Totals are off", 'File "/srv/shop/cart.py", line 2, in total')
    for guid, event in enumerate(
        [payloads.opened(issue), payloads.opened(other), payloads.commented(issue, "tom", "Hi")]
    ):
        github.app.deliver(event, guid=f"guid-{guid}")
    assert server.settle() == {"waiting": 0, "running": 0, "done": 1, "parked": 2}

    server.kill()
    server.options = ("--keep-days", "0")
    server.launch().ready()
    wait_until(lambda: not server.counts["done"])
    assert [
        (each["id"], "Did you mean `triage.on-open`" in each["detail"]) for each in server.deliveries()
    ] == [("guid-1", True), ("guid-0", True)]

    on_main({".github/viber-gh.yml": "triage:\n  on-open: true\n"})
    github.app.deliver(payloads.opened(issue), guid="guid-0")
    server.run("app", "deliveries", "--retry", "guid-1,guid-9", code=2)
    server.run("app", "deliveries", "--retry", "guid-1")
    assert (server.settle()["done"], len(ours(issue)), len(ours(other))) == (2, 1, 1)

    github.app.deliver(payloads.opened(issue), guid="uninstalled", installation=5)
    assert server.settle()["parked"] == 1
    assert server.run("app", "deliveries", "--discard", "uninstalled", "--json").json["counts"]["parked"] == 0
    assert not any("traceback" in each for each in server.log)
