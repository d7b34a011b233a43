"""Reads Markdown in which one case goes on under several headings, or in `**Step 1**` blocks."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

from viber_gh.jobs.e2e.read import cells, columns
from viber_gh.jobs.e2e.read.cases import Case
from viber_gh.jobs.e2e.read.cells import Cell
from viber_gh.jobs.e2e.read.columns import Role
from viber_gh.jobs.e2e.read.lines import id_and_title
from viber_gh.jobs.e2e.read.tables import Reading
from viber_gh.jobs.e2e.scenario import PassedOver
from viber_gh.text.outline import ITEM, Line, Section, labelled

STEP_BLOCK = re.compile(r"(?i)\*\*step \d{1,3}[.:]?\*\*[.:]?")
_STEP_NAME = re.compile(r"(?i)step \d{1,3}[.:]?")
_RULE = re.compile(r"\s*(?:[-*_]\s*){3,}")


@dataclass
class _Part:
    """The lines under a heading, or under a label such as `**Expected**`."""

    name: str
    number: int
    section: Section
    lines: list[Line] = field(default_factory=list)

    @property
    def role(self) -> Role | None:
        return "action" if _STEP_NAME.fullmatch(self.name) else columns.part_named(self.name)

    @cached_property
    def cell(self) -> Cell:
        """The text with its lines where the file has them, and each wrapped line joined to its start."""
        first = self.lines[0].number if self.lines else self.number
        texts: dict[int, list[str]] = {}
        start = last = -1
        for line in self.lines:
            starts_anew = (
                line.code is not None or line.text.lstrip().startswith("|") or ITEM.fullmatch(line.text)
            )
            if line.number == last + 1 and not starts_anew:
                texts[start].append(line.text.strip())
            else:
                start = line.number
                texts[start] = [line.text if line.code is None else f"    {' '.join(line.code.split())}"]
            last = line.number
        return Cell(
            "\n".join(" ".join(texts.get(at, ())) for at in range(first, last + 1)), first, spans_lines=True
        )

    @cached_property
    def numbers(self) -> list[int]:
        return [each.number for each in cells.entries(self.cell)[1] if each.number is not None]


def has_running_list(sections: Sequence[Section]) -> bool:
    """Tell whether a numbered list goes on under the next heading, with no label such as `Steps:`."""
    lists = [(each, numbers) for each in _parts(sections) if (numbers := each.numbers)]
    return any(
        below[0] == above[-1] + 1 and part.number == part.section.number
        for (_, above), (part, below) in pairwise(lists)
    )


def read(sections: Sequence[Section]) -> Reading:
    """Give each part to the case above it. A numbered list that starts anew under a heading is a new case."""
    reader = _Reader()
    for part in _parts(sections):
        reader.take(part)
    return reader.finish()


class _Reader:
    def __init__(self) -> None:
        self._reading = Reading()
        self._headings: list[Section] = []
        self._case: Case | None = None
        self._block: dict[Role, Cell] = {}
        """Some steps with their data and results, which are added together."""

    def take(self, part: _Part) -> None:
        if part.role:
            self._add(part.role, part)
        elif columns.is_aside(part.name):
            self._reading.passed_over.append(
                PassedOver(part.number, part.name, "It is a remark on the case.")
            )
        else:
            self._take_heading(part)

    def finish(self) -> Reading:
        self._end_block()
        # Preconditions under a heading of their own are no case.
        self._reading.cases = [
            each for each in self._reading.cases if each.steps or not each.preconditions or each.id
        ]
        return self._reading

    def _take_heading(self, part: _Part) -> None:
        self._end_block()
        case, numbers = self._case, part.numbers
        if case and case.steps and numbers[:1] == [case.steps[-1].number + 1]:
            self._name_after_parent(case)
        elif not (case and not numbers and self._is_inside(case, part.section)):
            self._headings = [
                *(each for each in self._headings if each.level < part.section.level),
                part.section,
            ]
            # Preconditions may stand above the heading of the first step.
            self._case = None if case and case.steps else case
        if numbers:
            self._add("action", part)

    def _is_inside(self, case: Case, section: Section) -> bool:
        return any(each.number == case.line and 0 < each.level < section.level for each in self._headings)

    def _name_after_parent(self, case: Case) -> None:
        """Title a case that spans headings by the one above them, unless another case is under that."""
        if len(self._headings) < 2 or case.line != self._headings[-1].number:
            return
        parent = self._headings[-2]
        if parent.title and not any(each.line >= parent.number for each in self._reading.cases[-2:-1]):
            case.id, case.title = id_and_title(parent.title.removesuffix(":"))
            case.line = parent.number

    def _add(self, role: Role, part: _Part) -> None:
        if not self._case:
            heading = self._headings[-1]
            self._case = Case(*id_and_title(heading.title.removesuffix(":")), heading.number)
            self._reading.cases.append(self._case)
        if role == "action" or role in self._block:
            self._end_block()
        if role == "data" and part.number == part.section.number:
            self._case.data.append(re.sub(r"\n+", "\n", part.cell.text))
            self._reading.data_lines.add(part.cell.line)
        else:
            self._block[role] = part.cell

    def _end_block(self) -> None:
        if self._case:
            self._case.add(self._block)
        self._block = {}


def _parts(sections: Sequence[Section]) -> Iterator[_Part]:
    for section in sections:
        part = _Part(section.title, section.number, section)
        for line in section.lines:
            name, value = labelled(line.text) or ("", "")
            label = _Part(name, line.number, section, [Line(line.number, value)] if value else [])
            if not line.indent and value and columns.is_aside(name):
                yield label
            elif not line.indent and (label.role or columns.is_aside(name)):
                yield part
                part = label
            elif not _RULE.fullmatch(line.text):
                part.lines.append(line)
        yield part
