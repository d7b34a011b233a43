"""An event that comes again under another id costs one request, and still finds whatever has changed."""

import pytest

from tests.events.conftest import ours
from tests.spec.samples import old_run
from tests.standin import payloads
from tests.standin.actions import start_run
from viber_gh.app.file_cache import FileCache

CONFIG = ".github/viber-gh.yml"
IGNORE_MIRA = "feedback:\n  ignore: [mira]\n"


@pytest.fixture
def deliver(server, github):
    """Delivers an event, and returns the requests that it caused, without those for the App's tokens."""

    def run(event):
        before = len(github.requests)
        assert github.app.deliver(event) == 202
        assert server.settle()["parked"] == 0
        return [each for each in github.requests[before:] if "/app/" not in each.path]

    return run


def test_it_costs_one_request_and_finds_each_change_to_the_review(deliver, shop, pull):
    threads = [pull.thread(f"Change this, {number}.") for number in range(3)]
    event = payloads.reviewed(pull, "mira")
    deliver(event)
    assert len(deliver(event)) == 1

    threads[0].comments[0].edit("Round it later.")
    deliver(event)
    assert ["3 open" in each and "Round it later." in each for each in ours(pull)] == [True]

    threads[1].resolved = True
    pull.threads.remove(threads[2])
    deliver(event)
    assert ["1 open" in each for each in ours(pull)] == [True]

    pull.conversation.clear()
    shop.check_runs.clear()
    deliver(event)
    assert (len(ours(pull)), len(shop.check_runs)) == (1, 1)
    assert len(deliver(event)) == 1


def test_it_finds_a_check_that_has_finished(deliver, shop, pull, on_main):
    on_main({CONFIG: "feedback:\n  status: true\n"})
    pull.thread("This rounds too early.")
    event, run = payloads.reviewed(pull, "mira"), start_run(shop, pull.head, "totals")
    deliver(event)
    assert len(deliver(event)) == 1

    job = run.fail("build", "shop/cart.py:8:1: error: no such name")
    deliver(event)
    assert ["no such name" in each for each in ours(pull)] == [True]
    assert len(deliver(event)) == 1

    run.again(job)[0].conclusion = "success"
    shop.statuses[-1]["state"] = "success"
    deliver(event)
    assert ["no such name" in each for each in ours(pull)] == [False]
    assert shop.statuses[-1]["state"] == "failure"


@pytest.mark.parametrize(("is_private", "requests"), [(False, 1), (True, 2)])
def test_it_finds_a_changed_config(deliver, github, pull, someone, on_main, is_private, requests):
    owner = someone("ada")
    owner.publish(github.world.create_repo("acme/.github", is_private=is_private), {CONFIG: "version: 1\n"})
    pull.thread("This rounds too early.")
    pull.thread("Rename this.", author="tom")
    event = payloads.reviewed(pull, "mira")
    deliver(event)
    assert len(deliver(event)) == requests

    owner.commit("Ignore Mira", {CONFIG: IGNORE_MIRA})
    owner.push()
    deliver(event)
    assert ["1 open" in each for each in ours(pull)] == [True]

    on_main({CONFIG: "version: 1\n"})
    deliver(event)
    assert ["2 open" in each for each in ours(pull)] == [True]
    assert len(deliver(event)) == 1


def test_a_push_too_costs_one_request_and_its_files_are_read_again_after_the_next(deliver, ada, shop, pull):
    files = old_run()
    ada.commit("Plan", files)
    ada.push()
    deliver(event := payloads.pushed(pull))
    assert len(deliver(event)) == 1

    plan = next(path for path in files if path.endswith("/plan.md"))
    ada.commit("Record", {plan.replace("plan.md", "status.md"): "done: T1 T2 T9\n"})
    ada.push()
    deliver(event)
    linted = [each["output"] for each in shop.check_runs if "Specs" in each["name"]]
    assert ["T9" in str(each) for each in linted] == [False, True]


def test_the_file_cache_is_bounded_and_keeps_installations_apart():
    cache = FileCache()
    for number in range(60):
        cache.of(1).put(f"file {number}", "x" * 400_000)
    cache.of(2).put("small", "y")
    cache.of(2).put("large", "y" * 600_000)

    assert [bool(cache.of(1).get(key)) for key in ("file 0", "file 59", "small")] == [False, True, False]
    cache.forget(1)
    assert [cache.of(1).get("file 59"), cache.of(2).get("small"), cache.of(2).get("large")] == [
        None,
        "y",
        None,
    ]
