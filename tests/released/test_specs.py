"""A run and an archive of format version 1. Only the stored config says which folders they are in."""

import pytest

from tests.released.stored import restore

OPEN, ARCHIVED = "2026-12-29-11-56-57_totals-are-a-cent-off", "2026-12-29-11-56-55_checkout-crashes"


@pytest.fixture
def stored(ada, github):
    files = restore("specs", ada, github)
    ada.commit("Plan")
    return files


def test_the_config_the_run_and_the_archive_are_read_without_a_finding(ada, shop, stored):
    runs = ada.run("spec", "list", "--json").json["runs"]

    assert [[run[key] for key in ("path", "title", "state", "done", "total", "issue")] for run in runs] == [
        [f"design/done/{ARCHIVED}", "Checkout crashes", "archived", 1, 1, f"{shop.url}/issues/1"],
        [f"design/open/{OPEN}", "Totals are a cent off", "open", 1, 2, f"{shop.url}/issues/2"],
    ]
    assert ada.run("spec", "check", "--json").json["findings"] == []


def test_the_run_is_finished_from_where_it_stood_and_joins_the_archive(ada, stored):
    assert ada.run("plan", "next", "--json").json["step"]["id"] == "T2"
    ada.write("NEWS.md", "Totals are rounded once.\n")
    ada.run("plan", "done")
    ada.run("spec", "archive", "--offline")

    assert ada.read(f"design/done/{OPEN}/spec.md") == stored[f"design/open/{OPEN}/spec.md"]
    old = {path: text for path, text in stored.items() if ARCHIVED in path}
    assert len(old) == 3 and {path: ada.read(path) for path in old} == old
    index = ada.read("design/done/README.md")
    assert [index.count(f"({key}/spec.md)") for key in (OPEN, ARCHIVED)] == [1, 1]
