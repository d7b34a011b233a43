import random

import pytest

from viber_gh.errors import BadInput, NotAuthenticated
from viber_gh.git.checkout import Checkout
from viber_gh.github.host import find_token
from viber_gh.github.target import parse_reference, resolve


@pytest.fixture
def clone_of(someone):
    def make(**remotes):
        developer = someone("ada")
        developer.git("init", "-q")
        for name, url in remotes.items():
            developer.git("remote", "add", name, url)
        return Checkout(developer.root)

    return make


def test_every_spelling_of_a_reference_names_the_same_pull_request(pull, ada):
    link = "https://github.com/Acme/Shop/pull/9"
    for reference in ("9", "#9", "acme/shop#9", pull.url, f"{link}/files?w=1#r5", f" {link}/ "):
        assert ada.feedback(reference, "--json", "--dry-run").json["url"] == pull.url


def test_the_token_never_goes_to_the_host_that_a_pasted_url_names(pull, ada, github, tmp_path):
    with type(github)(tmp_path / "other") as other:
        run = ada.feedback(f"{other.url}/acme/shop/pull/9", code=2)

    assert "nothing was sent" in run.err
    assert other.requests == github.requests == []


def test_the_token_comes_from_gh_token_then_github_token_then_gh(pull, ada):
    good = ada.environment["GH_TOKEN"]
    (ada.programs / "gh").write_text(f'#!/bin/sh\n[ "$1 $2 $3" = "auth token --hostname" ] && echo {good}\n')
    (ada.programs / "gh").chmod(0o755)

    assert ada.feedback(env={"GITHUB_TOKEN": "wrong"}).err == ""
    assert "from GITHUB_TOKEN" in ada.feedback(env={"GH_TOKEN": "", "GITHUB_TOKEN": "wrong"}, code=4).err
    assert ada.feedback(env={"GH_TOKEN": None}).err == ""


# These would reach past loopback through the command, so they stop at the address.
@pytest.mark.parametrize(
    ("url", "rest_url", "graphql_url"),
    [
        ("https://github.com/acme/shop.git", "https://api.github.com", "https://api.github.com/graphql"),
        (
            "https://x:secret@github.com/acme/shop/",
            "https://api.github.com",
            "https://api.github.com/graphql",
        ),
        ("git@github.com:acme/shop.git", "https://api.github.com", "https://api.github.com/graphql"),
        (
            "ssh://git@ssh.github.com:443/acme/shop",
            "https://api.github.com",
            "https://api.github.com/graphql",
        ),
        ("https://acme.ghe.com/acme/shop", "https://api.acme.ghe.com", "https://api.acme.ghe.com/graphql"),
        ("https://git.example/acme/shop", "https://git.example/api/v3", "https://git.example/api/graphql"),
    ],
)
def test_a_remote_gives_the_repository_and_the_api(clone_of, url, rest_url, graphql_url):
    target = resolve(None, None, {}, clone_of(origin=url))

    assert (str(target.repo), target.host.rest_url, target.host.graphql_url) == (
        "acme/shop",
        rest_url,
        graphql_url,
    )


def test_the_repository_comes_from_the_flag_then_the_variables_then_upstream(clone_of):
    checkout = clone_of(origin="git@github.com:ada/shop", upstream="git@github.com:acme/shop")
    variables = {"GH_REPO": "a/gh-repo", "GITHUB_REPOSITORY": "a/workflow"}

    assert str(resolve("9", "a/flag", variables, checkout).repo) == "a/flag"
    assert str(resolve("9", None, variables, checkout).repo) == "a/gh-repo"
    assert str(resolve("9", None, variables | {"GH_REPO": ""}, checkout).repo) == "a/workflow"
    assert str(resolve("9", None, {}, checkout).repo) == "acme/shop"


def test_gh_token_goes_to_another_server_only_when_the_user_names_it(clone_of):
    checkout = clone_of(origin="https://git.example/acme/shop")
    environ = {"GH_TOKEN": "for-github-com", "PATH": ""}

    with pytest.raises(NotAuthenticated, match="GH_ENTERPRISE_TOKEN"):
        find_token(resolve(None, None, environ, checkout).host, environ)
    with pytest.raises(BadInput, match=r"GH_HOST=other\.example"):
        resolve("https://other.example/acme/shop/pull/9", None, environ, checkout)
    chosen = resolve(None, None, environ | {"GH_HOST": "git.example"}, checkout).host
    assert find_token(chosen, environ).value == "for-github-com"


def test_any_text_is_either_a_reference_that_is_safe_in_a_path_or_a_clear_refusal():
    dice = random.Random(1)
    pieces = [
        "https://",
        "github.com",
        "/",
        "acme",
        "..",
        ".",
        "pull",
        "issues",
        "#",
        "9",
        "0",
        "?",
        "@",
        " ",
        "٣",
        "%2f",
    ]
    accepted = 0
    for _ in range(5000):
        parts = ["https://", "github.com", "/", "acme", "/", "shop", "/", "pull", "/", "9"]
        for _ in range(dice.randrange(3)):
            parts[dice.randrange(len(parts))] = dice.choice(pieces)
        try:
            address, number = parse_reference("".join(parts))
        except BadInput:
            continue
        accepted += 1
        assert number > 0
        assert not {address.repo.owner, address.repo.name} & {".", ".."}
        assert not set(address.repo.owner + address.repo.name) & set("/?#%@ ")
    assert 1000 < accepted < 5000
