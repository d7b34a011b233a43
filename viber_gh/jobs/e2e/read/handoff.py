"""Reads viber's `qa.e2e.md`, whose entries have named fields."""

import re
from collections.abc import Iterator

from viber_gh.jobs.e2e.read.lines import id_and_title
from viber_gh.jobs.e2e.scenario import Account, Scenario, ScenarioStep, Suite, is_nothing
from viber_gh.text.outline import ITEM, Line, Section, labelled

_DISTINCTIVE_FIELDS = {"role", "route", "assert", "endpoint"}
_FIELDS = {*_DISTINCTIVE_FIELDS, "covers", "seed", "steps", "files", "auth", "request", "expect"}
_ACCOUNTS_LABEL = re.compile(r"(?i)(?:(?<!\W)\W++)?accounts[^\w:]*+:\W*+")
_ROLE_AND_LOGIN = re.compile(r"(?<![\w-])([\w-]++):?\s++\(?([^\s,;()]+)")
_PASSWORD = re.compile(r"(?i:password)\b[^;,]{0,200}?\b([A-Z][A-Z0-9_]{2,}+)\b")
_ANONYMOUS = re.compile(
    r"(?i)(?:an? )?(?:anonymous|guest|visitor|public|unauthenticated|(?:logged|signed)[ -]out)(?: \w+)?"
)
_LISTED = re.compile(r"(QA-\d+)\W*(.*)", re.IGNORECASE)
Fields = dict[str, list[Line]]


def is_handoff(source: str, sections: list[Section]) -> bool:
    """Tell whether a file has this format, by its name or by its fields."""
    entries = (each for each in sections if each.title.upper().startswith("QA-"))
    return source.lower().endswith("qa.e2e.md") or any(
        _DISTINCTIVE_FIELDS & _fields(each).keys() for each in entries
    )


def _accounts(header: str) -> Iterator[Account]:
    pieces = _PASSWORD.split(_ACCOUNTS_LABEL.sub(" ; ", header))
    for before, variable in zip(pieces[::2], pieces[1::2], strict=False):
        if named := _ROLE_AND_LOGIN.search(before.rpartition(";")[2]):
            yield Account(named[1].lower(), named[2], variable)


def read(source: str, sections: list[Section]) -> Suite:
    header = " ; ".join(line.text for each in sections if each.level <= 1 for line in each.lines)
    accounts = tuple(_accounts(header))
    manual = {
        listed[1].upper(): (line.number, listed[2] or "It is listed as not automatable.")
        for each in sections
        if each.title.lower() == "not automatable"
        for line in each.lines
        if (listed := _LISTED.search(line.text))
    }
    suite = Suite(source, keeps_automation=True)
    for section in (each for each in sections if each.title.upper().startswith("QA-")):
        (identifier, title), fields = id_and_title(section.title), _fields(section)
        suite.scenarios.append(
            Scenario(
                id=identifier,
                title=title,
                source=source,
                line=section.number,
                steps=tuple(_steps(fields)),
                covers=_text(fields, "covers"),
                manual=manual.pop(identifier, (0, ""))[1],
                route=_text(fields, "route").strip("`"),
                accounts=accounts,
            )
        )
    suite.scenarios += (
        Scenario(key, why, source, line, (), manual=why) for key, (line, why) in manual.items()
    )
    return suite


def _fields(section: Section) -> Fields:
    """Collect the lines under each field's label."""
    fields: Fields = {}
    current: list[Line] = []
    for line in section.lines:
        item = ITEM.fullmatch(line.text)
        text = item["text"] if item else line.text.strip()
        if (label := labelled(text)) and label[0] in _FIELDS and not (item and item["number"]):
            current = fields.setdefault(label[0], [])
            if label[1]:
                current.append(Line(line.number, label[1]))
        elif item or not current or line.code is not None:
            current.append(Line(line.number, text if line.code is None else line.code))
        else:
            current[-1] = Line(current[-1].number, f"{current[-1].text} {text}")
    return fields


def _given(fields: Fields, name: str) -> list[Line]:
    """Return a field's lines, without those that only say that there is nothing."""
    return [line for line in fields.get(name, ()) if not is_nothing(line.text)]


def _text(fields: Fields, name: str) -> str:
    return " ".join(line.text for line in _given(fields, name))


def _steps(fields: Fields) -> Iterator[ScenarioStep]:
    yield from (ScenarioStep(line.text, "given", line.number) for line in _given(fields, "seed"))
    authorisation = ""
    for line in (*_given(fields, "role"), *_given(fields, "auth")):
        if re.search(r"(?i)bearer|token|header|key\b", line.text):
            authorisation = f" with {line.text}"
        elif not _ANONYMOUS.fullmatch(line.text):
            yield ScenarioStep(f"Log in as {line.text}", "action", line.number)
    yield from (ScenarioStep(f"Go to {line.text}", "action", line.number) for line in _given(fields, "route"))
    yield from (ScenarioStep(line.text, "action", line.number) for line in _given(fields, "steps"))
    for line in _given(fields, "endpoint"):
        body = _text(fields, "request").strip("`") or None
        yield ScenarioStep(line.text.replace("`", "") + authorisation, "action", line.number, block=body)
    # "unknown" stays, so that an expectation that nobody has established is not passed over.
    for line in (*fields.get("assert", ()), *fields.get("expect", ())):
        yield ScenarioStep(line.text, "expectation", line.number)
