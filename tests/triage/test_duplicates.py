import pytest

from tests.triage.conftest import TRACE

TITLE, BODY = TRACE.split("\n", 1)


def test_duplicates_come_with_state_and_reason_and_a_fixed_one_is_a_regression(mira, shop):
    fixed = shop.open_issue(
        "Checkout crash for Swiss customers", BODY, state="closed", state_reason="completed"
    )
    for n in range(310):
        shop.open_issue(f"Wish number {n}", "A nicer page.")
    shop.open_issue("Checkout is slow for customers", "It takes a minute in 2.1.")
    declined = shop.open_issue(TITLE, BODY, state="closed", state_reason="not_planned")
    issue = shop.open_issue(TITLE, BODY)

    report = mira.run("triage", issue.number, "--json").json

    assert {each["number"]: (each["state"], each["regression"]) for each in report["duplicates"]} == {
        declined.number: ("closed as not planned", False),
        fixed.number: ("closed as completed", True),
    }
    assert all(each["reason"] for each in report["duplicates"])
    assert report["next_step"].startswith("gh issue view ")


def test_a_shared_form_or_a_numbered_series_makes_no_duplicate(mira, shop):
    form = (
        "### What happened?\n\n{}\n\n### Version\n\n2.1\n\n"
        "- [x] I searched the existing issues and read the guide"
    )
    shop.open_issue("[Bug]: Mail is late", form.format("Receipts arrive after a day."))
    shop.open_issue("Upgrade the payment library to 4.1", "Keep the payment library current.")

    for title, body in (
        ("[Bug]: Login fails", form.format("My password is refused.")),
        ("Upgrade the payment library to 4.2", "Keep the payment library current."),
    ):
        assert mira.run("triage", shop.open_issue(title, body).number, "--json").json["duplicates"] == []


@pytest.mark.parametrize(
    ("earlier", "later", "is_duplicate"),
    [
        (TRACE, f"Cannot pay from Zurich\n{BODY}", True),
        (
            TRACE,
            "ValueError at checkout\nSwiss address: ValueError: no tax rate is known for this country",
            True,
        ),
        ("Add dark mode\nIt would be nice.", "Dark mode support\nPlease add dark mode.", True),
        ("CSV export fails on 2.1\nUmlauts break it.", "CSV export fails on 2.2\nUmlauts break it.", True),
        ("Remove unused imports in billing\n", "Remove unused imports in shipping\n", False),
        ("支持微信支付\n希望结算页面支持微信支付", "支持支付宝支付\n希望结算页面支持支付宝支付", False),
    ],
)
def test_a_duplicate_may_be_reworded_but_has_the_same_subject(mira, shop, earlier, later, is_duplicate):
    shop.open_issue(*earlier.split("\n", 1))
    issue = shop.open_issue(*later.split("\n", 1))

    assert len(mira.run("triage", issue.number, "--json").json["duplicates"]) == is_duplicate


def test_an_issue_is_no_duplicate_of_a_later_one(mira, shop):
    issue = shop.open_issue(TITLE, BODY)
    shop.open_issue(TITLE, BODY, state="closed", state_reason="completed")

    assert mira.run("triage", issue.number, "--json").json["duplicates"] == []
