"""The second stage for a fork's pull request: finding it, its list, its commands and its archive."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.events.conftest import BOT, Runner, ours
from tests.spec.samples import ARCHIVE, old_run
from tests.standin import payloads
from tests.standin.actions import start_run
from tests.standin.rest import refusal

CONFIG = ".github/viber-gh.yml"
REVIEW = "pull_request_review"
EYES, CONFUSED = (BOT, "eyes"), (BOT, "confused")


def ended(pull, event="pull_request", actor="mira", **changes):
    """The end of our main workflow's run for a pull request."""
    run = start_run(pull.repo, pull.head, pull.head_branch, event, workflow="viber-gh", actor=actor)
    run.succeed("Review feedback")
    name, payload = payloads.finished(run, pull)
    payload["workflow_run"] |= changes
    return name, payload


def test_a_review_gets_the_list_and_a_push_its_reply_once(runner, read_only, forked, push_to_fork, github):
    thread = forked.thread("This rounds too early.")
    assert "the relay workflow posts next" in read_only.deliver(payloads.reviewed(forked, "mira")).out

    assert runner.deliver(ended(forked, REVIEW), "--relay").outputs["jobs"] == '["feedback"]'
    assert ["1 open" in each for each in ours(forked)] == [True]

    late = ended(forked)
    sha = push_to_fork(f"Round once\n\nAddresses: {thread.key}", {"shop/round.py": "pass\n"})
    runner.deliver(late, "--relay")
    assert [sha[:7] in each for each in thread.replies] == [True]
    assert runner.deliver(ended(forked), "--relay").outputs["writes"] == "0"


@pytest.mark.parametrize(
    "shape",
    [
        {"head_repository": {"full_name": "acme/shop"}},
        {"head_repository": {"full_name": "acme/shop"}, "head_branch": "refs/pull/NUMBER/merge"},
        {"head_repository": None},
    ],
)
def test_a_reviews_run_need_not_name_the_fork(runner, pull, forked, shape):
    for each in (pull, forked):
        each.thread("This rounds too early.")
    name, payload = ended(forked, REVIEW, **shape)
    run = payload["workflow_run"]
    run["head_branch"] = run["head_branch"].replace("NUMBER", str(forked.number))
    run["pull_requests"] = payloads.finished(pull.repo.runs[-1], pull)[1]["workflow_run"]["pull_requests"]

    runner.deliver((name, payload), "--relay")

    assert (len(ours(forked)), ours(pull)) == (1, [])


def test_only_the_pull_requests_of_the_runs_own_branch_are_served(runner, shop, pull, forked, github):
    second = shop.open_pull("totals", head_repo=forked.head_repo, author="kim")
    other_fork = github.world.create_repo("eve/shop", parent=forked.head_repo)
    copy = shop.open_pull("totals", head_repo=other_fork, author="eve")
    earlier = shop.open_pull("totals", head_repo=forked.head_repo, author="kim")
    earlier.state = "CLOSED"
    for each in shop.pulls.values():
        each.thread("This rounds too early.")

    posing = {"head_branch": f"{copy.number}/merge", "head_sha": "e" * 40}
    for event in (
        ended(forked, REVIEW, **posing),
        ended(forked, REVIEW, head_repository={"full_name": shop.name}, **posing),
        ended(pull, REVIEW),
        ended(forked, "pull_request_target"),
        ended(forked, "workflow_run"),
    ):
        runner.deliver(event, "--relay")
    assert github.writes == []

    for event in ("pull_request", REVIEW):
        runner.deliver(ended(forked, event), "--relay")
    assert [len(ours(each)) for each in (forked, second, copy, earlier, pull)] == [1, 1, 0, 0, 0]


def test_dependabots_run_is_relayed_and_other_events_are_refused(runner, pull):
    pull.thread("This rounds too early.")
    runner.deliver(ended(pull, actor="dependabot[bot]"), "--relay")
    assert len(ours(pull)) == 1

    assert "Run it on `workflow_run`" in runner.deliver(payloads.pushed(pull), "--relay", code=2).out


def test_a_merge_is_archived_once_even_if_the_fork_is_gone(runner, shop, forked, push_to_fork):
    push_to_fork("Finish the run", old_run())
    forked.merge().head_repo = None

    for _ in range(2):
        runner.deliver(ended(forked), "--relay")

    assert [ARCHIVE in each for each in ours(forked)] == [True]
    assert [each.author for each in shop.pulls.values()].count(BOT) == 1


def test_a_job_that_was_not_chosen_is_not_relayed(runner, forked):
    forked.thread("This rounds too early.")

    run = runner.deliver(ended(forked, REVIEW), "--relay", env={"VIBER_GH_JOBS": "archive"})

    assert (run.outputs["jobs"], ours(forked)) == ("[]", [])


def test_commands_in_reviews_run_once_with_the_role_of_their_writer(runner, shop, forked):
    first, second, third = (forked.thread(f"Problem {n}: this is wrong.") for n in range(3))
    allowed, refused = first.say("ada", "/viber defer"), second.say("eve", "/viber defer")
    review = forked.review("ada", f"/viber dismiss {second.key}")
    old = third.say("ada", "/viber defer", created_at="2020-01-01T00:00:00Z")
    draft = third.say("ada", "/viber defer", state="PENDING")
    quoted = third.say("ada", "> /viber defer")

    # Who started the run has no bearing on what may be done.
    runner.deliver(ended(forked, REVIEW, actor="ada"), "--relay")

    assert [each.reactions for each in (allowed, refused, review)] == [[EYES], [CONFUSED], [EYES]]
    assert [each.reactions for each in (old, draft, quoted)] == [[], [], []]
    assert len(shop.issues) == 1 and "needs write access" in second.comments[-1].body
    assert "Dismissed by ada." in ours(forked)[0]

    shop.roles["eve"] = "write"
    again = runner.deliver(ended(forked, REVIEW, actor="ada"), "--relay")
    assert (again.outputs["jobs"], again.outputs["writes"]) == ('["feedback"]', "0")


def test_an_edit_gives_only_what_it_adds_and_never_borrows_a_role(runner, shop, forked):
    first, second, third = (forked.thread(f"Problem {n}: this is wrong.") for n in range(3))
    typo, helped = first.say("ada", "/viber dismis"), second.say("ada", "/viber help")
    strangers = third.say("eve", "Teh end.\n/viber defer")
    strangers.edit("The end.\n/viber defer", by="ada")
    runner.deliver(ended(forked, REVIEW, actor="ada"), "--relay")

    typo.edit("/viber dismiss")
    helped.edit("/viber help\n/viber dismiss")
    third.say("ada", "Yes.").edit("/viber defer", by="other[bot]")
    run = runner.deliver(ended(forked, "pull_request_review_comment", actor="ada"), "--relay")

    assert (run.outputs["jobs"], shop.issues) == ('["dismiss", "dismiss", "feedback"]', {})
    assert runner.deliver(ended(forked), "--relay").outputs["jobs"] == '["feedback"]'


def test_of_relays_that_overlap_one_runs_each_command(github, tmp_path, shop, forked):
    for number in range(3):
        forked.thread(f"Problem {number}: this is wrong.").say("ada", "/viber defer")
    event, machines = ended(forked, REVIEW), [Runner(github, tmp_path / f"m{n}", BOT) for n in range(3)]

    with ThreadPoolExecutor() as pool:
        runs = list(pool.map(lambda machine: machine.deliver(event, "--relay"), machines))

    assert sum(run.outputs["jobs"].count("defer") for run in runs) == len(shop.issues) == 3
    assert len(ours(forked)) == 1


def test_a_command_waits_while_it_cannot_be_marked(runner, github, shop, forked):
    forked.thread("This rounds too early.").say("ada", "/viber defer")
    github.fault = lambda request, serve: (
        refusal(403, "Issue is locked") if request.is_write and "reactions" in request.path else serve()
    )
    assert "took no reaction" in runner.deliver(ended(forked, REVIEW), "--relay").out
    assert shop.issues == {}

    github.fault = None
    runner.deliver(ended(forked, REVIEW), "--relay")
    assert len(shop.issues) == 1


def test_the_author_may_reply_and_dismiss_but_cannot_clear_the_status(
    runner, shop, forked, push_to_fork, on_main
):
    on_main({CONFIG: "feedback:\n  status: true\n  reply-on-push: false\n"})
    fixed, disputed = forked.thread("This rounds too early."), forked.thread("This is wrong.", line=8)
    push_to_fork(f"Round once\n\nAddresses: {fixed.key}", {"shop/round.py": "pass\n"})
    disputed.say("kim", "/viber dismiss")

    runner.deliver(ended(forked, REVIEW, actor="kim"), "--relay")
    runner.deliver(payloads.commented(forked, "kim", "/viber reply"))

    [listed] = ours(forked)
    assert "**The author has dismissed 1 blocking item.**" in listed and "by kim, the author." in listed
    assert (len(fixed.replies), shop.statuses[-1]["state"]) == (1, "failure")

    forked.author = disputed.comments[-1].author = "kim-renamed"
    runner.deliver(ended(forked), "--relay")
    assert shop.statuses[-1]["state"] == "failure"


def test_the_relays_own_failure_is_no_failed_check(runner, shop, pull):
    start_run(shop, pull.head, "totals", "workflow_run", workflow="Relay for viber-gh").fail("Relay", "Error")

    runner.deliver(payloads.pushed(pull))

    assert ours(pull) == []
