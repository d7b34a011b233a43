import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.events.conftest import BOT, Runner, ours
from tests.spec.conftest import broken_links
from tests.spec.samples import ARCHIVE, GUIDE, KEY, NEW_ARCHIVE, NEW_KEY, PLAN, RUN, new_run, old_run
from tests.standin import payloads
from tests.standin.rest import Answer
from tests.standin.server import flaky
from tests.standin.world import git

CONFIG = ".github/viber-gh.yml"
DIRECTLY = {CONFIG: "specs:\n  on-merge: commit\n"}


@pytest.fixture
def propose(ada, shop):
    def open_pull(branch, files, message="Work"):
        ada.git("fetch", "-q")
        ada.git("switch", "-qc", branch, "origin/main")
        ada.commit(message, files)
        ada.push()
        return shop.open_pull(branch)

    shop.open_issue("Totals are off")
    return open_pull


def paths_on(shop, branch="main"):
    return git(shop.path, "ls-tree", "-r", "--name-only", branch).split("\n")


def proposals(shop):
    return [each for each in shop.pulls.values() if each.author == BOT]


def test_a_merge_proposes_the_archive_once_and_links_it(runner, shop, ada, github, propose):
    guide = GUIDE.encode() + b"\xff\r\n"
    pull = propose(
        "round",
        old_run() | new_run("todo") | {"shop/cart.py": "", "docs/guide.md": guide},
        "T1 - Round after summing",
    )
    pull.thread("Too early.", line=None).say("ada", "Moved.")
    event = payloads.closed(pull.merge(squash=True))

    assert "planned: commit" in runner.deliver(event, "--dry-run").out and github.writes == []
    github.fault = flaky(0.3, seed=1)
    summary = runner.deliver(event).summary
    assert "T2 (Add the button) is not done" in summary and "wait for your approval" in summary
    github.fault, count = None, len(github.writes)
    runner.deliver(event)

    [proposal], [link] = proposals(shop), ours(pull)
    assert (len(github.writes), len(proposal.commits), ours(shop.issues[1])) == (count, 1, [link])
    assert f"/tree/{proposal.head}/{ARCHIVE})" in link and proposal.url in link
    for each in (event, payloads.closed(proposal.merge())):
        runner.deliver(each)
    assert len(github.writes) == count

    ada.git("pull", "-q", "--rebase", "origin", "main")
    trail = ada.read(f"{ARCHIVE}/outcome.md")
    assert (
        f"summing: done [{pull.head[:7]}]({pull.url}/commits/{pull.head})\n" in trail and "> Moved." in trail
    )
    assert (ada.root / "docs/guide.md").read_bytes().endswith(b"\xff\r\n")
    ada.write("docs/guide.md", (ada.root / "docs/guide.md").read_bytes()[:-3])
    assert broken_links(ada.root) == []
    assert not ada.run("spec", "index", "--json").json["changed"]


@pytest.mark.parametrize("config", [{}, DIRECTLY])
def test_two_merges_at_once_both_end_archived_and_indexed(github, shop, tmp_path, propose, on_main, config):
    on_main(config)
    pulls = [propose("round", old_run()), propose("export", new_run())]
    events = [payloads.closed(pull.merge()) for pull in pulls]
    both_ready, moves = threading.Barrier(2), []

    def collide(request, serve):
        if "/git/refs" in request.path and len(moves) < 2:
            moves.append(request)
            both_ready.wait(60)
        return serve()

    github.fault = collide
    runners = [Runner(github, tmp_path / f"runner-{number}", BOT) for number in range(2)]
    with ThreadPoolExecutor() as pool:
        list(pool.map(Runner.deliver, runners, events))
    for proposal in proposals(shop):
        proposal.merge(squash=True)

    assert (len(proposals(shop)), [len(ours(pull)) for pull in pulls]) == (0 if config else 1, [1, 1])
    assert {f"{ARCHIVE}/spec.md", f"{NEW_ARCHIVE}/spec.md"} < set(paths_on(shop))
    assert not [path for path in paths_on(shop) if "_specs" in path]
    index = git(shop.path, "show", "main:docs/specs/README.md")
    assert all(text in index for text in (KEY, NEW_KEY, *(pull.url for pull in pulls)))
    count = len(github.writes)
    runners[0].deliver(events[1])
    assert len(github.writes) == count


def test_a_run_over_two_pull_requests_waits_for_its_last_task(runner, shop, github, propose, on_main):
    on_main(DIRECTLY)
    first = propose("first", old_run(done="T1"), "T1 - Round after summing").merge(squash=True)
    assert "waits: T2" in runner.deliver(payloads.closed(first)).summary and github.writes == []

    second = propose("second", old_run(), "T2 - Handle the empty cart").merge()
    for pull in (second, first):
        runner.deliver(payloads.closed(pull))

    trail = git(shop.path, "show", f"main:{ARCHIVE}/outcome.md")
    assert all(f"{pull.url}/commits/{pull.head}" in trail for pull in (first, second))
    assert (len(ours(first)), len(ours(second))) == (0, 1)


def test_a_proposal_that_a_person_changed_or_closed_is_left_alone(runner, shop, ada, github, propose):
    first = payloads.closed(propose("round", old_run()).merge())
    runner.deliver(first)
    [proposal] = proposals(shop)
    ada.git("fetch", "-q")
    ada.git("switch", "-q", proposal.head_branch)
    theirs = ada.commit("Add a word", {f"{ARCHIVE}/outcome.md": "Mine.\n"})
    ada.push()

    second = payloads.closed(declined := propose("export", new_run()).merge())
    runner.deliver(second)
    other = proposals(shop)[1]
    assert (proposal.head, f"{RUN}/plan.md" in paths_on(shop, other.head)) == (theirs, True)

    other.state, count = "CLOSED", len(github.writes)
    runner.deliver(second)
    assert len(github.writes) == count
    runner.deliver(payloads.commented(declined, "ada", "/viber archive"))
    assert proposals(shop)[2].url in ours(declined)[1]


def test_a_proposal_follows_new_links_and_an_unreadable_run_holds_up_no_other(runner, shop, propose):
    broken = old_run("docs/_specs/2026-01-01-00-00-00_other", done="T1 (mostly)")
    runner.deliver(payloads.closed(propose("round", old_run() | broken).merge()), code=1)
    runner.deliver(payloads.closed(propose("link", {"a.md": f"[x]({RUN}/spec.md)"}).merge()))

    [proposal] = proposals(shop)
    proposal.merge()
    assert git(shop.path, "show", "main:a.md") == f"[x]({ARCHIVE}/spec.md)"


def test_what_github_refuses_is_explained_and_a_command_takes_it_up(runner, read_only, shop, github, propose):
    shop.lets_actions_open_pulls = False
    pull = propose("round", old_run()).merge()

    summary = runner.deliver(payloads.closed(pull), code=1).summary
    assert "Allow GitHub Actions to create" in summary and "The token needs" not in summary
    assert ours(pull) == []
    shop.lets_actions_open_pulls = True
    runner.deliver(payloads.commented(pull, "ada", "/viber archive"))
    assert (len(proposals(shop)[0].commits), len(ours(pull))) == (1, 1)

    fork = propose("export", new_run()).merge()
    fork.head_repo = github.world.create_repo("kim/shop", parent=shop)
    assert "A comment `/viber archive` archives the run" in read_only.deliver(payloads.closed(fork)).out


def test_the_command_archives_on_the_open_branch(runner, shop, ada, github, propose):
    pull = propose("round", old_run(done="T1"))
    runner.deliver(payloads.commented(pull, "ada", "/viber archive"))
    assert "T2 (Handle the empty cart) is not done" in ours(pull).pop()
    pull.conversation.clear()

    ada.commit("Finish", old_run())
    ada.push()
    command = payloads.commented(pull, "ada", "/viber archive")
    assert f"The checks of {pull.url} wait for your approval" in runner.deliver(command).summary
    count = len(github.writes)
    runner.deliver(command)
    assert (f"{ARCHIVE}/spec.md" in paths_on(shop, "round"), len(github.writes), ours(shop.issues[1])) == (
        True,
        count,
        [],
    )

    runner.deliver(payloads.closed(pull.merge()))
    assert (len(ours(pull)), len(ours(shop.issues[1])), proposals(shop)) == (1, 1, [])


def test_a_pull_request_that_is_closed_or_stacked_archives_nothing(runner, shop, github, propose):
    pull = propose("round", old_run())
    pull.state = "CLOSED"
    runner.deliver(payloads.closed(pull))
    pull.base_branch = "totals"
    runner.deliver(payloads.closed(pull.merge()))
    assert github.writes == []


def test_a_changed_plan_gets_annotations_and_the_gate_holds_in_a_merge_queue(
    read_only, ada, propose, on_main
):
    on_main({CONFIG: "specs:\n  require-archived: true\n"})
    steps = "## Step Types\n\n### Step 1 - Implement: it\n"
    plans = {
        f"{RUN}/plan.md": PLAN.replace("Depends-on: T1", "Depends-on: none"),
        ".opencode/plans/a/plan.md": steps,
    }
    pull = propose("round", old_run() | plans)

    for event, flags in (
        (payloads.pushed(pull), []),
        (payloads.reviewed(pull, "mira"), []),
        (payloads.queued(pull), ["--only-specs"]),
    ):
        lines = read_only.deliver(event, *flags, code=1).out.splitlines()
        assert [line.split("::")[1] for line in lines if line.startswith("::error")] == [
            f"error title=viber-gh,file={path},line={line}"
            for path, line in (
                (f"{RUN}/plan.md", 41),
                (f"{RUN}/plan.md", 1),
                (".opencode/plans/a/plan.md", 3),
            )
        ]


def test_a_plan_over_a_megabyte_is_read_whole(read_only, propose):
    padding = ("word " * 200 + "\n\n") * 1_100
    pull = propose("round", {".ai_plans/a.md": f"# Plan\n\n{padding}### Step 1 - Implement: it\n"})

    assert "a.md,line=2203::" in read_only.deliver(payloads.pushed(pull), code=1).out


def test_the_gate_does_not_pass_files_that_github_leaves_out(read_only, github, propose, on_main):
    on_main({CONFIG: "specs:\n  require-archived: true\n"})
    pull = propose("round", {"a.txt": "a"})
    page = [{"filename": "a.txt", "status": "removed"}] * 100
    more = Answer(200, page, {"Link": f'<{github.url}/files?page=2>; rel="next"'})
    pages = iter([more] * 29 + [Answer(200, page)])
    github.fault = lambda request, serve: next(pages) if request.path.endswith("/files") else serve()

    assert "too many files" in read_only.deliver(payloads.pushed(pull), "--only-specs", code=2).out


def test_every_changed_plan_is_checked(runner, propose):
    plans = {f".opencode/plans/p{number:02}/plan.md": PLAN for number in range(51)}

    run = runner.deliver(payloads.pushed(propose("plans", plans)), code=None)

    assert "Changed plans: 51 checked" in run.summary
