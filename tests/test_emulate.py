"""A second opinion on our REST calls, from a server that we did not write."""

import json
import subprocess
import time
from base64 import b64encode
from contextlib import suppress

import httpx
import pytest

from tests.action import tools
from tests.app.servers import Server, wait_until
from tests.events.conftest import CRASH
from tests.forms.samples import ANSWERS, BODY, BUG, FOLDER
from tests.issue_create.conftest import BUG_REPORT
from tests.standin.app import APP_ID, LOGIN, SECRET, pem
from tests.standin.ports import reserve_port
from tests.standin.world import Identity, git

SEED = {
    "tokens": {"token-of-ada": {"login": "ada", "scopes": ["repo", "user"]}},
    "github": {
        "users": [{"login": "ada"}, {"login": "mira"}],
        "orgs": [
            {"login": "acme", "members": [{"login": login, "role": "admin"} for login in ("ada", "mira")]}
        ],
        "repos": [{"owner": "acme", "name": "shop", "auto_init": True}],
    },
}


@pytest.fixture
def app_server(github, tmp_path):
    server = Server(github, tmp_path / "server")
    yield server
    server.kill()


@pytest.fixture
def emulator(tmp_path, request):
    node, apps = tools.program("node"), []
    if "app_server" in request.fixturenames:
        hook = f"http://127.0.0.1:{request.getfixturevalue('app_server').port}/webhook"
        app = {"app_id": APP_ID, "slug": "shopkeeper", "name": "shopkeeper", "private_key": pem()}
        app |= {
            "permissions": {"contents": "write", "issues": "write"},
            "events": ["issues", "issue_comment"],
        }
        app["installations"] = [{"installation_id": 100, "account": "acme", "repository_selection": "all"}]
        apps.append(app | {"webhook_url": hook, "webhook_secret": SECRET})
    port = str(reserve_port())
    url, seed = f"http://127.0.0.1:{port}", tmp_path / "seed.json"
    seed.write_text(json.dumps(SEED | {"github": SEED["github"] | {"apps": apps}}))
    options = (
        "--service",
        "github",
        "--host",
        "127.0.0.1",
        "--port",
        port,
        "--base-url",
        url,
        "--seed",
        seed,
    )
    server = subprocess.Popen(
        [node, tools.EMULATOR, "start", *options], cwd=tmp_path, stdout=subprocess.DEVNULL
    )
    headers = {"Authorization": "Bearer token-of-ada"}
    with httpx.Client(base_url=f"{url}/repos/acme/shop", headers=headers, trust_env=False) as api:
        for _ in range(300):
            with suppress(httpx.ConnectError):
                api.get("labels")
                break
            time.sleep(0.1)
        api.environment = {"GITHUB_API_URL": url, "GH_TOKEN": "token-of-ada"}
        yield api
    server.kill()
    server.wait()


@pytest.fixture
def author(emulator, ada, shop):
    """It serves no git, so pushes go to a repository on disk."""
    ada.git("remote", "set-url", "origin", "https://github.com/acme/shop.git")
    ada.git("config", f"url.{shop.path}.insteadOf", "https://github.com/acme/shop.git")
    ada.environment |= emulator.environment
    emulator.post("labels", json={"name": "bug"})
    return ada


def test_an_issue_is_created_once_and_parsed_back(emulator, author):
    author.write(f"{FOLDER}/bug.yml", f"type: Bug\n{BUG}")

    first, second = (author.run(*BUG_REPORT, "-a", "@me", "-y", "--json").json for _ in range(2))

    [issue] = emulator.get("issues").json()
    assert (issue["title"], issue["body"]) == ("[Bug]: Totals are off", BODY)
    assert (first["labels"], first["assignees"]) == (["bug"], ["ada"])
    assert first["url"] == second["url"] == issue["html_url"]
    assert "dropped the type Bug" in first["dropped"][-1]
    assert author.run("forms", "parse", issue["number"], "--json").json["answers"] == ANSWERS


def test_a_pull_request_is_created_once(emulator, author, shop):
    number = emulator.post("issues", json={"title": "Totals are off"}).json()["number"]
    main = emulator.get("git/ref/heads/main").json()["object"]["sha"]
    emulator.post("git/refs", json={"ref": "refs/heads/totals", "sha": main}).raise_for_status()
    emulator.put(
        "contents/a.txt", json={"message": "Add", "content": "YQ==", "branch": "totals"}
    ).raise_for_status()
    head = author.commit(f"Round once\n\nFixes #{number}")

    first, second = (author.run("pr-create", "-d", "-l", "bug", "-r", "mira", "-y") for _ in range(2))

    [pull] = emulator.get("pulls").json()
    assert first.out == second.out == f"{pull['html_url']}\n"
    assert (pull["title"], pull["draft"], pull["body"][-9:]) == ("Totals are off", True, f"Closes #{number}")
    assert [each["login"] for each in pull["requested_reviewers"]] == ["mira"]
    assert [each["name"] for each in pull["labels"]] == ["bug"]
    # It cannot assign a pull request.
    assert "not assigned to you" in first.err
    assert git(shop.path, "rev-parse", "totals") == head


def test_an_opened_issue_arrives_as_a_signed_webhook_and_is_triaged_by_the_app(
    app_server, emulator, github, shop, ada
):
    """The stand-in serves the GraphQL and the git that the emulator lacks, to whatever token that minted."""
    ada.git("push", "-q", "origin", "totals:main")
    title, body = CRASH.split("\n", 1)
    shop.open_issue(title, body)
    tokens = set()

    def trusting(request, serve):
        tokens.add(token := request.authorization.rpartition(" ")[2])
        github.world.identities[token] = Identity(LOGIN)
        return serve()

    github.fault = trusting
    addresses = {"GITHUB_GRAPHQL_URL": f"{github.url}/api/graphql", "GITHUB_SERVER_URL": github.url}
    app_server.environment |= addresses | {"GITHUB_API_URL": emulator.environment["GITHUB_API_URL"]}
    app_server.launch().ready()
    config = {"message": "Set up", "content": b64encode(b"triage:\n  on-open: true\n").decode()}
    emulator.put("contents/.github/viber-gh.yml", json=config).raise_for_status()

    emulator.post("issues", json={"title": title, "body": body}).raise_for_status()

    wait_until(lambda: sum(app_server.counts.values()))
    assert app_server.settle()["parked"] == 0, app_server.deliveries()
    [comment] = emulator.get("issues/1/comments").json()
    assert "shop/cart.py#L8" in comment["body"]
    assert ([each[:4] for each in tokens], comment["user"]["login"], github.writes) == (["ghs_"], LOGIN, [])
