import os
import time
from base64 import b64encode

from tests.app.servers import children_of, wait_until
from tests.events.conftest import BOT, CRASH, ours
from tests.events.test_verify import result
from tests.spec.samples import ARCHIVE, RUN, old_run
from tests.standin import payloads
from tests.standin.actions import start_run
from tests.standin.app import LOGIN
from tests.standin.model import scripted_model
from tests.standin.rest import refusal
from tests.standin.world import git

CONFIG = ".github/viber-gh.yml"


def test_triage_reads_a_cached_clone_under_a_narrowed_token_and_an_uninstall_removes_it(
    server, github, shop, issue, ada, on_main, someone
):
    someone("ada").publish(github.world.create_repo("acme/.github"), {CONFIG: "triage:\n  on-open: true\n"})
    github.git_authorizations.clear()
    github.app.deliver(payloads.opened(issue))
    server.settle()
    fetches = len(github.git_authorizations)
    github.app.deliver(payloads.opened(again := shop.open_issue(*CRASH.split("\n", 1))))
    server.settle()

    assert [
        (each.author, "shop/cart.py#L8" in each.body) for each in (*issue.conversation, *again.conversation)
    ] == [(LOGIN, True)] * 2
    assert 0 < fetches == len(github.git_authorizations)
    assert [github.world.identities[each].repositories for each in github.app.minted] == [
        ["shop"],
        [".github"],
    ]

    head = on_main({"shop/cart.py": "\n" + ada.read("shop/cart.py")})
    github.app.deliver(payloads.commented(issue, "kim", "/viber triage"))
    server.settle()
    assert [head in each for each in ours(issue)] == [True]
    token = github.app.minted[0].encode()
    stored = b"".join(
        each.read_bytes()
        for each in server.data.parent.rglob("*")
        if each.is_file() and not each.is_symlink()
    )
    assert token not in stored and b64encode(b"x-access-token:" + token) not in stored

    [index] = server.data.glob("clones/1/acme+shop.git/*.sqlite")
    someone("ada").publish(blog := github.world.create_repo("acme/blog"), {"blog.py": "pass\n"})
    github.app.deliver(payloads.commented(blog.open_issue("Slow"), "kim", "/viber triage"))
    server.settle()
    assert len(list(server.data.glob("clones/*/*/*.sqlite"))) == 2
    removal = {"action": "removed", "repositories_removed": [{"full_name": "acme/blog"}]}
    github.app.deliver(("installation_repositories", removal))
    server.settle()
    assert list(server.data.rglob("*-*.sqlite")) == [index]

    github.app.deliver(
        ("installation", {"action": "deleted", "installation": {"id": 1, "account": {"login": "acme"}}})
    )
    server.settle()
    assert [*server.data.glob("clones/*"), *server.data.rglob("*-*.sqlite")] == []


def test_a_forks_pull_request_gets_one_refresh_for_a_burst_then_checks_and_its_archive(
    new_server, github, shop, ada
):
    server = new_server("--clone-cache", "0").launch().ready()
    ada.commit("Work", old_run() | {f"{RUN}/status.md": "done: T1 T2 T9\n"})
    ada.push()
    pull = shop.open_pull("totals", head_repo=github.world.create_repo("kim/shop", parent=shop), author="kim")
    threads = [pull.thread(f"Change this, {number}.") for number in range(10)]
    burst = [payloads.replied(each, "mira", "And soon.") for each in threads]
    # The lane is held until the whole burst is in, however slow this machine is.
    github.fault = lambda request, serve: wait_until(lambda: len(github.app.deliveries) == 11) and serve()
    for event in (payloads.commented(pull, "kim", "/viber help"), *burst):
        github.app.deliver(event)
    server.settle()
    assert [each["message"] for each in server.log if "result" in each][1:] == [
        "Ran feedback, with 2 writes."
    ]

    github.fault = None
    for event in (payloads.resolved(threads[0]), payloads.pushed(pull)):
        github.app.deliver(event)
        server.settle()
    assert ["9 open" in each for each in ours(pull)] == [False, True]
    assert [(each["name"], each["conclusion"], each["output"]["title"]) for each in shop.check_runs] == [
        ("viber-gh / Review feedback", "neutral", "10 unanswered problems"),
        ("viber-gh / Review feedback", "neutral", "9 unanswered problems"),
        ("viber-gh / Specs and forms", "success", "No errors"),
    ]
    assert "T9" in shop.check_runs[-1]["output"]["annotations"][0]["message"]

    github.app.deliver(payloads.rerequested(pull, shop.check_runs[-1]))
    server.settle()
    assert [each["output"]["title"] for each in shop.check_runs[3:]] == ["No errors", "9 unanswered problems"]

    github.app.deliver(payloads.closed(pull.merge()))
    assert server.settle()["parked"] == 0
    assert f"{ARCHIVE}/spec.md" in git(shop.path, "ls-tree", "-r", "--name-only", shop.pulls[2].head)
    assert list(server.data.glob("clones/*/*")) == []


def test_with_the_action_too_each_comment_comes_once_whichever_is_first(server, runner, github, issue, pull):
    def app(event):
        github.app.deliver(event)
        server.settle()

    pull.thread("This rounds too early.")
    triage, review = (
        payloads.commented(issue, "kim", "/viber triage\n/viber nonsense"),
        payloads.reviewed(pull, "mira"),
    )
    app(triage)
    for event in (triage, review):
        runner.deliver(event)
    runner.deliver(payloads.pushed(pull), result(pull))
    pull.thread("And this.", line=8)
    app(review)

    assert [each.author for each in issue.conversation] == ["kim", LOGIN, LOGIN]
    assert [(each.author, "2 open" in each.body) for each in pull.conversation] == [(BOT, True)]
    assert "The change is shown" in ours(pull)[0]


def test_a_rate_limited_installation_keeps_its_order_and_holds_up_no_other(new_server, github, shop, someone):
    server = new_server("--workers", "1").launch().ready()
    github.app.installations[2] = "calm"
    someone("ada").publish(calm := github.world.create_repo("calm/shop"), {"a": ""})
    busy, quiet = [shop.open_issue(f"Busy {number}") for number in range(12)], calm.open_issue("Quiet")
    limited = []

    def limit(request, serve):
        if "acme" in f"{request.path}{request.body}" and not ours(quiet):
            limited.append(time.monotonic())
            return refusal(429, "You have exceeded a secondary rate limit.", retry_after=3)
        return serve()

    github.fault = limit
    for subject, word in [
        *((busy[0], word) for word in ("one", "two", "three")),
        *((each, "one") for each in busy[1:]),
    ]:
        github.app.deliver(payloads.commented(subject, "kim", f"/viber {word}"))
    wait_until(lambda: limited)
    github.app.deliver(payloads.commented(quiet, "kim", "/viber help"), installation=2)

    assert server.settle()["done"] == 15
    assert [each.split("`")[1] for each in ours(busy[0])] == ["/viber one", "/viber two", "/viber three"]
    assert [len(ours(each)) for each in (*busy[1:], quiet)] == [1] * 12


def test_a_repository_cannot_choose_the_model_or_wear_the_server_out(server, github, ada, issue, on_main):
    template = ".github/viber-gh/command_answer.md.j2"
    with scripted_model(ada, {}) as model:
        on_main({})
        github.app.deliver(payloads.commented(issue, "kim", "/viber triage"))
        server.settle()
    assert (len(ours(issue)), model.received) == (1, [])

    hostile = [
        "{% for a in range(99999) %}{% for b in range(99999) %}{% endfor %}{% endfor %}",
        "{{ 'x' * 10**10 }}",
        "{{ cycler.__init__.__globals__.os.environ }}",
        f"{{% include '{server.log_file}' %}}",
    ]
    for source in (*hostile, "Ours: {{ commands[0].name }}"):
        on_main({template: source})
        github.app.deliver(payloads.commented(issue, "kim", "/viber help"))
        server.settle()

    assert [template in each["detail"] for each in server.deliveries("--state", "parked")] == [True] * 4
    assert ["Ours: triage" in each for each in ours(issue)[1:]] == [True]
    assert "The worker ended" not in server.log_file.read_text()


def test_an_installation_whose_jobs_hang_leaves_threads_for_another(new_server, github, shop, someone):
    server = new_server("--workers", "2").launch().ready()
    github.app.installations[2] = "calm"
    someone("ada").publish(calm := github.world.create_repo("calm/shop"), {"a": ""})
    quiet = calm.open_issue("Quiet")

    def hang(request, serve):
        if "acme" in f"{request.path}{request.body}":
            wait_until(lambda: ours(quiet))
        return serve()

    github.fault = hang
    for number in range(6):
        github.app.deliver(payloads.commented(shop.open_issue(f"Busy {number}"), "kim", "/viber help"))
    github.app.deliver(payloads.commented(quiet, "kim", "/viber help"), installation=2)

    assert server.settle()["done"] == 7
    assert {each["result"] for each in server.log if "result" in each} == {"done"}


def test_the_worker_yields_the_processor_to_the_receiver(new_server):
    server = new_server()
    # The worker of a fork is not its child.
    server.forks = False
    receiver = server.launch().ready().process.pid
    niceness = [os.getpriority(os.PRIO_PROCESS, child) for child in children_of(receiver)]

    assert max(niceness) > os.getpriority(os.PRIO_PROCESS, receiver)


def test_a_failed_workflow_run_gets_into_the_list_and_out_again(server, github, shop, pull):
    run = start_run(shop, pull.head, "totals")
    job = run.fail("build", "shop/cart.py:8:1: error: no such name")
    github.app.deliver(payloads.finished(run, pull))
    server.settle()
    assert ["no such name" in each for each in ours(pull)] == [True]

    run.again(job)[0].conclusion = "success"
    github.app.deliver(payloads.finished(run, pull))
    server.settle()
    assert ["no such name" in each for each in ours(pull)] == [False]


def test_an_author_with_no_role_may_dismiss_and_the_problem_still_counts(new_server, github, shop, pull):
    server = new_server().launch().ready()
    pull.author = "kim"
    thread = pull.thread("This rounds too early.")

    github.app.deliver(payloads.replied(thread, "kim", "/viber dismiss"))
    server.settle()

    assert ["Dismissed by kim, the author." in each for each in ours(pull)] == [True]
    assert shop.check_runs[-1]["output"]["title"] == "1 unanswered problem"
