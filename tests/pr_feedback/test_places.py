import pytest

from tests.conftest import CART, FOLDER

RATE = "    rate = RATES.get(code, 0)\n"
CHANGES = {
    "lines added above": ("import math\n\n" + CART, 10, "same"),
    "line edited": (CART.replace("RATES.get(code, 0)", "RATES.get(code.upper(), 0)"), 8, "edited"),
    "line deleted": (CART.replace(RATE, ""), None, "gone"),
    "function moved to the end": (
        CART[: CART.index("def discount")]
        + CART[CART.index("def describe") :]
        + "\n\n"
        + CART[CART.index("def discount") : CART.index("def describe")],
        13,
        "same",
    ),
    "indented, with new line endings": (CART.replace("    ", "\t").replace("\n", "\r\n"), 8, "same"),
    "lines added just before": (CART.replace(RATE, "    check(code)\n    log(code)\n" + RATE), 10, "same"),
}


def place(developer, thread, *arguments):
    item = developer.feedback(*arguments, "--json").items[thread.key]
    return item["path"], item["line"], item["place"]


def force_push_and_clone_afresh(ada, shop, someone):
    ada.git("reset", "-q", "--soft", "main")
    ada.commit("All in one")
    ada.push("--force")
    return someone("ada").clone(shop, "--branch", "totals")


@pytest.mark.parametrize("change", CHANGES)
def test_a_comment_follows_its_line_through_commits_and_through_a_force_push(
    pull, ada, shop, someone, change
):
    content, line, fate = CHANGES[change]
    thread = pull.thread("An unknown code should fail.", line=8)
    ada.commit("Change the cart", {"shop/cart.py": content})

    assert place(ada, thread) == ("shop/cart.py", line, fate)

    fresh = force_push_and_clone_afresh(ada, shop, someone)
    assert fresh.git("cat-file", "-t", thread.original_commit, check=False) == ""
    assert place(fresh, thread) == ("shop/cart.py", line, fate)


def test_a_comment_follows_a_file_that_was_renamed_and_then_rewritten(pull, ada):
    thread = pull.thread("An unknown code should fail.", line=8)
    on_file = pull.thread("Split this.", line=None)
    ada.git("mv", "shop/cart.py", "shop/the bäsket.py")
    ada.commit("Rename")
    ada.commit("Rewrite", {"shop/the bäsket.py": "".join(f"step_{n}()\n" for n in range(50)) + RATE})

    assert place(ada, thread) == ("shop/the bäsket.py", 51, "same")
    assert place(ada, on_file) == ("shop/the bäsket.py", None, "whole file")


def test_a_file_renamed_in_a_force_push_is_found_by_the_hunk(pull, ada, shop, someone):
    thread = pull.thread("The floor hides a bug.", line=10)
    ada.git("mv", "shop/cart.py", "shop/basket.py")

    assert place(force_push_and_clone_afresh(ada, shop, someone), thread) == ("shop/basket.py", 10, "same")


def test_uncommitted_edits_count_as_todays_code(pull, ada):
    thread = pull.thread("An unknown code should fail.", line=9, start_line=8)
    ada.write("shop/cart.py", "# one\n# two\n" + CART)

    item = ada.feedback("--json").items[thread.key]

    assert (item["start_line"], item["line"]) == (10, 11)
    assert f"> 10 | {RATE}" in ada.read(f"{FOLDER}/plan.md")


def test_the_plan_says_when_a_line_or_a_file_is_gone_and_shows_what_the_reviewer_saw(pull, ada):
    pull.thread("An unknown code should fail.", line=8)
    pull.thread("Say more.", path="README.md", line=1)
    (ada.root / "README.md").unlink()
    ada.commit("Delete", {"shop/cart.py": CART.replace(RATE, "")})

    out = ada.feedback().out

    plan = ada.read(f"{FOLDER}/plan.md")
    assert "The line is gone from `shop/cart.py`." in plan
    assert "The file `README.md` is gone." in plan
    assert RATE in plan
    assert "shop/cart.py (probably fixed)" in out


def test_the_commented_line_is_counted_from_the_hunks_header_and_is_not_its_last_line(pull, ada):
    hunk = "@@ -1,0 +3,9 @@\n" + "\n".join(f"+{line}" for line in CART.split("\n")[6:10])
    thread = pull.thread(
        "An unknown code should fail.", line=4, hunk=hunk, original_commit=None, outdated=True
    )

    assert place(ada, thread) == ("shop/cart.py", 8, "same")


def test_a_line_number_outside_the_hunk_makes_its_last_line_the_likely_place(pull, ada):
    hunk = "@@ -1,0 +3,9 @@\n" + "\n".join(f"+{line}" for line in CART.split("\n")[6:10])
    body = "```suggestion\n    return reduced\n```"
    thread = pull.thread(body, line=40, hunk=hunk, original_commit=None, outdated=True)

    assert place(ada, thread) == ("shop/cart.py", 10, "same")
    assert "Probably at `shop/cart.py:10`" in ada.read(f"{FOLDER}/plan.md")
    assert "for certain" in ada.feedback("--apply-suggestions", code=1).out


def test_a_comment_on_a_removed_line_is_not_pinned_on_whatever_has_its_number(pull, ada):
    hunk = "@@ -1,3 +1,2 @@\n def total(items):\n-    validate(items)"
    thread = pull.thread("Why was this dropped?", line=2, hunk=hunk, side="LEFT")

    assert place(ada, thread) == ("shop/cart.py", None, "removed by the pull request")
    assert "> 2 |     validate(items)" in ada.read(f"{FOLDER}/plan.md")


def test_with_no_commit_and_no_hunk_nothing_is_claimed(pull, ada):
    thread = pull.thread("Rename this.", hunk="", original_commit=None, outdated=True)

    assert place(ada, thread) == ("shop/cart.py", None, "unchecked")


def test_on_another_branch_lines_refer_to_the_pull_requests_head(pull, ada):
    thread = pull.thread("Rename this.")
    ada.git("switch", "-q", "main")

    assert place(ada, thread, 9) == ("shop/cart.py", 2, "same")
    assert "not checked out" in ada.feedback(9).err


def test_with_no_clone_lines_are_githubs_and_the_hunk_is_shown(pull, someone):
    thread = pull.thread("Rename this.")
    visitor = someone("mira")

    assert place(visitor, thread, pull.url) == ("shop/cart.py", 2, "unchecked")
    assert "round(item.price, 2)" in visitor.read(f"{FOLDER}/plan.md")


def test_no_file_outside_the_clone_is_read(pull, ada):
    secret = ada.root.parent / "secret.txt"
    secret.write_text("the private text\n")
    (ada.root / "link.txt").symlink_to(secret)
    for path in ("link.txt", "../secret.txt", str(secret), "--output=x"):
        pull.thread("Look here.", path=path, line=1, hunk="@@ -0,0 +1 @@\n+the private")

    assert len(ada.feedback("--json").items) == 4
    assert "private text" not in ada.read(f"{FOLDER}/plan.md")


def test_a_file_that_a_sparse_checkout_leaves_out_is_not_gone(pull, ada):
    thread = pull.thread("Rename this.")
    ada.git("sparse-checkout", "set", "docs")

    assert place(ada, thread) == ("shop/cart.py", 2, "unchecked")
