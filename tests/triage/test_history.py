"""The local copy of a repository's issues."""

import re
from pathlib import Path

from tests.standin.rest import Answer, refusal
from tests.standin.server import BAD_GATEWAY
from tests.triage.conftest import TRACE
from tests.triage.tracker import day

TITLE, BODY = TRACE.split("\n", 1)


def add_old(shop, count, **facts):
    for n in range(count):
        shop.open_issue(f"Note {n}", created_at=day(0, n), updated_at=day(0, n), **facts)


def duplicates(developer, issue, *arguments):
    report = developer.run("triage", issue.number, "--json", *arguments).json
    return [(each["number"], each["state"]) for each in report["duplicates"]]


def pages_read(github):
    pages = [each for each in github.requests if "IssuePage" in (each.body or {}).get("query", "")]
    github.requests.clear()
    return len(pages)


def copies(developer):
    return list(Path(developer.environment["HOME"]).glob(".cache/viber-gh/issues/*.json"))


def test_a_second_run_reads_only_what_has_changed_and_drops_what_was_deleted(mira, shop, github):
    first = shop.open_issue(TITLE, BODY, created_at=day(-1), updated_at=day(-1), author="tom")
    add_old(shop, 250)
    issue = shop.open_issue(TITLE, BODY)
    assert (duplicates(mira, issue), pages_read(github)) == ([(1, "open")], 4)

    first.state = "closed"
    assert (duplicates(mira, issue), pages_read(github)) == ([(1, "closed as completed")], 1)

    del shop.issues[first.number]
    assert duplicates(mira, issue) == []


def test_a_large_tracker_is_read_over_several_runs(mira, shop, github):
    add_old(shop, 450)
    issue = shop.open_issue(TITLE, BODY)

    pages = []
    for _ in range(3):
        duplicates(mira, issue)
        pages.append(pages_read(github))

    assert pages == [3 + 1, 1 + 2, 1]


def test_a_dry_run_keeps_no_copy_and_a_damaged_one_is_replaced(mira, shop):
    shop.open_issue(TITLE, BODY, author="tom")
    issue = shop.open_issue(TITLE, BODY)
    assert (duplicates(mira, issue, "--dry-run"), copies(mira)) == ([(1, "open")], [])

    duplicates(mira, issue)
    [copy] = copies(mira)
    copy.write_bytes(copy.read_bytes()[:-9])

    assert duplicates(mira, issue) == [(1, "open")]
    assert copy.stat().st_mode & 0o077 == 0


def test_a_page_that_github_cannot_finish_is_halved(mira, shop, github):
    add_old(shop, 120)
    github.fault = lambda request, serve: (
        BAD_GATEWAY if request.body["variables"].get("size") == 100 else serve()
    )

    assert len(mira.run("triage", "--backlog", "--json").json["issues"]) == 120


def test_a_backlog_that_cannot_be_read_whole_is_an_error(mira, shop, github):
    add_old(shop, 120)
    github.fault = lambda request, serve: (
        refusal(403, "No") if request.body["variables"]["after"] else serve()
    )

    assert "issues" not in mira.run("triage", "--backlog", "--json", code=1).json


def test_a_server_without_issue_types_is_asked_again_without_them(mira, shop, github):
    shop.open_issue(TITLE, BODY, author="tom")
    issue = shop.open_issue(TITLE, BODY)
    unknown = Answer(200, {"errors": [{"message": "Field 'issueType' doesn't exist on type 'Issue'"}]})
    github.fault = lambda request, serve: (
        unknown if re.search("issueType|duplicateOf", request.body["query"]) else serve()
    )

    assert duplicates(mira, issue) == [(1, "open")]
