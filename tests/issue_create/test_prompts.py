import signal
import sys

from tests.forms.samples import BODY, FIELDS, FOLDER, IDEA
from tests.issue_create.conftest import drafts
from tests.standin.developer import finish

DOWN = "\x1b[B"


def editor_that_appends(person, text):
    script = person.programs / "editor"
    script.write_text(
        f"#!{sys.executable}\nimport sys\nopen(sys.argv[1], 'a', encoding='utf-8').write({text!r})\n"
    )
    script.chmod(0o755)
    return str(script)


def converse(terminal, *steps):
    for expected, keys in steps:
        terminal.expect(expected)
        terminal.send(keys)


def test_a_person_chooses_answers_each_kind_of_field_and_says_yes(ada, shop):
    ada.write(f"{FOLDER}/a.md", IDEA)
    terminal = ada.in_terminal("issue-create", EDITOR=editor_that_appends(ada, "合計\n\nis off\n"))

    converse(
        terminal,
        ("Blank issue", f"{DOWN}\r"),
        ("Title:", "\r"),
        ("needs an answer", "Totals\r"),
        ("(?s)Thanks for telling us.*Enter opens the editor", "\r"),
        ("Answer:", "1.10\r"),
        ("Choose one", f"{DOWN}\r"),
        ("Windows", f"{DOWN} \r"),
        ("Enter skips", "\r"),
        ("I can send a fix", "\r"),
        ("(?s)Tick the required boxes.*I can send a fix", " \r"),
        ("(?s)### Python.*Create this issue in acme/shop as ada", "y\r"),
    )

    assert shop.url in finish(terminal)
    expected = BODY.replace("The total is a cent off.", "合計\n\nis off").replace("_No response_", "1.10")
    assert (shop.issues[1].title, shop.issues[1].body) == (
        "[Bug]: Totals",
        expected.replace("None", "BSD, any"),
    )


def test_an_answer_can_be_changed_at_the_preview_and_a_no_keeps_the_draft(ada, shop):
    terminal = ada.in_terminal("issue-create", "-t", "Totals", *FIELDS)

    converse(
        terminal,
        ("Create this issue", "e\r"),
        ("Change what", f"{DOWN}\r"),
        ("Enter keeps the text", "Two cents.\r"),
        ("Create this issue", "\r"),
    )

    assert "--resume" in finish(terminal)
    assert (terminal.exitstatus, shop.issues) == (1, {})
    assert "Two cents." in drafts(ada)[0].read_text(encoding="utf-8")


def test_after_ctrl_c_only_the_remaining_questions_are_asked(ada, shop):
    terminal = ada.in_terminal("issue-create", "-T", "bug.yml", EDITOR="no-such-editor")
    converse(
        terminal,
        ("Title:", "Totals\r"),
        ("Enter opens the editor", "\r"),
        ("(?s)Set EDITOR.*Enter opens the editor", "The total is a cent off.\r"),
        ("Answer:", "\r"),
        ("Choose one", "\x03"),
    )
    assert "draft is saved" in finish(terminal)

    terminal = ada.in_terminal("issue-create", "--resume", str(drafts(ada)[0]))
    converse(
        terminal,
        ("Choose one", f"{DOWN}\r"),
        ("Windows", "\r"),
        ("Enter skips", "\r"),
        ("I can send a fix", " \r"),
        ("Create this issue", "y\r"),
    )
    finish(terminal)

    assert (shop.issues[1].body, drafts(ada)) == (BODY, [])


def test_a_contact_link_creates_nothing_and_its_text_has_no_power(ada, github):
    link = '{name: "Chat \\e[2J", url: "https://chat.invalid", about: Ask us}'
    ada.write(f"{FOLDER}/config.yml", f"blank_issues_enabled: false\ncontact_links: [{link}]\n")
    terminal = ada.in_terminal("issue-create")
    terminal.expect("Ask us")
    shown = terminal.before
    terminal.send(f"{DOWN}\r")

    assert "https://chat.invalid" in finish(terminal)
    assert ["Blank issue" in shown, "\x1b[2J" in shown, github.writes] == [False, False, []]


def test_closing_the_terminal_keeps_what_was_typed(ada):
    terminal = ada.in_terminal("issue-create", "-T", "bug.yml", "-t", "Totals")
    converse(terminal, ("Enter opens the editor", "My words\r"), ("Answer:", ""))

    terminal.kill(signal.SIGHUP)
    finish(terminal)

    assert "My words" in drafts(ada)[0].read_text(encoding="utf-8")
