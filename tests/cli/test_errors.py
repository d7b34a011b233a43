import time

import pytest

from tests.standin.developer import NOWHERE
from tests.standin.rest import Answer, refusal
from tests.standin.server import BAD_GATEWAY, HANG_UP


def assert_short(run, *expected):
    assert run.out == ""
    assert 1 <= len(run.err.splitlines()) <= 2
    for text in expected:
        assert text in run.err


def test_no_token(pull, ada, github):
    assert_short(ada.feedback(env={"GH_TOKEN": None}, code=4), "No token", "GH_TOKEN", "gh auth login")
    assert github.requests == []


@pytest.mark.parametrize("token", ["wrong-token-value", "wrong token\nvalue"])
def test_a_wrong_token_is_not_echoed(pull, ada, token):
    assert_short(ada.feedback(env={"GH_TOKEN": token}, code=4), "from GH_TOKEN")
    assert token not in ada.feedback("--debug", env={"GH_TOKEN": token}, code=4).err


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["77"], "acme/shop has no pull request #77."),
        (["9", "-R", "acme/none"], "acme/none was not found"),
        (["https://github.com/acme/shop/issues/9"], "is an issue, not a pull request"),
        (["7x"], "Give its number"),
        (["99999999999"], "Give its number"),
        (["9", "-R", "shop"], "OWNER/NAME"),
        (["--reply", "--apply-suggestions"], "cannot be combined"),
    ],
)
def test_bad_input(pull, ada, arguments, expected):
    assert_short(ada.feedback(*arguments, code=2), expected)


def test_a_branch_with_no_pull_request(pull, ada):
    ada.git("switch", "-q", "-c", "other", "--track", "origin/main")

    assert_short(ada.feedback(code=2), "no pull request for the branch other", "pr-feedback NUMBER")


def test_a_folder_that_is_no_clone(someone):
    assert_short(someone("ada").feedback(9, code=2), "--repo OWNER/NAME")


@pytest.mark.parametrize(
    "answer",
    [
        refusal(
            403, "API rate limit exceeded", x_ratelimit_remaining=0, x_ratelimit_reset=int(time.time()) + 3000
        ),
        refusal(403, "You have exceeded a secondary rate limit."),
        refusal(429, "Slow down", retry_after=600),
        Answer(200, {"errors": [{"type": "RATE_LIMITED", "message": "API limit exceeded"}]}),
    ],
)
def test_a_rate_limit(pull, ada, github, answer):
    github.fault = lambda request, serve: answer

    assert_short(ada.feedback(code=1), "rate limit", "Run this again after")
    assert len(github.requests) == 1


def test_a_server_that_hangs(pull, ada, github):
    github.fault = lambda request, serve: github.closing.wait() and HANG_UP

    assert_short(ada.feedback(env={"VIBER_GH_TIMEOUT": "0.3"}, code=1), "did not answer", "VIBER_GH_TIMEOUT")


def test_a_server_that_is_not_there(pull, ada):
    run = ada.feedback(9, "-R", "acme/shop", env={"GITHUB_API_URL": NOWHERE}, code=1)

    assert_short(run, "Could not connect to 127.0.0.1:9")


def test_a_read_survives_a_502_and_a_page_that_is_not_json_is_explained(pull, ada, github):
    github.fault = lambda request, serve: BAD_GATEWAY if len(github.requests) == 1 else serve()
    ada.feedback()

    github.fault = lambda request, serve: Answer(200, "<html>Sign in to the network</html>")
    assert_short(ada.feedback(code=1), "did not answer as GitHub's API does")


def test_a_bad_setting_is_named(pull, ada):
    assert_short(ada.feedback(env={"VIBER_GH_TIMEOUT": "soon"}, code=2), "VIBER_GH_TIMEOUT")


def test_json_and_debug_on_an_error(pull, ada):
    run = ada.feedback(77, "--json", "--debug", code=2)

    assert run.json["error"] == "acme/shop has no pull request #77."
    assert "Traceback" in run.err
