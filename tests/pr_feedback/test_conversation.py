"""One journey, run against the stand-in, replayed from a cassette, and with `-m live` run against GitHub."""

import os
from pathlib import Path

import pytest

from tests.cassettes import Cassette, run_in_process
from viber_gh.github import target
from viber_gh.github.client import Client
from viber_gh.github.host import find_token
from viber_gh.github.reads.pulls import read_pull

pytestmark = pytest.mark.usefixtures("in_an_empty_folder")


def open_thread(url, path, environ):
    wanted = target.resolve(url, None, environ, None)
    with Client(wanted.host, find_token(wanted.host, environ), timeout=30, notify=print) as client:
        head = read_pull(client, wanted.repo, wanted.number).head_sha
        comment = {"body": "Please split this file.", "path": path, "commit_id": head, "subject_type": "file"}
        key = client.rest.pulls.create_review_comment(
            wanted.repo.owner, wanted.repo.name, wanted.number, data=comment
        ).json()["id"]
    return {"api": wanted.host.rest_url, "pull_request": url, "key": str(key)}


def journey(facts, token):
    def run(*arguments):
        return run_in_process(
            facts, token, "pr-feedback", facts["pull_request"], "--pick", facts["key"], *arguments
        )

    [item] = [item for item in run()["items"] if item["task"]]
    assert (item["key"], item["class"]) == (facts["key"], "problem")
    Path(item["reply_file"]).write_text("It stays one file for now.")
    writes = run("--reply", "--resolve")["writes"]
    assert [(write["action"], write["status"]) for write in writes] == [
        ("reply", "done"),
        ("resolve", "done"),
    ]
    assert run("--reply", "--resolve")["writes"] == []


CASSETTE = Cassette("pr-feedback", journey)


def test_the_journey_on_the_stand_in(pull, ada):
    facts = open_thread(pull.url, "shop/cart.py", ada.environment)

    CASSETTE.run_on_the_stand_in(facts, ada.environment["GH_TOKEN"])

    assert pull.threads[0].resolved


def test_the_journey_sends_exactly_the_recorded_requests():
    assert CASSETTE.replays_in_full()


@pytest.mark.live
def test_the_journey_on_github():
    url, path = os.environ["VIBER_GH_LIVE_PR"], os.environ["VIBER_GH_LIVE_FILE"]
    facts = open_thread(url, path, os.environ)

    CASSETTE.record(
        facts, find_token(target.resolve(url, None, os.environ, None).host, os.environ).value, facts["api"]
    )
