"""Finds the scenario files, and reads each in its own format."""

import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from viber_gh.errors import BadInput
from viber_gh.jobs.e2e.read import features, handoff, plans
from viber_gh.jobs.e2e.scenario import Suite, is_nothing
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
    """Read the files and folders that are named relative to `start`. A named file must hold a scenario."""
    suites = {}
    for typed in named:
        path = start / typed
        if not path.exists():
            raise BadInput(f"There is no file {typed}.", "Give a scenario file, or a folder that holds some.")
        for file in _files_in(path) if path.is_dir() else [path]:
            suite = read(file, root, name=typed / file.relative_to(path))
            if suite.scenarios:
                suites[suite.source] = suite
            elif not path.is_dir():
                remedy = "Give each a heading, with `Steps:` and `Expected results:` lists under it."
                raise BadInput(f"{typed} holds no scenario.", remedy)
    return list(suites.values())


def _files_in(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if name not in _SKIPPED_FOLDERS and name[0] != ".")
        # A run's `qa.md` tells people what its `qa.e2e.md` tells us.
        skipped = ("readme.md", "qa.md") if "qa.e2e.md" in names else ("readme.md",)
        wanted = (name for name in names if name.lower().endswith(_ENDINGS) and name.lower() not in skipped)
        yield from (Path(parent, name) for name in sorted(wanted))


def read(path: Path, root: Path, *, name: Path | None = None) -> Suite:
    """Read one file, and give each scenario an id of its own. Errors call the file `name`."""
    source = files.relative(path, root)
    text = files.read_text(path, limit=_SIZE_LIMIT, name=name) or ""
    if source.lower().endswith((".feature", ".feature.md")):
        suite = features.read(source, text)
    else:
        found = outline.sections(text)
        suite = (handoff if handoff.is_handoff(source, found) else plans).read(source, found)
        _read_header(suite, found)
    if len(suite.scenarios) > _SCENARIO_LIMIT:
        raise BadInput(f"{source} has more than {_SCENARIO_LIMIT:,} scenarios.", "Split it.")
    uses: Counter[str] = Counter()
    for index, scenario in enumerate(suite.scenarios):
        base = scenario.id or slug(scenario.title) or "scenario"
        uses[base] += 1
        if uses[base] > 1 and base.startswith("QA-"):
            raise BadInput(
                f"{source}:{scenario.line}: {base} is used twice.", "Give each scenario its own id."
            )
        identifier = base if uses[base] == 1 else f"{base}~{uses[base]}"
        suite.scenarios[index] = replace(scenario, id=identifier, title=scenario.title or identifier)
    return suite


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
