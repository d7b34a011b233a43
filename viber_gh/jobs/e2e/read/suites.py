"""Finds the scenario files, and reads each in its own format."""

import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from urllib.parse import unquote

from viber_gh.errors import BadInput
from viber_gh.jobs.e2e.read import calls, documents, exports, features
from viber_gh.jobs.e2e.read.cases import PastALimit
from viber_gh.jobs.e2e.scenario import (
    BINDINGS_ENDING,
    NO_STEPS,
    PassedOver,
    Scenario,
    ScenarioStep,
    Suite,
    is_nothing,
)
from viber_gh.system import files
from viber_gh.text import outline
from viber_gh.text.slugs import slug

_SIZE_LIMIT = 1_000_000
_SCENARIO_LIMIT = 2_000
_ENDINGS = (".md", ".feature", ".spec")
_SKIPPED_FOLDERS = {"node_modules", "__pycache__"}
_BASE_LABELS = ("base", "base url", "url", "environment")
_URL = re.compile(r"https?://[^\s`<>()\]\"']+(?<![.,;])")


def find(root: Path, start: Path, named: Sequence[Path]) -> list[Suite]:
    """Read the files and folders that are named relative to `start`, whether or not they hold scenarios."""
    suites: dict[str, Suite] = {}
    for typed in named:
        path = start / typed
        if not path.exists():
            raise BadInput(f"There is no file {typed}.", "Give a scenario file, or a folder that holds some.")
        if not path.is_dir():
            found = [read(path, root, name=typed)]
        else:
            found = [_read_found(file, root, typed / file.relative_to(path)) for file in _files_in(path)]
        suites |= {each.source: each for each in found}
    return list(suites.values())


def _files_in(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if name not in _SKIPPED_FOLDERS and name[0] != ".")
        # A run's `qa.md` tells people what its `qa.e2e.md` tells us.
        skipped = ("readme.md", "qa.md") if "qa.e2e.md" in names else ("readme.md",)
        for name in sorted(each for each in names if not each.endswith(BINDINGS_ENDING)):
            # Excel keeps a lock file, whose name starts with `~$`, beside an open workbook.
            is_export = name.lower().endswith(exports.ENDINGS) and not name.startswith((".", "~$"))
            if is_export or (name.lower().endswith(_ENDINGS) and name.lower() not in skipped):
                yield Path(parent, name)


def _read_found(path: Path, root: Path, name: Path) -> Suite:
    """Read a file in a folder. A table or a page there may be test data, so a fault in it stops nothing."""
    if not path.name.lower().endswith(exports.ENDINGS):
        return read(path, root, name=name)
    try:
        return read(path, root, name=name)
    except (BadInput, OSError) as error:
        source = files.relative(path, root)
        return Suite(source, passed_over=[PassedOver(1, "", str(error))], error=str(error))


def read(path: Path, root: Path, *, name: Path | None = None, follows_links: bool = True) -> Suite:
    """Read one file, and give each scenario an id of its own. Errors call the file `name`."""

    @cache
    def linked(link: str) -> list[Scenario]:
        target = path.parent / unquote(link.partition("#")[0]).replace("\0", "")
        if follows_links and os.path.isfile(target) and files.is_inside(root, target):  # noqa: PTH113
            return read(target, root, follows_links=False).scenarios
        return []

    source = files.relative(path, root)
    try:
        suite = _read_by_ending(path, source, name or path, linked)
    except PastALimit as error:
        raise BadInput(f"{name or path}:{error}", "Split it.") from error
    if len(suite.scenarios) > _SCENARIO_LIMIT:
        raise BadInput(f"{source} has more than {_SCENARIO_LIMIT:,} scenarios.", "Split it.")
    if not suite.scenarios and not suite.passed_over:
        suite.passed_over.append(PassedOver(1, "", "This file holds no scenario."))
    suite.passed_over.sort(key=lambda each: each.line)
    suite.scenarios, suite.as_plan = list(_finished(suite.scenarios)), list(_finished(suite.as_plan))
    return suite


def _read_by_ending(path: Path, source: str, name: Path, linked: calls.Linked) -> Suite:
    if source.lower().endswith((".xls", ".ods", ".numbers")):
        raise BadInput(f"{name} is a kind of workbook that is not read.", "Save it as .xlsx or CSV.")
    if source.lower().endswith(exports.ENDINGS):
        return calls.suite(source, exports.read(path, name), linked)
    text = files.read_text(path, limit=_SIZE_LIMIT, name=name) or ""
    if source.lower().endswith((".feature", ".feature.md")):
        return features.read(source, text)
    found = outline.sections(text)
    suite = documents.read(source, text, found, linked)
    _read_header(suite, found)
    return suite


def _finished(scenarios: Sequence[Scenario]) -> Iterator[Scenario]:
    """Give each scenario an id of its own and a title, and each of its steps a number."""
    uses: Counter[str] = Counter()
    for scenario in scenarios:
        base = scenario.id or slug(scenario.title) or "scenario"
        uses[base] += 1
        if uses[base] > 1 and base.startswith("QA-"):
            raise BadInput(
                f"{scenario.source}:{scenario.line}: {base} is used twice.", "Give each scenario its own id."
            )
        identifier = base if uses[base] == 1 else f"{base}~{uses[base]}"
        steps = scenario.steps if scenario.manual == NO_STEPS else tuple(_numbered(scenario.steps))
        yield replace(scenario, id=identifier, title=scenario.title or identifier, steps=steps)


def _numbered(steps: Sequence[ScenarioStep]) -> Iterator[ScenarioStep]:
    """Number the actions, unless the reader has, and give what follows an action the same number."""
    counted_kind = None
    if not any(each.number for each in steps):
        kinds = {each.kind for each in steps}
        counted_kind = next((each for each in ("action", "expectation", "given") if each in kinds), None)
    number = None
    for step in steps:
        number = (number or 0) + 1 if step.kind == counted_kind else step.number or number
        yield step if step.number == number else replace(step, number=number)


def _read_header(suite: Suite, found: list[outline.Section]) -> None:
    """Take the app's address and launch command from the lines above the first scenario."""
    first = min((each.line for each in suite.scenarios), default=0)
    is_vibers = any(each.id.startswith("QA-") for each in suite.scenarios)
    for line in (line for section in found for line in section.lines if line.number < first):
        item = outline.ITEM.fullmatch(line.text)
        name, value = outline.labelled(item["text"] if item else line.text) or ("", "")
        if name == "launch" and not is_nothing(value):
            suite.launch = quoted[1] if (quoted := re.match(r"`([^`]+)`", value)) else value
        elif (name in _BASE_LABELS or (name and is_vibers)) and (url := _URL.match(value.lstrip("`<"))):
            suite.base_url = suite.base_url or url[0]
