"""Reads viber's tasks, of either generation, and the criteria that they cover."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from viber_gh.config.conventions import TEST_FILE
from viber_gh.formats.plans import fields as task_fields
from viber_gh.formats.plans import progress, results, verification
from viber_gh.formats.plans.fields import Fields
from viber_gh.formats.plans.results import Command, Unreadable
from viber_gh.formats.plans.tasks import UNWRITTEN, Criterion, Layout, Plan, Role, Task
from viber_gh.text import markdown
from viber_gh.text.findings import Finding
from viber_gh.text.outline import Line, Section, items, labelled, section_lines

HEADING = re.compile(r"T(?:ask )?0*(\d{1,5})(?!\.\d)(?:\s*[-–—:.)]\s*|\s+|$)(.*)", re.IGNORECASE)
MARKERS = ("<!-- TASK -->", "<!-- /TASK -->")
_NUMBERED = re.compile(r"T(?:ask)? ?\d", re.IGNORECASE)
_OF_VIBER_1 = {"blocked-by", "seam"}
_TDD_ON = re.compile(r"\W*+(?:required|yes|true|mandatory|must|on|always)\b", re.IGNORECASE)
_TDD_OFF = re.compile(r"\W*+(?:$|(?:none|no|not|false|off|optional|skip|n/a)\b)", re.IGNORECASE)
_ROLES = {each.value: each for each in Role}
_BY_EYE = ("manual", "manually", "manual check", "by hand")
_LABELS = {"depends_on": "Depends-on", "done_when": "DoD", "tdd": "TDD"}
_CRITERIA = {"acceptance criteria": "AC", "requirements": "R"}
_CRITERION_ID = re.compile(r"(?<!\w)(AC|R|#)[ -]?0*(\d{1,5})\b", re.IGNORECASE)
# "R2 buckets are used" starts with no id.
_OWN_ID = re.compile(r"\**(AC|R(?=[ -]?\d+ ?[*:.)–—-]))[ -]?0*(\d{1,5})\b[*\s:.)–—-]*(.*)", re.IGNORECASE)
_CONTRACT = re.compile(r"\bC0*(\d{1,5})\b", re.IGNORECASE)
_WAVE = re.compile(r"\W*wave (\d{1,5})\W(.*)", re.IGNORECASE)
_TO_CHANGE = re.compile(r"\W*(?:modify|delete)[\s*:–—-]++`?([^\s`*?]+)(?:`|\s+[-–—(]|$)", re.IGNORECASE)
_MOST_NAMED = 1_000


def read(sections: Sequence[Section], path: str, title: str) -> Plan:
    headed = [(each, match) for each in sections if (match := HEADING.fullmatch(each.title))]
    waves = {
        name: int(wave[1])
        for line in section_lines(sections, "order")
        if (wave := _WAVE.match(line.text))
        for name in _task_ids(wave[2])
    }
    tasks: list[Task] = []
    flaws: list[Finding] = []
    spellings: set[str] = set()
    for section, heading in headed:
        fields, name = task_fields.read(section), f"T{heading[1]}"
        spellings |= fields.spellings
        task = _task(name, heading[2], section.number, fields, waves.get(name))
        try:
            task = _with_checks(task, fields)
        except Unreadable as fault:
            message = f"{name}'s Verification {fault}."
            flaws.append(Finding(path, task.line_of("verification"), "error", message, fault.remedy))
        tasks.append(task)
        flaws += _misread_values(task, fields, path)
        flaws += unread_fields(name, fields, path)
    return Plan(
        path=path,
        layout=Layout.VIBER_1 if waves or spellings & _OF_VIBER_1 else Layout.VIBER_0,
        title=title,
        tasks=tuple(tasks),
        unread=tuple(_unread(sections, headed[0][0].level)),
        contracts=tuple(f"C{match[1]}" for each in sections if (match := _CONTRACT.match(each.title))),
        files_to_change=tuple(
            (item.number, entry[1])
            for item in items(section_lines(sections, "file map"))
            if (entry := _TO_CHANGE.match(item.text))
        ),
        flaws=tuple(flaws),
    )


def has_fields(section: Section) -> bool:
    return len(task_fields.read(section).spellings & task_fields.CORE) > 1


def _unread(sections: Sequence[Section], level: int) -> Iterator[Task]:
    """Yield what is headed or filled in like a task, and was not read as one."""
    is_under_tasks = False
    for section in sections:
        if section.level < level:
            is_under_tasks = section.name == "tasks"
        is_in_place = is_under_tasks or section.level == level
        if HEADING.fullmatch(section.title):
            if len(repeated := list(_repeated_fields(section))) > 1:
                yield Task(id="", title=f"the fields at line {repeated[0]}", line=repeated[0])
        elif is_in_place and (has_fields(section) or _NUMBERED.match(section.title)):
            yield Task(id="", title=f"`{section.title}`", line=section.number)


def _repeated_fields(section: Section) -> Iterator[int]:
    """Yield the lines of the main fields that come again, as they do where a task has lost its heading."""
    margin, seen = min((line.indent for line in section.lines if line.text), default=0), set()
    for line in section.lines:
        label = labelled(line.text.lstrip(" -*+"))
        if label and line.indent == margin and label[0] in task_fields.CORE:
            if label[0] in seen:
                yield line.number
            seen.add(label[0])


def _with_checks(task: Task, fields: Fields) -> Task:
    if task.verification.startswith(UNWRITTEN):
        return task
    written = set(fields.parts("verification"))
    commands: list[Command] = []
    for line in fields.lines.get("verification", ()):
        name, value = labelled(line.text) or ("", "")
        if line.code:
            commands.append(verification.script(line.code))
        elif name in verification.EXPECTED:
            commands = verification.with_result(commands, value)
        elif name in _BY_EYE:
            task = replace(task, is_checked_by_eye=True)
        elif line.text in written:
            commands += verification.read(line.text)
    commands = verification.with_result(commands, fields.text("expected"))
    for command in commands:
        results.require_plain_search(command)
    return replace(task, checks=tuple(commands))


def _misread_values(task: Task, fields: Fields, path: str) -> Iterator[Finding]:
    if (needs := fields.text("depends_on")) and not task.depends_on:
        message = f"{task.id} depends on `{needs}`, which is no task id."
        yield Finding(path, task.line_of("depends_on"), "error", message, "Write it like T1, T2.")
    if not (task.needs_red_check or _TDD_OFF.match(tdd := fields.text("tdd"))):
        message = f"{task.id} has `TDD: {tdd}`, which is not read."
        yield Finding(path, task.line_of("tdd"), "error", message, "Write `required` or `none`.")
    if (role := fields.text("bugfix")) and not task.role:
        message = f"{task.id} has `Bugfix: {role}`, which is not read."
        yield Finding(path, task.line_of("bugfix"), "warning", message, "Write `reproduce` or `fix`.")


def unread_fields(name: str, fields: Fields, path: str) -> Iterator[Finding]:
    for each in fields.unread:
        label = _LABELS.get(each.meant, each.meant.capitalize())
        if each.is_repeat:
            message, remedy = f"{name} has a second {label}, which is not read.", "Join it with the first."
        else:
            message = f"`{each.written}` looks like the {label} of {name}, and is not read."
            remedy = f"Write `- {label}: …` in line with the task's other fields, or reword it."
        yield Finding(path, each.line, "error" if each.drops_a_check else "warning", message, remedy)


def _task(name: str, title: str, line: int, fields: Fields, wave: int | None) -> Task:
    clauses = (
        markdown.edit_prose(part, lambda prose: prose.replace(";", "\n"))
        for part in fields.parts("done_when")
    )
    return Task(
        id=name,
        title=title,
        delivers=fields.text("delivers"),
        verification=fields.text("verification"),
        done_when=tuple(each.strip() for part in clauses for each in part.split("\n") if each.strip()),
        covers=criteria_in(fields.text("covers")),
        files=files_in(fields),
        repro=_reproducing_tests(fields),
        role=_ROLES.get(fields.text("bugfix").strip("`.").lower()),
        model=fields.text("model").strip("`").lower(),
        depends_on=_task_ids(fields.text("depends_on")),
        addresses=fields.text("addresses") or None,
        uses=tuple(f"C{number}" for number in _CONTRACT.findall(fields.text("uses"))),
        needs_red_check=bool(_TDD_ON.match(fields.text("tdd"))),
        wave=wave,
        line=line,
        field_lines={key: lines[0].number for key, lines in fields.lines.items()},
    )


def _task_ids(text: str) -> tuple[str, ...]:
    named = re.sub(r"#?(\d+)", r"T\1", text) if re.fullmatch(r"[\d\s,#]+", text) else text
    return tuple(dict.fromkeys(islice(progress.ids_in(named), _MOST_NAMED)))


def files_in(fields: Fields, name: str = "files") -> tuple[str, ...]:
    return tuple(dict.fromkeys(path for part in fields.parts(name) for path in paths_in(part)))


def _reproducing_tests(fields: Fields) -> tuple[str, ...]:
    """Find the tests that reproduce the task's bug. viber 1.0 names none, and writes `TDD: none (repro)`."""
    if named := files_in(fields, "repro"):
        return tuple(dict.fromkeys(path.partition("::")[0] for path in named))
    is_marked = any("(repro)" in line.text.lower() for line in fields.lines.get("tdd", ()))
    return tuple(filter(TEST_FILE.search, files_in(fields))) if is_marked else ()


def paths_in(text: str) -> list[str]:
    """Read a list of paths, without the `+` or `-` by which viber 1.0 marks a new or a deleted file."""
    parts = re.split(r"[,;]", re.sub(r"\s\([^()]*+\)", "", text).replace("\\", "/"))
    return [path for part in parts if (path := part.strip(" `").lstrip("+-").strip(" `").removeprefix("./"))]


def criteria_in(text: str) -> tuple[str, ...]:
    found = (f"{'R' if kind in 'rR' else 'AC'}{number}" for kind, number in _CRITERION_ID.findall(text))
    return tuple(dict.fromkeys(found))


def criteria(sections: Sequence[Section], path: str) -> tuple[Criterion, ...]:
    """Read the acceptance criteria. The id of each is the one it names, else its number, else its place."""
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
