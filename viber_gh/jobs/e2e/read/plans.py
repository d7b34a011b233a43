"""Reads test plans in Markdown: lists of steps and results, step tables such as `qa.md`, and Gauge."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from viber_gh.jobs.e2e.read import columns
from viber_gh.jobs.e2e.read.lines import id_and_title, numbered_parts, parts_of
from viber_gh.jobs.e2e.scenario import GAUGE_ENDINGS, Kind, Scenario, ScenarioStep, Suite, is_nothing
from viber_gh.text.outline import ITEM, Line, Section, cells, labelled

_PARTS: dict[Kind, re.Pattern[str]] = {
    "action": re.compile(
        r"(?:test |repro\w* )?(?:steps?|actions?|procedure|instructions?)(?: to \w+| description)?|when"
    ),
    "expectation": re.compile(
        r"expect\w*(?: (?:results?|outcomes?|behaviou?r|output))?(?:\(s\))?"
        r"|assert\w*|then|results?|post-? ?conditions?"
    ),
    "given": re.compile(r"pre-? ?(?:conditions?|requisites?)|given|set ?up"),
}
_TITLE_COLUMN = re.compile(r"title|name|scenario|test(?: case)?(?: name| title)?|summary")
_SHARED = re.compile(r"(?i)background|before each.*")
_CRITERION = re.compile(r"(?:#|AC|R)\d+\b")
_ARROW = re.compile(r"\s+(?:→|->|=>|⇒)\s+|(?<=[.;,])\s+(?i:expect(?:ed)?(?: result)?):\s+")
_AFTER_STEP = re.compile(
    r"(?i)(?:after|at|in|on|following) step (\d{1,3})\b[,:]?\s*"
    r"|\s*\((?:after |in )?step (\d{1,3})\)|^(?=step (\d{1,3}) )"
)


def _kind_of(name: str) -> Kind | None:
    return next((kind for kind, words in _PARTS.items() if words.fullmatch(name.lower().strip("*_: "))), None)


@dataclass
class _Case:
    """One heading's lines, while they are being read."""

    section: Section
    source: str
    steps: list[ScenarioStep] = field(default_factory=list)
    rows: list[Scenario] = field(default_factory=list)
    """From a table that has a whole scenario in each row."""
    covers: str = ""
    manual: str = ""
    is_labelled: bool = False
    part: Kind | None = None
    columns: list[str] | None = None
    indent: int = 0
    last_line: int = 0
    last_number: int = 0

    @property
    def is_vibers(self) -> bool:
        """Whether viber wrote it, in which case its labels may be in any language."""
        return self.section.title.upper().startswith("QA-")

    def take(self, line: Line, *, any_list: bool) -> None:
        """Read one line. With `any_list`, a list needs no label to count as steps."""
        item, row = ITEM.fullmatch(line.text), cells(line.text)
        text = item["text"] if item else line.text.strip()
        if row is None:
            self.columns = None
        if line.code is not None:
            if self.steps:
                self.steps[-1] = replace(self.steps[-1], block=line.code)
        elif row is not None:
            self._row(row, line.number)
        elif (label := labelled(text)) and self._label(*label, line.number, is_nested=bool(item and item[1])):
            pass
        elif item and (self.part or (any_list and not self.is_vibers)):
            self._item(item, line.number)
        elif self.steps and self.last_line == line.number - 1 and not label:
            self.steps[-1] = replace(self.steps[-1], text=f"{self.steps[-1].text} {text}")
            self.last_line = line.number
        elif self.part and text.strip("-_* "):
            self._add(text, self.part, line.number)

    def _label(self, name: str, value: str, number: int, *, is_nested: bool) -> bool:
        """Read a line such as `Steps:` or `Covers: AC1`, and tell whether its label is known."""
        kind = _kind_of(name)
        if name in ("covers", "requirement", "requirements") or (self.is_vibers and _CRITERION.match(value)):
            self.covers = value
        elif name in ("automation", "type", "automatable") and re.match(r"(?i)manual|no\b", value):
            self.manual = "It is marked as manual."
        elif kind or (self.is_vibers and not self.steps and name not in ("note", "notes", "priority")):
            self.is_labelled |= kind in ("action", "expectation")
            # `- expect:` under a step leaves the list of steps open.
            if not (value and kind == "expectation" and (is_nested or self.part == "action")):
                self.part = kind or "given"
            for part in parts_of(value):
                self._add(part, kind or "given", number)
        elif re.fullmatch(r"notes?|priority|status|file|seed|tags?|actual.*|comments?|description", name):
            if not is_nested:
                self.part = None
        else:
            return False
        return True

    def _item(self, item: re.Match[str], number: int) -> None:
        kind: Kind = self.part or ("action" if item["number"] else "given")
        is_nested = bool(self.steps) and len(item[1]) > self.indent
        if is_nested and kind == "action" and not item["number"]:
            # Under "Enter:" these are the fields. Elsewhere they may be steps or results.
            lead = next((each.text for each in reversed(self.steps) if each.text.endswith(":")), "")
            if self.steps[-1].text == lead and (pair := labelled(item["text"])):
                self._add_table_row(pair)
                return
            kind = "given"
        if not is_nested:
            self.indent = len(item[1])
        action, *results = _ARROW.split(item["text"], maxsplit=1) if kind == "action" else [item["text"]]
        self._add(action, kind, number, is_nested=is_nested)
        for result in results:
            self._add(result, "expectation", number)

    def _add(self, text: str, kind: Kind, number: int, *, is_nested: bool = False) -> None:
        if is_nothing(text):
            return
        step = ScenarioStep(text, kind, number)
        if kind == "action":
            if not is_nested or not self.last_number:
                self.last_number += 1
            step = replace(step, number=self.last_number)
        self.steps.append(step)
        self.last_line = number

    def _add_table_row(self, row: tuple[str, ...]) -> None:
        self.steps[-1] = replace(self.steps[-1], table=(*self.steps[-1].table, row))

    def _row(self, row: list[str], number: int) -> None:
        if not row:
            return
        if self.columns is None:
            self.columns = [name.lower().strip("*_: ") for name in row]
            if self.is_vibers and "action" not in map(_kind_of, row) and len(row) in (2, 3):
                self.columns = ["#", "step", "expected"][-len(row) :]
            if "action" in map(_kind_of, self.columns):
                self.is_labelled = True
                return
        kinds = list(map(_kind_of, self.columns))
        if "action" not in kinds:
            if self.steps:
                self._add_table_row(tuple(row))
            return
        named = dict(zip(self.columns, row, strict=False))
        title = next((cell for name, cell in named.items() if _TITLE_COLUMN.fullmatch(name)), "")
        if title:
            self.last_number = 0
        steps = [
            step
            for kind in ("given", "action", "expectation")
            for column, cell in zip(kinds, row, strict=False)
            if column == kind
            for step in self._steps_in(cell, kind, number)
        ]
        data = next((cell for name, cell in named.items() if columns.role_of(name) == "data"), "")
        if not is_nothing(data) and (first := next((each for each in steps if each.number), None)):
            steps[steps.index(first)] = replace(first, data="\n".join(parts_of(data)))
        if title:
            identifier = named.get("id", "")
            self.rows.append(
                Scenario(identifier, title, self.source, number, tuple(steps), named.get("covers", ""))
            )
        elif self.rows:
            self.rows[-1] = replace(self.rows[-1], steps=(*self.rows[-1].steps, *steps))
        else:
            self.steps += steps

    def _steps_in(self, cell: str, kind: Kind, line: int) -> Iterator[ScenarioStep]:
        before = self.last_number
        for place, part in numbered_parts(cell):
            if is_nothing(part) or part.isdecimal():
                continue
            if kind == "action" and place:
                self.last_number = before + place
                yield ScenarioStep(part, kind, line, number=self.last_number)
            else:
                yield ScenarioStep(part, kind, line)


def read(source: str, sections: list[Section]) -> Suite:
    cases, with_any_list = _cases(source, sections, any_list=False), _cases(source, sections, any_list=True)
    is_labelled = any(each.is_labelled for each in cases)
    # A numbered list under the heading needs no label if the results below it have one.
    cases = [
        lenient if strict.is_labelled or not is_labelled else strict
        for strict, lenient in zip(cases, with_any_list, strict=True)
    ]
    is_gauge = source.lower().endswith(GAUGE_ENDINGS) and not is_labelled
    shared = [
        each
        for each in with_any_list
        if _SHARED.fullmatch(each.section.title) or (is_gauge and each.section.level <= 1)
    ]
    before = [replace(step, number=None) for each in shared for step in each.steps]
    suite = Suite(source)
    for case in cases:
        suite.scenarios += case.rows
        is_shared = any(case.section is each.section for each in shared)
        if (case.is_vibers or (case.steps and (case.is_labelled or not is_labelled))) and not is_shared:
            identifier, title = id_and_title(case.section.title)
            steps = (*before, *_in_their_places(case.steps))
            suite.scenarios.append(
                Scenario(identifier, title, source, case.section.number, steps, case.covers, case.manual)
            )
    return suite


def _cases(source: str, sections: list[Section], *, any_list: bool) -> list[_Case]:
    cases: list[_Case] = []
    part_level = 0
    for section in sections:
        if cases and (kind := _kind_of(section.title)) and section.level > cases[-1].section.level:
            cases[-1].part, cases[-1].is_labelled = kind, cases[-1].is_labelled or kind != "given"
            part_level = section.level
        # A heading under "Expected results" only groups them.
        elif not part_level or section.level <= part_level:
            cases.append(_Case(section, source))
            part_level = 0
        is_list_open = any_list
        for line in section.lines:
            # Gauge's tear-down steps tidy the browser, and each test gets a fresh one.
            if re.fullmatch(r"_{3,}", line.text) and source.lower().endswith(GAUGE_ENDINGS):
                break
            case = cases[-1]
            case.take(line, any_list=is_list_open)
            if case.is_labelled and case.steps and case.part is None and not ITEM.fullmatch(line.text):
                is_list_open = False
    return cases


def _in_their_places(steps: list[ScenarioStep]) -> Iterator[ScenarioStep]:
    """Move each result that says "after step 2" to that step."""
    action_lines = sorted({each.line for each in steps if each.kind == "action"})
    moved: dict[int, list[ScenarioStep]] = {}
    kept = []
    for step in steps:
        match = _AFTER_STEP.search(step.text) if step.kind == "expectation" else None
        place = int(match[1] or match[2] or match[3]) if match else -1
        stripped = replace(step, text=_AFTER_STEP.sub("", step.text, 1))
        if 1 <= place < len(action_lines):
            moved.setdefault(action_lines[place], []).append(stripped)
        else:
            kept.append(stripped if place == len(action_lines) else step)
    for step in kept:
        yield from moved.pop(step.line, ())
        yield step
