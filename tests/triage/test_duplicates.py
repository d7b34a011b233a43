from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from tests.triage.conftest import TRACE
from viber_gh.github.model import OtherIssue
from viber_gh.jobs.triage.duplicates import IssueIndex

TITLE, BODY = TRACE.split("\n", 1)
STOCK = "System.NullReferenceException: Object reference not set to an instance of an object."
TEMPLATE = """\
**Describe the bug**
A clear and concise description of what the bug is.

**To Reproduce**
1. Go to '...'
2. Click on '....'
3. Scroll down to '....'

If applicable, add screenshots to help explain your problem.
 - Browser [e.g. chrome, safari]
"""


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


def issues_of(*texts):
    """Issues that were opened a minute apart. A text's first line is its title."""
    start = datetime(2026, 1, 1, tzinfo=UTC)
    return [
        OtherIssue(number, "", *text.split("\n", 1), "open", start + timedelta(minutes=number), "kim")
        for number, text in enumerate(texts, 1)
    ]


def duplicates_of_last(issues):
    return [each.issue.number for each in IssueIndex(issues).duplicates(issues[-1], is_bug=True)]


def crash(message, *calls, title=None):
    frames = "".join(f"   at Shop.{call}()\n" for call in calls)
    return f"{title or f'[BUG] {message}'}\n\n```\n{message}\n{frames}```\n"


@pytest.mark.parametrize(
    ("earlier", "later", "expected"),
    [
        (["Accounts.Avatar.Load"], ["Printing.Receipt.Footer"], []),
        (["Accounts.Avatar.Load", "Program.Main"], ["Printing.Receipt.Footer", "Program.Main"], []),
        (["Accounts.Avatar.Load", "Program.Main"], ["Accounts.Avatar.Load", "Program.Main"], [1]),
    ],
)
def test_a_stock_message_makes_a_duplicate_only_where_the_frames_agree(earlier, later, expected):
    assert duplicates_of_last(issues_of(crash(STOCK, *earlier), crash(STOCK, *later))) == expected


def test_an_error_without_frames_is_evidence_unless_it_is_a_stock_message():
    def quoting(message):
        return issues_of(
            crash(message, title="Checkout fails"), crash(message, title="Checkout cannot finish paying")
        )

    assert duplicates_of_last(quoting("LedgerException: The voucher balance went negative twice.")) == [1]
    assert duplicates_of_last(quoting(STOCK)) == []


@pytest.mark.parametrize(
    "text", ["asdf\nasdf", "[Bug]: \n", "\n", "Help\n", f"asdf\n{TEMPLATE}", f"Bug report\n{TEMPLATE}"]
)
def test_two_empty_or_junk_issues_are_no_duplicates(text):
    assert duplicates_of_last(issues_of(text, text)) == []


def test_a_template_that_was_left_unfilled_makes_no_duplicate():
    titles = [
        "Mail is late",
        "Totals are off",
        "Cannot click the login button",
        "Cannot scroll in the browser",
    ]

    assert duplicates_of_last(issues_of(*(f"{title}\n{TEMPLATE}" for title in titles))) == []


def test_the_same_fault_in_other_words_is_a_duplicate_but_not_in_another_part():
    earlier = "CSV export fails with umlauts\nThe file is cut."

    assert duplicates_of_last(issues_of(earlier, "Umlauts: cannot export CSV\nIt stops halfway.")) == [1]
    assert duplicates_of_last(issues_of(earlier, "PDF export fails with umlauts\nIt stops halfway.")) == []


def test_at_most_three_duplicates_are_shown():
    assert len(duplicates_of_last(issues_of(*[TRACE] * 6))) == 3


def test_similar_issues_are_earlier_ones_best_first_whatever_their_numbers():
    near, far, _, issue, moved = issues_of(
        "Receipt mail is late\n", "Mail has no logo\n", "Dark mode\n", *["Receipt mail is very late\n"] * 2
    )
    moved = replace(moved, created_at=near.created_at - timedelta(days=1))
    later = replace(issue, number=6, created_at=issue.created_at + timedelta(days=1))

    found = IssueIndex([later, issue, far, near, moved]).similar(issue, 5)

    assert {other for other, _ in found[:2]} == {moved, near}
    assert found[2:] == [(far, pytest.approx(0.25, abs=0.15))]
    assert found == IssueIndex([far, near, moved]).similar(issue, 5)


def test_a_draft_is_compared_with_every_issue_even_if_the_clock_is_behind():
    [issue] = issues_of(TRACE)
    draft = replace(issue, number=0, created_at=issue.created_at - timedelta(days=30))

    assert [each.issue for each in IssueIndex([issue]).duplicates(draft, is_bug=True)] == [issue]


def test_an_old_issue_is_found_behind_many_that_share_its_common_words():
    crowd = [f"Checkout crashes for customers of shop{n}\nIt happens often." for n in range(500)]

    assert duplicates_of_last(issues_of(TRACE, *crowd, TRACE)) == [1]


def closed_for(issue, original):
    return replace(issue, state="closed as a duplicate", duplicate_of=original)


def test_a_closed_duplicate_leads_to_its_original_once():
    original, first, second, issue = issues_of("Rates are incomplete\n", TRACE, TRACE, TRACE)
    index = IssueIndex([original, closed_for(first, 1), closed_for(second, 2)])

    [duplicate] = index.duplicates(issue, is_bug=True)

    assert duplicate.issue == original
    assert duplicate.reason.startswith("its duplicate #")


def test_an_issue_is_no_duplicate_of_one_that_was_closed_for_it():
    first, issue = issues_of(TRACE, TRACE)

    assert duplicates_of_last([closed_for(first, 2), issue]) == []


@pytest.mark.parametrize("original", [1, 3, 99])
def test_a_closed_duplicate_is_shown_itself_if_it_has_no_earlier_original(original):
    first, issue, later = issues_of(TRACE, TRACE, "Rates are incomplete\n")

    assert duplicates_of_last([closed_for(first, original), later, issue]) == [1]


def test_a_short_report_that_was_sent_twice_is_a_duplicate(mira, shop):
    body = 'File "/srv/shop/cart.py", line 8, in discount\nKeyError: 3'
    first, second = (shop.open_issue("Checkout crashes", body) for _ in range(2))

    [found] = mira.run("triage", second.number, "--json").json["duplicates"]

    assert (found["number"], found["reason"]) == (first.number, "the same title")


def test_a_templates_question_about_errors_is_no_error_message(mira, shop):
    prompt = (
        "#### If you experience a compilation error: can you [compile and run the unit tests](https://a.b/c)?"
    )
    for title in ("Assertion failure in the lexer", "Another assertion failure in the writer"):
        issue = shop.open_issue(title, f"{prompt}\nYes.")

    assert "both quote" not in mira.run("triage", issue.number).out
