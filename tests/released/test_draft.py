"""A draft of format version 1, left by a try whose answer was lost."""

import pytest

from tests.released.stored import add_issues, read_json, restore

DRAFT = ".temp/viber/issue-create/3e4119fd.json"


@pytest.mark.parametrize("got_through", [False, True], ids=["the try failed", "the try got through"])
def test_a_resumed_draft_ends_as_one_issue_with_all_that_was_given(ada, shop, github, got_through):
    restore("draft/clone", ada, github)
    shop.labels, shop.issue_types = ["bug", "triage", "later"], ["Bug"]
    github.world.projects["acme/7"] = ["ada"]
    parent, sent = read_json("draft/issues.json")
    # Once it is closed, only the draft's note of the try can tell that it is the same issue.
    add_issues(shop, [parent, sent | {"state": "closed"}] if got_through else [parent])

    ada.run("issue-create", "--resume", DRAFT, "--yes")

    assert list(shop.issues) == [1, 2]
    issue, keys = shop.issues[2], ("title", "body", "labels", "assignees", "type")
    assert [getattr(issue, key) for key in keys] == [sent[key] for key in keys]
    assert (shop.issues[1].sub_issues, issue.projects) == ([issue], ["acme/7"])
    assert not (ada.root / DRAFT).exists()
