"""Reads JUnit XML, as pytest, Vitest, Mocha, Node's runner, Maven and most others write it."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from xml.etree import ElementTree

from viber_gh.jobs.verify.results.model import DETAIL_LIMIT, Case, Status, headline
from viber_gh.jobs.verify.results.places import Places

SIZE_LIMIT = 200_000_000
_ASSERTION = re.compile(r"^(?:assert\b|Failed: |[\w.]*(?:Assert|ComparisonFail|Expectation)\w*\b)")
_ASSERTION_IN_A_TRACE = re.compile(r"^\s*(?:cause: )?AssertionError\b", re.MULTILINE)
_SETUP = re.compile(r'failed on (?:setup|teardown) with "(.*)"$', re.DOTALL)
_PYTEST_ERROR_LINE = re.compile(r"^E {3}(\S.*)$", re.MULTILINE)
_MOST_NESTED = 100


def read(file: Path, places: Places) -> list[Case]:
    """Read a report. A file that is missing, cut off or something else has no cases."""
    try:
        if file.stat().st_size > SIZE_LIMIT:
            return []
        root = ElementTree.parse(file).getroot()
    except (OSError, ElementTree.ParseError, ValueError, LookupError):
        return []
    if root.tag not in ("testsuites", "testsuite"):
        return []
    return [_case(element, suites, places) for element, suites in _test_cases(root, [])]


def _test_cases(
    element: ElementTree.Element, suites: Sequence[str]
) -> Iterator[tuple[ElementTree.Element, Sequence[str]]]:
    """Yield each test with the names of the suites around it."""
    for child in element:
        if child.tag == "testcase":
            yield child, suites
        elif child.tag == "testsuite" and len(suites) < _MOST_NESTED:
            yield from _test_cases(child, [*suites, child.get("name", "")])


def _case(element: ElementTree.Element, suites: Sequence[str], places: Places) -> Case:
    unit, name = _unit_and_name(element, suites, places)
    fault = next((each for each in element if each.tag in ("failure", "error")), None)
    if fault is None and not (unit or name):
        # pytest leaves this for the test in which something called `pytest.exit`.
        return Case("", "the test run", Status.FAILED, "It was stopped before its end.")
    if fault is None:
        skip = element.find("skipped")
        if skip is None:
            return Case(unit, name, Status.PASSED)
        label = "expected to fail: " if "xfail" in skip.get("type", "") else ""
        return Case(unit, name, Status.SKIPPED, headline(label + skip.get("message", "")).removesuffix(":"))
    text, kind = (fault.text or "").strip(), fault.get("type", "")
    message = fault.get("message") or text.partition("\n\n")[0]
    if in_setup := _SETUP.match(message):
        message = in_setup[1]
    if not name and (errors := _PYTEST_ERROR_LINE.findall(text)):
        message = errors[-1]
    if kind.endswith(("Error", "Exception")) and not message.startswith(kind):
        message = f"{kind}: {message}"
    is_python = unit.endswith(".py")
    is_assertion = _ASSERTION.match(message) or (not is_python and _ASSERTION_IN_A_TRACE.search(text))
    return Case(
        unit,
        name,
        Status.FAILED if name else Status.BROKEN,
        headline(message.partition("\n\n")[0] if not is_python else message.partition("\n")[0]),
        # Python ends with what was raised, and the others start with it.
        text[-DETAIL_LIMIT:] if is_python else text[:DETAIL_LIMIT],
        bool(name and is_assertion),
    )


def _unit_and_name(element: ElementTree.Element, suites: Sequence[str], places: Places) -> tuple[str, str]:
    owner, name = element.get("classname", ""), element.get("name", "")
    # A file that does not load is reported as a test with the file's name.
    if "." in name and (file := places.file(name)) and (owner in ("", "test") or places.file(owner) == file):
        return file, ""
    if not owner and (module := places.module(name)) and not module[1]:
        return module[0], ""
    if file := places.file(owner):
        return file, name
    if module := places.module(owner):
        return module[0], "::".join([*module[1], name])
    # Node's runner calls every class `test`, and nests its suites.
    owners = suites if owner == "test" else [owner]
    return places.file(element.get("file", "")) or "", " > ".join(filter(None, [*owners, name]))
