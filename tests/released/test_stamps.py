"""The stamps of format version 1 still tell our files from those that a person edited."""

import pytest

from tests.released.stored import restore
from tests.standin.developer import NOWHERE

CONFIG = ".github/viber-gh.yml"
WORKFLOWS = [f".github/workflows/viber-gh{suffix}.yml" for suffix in ("", "-e2e", "-specs")]
# With another version there is something to write, so the stamp has to decide.
NEWER = "acme/viber-gh@" + "6b" * 20


def upgrade(ada, **options):
    files = ada.run("setup", "--uses", NEWER, "--json", **options).json["files"]
    return {each["path"]: each["status"] for each in files}


def test_setup_upgrades_its_untouched_files(ada, github):
    restore("setup", ada, github)

    assert upgrade(ada)[CONFIG] in ("up to date", "upgraded")
    # Setup looks at the third workflow only with this setting.
    ada.write(CONFIG, "specs:\n  require-archived: true\n")
    upgrade(ada)

    assert [path for path in WORKFLOWS if NEWER not in ada.read(path)] == []


def test_setup_leaves_edited_files_as_they_are(ada, github):
    edited = {
        path: text.replace("ubuntu-latest", "ours").replace(
            "# require-archived: false", "require-archived: true"
        )
        for path, text in restore("setup", ada, github).items()
    }
    for path, text in edited.items():
        ada.write(path, text)

    others = {
        CONFIG: "kept",
        **{f".github/workflows/viber-gh-{each}.yml": "created" for each in ("history", "relay")},
    }
    assert upgrade(ada, code=1) == dict.fromkeys(WORKFLOWS, "differs") | others
    assert {path: ada.read(path) for path in edited} == edited


@pytest.mark.parametrize(
    ("language", "path"), [("python", "e2e/tests/test_paying.py"), ("ts", "e2e/ts/paying.spec.ts")]
)
def test_a_generated_test_is_up_to_date_until_it_is_edited_and_is_then_kept(someone, github, language, path):
    tester = someone("tester")
    text = restore("e2e", tester, github)[path]
    options = ("--lang", language, "--out", path.rpartition("/")[0], "--base-url", NOWHERE, "--no-confirm")

    for content, change in ((text, "unchanged"), (text.replace("Thank you", "Thanks"), "edited")):
        tester.write(path, content)
        # A test that was taken for stale would be walked again, which fails without a browser.
        run = tester.run("e2e", "generate", *options, "--json", env={"CHROMIUM_PATH": "no-browser"})

        assert [(each["file"], each["change"]) for each in run.json["scenarios"]] == [(path, change)]
        assert tester.read(path) == content
