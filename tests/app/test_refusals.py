"""What the App refuses, or is refused, harms nothing else. A start is slow, so the parts share one server."""

import random
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

from tests.app.servers import wait_until
from tests.events.conftest import ours
from tests.standin import payloads
from tests.standin.app import PERMISSIONS


def test_refusals(new_server, github, shop, issue, pull, on_main):
    server = new_server("--owner", "amce").launch().ready()

    an_owner_that_is_added_gets_what_was_refused(server, github, shop.open_issue("Hello"))
    half_an_emoji_is_accepted(server, github, issue)
    a_rerun_is_answered(server, github, pull)
    a_large_repository_is_not_cloned(server, github, shop.open_issue("Slow"), on_main)
    a_refused_burst_is_one_refresh_and_an_uninstall_clears_it(server, github, pull)


def an_owner_that_is_added_gets_what_was_refused(server, github, issue):
    github.app.installations |= {2: "other", 3: "amce"}
    wait_until(lambda: any(each.path.endswith("/deliveries") for each in github.requests))
    name, payload = payloads.commented(issue, "kim", "/viber help")
    for installation, owner, status in ((1, "acme", 403), (2, "other", 403), (3, "amce", 202)):
        event = name, payload | {"repository": {"full_name": f"{owner}/shop"}}
        assert github.app.deliver(event, guid=owner, installation=installation) == status
    # That was long before the server last caught up.
    github.app.deliveries[0][0]["delivered_at"] = (datetime.now(UTC) - timedelta(days=1)).isoformat()
    server.settle()
    server.run("app", "deliveries", "--discard", "amce")

    server.kill()
    server.options = ("--owner", "acme", "--owner", "amce", "--max-repo-size", "1")
    server.launch().ready()

    [asked] = wait_until(lambda: [each for each in server.log if each["message"].startswith("Asked")], 30)
    assert asked["count"] == 1
    wait_until(lambda: ours(issue))


def half_an_emoji_is_accepted(server, github, issue):
    events = [payloads.commented(issue, "kim", text) for text in ("Hi", "/viber help \ud83d", "Hi", "Hi")]
    with ThreadPoolExecutor(4) as senders:
        assert list(senders.map(github.app.deliver, events)) == [202] * 4

    assert server.http.get("/readyz").is_success
    server.settle()
    assert len(ours(issue)) == 1


def a_rerun_is_answered(server, github, pull):
    assert github.app.deliver(payloads.rerequested(pull, {"id": 1})) == 202

    server.settle()
    assert len(pull.repo.check_runs) == 2


def a_large_repository_is_not_cloned(server, github, issue, on_main):
    on_main({"data.bin": random.Random(1).randbytes(1_100_000)})
    github.git_authorizations.clear()
    # The second time, GitHub's figure is out of date.
    for kilobytes, is_fetched in ((2_000, False), (1, True)):
        issue.repo.kilobytes = kilobytes
        github.app.deliver(payloads.commented(issue, "kim", "/viber triage"))
        server.settle()
        assert (bool(github.git_authorizations), list(server.data.glob("clones/*/*"))) == (is_fetched, [])

    assert ["limit of 1 MB" in each for each in ours(issue)] == [True, True]


def a_refused_burst_is_one_refresh_and_an_uninstall_clears_it(server, github, pull):
    def parked_by_a_burst(withheld):
        thread, parked = pull.thread("Change this."), server.counts["parked"]
        for token in github.app.minted:
            github.world.identities[token].permissions -= withheld
        github.app.permissions -= withheld
        end = len(github.app.deliveries) + 5
        # The lane is held until the whole burst is in, however slow this machine is.
        github.fault = lambda _, serve: wait_until(lambda: len(github.app.deliveries) >= end) and serve()
        github.app.deliver(payloads.commented(pull, "kim", "/viber help"))
        for _ in range(4):
            github.app.deliver(payloads.replied(thread, "mira", "And soon."))
        return server.settle()["parked"] - parked

    start = len(server.log)
    assert parked_by_a_burst({"checks"}) == 0
    [refresh] = (each["message"] for each in server.log[start:] if each["message"].startswith("Ran feedback"))
    assert "lacks `checks: write`" in refresh
    assert parked_by_a_burst(PERMISSIONS) == 2  # The command, and one refresh for all the rest.

    github.app.deliver(("installation", {"action": "deleted"}))
    assert server.settle()["parked"] == 0
