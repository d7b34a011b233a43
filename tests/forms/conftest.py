import pytest

from tests.forms.samples import BUG, FOLDER


@pytest.fixture
def kim(someone):
    """In a plain folder that has one form, with no token."""
    person = someone("kim")
    del person.environment["GH_TOKEN"]
    person.write(f"{FOLDER}/bug.yml", BUG)
    return person
