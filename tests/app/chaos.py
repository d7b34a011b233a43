"""Delivers a day's events twice and out of order, while servers are killed and GitHub fails."""

import random
import threading
import time
import uuid

from tests.events.conftest import CRASH, ours
from tests.standin import payloads
from tests.standin.server import HANG_UP, flaky


def leave_hanging(github, guid, event, port):
    """Deliver an event and never answer its job's first write, so that a kill is sure to interrupt a job."""
    has_arrived = threading.Event()

    def hang(request, serve):
        if not (request.is_write and "/repos/" in request.path):
            return serve()
        has_arrived.set()
        github.closing.wait()
        return HANG_UP

    github.fault = hang
    assert github.app.deliver(event, guid=guid, port=port) == 202
    assert has_arrived.wait(90)


def ride_out(github, shop, ada, servers, *, seed, kills):
    """The first server is killed at random and started again. Any other is killed for good."""
    dice = random.Random(seed)
    pull = shop.open_pull("totals")
    threads = [pull.thread(f"Change this, {number}.") for number in range(6)]
    for thread in threads[:3]:
        ada.commit(f"Mend it\n\nAddresses: {thread.key}")
    ada.push()
    issues = [shop.open_issue(*CRASH.split("\n", 1)) for _ in range(4 * kills)]
    events = [payloads.pushed(pull), payloads.reviewed(pull, "mira")]
    events += (payloads.replied(each, "ada", "/viber defer") for each in threads[3:])
    events += (
        payloads.commented(each, "kim", f"/viber {word}") for each in issues for word in ("triage", "help")
    )
    sendings = [(str(uuid.uuid4()), event) for event in events] * 2
    leave_hanging(github, *sendings[-1], servers[-1].port)
    dice.shuffle(sendings)

    github.fault, living = flaky(0.2, seed, reads_too=True), list(servers)
    for batch in (sendings[start::kills] for start in range(kills)):
        for guid, event in batch:
            assert github.app.deliver(event, guid=guid, port=dice.choice(living).port) == 202
        time.sleep(dice.random() * 0.3)
        victim = living.pop() if living[1:] else living[0]
        victim.kill()
        if victim in living:
            victim.launch().ready()

    assert servers[0].settle(240) == {"waiting": 0, "running": 0, "done": len(events), "parked": 0}
    assert [[each[:20] for each in sorted(ours(issue))] for issue in issues] == [
        ["<!-- viber-gh:answer", "<!-- viber-gh:triage"]
    ] * len(issues)
    assert [len(each.replies) for each in threads] == [1] * 6
    assert (len(shop.issues) - len(issues), ["nothing open" in each for each in ours(pull)]) == (3, [True])
    # A copy that was posted and then taken back would have reached someone's inbox.
    assert [each.path for each in github.writes if each.method == "DELETE"] == []
    return sum(
        each.get("count", 0) for server in servers for each in server.log if "Took over" in each["message"]
    )
