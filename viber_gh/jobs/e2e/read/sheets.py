"""Turns CSV, TSV and Excel files into rows of text."""

import csv
import io
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing, suppress
from datetime import datetime, time
from itertools import islice

from viber_gh.errors import BadInput
from viber_gh.jobs.e2e.read import html_tables, tables
from viber_gh.jobs.e2e.read.tables import Grid, Row
from viber_gh.system import extras

_DELIMITERS = ",;\t|"
_UNPACKED_LIMIT = 20_000_000
_ROW_LIMIT = 50_000
_CELL_LIMIT = 1_000_000
_TEXT_LIMIT = 10_000_000
_ROWS_ABOVE_HEADER = 50


def delimited(text: str, name: str) -> Grid:
    """Read CSV or TSV, with the delimiter that gives it a header."""
    delimiter = next((each for each in _DELIMITERS if _has_header(text, each)), ",")
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, strict=True, skipinitialspace=True)
    rows: list[Row] = []
    line, width = 1, None
    try:
        for cells in reader:
            row = Row(line, [html_tables.plain(each) for each in cells])
            if width is None and tables.is_header(row):
                width = len(cells)
            elif width and any(map(str.strip, cells[width:])) and not tables.is_header(row):
                remedy = f"Put double quotes around each cell that holds {delimiter!r}."
                raise BadInput(f"{name}:{line}: this row has more cells than the header.", remedy)
            rows.append(row)
            _require_few_rows(len(rows), name)
            line = reader.line_num + 1
    except csv.Error as error:
        remedy = "Put double quotes around a cell that holds a quote, and write each quote inside it twice."
        raise BadInput(f"{name}:{line}: this row is not valid CSV: {error}.", remedy) from error
    return Grid("", rows)


def _has_header(text: str, delimiter: str) -> bool:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    with suppress(csv.Error):
        return any(tables.is_header(Row(0, cells)) for cells in islice(reader, _ROWS_ABOVE_HEADER))
    return False


def _require_few_rows(count: int, name: str) -> None:
    if count > _ROW_LIMIT:
        raise BadInput(f"{name} has more than {_ROW_LIMIT:,} rows.", "Split it.")


def workbook(content: bytes, name: str) -> list[Grid]:
    """Read each sheet of an `.xlsx` file. A formula gives the value that was last saved for it."""
    extras.require_module("openpyxl", "e2e")
    # openpyxl refuses XML entities only if it finds this.
    extras.require_module("defusedxml", "e2e")
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            unpacked = sum(each.file_size for each in archive.infolist())
        if unpacked > _UNPACKED_LIMIT:
            raise BadInput(
                f"{name} unpacks to more than the limit of {_UNPACKED_LIMIT:,} bytes.", "Split it."
            )
        with warnings.catch_warnings(action="ignore"):
            return list(_sheets(content, name))
    except BadInput:
        raise
    # openpyxl has no error of its own for a damaged file, and raises a dozen built-in kinds.
    except Exception as error:
        remedy = "Save it again as .xlsx, with no password, or export it as CSV."
        raise BadInput(f"{name} cannot be read as an Excel workbook.", remedy) from error


def _sheets(content: bytes, name: str) -> Iterator[Grid]:
    import openpyxl

    row_count = cell_count = characters = 0
    with closing(openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)) as book:
        for sheet in book.worksheets:
            # Exporters often state a wrong size, at which the rows would be cut off.
            sheet.reset_dimensions()
            rows = []
            for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
                texts = list(map(_text, values))
                row_count, cell_count = row_count + 1, cell_count + len(texts)
                characters += sum(map(len, texts))
                _require_few_rows(row_count, name)
                if cell_count > _CELL_LIMIT or characters > _TEXT_LIMIT:
                    limits = f"{_CELL_LIMIT:,} cells or {_TEXT_LIMIT:,} characters"
                    raise BadInput(f"{name} has more than {limits}.", "Split it.")
                rows.append(Row(number, [html_tables.plain(each) for each in texts]))
            yield Grid(sheet.title, rows)


def _text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    # Excel stores a carriage return in this form.
    return "" if value is None else str(value).replace("_x000D_", "")
