"""The sample app in e2e/, and the tests that were generated for it."""

import shutil
import subprocess
import sys
import time

import pytest

from tests.action.tools import NODE_MODULES, PROJECT, program
from tests.standin import forked
from tests.standin.ports import is_listening

BUGS = {
    "rounding each price": (
        "PRICES[name] * count",
        "PRICES[name].quantize(Decimal('0.01'), ROUND_HALF_UP) * count",
        "qa_02",
    ),
    "a total that has a digit too many": (
        '$("#sum").textContent = total',
        '$("#sum").textContent = 1 + total',
        "qa_01_total",
    ),
    "a login that is forgotten": ('session["user"] = given["email"]', "pass", "qa_01_total"),
    "an unknown product with a 200": (
        '404, {"error": "no such product"}',
        '200, {"error": "no such product"}',
        "qa_03",
    ),
    "any password lets one in": ('os.environ.get("SHOP_PASSWORD")', 'given["password"]', "a_wrong_password"),
    "Remove takes the wrong row": ("() => remove(name)", '() => remove("Tea")', "removing"),
    "emptying does not ask": ('confirm("Empty the cart?") &&', "", "emptying"),
    "emptying leaves the cart": ("cart.clear()", "pass", "emptying"),
    "search minds the case": ("sought.toLowerCase()", "sought", "searching_1"),
    "ordering without the terms": ("<button disabled>", "<button>", "placing"),
    "the chosen post is ignored": ("${speed.value}", "standard", "placing"),
    "thanks to nobody": ("name.value && `Thank", "`Thank", "an_order_needs"),
    "the counter ignores a tick": (", onchange: count", "", "qa_01_a_granted"),
}

# A pytest plugin for a test that is going to fail, so that its checks need not wait long. Loading a page and
# clicking keep their time, which a busy machine needs. The test must also do without viber-gh.
HURRY = """
import sys
from functools import partialmethod
from playwright.sync_api import Page, expect

expect.set_options(1500)
Page.expect_event = partialmethod(Page.expect_event, timeout=1500)
sys.modules["viber_gh"] = None
"""


def generated(root):
    return {path.name: path.read_bytes() for path in (root / "e2e/tests").glob("*.py")}


def test_generating_again_gives_the_committed_tests_byte_for_byte(sample):
    handoff = sample.read("e2e/scenarios/qa.e2e.md")
    shutil.rmtree(sample.root / "e2e/tests")

    sample.run("e2e", "generate", "--no-confirm")

    assert generated(sample.root) == generated(PROJECT)
    assert sample.read("e2e/scenarios/qa.e2e.md") == handoff
    assert not is_listening(sample.port)


def test_they_are_up_to_date_and_pass(sample):
    sample.run("e2e", "check")

    statuses = [each["status"] for each in sample.run("e2e", "run", "--json").json["scenarios"]]

    assert sorted(statuses) == ["manual", *["passed"] * 11]
    assert not is_listening(sample.port)


def test_the_report_has_no_picture_of_a_page_that_was_never_opened(sample):
    old, new, _ = BUGS["an unknown product with a 200"]
    sample.write("e2e/app/shop.py", sample.read("e2e/app/shop.py").replace(old, new))

    sample.run("e2e", "run", "e2e/scenarios/qa.e2e.md", "--report", "out", code=1)

    assert ("Failing step" in (page := sample.read("out/report.html")), "<img" in page) == (True, False)


@pytest.mark.parametrize("bug", BUGS)
def test_plain_pytest_catches_a_seeded_bug_with_the_test_that_should(sample, bug):
    old, new, name = BUGS[bug]
    [source] = [each for each in ("e2e/app/shop.py", "e2e/app/shop.html") if old in sample.read(each)]
    sample.write(source, sample.read(source).replace(old, new))
    sample.write("hurry.py", HURRY)
    [test] = (sample.root / "e2e/tests").glob(f"test_{name}*.py")
    options = {"cwd": sample.root, "env": sample.env({"SHOP_PASSWORD": "a-long-password"})}
    with subprocess.Popen([sys.executable, "e2e/app/shop.py", str(sample.port)], **options) as app:
        while app.poll() is None and not is_listening(sample.port):
            time.sleep(0.05)
        command = [
            forked.interpreter("pytest"),
            "-m",
            "pytest",
            "-p",
            "hurry",
            test,
            f"--base-url=http://127.0.0.1:{sample.port}",
        ]
        run = subprocess.run(command, capture_output=True, text=True, **options)
        app.kill()

    assert "1 failed" in run.stdout
    assert "AssertionError" in run.stdout or 'waiting for event "dialog"' in run.stdout


@pytest.mark.slow
def test_the_typescript_tests_pass_under_playwright_test_and_fail_on_a_bug(sample):
    sample.environment["PATH"] = f"{program('node').parent}:{sample.environment['PATH']}"
    (sample.root / "node_modules").symlink_to(NODE_MODULES)
    sample.write(
        "e2e/phrases.yml",
        sample.read("e2e/phrases.yml").replace(
            "python: shop_steps.fill_cart", "- put {count} of {product} in the cart"
        ),
    )

    scenarios = sample.run("e2e", "generate", "--lang", "ts", "--out", "specs", "--json").json["scenarios"]

    assert sorted(each["status"] for each in scenarios) == ["manual", *["passed"] * 11]
    assert "(covers: AC1 A total" in sample.read("specs/qa-01-total-of-three-items.spec.ts")
    sample.write("e2e/app/shop.py", sample.read("e2e/app/shop.py").replace("404, {", "200, {"))
    failed = sample.run("e2e", "run", "e2e/scenarios/qa.e2e.md", "--out", "specs", "--json", code=1).json[
        "scenarios"
    ][2]
    assert (failed["status"], failed["failing_step"]) == (
        "failed",
        'status 404 and error is "no such product"',
    )
