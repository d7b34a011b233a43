import pytest

from tests.conftest import CART
from tests.standin.developer import finish
from tests.standin.world import git

LONG_AGO = "2020-01-01T00:00:00Z"
ROUNDED_LATE = CART.replace("round(item.price, 2)", "item.price")


@pytest.fixture
def mira(someone, shop, pull):
    """A reviewer whose clone has only main."""
    return someone("mira").clone(shop, "--single-branch")


def view(developer, *flags, **options):
    return developer.feedback("9", "--as-reviewer", "--json", *flags, **options).json


def rebase(ada, on_main, on_branch):
    """Put the branch on a main that has moved, as one new commit."""
    ada.git("switch", "-q", "main")
    ada.commit("Move on", on_main)
    ada.push()
    ada.git("switch", "-q", "-C", "totals")
    ada.commit("Add the cart", on_branch)
    ada.push("--force")


def test_across_a_force_push_each_thread_has_its_answer_and_the_base_is_left_out(pull, ada, mira):
    ada.commit("Add the tax", {"shop/tax.py": "RATE = 2\n", "README.md": "# Shop\n\n1\n2\n3\n4\nTaxed.\n"})
    ada.push()
    pull.thread("This rounds too early.").say("ada", "Done.")
    pull.thread("Make it a Decimal.", "shop/tax.py", 1).say("ada", "Good catch, fixed.")
    pull.thread("Why two?", "shop/tax.py", 1).say(
        "ada", "It is removed by the caller of this function, based on the country."
    )
    pull.thread("Sort the names.", line=14)
    pull.thread("Not mine.", author="tom")
    files = {"shop/cart.py": ROUNDED_LATE, "shop/tax.py": "RATE = 2\n"}
    rebase(ada, {"LICENSE": "MIT\n"}, files | {"README.md": "# Shop\n\n1\n2\n3\n4\nTaxed.\n"})
    before = mira.git("for-each-ref"), mira.git("status", "--short", "--ignored")

    seen = view(mira)

    assert [(each["turn"], each["code"], bool(each["flag"])) for each in seen["threads"]] == [
        ("reviewer", "lines edited", False),
        ("reviewer", "file unchanged", True),
        ("reviewer", "file unchanged", False),
        ("author", "file changed elsewhere", False),
    ]
    assert "It may be in shop/cart.py." in seen["threads"][1]["flag"]
    assert [(each["path"], each["added"]) for each in seen["changes"]["files"]] == [("shop/cart.py", 1)]
    assert seen["changes"]["new_base"] and "dropped" in [
        each["status"] for each in seen["changes"]["commits"]
    ]
    out = mira.feedback("9", "--as-reviewer").out
    assert "    ada: Done.\n" in out and "+    prices = [item.price for" in out and "--pick 1\n" in out
    assert (mira.git("for-each-ref"), mira.git("status", "--short", "--ignored")) == before
    assert not (mira.root / ".git/FETCH_HEAD").exists()


def test_a_file_that_only_the_base_changed_has_not_changed(pull, ada, mira):
    rebase(ada, {"shop/cart.py": CART}, {"shop/cart.py": CART + "# The end\n"})
    pull.thread("This rounds too early.").say("ada", "Fixed")
    rebase(ada, {"shop/cart.py": ROUNDED_LATE}, {"shop/cart.py": ROUNDED_LATE + "# The end\n"})

    seen = view(mira)

    [thread] = seen["threads"]
    assert (thread["code"], thread["file_changed"]) == ("lines changed only by the base", False)
    assert thread["flag"] and seen["changes"]["files"] == []


def test_a_pruned_commit_is_reported_and_no_done_is_flagged(pull, ada, mira):
    pull.thread("This rounds too early.", original_commit="1" * 40).say("ada", "Done.")

    seen = view(mira)

    [thread] = seen["threads"]
    assert (thread["code"], thread["file_changed"], thread["flag"]) == ("lines unchanged", None, None)
    assert seen["changes"]["unknown"] == "GitHub no longer has commit 1111111"


def test_a_shallow_clone_and_a_fetch_that_fails_are_each_named(shop, pull, ada, mira, someone):
    pull.thread("```suggestion\n    prices = []\n```").say("ada", "Done.")
    rebase(ada, {"LICENSE": "MIT\n"}, {"shop/cart.py": ROUNDED_LATE})
    ada.git("switch", "-q", "main")
    ada.commit("Move on again")
    ada.push()

    seen = view(someone("mira").clone(shop, "--depth=1"))
    assert "--unshallow" in seen["changes"]["unknown"]
    assert seen["threads"][0]["title"] == "Suggested: `prices = []`"
    mira.git("config", "protocol.http.allow", "never")
    assert "nothing could be fetched from origin" in view(mira)["changes"]["unknown"]


def test_outside_a_clone_it_shows_the_answers_and_says_what_it_cannot_know(pull, ada, someone):
    pull.thread("This rounds too early.").say("ada", "Done.")
    ada.commit("Round once", {"shop/cart.py": ROUNDED_LATE})
    ada.push()
    pull.thread("Sort the names.", line=14).say("ada", "Done.")
    stranger = someone("mira")

    out = stranger.feedback("acme/shop#9", "--as-reviewer").out

    assert "Not compared, since this folder is not a clone of acme/shop. GitHub marks" in out
    assert "nothing has been pushed since you asked" in out and not any(stranger.root.iterdir())


def test_a_review_whose_commit_github_moved_starts_at_the_force_push(pull, ada, mira):
    reviewed, approval = pull.head, pull.review("mira", "", "APPROVED", created_at=LONG_AGO)
    rebase(ada, {"LICENSE": "MIT\n"}, {"shop/cart.py": ROUNDED_LATE})
    approval.commit = pull.head

    seen = view(mira)

    assert (seen["last_review"]["commit"], seen["last_review"]["inferred"]) == (reviewed, True)
    pull.comment("mira", f"ACK {pull.head[:9]}")
    assert view(mira)["pushed"] is False


def test_a_marked_reply_and_a_second_done_are_judged_from_what_i_saw_last(pull, ada, mira):
    marked, again = pull.thread("Sort the names.", line=14), pull.thread("This rounds too early.")
    ada.commit(f"Round once\n\nAddresses: {marked.key}", {"shop/cart.py": ROUNDED_LATE})
    ada.push()
    ada.feedback("--reply", "-y")
    again.say("ada", "Done.")
    again.say("mira", "Please round the sum.", review_id=pull.review("mira", "").id)
    again.say("ada", "Done now.")

    first, second = view(mira)["threads"]

    assert (first["turn"], first["says_done"], first["flag"]) == ("reviewer", True, None)
    assert first["answer"].startswith("Addressed in") and "nothing has been pushed" in second["flag"]


def test_what_the_author_resolved_stays_in_view_and_what_i_resolved_does_not(pull, mira):
    for login in ("ada", "mira"):
        pull.thread("This rounds too early.", resolved=True, resolved_by=login).say("ada", "Done.")

    assert [(each["resolved_by"], bool(each["flag"])) for each in view(mira)["threads"]] == [("ada", True)]
    assert len(view(mira, "--all")["threads"]) == 2


def test_resolve_takes_only_my_picked_threads_and_asks_first(github, pull, ada, mira):
    fixed, flagged = pull.thread("This rounds too early."), pull.thread("Say more.", "README.md", 1)
    others = pull.thread("Not mine.", author="tom")
    for each in pull.threads:
        each.say("ada", "Done.")
    ada.commit("Round once", {"shop/cart.py": ROUNDED_LATE})
    ada.push()
    resolve = ("9", "--as-reviewer", "--resolve")

    assert "--pick" in mira.feedback(*resolve, "-y", code=2).err
    assert "not one of your threads" in mira.feedback(*resolve, "-y", "--pick", others.key, code=2).err
    assert "look: The answer reports" in mira.feedback(*resolve, "--pick", "2", code=2).out
    assert "To resolve" in mira.feedback(*resolve, "--pick", "all", "--dry-run").out and not github.writes
    for _ in range(2):
        mira.feedback(*resolve, "--pick", "answered", "-y")
    assert (fixed.resolved, flagged.resolved, len(github.writes)) == (True, False, 1)

    terminal = mira.in_terminal("pr-feedback", *resolve)
    terminal.expect("Which threads do you resolve")
    terminal.send(" \r")
    terminal.expect("Send this to acme/shop#9 as mira")
    terminal.sendline("y")
    assert "done: resolve" in finish(terminal) and (flagged.resolved, others.resolved) == (True, False)


def test_a_reviewer_without_write_access_is_told_before_anything_is_sent(github, pull, someone):
    pull.thread("Why zero?", author="tom").say("ada", "A cart never pays out.")
    tom = someone("tom")

    assert "would not let you resolve" in tom.feedback("acme/shop#9", "--as-reviewer").out
    refused = tom.feedback("acme/shop#9", "--as-reviewer", "--resolve", "--pick", "1", "-y", code=1)
    assert "would not let tom resolve" in refused.err and not github.writes


def test_before_a_first_review_it_shows_the_whole_change_also_in_a_fork(github, shop, pull, someone):
    fork = github.world.create_repo("mira/shop", parent=shop)
    git(fork.path, "branch", "-D", "totals")

    changes = view(someone("mira").clone(fork, "--single-branch"))["changes"]

    assert [(each["status"], each["path"]) for each in changes["files"]] == [("added", "shop/cart.py")]


def test_the_authors_flags_and_the_author_are_refused(pull, ada):
    assert "your own pull request" in ada.feedback("--as-reviewer", code=2).err
    assert "--reply is for the author" in ada.feedback("--as-reviewer", "--reply", code=2).err
    assert "Add --as-reviewer" in ada.feedback("--diff", code=2).err
