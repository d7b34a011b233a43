from tests.triage.conftest import TRACE, triage


def test_a_test_that_imports_the_file_is_found_whatever_its_name(mira):
    mira.commit("Test", {"tests/test_journey.py": "from shop import tax\n"})

    assert triage(mira, TRACE)["files"][0]["tests"] == ["tests/test_tax.py", "tests/test_journey.py"]


def test_in_a_large_suite_the_tests_are_found_by_their_paths(mira):
    others = {f"tests/test_page_{number}.py": f"# {number}\n" for number in range(310)}
    mira.commit("Test", others | {"tests/vat/test_swiss.py": "from shop import tax\n"})

    assert triage(mira, TRACE)["files"][0]["tests"] == ["tests/test_tax.py", "tests/vat/test_swiss.py"]
