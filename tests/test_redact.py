import random

import pytest

from viber_gh.text.redact import is_same_text, redact
from viber_gh.text.secret_names import holds_secret

KEY_LINE = "MIIEvQIBADANBgkqhkiG9w0BAQEFAASC" * 2
BEGIN, END = (f"-----{word} RSA PRIVATE KEY-----" for word in ("BEGIN", "END"))


@pytest.mark.parametrize(
    "secret",
    [
        "ghp_" + "A1" * 18,
        "ghs_" + "b2" * 18,
        "ghs_123456_eyJhbGciOiJSUzI1NiJ9.eyJpc3MiOiIxMjM0NSJ9.c2ln-bmF0_dXJl",
        "github_pat_" + "11A" * 8 + "_" + "x" * 59,
        "AKIA" + "Q7" * 8,
        "sk-ant-api03-" + "z9" * 20,
        "eyJhbGciOiJSUzI1NiJ9.eyJpc3MiOiIxMjM0NSJ9.c2lnbmF0dXJl",
        f"{BEGIN}\n{KEY_LINE}\nabc=\n{END}",
        f"{BEGIN}\n{KEY_LINE}\n{KEY_LINE}",
    ],
    ids=lambda secret: secret[:8],
)
def test_a_secret_is_taken_out_whole(secret):
    assert redact(f"token={secret}, then more") == "token=[redacted], then more"


@pytest.mark.parametrize(
    "text", ["9ddbd7d1" * 5, "2026-03-02-09-00-00_round-cart-totals-once", "task-" + "a" * 40, "ghp_", BEGIN]
)
def test_what_only_looks_random_is_kept(text):
    assert redact(text) == text


def test_a_variable_holds_a_secret_by_its_name_unless_its_value_is_a_place_or_a_default():
    names = "DB_PASSWORD PGPASSWORD MYSQL_PWD npm_config__authToken SECRET_KEY_BASE"
    names += " API_KEY_2 FILE_TOKEN STRIPE_KEY"
    others = (
        "PWD OLDPWD SSH_AUTH_SOCK TOKENIZERS_PARALLELISM TLS_KEY_FILE MAX_TOKENS GIT_AUTHOR_NAME CACHE_KEY"
    )
    others += " GIT_CONFIG_KEY_0 SECRET_NAME TOKEN_URL SSH_PUBLIC_KEY GIT_ASKPASS KEYBOARD"
    values = ["postgres", "changeme", "/run/secrets/db", "C:\\keys\\a", "keys/app.json", "${DB_PASSWORD}"]

    assert [name for name in names.split() if not holds_secret(name, "/Tr0ub4dor+3")] == []
    assert [name for name in others.split() if holds_secret(name, "Tr0ub4dor+3")] == []
    assert [value for value in values if holds_secret("DB_PASSWORD", value)] == []
    assert not holds_secret("LOOKUP_KEY", "created_at")


def test_a_password_in_a_url_is_taken_out_and_other_urls_stay():
    for url in (
        "postgres://app:{}@db/shop",
        "redis://:{}@db",
        "smtp://a@b.test:{}@mx",
        "/in?a=1&password={}&b",
    ):
        assert redact(url.format("p@ss%231")) == url.format("[redacted]")
    for password in ("wJal/rXUt+nF/EMI=", "/rXUt+nF", "4a/rXUt"):
        assert redact(f"amqp://app:{password}@mq/shop") == "amqp://app:[redacted]@mq/shop"
    harmless = (
        "http://localhost:8080?to=a@b.test ssh://git@host:22/a@v1 docker://node:lts@sha256:12 "
        "https://a.test/b:c@d http://registry:4873/pkg@1.0 http://localhost:PORT/pkg@1 "
        "http://web:${PORT}/a@b git+ssh://git@github.com:org/repo.git@v1 file://C:/Users/a@b "
        "docker://img:tag/x@sha256:12 "
        "postgres://app:${PASS}@db mysql://user:password@db http://[::1]:80/@a /in?password=<yours>"
    )
    assert redact(harmless) == harmless

    dice = random.Random(2)
    pieces = ["a://", "u:", "long-word-1", "@", "h", "/", " ", "?pwd=", "&", "[redacted]", "ghp_" + "A1" * 18]
    for _ in range(2000):
        text = "".join(dice.choices(pieces, k=8))
        assert redact(redact(text)) == redact(text), text
        assert is_same_text(text, redact(text)), text
    assert not is_same_text("It is [redacted]", "It is something else")
