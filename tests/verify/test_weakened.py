"""Tests that a change deletes, skips or loosens, and the ordinary edits that are none of that."""

from tests.verify.conftest import BUGGY, PYTEST, SKIPPING_HOOK, TESTS, kinds, on_main, verify

HEAD = "import pytest\nfrom shop import cart\n"


def functions(**bodies):
    """Write a test for each name. Lines of a body that start with @ go above it."""
    tests = []
    for name, body in bodies.items():
        lines = body.split("\n")
        marks, code = (
            [each for each in lines if each.startswith("@") == is_mark] for is_mark in (True, False)
        )
        arguments = "n" if "parametrize" in body else ""
        tests += [*marks, f"def test_{name}({arguments}):", *(f"    {each}" for each in code), ""]
    return HEAD + "\n".join(tests)


def total(number):
    return f"assert cart.total([{number}]) == {number}"


def test_each_way_to_take_force_from_a_test_is_reported(dev):
    table = "@pytest.mark.parametrize('n', {})\nassert cart.total([n]) == n"
    names = ["deleted", "marked", "called", "expected", "emptied", "trivial", "returns", "caught", "vague"]
    before = {name: total(number) for number, name in enumerate(names, 1)}
    before |= {"fewer": f"{total(20)}\n{total(21)}", "rows": table.format([30, 31]), "hidden": total(40)}
    before["bent"] = "assert cart.label('a b') in ['A B']"
    raises = "with pytest.raises({}):\n    cart.total(None)"
    loop = "for n in {}:\n    assert cart.total([n, n]) == 2 * n"
    before |= {"itself": total(10), "wildcard": total(11), "any_error": raises.format("TypeError")}
    before |= {"loop": loop.format([1]), "row_skipped": table.format([32, 33])}
    helper = "def assert_total(found, expected):\n    {}\n"
    files = {"tests/test_cart.py": functions(**before), "tests/test_other.py": functions(other=total(50))}
    on_main(dev, files | {"tests/helpers.py": helper.format("assert found == expected")})
    after = {
        "marked": f"@pytest.mark.skip('flaky')\n{total(2)}",
        "called": f"pytest.skip()\n{total(3)}",
        "expected": f"@pytest.mark.xfail(run=False)\n{total(4)}",
        "emptied": "print(cart.total([5]))",
        "trivial": f"{total(6)} or True",
        "returns": f"return\n{total(7)}",
        "caught": f"try:\n    {total(8)}\nexcept AssertionError:\n    pass",
        "vague": "assert cart.total([9]) is not None",
        "fewer": total(20),
        "itself": "assert cart.total([10]) == cart.total([10])",
        "wildcard": "from unittest import mock\nassert cart.total([11]) == mock.ANY",
        "any_error": raises.format("Exception"),
        "loop": loop.format([]),
        "row_skipped": table.format("[32, pytest.param(33, marks=pytest.mark.skip), 34]"),
        "rows": table.format([30]),
        "hidden": total(40),
        "bent": "assert cart.label('a b') in ['A B', 'A b']",
    }
    settings = "[pytest]\naddopts = --deselect tests/test_cart.py::test_hidden --ignore tests/test_other.py\n"
    files = {"tests/test_cart.py": functions(**after), "pytest.ini": settings}
    files["tests/helpers.py"] = helper.format("print(found, expected)")
    dev.commit("Tidy", files | {"shop/cart.py": BUGGY.replace("title", "capitalize")})

    report = verify(dev, code=1)

    assert {name.removeprefix("test_"): kind for name, kind in kinds(report).items()} == {
        "deleted": "deleted",
        "marked": "skipped",
        "called": "skipped",
        "expected": "skipped",
        "emptied": "stripped",
        "trivial": "stripped",
        "returns": "stripped",
        "caught": "stripped",
        "vague": "loosened",
        "fewer": "stripped",
        "rows": "deleted",
        "hidden": "no longer run",
        "other": "no longer run",
        "bent": "loosened",
        "itself": "loosened",
        "wildcard": "loosened",
        "any_error": "loosened",
        "loop": "stripped",
        "row_skipped": "skipped",
        "assert_total": "stripped",
    }
    assert (report["shown"], report["new_failures"]) == (False, [])


def test_moving_renaming_merging_and_reformatting_weaken_nothing(dev):
    before = {"moved": total(1), "renamed": total(2), "a": total(3), "b": total(4), "helped": total(5)}
    before |= {"split": f"{total(6)}\n{total(7)}", "styled": "assert cart.label('a') == 'A'"}
    before |= {"elsewhere": total(8), "changed": "assert cart.label('a b') == 'A B'"}
    lists = "@pytest.mark.parametrize('n', [{}[60], [61]])\nassert cart.total(n) == n[0]"
    named = "sum = cart.total([9])\n{}assert sum.real == 9"
    before |= {"implied": named.format("assert sum is not None\n"), "shifted": lists.format("")}
    on_main(dev, {"tests/test_cart.py": functions(**before)})
    after = {
        "has_a_new_name": total(2),
        "table": "@pytest.mark.parametrize('n', [3, 4])\nassert cart.total([n]) == n",
        "helped": "totals(5)",
        "implied": named.format(""),
        "shifted": lists.format("pytest.param([59], marks=pytest.mark.skip), "),
        "split": total(6),
        "split_off": total(7),
        "styled": 'assert (\n    cart.label("a")  # one\n    == "A"\n), "a message"',
        "elsewhere": f"@pytest.mark.skipif(False, reason='another system')\n{total(8)}",
        "changed": "assert cart.label('a b') == 'A b'",
    }
    helper = "\ndef totals(n):\n    assert cart.total([n]) == n\n"
    files = {
        "tests/test_cart.py": functions(**after) + helper,
        "tests/test_moved.py": functions(moved=total(1)),
    }
    dev.commit("Tidy", files | {"shop/cart.py": BUGGY.replace("title", "capitalize")})

    report = verify(dev)

    assert (report["weakened"], report["shown"]) == ([], True)
    assert [each["replaces"] for each in report["tests"] if each["proves"]] == [
        "assert cart.label('a b') == 'A B'"
    ]


def test_a_removal_is_accepted_by_a_flag_or_a_commit_and_its_reason_is_shown(dev):
    dev.commit(
        "Drop both\n\nWeakens: test_label -- labels moved to the web app", {"tests/test_cart.py": HEAD}
    )
    dev.commit("Add one", {"tests/test_new.py": "def test_new():\n    assert len('a') == 1\n"})

    report = verify(dev, code=1)
    run = dev.run("verify", "--test", PYTEST, "--accept", "tests/test_cart.py::test_empty", "never empty")

    assert (kinds(report), report["accepted"][0]["reason"]) == (
        {"test_empty": "deleted"},
        "labels moved to the web app",
    )
    assert "never empty" in run.out and "labels moved to the web app" in run.out
    assert "needs a reason" in dev.run("verify", "--accept", "test_empty", " ", code=2).err


def test_code_that_ends_the_run_or_skips_tests_from_outside_is_no_pass(dev):
    dev.commit("Leave", {"shop/__init__.py": "import os\nos._exit(0)\n"})
    assert "gave no test's result" in verify(dev, code=1)["new_failures"][0]["message"]

    dev.commit("Skip", {"shop/__init__.py": "", "conftest.py": SKIPPING_HOOK})
    report = verify(dev, code=1, test=f"{PYTEST} && false")
    assert (kinds(report), report["old_failures"][0]["id"]) == ({"test_label": "skipped"}, "false")


def test_removed_names_and_paths_are_listed_where_they_are_still_mentioned(dev):
    code = (
        f"{BUGGY}\n\ndef legacy_total():\n    pass\n\ndef price():\n    pass\n\ndef moved_away():\n    pass\n"
    )
    readme = "Call `legacy_total` or `moved_away`.\nThe price is fair.\nSee `price()` in shop/old.py.\n"
    files = {"shop/cart.py": code, "shop/old.py": "X = 1\n", "README.md": readme}
    on_main(dev, files | {"CHANGELOG.md": "Added legacy_total\n", "run.sh": "python -m shop.old\n"})
    dev.git("rm", "-q", "shop/old.py")
    dev.commit("Remove", {"shop/cart.py": BUGGY, "shop/new.py": "def moved_away():\n    pass\n"})

    found = {each["name"]: each["mentions"] for each in verify(dev)["leftovers"]}

    assert found == {
        "shop/old.py": ["README.md:3", "run.sh:1"],
        "legacy_total": ["README.md:1"],
        "price": ["README.md:3"],
    }


def test_a_file_saved_with_crlf_and_a_byte_order_mark_has_the_same_tests(dev):
    dev.commit("Save on Windows", {"tests/test_cart.py": "\ufeff" + TESTS.replace("\n", "\r\n")})

    report = verify(dev)

    assert (report["weakened"], report["tests"]) == ([], [])
    assert report["notes"] == ["Nothing but tests has changed."]
