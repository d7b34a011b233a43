import re
from concurrent.futures import ThreadPoolExecutor

from tests.events.conftest import BOT, Runner, ours
from tests.standin import payloads
from tests.standin.server import BAD_GATEWAY
from viber_gh.events import dispatch
from viber_gh.github.client import Client
from viber_gh.github.host import Token, from_environment
from viber_gh.jobs.event_context import EventSettings

CONFIG = ".github/viber-gh.yml"


def fix(ada, thread):
    sha = ada.commit(f"Round once\n\nAddresses: {thread.key}", {"shop/round.py": thread.key})
    ada.push()
    return sha


def test_one_comment_follows_the_review_from_open_to_answered_to_resolved(runner, pull, ada, github):
    runner.deliver(payloads.reviewed(pull, "tom", "LGTM, thanks!"))
    assert github.writes == []

    problem, question = pull.thread("This rounds too early."), pull.thread("Why zero?", line=10, author="tom")
    run = runner.deliver(payloads.reviewed(pull, "mira"))
    [listed] = ours(pull)
    assert f"[`shop/cart.py:2`]({problem.url}) mira: This rounds too early." in listed
    assert f"A blocking question. Key: `{question.key}`" in listed
    assert "This rounds too early." in run.summary
    assert (run.outputs["open"], run.outputs["problems"], run.outputs["jobs"]) == ("2", "1", '["feedback"]')
    assert run.outputs["comment-url"].endswith(f"#issuecomment-{pull.conversation[0].id}")

    sha = fix(ada, problem)
    runner.deliver(payloads.pushed(pull))
    [reply], [listed] = problem.replies, ours(pull)
    assert sha[:7] in reply
    assert "1 open, 1 answered." in listed

    problem.resolved = question.resolved = True
    runner.deliver(payloads.pushed(pull))
    assert "nothing open, 2 resolved." in ours(pull)[0]
    assert [write.method for write in github.writes] == ["POST", "POST", "PATCH", "PATCH"]


def test_the_list_is_found_past_the_first_page_and_a_strangers_copy_is_not_taken_for_it(runner, pull):
    forged = pull.comment("stranger", "<!-- viber-gh:feedback -->")
    for _ in range(230):
        pull.comment("ada", "Still on it.")

    for remark in ("This rounds too early.", "Cache the rates."):
        pull.thread(remark)
        runner.deliver(payloads.reviewed(pull, "mira"))

    [listed] = [each.body for each in pull.conversation if each.author == BOT]
    assert ("Cache the rates." in listed, forged.body) == (True, "<!-- viber-gh:feedback -->")


def test_a_redelivery_and_a_502_after_the_write_repeat_nothing(runner, pull, ada, github, on_main):
    on_main({CONFIG: "feedback:\n  status: true\n"})
    thread = pull.thread("This rounds too early.")
    fix(ada, thread)
    github.fault = lambda request, serve: serve() and BAD_GATEWAY if request.is_write else serve()

    for _ in range(2):
        runner.deliver(payloads.pushed(pull))

    assert (len(thread.replies), len(ours(pull)), len(pull.repo.statuses), len(github.writes)) == (1, 1, 1, 3)


def test_runs_on_several_machines_at_once_leave_one_of_each(pull, ada, github, tmp_path):
    thread = pull.thread("This rounds too early.")
    fix(ada, thread)
    runners = [Runner(github, tmp_path / f"runner-{n}", BOT) for n in range(3)]

    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda each: each.deliver(payloads.pushed(pull)), runners))

    [listed] = ours(pull)
    assert (len(thread.replies), "nothing open, 1 answered" in listed) == (1, True)


def test_a_list_that_changes_under_a_run_is_worked_out_again(runner, pull, github):
    pull.thread("This rounds too early.")
    runner.deliver(payloads.pushed(pull))
    pull.thread("Rename this.", line=7)

    def add_a_note(request, serve):
        answer = serve()
        if "PullRequest(" in str(request.body):
            pull.conversation[0].body += "\n\nI am on it."
            github.fault = None
        return answer

    github.fault = add_a_note
    runner.deliver(payloads.pushed(pull))

    assert re.search(r"2 open.*\n\nI am on it\.$", ours(pull)[0], re.DOTALL)


def test_the_list_goes_with_the_last_feedback_but_never_with_a_persons_words(runner, pull):
    pull.thread("This rounds too early.")
    runner.deliver(payloads.pushed(pull))
    listed = pull.conversation[0].body
    pull.threads.clear()

    mine = pull.conversation[0].body = listed.replace("too early", "too early (agreed)")
    assert (
        "::warning title=viber-gh::The feedback comment was edited"
        in runner.deliver(payloads.pushed(pull)).out
    )
    assert ours(pull) == [mine]
    pull.conversation[0].body = listed
    runner.deliver(payloads.pushed(pull))
    assert ours(pull) == []


def test_the_status_fails_while_a_problem_is_unanswered(runner, pull, ada, shop, on_main):
    on_main({CONFIG: "feedback:\n  status: yes\n"})
    thread = pull.thread("This rounds too early.")
    pull.thread("Why zero?", line=10)

    runner.deliver(payloads.reviewed(pull, "mira", "Please add a test.", "CHANGES_REQUESTED"))
    head = fix(ada, thread)
    runner.deliver(payloads.pushed(pull))
    runner.deliver(payloads.reviewed(pull, "mira", "", "APPROVED"))

    assert [(each["sha"] == head, each["state"], each["description"]) for each in shop.statuses] == [
        (False, "failure", "2 unanswered problems"),
        (True, "failure", "1 unanswered problem"),
        (True, "success", "No unanswered problems"),
    ]


def test_a_merge_queues_commit_gets_the_status_and_nothing_is_posted(runner, pull, shop, on_main):
    on_main({CONFIG: "feedback:\n  status: yes\n"})
    pull.thread("This rounds too early.")
    name, payload = payloads.queued(pull)
    payload["merge_group"]["head_sha"] = queued = "ab" * 20

    runner.deliver((name, payload))

    assert ([(each["sha"], each["state"]) for each in shop.statuses], ours(pull)) == (
        [(queued, "failure")],
        [],
    )


def test_the_reply_for_a_squash_that_opens_with_another_message_quotes_nothing(runner, pull, ada):
    thread = pull.thread("This rounds too early.")
    ada.commit("WIP\n\nDo not merge.", {"notes.txt": "x\n"})
    fix(ada, thread)
    editors = {"GIT_SEQUENCE_EDITOR": "sed -i '2s/^pick/squash/'", "GIT_EDITOR": "true"}
    ada.git("rebase", "-qi", "HEAD~2", GIT_COMMITTER_DATE="2099-06-01T00:00:00Z", **editors)
    ada.push("--force")

    runner.deliver(payloads.pushed(pull))

    [posted] = thread.replies
    assert posted.endswith(f"/commits/{ada.git('rev-parse', 'HEAD')})")


def test_replies_can_wait_for_the_command(runner, pull, ada, on_main):
    on_main({CONFIG: "feedback:\n  reply-on-push: false\n"})
    thread = pull.thread("This rounds too early.")
    fix(ada, thread)

    runner.deliver(payloads.pushed(pull))
    assert (thread.replies, "`/viber reply` posts that" in ours(pull)[0]) == ([], True)
    runner.deliver(payloads.commented(pull, "ada", "/viber reply"))
    assert (len(thread.replies), len(ours(pull))) == (1, 1)


def test_config_templates_and_replies_never_come_from_the_pull_request(runner, pull, ada, on_main):
    template = ".github/viber-gh/task_list.md.j2"
    on_main({template: "Main says {{ counts.open }}."})
    thread = pull.thread("This rounds too early.")
    planted = {
        CONFIG: "feedback:\n  ignore: mira\n",
        template: "Planted",
        f".temp/viber/pr-feedback/9/replies/{thread.key}.md": "Planted",
    }
    ada.commit("Plant", planted)
    ada.push()
    runner.clone(pull.repo, "--branch", "totals")

    runner.deliver(payloads.pushed(pull))

    assert "Main says 1." in ours(pull)[0]
    assert (thread.replies, runner.git("status", "--porcelain", "--ignored")) == ([], "")


def test_on_a_fork_the_result_goes_to_the_summary_and_the_job_stays_green(read_only, shop, ada, github):
    pull = shop.open_pull("totals", head_repo=github.world.create_repo("kim/shop", parent=shop), author="kim")
    pull.thread("This rounds too early.")

    run = read_only.deliver(payloads.replied(pull.threads[0], "mira", "/viber defer"))

    assert "::notice title=viber-gh::The token is read-only" in run.out
    assert "::error" not in run.out and "::warning" not in run.out
    assert "This rounds too early." in run.summary
    assert (run.outputs["read-only"], len(github.writes), shop.issues) == ("true", 1, {})


def test_under_pull_request_target_a_fork_gets_the_list_by_the_config_of_the_base(runner, shop, ada, github):
    fork = github.world.create_repo("kim/shop", parent=shop)
    ada.commit("Turn the status on", {CONFIG: "feedback:\n  status: true\n"})
    ada.git("push", "-q", str(fork.path), "totals")
    pull = shop.open_pull("totals", head_repo=fork, author="kim")
    pull.thread("This rounds too early.")

    run = runner.deliver(("pull_request_target", payloads.pushed(pull)[1]))

    [listed] = ours(pull)
    assert "This rounds too early." in listed
    assert (run.outputs["read-only"], len(github.writes)) == ("false", 1)


def test_a_missing_permission_is_named_and_fails_a_run_that_could_write(github, tmp_path, pull, on_main):
    on_main({CONFIG: "feedback:\n  status: true\n"})
    pull.thread("This rounds too early.")
    runner = Runner(github, tmp_path / "runner", BOT, permissions=frozenset({"pull_requests"}))

    run = runner.deliver(payloads.pushed(pull), code=1)

    assert re.search(r"^::error.*set status.*statuses=write", run.out, re.MULTILINE)
    assert len(ours(pull)) == 1


def test_with_a_personal_token_our_own_comments_are_neither_feedback_nor_commands(github, tmp_path, pull):
    runner = Runner(github, tmp_path / "runner", "mira")
    pull.thread("This rounds too early.", author="tom")
    runner.deliver(payloads.commented(pull, "tom", "/viber help\n/viber feedback"))
    writes = len(github.writes)

    for comment in pull.conversation[1:]:
        requests = len(github.requests)
        runner.deliver(payloads.edited(pull, comment, "mira", comment.body + "\n\n/viber help"))
        assert len(github.requests) == requests
    assert (runner.deliver(payloads.pushed(pull)).outputs["open"], len(github.writes)) == ("1", writes)


def test_a_long_list_is_cut_at_whole_items_and_the_summary_has_them_all(runner, pull):
    for n in range(400):
        pull.thread(f"Please rename the variable number {n} to something better.", hunk="")

    run = runner.deliver(payloads.pushed(pull), env={"GITHUB_RUN_ID": "77"})

    [listed] = ours(pull)
    assert "/acme/shop/actions/runs/77) has more" in listed
    left_out = int(re.search(r"size limit: (\d+)\.", listed)[1])
    assert 0 < left_out == 400 - listed.count("</sub>\n- ") - 1
    assert run.summary.count("Key: ") == 400


def test_a_dry_run_shows_the_writes_and_sends_none(runner, pull, ada, github):
    fix(ada, pull.thread("This rounds too early."))

    run = runner.deliver(payloads.pushed(pull), "--dry-run", "--json")

    assert [(each["action"], each["status"]) for each in run.json["writes"]] == [
        ("reply", "planned"),
        ("post comment", "planned"),
    ]
    assert ("dry run" in run.summary, github.writes) == (True, [])


def test_a_run_that_wrote_over_a_later_runs_list_puts_it_right(runner, pull, github):
    pull.thread("This rounds too early.")

    def review_meanwhile(request, serve):
        if request.is_write and len(pull.threads) == 1:
            pull.thread("And this.", line=8)
        return serve()

    github.fault = review_meanwhile
    runner.deliver(payloads.reviewed(pull, "mira"))

    assert ["2 open" in each for each in ours(pull)] == [True]


def test_dependabot_is_no_fork_so_its_missing_permission_is_named(read_only, pull):
    pull.author = "dependabot[bot]"
    pull.thread("This rounds too early.")

    summary = read_only.deliver(payloads.pushed(pull)).summary

    assert "The token needs" in summary and "That is usual" not in summary


def test_half_an_emoji_in_a_comment_stops_nothing(runner, pull):
    thread = pull.thread("This rounds too early \ud83d")

    runner.deliver(payloads.replied(thread, "ada", "/viber defer Later \ud83d"))

    assert ["Later \ufffd" in each.body for each in pull.repo.issues.values()] == [True]


def test_a_reviews_run_leaves_the_replies_to_the_run_of_the_push(
    runner, pull, ada, github, in_an_empty_folder
):
    thread = pull.thread("This rounds too early.")
    fix(ada, thread)
    host, token = from_environment(runner.environment), Token(runner.environment["GH_TOKEN"], "the test")
    settings = EventSettings(dry_run=False, write_interval=1, model_timeout=1, config_path=None, clone=None)

    def sleep(seconds):
        if seconds == 30:
            runner.deliver(payloads.pushed(pull))

    def connect(notify):
        return Client(host, token, timeout=30, notify=notify, sleep=sleep)

    result = dispatch.handle(*payloads.reviewed(pull, "mira"), connect, settings)

    assert (len(thread.replies), result.outcomes) == (1, [])
