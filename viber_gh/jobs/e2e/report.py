"""The files that `e2e run` leaves: JUnit, and a page that needs nothing beside it."""

import base64
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from xml.etree import ElementTree

from viber_gh.jobs.e2e.results import Result, tally
from viber_gh.system import files
from viber_gh.templating.render import render_uncached
from viber_gh.text import escape

_EMBEDDED_LIMIT = 100_000_000
_ORDER = ("failed", "flaky", "unresolved", "passed", "manual")


def write(folder: Path, results: Sequence[Result]) -> tuple[Path, Path]:
    files.write_text(page := folder / "report.html", _page(results))
    files.write_bytes(junit := folder / "junit.xml", _junit(results))
    return page, junit


def _page(results: Sequence[Result]) -> str:
    room = _EMBEDDED_LIMIT

    def embedded(content: bytes | None) -> str:
        nonlocal room
        room -= len(content or b"")
        return base64.b64encode(content).decode() if content and room > 0 else ""

    ordered = sorted(results, key=lambda each: _ORDER.index(each.status))
    rows = [(each, embedded(each.screenshot), embedded(each.trace)) for each in ordered]
    return render_uncached("qa/report.html", rows=rows, summary=tally(each.status for each in results))


def _junit(results: Sequence[Result]) -> bytes:
    def text(words: str) -> str:
        return escape.printable(words).replace("\ufffe", "").replace("\uffff", "")

    kinds = {"failed": "failure", "flaky": "failure", "unresolved": "error", "manual": "skipped"}
    counts = Counter(kinds.get(each.status) for each in results)
    totals = {
        "tests": len(results),
        "failures": counts["failure"],
        "errors": counts["error"],
        "skipped": counts["skipped"],
    }
    root = ElementTree.Element("testsuites")
    suite = ElementTree.SubElement(
        root, "testsuite", {key: str(count) for key, count in totals.items()}, name="e2e"
    )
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
