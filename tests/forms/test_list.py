import pytest

from tests.conftest import ALIAS_BOMB
from tests.forms.samples import BUG, FOLDER, GUIDE, IDEA


def files_of(run):
    return [each["file"] for each in run.json["templates"]]


def test_the_list_has_all_that_an_agent_needs_and_makes_no_request(kim, github):
    kim.write(f"{FOLDER}/idea.md", IDEA)
    kim.write(f"{FOLDER}/config.yaml", "blank_issues_enabled: false\n")

    listing = kim.run("forms", "list", "--json").json

    form, idea = listing["templates"]
    assert [(each["key"], each["type"], each["required"], each["options"]) for each in form["fields"]] == [
        ("what", "textarea", True, []),
        ("Café version", "input", False, []),
        ("python", "dropdown", True, ["3.9", "3.10", "No"]),
        ("systems", "dropdown", False, ["Linux", "BSD, any", "Windows"]),
        ("logs", "textarea", False, []),
        ("terms", "checkboxes", True, [GUIDE, "I can send a fix."]),
    ]
    assert (idea["kind"], idea["name"], idea["labels"]) == ("markdown", "Idea", ["enhancement", "triage"])
    assert (listing["blank_issues_enabled"], github.requests) == (False, [])
    assert "1. I have read" in kim.run("forms", "list", "--template", "bug report").out


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + BUG.replace("\n", "\r\n"),
        "---\n# Ours\n" + BUG.replace("\n  ", "\n") + "\n\n---\n",
        BUG.replace("[bug, triage]", "bug, triage").replace("true", "True").replace('"3.10"', "3.10"),
    ],
    ids=["windows", "other indentation", "other spellings"],
)
def test_a_form_means_the_same_however_it_is_saved(kim, saved):
    clean = kim.run("forms", "list", "--json").json["templates"]
    kim.write(f"{FOLDER}/bug.yml", saved)

    assert kim.run("forms", "list", "--json").json["templates"] == clean


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        ("name: a\n\tbody: b\n", ":2: this line is indented with a tab"),
        (ALIAS_BOMB, "aliases expand past the limit"),
        ("a: " + "[" * 100_000, "nested more than 20 deep"),
        ("#" * 250_001, "larger than the limit of 250,000 bytes"),
        (BUG.encode("utf-16"), "not UTF-8"),
        ("", "needs the keys"),
    ],
    ids=["tab", "bomb", "depth", "size", "utf-16", "empty"],
)
def test_a_broken_file_is_named_and_hides_no_other(kim, content, reason):
    kim.write(f"{FOLDER}/a.yml", content)

    run = kim.run("forms", "list", "--json")

    assert files_of(run) == ["bug.yml"]
    assert reason in run.err
    assert reason in kim.run("issue-create", "--template", "a.yml", "--dry-run", code=2).err


def test_a_link_out_of_the_repository_is_not_followed(kim):
    (kim.root.parent / "private.md").write_text("A private note")
    (kim.root / FOLDER / "a.md").symlink_to(kim.root.parent / "private.md")

    run = kim.run("forms", "list", "--json")

    assert "leads outside" in run.err
    assert "private note" not in run.out


def test_another_repository_has_its_own_templates_else_its_owners(github, shop, someone):
    defaults, docs = (github.world.create_repo(f"acme/{name}") for name in (".github", "docs"))
    someone("ada").publish(defaults, {f"{FOLDER}/shared.yml": BUG})
    someone("ada").publish(docs, {".github/issue_template/Idea.MD": IDEA})
    kim = someone("kim")
    kim.write(f"{FOLDER}/local.yml", BUG)

    assert files_of(kim.run("forms", "list", "--json", "-R", "acme/docs")) == ["Idea.MD"]
    assert files_of(kim.run("forms", "list", "--json", "-R", "acme/shop")) == ["shared.yml"]
    assert "no repository acme/typo" in kim.run("forms", "list", "-R", "acme/typo", code=2).err
    someone("ada").publish(shop, {f"{FOLDER}/config.yml": "blank_issues_enabled: true\n"})
    assert files_of(kim.run("forms", "list", "--json", "-R", "acme/shop")) == []


def test_a_clone_without_templates_gets_its_owners_or_says_that_it_could_not_look(github, ada, someone):
    someone("ada").publish(github.world.create_repo("acme/.github"), {f"{FOLDER}/shared.yml": BUG})

    assert files_of(ada.run("forms", "list", "--json")) == ["shared.yml"]
    assert "GitHub was not asked" in ada.run("forms", "list", env={"GH_TOKEN": None}).err
