from tests.forms.samples import BODY, BUG, FOLDER, form_with
from tests.triage.conftest import paths, triage

EXAMPLE = "Call send_receipt in shop/mail.py with your order."


def test_required_answers_that_are_missing_are_named(mira):
    mira.commit("Add a form", {f"{FOLDER}/bug.yml": BUG})

    report = triage(mira, "Totals\n" + BODY.replace("3.10", "None").replace("[x]", "[ ]"))

    assert report["missing"] == ["an answer to `Python`", "the required ticks under `Before you send`"]
    assert report["kind"] == "bug"
    assert triage(mira, f"Totals\n{BODY}")["missing"] == []


def test_the_forms_own_text_does_not_count_as_the_reporters(mira):
    body = f"Swiss orders\n### What\n\nNo tax rate for this country\n\n### Steps\n\n{EXAMPLE}"
    assert paths(triage(mira, body))[0] == "shop/mail.py"
    steps = (
        f"{{type: textarea, attributes: {{label: Steps, value: {EXAMPLE}}}, validations: {{required: true}}}}"
    )
    mira.commit(
        "Add a form", {f"{FOLDER}/bug.yml": form_with("{type: input, attributes: {label: What}}", steps)}
    )

    report = triage(mira, body)

    assert paths(report)[0] == "shop/tax.py"
    assert report["missing"] == ["an answer to `Steps`"]


def test_the_owners_default_forms_count_too(mira, shop, github, someone):
    someone("ada").publish(github.world.create_repo("acme/.github"), {f"{FOLDER}/bug.yml": BUG})
    issue = shop.open_issue("Totals", BODY.replace("3.10", "None"))

    assert mira.run("triage", issue.number, "--json").json["missing"] == ["an answer to `Python`"]
