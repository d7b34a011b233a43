"""Opening a pull request: against the stand-in, and from a cassette."""

import pytest

from tests.cassettes import Cassette, run_in_process
from tests.standin.world import git


def journey(facts, token):
    first, second = (run_in_process(facts, token, "pr-create", "--reviewer", "mira") for _ in range(2))

    assert (first["created"], second["created"], second["url"]) == (True, False, first["url"])


CASSETTE = Cassette("pr-create", journey)


@pytest.fixture(autouse=True)
def in_a_clone(in_an_empty_folder, ada, shop, monkeypatch):
    """Its remote is on disk, so that only the API's requests go over HTTP."""
    git(ada.root, "remote", "set-url", "origin", "https://github.com/acme/shop")
    git(ada.root, "config", f"url.{shop.path}.insteadOf", "https://github.com/acme/shop")
    ada.write("pull_request_template.md", "## Summary")
    monkeypatch.chdir(ada.root)


def test_the_journey_on_the_stand_in(shop, ada):
    CASSETTE.run_on_the_stand_in({"api": ada.environment["GITHUB_API_URL"]}, ada.environment["GH_TOKEN"])

    assert shop.pulls[1].reviewers == ["mira"]


def test_the_journey_sends_exactly_the_recorded_requests():
    assert CASSETTE.replays_in_full()
