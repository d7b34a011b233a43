from tests.events.conftest import ours, runner  # noqa: F401 - It is a fixture.
from tests.standin import payloads
from tests.triage.conftest import TRACE


def test_maintainers_and_the_workflow_share_one_comment_and_a_strangers_does_not_count(
    mira,
    shop,
    someone,
    runner,  # noqa: F811
):
    issue = shop.open_issue(*TRACE.split("\n", 1))
    forged = [issue.comment(each, "<!-- viber-gh:triage -->") for each in ("kim", "other[bot]")]
    post = ("triage", issue.number, "--post", "--yes")
    mira.run(*post)
    head = mira.commit("Later")
    mira.push()

    someone("ada").clone(shop).run(*post)
    assert head in issue.conversation[-1].body
    head = mira.commit("Later still")
    mira.push()
    runner.deliver(payloads.commented(issue, "kim", "/viber triage"))

    [comment] = (each for each in issue.conversation if "Where to look" in each.body)
    assert (comment.author, head in comment.body) == ("mira", True)
    assert {each.body for each in forged} == {"<!-- viber-gh:triage -->"}

    del issue.conversation[:2]
    outsider = someone("lee").clone(shop)
    assert "needs write access" in outsider.run(*post, "--at", "HEAD~", code=1).err
    assert len(ours(issue)) == 1
