"""Writes the reports of `e2e run`: a JUnit file, and an HTML page that needs no other file."""

import base64
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from xml.etree import ElementTree

from viber_gh.jobs.e2e.results import ScenarioResult, tally
from viber_gh.system import files
from viber_gh.templating.render import render_uncached
from viber_gh.text import escape

PAGE_NAME = "report.html"
JUNIT_NAME = "junit.xml"
_EMBEDDED_LIMIT = 100_000_000
_ORDER = ("failed", "flaky", "unresolved", "passed", "manual")


def write(folder: Path, results: Sequence[ScenarioResult]) -> None:
    files.write_text(folder / PAGE_NAME, _page(results))
    files.write_bytes(folder / JUNIT_NAME, _junit(results))


def _page(results: Sequence[ScenarioResult]) -> str:
    room = _EMBEDDED_LIMIT

    def embedded(content: bytes | None) -> str:
        nonlocal room
        room -= len(content or b"")
        return base64.b64encode(content).decode() if content and room > 0 else ""

    ordered = sorted(results, key=lambda each: _ORDER.index(each.status))
    rows = [(each, embedded(each.screenshot), embedded(each.trace)) for each in ordered]
    return render_uncached("qa/report.html", rows=rows, summary=tally(each.status for each in results))


def _junit(results: Sequence[ScenarioResult]) -> bytes:
    def text(words: str) -> str:
        return escape.printable(words).replace("\ufffe", "").replace("\uffff", "")

    kinds = {"failed": "failure", "flaky": "failure", "unresolved": "error", "manual": "skipped"}
    counts = Counter(kinds.get(each.status) for each in results)
    root = ElementTree.Element("testsuites")
    suite = ElementTree.SubElement(root, "testsuite", tests=str(len(results)))
    for attribute, tag in (("failures", "failure"), ("errors", "error"), ("skipped", "skipped")):
        suite.set(attribute, str(counts[tag]))
    suite.set("name", "e2e")
    for result in results:
        scenario = result.scenario
        case = ElementTree.SubElement(
            suite,
            "testcase",
            classname=text(scenario.source),
            name=text(scenario.name),
            time=f"{result.seconds:.3f}",
        )
        if kind := kinds.get(result.status):
            message = text(result.failing_step or result.reason)
            ElementTree.SubElement(case, kind, type=result.status, message=message).text = text(result.reason)
    return bytes(ElementTree.tostring(root, encoding="utf-8", xml_declaration=True))
