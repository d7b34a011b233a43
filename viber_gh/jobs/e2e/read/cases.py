"""Puts a test case together from its fields, whichever kind of document held them."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from viber_gh.jobs.e2e.read import cells
from viber_gh.jobs.e2e.read.cells import Cell, Entry
from viber_gh.jobs.e2e.read.columns import Role
from viber_gh.jobs.e2e.scenario import NO_STEPS, Kind, Scenario, ScenarioStep, is_nothing

Fields = Mapping[Role, Cell]
KEYWORDS: dict[str, Kind] = {"given": "given", "when": "action", "then": "expectation"}

_STEP_LIMIT = 1_000
_KEYWORD = re.compile(r"(?is)(given|when|then|and|but)\s+(.+)")
_STEP_NAME = re.compile(r"(?i)(?:\b(?:after|at|in|on|following|and) (?:step #?|#)|^step |\(step )(\d{1,3})\b")
_STEP_PREFIX = re.compile(r"(?i)^(?:(?:after|at|in|on) (?:step #?|#)\d{1,3}(?:[,:]|$)|step \d{1,3}:)\s*")


class PastALimit(Exception):
    """A part of a file is too large. The message starts with its line's number."""


class TooManySteps(PastALimit):
    """A case is longer than the limit."""

    def __init__(self, line: int) -> None:
        super().__init__(f"{line}: this case has more than {_STEP_LIMIT:,} steps or preconditions.")


@dataclass
class Step:
    """A step as its author numbered it."""

    number: int
    text: str
    line: int
    data: str = ""
    call: str = ""
    """The id of the shared steps, or of the other case, that it stands for."""
    expected: list[Entry] = field(default_factory=list)


@dataclass
class Case:
    """A test case, while its fields are being read."""

    id: str
    title: str
    line: int
    section: str = ""
    covers: str = ""
    preconditions: list[Entry] = field(default_factory=list)
    data: list[str] = field(default_factory=list)
    steps: list[Step] = field(default_factory=list)
    is_renumbered: bool = False
    """Some step has another number than its author wrote, so `Repeat step 2` is not clear."""

    @classmethod
    def named_by(cls, fields: Fields, line: int) -> "Case":
        """Start a case with the id, the title and the like that these fields give."""
        identifier, title = text_of(fields, "id").strip("*`"), text_of(fields, "title")
        title = title[2:-2] if re.fullmatch(r"\*\*[^*]+\*\*", title) else title
        return cls(identifier, title, line, text_of(fields, "section"), text_of(fields, "covers"))

    def add(self, fields: Fields) -> None:
        """Add what one row or block holds: preconditions, steps, and the data and results of those steps."""
        if len(self.preconditions) > _STEP_LIMIT:
            raise TooManySteps(self.line)
        if cell := fields.get("precondition"):
            self._add_preconditions(cell)
        if cell := fields.get("parameters"):
            self.data.append(cell.text.strip())
        added = self._add_steps(fields)
        if cell := fields.get("data"):
            self._add_data(cell, added)
        if cell := fields.get("expected"):
            self._add_results(cell, added or self._as_written())

    def _as_written(self) -> list[tuple[int | None, Step]]:
        return [(each.number, each) for each in self.steps]

    def _add_preconditions(self, cell: Cell) -> None:
        lead, found = cells.entries(cell)
        # Some exports repeat a case's fields on each of its rows.
        known = {each.text for each in self.preconditions}
        self.preconditions += [
            Entry(sentence, entry.line)
            for entry in (Entry(lead, cell.line), *found)
            for sentence in cells.sentences(entry.text)
            if sentence not in known
        ]

    def _add_steps(self, fields: Fields) -> list[tuple[int | None, Step]]:
        """Add the steps, and return each with the number that it has in its cell."""
        if not (cell := fields.get("action") or fields.get("call")):
            return []
        number = re.fullmatch(r"(?i)(?:step ?)?(\d{1,4})(\.\d+)?[.)]?", text_of(fields, "number"))
        if number and number[2] and self.steps and self.steps[-1].number == int(number[1]):
            self.steps[-1].text += f"\n{cell.text}"
            return [(None, self.steps[-1])]
        parts = cells.by_label(cell.text, "action")
        if next(iter(parts)) == "precondition" and "action" in parts:
            self._add_preconditions(replace(cell, text=parts["precondition"]))
            cell = replace(cell, text=_without_preconditions(cell.text))
        lead, found = cells.entries(cell)
        if number and (len(found) != 1 or lead):
            lead, found = "", [Entry(cell.text.strip(), cell.line)]
        if number:
            found = [replace(found[0], number=int(number[1]))]
        self._add_preconditions(Cell("\n".join(cells.by_label(lead, "precondition").values()), cell.line))
        call = text_of(fields, "call") if len(found) == 1 else ""
        return [
            (each.number, self._add_step(each, call))
            for each in cells.unquoted(found)
            if each.number is not None or not is_nothing(each.text)
        ]

    def _add_step(self, entry: Entry, call: str) -> Step:
        if len(self.steps) >= _STEP_LIMIT:
            raise TooManySteps(self.line)
        number = max(entry.number or 0, self.steps[-1].number + 1 if self.steps else 1)
        self.is_renumbered |= entry.number not in (None, number)
        parts = cells.by_label(entry.text, "action")
        if "action" not in parts or "precondition" in parts:
            parts = {"action": entry.text}
        step = Step(number, parts["action"], entry.line, parts.get("data", ""), call)
        step.expected += (Entry(each, entry.line) for each in cells.sentences(parts.get("expected", "")))
        self.steps.append(step)
        return step

    def _add_data(self, cell: Cell, steps: Sequence[tuple[int | None, Step]]) -> None:
        lead, found = cells.entries(cell)
        if not lead and (pairs := _paired(cells.unquoted(found), steps)):
            for entry, step in pairs:
                step.data = step.data if is_nothing(entry.text) else entry.text
        elif is_nothing(cell.text):
            return
        elif len(steps) == 1:
            steps[0][1].data = cell.text.strip()
        else:
            self.data.append(cell.text.strip())

    def _add_results(self, cell: Cell, steps: Sequence[tuple[int | None, Step]]) -> None:
        """Give each result to the step whose number it has or names, and else to the last one."""
        lead, found = cells.entries(cell)
        found = cells.unquoted(found)
        if not steps:
            # A case that only lists what should be seen still has something to check.
            steps = [(None, self._add_step(Entry("", cell.line), ""))]
        pairs = _paired(found, steps) or [(each, steps[-1][1]) for each in found]
        by_number = dict(steps)
        for entry, step in [(Entry(lead, cell.line), steps[-1][1]), *pairs]:
            owners = [step]
            for offset, line in enumerate(_result_lines(entry.text)):
                named = [by_number[int(each)] for each in _STEP_NAME.findall(line) if int(each) in by_number]
                text = _STEP_PREFIX.sub("", line) if named else line
                if not text:
                    owners = named  # A line such as "After #2," is the heading of those below it.
                    continue
                for owner in named or owners:
                    owner.expected.append(
                        Entry(text, entry.line + offset if cell.spans_lines else entry.line)
                    )

    def scenario(self, source: str) -> Scenario:
        steps = [ScenarioStep(each.text, "given", each.line) for each in self.preconditions]
        return Scenario(
            id=self.id,
            title=self.title,
            source=source,
            line=self.line,
            steps=(*steps, *_with_gherkin_kinds(list(self._sentences()))),
            covers=self.covers,
            manual="" if self.steps else NO_STEPS,
            section=self.section,
            data="\n".join(self.data),
        )

    def _sentences(self) -> Iterator[ScenarioStep]:
        for step in self.steps:
            texts = list(cells.sentences(step.text))
            # A walk refuses a step whose block it did not use, so data cannot be dropped unnoticed.
            block = step.data if step.data not in step.text else None
            for place, text in enumerate(texts, 1):
                sentence = ScenarioStep(text, "action", step.line, number=step.number)
                yield replace(sentence, data=step.data, block=block) if place == len(texts) else sentence
            for each in step.expected:
                yield ScenarioStep(each.text, "expectation", each.line, number=step.number)


def text_of(fields: Fields, role: Role) -> str:
    """Return a field's text on one line, which is empty if there is no such field."""
    return " ".join(fields[role].text.split()) if role in fields else ""


def _without_preconditions(text: str) -> str:
    """Cut a cell that starts with `Preconditions:` down to what starts at its label `Steps:`."""
    lines = text.split("\n")
    start = next(place for place, line in enumerate(lines) if "action" in cells.by_label(line, "data"))
    return "\n".join([cells.by_label(lines[start], "data")["action"], *lines[start + 1 :]])


def _paired(found: Sequence[Entry], steps: Sequence[tuple[int | None, Step]]) -> list[tuple[Entry, Step]]:
    """Match a numbered list with the steps, if it is as long as theirs or skips some of their numbers."""
    numbers, by_number = [each.number for each in found], dict(steps)
    if None in numbers:
        return []
    if len(found) == len(steps):
        return [(entry, step) for entry, (_, step) in zip(found, steps, strict=True)]
    if (
        by_number.keys() >= set(numbers)
        and numbers != list(range(1, len(found) + 1))
        and len(set(numbers)) == len(numbers)
    ):
        return [(each, by_number[each.number]) for each in found]
    return []


def _result_lines(text: str) -> Iterator[str]:
    """Split results into sentences. The colon of `After step 2:` does not join the lines below to it."""
    lines = [
        line.rstrip().removesuffix(":") if _STEP_PREFIX.fullmatch(line.strip()) else line
        for line in text.split("\n")
    ]
    return cells.sentences("\n".join(lines))


def _with_gherkin_kinds(steps: list[ScenarioStep]) -> Iterator[ScenarioStep]:
    """If the steps are Gherkin, let each one's keyword say what kind it is."""
    keywords = [_KEYWORD.fullmatch(each.text) for each in steps]
    first = keywords[0] if keywords else None
    if (
        not first
        or first[1].lower() not in ("given", "when")
        or not any(each and each[1].lower() == "then" for each in keywords)
    ):
        yield from steps
        return
    kind: Kind = "given"
    for step, keyword in zip(steps, keywords, strict=True):
        if keyword and step.kind == "action":
            kind = KEYWORDS.get(keyword[1].lower(), kind)
            step = replace(step, text=keyword[2], kind=kind)
        yield step
