import pytest

from tests.forms.samples import BUG, FIELDS, FOLDER

BUG_REPORT = ("issue-create", "--template", "bug.yml", "--title", "Totals are off", *FIELDS)


@pytest.fixture(autouse=True)
def with_a_form(ada, shop):
    shop.labels += ["bug", "triage", "later"]
    ada.write(f"{FOLDER}/bug.yml", BUG)


def drafts(person):
    return sorted((person.root / ".temp/viber/issue-create").glob("*.json"))
