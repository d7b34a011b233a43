"""When triage comments, and what it then says."""

import re

import pytest

from tests.events.conftest import BOT, Runner
from tests.standin import payloads
from tests.triage.conftest import CODE, TRACE, triage
from tests.triage.tracker import day

TITLE, BODY = TRACE.split("\n", 1)
MESSAGE = "no tax rate is known for this country"
README = """\
# Shop

## Installing

Unpack it.

```sh
# Change the tax rate
```

## Changing the tax rate

Each country's rate is in the settings.
"""


def comment_on(developer, issue):
    developer.run("triage", issue.number, "--post", "-y")
    return next((each.body for each in issue.conversation if "viber-gh:triage" in each.body), None)


@pytest.fixture
def runner(github, tmp_path):
    return Runner(github, tmp_path / "runner", BOT)


@pytest.mark.parametrize(
    ("title", "body", "screened_as"),
    [
        ("Problem in vat_for", "<!-- Describe it -->\n### Steps\n\n_No response_", "empty"),
        (".", "call `vat_for` now", "spam"),
        ("Shop update for me", CODE["shop/tax.py"], "spam"),
        ("Version 3", "- [ ] Speed up `vat_for`\n- [x] #4\n- [ ] Test `send_receipt` again", "tracking list"),
        ("Tracking issue: taxes", "Everything about `vat_for` and its rates goes here.", "tracking list"),
        ("Best prices on watches", "Visit our store today for the best total price on every item!", None),
        ("Typo in shop/mail.py", "The second line has one.", None),
    ],
)
def test_it_is_silent_unless_asked(mira, shop, runner, title, body, screened_as):
    issue = shop.open_issue(title, body)

    assert mira.run("triage", issue.number, "--json").json["screened_as"] == screened_as
    assert comment_on(mira, issue) is None
    runner.deliver(payloads.commented(issue, "mira", "/viber triage"))
    assert "viber-gh:triage" in issue.conversation[-1].body


def test_the_comment_adds_what_last_changed_the_line_and_where_the_titles_name_is_used(mira, shop):
    change = mira.commit(
        "Refuse @all unknown countries",
        {"shop/tax.py": CODE["shop/tax.py"].replace("ValueError", "KeyError")},
    )
    mira.git("tag", "v2.1")
    mira.commit("Add a rate", {"shop/tax.py": mira.read("shop/tax.py").replace("19", "20")})
    mira.push()

    comment = comment_on(mira, shop.open_issue("vat_for crashes", BODY))

    assert re.search(rf"last changed by .*{change}\) “Refuse @\Wall unknown countries” .*in `v2.1`", comment)
    assert re.search(r"Uses of `vat_for`.*shop/cart.py:10.*In tests: .*tests/test_tax.py:1\S* \(2\)", comment)


def test_a_guessed_kind_and_size_stay_out_of_the_comment_but_reach_a_template(mira, shop):
    assert not {"bug", "Size", "size"} & set(comment_on(mira, shop.open_issue(TITLE, BODY)).split())

    mira.write(".github/viber-gh/triage.md.j2", "{{ kind }} {{ size }} {{ confidence }}")
    assert "bug S high" in comment_on(mira, shop.open_issue(TITLE, BODY))


@pytest.mark.parametrize(
    ("title", "body"),
    [
        ("SQL injection in vat_for", BODY),
        ("[Security] Rates can be read by guests", BODY),
        ("Incomplete fix for CVE-2024-12345", f"An attacker can still do it.\n{BODY}"),
        ("Problem with the country", f"{BODY}\n{'A long log line.' * 1000}\nThis is CWE-89, SQL injection."),
        ("Problem with the country", f"A remote attacker can read any order through `vat_for`.\n{BODY}"),
        (
            "Crash in the parser",
            "==1==ERROR: AddressSanitizer: heap-use-after-free\n#0 0x1 in vat_for shop/tax.py:6",
        ),
    ],
)
def test_a_possible_vulnerability_gets_a_pointer_and_no_public_analysis(mira, shop, runner, title, body):
    shop.takes_private_reports = True
    issue = shop.open_issue(title, body)

    run = runner.deliver(payloads.commented(issue, "mira", "/viber triage"))

    assert f"{shop.url}/security/advisories/new" in issue.conversation[-1].body
    assert "tax.py" not in f"{issue.conversation[-1].body} {run.summary} {run.outputs} {run.out}"
    assert "shop/tax.py" in mira.run("triage", issue.number).out


def test_the_pointer_names_only_what_the_repository_has(mira, shop):
    assert "Ask the maintainers" in comment_on(mira, shop.open_issue("XSS in the cart", "See the title."))

    shop.security_policy = f"{shop.url}/security/policy"
    comment = comment_on(mira, shop.open_issue("Path traversal in receipts", "See the title."))
    assert shop.security_policy in comment and "advisories" not in comment


@pytest.mark.parametrize(
    "text",
    [
        "Upgrade the mailer for the vulnerability CVE-2024-12345\nIt is fixed upstream.",
        "[Feature] Add an XSS filter\nIt would be nice to have one.",
        "How do I prevent SQL injection?\nI am a beginner.",
        "Docs: broken link in the XSS section\nIt gives a 404.",
    ],
)
def test_other_talk_of_security_gets_no_pointer_and_no_analysis(mira, shop, text):
    title, body = text.split("\n")

    assert comment_on(mira, shop.open_issue(title, f"{body} See `vat_for`.")) is None


def test_a_label_or_a_later_comment_can_make_it_a_vulnerability(mira, shop):
    assert comment_on(mira, shop.open_issue(TITLE, BODY, labels=["Security"])) is None

    issue = shop.open_issue(TITLE, BODY)
    assert "tax.py" in comment_on(mira, issue)
    issue.comment("kim", "In fact a remote attacker can use this.")
    assert "tax.py" not in comment_on(mira, issue)


@pytest.mark.parametrize(
    "text",
    [
        "Dependency injection fails\nThe security group is missing, so I get a stack overflow.",
        "Is async on the roadmap?\nI would like to know whether that is planned for a future version.",
        "404\nEvery page of my shop gives that since the upgrade, and all of them worked before.",
    ],
)
def test_ordinary_issues_are_not_screened_out(mira, text):
    assert triage(mira, text)["screened_as"] is None


def test_a_question_gets_the_section_or_the_closed_issue_that_answers_it(mira, shop):
    head = mira.commit(
        "Write the manual", {"README.md": README, "CHANGELOG.md": "## Gift wrap paper\n\nNew."}
    )
    mira.push()
    old = shop.open_issue(
        "Which gift wrap paper is available?", "For a birthday parcel.", state="closed", created_at=day(1)
    )
    old.comment("mira", "Red only.")

    in_docs = comment_on(
        mira, shop.open_issue("How do I change the tax rate?", "I looked everywhere for it.")
    )
    asked_before = comment_on(
        mira, shop.open_issue("Can I choose the gift wrap paper?", "It is a parcel for a friend.")
    )

    assert (
        f"“Changing the tax rate” in [`README.md`]({shop.url}/blob/{head}/README.md?plain=1#L11)" in in_docs
    )
    assert "answered in** #1" in asked_before and "CHANGELOG" not in asked_before
    assert (
        comment_on(mira, shop.open_issue("How do I change the logo?", "I looked everywhere for it.")) is None
    )


def test_an_earlier_issue_on_the_subject_is_named_unless_the_reporter_knows_it(mira, shop):
    log = "```\nchecking for gcc... yes\nchecking for a portable linker... none found on this host\n```"
    shop.open_issue("Voucher balance needs an expiry date", "A voucher should expire.", created_at=day(1))
    shop.open_issue("Slow on macOS", log, created_at=day(2))

    def related(title, body):
        report = mira.run("triage", shop.open_issue(title, body, author="tom").number, "--json").json
        del shop.issues[report["issue"]]
        return report["related_issue"]

    assert related("Show the voucher balance in the header", "A voucher is hard to find.") == 1
    assert related("Show the voucher balance in the header", "A voucher is hard to find, as in #1.") is None
    assert related("Wrong font on macOS", log) is None


def test_a_removed_message_is_named_with_its_commit_and_release(mira, shop, runner):
    fix = mira.commit("Assume zero", {"shop/tax.py": "def vat_for(cart):\n    return 0\n"})
    mira.git("tag", "v2.2")
    mira.commit("Later")
    mira.push("--tags")
    issue = shop.open_issue(TITLE, BODY)

    runner.deliver(payloads.commented(issue, "mira", "/viber triage"))

    assert f"{fix})" in issue.conversation[-1].body
    assert f"released in `v2.2`) removed `{MESSAGE}`" in issue.conversation[-1].body
    assert [each["commit"] for each in triage(mira, TRACE)["possible_fixes"]] == [fix]


@pytest.mark.parametrize(
    "files",
    [
        {"shop/tax.py": "def vat_for(cart):\n    return 0\n", "shop/rates.py": f'ERROR = "{MESSAGE}"\n'},
        {"shop/tax.py": CODE["shop/tax.py"].replace("is known", 'is "\n            "known')},
    ],
)
def test_a_message_that_was_moved_or_wrapped_is_not_taken_for_a_fix(mira, files):
    mira.commit("Tidy", files)

    assert triage(mira, TRACE)["possible_fixes"] == []


def test_a_merged_pull_request_that_refers_to_it_counts_until_it_is_reopened(mira, shop):
    merged = (7, mira.git("rev-parse", "HEAD"), day(2))
    shop.open_issue("Older", state="closed")
    issue = shop.open_issue(
        "Umlauts are lost", "They show as boxes.", created_at=day(1), merged_pulls=[merged]
    )
    assert f"- #7 ({day(2)[:10]}) refers to this issue." in comment_on(mira, issue)

    issue.reopened_at = day(3)
    assert "#7" not in comment_on(mira, issue)


def test_a_commit_that_only_waits_for_a_fix_or_was_reverted_does_not_count(mira, shop):
    shop.open_issue("Older", state="closed")
    issue = shop.open_issue("Umlauts are lost", "They show as boxes.", created_at=day(1))
    mira.commit("Skip the test until #2 is fixed")
    mira.commit("Bump the mailer from 1.0 to 1.1\n\n- Fix headers (#2)")
    mira.commit("Keep umlauts, see #2", {"shop/text.py": "KEEP = True\n"})
    mira.git("revert", "--no-edit", "HEAD")
    assert mira.run("triage", issue.number, "--json").json["possible_fixes"] == []

    fix = mira.commit("Keep umlauts after all, see #2")
    mira.git("tag", "nightly-2026.12")
    mira.commit("Release")
    mira.git("tag", "v2.1")
    [found] = mira.run("triage", issue.number, "--json").json["possible_fixes"]
    assert (found["commit"], found["release"]) == (fix, "v2.1")


def test_the_fixes_of_similar_issues_point_to_their_files_and_give_the_size(mira, shop):
    for n, when in enumerate(("after midnight", "on the first of a month")):
        fix = mira.commit("Fix", {"shop/page_c.py": f"LIMIT = {n}\n", "tests/test_c.py": f"n = {n}\n"})
        title = f"Voucher balance resets {when}"
        shop.open_issue(title, "The voucher balance is zero.", state="closed", closer=fix, created_at=day(n))
    mira.push()
    issue = shop.open_issue(
        "Voucher balance resets on refund", "The voucher balance is zero again.", author="tom"
    )

    report = mira.run("triage", issue.number, "--json").json

    assert report["files"][0]["path"] == "shop/page_c.py"
    comment = comment_on(mira, issue)
    assert "changed to fix #" in comment
    assert "**Likely size S:** the fixes of similar issues changed 1 file for #" in comment


def test_the_comment_follows_what_the_reporter_adds(mira, shop, runner, github):
    mira.commit("Configure", {".github/viber-gh.yml": "triage:\n  on-open: true\n"})
    mira.push()
    issue = shop.open_issue("[Bug] Totals are wrong", "It crashes.")
    runner.deliver(payloads.opened(issue))
    [ours] = issue.conversation
    assert "It would help to have" in ours.body

    runner.deliver(payloads.commented(issue, "tom", "Maybe `send_receipt`?"))
    assert len(github.writes) == 1
    runner.deliver(payloads.commented(issue, "kim", BODY))
    assert "It would help" not in ours.body and "shop/tax.py:6" in ours.body

    empty = shop.open_issue("Receipts", "")
    runner.deliver(payloads.opened(empty))
    assert empty.conversation == []
    empty.body = 'File "shop/mail.py", line 2, in send_receipt'
    name, payload = payloads.opened(empty)
    for _ in range(2):
        runner.deliver((name, payload | {"action": "edited"}))
    assert ["shop/mail.py:2" in each.body for each in empty.conversation] == [True]
