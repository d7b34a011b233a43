"""What the client adds to githubkit's typed methods and paging."""

import subprocess
import sys
from datetime import UTC, datetime

import pytest

from tests.standin.rest import Answer
from tests.standin.server import BAD_GATEWAY, StandIn
from viber_gh.github import host as hosts
from viber_gh.github.client import Client
from viber_gh.github.failures import ServerFault
from viber_gh.github.model import Repo
from viber_gh.github.reads.repos import list_issues, read_labels

pytestmark = pytest.mark.usefixtures("in_an_empty_folder")
SHOP = Repo("acme", "shop")
LABELS = [f"label {number}" for number in range(201)]


@pytest.fixture
def client(github, shop):
    shop.labels = LABELS
    host = hosts.from_environment({"GITHUB_API_URL": f"{github.url}/api/v3"})
    token = hosts.Token(github.world.token("ada"), "the test")
    with Client(host, token, timeout=30, notify=print, sleep=lambda _: None) as client:
        yield client


def test_every_page_is_read_and_a_later_one_is_retried_too(client, github):
    github.fault = lambda request, serve: BAD_GATEWAY if len(github.requests) == 2 else serve()

    assert read_labels(client, SHOP) == LABELS
    assert [each.query.get("page") for each in github.requests] == [None, "2", "2", "3"]


def test_the_token_does_not_follow_a_link_to_another_host(client, github, tmp_path):
    with StandIn(tmp_path / "other") as other:

        def linking_elsewhere(request, serve):
            answer = serve()
            return Answer(200, answer.body, {"Link": answer.headers["Link"].replace(github.url, other.url)})

        github.fault = linking_elsewhere

        assert (read_labels(client, SHOP), other.requests) == (LABELS, [])


def test_a_write_is_sent_once(client, github):
    github.fault = lambda request, serve: BAD_GATEWAY

    with pytest.raises(ServerFault):
        client.rest.issues.create("acme", "shop", title="Totals are off")

    assert len(github.requests) == 1


def test_half_an_emoji_is_replaced_on_every_page(client, shop):
    shop.labels = [f"{name} \ud83d" for name in LABELS]

    assert read_labels(client, SHOP) == [f"{name} \ufffd" for name in LABELS]


def test_a_time_is_sent_in_the_documented_form_and_no_api_version_is_asked_for(client, github):
    list(list_issues(client, SHOP, since=datetime(2026, 1, 2, 3, 4, 5, 6, UTC)))

    assert github.requests[0].query["since"] == "2026-01-02T03:04:05Z"
    assert "x-github-api-version" not in client.rest.repos.get("acme", "shop").raw_request.headers


def test_a_typed_call_builds_none_of_githubkits_models(client):
    program = f"""
import sys
from viber_gh.github import client, host
here = host.from_environment({{"GITHUB_API_URL": "{client.host.rest_url}"}})
connection = client.Client(here, host.Token("{client.token.value}", ""), timeout=30, notify=print)
print(connection.rest.repos.get("acme", "shop").json()["full_name"])
print([name for name in sys.modules if name.startswith("githubkit_schemas") and ".group_" in name])
"""

    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "acme/shop\n[]\n"
