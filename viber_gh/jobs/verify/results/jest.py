"""Reads the JSON that Jest writes. Unlike JUnit XML, that needs no further package."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from viber_gh.jobs.verify.results.model import DETAIL_LIMIT, Case, Status, headline
from viber_gh.jobs.verify.results.places import Places
from viber_gh.text import escape

_STATUSES = {"passed": Status.PASSED, "failed": Status.FAILED}
_ASSERTION = re.compile(r"(?:Error: )?(?:expect[(.]|assert[(.])|AssertionError")
_TRACE = re.compile(r"^\s+(?:at |>? *\d+ \|)", re.MULTILINE)


def read(file: Path, places: Places) -> list[Case]:
    """Read a report. A file that is missing or cut off has no cases."""
    try:
        suites = json.loads(file.read_bytes())["testResults"]
        return [case for suite in suites for case in _cases(suite, places)]
    except (OSError, ValueError, KeyError, TypeError):
        return []


def _cases(suite: dict[str, Any], places: Places) -> Iterator[Case]:
    unit, tests = places.file(suite["name"]) or "", suite["assertionResults"]
    for test in tests:
        text = escape.uncoloured("\n".join(test.get("failureMessages") or ()))
        yield Case(
            unit,
            " > ".join([*test["ancestorTitles"], test["title"]]),
            _STATUSES.get(test["status"], Status.SKIPPED),
            headline(_TRACE.split(text)[0]),
            text[:DETAIL_LIMIT],
            bool(_ASSERTION.match(text)),
        )
    if suite["status"] == "failed" and not any(each["status"] == "failed" for each in tests):
        text = escape.uncoloured(suite["message"]).replace("● Test suite failed to run", "")
        yield Case(unit, "", Status.BROKEN, headline(_TRACE.split(text)[0]), text[:DETAIL_LIMIT])
