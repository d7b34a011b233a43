import json

from tests.events.conftest import ours
from tests.forms.samples import ANSWERS, BODY, BUG, FOLDER
from tests.standin import payloads


def test_a_new_issues_answers_become_outputs_that_cannot_start_another(runner, shop, on_main, github):
    on_main({f"{FOLDER}/bug.yml": BUG, f"{FOLDER}/broken.yml": "name: ["})
    said = "Off.\nmissing=[]\n::error::x"
    issue = shop.open_issue("Totals", BODY.replace(ANSWERS["what"], said).replace("3.10", "None"))

    outputs = runner.deliver(payloads.opened(issue)).outputs

    assert (outputs["template"], outputs["missing"]) == ("bug.yml", '["python"]')
    assert json.loads(outputs["answers"]) == ANSWERS | {"what": said, "python": ""}
    assert github.writes == []


def test_an_issue_without_a_form_has_no_such_outputs(runner, shop, on_main):
    on_main({f"{FOLDER}/bug.yml": BUG})

    outputs = runner.deliver(payloads.opened(shop.open_issue("Hello", "### Mine\n\nWords"))).outputs

    assert ("template" in outputs, outputs["jobs"]) == (False, "[]")


def test_a_pull_request_that_breaks_a_form_gets_annotations_even_with_a_read_only_token(
    read_only, ada, pull, on_main
):
    on_main({f"{FOLDER}/untouched.yml": "name: ["})
    ada.commit("Add a form", {f"{FOLDER}/バグ, new.yml": BUG.replace('"No"', "No")})
    ada.push()

    run = read_only.deliver(payloads.pushed(pull), code=1)

    [annotation] = [line for line in run.out.splitlines() if line.startswith("::error")]
    assert annotation.startswith(f"::error title=viber-gh,file={FOLDER}/バグ%2C new.yml,line=22::")
    assert "as a boolean" in run.summary
    assert ours(pull) == []
    ada.commit("Quote it", {f"{FOLDER}/バグ, new.yml": BUG})
    ada.push()
    assert "1 checked, 0 with errors" in read_only.deliver(payloads.pushed(pull)).summary
