import re
import subprocess
import sys

import pytest

from tests.conftest import FOLDER
from tests.standin.developer import finish


def in_terminal(developer, *arguments, **options):
    return developer.in_terminal("pr-feedback", *arguments, **options)


def test_the_user_picks_in_a_terminal_and_the_choice_is_offered_again(pull, ada):
    _, kept, praise = (pull.thread(body) for body in ("Rename this.", "Add a test.", "Nice!"))

    for keys in (" \x1b[B\x1b[B \r", "\r"):
        terminal = in_terminal(ada, "--all")
        terminal.expect("Nice!")
        terminal.send(keys)

        assert "Plan with 2 tasks" in finish(terminal)
        assert re.findall(r"- Comment: (\d+)", ada.read(f"{FOLDER}/review.md")) == [kept.key, praise.key]


def test_ctrl_c_at_the_picker_writes_nothing(pull, ada):
    pull.thread("Rename this.")
    terminal = in_terminal(ada)
    terminal.expect("Rename this.")
    terminal.sendintr()

    assert "Traceback" not in finish(terminal)
    assert terminal.exitstatus == 130
    assert not (ada.root / ".temp").exists()


@pytest.mark.parametrize(("answer", "posted"), [("y", 1), ("", 0)])
def test_a_reply_is_previewed_and_waits_for_a_yes(pull, ada, answer, posted):
    thread = pull.thread("Rename this.")
    ada.write(f"{FOLDER}/replies/{thread.key}.md", "It is net now.")
    terminal = in_terminal(ada, "--reply")
    terminal.expect(r"(?s)It is net now\..*Send this to acme/shop#9 as ada\?")
    terminal.sendline(answer)
    finish(terminal)

    assert (len(thread.replies), terminal.exitstatus) == (posted, 1 - posted)


def test_the_list_fits_a_narrow_terminal_and_colour_follows_no_color(pull, ada):
    pull.thread("这里需要改一下" * 12, "packages/storefront/src/checkout/CartSummaryPanel.tsx", None)
    pull.comment("mira", "Add a test.")

    coloured = finish(in_terminal(ada, "-y", columns=80))
    plain = finish(in_terminal(ada, "-y", columns=80, NO_COLOR="1"))

    assert "\x1b[31m" in coloured
    assert "\x1b" not in plain
    rows = plain.split("\r\n\r\n")[1].splitlines()
    assert "这" in rows[-4]
    assert max(len(row) + sum(character > "\u2e80" for character in row) for row in rows) <= 80


def test_a_locale_that_is_not_utf_8_is_named_and_the_remedy_works(pull, ada):
    pull.thread("Rename this to größe, 谢谢.")
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0", "PYTHONIOENCODING": "ascii"}

    assert "Set PYTHONUTF8=1." in ada.feedback(env=ascii_only, code=2).err
    out = ada.feedback(env=ascii_only | {"PYTHONUTF8": "1"}).out

    assert "Rename this to gr" in out
    assert "größe, 谢谢" in ada.read(f"{FOLDER}/plan.md")


def test_help_has_examples_and_needs_no_token_and_completion_works(someone):
    nobody = someone("ada")
    completing = {
        "_VIBER_GH_COMPLETE": "bash_complete",
        "COMP_WORDS": "viber-gh pr-feedback --rep",
        "COMP_CWORD": "2",
    }

    assert "Examples:" in nobody.feedback("--help", env={"GH_TOKEN": None}).out
    assert nobody.run(env=completing).out.split() == ["plain,--reply", "plain,--repo"]


def test_help_imports_nothing_heavy():
    program = "import sys, viber_gh.cli.main; print(*sys.modules)"

    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()

    assert not {"githubkit", "jinja2", "pydantic", "rich", "yaml", "markdown_it"} & set(loaded)
