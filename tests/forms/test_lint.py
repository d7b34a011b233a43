import random

import pytest

from tests.forms.samples import BUG, FOLDER, IDEA, form_with
from viber_gh.formats.forms import catalog
from viber_gh.formats.sources import Folder

NAME = "{type: input, attributes: {label: Name}}"


def dropdown(attributes):
    return f"{{type: dropdown, attributes: {{label: Pick, {attributes}}}}}"


REJECTED = [
    (form_with(NAME, header="name: Sample\nabout: A sample.\n"), 2, "Did you mean `description`?"),
    (form_with(NAME, header='name: " "\ndescription: A sample.\n'), 1, "`name` is blank"),
    (
        form_with(NAME, header="name: Sample\ndescription: A sample.\ntitle: [Bug]\n"),
        3,
        "`title` must be text",
    ),
    *(
        (form_with(NAME, header=f"name: Sample\ndescription: A.\n{key}: ''\n"), 3, f"`{key}` is blank")
        for key in ("title", "type", "labels", "assignees")
    ),
    (form_with("{type: input, attributes: {label: A, description: ''}}"), 4, "`description` is blank"),
    (form_with("{type: input, attributes: {label: A, placeholder: ' '}}"), 4, "`placeholder` is blank"),
    (form_with("{type: markdown, attributes: {value: Hello}}"), 3, "a field that is not `markdown`"),
    (form_with(NAME, "{type: inptu}"), 5, "Did you mean `input`?"),
    (form_with("{attributes: {label: Name}}"), 4, "needs a `type`"),
    (form_with("{type: input}"), 4, "`attributes` is missing"),
    (form_with("{type: input, attributes: {label: Name, render: js}}"), 4, "`render` is not allowed"),
    (form_with("{type: input, attributes: {label: Name, required: true}}"), 4, "under `validations`"),
    (form_with("{type: input, attributes: {label: Version, placeholder: 1.2}}"), 4, "as a number"),
    (form_with("{type: input, attributes: {label: Your password}}"), 4, "forbids `password`"),
    (form_with("{type: input, id: a b, attributes: {label: Name}}"), 4, "An `id` may hold only"),
    (form_with(*(f"{{type: input, id: a, attributes: {{label: {n}x}}}}" for n in "ab")), 5, "already used"),
    (form_with(NAME, "{type: textarea, attributes: {label: 'name?'}}"), 5, "too like that on line 4"),
    (
        form_with("{type: input, attributes: {label: Name}, validations: {required: 'true'}}"),
        4,
        "true or false",
    ),
    (form_with(NAME, "{type: input, id: name, attributes: {label: Who}}"), 5, "already used"),
    (
        form_with(NAME, "{type: checkboxes, attributes: {label: A, options: [label: Name]}}"),
        5,
        "labelled `Name` too",
    ),
    (form_with(dropdown("options: [Yes, Maybe]")), 4, 'Write "Yes"'),
    (form_with(dropdown("options: [a, a]")), 4, "given twice"),
    (form_with(dropdown("options: [a, None]")), 4, "keeps the option `None`"),
    (form_with(dropdown("options: [a, n/a], default: 0")), 4, "keeps the option `n/a`"),
    (form_with(dropdown("options: [a, b], default: 2")), 4, "from 0 to 1"),
    (form_with(dropdown("options: []")), 4, "at least one"),
    (form_with("{type: checkboxes, attributes: {label: Terms, options: [I agree]}}"), 4, "`- label: TEXT`"),
    ("name: Sample\ndescription: A sample.\n---\nbody: []\n", 4, "a second document"),
    ('name: Sample\ndescription: "Unclosed\nbody:\n  - type: input\n', 2, "not valid YAML"),
]
ACCEPTED = [
    BUG,
    form_with(
        *(f"{{type: input, attributes: {{label: {label}}}}}" for label in ("再現手順", "期待する動作"))
    ),
    form_with(*(f"{{type: input, id: {key}, attributes: {{label: Name}}}}" for key in "ab")),
    form_with("{type: textarea, attributes: {label: Log, description: , render: bash session}}"),
    form_with(dropdown("options: [1.5, 2, n/a]")),
    form_with("{type: upload, attributes: {label: Picture}, validations: {accept: .png}}"),
]


def test_each_of_githubs_rules_is_reported_with_its_line(kim):
    for number, (text, _, _) in enumerate(REJECTED):
        kim.write(f"{FOLDER}/{number}.yml", text)

    findings = kim.run("forms", "lint", ".github", "--json", code=1).json["findings"]

    for number, (_, line, words) in enumerate(REJECTED):
        errors = [
            each for each in findings if each["file"] == f"{FOLDER}/{number}.yml" and each["level"] == "error"
        ]
        assert [each["line"] for each in errors if words in each["message"]] == [line], (words, errors)


def test_what_github_accepts_passes(kim):
    for number, text in enumerate(ACCEPTED):
        kim.write(f"{FOLDER}/{number}.yml", text)
    kim.write(f"{FOLDER}/idea.md", IDEA)
    kim.write(f"{FOLDER}/zero.yml", form_with(dropdown("options: [3.10]")))

    out = kim.run("forms", "lint").out

    assert "Checked 9 files: 0 errors" in out
    assert "zero.yml:4: warning: YAML reads `3.10` as a number" in out


def test_the_chooser_and_front_matter_are_checked_and_a_workflow_gets_annotations(kim):
    kim.write("drafts/config.yml", "contact_links:\n  - name: Chat\n    url: chat.example\n    about: Talk\n")
    kim.write("drafts/a,b.md", "---\nname: Idea\n---\nText")

    out = kim.run("forms", "lint", "drafts", code=1, env={"GITHUB_ACTIONS": "true"}).out

    assert "drafts/config.yml:3: error: `url` must start" in out
    assert "::error title=viber-gh,file=drafts/a%2Cb.md,line=2::" in out


@pytest.mark.parametrize("name", ["a.yml", "a.md", "config.yml"])
def test_any_damage_gives_a_template_or_a_finding_on_a_real_line(tmp_path, name):
    dice, outcomes = random.Random(name), set()
    for _ in range(300):
        text = list(IDEA if name == "a.md" else BUG)
        for _ in range(dice.randrange(1, 4)):
            place = dice.randrange(len(text))
            text[place : place + dice.choice([0, 0, 9])] = [
                dice.choice([*"\n:-[]{}&*!?|'\"#\t\0 ", "\n---\n"])
            ]
        (tmp_path / name).write_text("".join(text), encoding="utf-8")

        found = catalog.of_files(Folder(tmp_path), [name])

        assert all(1 <= each.line <= "".join(text).count("\n") + 2 for each in found.findings)
        assert name == "config.yml" or len(found.templates) + len(found.unreadable) == 1
        outcomes.add(bool(found.unreadable))
    assert outcomes == {True, False}
