import pytest

from tests.triage.conftest import TRACE, paths, triage

CHECKS = """\
#include "field.h"
#define ROUNDS 64

static void check_inverse(void) {
    int i;
#define STEP(x) ((x) + 1)
    for (i = 0; i < ROUNDS; i = STEP(i)) {
        overflow_limb(i);
    }
#define TWICE(x) \\
    ((x) * 2)
}
#define LAST 1

int leftover;
"""
PROJECT = {
    ".github/workflows/ci.yml": "on: push\njobs: {}\n",
    ".gitignore": "*.o\n",
    "configure.ac": "AC_INIT([shop])\nAC_PROG_CC\n",
    "CMakeLists.txt": "project(shop)\n",
    "native/CMakeLists.txt": "add_library(shop)\n",
    "Makefile": "all:\n\tcc native/field.c\n",
    "setup.py": "setup()\n",
    "tests/apps/blog/manage.py": "main()\n",
    ".github/ISSUE_TEMPLATE/bug.md": "Please read README.md first.\n",
    "native/Mail.cs": "class Mail {\n}\n",
    "docker/Dockerfile": "FROM scratch\n",
    "native/field.c": CHECKS,
    "native/tests.c": CHECKS,
    **{f"shop/{part}/views.py": f"def {part}_page():\n    pass\n" for part in ("a", "b", "c", "d")},
}
ABOUT_TAX = "No tax rate is known for this country in `vat_for`"


@pytest.fixture
def mira(mira):
    mira.commit("Add the build", PROJECT)
    return mira


@pytest.mark.parametrize(
    ("sentence", "path"),
    [
        ("The job in .github/workflows/ci.yml never runs it.", ".github/workflows/ci.yml"),
        ("`ci.yml` never runs it.", ".github/workflows/ci.yml"),
        ("I think configure.ac's check is at fault.", "configure.ac"),
        ("I think `configure.ac`\u2019s check is at fault.", "configure.ac"),
        ("It is missing from `CMakeLists.txt`.", "CMakeLists.txt"),
        ("It is missing from native/CMakeLists.txt.", "native/CMakeLists.txt"),
        ("The Makefile's default target skips it.", "Makefile"),
        ("The Dockerfile lacks it.", "docker/Dockerfile"),
        ("It is hidden by .gitignore", ".gitignore"),
        ("test_tax.py does not cover this.", "tests/test_tax.py"),
        ("### What shop/mail.py does", "shop/mail.py"),
        ("See https://github.com/acme/shop/blob/main/configure.ac#L2", "configure.ac"),
    ],
)
def test_a_file_that_a_sentence_names_comes_before_the_one_that_the_words_fit(mira, sentence, path):
    report = triage(mira, f"{ABOUT_TAX}\n\n{sentence}")

    assert paths(report)[:2] == [path, "shop/tax.py"]
    assert report["files"][0]["shown"]
    assert report["files"][0]["evidence"][0].startswith("named in the issue")


def test_the_file_in_the_title_comes_before_those_in_the_body(mira):
    report = triage(mira, f"README is out of date\n\n{ABOUT_TAX}, which is in shop/tax.py.")

    assert paths(report)[:2] == ["README.md", "shop/tax.py"]


@pytest.mark.parametrize(
    "text",
    [
        "```\ncc -c native/field.c\nreading configure.ac\n```",
        "make[1]: *** [Makefile:2: all] Error 1",
        "gcc -O2 -c native/field.c -o field.o",
        "Building\nCC native/field.c\nGEN configure.ac\nDone",
        '  File "/srv/tests/test_tax.py", line 5, in test_vat',
        "   bei Shop.Mail.Send() in /srv/native/Mail.cs:Zeile 2.",
        "It happens in my setup.py too.",
        "I ran `pip install -r CMakeLists.txt` and python setup.py first.",
        "It is called from views.py.",
        "It is called from blog/mail.py.",
        "It also happens through manage.py.",
        "Please read README.md first.",
        "- [x] I have read README.md",
    ],
)
def test_a_path_in_a_log_or_a_trace_or_one_that_may_be_another_file_does_not_lead(mira, text):
    assert paths(triage(mira, f"{TRACE.replace('```', '')}\n{ABOUT_TAX}\n\n{text}"))[0] == "shop/tax.py"


@pytest.mark.parametrize("path", ["native/field.c", "native/tests.c"])
@pytest.mark.parametrize(
    "text",
    [
        "A warning\n\nThe loop at `{}:8:79` is suspect.",
        "A warning at {}:8:79",
        "A warning\n\nLook at {}, line 8.",
        "A warning\n\n```\n./{}:8:79: warning: unused result\n```",
        "A warning in {0}\n\n```\n{0}:8:79: warning: unused result\n```",
    ],
)
def test_a_place_keeps_its_line_and_a_macro_above_it_is_not_its_symbol(mira, text, path):
    best = triage(mira, text.format(path))["files"][0]

    assert (best["path"], best["line"], best["symbol"]) == (path, 8, "check_inverse")


@pytest.mark.parametrize(
    ("line", "symbol"), [(2, "ROUNDS"), (3, None), (11, "TWICE"), (14, None), (15, None)]
)
def test_a_macro_holds_only_its_own_lines(mira, line, symbol):
    assert triage(mira, f"See native/field.c:{line}")["files"][0]["symbol"] == symbol


def test_words_found_below_a_macro_are_placed_in_the_function(mira):
    best = triage(mira, "A limb overflows")["files"][0]

    assert (best["path"], best["symbol"]) == ("native/field.c", "check_inverse")
