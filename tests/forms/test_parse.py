import random

import pytest

from tests.forms.samples import ANSWERS, BODY, BUG, FOLDER, GUIDE, form_with
from viber_gh.formats.forms.body import render
from viber_gh.formats.forms.model import Field, Template
from viber_gh.formats.forms.parse import parse


def parsed(person, body, *arguments, **options):
    return person.run("forms", "parse", "--text", "-", "--json", *arguments, stdin=body, **options).json


@pytest.mark.parametrize(
    "body",
    [
        BODY,
        "\ufeff" + BODY.replace("\n", "\r\n") + "\r\n",
        BODY.replace("[x]", "[X]")
        .replace("None", "_No response_")
        .replace("```shell\n\n```", "_No response_"),
        BODY.replace("\n\n", "\n").replace("- [", "* [").replace(" ", "\xa0", 1),
        "### ".join(["", *(f"{each.strip()}\n\n" for each in reversed(BODY.split("### ")[1:]))]),
    ],
    ids=["current", "windows", "older", "squeezed", "reordered"],
)
def test_every_generation_of_body_gives_the_same_answers(kim, body):
    result = parsed(kim, body)

    assert (result["template"], result["answers"], result["missing"]) == ("bug.yml", ANSWERS, [])


def test_what_is_required_and_absent_is_missing_and_no_word_is_lost(kim):
    body = (
        "Edit: also on ARM.\n\n### Python\n\n2.7\n\n### Shell\n\nzsh\n\n" + BODY[BODY.index("### Systems") :]
    )

    result = parsed(kim, body.replace("[x]", "[ ]").replace("None", "BSD, any, Amiga"))

    assert result["missing"] == ["what", "terms"]
    assert (result["answers"]["python"], result["answers"]["systems"]) == ("2.7", ["BSD, any", "Amiga"])
    assert result["other"] == "Edit: also on ARM.\n\n### Shell\n\nzsh"


def test_a_heading_in_a_fence_does_not_stand_in_for_a_deleted_section(kim):
    said = "It prints:\n\n```\n### Café version\n\n2\n```"
    body = BODY.replace("The total is a cent off.\n\n### Café version\n\n_No response_", said)

    assert parsed(kim, body)["answers"] == ANSWERS | {"what": said}


def test_the_form_is_worked_out_from_headings_then_from_the_issue(ada, shop):
    ada.write(f"{FOLDER}/bug.yml", BUG)
    ada.write(f"{FOLDER}/regression.yml", BUG.replace("[Bug]", "[Regression]"))
    ada.write(f"{FOLDER}/ask.yml", form_with("{type: input, attributes: {label: Python}}"))
    issue = shop.open_issue("[Regression]: Totals", BODY)

    assert ada.run("forms", "parse", issue.number, "--json").json["template"] == "regression.yml"
    assert "fits regression.yml just as well" in ada.run("forms", "parse", "--text", "-", stdin=BODY).err
    assert parsed(ada, "### Python\n\n3.12")["answers"] == {"Python": "3.12"}
    assert "fits no form" in parsed(ada, "### Logs\n\nHello", code=1)["error"]
    assert parsed(ada, "Hello", "--template", "bug.yml")["missing"] == ["what", "python", "terms"]


def test_what_parse_prints_can_be_filed_again(kim):
    kim.write("answers.json", kim.run("forms", "parse", "--text", "-", "--json", stdin=BODY).out)

    issue = kim.run("issue-create", "--answers", "answers.json", "-t", "Totals", "--dry-run", "--json").json

    assert issue["body"] == BODY
    assert GUIDE in kim.run("forms", "parse", "--text", "-", stdin=BODY).out


def test_a_body_made_of_headings_is_parsed(kim):
    body = "### Python\n```\n### Logs\n### Systems\n" * 1800

    assert parsed(kim, body)["template"] == "bug.yml"


LABELS = ["Steps", "再現手順", "Größe, in cm", "Log `out`", "OS?", "环境", "Notes", "Steps"]
WORDS = ["total", "a, b", "合計が違う", "3.10", "No", "é", "- [x] done", "None of it", "#12", "🐛", "`x`"]
OPTIONS = ["Linux", "BSD, any", "是", "3.10", "No", "[link](http://a.invalid)", "a, b, c", "Yes, please"]


def random_form(dice):
    fields = []
    for number, label in enumerate(dice.sample(LABELS, dice.randint(1, 6))):
        kind = dice.choice(["input", "textarea", "textarea", "code", "dropdown", "several", "checkboxes"])
        fields.append(
            Field(
                f"f{number}",
                {"code": "textarea", "several": "dropdown"}.get(kind, kind),
                label,
                render=dice.choice(["shell", "bash session"]) if kind == "code" else "",
                options=tuple(dice.sample(OPTIONS, 4))
                if kind in ("dropdown", "several", "checkboxes")
                else (),
                multiple=kind == "several",
            )
        )
    return Template("form.yml", "form", "Form", tuple(fields))


def random_answer(dice, form, field):
    def line():
        return " ".join(dice.choices(WORDS, k=dice.randint(1, 3)))

    def own_heading(candidates):
        return f"### {dice.choice(candidates).label}\n\n{line()}" if candidates else line()

    if field.takes_list:
        return [each for each in field.options if dice.random() < 0.5]
    if field.options or dice.random() < 0.15:
        return dice.choice(["", *field.options])
    if field.type == "input":
        return dice.choice([line(), f"### {line()}"])
    # The one ambiguous place for the form's own heading is beside its real one, outside a fence.
    place = form.fields.index(field)
    near = {each.label for each in form.fields[place : place + 2]}
    far = [each for each in form.fields if field.render or each.label not in near]
    fence = dice.choice(["```", "~~~", "````"])
    blocks = [
        line(),
        f"{'#' * dice.randint(1, 4)} {line()}",
        f"{fence}{dice.choice(['', 'py'])}\n{own_heading(form.fields)}\n{fence}",
        f"    {line()}",
        "- [ ] a\n- [x] b",
    ]
    return "\n\n".join(
        [*dice.choices(blocks, k=dice.randint(1, 4)), *[own_heading(far)] * (dice.random() < 0.3)]
    )


@pytest.mark.parametrize("seed", range(4))
def test_parsing_a_rendered_form_gives_its_answers_back(seed):
    dice = random.Random(seed)
    for _ in range(500):
        form = random_form(dice)
        answers = {field.key: random_answer(dice, form, field) for field in form.fields}

        reading = parse(form, render(form, answers))

        assert (reading.answers, reading.other) == (answers, ""), render(form, answers)


def test_an_unclosed_fence_swallows_no_field(kim):
    said = "It prints:\n```\nKeyError"

    assert parsed(kim, BODY.replace("The total is a cent off.", said))["answers"] == ANSWERS | {"what": said}
