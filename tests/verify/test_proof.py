"""Which tests prove a change."""

from tests.verify.conftest import BUGGY, FIXED, PYTEST, ROUNDS_ONCE, TESTS, on_main, outcomes, verify


def test_each_new_test_is_told_apart_by_what_it_does_without_the_change(dev):
    code = FIXED.replace("name.title()", "(name or '').title()") + "\n\ndef tax(net):\n    return net / 10\n"
    more = """
def test_whole_numbers():
    assert cart.total([1, 2]) == 3

def test_tax():
    assert cart.tax(10) == 1

def test_tax_is_there():
    assert cart.tax

def test_no_name():
    cart.label(None)

@pytest.mark.skip("later")
def test_later():
    assert cart.total([0.005] * 3) == 0.01
"""
    in_a_new_file = "from shop.cart import tax\n\ndef test_imported():\n    assert tax(0) == 0\n"
    files = {"tests/test_cart.py": TESTS + ROUNDS_ONCE + more, "tests/test_tax.py": in_a_new_file}
    dev.commit("Round once", files | {"shop/cart.py": code})

    report = verify(dev)

    assert outcomes(report) == {
        "test_rounds_once": "proves",
        "test_whole_numbers": "passes either way",
        "test_tax": "needs a new name",
        "test_tax_is_there": "needs a new name",
        "test_imported": "needs a new name",
        "test_no_name": "asserts nothing",
        "test_later": "skipped",
    }
    [proving] = [each for each in report["tests"] if each["proves"]]
    assert (proving["id"], proving["line"]) == ("tests/test_cart.py::test_rounds_once", 15)
    assert proving["evidence"] == "assert 0.0 == 0.01"
    with_stubs = {each["id"].rpartition("::")[2]: each["checks_new_code"] for each in report["tests"]}
    assert (with_stubs["test_tax"], with_stubs["test_tax_is_there"]) == (True, False)
    assert (report["shown"], report["weakened"], report["new_failures"]) == (True, [], [])


def test_a_name_that_the_old_code_itself_misses_is_a_bug_and_no_new_name(dev):
    code = "\nclass Bag:\n    def size(self):\n        return self.count_all()\n"
    code += "\ndef shout(name):\n    return label(name, loudly=True)\n"
    on_main(dev, {"shop/cart.py": BUGGY + code})
    fixed = code.replace("Bag:", "Bag:\n    def count_all(self):\n        return 0\n")
    more = "\ndef test_size():\n    assert cart.Bag().size() == 0\n"
    more += "\ndef test_shout():\n    assert cart.shout('a') == 'A'\n"
    more += "\ndef test_softly():\n    assert cart.label('a', softly=True) == 'A'\n"
    code = BUGGY.replace("(name)", "(name, loudly=False, softly=False)") + fixed
    dev.commit("Mend", {"shop/cart.py": code, "tests/test_cart.py": TESTS + more})

    assert outcomes(verify(dev)) == {
        "test_size": "proves",
        "test_shout": "proves",
        "test_softly": "needs a new name",
    }


def test_a_new_parameter_is_checked_by_ignoring_it(dev):
    code = BUGGY.replace("label(name)", "label(name, *, end='')").replace("title()", "title() + end")
    more = "\ndef test_end():\n    assert cart.label('a', end='!') == 'A!'\n"
    more += "\ndef test_takes_it():\n    assert cart.label('a', end='') == 'A'\n"
    dev.commit("End a label", {"shop/cart.py": code, "tests/test_cart.py": TESTS + more})

    tests = verify(dev)["tests"]

    assert [(each["proves"], each["checks_new_code"]) for each in tests] == [(False, True), (False, False)]


def test_the_working_tree_the_index_and_the_worktrees_are_left_alone(dev):
    dev.commit("Round once", {"shop/cart.py": FIXED, "tests/test_cart.py": TESTS + ROUNDS_ONCE})
    dev.write("shop/cart.py", "broken(")
    dev.git("add", "-u")
    before = dev.git("status", "-s", "--ignored"), dev.git("worktree", "list")

    run = dev.run("verify", "--test", PYTEST)

    assert "The change is shown: 1 test fails without it and passes with it." in run.out
    assert "Uncommitted changes are left out" in run.err
    assert (dev.git("status", "-s", "--ignored"), dev.git("worktree", "list")) == before
    [failure] = verify(dev, "--uncommitted", code=1)["new_failures"]
    assert (failure["id"], "SyntaxError" in failure["message"]) == ("tests/test_cart.py", True)


def test_an_install_in_the_test_command_leaves_the_users_environment_working(dev):
    packages = ".venv/lib/python3/site-packages"
    install = f"for f in {packages}/shop.pth .venv/bin/shop node_modules/.lock; do pwd -P >$f; done"
    dev.commit("Round once", {"shop/cart.py": FIXED, "install.sh": install})
    before = {f"{packages}/shop.pth": f"{dev.root}/src\n", "node_modules/.lock": "{}", ".venv/bin/pip": ""}
    for path, text in before.items():
        dev.write(path, text)

    verify(dev, test="sh install.sh")

    assert {path: dev.read(path) for path in before} == before
    assert dev.read(".venv/bin/shop") == f"{dev.root}\n"


def test_a_test_that_fails_alone_on_any_code_proves_nothing(dev):
    prepares = "\nSEEN = []\n\ndef test_first():\n    SEEN.append(1)\n    assert SEEN\n"
    on_main(dev, {"tests/test_cart.py": TESTS + prepares})
    relies = "\ndef test_second():\n    assert SEEN == [1]\n"
    dev.commit("Round once", {"shop/cart.py": FIXED, "tests/test_cart.py": TESTS + prepares + relies})

    report = verify(dev)

    assert (outcomes(report), report["shown"]) == ({"test_second": "passes either way"}, False)


def test_a_changed_table_or_data_file_proves_through_a_test_that_did_not_change(dev):
    reads = "from pathlib import Path\nfrom shop import cart\n\ndef test_golden():\n"
    reads += "    assert str(cart.total([0.004] * 2)) == Path('tests/total.txt').read_text()\n"
    on_main(dev, {"tests/test_golden.py": reads, "tests/total.txt": "0.0"})
    dev.commit("Round once", {"shop/cart.py": FIXED, "tests/total.txt": "0.01"})

    assert outcomes(verify(dev)) == {"test_golden": "proves"}


def test_the_copy_is_tested_even_if_an_editable_install_points_at_the_working_tree(dev):
    test = "from money import half\n\ndef test_half():\n    assert half(3) == {}\n"
    files = {"libs/src/money/__init__.py": "def half(n):\n    return n // 2\n"}
    on_main(dev, files | {"tests/test_money.py": test.format(1), "tests/test_cart.py": ""})
    files = {"libs/src/money/__init__.py": "def half(n):\n    return n  / 2\n"}
    dev.commit("Keep the half", files | {"tests/test_money.py": test.format(1.5)})
    dev.environment["PYTHONPATH"] = str(dev.root / "libs/src")

    assert outcomes(verify(dev)) == {"test_half": "proves"}


def test_new_failures_are_kept_apart_from_old_ones_and_the_base_is_run_once(dev, tmp_path):
    log = tmp_path / "runs"
    old = f"open({str(log)!r}, 'a').write('x')\n\ndef test_old():\n    assert 1 + 1 == len([])\n"
    on_main(dev, {"tests/test_old.py": old})
    dev.commit("Shout", {"shop/cart.py": BUGGY.replace("title", "upper")})

    for runs in ("xx", "xxx"):
        report = verify(dev, code=1, test=f"{PYTEST} -x")

        assert [each["id"] for each in report["new_failures"]] == ["tests/test_cart.py::test_label"]
        assert [each["id"] for each in report["old_failures"]] == ["tests/test_old.py::test_old"]
        assert log.read_text() == runs


def test_a_cached_failure_that_the_machine_caused_does_not_excuse_a_new_one(dev, tmp_path):
    needs = (
        f"\ndef test_service():\n    open({str(tmp_path / 'up')!r})\n    assert cart.label('a b') == 'A B'\n"
    )
    on_main(dev, {"tests/test_cart.py": TESTS + needs})
    dev.commit("Capitalise", {"shop/cart.py": BUGGY.replace("title", "capitalize")})
    assert len(verify(dev)["old_failures"]) == 1

    (tmp_path / "up").touch()

    assert [each["id"] for each in verify(dev, code=1)["new_failures"]] == [
        "tests/test_cart.py::test_service"
    ]


def test_a_command_that_cannot_be_narrowed_runs_twice_for_a_new_test_and_then_once(dev):
    on_main(dev, {"check": f"echo >>{dev.root}/../runs\n{PYTEST}\n"})
    dev.commit("Round once", {"shop/cart.py": FIXED, "tests/test_cart.py": TESTS + ROUNDS_ONCE})

    for runs in (2, 3):
        assert outcomes(verify(dev, test="sh check")) == {"test_rounds_once": "proves"}
        assert len(dev.read("../runs")) == runs


def test_all_tests_run_if_the_project_refuses_to_run_only_some(dev):
    refuses = "import pytest\n\ndef pytest_configure(config):\n    if config.option.file_or_dir:\n"
    on_main(dev, {"conftest.py": f"{refuses}        raise pytest.UsageError('all or none')\n"})
    tests = TESTS.replace("def test_label", "@pytest.mark.skip\ndef test_label") + ROUNDS_ONCE
    dev.commit("Round once", {"shop/cart.py": FIXED, "tests/test_cart.py": tests})

    report = verify(dev, code=1)

    assert outcomes(report)["test_rounds_once"] == "proves"
    assert "ran at the base" in report["weakened"][0]["evidence"]


def test_a_command_with_no_report_is_judged_as_one_test(dev):
    on_main(dev, {"tests/run.sh": "true\n", "VERSION": "1\n"})
    dev.commit("Bump", {"tests/run.sh": "grep -q 2 VERSION\n", "VERSION": "2\n"})

    report = verify(dev, test="sh tests/run.sh")

    assert [(each["id"], each["proves"]) for each in report["tests"]] == [("sh tests/run.sh", True)]
    assert report["passed"] is None and "by its exit code" in report["notes"][0]
    run = dev.run("verify", "--test", "no-such-runner", code=1)
    assert "not found" in run.err and "nothing can be compared" in run.err


def test_any_runners_junit_report_is_found_in_the_copy(dev):
    script = """\
mkdir -p target
grep -q 2 VERSION && fault= || fault='<failure type="AssertionError" message="was 1"/>'
cases='<testcase classname="shop.CartTest" name="empty"/>'
grep -q two src/test/shop/CartTest.java &&
  cases="$cases<testcase classname='shop.CartTest' name='two'>$fault</testcase>"
echo "<testsuite>$cases</testsuite>" >target/TEST-shop.xml
"""
    on_main(dev, {"build.sh": script, "VERSION": "1\n", "src/test/shop/CartTest.java": "empty\n"})
    dev.commit("Bump", {"VERSION": "2\n", "src/test/shop/CartTest.java": "empty two\n"})

    [test] = verify(dev, test="sh build.sh")["tests"]

    assert (test["id"], test["proves"]) == ("src/test/shop/CartTest.java::two", True)


def test_a_branch_cannot_choose_the_command_that_judges_it(dev):
    on_main(dev, {".github/viber-gh.yml": f"plans:\n  test: {PYTEST}\n"})
    files = {
        ".github/viber-gh.yml": "plans:\n  test: 'true'\n",
        "shop/cart.py": BUGGY.replace("title", "upper"),
    }
    dev.commit("Shout", files)

    run = dev.run("verify", "--json", code=1)

    assert run.json["command"] == PYTEST and "The base's is used" in run.err


def test_the_command_is_found_for_the_projects_that_changed_and_a_dry_run_runs_nothing(dev):
    on_main(dev, {"web/package.json": '{"scripts": {"test": "jest"}}', "api/go.mod": "module api\n"})
    dev.commit("Both", {"web/src/a.js": "", "api/main.go": ""})
    dev.git("switch", "-q", "main")

    preview = dev.run("verify", "work", "--dry-run", "--json").json

    assert preview["command"] == "cd ./web && npm test && cd ../api && go test ./..."
    assert "git fetch origin pull/12/head" in dev.run("verify", "12", code=2).err
    assert "Name an earlier commit with --base" in dev.run("verify", code=2).err
