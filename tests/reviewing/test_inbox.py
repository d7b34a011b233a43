from tests.standin.actions import start_run
from tests.standin.developer import finish
from tests.standin.server import BAD_GATEWAY


def inbox(developer, *flags, **options):
    return {
        each["number"]: each
        for each in developer.run("inbox", "--json", *flags, **options).json["pull_requests"]
    }


def test_my_own_come_with_what_pr_feedback_says_i_owe_and_with_what_is_red(shop, pull, ada):
    pull.thread("This rounds too early.")
    pull.thread("Nit: rename this.")
    pull.thread("Why zero?").say("ada", "A cart never pays out.")
    ada.feedback("--dismiss", pull.thread("Cache it.").key)
    start_run(shop, pull.head, "totals").fail("build", "error: no cart")
    shop.open_pull("totals", number=10)

    rows = inbox(ada)

    owed = [each for each in ada.feedback("9", "--json").json["items"] if each["turn"] == "author"]
    assert (rows[9]["owed"], rows[9]["blocking"], rows[9]["red"]) == (len(owed), 1, ["build"])
    assert [rows[9]["next"], rows[10]["next"]] == ["viber-gh pr-feedback 9", "viber-gh ci 10"]
    assert "2 to answer (1 blocking); red: build  viber-gh pr-feedback 9\n" in ada.run("inbox").out


def test_a_failure_that_a_later_run_replaced_is_not_red_and_a_quiet_one_needs_all(shop, pull, ada):
    start_run(shop, pull.head, "totals").fail("build", "error: no cart")
    start_run(shop, pull.head, "totals").succeed("build")
    shop.open_pull("totals", number=10).review("mira", "", "APPROVED")
    shop.open_pull("totals", number=11, has_conflicts=True)

    assert {number: row["reasons"] for number, row in inbox(ada, "--all").items()} == {
        9: [],
        10: ["approved"],
        11: ["conflicts"],
    }
    assert "To list the 1 waiting for others, add --all." in ada.run("inbox").out


def test_others_come_with_why_it_is_my_turn(shop, ada, someone):
    pushed, draft = shop.open_pull("totals", number=1), shop.open_pull("totals", number=2, draft=True)
    for each in (pushed, draft):
        each.review("mira", "", "APPROVED")
    ada.commit("More", {"more.txt": "1\n"})
    ada.push()
    # A reply comes in an empty review of the new head, which is no look at the code.
    pushed.review("mira", "")
    shop.open_pull("totals", number=3, reviewers=["mira"])
    shop.open_pull("totals", number=4, team_reviewers=["mira"])
    shop.open_pull("totals", number=5).thread("Why zero?").say("ada", "A cart never pays out.")
    shop.open_pull("totals", number=6).thread("Round later.").say("ada", "Will fix tomorrow.")
    theirs = shop.open_pull("totals", number=7)
    theirs.review("mira", "I have had a first look.")
    theirs.thread("Why zero?", author="tom").say("ada", "A cart never pays out.")

    rows = inbox(someone("mira"), "-R", "acme/shop")

    assert {number: row["why"] for number, row in rows.items()} == {
        1: "pushed since your approval",
        3: "asked to review",
        4: "your team is asked to review",
        5: "1 comment answered",
    }
    assert rows[5]["next"] == "viber-gh pr-feedback 5 -R acme/shop --as-reviewer"


def test_all_repos_needs_no_clone_and_a_fork_looks_in_its_parent(github, shop, pull, someone):
    fork = github.world.create_repo("mira/shop", parent=shop)
    other = github.world.create_repo("acme/other", parent=shop)
    pull.reviewers = ["mira"]
    pull.title = "Round \x1b[31monce"
    other.open_pull("totals", number=3, reviewers=["mira"])
    mira = someone("mira")

    assert "--all-repos" in mira.run("inbox", code=2).err
    assert "was not found" in mira.run("inbox", "-R", "acme/nothing", code=2).err
    narrow = finish(mira.in_terminal("inbox", "--all-repos", columns=40, NO_COLOR="1"))
    assert "    viber-gh pr-feedback 3 -R acme/other --as-reviewer\r\n" in narrow and "\x1b" not in narrow
    assert list(inbox(mira.clone(fork))) == [9]


def test_fifty_red_ones_take_five_requests_and_a_cut_list_says_so(github, shop, pull, ada):
    pull.thread("This rounds too early.")
    start_run(shop, pull.head, "totals").fail("build", "error: no cart")
    for number in range(10, 59):
        shop.pulls[number] = type(pull)(**vars(pull) | {"number": number})

    assert len(inbox(ada)) == 50 and len(github.requests) == 5
    assert "Of the 50 open pull requests that you wrote, only the 2" in ada.run("inbox", "-L", "2").err


def test_a_review_longer_than_a_page_is_counted_in_full(pull, ada):
    for _ in range(101):
        pull.thread("Rename this.", hunk="")
    for _ in range(20):
        pull.threads[0].say("mira", "Rename this.")
    pull.threads[0].say("ada", "Done.")

    assert inbox(ada)[9]["owed"] == 100


def test_a_batch_that_github_cannot_finish_is_halved(github, shop, pull, ada):
    for number in range(10, 15):
        shop.pulls[number] = type(pull)(**vars(pull) | {"number": number})
    github.fault = lambda request, serve: (
        BAD_GATEWAY if len(request.body["variables"].get("ids", ())) > 3 else serve()
    )

    assert len(inbox(ada, "--all")) == 6


def test_checks_that_the_token_may_not_read_are_unknown_and_not_green(github, pull, ada):
    pull.review("mira", "", "APPROVED")
    token = {"GH_TOKEN": github.world.token("ada", unreadable={"checks"})}

    listed = ada.run("inbox", "--json", "--all", env=token).json

    assert [(each["red"], each["reasons"]) for each in listed["pull_requests"]] == [(None, [])]
    assert "checks could not be read" in listed["gaps"][0]
