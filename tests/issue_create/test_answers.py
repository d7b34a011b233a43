import json
import random

import pytest

from tests.conftest import ALIAS_BOMB
from tests.forms.samples import BODY, BUG, FIELDS, FOLDER, GUIDE, IDEA, form_with
from tests.issue_create.conftest import BUG_REPORT
from viber_gh.errors import BadInput
from viber_gh.formats.forms.answer_file import read_answers
from viber_gh.formats.forms.answers import FormAnswers
from viber_gh.formats.forms.model import Field, Template

ANSWERS = (
    "what: |\n  Größe\n\n  合計\nCafé version: 1.10\npython: No\nsystems: [Windows, 'BSD, any']\nterms: [1]\n"
)


def dry(person, *arguments, **options):
    return person.run(*arguments, "--dry-run", "--json", env={"GH_TOKEN": None}, **options).json


def test_a_dry_run_gives_the_web_forms_body_with_no_token_request_or_file(ada, github):
    issue = dry(ada, *BUG_REPORT)

    assert (issue["title"], issue["body"]) == ("[Bug]: Totals are off", BODY)
    assert (issue["labels"], issue["assignees"], issue["type"], issue["url"]) == (
        ["bug", "triage"],
        [],
        None,
        None,
    )
    assert github.requests == []
    assert not (ada.root / ".temp").exists()


def test_every_mistake_is_listed_at_once(ada, github):
    fields = ("pyton=3.9", "python=3.1", "systems=Linux, Amiga", "Café version=a\nb", "logs", "terms=2")

    run = ada.run("issue-create", "-y", *(f"--field={each}" for each in fields), code=2)

    for words in (
        "title is missing",
        "no field `pyton`. Did you mean `python`?",
        "no option `3.1`. Choose from `3.9`, `3.10`, `No`",
        "no option `Amiga`",
        "takes one line",
        "write `logs` as KEY=VALUE",
        "`what` (What happened?) is required",
        'requires box 1. Tick it only if it is true: "I have read the guide."',
    ):
        assert words in run.err
    assert github.requests == []


@pytest.mark.parametrize(
    "saved",
    [
        ANSWERS,
        f"```yaml\n{ANSWERS}```\n",
        "\ufeff" + ANSWERS.replace("\n", "\r\n"),
        "---\nWhat happened?: |\n      Größe\n\n      合計\n\ncafe\u0301_version:\xa01.10\nPython: no\n"
        "systems: bsd, any, windows\nlogs:\n"
        "terms:\n  I have read the guide: yes\n  I can send a fix.: false\n",
        '{\n\t"what": "Gr\\u00f6\\u00dfe\\r\\n\\r\\n合計", "Café version": 1.10, "python": "No",\n'
        f'\t"systems": ["BSD, any", "Windows"], "logs": null, "terms": {json.dumps([GUIDE])}}}',
    ],
    ids=["clean", "fenced", "windows", "loosely typed", "json"],
)
def test_answers_mean_the_same_however_they_are_saved_and_keep_their_spelling(ada, saved):
    ada.write("answers", saved)

    body = dry(ada, "issue-create", "-t", "Totals", "--answers", "answers")["body"]

    expected = {"The total is a cent off.": "Größe\n\n合計", "_No response_": "1.10", "3.10": "No"}
    text = BODY.replace("None", "BSD, any, Windows")
    for old, new in expected.items():
        text = text.replace(old, new)
    assert body == text


@pytest.mark.parametrize(
    ("saved", "reason"),
    [
        (ALIAS_BOMB, "aliases expand past the limit"),
        ("a" * 1_000_001, "larger than the limit"),
        ("[" * 100_000, "nested more than"),
        ("what: Broken since #12 was merged\n", "answers:1: YAML drops `#12 was merged`"),
        ("what: 合計 é\ntitle: Crash on # of items\n", "answers:2: YAML drops `# of items`"),
        ("what:\n  ### Steps\n  Add three\n", "answers:2: YAML drops `### Steps`"),
        ("python: 3.9\nwhat: Error: no total\n", "answers:2: not valid YAML"),
        ("what: a\nwhat: b\n", "answers:2: `what` is answered twice"),
        ("python: 3.9 # mine\nlogs: #0 in main\n", "answers:2: YAML drops `#0 in main`"),
        ("what: !important thing\n", "takes `!important` for a tag"),
        ("Just words", "holds no answers"),
    ],
    ids=lambda value: value[:12],
)
def test_a_file_that_would_be_misread_is_refused(ada, saved, reason):
    ada.write("answers", saved)

    assert reason in ada.run("issue-create", "-t", "Totals", "--answers", "answers", "-y", code=2).err


def test_no_word_of_an_answer_is_dropped_as_a_comment_and_real_comments_are_allowed():
    fields = [Field(key, "textarea", key) for key in ("what", "# of users")]
    fields += [
        Field("os", "dropdown", "OS", options=("Linux",)),
        Field("n", "dropdown", "N", options=("#1",)),
    ]
    sheet = FormAnswers(Template("a.yml", "form", "A", tuple(fields)))

    notes = []

    def read(text):
        file = read_answers(text, "answers")
        notes[:] = file.require_whole(sheet)
        return {each.key: each.value for each in file.given}

    commented = "# Mine\n# what: old\nos: Linux # or BSD\n  # really\nwhat: 'C# # 1' # quoted\n# End"
    assert read(commented) == {"os": "Linux", "what": "C# # 1"}
    assert read("what: | # long\n  # Steps\n  a # b\n# Next\nos:") == {"what": "# Steps\na # b\n"}
    assert read("what: Slow  # checked") == {"what": "Slow"}
    assert notes == ["answers:1: `# checked` is read as a comment."]
    assert read('// Mine\n{"what": "a\\n// b"}') == {"what": "a\n// b"}
    for text in (
        "what: Slow.  # of rows",
        "what:  # of rows",
        "n: #1",
        "os: Linux\n# of users: 5",
        "what: &str is slow",
        "what: |\n    code\n  # Why",
    ):
        with pytest.raises(BadInput, match="YAML drops"):
            read(text)

    dice, outcomes = random.Random(3), set()
    pieces = ["é", "🙂", " word", " #", "#", " # x", "\n  ", "\n\n   ", "\t", " &a", " !!b", "\u2028  "]
    for _ in range(1000):
        answer = "".join(dice.choices(pieces, k=dice.randint(1, 6)))
        try:
            kept = read(f"os: Linux\nwhat: {answer}\n").get("what", "")
        except BadInput:
            outcomes.add("refused")
        else:
            outcomes.add("read")
            assert kept.split() == answer.split() or notes, answer
    assert outcomes == {"read", "refused"}


def test_flags_amend_a_file_and_a_file_may_give_the_title(ada):
    ada.write("crash.log", "```\r\nKeyError\r\n```\r\n")
    arguments = ("issue-create", "--answers", "-", "-f", "python=3.9", "--field-file", "logs=crash.log")

    issue = dry(ada, *arguments, stdin=f"title: '[bug] Totals'\n{ANSWERS}")

    assert issue["title"] == "[Bug]: Totals"
    assert "### Python\n\n3.9\n" in issue["body"]
    assert "````shell\n```\nKeyError\n```\n````" in issue["body"]


def test_defaults_apply_as_on_the_web_and_untouched_text_is_pointed_out(ada):
    steps = "{type: textarea, attributes: {label: Steps, value: '1. ...'}, validations: {required: true}}"
    area = "{type: dropdown, attributes: {label: Area, options: [Cart, Tax], default: 0}}"
    header = "name: Task\ndescription: Work.\ntitle: Your task's title\n"
    ada.write(f"{FOLDER}/task.yml", form_with(steps, area, header=header))

    issue = dry(ada, "issue-create", "-T", "task", "-t", "Round once")

    assert (issue["title"], issue["body"]) == ("Round once", "### Steps\n\n1. ...\n\n### Area\n\nCart")
    assert issue["warnings"] == ["`Steps` holds only the template's own text."]


@pytest.mark.parametrize(
    ("preset", "prefix"),
    [
        ("Bug: [short description]", "Bug: "),
        ("🐛 [UI] <title>", "🐛 [UI] "),
        ("fix(cart): ", "fix(cart): "),
        ("Question - ", "Question - "),
        ("【不具合】", "【不具合】"),
        ("(short issue description)", ""),
        ("[DATE]: [FEATURE NAME]", ""),
        ("Please enter a title!", ""),
    ],
)
def test_a_forms_title_is_kept_as_far_as_it_is_a_prefix(ada, preset, prefix):
    ada.write(f"{FOLDER}/bug.yml", BUG.replace("[Bug]: ", preset))

    assert dry(ada, *BUG_REPORT)["title"] == f"{prefix}Totals are off"


def test_an_ambiguous_answer_a_secret_and_a_long_body_are_caught(ada):
    odd = dry(ada, *BUG_REPORT, "-f", "Café version=_No response_", "-f", f"logs=ghp_{'a1' * 18}")
    long = dry(ada, *BUG_REPORT, "-f", f"logs={'x' * 70_000}", code=2)

    assert ["misread `Café version`" in odd["warnings"][0], "secret" in odd["warnings"][1]] == [True, True]
    assert "GitHub allows 65,536" in long["mistakes"][0]


def test_markdown_templates_blank_issues_and_the_chooser(ada):
    ada.write(f"{FOLDER}/idea.md", IDEA)
    blank = ("issue-create", "-t", "Hello", "--body", "Words")

    idea = dry(ada, *blank, "-T", "Idea")
    assert (idea["body"], idea["labels"]) == ("Words", ["enhancement", "triage"])
    assert dry(ada, *blank[:3], "-T", "idea.md")["body"] == "**Why?**"
    assert (dry(ada, *blank)["labels"], dry(ada, *blank)["body"]) == ([], "Words")
    assert "bug.yml, idea.md, blank" in dry(ada, *blank[:3], code=2)["remedy"]
    assert "takes no body" in dry(ada, *blank, "-T", "bug.yml", code=2)["error"]
    ada.write(f"{FOLDER}/config.yml", "blank_issues_enabled: false\n")
    assert "turned off" in dry(ada, *blank, code=2)["error"]


def test_the_title_follows_our_pattern_else_vibers(ada):
    ada.write(f"{FOLDER}/bug.yml", f"type: Defect\n{BUG}")
    ada.write(".claude/viber.yml", "github:\n  issue-title: {type} - {summary} # ours\n  issue-title: x\n")
    assert dry(ada, *BUG_REPORT)["title"] == "Defect - Totals are off"

    ada.write(".github/viber-gh.yml", "issues:\n  title: '{summary} ({type})'\n")
    assert dry(ada, "issue-create", "-t", "{type}", *FIELDS)["title"] == "{type} (Defect)"
