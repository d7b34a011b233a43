"""Makes a new run's folder: its name, its pages to complete, and its attachments."""

import filecmp
import os
import re
import shutil
from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from pathlib import Path
from tempfile import mkdtemp
from urllib.parse import quote

from viber_gh.config.conventions import Conventions
from viber_gh.errors import BadInput
from viber_gh.formats.plans import progress
from viber_gh.formats.plans.header import header_of
from viber_gh.formats.plans.tasks import UNWRITTEN, Task
from viber_gh.formats.runs.run import STAMP
from viber_gh.formats.trees import WorkingTree
from viber_gh.jobs.spec.chosen import open_folders
from viber_gh.jobs.spec.new_branch import Branch
from viber_gh.jobs.spec.seed import Seed
from viber_gh.system import files
from viber_gh.system.encoding import decode, encode, lossy
from viber_gh.templating.render import render_uncached
from viber_gh.text import escape
from viber_gh.text.markdown import appended

_ATTACHMENT_LIMIT = 100_000_000


def existing_run(tree: WorkingTree, conventions: Conventions, seed: Seed) -> str | None:
    """Find the open run of the same issue or, where either has no issue, of the same name."""
    for folder in reversed(open_folders(tree, conventions)):
        pages = tree.contents([f"{folder}/spec.md", f"{folder}/plan.md"]).values()
        texts = (lossy(page).replace("\r", "") for page in pages)
        issue = next(filter(None, (header_of(text).get("issue") for text in texts)), "").lower()
        if issue and seed.issue_url:
            if issue in (seed.issue_url.lower(), seed.issue_number):
                return folder
        elif folder.rpartition("/")[2].partition("_")[2] == seed.slug:
            return folder
    return None


def free_folder(root: Path, conventions: Conventions, seed: Seed) -> str:
    moment = datetime.now()
    homes = (conventions.runs, conventions.archive)
    while any(os.path.lexists(root / home / f"{moment:{STAMP}}_{seed.slug}") for home in homes):
        moment += timedelta(seconds=1)
    return f"{conventions.runs}/{moment:{STAMP}}_{seed.slug}"


def attachments(named: Sequence[Path], start: Path, folder: Path) -> dict[str, Path]:
    """Give the files, whose paths begin at `start`, their names in the run. Skip those that it has."""
    found: dict[str, Path] = {}
    taken = {each.name.lower(): each for each in (folder / "attachments").glob("*")}
    for typed in named:
        file = start / typed
        if not file.is_file():
            raise BadInput(f"There is no file {typed}.", "Give a file after each --attach.")
        if file.stat().st_size > _ATTACHMENT_LIMIT:
            raise BadInput(f"{typed} is larger than the 100 MB that GitHub takes.", "Link to it instead.")
        # viber allows only these characters, and tells no names apart by their case.
        stem = re.sub(r"[^\w.-]+", "-", file.stem, flags=re.ASCII).strip("_.-") or "file"
        suffix = re.sub(r"[^\w.]", "", file.suffix, flags=re.ASCII)
        name, number = f"{stem}{suffix}", 1
        while (other := taken.get(name.lower())) and not filecmp.cmp(other, file, shallow=False):
            number += 1
            name = f"{stem}-{number}{suffix}"
        if not other:
            found[name] = taken[name.lower()] = file
    return found


def pages(
    seed: Seed, branch: Branch | None, attached: Sequence[str], verify: str, *, has_an_app: bool
) -> dict[str, str]:
    """Render the run's files. The verification never comes from the issue, since `plan run` runs it."""
    report, criteria = seed.triage, seed.criteria or [f"{UNWRITTEN}: what must hold when this is done"]
    shown = [file for file in report.shown if escape.one_line(file.path) == file.path] if report else []
    # The command is not redacted, since it is run as it is written here.
    command = " ".join(verify.split())
    verification = f"{command} -> passes" if verify else f"{UNWRITTEN}: a command -> its result"
    task = Task(
        id="T1",
        title=escape.line(seed.title),
        covers=tuple(f"AC{number}" for number, _ in enumerate(criteria, 1)),
        delivers=f"{UNWRITTEN}: what this task leaves behind",
        verification=verification,
        done_when=("every covered criterion holds",),
    )
    values = {"seed": seed, "title": task.title, "criteria": criteria, "shown": shown, "todo": UNWRITTEN}
    texts = {
        "spec.md": render_uncached("specs/spec.md", **values) + _listed(attached, "## Attachments"),
        "plan.md": render_uncached("specs/plan.md", **values, branch=branch, tasks=[task]),
        "qa.e2e.md": render_uncached("specs/qa.e2e.md", **values),
        "status.md": progress.dump(progress.Progress(), 1),
    }
    if not has_an_app:
        del texts["qa.e2e.md"]
    return {name: escape.with_whole_links(text) for name, text in texts.items()}


def _listed(names: Sequence[str], heading: str) -> str:
    links = "".join(f"- [{escape.line(name)}](attachments/{quote(name)})\n" for name in names)
    return f"\n{heading}\n\n{links}" if names else ""


def create(root: Path, folder: str, texts: Mapping[str, str], attached: Mapping[str, Path]) -> None:
    """Make the run's folder, whole or not at all."""
    destination = files.inside(root, root / folder)
    files.hide_scratch_from_git(root)
    aside = Path(mkdtemp(dir=root / files.SCRATCH))
    try:
        for name, text in texts.items():
            files.write_text(aside / "run" / name, text)
        _copy(attached, aside / "run")
        destination.parent.mkdir(parents=True, exist_ok=True)
        (aside / "run").rename(destination)
    finally:
        shutil.rmtree(aside)


def attach(root: Path, folder: str, attached: Mapping[str, Path]) -> None:
    """Add files to a run that exists, and list them in its spec."""
    run = files.inside(root, root / folder)
    spec = files.inside(run, run / "spec.md")
    _copy(attached, run)
    if attached and spec.exists():
        text = decode(spec.read_bytes())
        last_heading = text.rpartition("\n## ")[2].partition("\n")[0].strip().lower()
        addition = _listed(list(attached), "" if last_heading == "attachments" else "## Attachments")
        files.write_bytes(spec, encode(appended(text, addition.lstrip("\n"))))


def _copy(attached: Mapping[str, Path], run: Path) -> None:
    for name, file in attached.items():
        files.write_bytes(files.inside(run, run / "attachments" / name), file.read_bytes())
