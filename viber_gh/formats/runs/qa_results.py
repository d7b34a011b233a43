"""Reads what a run's own files say of its QA scenarios. Nothing is run."""

import re
from collections import defaultdict
from dataclasses import dataclass

from viber_gh.formats.plans.read_tasks import criteria_in
from viber_gh.formats.sources import Source, text_of
from viber_gh.text import outline

_ID = re.compile(r"\W*(QA-\d+)\W*(.*)", re.IGNORECASE)
# qa.md is translated, so `Covers:` is known only by the id that follows it.
_COVERS = re.compile(r"(?:(?:AC|R|#)[ -]?\d+\b(?:[\s,;/&]|and)*)+", re.IGNORECASE)
_TICKED = re.compile(r"\s*[-*+]\s+\[[xX]\]")


@dataclass(frozen=True)
class QaResult:
    """A scenario, the criteria that it covers, and its result in words."""

    id: str
    covers: tuple[str, ...]
    result: str


def read_results(source: Source, folder: str) -> list[QaResult]:
    covers: dict[str, tuple[str, ...]] = {}
    states: dict[str, dict[str, str]] = defaultdict(dict)
    for file in ("qa.e2e.md", "qa.md"):
        for section in outline.sections(text_of(source, f"{folder}/{file}") or ""):
            if heading := _ID.fullmatch(section.title):
                name = heading[1].upper()
                covers[name] = covers.get(name) or _covered(section)
                if section.lines and _TICKED.match(section.lines[0].text):
                    states[name]["by hand"] = "ticked as done by hand"
            elif section.name in ("automation", "not automatable"):
                for listed in filter(None, (_ID.fullmatch(line.text) for line in section.lines)):
                    states[listed[1].upper()][section.name] = _state(source, section.name, listed[2])
    return [
        QaResult(name, ids, ", ".join(states[name].values()) or "no result") for name, ids in covers.items()
    ]


def _covered(section: outline.Section) -> tuple[str, ...]:
    labels = (outline.labelled(line.text.lstrip(" -*+")) for line in section.lines)
    return next((criteria_in(ids[0]) for label in labels if label and (ids := _COVERS.match(label[1]))), ())


def _state(source: Source, section: str, text: str) -> str:
    if section != "automation":
        return "not automatable"
    word, _, rest = text.partition(" ")
    if word.lower() == "file":
        folder, _, name = (path := rest.strip(" `")).rpartition("/")
        is_there = ".." not in path and not path.startswith("/") and name in source.names(folder)
        return f"passed when its test was written ({path}{'' if is_there else ', which is not there now'})"
    return f"failed ({rest.strip(' -')})" if word.lower() == "blocked" else text
