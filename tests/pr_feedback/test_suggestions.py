import pytest

from tests.conftest import CART


def suggest(pull, lines, line, start_line=None, path="shop/cart.py", **facts):
    body = "Try this:\r\n```suggestion\r\n" + "".join(f"{each}\r\n" for each in lines) + "```"
    return pull.thread(body, path, line, start_line=start_line, **facts)


def apply(developer, *arguments, code=0):
    results = developer.feedback("--apply-suggestions", "--json", *arguments, code=code).json["suggestions"]
    return [result["reason"] or result["status"] for result in results]


def test_several_suggestions_in_one_file_apply_once_wherever_their_lines_have_moved(pull, ada):
    suggest(pull, ["    return round(sum(item.price for item in items), 2)"], 4, start_line=2)
    suggest(pull, ["def discount(cart, code):", '    """Never below zero."""'], 7)
    suggest(pull, [], 11)
    suggest(pull, [], 14)
    ada.commit("Add a header", {"shop/cart.py": "import math\n" + CART})
    lines = CART.split("\n")
    expected = [
        "import math",
        lines[0],
        "    return round(sum(item.price for item in items), 2)",
        "",
        "",
        lines[6],
    ]
    expected += ['    """Never below zero."""', *lines[7:10], "", lines[12], *lines[14:]]

    assert apply(ada) == ["applied"] * 4
    assert ada.read("shop/cart.py").split("\n") == expected
    assert apply(ada) == ["already applied"] * 4
    assert ada.read("shop/cart.py").split("\n") == expected


@pytest.mark.parametrize(
    ("before", "line", "after"),
    [
        (b"one\r\ntwo\r\nthree\r\n", 2, b"one\r\nnew\r\nlines\r\nthree\r\n"),
        (b"\xef\xbb\xbfone\ntwo\n", 1, b"\xef\xbb\xbfnew\nlines\ntwo\n"),
        (b"one\r\ntwo", 2, b"one\r\nnew\r\nlines"),
        (b"caf\xe9\x0c\r\ntwo\nthree\n", 2, b"caf\xe9\x0c\r\nnew\nlines\nthree\n"),
    ],
    ids=["CRLF", "BOM", "no last newline", "Latin-1, form feed and mixed endings"],
)
def test_the_rest_of_the_file_and_its_mode_stay_as_they_were(pull, ada, before, line, after):
    ada.commit("Add a script", {"run.sh": before})
    ada.push()
    (ada.root / "run.sh").chmod(0o755)
    suggest(pull, ["new", "lines"], line, path="run.sh")

    assert apply(ada) == ["applied"]
    assert (ada.root / "run.sh").read_bytes() == after
    assert (ada.root / "run.sh").stat().st_mode & 0o777 == 0o755


def test_changed_and_overlapping_suggestions_are_refused_one_by_one(pull, ada):
    suggest(pull, ["    prices = []"], 2)
    suggest(pull, ["    rate = 0"], 9, start_line=8)
    suggest(pull, ["    return 0"], 10, start_line=9)
    suggest(pull, ["    names = ''"], 14)
    suggest(pull, ["    return 1"], 4)
    mine = CART.replace("price, 2", "price, 3").replace("    return subtotal", "\treturn subtotal")
    ada.write("shop/cart.py", mine)

    assert apply(ada, code=1) == [
        "its lines have changed since the review",
        "it overlaps item 3; choose one with --pick",
        "it overlaps item 2; choose one with --pick",
        "applied",
        "its lines have changed since the review",
    ]
    assert ada.read("shop/cart.py") == mine.replace(CART.split("\n")[13], "    names = ''")
    assert apply(ada, "--pick", "2") == ["applied"]


def test_a_suggestion_whose_line_was_changed_in_another_way_is_not_called_applied(pull, ada):
    suggest(pull, [""], 4)
    suggest(pull, ["    return max(reduced, 0)"], 10, start_line=9)
    ada.write(
        "shop/cart.py",
        CART.replace("return subtotal", "return subtotal + 1").replace("(1 - rate)", "(2 - rate)"),
    )

    assert apply(ada, code=1) == ["its lines have changed since the review"] * 2


def test_a_suggestion_applies_by_its_hunk_after_a_force_push(pull, ada):
    suggest(pull, ["    return reduced"], 10, original_commit=None, outdated=True)
    ada.write("shop/cart.py", "import math\n" + CART)

    assert apply(ada) == ["applied"]
    assert ada.read("shop/cart.py") == "import math\n" + CART.replace("max(reduced, 0)", "reduced")


def test_the_latest_suggestion_counts_and_a_quoted_or_shown_one_does_not(pull, ada):
    thread = suggest(pull, ["    return 1"], 4)
    thread.say("mira", "Better:\n\n````suggestion\n    return '''\n```\n'''\n````")
    thread.say("tom", "> ```suggestion\n>     return 1\n> ```\n\n````md\n```suggestion\nx\n```\n````")

    assert apply(ada) == ["applied"]
    assert ada.read("shop/cart.py") == CART.replace("return subtotal", "return '''\n```\n'''")


def test_a_dry_run_and_another_branch_leave_the_tree_alone(pull, ada):
    suggest(pull, ["# Store"], 1, path="README.md")

    assert "would apply" in ada.feedback("--apply-suggestions", "--dry-run").out
    ada.git("switch", "-q", "main")
    assert "not checked out" in ada.feedback(9, "--apply-suggestions", code=1).err
    assert ada.git("status", "--porcelain") == ""


def test_a_disputed_suggestion_needs_a_pick_which_leaves_the_plan_alone(pull, ada):
    disputed = suggest(pull, ["    return reduced"], 10)
    disputed.say("tom", "No, that allows negative totals.")
    pull.thread("Add a test.")

    assert apply(ada, code=1) == ["tom seems to object to it; to apply it anyway, use --pick"]
    picked = ada.feedback("--apply-suggestions", "--pick", disputed.key, "--json").json
    assert [each["status"] for each in picked["suggestions"]] == ["applied"]
    assert [item["task"] for item in picked["items"]] == ["T1", "T2"]


def test_a_suggestion_that_was_applied_and_then_edited_is_not_applied_again(pull, ada):
    suggest(pull, ["    subtotal = sum(prices)", "    check(subtotal)"], 3)
    apply(ada)
    ada.write("shop/cart.py", ada.read("shop/cart.py").replace("check(subtotal)", "check(subtotal, True)"))

    assert apply(ada, code=1) == ["its lines have changed since the review"]


def test_an_unclosed_block_and_a_clash_of_encodings_are_refused(pull, ada):
    ada.commit("Add a menu", {"menu.txt": b"caf\xe9\ntea\n"})
    ada.push()
    pull.thread("```suggestion\n    rate = RATES[code]```", line=8)
    suggest(pull, ["thé"], 2, path="menu.txt")

    unclosed, clash = apply(ada, code=1)

    assert "never closed" in unclosed
    assert "not UTF-8" in clash
    assert ada.git("status", "--porcelain") == ""


def test_code_that_was_not_pulled_yet_is_neither_gone_nor_already_changed(pull, shop, ada, someone):
    mira = someone("mira").clone(shop, "--branch", "totals")
    mira.commit("Log it", {"shop/cart.py": CART + "print('loaded the cart')\n"})
    mira.push()
    thread = suggest(pull, [], 16)

    run = ada.feedback("--apply-suggestions", "--json", code=1)

    assert (run.items[thread.key]["place"], run.json["suggestions"][0]["status"]) == ("unchecked", "refused")
    assert "git pull" in run.err
