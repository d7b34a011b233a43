import pytest

from viber_gh.redact import redact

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
