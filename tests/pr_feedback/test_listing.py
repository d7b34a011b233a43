from tests.conftest import CART, FOLDER
from tests.standin.server import BAD_GATEWAY


def marker(key):
    return f"<!-- viber:pr-feedback {key} -->"


def test_threads_come_first_then_the_conversation_then_reviews(pull, ada):
    review = pull.review("mira", "The migration is missing.")
    remark = pull.comment("tom", "Why was the old endpoint kept?")
    thread = pull.thread("This rounds too early.")

    listed = ada.feedback("--json").json

    facts = [
        [item[name] for name in ("key", "kind", "class", "path", "line", "outdated", "author", "url")]
        for item in listed["items"]
    ]
    assert facts == [
        [thread.key, "thread", "problem", "shop/cart.py", 2, False, "mira", thread.url],
        [
            f"comment-{remark.id}",
            "conversation",
            "question",
            None,
            None,
            False,
            "tom",
            f"{pull.url}#issuecomment-{remark.id}",
        ],
        [
            f"review-{review.id}",
            "review",
            "problem",
            None,
            None,
            False,
            "mira",
            f"{pull.url}#pullrequestreview-{review.id}",
        ],
    ]
    assert (listed["pull_request"], listed["skipped"]) == (9, 0)
    assert listed["plan"] == str(ada.root / FOLDER / "plan.md")


def test_answered_items_and_notices_are_counted_as_skipped_and_resolved_threads_are_not(pull, ada):
    pull.thread("Old news.", resolved=True)
    answered = pull.thread("Rename this.")
    answered.say("ada", f"{marker(answered.key)}\r\n\r\nDone.")
    remark = pull.comment("mira", "Add a changelog entry.")
    pull.comment("ada", f"{marker(f'comment-{remark.id}')}\n\nAdded.")
    pull.comment("ada", "Ready for review.")
    pull.comment("codecov[bot]", "## Coverage report\n\nCoverage is 91%, and 2 lines are missing it.")
    pull.comment("spammer", "Buy now", minimized=True)
    pull.review("mira", " \n")

    listed = ada.feedback("--json").json

    assert (listed["items"], listed["skipped"]) == ([], 5)


def test_outdated_file_level_and_deleted_account_threads_are_listed(pull, ada):
    outdated = pull.thread("This rounds too early.", outdated=True)
    on_file = pull.thread("Split this file.", line=None)
    by_ghost = pull.thread("Check the bound.", author=None)

    items = ada.feedback("--json").items

    assert (items[outdated.key]["outdated"], items[outdated.key]["line"]) == (True, 2)
    assert (items[on_file.key]["path"], items[on_file.key]["line"]) == ("shop/cart.py", None)
    assert items[by_ghost.key]["author"] == "ghost"


def test_two_deleted_accounts_are_not_taken_for_one_person(pull, ada):
    pull.author = None
    remark = pull.comment(None, "Add a test.")
    thread = pull.thread("Rename this.")
    thread.say(None, f"{marker(thread.key)}\n\nDone.")

    assert list(ada.feedback("--json").items) == [thread.key, f"comment-{remark.id}"]


def test_the_callers_draft_comments_are_left_out(pull, ada):
    pull.review("ada", "My unsent summary.", "PENDING")
    pull.thread("My unsent thread.", author="ada", state="PENDING")
    thread = pull.thread("Rename this.")
    thread.say("ada", f"{marker(thread.key)}\n\nMy unsent answer.", state="PENDING")

    assert list(ada.feedback("--json").items) == [thread.key]
    assert "unsent" not in ada.read(f"{FOLDER}/plan.md")


def test_a_marker_counts_only_from_the_caller_the_author_a_bot_or_a_writer(pull, shop, someone):
    shop.roles["kim"] = "write"
    threads = {}
    for login in ("kim", "ada", "helper[bot]", "mira", "tom", "stranger"):
        threads[login] = pull.thread("Rename this.")
        threads[login].say(login, f"{marker(threads[login].key)}\n\nDone.")
    remark = pull.comment("mira", "Add a test.")
    pull.comment("stranger", marker(f"comment-{remark.id}"))

    items = someone("kim").feedback(pull.url, "--json").items

    assert list(items) == [threads["tom"].key, threads["stranger"].key, f"comment-{remark.id}"]
    assert {item["class"] for item in items.values()} == {"problem"}


def test_a_marker_whose_writer_cannot_be_checked_hides_nothing(pull, someone):
    thread = pull.thread("Rename this.")
    thread.say("mira", f"{marker(thread.key)}\n\nDone.")

    run = someone("outsider").feedback(pull.url, "--json")

    assert list(run.items) == [thread.key]
    assert "may not check whether mira has write access" in run.err


def test_a_marker_counts_only_as_the_whole_first_line_and_for_its_own_key(pull, ada):
    for body in ("Done.\n{own}", "{own} done", " {own}", marker(1), marker("comment-{key}")):
        thread = pull.thread("Rename this.")
        thread.say("ada", body.format(own=marker(thread.key), key=thread.key))

    assert len(ada.feedback("--json").items) == 5


def test_1300_threads_and_a_thread_of_250_comments_take_at_most_20_requests(pull, ada, github):
    threads = [pull.thread(f"Rename number {n}.", hunk="") for n in range(1300)]
    for n in range(249):
        threads[700].say("mira", f"Further point {n}.")
    for n in range(1300):
        pull.review("mira", "Fix the last thing." if n == 1299 else "")
    remarks = [pull.comment("mira", f"Remark {n}.") for n in range(150)]

    items = ada.feedback("--json").items

    assert list(items)[:1300] == [thread.key for thread in threads]
    assert {f"comment-{each.id}" for each in remarks} <= set(items)
    assert len(items) == 1451
    assert "Further point 248." in ada.read(f"{FOLDER}/plan.md")
    assert len(github.requests) <= 20


def test_100_threads_take_two_requests_and_one_when_the_number_is_given(pull, ada, github):
    for n in range(100):
        pull.thread(f"Rename number {n}.", hunk="")

    assert len(ada.feedback("--json").items) == 100
    assert len(github.requests) == 2
    ada.feedback(9)
    assert len(github.requests) == 3


def test_a_page_that_is_too_much_for_github_is_asked_for_in_smaller_pages(pull, ada, github):
    for n in range(30):
        pull.thread(f"Rename number {n}.", hunk="")
    github.fault = lambda request, serve: (
        BAD_GATEWAY if request.body["variables"]["threadsPerPage"] > 25 else serve()
    )

    assert len(ada.feedback(9, "--json").items) == 30


def test_a_fork_clone_finds_its_pull_request_in_the_parent_and_not_a_namesake(github, shop, ada, someone):
    pulls = {}
    for login in ("kim", "lee"):
        fork = github.world.create_repo(f"{login}/shop", parent=shop)
        developer = someone(login).clone(fork)
        developer.git("switch", "-q", "-c", "patch-1")
        developer.commit(f"Work of {login}", {"shop/cart.py": CART})
        developer.push()
        pulls[login] = developer, shop.open_pull("patch-1", author=login, head_repo=fork)
    kim, pull = pulls["kim"]
    thread = pull.thread("Rename this.")

    for reference in ([], [pull.number]):
        listed = kim.feedback(*reference, "--json")
        assert (listed.json["url"], list(listed.items)) == (pull.url, [thread.key])
    kim.commit(f"Rename\n\nAddresses: {thread.key}")
    assert "not pushed" in kim.feedback("--reply", "-y", code=1).err
    kim.push()
    kim.feedback("--reply", "-y")
    assert len(thread.replies) == 1


def test_a_detached_head_finds_its_pull_request(pull, ada):
    thread = pull.thread("Rename this.")
    ada.git("switch", "-q", "--detach")

    assert ada.feedback("--json").items[thread.key]["place"] == "same"


def test_a_branch_under_another_local_name_finds_its_pull_request(pull, ada):
    ada.git("branch", "-m", "mine")

    assert ada.feedback("--json").json["pull_request"] == 9


def test_a_squashed_pull_request_whose_fork_is_gone_is_placed_in_the_base_branch(pull, ada):
    thread = pull.thread("This rounds too early.")
    ada.git("switch", "-q", "main")
    pull.state, pull.head_repo, pull.merge_commit = (
        "MERGED",
        None,
        ada.commit("Squashed", {"shop/cart.py": CART}),
    )
    ada.commit("Later work", {"shop/cart.py": "import math\n" + CART})

    listed = ada.feedback(9, "--json")

    assert (listed.json["state"], listed.items[thread.key]["line"], listed.err) == ("merged", 3, "")
    thread.resolved = True
    assert "viber-gh spec archive" in ada.feedback("9").out


def test_an_ignored_login_is_skipped_until_a_person_joins_its_thread(pull, ada):
    ada.write(".github/viber-gh.yml", "feedback:\n  ignore: Linty[bot]\n")
    pull.thread("Line too long.", author="linty[bot]")
    joined = pull.thread("Line too long.", author="linty[bot]")
    joined.say("mira", "This one matters.")

    listed = ada.feedback("--json")

    assert (list(listed.items), listed.json["skipped"]) == ([joined.key], 1)


def test_a_dry_run_writes_no_file(pull, ada):
    pull.thread("Rename this.")
    home = ada.root.parent
    before = set(home.rglob("*"))

    assert ada.feedback("--dry-run", "--json").json["plan"] is None
    assert set(home.rglob("*")) == before


def test_the_list_shows_class_need_and_place_and_names_the_next_command(pull, ada):
    thread = pull.thread("Why is it rounded here?")

    lines = ada.feedback().out.splitlines()

    assert lines[3].split()[:7] == ["1", thread.key, "question", "blocking", "T1", "shop/cart.py:2", "mira:"]
    assert lines[-1].endswith("viber-gh pr-feedback --reply")
    assert ada.git("status", "--porcelain") == ""


def test_a_fork_that_the_token_may_not_see_does_not_stop_the_listing(pull, ada, github):
    pull.thread("Rename this.")

    def forbidding(request, serve):
        answer = serve()
        answer.body["data"]["repository"]["pullRequest"]["headRepository"] = None
        path = ["repository", "pullRequest", "headRepository"]
        answer.body["errors"] = [{"type": "FORBIDDEN", "path": path, "message": "Resource not accessible"}]
        return answer

    github.fault = forbidding

    assert len(ada.feedback(9, "--json").items) == 1
