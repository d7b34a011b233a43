"""Reads test cases from a table's rows, whether they come from CSV, a workbook, HTML or Markdown."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from viber_gh.jobs.e2e.read import cells, columns
from viber_gh.jobs.e2e.read.cases import Case, Fields, text_of
from viber_gh.jobs.e2e.read.cells import Cell, Entry
from viber_gh.jobs.e2e.read.columns import Columns, Role
from viber_gh.jobs.e2e.read.lines import id_and_title
from viber_gh.jobs.e2e.scenario import PassedOver

NO_COLUMNS = "No row of this table names a column of steps and one of results or titles."
_NUMBER = re.compile(r"(?i)(?:step ?)?\d+(?:\.\d+)?[.)]?")


@dataclass(frozen=True)
class Row:
    """A table's row. In a workbook, its line is the row's number."""

    line: int
    cells: Sequence[str]

    @property
    def filled(self) -> list[str]:
        """The cells that are not blank."""
        return [each for each in self.cells if each.strip()]

    def text_at(self, place: int) -> str:
        return self.cells[place].strip() if place < len(self.cells) else ""


@dataclass(frozen=True)
class Grid:
    """A table, with the heading above it or the name of its sheet."""

    title: str
    rows: Sequence[Row]


@dataclass
class Reading:
    """The cases in a document, and what else was found there."""

    cases: list[Case] = field(default_factory=list)
    shared: list[Case] = field(default_factory=list)
    """Shared steps, which are performed only where a case calls them."""
    passed_over: list[PassedOver] = field(default_factory=list)
    data_lines: set[int] = field(default_factory=set)
    """Where the lists of a whole case's data start."""


def is_header(row: Row) -> bool:
    """Tell whether a row names the columns of test cases. `Name | Action` alone could be any table."""
    found = columns.columns_of(row.cells)
    if "expected" in found:
        return "action" in found or {"number", "title"} <= found.keys()
    names = [row.cells[place] for place in found.get("action", ())]
    has_steps = any(
        not columns.is_doubtful(each) and columns.key_of(each) not in ("action", "when") for each in names
    )
    return has_steps and bool({"title", "id", "number"} & found.keys())


def read(grids: Sequence[Grid]) -> Reading:
    """Read the cases in each table. A table has a header, or a field's name and value in each row."""
    reader = _Reader()
    for grid in grids:
        reader.read(grid)
    return reader.finish()


class _Reader:
    def __init__(self) -> None:
        self._reading = Reading()
        self._preconditions: dict[str, list[Entry]] = {}
        self._case: Case | None = None
        self._heading = ""
        self._has_cases = False

    def read(self, grid: Grid) -> None:
        rows = [row for row in grid.rows if row.filled]
        # A table of a case's fields may be followed by a table of its steps.
        if grid.title != self._heading or (self._case and self._case.steps):
            self._case = None
        self._heading, self._has_cases = grid.title, False
        runs: list[tuple[Row | None, list[Row]]] = [(None, [])]
        for row in rows:
            if is_header(row) and (not runs[-1][0] or _is_mostly_names(row)):
                runs.append((row, []))
                continue
            if _starts_a_form(row) and (runs[-1][0] or _repeats_a_field(row, runs[-1][1])):
                runs.append((None, []))
            runs[-1][1].append(row)
        for place, (header, body) in enumerate(runs, 1):
            if header:
                self._read_rows(_checked_columns(header, body), body)
            else:
                self._read_form(body, has_header_below=place < len(runs) and bool(runs[place][0]))
        if rows and not self._has_cases and len(runs) == 1:
            self._pass_over(rows[0], NO_COLUMNS)

    def finish(self) -> Reading:
        for case in self._reading.cases:
            case.preconditions = [found for each in case.preconditions for found in self._cited_by(each)]
        return self._reading

    def _cited_by(self, entry: Entry) -> list[Entry]:
        """Replace the ids of preconditions that have rows of their own with the text of those rows."""
        cited = re.split(r"\s*[,;]\s*", entry.text)
        if all(each in self._preconditions for each in cited):
            return [found for each in dict.fromkeys(cited) for found in self._preconditions[each]]
        return [entry]

    def _pass_over(self, row: Row, reason: str) -> None:
        text = " | ".join(map(str.strip, row.filled))
        self._reading.passed_over.append(PassedOver(row.line, text, reason))

    def _read_form(self, rows: Sequence[Row], *, has_header_below: bool) -> None:
        """Read rows that each hold the name of a field and then its value."""
        pairs = [row for row in rows if len(row.filled) > 1]
        found = columns.columns_of([row.filled[0] for row in pairs])
        fields = {role: Cell(pairs[at].filled[1], pairs[at].line) for role, (at, *_) in found.items()}
        # A table that explains some setting named `instruction` has no result and no list of steps.
        if "action" in fields and "expected" not in fields and len(cells.entries(fields["action"])[1]) < 2:
            del fields["action"]
        is_named = bool({"id", "title"} & fields.keys())
        if is_named or ("action" in fields and "expected" in fields):
            self._case = Case.named_by(fields, rows[0].line)
            self._name_after_heading(self._case)
            if "action" in fields or has_header_below:
                self._has_cases = True
            self._case.add(fields)
            if "action" in fields:
                self._reading.cases.append(self._case)
        elif has_header_below:
            for row in rows:
                self._pass_over(row, "It is above the table's header.")

    def _name_after_heading(self, case: Case) -> None:
        if not case.title:
            identifier, case.title = id_and_title(self._heading)
            case.id = case.id or identifier

    def _read_rows(self, found: Columns, rows: Sequence[Row]) -> None:
        for row in rows:
            fields = _fields(found, row)
            kind = columns.key_of(text_of(fields, "type"))
            if kind == "precondition":
                self._keep_precondition(found, row, fields)
            elif kind == "sharedstep" and "number" in fields and self._case and "action" not in fields:
                self._add_call(self._case, row, fields)
            elif reason := self._why_not_read(found, fields):
                self._pass_over(row, reason)
            else:
                self._case_for(found, row, fields, is_shared=kind == "sharedstep").add(fields)

    def _why_not_read(self, found: Columns, fields: Fields) -> str:
        if columns.is_group(text_of(fields, "type")):
            return "It is a group of cases."
        is_continued = self._case and "id" not in fields and {"precondition", "data"} & fields.keys()
        if not is_continued and not {"title", "action", "expected", "call"} & fields.keys():
            return "It has no title and no step."
        if not self._case and found.get("title") and not {"id", "title"} & fields.keys():
            return "It has no title, and there is no case above it."
        return ""

    def _keep_precondition(self, found: Columns, row: Row, fields: Fields) -> None:
        texts = cells.sentences(fields["title"].text if "title" in fields else "")
        entries = [Entry(each, row.line) for each in texts]
        self._preconditions |= {row.text_at(place): entries for place in found.get("id", ())}
        self._pass_over(row, "It is a precondition, which belongs to the cases that cite its id.")

    def _add_call(self, case: Case, row: Row, fields: Fields) -> None:
        """Add a step that stands for shared steps, whose id and title are in the row."""
        name = fields.get("title") or fields.get("id") or Cell("Shared steps", row.line)
        case.add({"number": fields["number"], "action": name, "call": fields.get("id", name)})

    def _case_for(self, found: Columns, row: Row, fields: Fields, *, is_shared: bool) -> Case:
        """Return the case that a row continues, or start one."""
        case, named = self._case, Case.named_by(fields, row.line)
        if case is None or _starts_a_case(found, named, fields, case):
            case = self._case = named
            if not case.id:
                self._name_after_heading(case)
            elif not case.section and case.title and self._heading:
                case.section = self._heading
        kept = self._reading.shared if is_shared else self._reading.cases
        if not any(each and each[-1] is case for each in (self._reading.cases, self._reading.shared)):
            kept.append(case)
        return case


def _is_mostly_names(row: Row) -> bool:
    """Tell a second header from a case that happens to have a title such as `Steps`."""
    filled = row.filled
    named = [each for each in filled if columns.role_of(each)]
    return 2 * len(named) >= len(filled) and not any(map(_NUMBER.fullmatch, filled))


def _starts_a_form(row: Row) -> bool:
    filled = row.filled
    return len(filled) == 2 and columns.role_of(filled[0]) in ("id", "title") and " " in filled[0].strip()


def _repeats_a_field(row: Row, above: Sequence[Row]) -> bool:
    name = row.filled[0]
    return any(name in each.cells for each in above[-50:])


def _starts_a_case(found: Columns, named: Case, fields: Fields, current: Case) -> bool:
    if (named.id and named.id != current.id) or (named.title and named.title != current.title):
        return True
    is_left_blank = (found.get("id") or found.get("title")) and not (named.id or named.title)
    if not current.steps or is_left_blank or "action" not in fields:
        return False
    # Two cases may have one title, but then the second counts its steps from 1 again.
    numbers = [each.number for each in cells.entries(fields["action"])[1]]
    return text_of(fields, "number") == "1" or ("number" not in fields and numbers[:2] == [1, 2])


def _checked_columns(header: Row, rows: Sequence[Row]) -> Columns:
    """Find the fields by the columns' names, and correct that by what the columns hold."""

    def values(place: int) -> list[str]:
        return [text for row in rows if (text := row.text_at(place))]

    found = columns.columns_of(header.cells)
    # Beside a title, a column such as `#` counts the cases.
    if "title" in found and "number" in found and columns.is_doubtful(header.cells[found["number"][0]]):
        del found["number"]
    # `Test Step` holds the action in one tool, and the step's number in another.
    for place in list(found.get("action", ())):
        if values(place) and all(map(_NUMBER.fullmatch, values(place))):
            found["action"].remove(place)
            found["number"] = [place]
    if not found.get("action") and "number" in found:
        described = [at for at, name in enumerate(header.cells) if columns.key_of(name) == "description"]
        found["action"] = described
        found["title"] = [place for place in found.get("title", ()) if place not in described]
    found["expected"] = [
        at for at in found.get("expected", ()) if not all(map(columns.is_verdict, values(at)))
    ]
    # A second column of titles, such as a summary, may go on in the rows of the steps.
    found["title"] = [place for place in found.get("title", ()) if values(place)][:1]
    return found


def _fields(found: Columns, row: Row) -> dict[Role, Cell]:
    """Take each field from the best of its columns that the row fills."""
    return {
        role: Cell(text, row.line)
        for role, places in found.items()
        if (text := next(filter(None, map(row.text_at, places)), ""))
    }
