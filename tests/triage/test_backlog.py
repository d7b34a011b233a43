"""`triage --backlog`, from GitHub and from a file."""

import json
import random

import pytest

from tests.standin.developer import Developer
from tests.triage.conftest import TRACE
from tests.triage.tracker import add_history, day, exported, open_new
from viber_gh.errors import BadInput
from viber_gh.jobs.triage import issue_file

TITLE, BODY = TRACE.split("\n", 1)


@pytest.fixture
def offline(github, tmp_path):
    """Someone with no token and no clone."""
    developer = Developer(github, tmp_path / "offline")
    del developer.environment["GH_TOKEN"]
    return developer


def by_number(run):
    return {each["issue"]: each for each in run.json["issues"]}


def test_it_lists_what_a_maintainer_can_act_on_and_writes_nothing(mira, shop, github):
    add_history(shop)
    first, second = (shop.open_issue(TITLE, BODY, author=name, created_at=day(99)) for name in ("kim", "tom"))
    fixed = shop.open_issue("Umlauts are lost in addresses", "They show as boxes.", created_at=day(100))
    head = mira.commit(f"Keep umlauts\n\nSee #{fixed.number}, and other/project#{first.number}.")
    mira.git("tag", "v2.2")
    unlabelled = open_new(shop, "question", "area: stock")
    asked, answered = (
        shop.open_issue(f"The {part} looks odd", "It just does.") for part in ("logo", "footer")
    )
    for issue in (asked, answered):
        issue.comment("mira", "Which browser is that?", created_at=day(101))
    answered.comment("kim", "Firefox, why?")

    found = by_number(mira.run("triage", "--backlog", "--json"))
    out = mira.run("triage", "--backlog").out

    assert len(found) == 6
    assert [each["number"] for each in found[second.number]["duplicates"]] == [first.number]
    assert (found[first.number]["duplicates"], found[first.number]["possible_fixes"]) == ([], [])
    assert [(each["commit"], each["release"]) for each in found[fixed.number]["possible_fixes"]] == [
        (head, "v2.2")
    ]
    assert (found[unlabelled.number]["kind"], set(found[unlabelled.number]["labels"])) == (
        "question",
        {"question", "area: stock"},
    )
    assert [found[each.number]["waiting_since"] for each in (asked, answered)] == [day(101)[:10], None]
    for heading in (
        "May be fixed already",
        "Possible duplicates (1)",
        "Waiting for the reporter (1)",
        "Labels to add",
    ):
        assert heading in out
    assert github.writes == []


def test_post_previews_the_labels_adds_them_once_and_never_comments(mira, shop, github):
    add_history(shop)
    bug, wish = open_new(shop, "bug", "area: mail"), open_new(shop, "enhancement", "area: mail")
    refused = open_new(
        shop, "bug", "area: stock", label_events=[("bug", "mira", day(200))], unlabelled=["bug"]
    )
    assert "triage.labels" in mira.run("triage", "--backlog", "--post", "-y", code=2).err
    mira.write(".github/viber-gh.yml", "triage:\n  labels: bug, enhancement\n")

    assert f"To add: bug to #{bug.number}" in mira.run("triage", "--backlog", "--post", "--dry-run").out
    assert "--yes" in mira.run("triage", "--backlog", "--post", code=2).err
    assert github.writes == []
    for _ in range(2):
        mira.run("triage", "--backlog", "--post", "-y")

    assert (bug.labels, wish.labels, refused.labels) == (["bug"], ["enhancement"], [])
    assert [write.path.rpartition("/")[2] for write in github.writes] == ["labels", "labels"]


def test_a_renamed_label_is_learned_again_under_its_new_name(mira, shop):
    old = add_history(shop)
    issue = open_new(shop, "bug", "area: mail")
    mira.write(".github/viber-gh.yml", "triage:\n  labels: all\n")
    for each in old:
        each.updated_at = each.closed_at
    mira.run("triage", "--backlog", "--post", code=2)

    # As on GitHub, this is no change of the issues themselves.
    for labels in (shop.labels, *(each.labels for each in old)):
        labels[:] = [name.replace("mail", "post") for name in labels]
    mira.run("triage", "--backlog", "--post", "-y")

    assert set(issue.labels) == {"bug", "area: post"}


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.encode(),
        lambda text: json.dumps(json.loads(text), indent=2).replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),  # As Windows PowerShell's `>` does.
        lambda text: text.replace('"OPEN"', '"open"').replace('"CLOSED"', '"closed"').encode(),
    ],
)
def test_a_file_takes_the_place_of_github(offline, shop, github, save):
    add_history(shop)
    issue = open_new(shop, "bug", "area: mail")
    (offline.root / "issues.json").write_bytes(save(exported(shop)))

    [found] = offline.run("triage", "--backlog", "--issues", "issues.json", "--json").json["issues"]

    assert (found["issue"], found["kind"], set(found["labels"])) == (
        issue.number,
        "bug",
        {"bug", "area: mail"},
    )
    assert github.requests == []


def test_evaluate_reads_a_file_too(offline, shop):
    add_history(shop)

    run = offline.run("triage", "--evaluate", "--issues", "-", "--json", stdin=exported(shop))

    assert run.json["kind"]["right"] == run.json["kind"]["issues"] > 50
    assert (run.json["files"], run.json["duplicates"]) == (None, None)


@pytest.mark.parametrize(
    ("arguments", "text", "said"),
    [
        (["--backlog"], "12\tOPEN\tA title", "not a JSON list of issues"),
        (["--backlog"], '[{"number": 1, "title": "A"}]', "entry 1 has no `body`"),
        (["--evaluate"], '{"issues": []}', "not a JSON list of issues"),
        (["--backlog", "--post"], "[]", "Leave out --issues"),
        (["--backlog", "--evaluate"], "[]", "only one of"),
        (["12"], "[]", "--issues needs"),
    ],
)
def test_a_wrong_file_or_flag_is_named(offline, arguments, text, said):
    assert said in offline.run("triage", *arguments, "--issues", "-", stdin=text, code=2).err


def test_any_damage_to_a_file_gives_issues_or_a_clear_error(shop):
    add_history(shop, 3)
    chance, outcomes = random.Random(1), set()
    for _ in range(300):
        issues = json.loads(exported(shop))
        issue = chance.choice(issues)
        issue[chance.choice(list(issue))] = chance.choice([None, 2, "", "x", [], [1], {}, "2024-01-01", 1e99])
        try:
            outcomes.add(len(issue_file.parse(json.dumps(issues).encode(), "f.json")))
        except BadInput as error:
            assert error.cause.startswith("f.json") and error.remedy
            outcomes.add("refused")
    assert outcomes == {3, "refused"}
