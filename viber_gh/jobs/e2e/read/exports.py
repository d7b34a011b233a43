"""Reads the files that spreadsheets and test managers export, each by the ending of its name."""

from pathlib import Path

from viber_gh.jobs.e2e.read import html_tables, sheets, tables, trees
from viber_gh.jobs.e2e.read.tables import Reading
from viber_gh.system import encoding, files
from viber_gh.text import yamltree

ENDINGS = (".csv", ".tsv", ".xlsx", ".xml", ".html", ".htm", ".yaml", ".yml")
_SIZE_LIMIT = 5_000_000


def read(path: Path, name: Path) -> Reading:
    """Read the cases in a file. Errors call it `name`."""
    content, ending = files.read_bytes(path, limit=_SIZE_LIMIT, name=name), path.suffix.lower()
    if ending == ".xlsx":
        return tables.read(sheets.workbook(content, str(name)))
    if ending == ".xml":
        return trees.read(trees.xml_tree(content, str(name)))
    text = encoding.strict(content, str(name))
    if ending in (".yaml", ".yml"):
        return trees.read(yamltree.load(text, str(name)))
    if ending in (".html", ".htm"):
        return tables.read(html_tables.grids(text, ""))
    return tables.read([sheets.delimited(text, str(name))])
