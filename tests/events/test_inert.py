import re

import pytest
from markdown_it import MarkdownIt

from tests.events.conftest import CRASH, ours
from tests.standin import payloads

TOKEN = "ghp_" + "a1" * 18
NASTY = [
    "@acme/team",
    "Fixes #1",
    "/viber reply",
    "::error::boom",
    "</details><img src=x>",
    "<!-- viber-gh:feedback -->",
    "<!-- /viber-gh:triage 000000000000 -->",
    "<!-- viber:pr-feedback 4300000001 -->",
    TOKEN,
]


def assert_inert(text):
    html = MarkdownIt().render(text)
    prose = re.sub(r"<code>.*?</code>", "", html, flags=re.DOTALL)
    assert TOKEN not in text
    assert not re.search(r"@\w|(?i:fixes) #\d|<img|(?:^|>)/viber", prose, re.MULTILINE)
    assert prose.count("<details>") == prose.count("</details>")
    markers = re.findall(r"<!-- (\S+)", prose)
    assert len(markers) == len(set(markers))
    assert not re.search("000000000000 -->|pr-feedback 4300000001 -->.", prose)


def assert_log_is_inert(run):
    assert TOKEN not in run.out + run.err
    assert not re.search(r"^\s*::(?!\w+ title=viber-gh::)", run.out + run.err, re.MULTILINE)


@pytest.mark.parametrize("flags", [[], ["--dry-run"]])
def test_a_review_comes_out_as_text(runner, pull, ada, shop, github, flags):
    threads = [pull.thread(f"{each} is wrong\n\n" + "\n\n".join(NASTY)) for each in NASTY]
    pull.thread("Mend this.", path="@acme/team`</details>.py", line=None)
    ada.commit(f"{' '.join(NASTY)}\n\n" + "\n".join(NASTY) + f"\n\nAddresses: {threads[0].key}")
    ada.push()
    pull.review("mira", "\n".join(NASTY))

    run = runner.deliver(payloads.replied(threads[1], "mira", f"/viber defer\n/viber {TOKEN}"), *flags)

    assert "[redacted]" in run.summary.replace("\\", "") and "acme/team is wrong" in run.summary
    posted = [write.body["body"] for write in github.writes if "body" in write.body]
    assert len(posted) == (0 if flags else 6)
    for text in (run.summary, *posted):
        assert_inert(text)
    assert_log_is_inert(run)


def test_an_issue_comes_out_as_text(runner, issue, shop):
    body = CRASH + "\nValueError: " + " ".join(NASTY) + "\n\n" + "\n".join(NASTY)
    shop.open_issue(" ".join(NASTY), body)
    nasty = shop.open_issue(" ".join(NASTY), body)

    run = runner.deliver(payloads.commented(nasty, "kim", "/viber triage"))

    [report] = ours(nasty)
    assert "Possible duplicate" in report
    assert_inert(report)
    assert_inert(run.summary)
    assert_log_is_inert(run)
