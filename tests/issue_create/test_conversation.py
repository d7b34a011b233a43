"""Filing an issue: against the stand-in, from a cassette, and with `-m live` against GitHub."""

import os
from pathlib import Path

import pytest

from tests.cassettes import Cassette, run_in_process
from tests.forms.samples import ANSWERS, BUG, FOLDER
from tests.issue_create.conftest import BUG_REPORT
from viber_gh.github import target
from viber_gh.github.host import find_token

pytestmark = pytest.mark.usefixtures("in_an_empty_folder")


def journey(facts, token):
    Path(FOLDER).mkdir(parents=True)
    Path(FOLDER, "bug.yml").write_text(BUG, encoding="utf-8")

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GH_REPO", facts["repository"])
        first, second = (run_in_process(facts, token, *BUG_REPORT) for _ in range(2))
        parsed = run_in_process(facts, token, "forms", "parse", str(first["number"]))

    assert (first["created"], second["created"], second["url"]) == (True, False, first["url"])
    assert parsed["answers"] == ANSWERS


CASSETTE = Cassette("issue-create", journey)


def test_the_journey_on_the_stand_in(shop, ada):
    facts = {"api": ada.environment["GITHUB_API_URL"], "repository": shop.name}

    CASSETTE.run_on_the_stand_in(facts, ada.environment["GH_TOKEN"])

    assert len(shop.issues) == 1


def test_the_journey_sends_exactly_the_recorded_requests():
    assert CASSETTE.replays_in_full()


@pytest.mark.live
def test_the_journey_on_github():
    wanted = target.resolve(os.environ["VIBER_GH_LIVE_PR"], None, os.environ, None)
    facts = {"api": wanted.host.rest_url, "repository": str(wanted.repo)}

    CASSETTE.record(facts, find_token(wanted.host, os.environ).value, facts["api"])
