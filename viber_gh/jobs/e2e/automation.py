"""Updates the `## Automation` section of a `qa.e2e.md`, which names each scenario's test."""

import re
from collections.abc import Sequence
from pathlib import Path

from viber_gh.jobs.e2e.results import ScenarioResult
from viber_gh.system import encoding, files
from viber_gh.text import escape, markdown

_ENTRY = re.compile(r"\s*[-*+]\s+(QA-\d+)\s*:", re.IGNORECASE)


def _line(result: ScenarioResult) -> str | None:
    """Word a scenario's line. viber knows `file` and `blocked`, and takes no line as work still to do."""
    if result.status in ("passed", "flaky") and result.file:
        return f"- {result.scenario.id}: file {result.file}"
    if result.status == "failed":
        step = escape.one_line(result.failing_step or result.reason)[:200]
        return f"- {result.scenario.id}: blocked - {result.file} fails at: {step}"
    return None


def _names_another_test(state: str, root: Path) -> bool:
    """Tell whether a line names a test that a person or viber wrote."""
    kind, _, name = state.strip().partition(" ")
    path = root / name.strip("` ")
    return (
        kind == "file"
        and files.is_inside(root, path)
        and path.is_file()
        and b"viber-gh:e2e" not in path.read_bytes()
    )


def update(path: Path, results: Sequence[ScenarioResult], root: Path) -> None:
    """Rewrite the lines of these scenarios, and leave every other byte of the file as it is."""
    original = encoding.decode(path.read_bytes())
    ending = encoding.line_ending(original)
    lines = markdown.LINE.findall(original)
    headings = markdown.headings(markdown.normalise(encoding.without_mark(original)))
    ours = next((each for each in headings if each.text.lower() == "automation"), None)
    new = {each.scenario.id: _line(each) for each in results}
    if not ours and not any(new.values()):
        return
    start = ours.lines.stop if ours else len(lines)
    end = next((each.lines.start for each in headings if each.lines.start >= start), len(lines))
    section = []
    known = set(new)
    for line in lines[start:end]:
        if not (entry := _ENTRY.match(line)) or entry[1].upper() not in known:
            section.append(line)
        elif _names_another_test(line[entry.end() :], root):
            section.append(line)
            new.pop(entry[1].upper(), None)
        elif text := new.pop(entry[1].upper(), None):
            section.append(text + ending)
    place = max((n + 1 for n, line in enumerate(section) if line.strip()), default=0)
    before = "".join([*lines[:start], *section[:place]])
    added = "".join(text + ending for text in new.values() if text)
    if added and not before.endswith(("\n", "\r")):
        before += ending
    heading = "" if ours else f"{ending}## Automation{ending}"
    if (updated := before + heading + added + "".join([*section[place:], *lines[end:]])) != original:
        files.write_bytes(path, encoding.encode(updated))
