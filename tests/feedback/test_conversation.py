"""One journey, run against the stand-in, replayed from a cassette, and with `-m live` run against GitHub."""

import json
import os
from pathlib import Path

import pytest
import vcr
from click.testing import CliRunner

from viber_gh.cli.main import main
from viber_gh.github import target
from viber_gh.github.client import Client
from viber_gh.github.host import find_token
from viber_gh.github.pulls import read_pull

CASSETTE = Path(__file__).parents[1] / "cassettes" / "pr-feedback.yaml"
FACTS = CASSETTE.with_suffix(".json")


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")


def open_thread(url, path, environ):
    wanted = target.resolve(url, None, environ, None)
    with Client(wanted.host, find_token(wanted.host, environ), timeout=30, notify=print) as client:
        head = read_pull(client, wanted.repo, wanted.number).head_sha
        comment = {"body": "Please split this file.", "path": path, "commit_id": head, "subject_type": "file"}
        key = client.send("POST", f"/repos/{wanted.repo}/pulls/{wanted.number}/comments", comment)["id"]
    return {"api": wanted.host.rest_url, "pull_request": url, "key": str(key)}


def journey(facts, token):
    environment = {
        "GH_TOKEN": token,
        "GITHUB_API_URL": facts["api"],
        "GITHUB_GRAPHQL_URL": None,
        "GITHUB_SERVER_URL": None,
    }

    def run(*arguments):
        command = [
            "pr-feedback",
            facts["pull_request"],
            "--json",
            "--yes",
            "--pick",
            facts["key"],
            *arguments,
        ]
        result = CliRunner().invoke(main, command, env=environment)
        assert result.exit_code == 0, result.output
        return json.loads(result.stdout)

    [item] = [item for item in run()["items"] if item["task"]]
    assert (item["key"], item["class"]) == (facts["key"], "problem")
    Path(item["reply_file"]).write_text("It stays one file for now.")
    writes = run("--reply", "--resolve")["writes"]
    assert [(write["action"], write["status"]) for write in writes] == [
        ("reply", "done"),
        ("resolve", "done"),
    ]
    assert run("--reply", "--resolve")["writes"] == []


def cassette(mode):
    return vcr.use_cassette(
        CASSETTE,
        record_mode=mode,
        match_on=["method", "uri", "body"],
        filter_headers=["authorization", "user-agent"],
        decode_compressed_response=True,
    )


def record(facts, token, server):
    CASSETTE.unlink(missing_ok=True)
    with cassette("all"):
        journey(facts, token)
    FACTS.write_text(json.dumps({"recorded_from": server} | facts, indent=2) + "\n")


def test_the_journey_on_the_stand_in(pull, ada):
    facts = open_thread(pull.url, "shop/cart.py", ada.environment)

    if os.environ.get("VIBER_GH_RECORD"):
        record(facts, ada.environment["GH_TOKEN"], "the stand-in in tests/standin, not GitHub")
    else:
        journey(facts, ada.environment["GH_TOKEN"])

    assert pull.threads[0].resolved


def test_the_journey_sends_exactly_the_recorded_requests():
    with cassette("none") as played:
        journey(json.loads(FACTS.read_bytes()), "token-for-a-replay")

    assert played.all_played


@pytest.mark.live
def test_the_journey_on_github():
    url, path = os.environ["VIBER_GH_LIVE_PR"], os.environ["VIBER_GH_LIVE_FILE"]
    facts = open_thread(url, path, os.environ)

    record(
        facts, find_token(target.resolve(url, None, os.environ, None).host, os.environ).value, facts["api"]
    )
