import random

import pytest

from tests.triage.conftest import CODE, TRACE, paths, triage


def test_pasted_text_needs_no_token_or_network_and_each_claim_can_be_checked(mira, github):
    mira.git("remote", "set-url", "origin", "git@github.com:acme/shop.git")
    spec = "docs/specs/2026-03-02-09-00-00_vat"
    head = mira.commit(
        "Archive", {f"{spec}/spec.md": "Changes shop/tax.py.", "docs/specs/other/spec.md": "myshop/tax.py"}
    )

    report = triage(mira, TRACE, env={"GH_TOKEN": None, "GITHUB_API_URL": None})

    best = report["files"][0]
    assert (report["kind"], report["size"], report["confidence"], report["missing"]) == (
        "bug",
        "S",
        "high",
        [],
    )
    assert (best["path"], best["line"], best["symbol"]) == ("shop/tax.py", 6, "vat_for")
    assert best["url"] == f"https://github.com/acme/shop/blob/{head}/shop/tax.py#L6"
    assert best["evidence"][0] == "stack frame `tax.py:6` in `vat_for`"
    assert "no tax rate is known for this country" in best["evidence"][1]
    assert (best["tests"], best["imported_by"]) == (["tests/test_tax.py"], ["shop/cart.py"])
    assert best["owners"] == ["@mira", "@acme/finance"]
    assert best["commits"][0]["subject"].startswith("Build the shop")
    assert (report["files"][1]["symbol"], report["files"][1]["owners"]) == ("Cart.total_price", ["@acme/all"])
    assert (report["specs"], len(report["files"])) == ([spec], 10)
    assert report["next_step"] == "git switch -c fix/checkout-crashes-for-swiss-customers"
    assert (report["duplicates_checked"], github.requests) == (False, [])


@pytest.mark.parametrize(
    ("text", "path", "evidence"),
    [
        (
            "Cannot pay\nIt says: Error: no tax rate is known for this country",
            "shop/tax.py",
            "exact error text",
        ),
        ("`send_receipt` is slow", "shop/mail.py", "defines `send_receipt`"),
        (
            "Wrong result\nSee https://github.com/acme/shop/blob/main/shop/cart.py#L6",
            "shop/cart.py",
            "named in",
        ),
        ("Receipts are not delivered to the address", "shop/mail.py", "shares the terms"),
        ("下单报错\n提示“库存数量不足，无法预留商品”，但是还有货。", "shop/stock.py", "exact error text"),
        ("パスワードの有効期限が切れてもエラーにならない", "shop/login.py", "パスワード"),
        ("问题出在shop/tax.py文件中", "shop/tax.py", "named in"),
        ("Dates\n- [ ] Change shop/tax.py to take a date", "shop/tax.py", "named in"),
        ("Dates\n**The rates in shop/tax.py need a start date.**", "shop/tax.py", "named in"),
        ("Crash\n\x1b[31mshop/tax.py\x1b[0m:6: in vat_for", "shop/tax.py", "stack frame"),
        ("Typo in README.md", "README.md", "named in"),
    ],
)
def test_each_kind_of_evidence_places_an_issue(mira, text, path, evidence):
    best = triage(mira, text)["files"][0]

    assert (best["path"], best["shown"]) == (path, True)
    assert evidence in " ".join(best["evidence"])


@pytest.mark.parametrize(
    "text", ["It does not work", "The logo is blurry on my phone\nPlease return the old one.", "?"]
)
def test_weak_evidence_shows_no_list_and_json_keeps_the_ranking(mira, text):
    out = mira.run("triage", "--text", "-", stdin=text).out
    report = triage(mira, text)

    assert "could not be placed" in out
    assert "shop/" not in out
    assert (report["confidence"], len(report["files"])) == ("low", 10)


@pytest.mark.parametrize(
    ("text", "kind", "size", "missing"),
    [
        (
            "Totals are wrong\nIt crashes.",
            "bug",
            "S",
            ["steps to reproduce it", "the error message or stack trace", "the version"],
        ),
        ("[Feature] Gift cards\nPlease.", "feature request", "S", ["what it would be used for"]),
        (
            "Add a retry when mail fails\nOn all backends it would be nice to try again, as servers restart.",
            "feature request",
            "M",
            [],
        ),
        ("How do I change the tax rate?\nI looked everywhere.", "question", "S", []),
        ("Rewrite the shop in Rust\nFor fun.", "feature request", "L", ["what it would be used for"]),
        ("When I add an item the cart crashes\nIn 2.1 I see `KeyError` after a click.", "bug", "S", []),
        ("Add to cart button crashes\nIn 2.1 I see `KeyError` after a click.", "bug", "S", []),
        ("Receipt is not sent\n### Steps to reproduce\n\nBuy a book in 2.1.", "bug", "S", []),
        ("添加商品时崩溃\n添加商品到购物车时崩溃 2.1，提示“无效”", "bug", "S", []),
        ("希望增加导出功能", "feature request", "S", ["a description"]),
        ("ログインできない\n2.1 でボタンを押すと止まります。", "bug", "S", []),
    ],
)
def test_kind_size_and_what_is_missing(mira, text, kind, size, missing):
    report = triage(mira, text)

    assert (report["kind"], report["size"], report["missing"]) == (kind, size, missing)
    assert report["kind_reason"] and report["size_reason"]


def test_a_frame_from_another_version_is_linked_to_its_function_and_not_to_its_old_line(mira):
    best = triage(mira, 'Crash\nFile "shop/tax.py", line 1, in vat_for')["files"][0]

    assert (best["line"], best["symbol"]) == (4, "vat_for")


@pytest.mark.parametrize(
    "frame",
    [
        'File "/home/me/blog/tax.py", line 2, in show_post',
        'File "/usr/lib/python3/site-packages/ledger/tax.py", line 6, in vat_for',
        "at java.base/java.util.Optional.get(Optional.java:1)",
    ],
)
def test_a_frame_of_other_code_is_not_ours_for_having_a_files_name(mira, frame):
    mira.commit("Add", {"src/com/acme/Optional.java": "class Optional {\n  int get() {\n    return 1;\n}}\n"})

    evidence = [each for file in triage(mira, f"Crash\n{frame}")["files"] for each in file["evidence"]]

    assert evidence
    assert not [each for each in evidence if each.startswith(("stack frame", "named in"))]


def test_words_that_any_issue_has_place_nothing(mira):
    mira.commit("Add", {"shop/log.py": "def run(error):\n    print(error.message)\n"})

    assert triage(mira, "Error\nI get an error message from run()")["confidence"] == "low"


def test_generated_vendored_and_bundled_copies_are_left_out(mira):
    tax = CODE["shop/tax.py"]
    parts = {
        f"lib/part{n}.py": "".join(f"def step_{n}_{m}():\n    pass\n" for m in range(12)) for n in range(6)
    }
    copies = {
        "vendor/tax.py": tax,
        "web/node_modules/tax/index.py": tax,
        "api/tax_pb2.py": tax,
        "api/client.py": f"# Code generated by a tool. DO NOT EDIT.\n{tax}",
        "api/marked.py": tax,
        "web/app.js": f"var a={tax!r};" * 100,
        "single/all.py": "".join(parts.values()) + tax,
    }
    generator = f"def write_header():\n    out('# Code generated by a tool. DO NOT EDIT.')\n{tax}"
    mira.commit(
        "Add",
        copies | parts | {"api/.gitattributes": "marked.py linguist-generated\n", "gen/tax.py": generator},
    )

    ranked = paths(triage(mira, TRACE))

    assert ranked[0] == "shop/tax.py"
    assert "gen/tax.py" in ranked
    assert not set(ranked) & set(copies)

    named = "It fails\n\nSee api/client.py, tax.py and my/app.js.\n\n"
    named += '  File "/srv/vendor/tax.py", line 6, in vat_for'
    assert triage(mira, named)["left_out"] == ["vendor/tax.py", "api/client.py"]
    assert "to search: vendor/tax.py, api/client.py" in mira.run("triage", "--text", "-", stdin=named).out


def test_at_reads_only_that_commit_and_its_ancestors_even_with_a_later_one_in_the_cache(mira):
    before = triage(mira, TRACE)
    mira.commit(
        "Fix the Swiss checkout crash",
        {"shop/swiss.py": CODE["shop/tax.py"] + "# Swiss customers checkout\n"},
    )
    mira.write("shop/tax.py", "uncommitted")

    later = triage(mira, TRACE)

    assert (later["files_indexed"], "shop/swiss.py" in paths(later)) == (1, True)
    assert triage(mira, TRACE, "--at", "HEAD~1") == before | {"files_indexed": 0}


@pytest.mark.parametrize("options", [["--bare"], ["--depth=1"]])
def test_a_bare_or_shallow_clone_will_do_and_claims_no_history_that_it_lacks(mira, shop, someone, options):
    best = triage(someone("kim").clone(shop, *options), TRACE)["files"][0]

    assert (best["path"], len(best["commits"])) == ("shop/tax.py", options == ["--bare"])


def test_a_subfolder_gives_the_same_report(mira):
    assert triage(mira, TRACE, cwd=mira.root / "shop")["files"] == triage(mira, TRACE)["files"]


def test_binary_and_huge_files_submodules_and_links_are_passed_over(mira):
    (mira.root / "shop" / "link.py").symlink_to("/etc/passwd")
    mira.commit(
        "Add",
        {
            "shop/blob.py": b"\0vat_for" * 9,
            "shop/huge.py": CODE["shop/tax.py"] * 20_000,
            "shop/odd \n\x1b[2J.py": b"vat_for caf\xe9",
        },
    )
    mira.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},shop/module.py")
    mira.git("commit", "-qm", "Add a submodule")

    ranked = paths(triage(mira, TRACE))

    assert ranked[0] == "shop/tax.py"
    assert not {"shop/link.py", "shop/blob.py", "shop/huge.py", "shop/module.py"} & set(ranked)
    assert "\x1b" not in mira.run("triage", "--text", "-", stdin="vat_for caf odd").out


def test_a_log_of_65000_characters_still_ends_in_the_right_file(mira):
    dice = random.Random(1)
    noise = "".join(
        f"12:00:{n % 60} INFO worker-{dice.getrandbits(30):x} polled queue\n" for n in range(1500)
    )

    assert paths(triage(mira, TRACE + noise[:65_000]))[0] == "shop/tax.py"


@pytest.mark.parametrize(
    "damage", [lambda data: b"nonsense", lambda data: data[:5000], lambda data: data.replace(b"vat", b"xxx")]
)
def test_a_damaged_cache_is_rebuilt(mira, damage):
    expected = triage(mira, TRACE)["files"]
    [cache] = mira.root.parent.rglob("*.sqlite")
    cache.write_bytes(damage(cache.read_bytes()))

    assert triage(mira, TRACE)["files"] == triage(mira, TRACE)["files"] == expected
    assert triage(mira, TRACE)["files_indexed"] == 0


def test_two_cold_runs_at_once_on_a_repository_big_enough_for_workers_agree(mira):
    filler = "".join(f"def helper_{n}(value):\n    return value + {n}\n" for n in range(3000))
    mira.commit("Grow", {f"lib/part{n}.py": f"# {n}\n{filler}" for n in range(40)})
    mira.write("issue.txt", TRACE)

    processes = [mira.start("triage", "--text", "issue.txt") for _ in range(2)]
    first, second = (process.communicate() for process in processes)

    assert first == second
    assert "1. shop/tax.py:6 in vat_for" in first[0]


def test_a_dry_run_writes_no_cache(mira):
    before = set(mira.root.parent.rglob("*"))

    assert paths(triage(mira, TRACE, "--dry-run"))[0] == "shop/tax.py"
    assert set(mira.root.parent.rglob("*")) == before


def test_a_saved_file_reads_the_same_however_it_was_saved(mira):
    mira.write("issue.md", "\ufeff\r\n# " + TRACE.replace("\n", "\r\n"))

    assert mira.run("triage", "--text", "issue.md", "--json", "--dry-run").json == triage(mira, TRACE)


@pytest.mark.parametrize(
    ("arguments", "stdin", "message"),
    [
        ([], "", "either an issue or --text"),
        (["--text", "-"], " \n", "The text is empty"),
        (["--text", "-"], "x" * 200_001, "limit of 200,000"),
        (["--text", "none.txt"], "", "There is no file"),
        (["--text", "-", "--at", "--all"], "x", "no commit `--all`"),
        (["--text", "-", "--post"], "x", "needs an issue"),
        (["77"], "", "has no issue #77"),
        (["https://github.com/acme/shop/pull/9"], "", "is a pull request, not an issue"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_input_gets_a_short_message(mira, arguments, stdin, message):
    error = mira.run("triage", *arguments, stdin=stdin, code=2).err

    assert message in error
    assert len(error.splitlines()) == 2


def test_outside_a_repository(someone):
    assert "not a git repository" in someone("kim").run("triage", "--text", "-", stdin="x", code=2).err


def test_an_example_in_a_docstring_is_not_the_place(mira):
    code = '''\
def send_folder(path):
    """Send it.

        def download():
            return send_folder("uploads")
    """
    raise ValueError("this folder has too many files")
'''
    mira.commit("Send folders", {"shop/send.py": code})

    for text in ("`send_folder` fails for uploads on download", "ValueError: this folder has too many files"):
        assert triage(mira, text)["files"][0]["symbol"] == "send_folder"
