"""Reads viber's tasks, of either generation, and the criteria that they cover."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from viber_gh import markdown
from viber_gh.findings import Finding
from viber_gh.outline import ITEM, Line, Section, items, labelled, section_lines
from viber_gh.plans import progress
from viber_gh.plans.tasks import Criterion, Layout, Plan, Task

HEADING = re.compile(r"T(?:ask )?0*(\d{1,5})(?!\.\d)(?:\s*[-–—:.)]\s*|\s+|$)(.*)", re.IGNORECASE)
_NUMBERED = re.compile(r"T(?:ask)? ?\d", re.IGNORECASE)
_FIELDS = {
    "delivers": "delivers",
    "verification": "verification",
    "verify": "verification",
    "dod": "done_when",
    "covers": "covers",
    "files": "files",
    "file": "files",
    "depends-on": "depends_on",
    "blocked-by": "depends_on",
    "addresses": "addresses",
    "uses": "uses",
    "tdd": "tdd",
}
_OF_VIBER_1 = {"blocked-by", "seam"}
_CORE_FIELDS = {"delivers", "verification", "verify", "dod", "covers", "files"}
_NOTHING = re.compile(r"\W*+(?:none|nothing|n/a)?\W*+", re.IGNORECASE)
_CRITERIA = {"acceptance criteria": "AC", "requirements": "R"}
_CRITERION_ID = re.compile(r"(?<!\w)(AC|R|#)[ -]?0*(\d{1,5})\b", re.IGNORECASE)
# "R2 buckets are used" starts with no id.
_OWN_ID = re.compile(r"\**(AC|R(?=[ -]?\d+ ?[*:.)–—-]))[ -]?0*(\d{1,5})\b[*\s:.)–—-]*(.*)", re.IGNORECASE)
_CONTRACT = re.compile(r"\bC0*(\d{1,5})\b", re.IGNORECASE)
_WAVE = re.compile(r"\W*wave (\d{1,5})\W(.*)", re.IGNORECASE)
_MOST_NAMED = 1_000
Fields = dict[str, list[Line]]


def read(sections: Sequence[Section], path: str, title: str) -> Plan:
    headed = [(each, match) for each in sections if (match := HEADING.fullmatch(each.title))]
    waves = {
        name: int(wave[1])
        for line in section_lines(sections, "order")
        if (wave := _WAVE.match(line.text))
        for name in _task_ids(wave[2])
    }
    tasks, flaws = [], []
    spellings: set[str] = set()
    for section, heading in headed:
        written, name = _fields(section), f"T{heading[1]}"
        spellings |= written.keys()
        fields = {_FIELDS[key]: lines for key, lines in written.items() if key in _FIELDS}
        tasks.append(_task(name, heading[2], section.number, fields, waves.get(name)))
        if (needs := _text(fields, "depends_on")) and not tasks[-1].depends_on:
            message = f"{name} depends on `{needs}`, which is no task id."
            flaws.append(
                Finding(path, tasks[-1].line_of("depends_on"), "error", message, "Write it like T1, T2.")
            )
    return Plan(
        path=path,
        layout=Layout.VIBER_1 if waves or spellings & _OF_VIBER_1 else Layout.VIBER_0,
        title=title,
        tasks=tuple(tasks),
        unread=tuple(_unread(sections, headed[0][0].level)),
        contracts=tuple(f"C{match[1]}" for each in sections if (match := _CONTRACT.match(each.title))),
        flaws=tuple(flaws),
    )


def has_fields(section: Section) -> bool:
    return len(_fields(section).keys() & _CORE_FIELDS) > 1


def _unread(sections: Sequence[Section], level: int) -> Iterator[Task]:
    """What is headed or filled in like a task, and was not read as one."""
    is_under_tasks = False
    for section in sections:
        is_under_tasks = section.name == "tasks" if section.level < level else is_under_tasks
        if HEADING.fullmatch(section.title):
            margin = min((line.indent for line in section.lines if line.text), default=0)
            labels = (
                (line, labelled(line.text.lstrip(" -*+"))) for line in section.lines if line.indent == margin
            )
            seen, repeated = set(), []
            for line, name in (
                (line, label[0]) for line, label in labels if label and label[0] in _CORE_FIELDS
            ):
                repeated += [line] if name in seen else []
                seen.add(name)
            if len(repeated) > 1:
                yield Task(id="", title=f"the fields at line {repeated[0].number}", line=repeated[0].number)
        elif (is_under_tasks or section.level == level) and (
            has_fields(section) or _NUMBERED.match(section.title)
        ):
            yield Task(id="", title=f"`{section.title}`", line=section.number)


def _fields(section: Section) -> Fields:
    """A field is its line and the bullets below. The first of a name wins: notes may quote anything."""
    fields: Fields = {}
    current: list[Line] = []
    margin, previous = None, 0
    for line in section.lines:
        item = ITEM.fullmatch(line.text)
        text = item["text"] if item else line.text.strip()
        label = labelled(text)
        margin = line.indent if margin is None and label else margin
        name = re.sub(r"[ _]", "-", label[0]) if label and line.indent <= (margin or 0) + 1 else ""
        takes_bullets = bool(current) and not current[0].text
        if label and name and (name in _FIELDS or not (item and takes_bullets)):
            current = [Line(line.number, label[1])]
            fields.setdefault(name, current)
        elif not current or (
            line.number > previous + 1 and not (takes_bullets and (item or not current[1:]))
        ):
            current = []
        else:
            current.append(
                Line(line.number, line.code or text) if item or line.code else current.pop().joined(text)
            )
        previous = line.number
    return fields


def _parts(fields: Fields, name: str) -> list[str]:
    return [line.text for line in fields.get(name, ()) if not _NOTHING.fullmatch(line.text)]


def _text(fields: Fields, name: str) -> str:
    return " ".join(_parts(fields, name))


def _task(name: str, title: str, line: int, fields: Fields, wave: int | None) -> Task:
    clauses = (
        markdown.edit_prose(part, lambda prose: prose.replace(";", "\n"))
        for part in _parts(fields, "done_when")
    )
    return Task(
        id=name,
        title=title,
        delivers=_text(fields, "delivers"),
        verification=_text(fields, "verification"),
        done_when=tuple(each.strip() for part in clauses for each in part.split("\n") if each.strip()),
        covers=criteria_in(_text(fields, "covers")),
        files=tuple(dict.fromkeys(path for part in _parts(fields, "files") for path in paths_in(part))),
        depends_on=_task_ids(_text(fields, "depends_on")),
        addresses=_text(fields, "addresses") or None,
        uses=tuple(f"C{number}" for number in _CONTRACT.findall(_text(fields, "uses"))),
        needs_red_check=bool(re.match(r"(?i)\W*(?:required|yes|true)", _text(fields, "tdd"))),
        wave=wave,
        line=line,
        field_lines={key: lines[0].number for key, lines in fields.items()},
    )


def _task_ids(text: str) -> tuple[str, ...]:
    named = re.sub(r"#?(\d+)", r"T\1", text) if re.fullmatch(r"[\d\s,#]+", text) else text
    return tuple(dict.fromkeys(islice(progress.ids_in(named), _MOST_NAMED)))


def files_of(section: Section) -> tuple[str, ...]:
    fields = _fields(section)
    return tuple(
        path for name in ("files", "file") for part in _parts(fields, name) for path in paths_in(part)
    )


def paths_in(text: str) -> list[str]:
    """In viber 1.0, `+` marks a new file and `-` a deleted one."""
    parts = re.split(r"[,;]", re.sub(r"\s\([^()]*+\)", "", text).replace("\\", "/"))
    return [path for part in parts if (path := part.strip(" `").lstrip("+-").strip(" `").removeprefix("./"))]


def criteria_in(text: str) -> tuple[str, ...]:
    found = (f"{'R' if kind in 'rR' else 'AC'}{number}" for kind, number in _CRITERION_ID.findall(text))
    return tuple(dict.fromkeys(found))


def criteria(sections: Sequence[Section], path: str) -> tuple[Criterion, ...]:
    """A criterion's id is the one that it names, else its number, else its place."""
    for heading, prefix in _CRITERIA.items():
        lines = [
            Line(line.number, f"- {line.text}") if _OWN_ID.fullmatch(line.text) else line
            for line in section_lines(sections, heading)
        ]
        if listed := items(lines):
            # Markdown counts on by itself, so people number every item 1.
            is_numbered = len({each.label for each in listed} - {None}) == len(listed)
            found = []
            for place, item in enumerate(listed, 1):
                own, name = _OWN_ID.fullmatch(item.text), f"{prefix}{item.label if is_numbered else place}"
                name, text = (f"{own[1].upper()}{own[2]}", own[3]) if own else (name, item.text)
                found.append(Criterion(name, text, path, item.number))
            return tuple(found)
    return ()
