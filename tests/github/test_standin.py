"""The stand-in's own checks: other tests prove little unless it answers as GitHub's description says."""

import httpx
import pytest

from tests.standin import rest


@pytest.fixture
def api(github, shop):
    headers = {"Authorization": f"Bearer {github.world.token('ada')}"}
    with httpx.Client(
        base_url=f"{github.url}/api/v3/repos/acme/shop", headers=headers, trust_env=False
    ) as api:
        yield api


def test_a_list_links_to_its_other_pages(api, shop):
    shop.labels = list("abcde")

    first = api.get("labels", params={"per_page": 2})
    second = api.get(first.links["next"]["url"])
    last = api.get(first.links["last"]["url"])

    pages = [([each["name"] for each in page.json()], set(page.links)) for page in (first, second, last)]
    assert pages == [
        (["a", "b"], {"next", "last"}),
        (["c", "d"], {"first", "prev", "next", "last"}),
        (["e"], {"first", "prev"}),
    ]
    assert "link" not in api.get("labels").headers


def test_a_list_inside_an_object_is_paged_too(api, shop):
    shop.workflow_runs["ci.yml"] = [{"id": number, "head_sha": "abc"} for number in range(3)]

    page = api.get("actions/workflows/ci.yml/runs", params={"head_sha": "abc", "per_page": 2})

    assert (page.json()["total_count"], len(page.json()["workflow_runs"])) == (3, 2)
    assert [each["id"] for each in api.get(page.links["next"]["url"]).json()["workflow_runs"]] == [0]


def test_an_answer_has_the_fields_that_github_always_sends(api, shop):
    shop.open_issue("Totals are off")

    issue = api.get("issues/1").json()

    assert (issue["locked"], issue["milestone"], issue["user"]["site_admin"]) == (False, None, False)


@pytest.mark.parametrize(
    ("wrong", "complaint"),
    [
        ({"number": "1"}, "$.number: '1' is not of type 'integer'"),
        ({"title": None}, "$.title: None"),
        ({"state_reason": "bored"}, "$.state_reason: 'bored' is not one of"),
        ({"user": {"login": 5}}, "$.user.login: 5 is not of type 'string'"),
        ({"author": "kim"}, "unknown field author"),
    ],
)
def test_a_wrong_answer_is_noticed_each_time_even_after_a_right_one(
    api, github, shop, monkeypatch, wrong, complaint
):
    right = rest.issue_json(shop.open_issue("Totals are off", state_reason="reopened"))
    api.get("issues")
    assert github.complaints == []
    monkeypatch.setattr(rest, "issue_json", lambda issue: right | wrong)

    api.get("issues")
    api.get("issues")

    assert [complaint in each.replace("$[0]", "$") for each in github.complaints] == [True, True]
    github.complaints.clear()
