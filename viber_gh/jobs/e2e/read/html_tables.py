"""Finds the tables in HTML, which may lack closing tags, and turns the HTML in a cell into plain lines."""

import html
import re
from dataclasses import dataclass, field
from html.parser import HTMLParser

from viber_gh.jobs.e2e.read.cases import PastALimit
from viber_gh.jobs.e2e.read.tables import Grid, Row

_COLUMN_LIMIT = 200
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6", "caption")
_BLOCKS = ("br", "p", "div", "li", "ol", "ul", "pre", "tr")
_RICH_TEXT = re.compile(r"(?i)\s*<(?:p|div|span|ol|ul)[\s>]|.*?<[ou]l>\s*<li>", re.DOTALL)
_QUOTED_OR_BREAK = re.compile(r'(?i)(`[^`\n]{1,200}`|"<br ?/?>")|</?br ?/?>')
_BROKEN_END_TAG = re.compile(r"(?i)(?:<?/t[dh]>|</t[dh])$")
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_UNCLOSED_TAG = re.compile(r"<(?![^<>]*+>)|<(?=!\[)")
_ENTITY = re.compile(r"&(?:lt|gt|amp|quot|nbsp|#\d{1,5});")


@dataclass
class _Text:
    """The text of a cell or a heading, with a line for each paragraph and each item of a list."""

    pieces: list[str] = field(default_factory=list)
    lists: list[int | None] = field(default_factory=list)
    """The last number in each open list, or None in one with bullets."""
    is_after_marker: bool = False

    def add(self, text: str) -> None:
        self.is_after_marker &= not text.strip()
        self.pieces.append(text)

    def start(self, tag: str) -> None:
        if tag in _BLOCKS and not (self.is_after_marker and tag in ("p", "div")):
            self.pieces.append("\n")
        if tag in ("ol", "ul"):
            self.lists.append(0 if tag == "ol" else None)
        elif tag == "li":
            marker = "-"
            if self.lists and self.lists[-1] is not None:
                self.lists[-1] += 1
                marker = f"{self.lists[-1]}."
            self.pieces.append("\t" * len(self.lists[1:5]) + f"{marker} ")
            self.is_after_marker = True

    def end(self, tag: str) -> None:
        if tag in _BLOCKS:
            self.pieces.append("\n")
        if tag in ("ol", "ul") and self.lists:
            self.lists.pop()

    def __str__(self) -> str:
        lines = (re.sub(" +", " ", line).strip(" ") for line in "".join(self.pieces).split("\n"))
        return _BROKEN_END_TAG.sub("", "\n".join(filter(str.strip, lines))).expandtabs(4).strip()


@dataclass
class _Table:
    """A table that is being read."""

    title: str
    rows: list[tuple[int, dict[int, _Text]]] = field(default_factory=list)
    cell: _Text | None = None
    column: int = 0
    covered: dict[int, int] = field(default_factory=dict)
    """For each column, the number of the last row that a cell above reaches into."""

    def start_row(self, line: int) -> None:
        self.rows.append((line, {}))
        self.cell, self.column = None, 0

    def start_cell(self, height: int, width: int) -> None:
        while self.covered.get(self.column, 0) >= len(self.rows):
            self.column += 1
        line, cells = self.rows[-1]
        if self.column >= _COLUMN_LIMIT:
            raise PastALimit(f"{line}: this row has more than {_COLUMN_LIMIT} columns.")
        self.cell = cells[self.column] = _Text()
        for place in range(self.column, min(self.column + width, _COLUMN_LIMIT)):
            self.covered[place] = len(self.rows) + height - 1
        self.column += width

    def grid(self) -> Grid:
        rows = [
            Row(line, [str(cells.get(place, "")) for place in range(max(cells) + 1)])
            for line, cells in self.rows
            if cells
        ]
        return Grid(self.title, rows)


class _Parser(HTMLParser):
    def __init__(self, title: str, first_line: int) -> None:
        super().__init__()
        self.tables: list[_Table] = []
        self.outside = _Text()
        self._open: list[_Table] = []
        self._heading: _Text | None = None
        self._title = title
        self._first_line = first_line
        self._is_row_closed = True

    def read(self, text: str) -> None:
        text = _COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), text)
        # The parser would take all that follows a lone `<` for one tag, and it raises an error at `<![`.
        self.feed(_UNCLOSED_TAG.sub("&lt;", text))
        self.close()

    @property
    def _text(self) -> _Text:
        return self._heading or (self._open[-1].cell if self._open else None) or self.outside

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        line = self._first_line + self.getpos()[0] - 1
        if tag in ("table", "tr", "td", "th"):
            self._heading = None
        if tag == "table":
            self._open.append(_Table(self._title))
            self.tables.append(self._open[-1])
        elif tag == "tr" and self._open:
            self._open[-1].start_row(line)
            self._is_row_closed = False
        elif tag in ("td", "th") and self._open:
            if self._is_row_closed or not self._open[-1].rows:
                self._open[-1].start_row(line)
                self._is_row_closed = False
            spans = dict(attrs)
            self._open[-1].start_cell(_span(spans.get("rowspan")), _span(spans.get("colspan")))
        elif tag in _HEADINGS and not (self._open and self._open[-1].cell):
            self._heading = _Text()
        else:
            self._text.start(tag)

    def handle_endtag(self, tag: str) -> None:
        if tag == "table" and self._open:
            self._open.pop()
            self._is_row_closed = False
        elif tag in ("td", "th", "tr") and self._open:
            self._open[-1].cell = None
            self._is_row_closed |= tag == "tr"
        elif tag in _HEADINGS and self._heading:
            self._title, self._heading = str(self._heading), None
            if tag == "caption" and self._open:
                self._open[-1].title = self._title
        else:
            self._text.end(tag)

    def handle_data(self, data: str) -> None:
        if not self.cdata_elem:
            # People who write a table by hand put each numbered step on a line of its own.
            self._text.add(re.sub(r"\s+", lambda gap: _gap(gap, data), data))


def _gap(space: re.Match[str], text: str) -> str:
    is_before_number = re.match(r"\d{1,3}[.)]\s", text[space.end() : space.end() + 5])
    return "\n" if "\n" in space[0] and is_before_number else " "


def _span(value: str | None) -> int:
    return max(int(value), 1) if value and re.fullmatch(r"[0-9]{1,4}", value) else 1


def grids(text: str, title: str, first_line: int = 1) -> list[Grid]:
    """Find the tables. Each is titled by its caption or the heading above it, and else by `title`."""
    parser = _Parser(title, first_line)
    parser.read(text)
    return [each.grid() for each in parser.tables if each.rows]


def plain(cell: str) -> str:
    """Turn a cell's rich text or `<br>` into lines. Other tags stay, since a step may say to type one."""
    cell = cell.replace("\xa0", " ").replace("\r\n", "\n").replace("\r", "\n")
    if "<" in cell and _RICH_TEXT.match(cell):
        parser = _Parser("", 1)
        parser.read(cell)
        return str(parser.outside)
    return _QUOTED_OR_BREAK.sub(lambda match: match[1] or "\n", cell)


def from_markdown(cell: str) -> str:
    """Do the same for a cell of a Markdown table, in which entities stand for their characters."""
    return _ENTITY.sub(lambda match: html.unescape(match[0]), plain(cell)).replace("\xa0", " ")
