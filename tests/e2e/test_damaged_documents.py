import io
import random
import zipfile

import pytest

from tests.e2e.documents import LAYOUTS, OPEN_SPEC, RUNNING_LIST, SPEC_KIT, as_xlsx, random_cases
from viber_gh.errors import BadInput
from viber_gh.jobs.e2e.read import suites


@pytest.mark.parametrize("name", [*LAYOUTS, "spec.md", "running.md"])
def test_any_damage_gives_scenarios_or_an_error_that_names_the_file(tmp_path, name):
    dice, path = random.Random(name), tmp_path / name
    others = {"spec.md": SPEC_KIT + OPEN_SPEC, "running.md": RUNNING_LIST}
    clean = others.get(name) or LAYOUTS[name](random_cases(dice, 2))
    pieces = [*'\n\n ,;"|<>&#:-*1\t\0', "\n1. ", "<td>", "</table>", "<!--", "<![", "\n# Steps\n", "Steps:"]
    found = 0
    for _ in range(20):
        content = bytearray(clean if isinstance(clean, bytes) else clean.encode())
        for _ in range(dice.randint(0, 3)):
            place = dice.randrange(len(content))
            content[place : place + dice.randrange(4)] = dice.choice(pieces).encode()
        path.write_bytes(content)
        try:
            scenarios = suites.read(path, tmp_path).scenarios
        except BadInput as error:
            assert name in error.cause
            continue
        found += len(scenarios)
        for scenario in scenarios:
            numbers = [each.number for each in scenario.numbered_steps]
            assert numbers == sorted(set(numbers))
    assert found


def workbook_with(sheet):
    content = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(as_xlsx([]))) as old,
        zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as new,
    ):
        for name in old.namelist():
            new.writestr(name, sheet if name.endswith("sheet2.xml") else old.read(name))
    return content.getvalue()


ENTITIES = '<!DOCTYPE a [<!ENTITY b "c"><!ENTITY d "&b;&b;">]>'
SHEET = '<worksheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"><sheetData>{}</sheetData></worksheet>'
REFUSED = {
    "zip.xlsx": (lambda: workbook_with(" " * 21_000_000), "unpacks to more than"),
    "far.xlsx": (lambda: workbook_with(SHEET.format('<row r="999999999"/>')), "more than 50,000 rows"),
    "entity.xlsx": (lambda: workbook_with(ENTITIES + SHEET.format("")), "cannot be read as an Excel"),
    "entity.xml": (lambda: f"{ENTITIES}<a>&d;</a>", "declares an XML entity"),
    "deep.xml": (lambda: "<a>" * 200, "nested more than 100 deep"),
    "quote.csv": (lambda: 'Title,Steps\nA,"Go\nB,Stop\n', "quote.csv:2: this row is not valid CSV"),
    "comma.csv": (lambda: "Title,Steps\nA,Go, then stop\n", "comma.csv:2: this row has more cells"),
    "long.csv": (lambda: "Title,Steps\n" + "A,Go\n" * 1001, "long.csv:2: this case has more than 1,000"),
    "wide.html": (lambda: "<table><tr>" + "<td>a" * 201, "wide.html:1: this row has more than 200 columns"),
    "old.xls": (lambda: "", "Save it as .xlsx"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_a_bomb_or_a_damaged_file_is_refused_with_the_cause(someone, name):
    reader = someone("reader")
    content, message = REFUSED[name]
    reader.write(name, content())

    assert message in reader.run("e2e", "list", name, code=2).err
