"""Starts a run: its folder, its files to complete, and its branch."""

import filecmp
import os
import re
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path
from tempfile import mkdtemp
from urllib.parse import quote

from viber_gh.config.conventions import Conventions, Work
from viber_gh.errors import BadInput
from viber_gh.formats.plans import progress
from viber_gh.formats.plans.header import header_of, split
from viber_gh.formats.plans.read import SIZE_LIMIT
from viber_gh.formats.plans.tasks import UNWRITTEN, Task
from viber_gh.formats.runs.run import STAMP
from viber_gh.formats.sources import Folder, text_of
from viber_gh.jobs.spec.listing import open_folders
from viber_gh.jobs.spec.seed import Seed
from viber_gh.jobs.spec.trees import Working
from viber_gh.system import files
from viber_gh.system.encoding import decode, encode
from viber_gh.templating.render import render_uncached
from viber_gh.text import escape
from viber_gh.text.markdown import appended
from viber_gh.text.slugs import slug

_ATTACHMENT_LIMIT = 100_000_000
_USUAL_WORK = Work("", "{type}/{slug}", "", "")


@dataclass(frozen=True)
class Branch:
    name: str
    work: Work


def slug_of(seed: Seed) -> str:
    number = seed.issue_url.rpartition("/")[2]
    return slug(seed.title) or (f"issue-{number}" if number else "change")


def existing_run(tree: Working, conventions: Conventions, seed: Seed) -> str | None:
    """The open run of the same issue or, where either has no issue, of the same name."""
    for folder in reversed(open_folders(tree, conventions)):
        pages = tree.contents([f"{folder}/spec.md", f"{folder}/plan.md"]).values()
        texts = (page.decode("utf-8-sig", "replace").replace("\r", "") for page in pages)
        issue = next(filter(None, (header_of(text).get("issue") for text in texts)), "").lower()
        if issue and seed.issue_url:
            if issue in (seed.issue_url.lower(), seed.issue_url.rpartition("/")[2]):
                return folder
        elif folder.rpartition("/")[2].partition("_")[2] == slug_of(seed):
            return folder
    return None


def free_folder(root: Path, conventions: Conventions, seed: Seed) -> str:
    moment = datetime.now()
    homes = (conventions.runs, conventions.archive)
    while any(os.path.lexists(root / home / f"{moment:{STAMP}}_{slug_of(seed)}") for home in homes):
        moment += timedelta(seconds=1)
    return f"{conventions.runs}/{moment:{STAMP}}_{slug_of(seed)}"


def _work_for(offered: Mapping[str, Work], key: str, kind: str) -> Work:
    if not key and not offered:
        return _USUAL_WORK
    fitting = [name for name in offered if (name == key if key else len(offered) == 1 or kind in name)]
    if len(fitting) != 1:
        cause = f"There is no kind of branch `{key}`." if key else "The config has several kinds of branch."
        raise BadInput(
            cause, f"Choose with --work: {', '.join(offered)}." if offered else "Leave --work out."
        )
    return offered[fitting[0]]


def branch_for(conventions: Conventions, seed: Seed, named: str | None, issue_type: str) -> Branch:
    kind = "fix" if seed.is_fix else "feature"
    key = (named or conventions.work_by_issue_type.get(issue_type.lower(), "")).lower()
    work = _work_for({each.key: each for each in conventions.work}, key, kind)
    values = {"type": kind, "slug": slug_of(seed), "issue-number": seed.issue_url.rpartition("/")[2]}
    name = re.sub(r"\{([\w-]+)\}|\*", lambda hole: values.get(hole[1] or "slug", hole[0]), work.name)
    if unknown := re.search(r"\{[\w-]+\}", name):
        known = ", ".join(f"{{{each}}}" for each in values)
        raise BadInput(f"The branch pattern `{work.name}` has an unknown `{unknown[0]}`.", f"Use: {known}.")
    return Branch("/".join(filter(None, (part.strip("-_") for part in name.split("/")))), work)


def attachments(named: Sequence[Path], folder: Path) -> dict[str, Path]:
    """By their names in the run, less those that it has already."""
    found: dict[str, Path] = {}
    taken = {each.name.lower(): each for each in (folder / "attachments").glob("*")}
    for file in named:
        if not file.is_file():
            raise BadInput(f"There is no file {file}.", "Give a file after each --attach.")
        if file.stat().st_size > _ATTACHMENT_LIMIT:
            raise BadInput(f"{file} is larger than the 100 MB that GitHub takes.", "Link to it instead.")
        # viber allows only these characters, and tells no names apart by their case.
        stem = re.sub(r"[^\w.-]+", "-", file.stem, flags=re.ASCII).strip("_.-") or "file"
        suffix = re.sub(r"[^\w.]", "", file.suffix, flags=re.ASCII)
        name, number = f"{stem}{suffix}", 1
        while (other := taken.get(name.lower())) and not filecmp.cmp(other, file, shallow=False):
            name = f"{stem}-{(number := number + 1)}{suffix}"
        if not other:
            found[name] = taken[name.lower()] = file
    return found


def pages(seed: Seed, branch: Branch | None, attached: Sequence[str], verify: str) -> dict[str, str]:
    """The Verification is never taken from the issue, since `plan run` would run it."""
    report, criteria = seed.triage, seed.criteria or [f"{UNWRITTEN}: what must hold when this is done"]
    shown = [file for file in report.shown if escape.one_line(file.path) == file.path] if report else []
    task = Task(
        id="T1",
        title=escape.line(seed.title),
        covers=tuple(f"AC{number}" for number, _ in enumerate(criteria, 1)),
        files=tuple(
            path for file in shown[:1] for path in (file.path, *file.tests[:1]) if path.isprintable()
        ),
        delivers=f"{UNWRITTEN}: what this task leaves behind",
        # Not redacted, since it is run as it is written here.
        verification=f"{' '.join(verify.split())} -> passes"
        if verify
        else f"{UNWRITTEN}: a command -> its result",
        done_when=("every covered criterion holds",),
    )
    values = {"seed": seed, "title": task.title, "criteria": criteria, "shown": shown, "todo": UNWRITTEN}
    texts = {
        "spec.md": render_uncached("specs/spec.md", **values) + _listed(attached, "## Attachments"),
        "plan.md": render_uncached("specs/plan.md", **values, branch=branch, tasks=[task]),
        "qa.e2e.md": render_uncached("specs/qa.e2e.md", **values),
        "status.md": progress.dump(progress.Progress(), 1),
    }
    return {name: escape.with_whole_links(text) for name, text in texts.items()}


def _listed(names: Sequence[str], heading: str) -> str:
    links = "".join(f"- [{escape.line(name)}](attachments/{quote(name)})\n" for name in names)
    return f"\n{heading}\n\n{links}" if names else ""


def create(root: Path, folder: str, texts: Mapping[str, str], attached: Mapping[str, Path]) -> None:
    """Whole or not at all."""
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
    run = files.inside(root, root / folder)
    spec = files.inside(run, run / "spec.md")
    _copy(attached, run)
    if attached and spec.exists():
        text = decode(spec.read_bytes())
        last_heading = text.rpartition("\n## ")[2].partition("\n")[0].strip().lower()
        addition = _listed(list(attached), "" if last_heading == "attachments" else "## Attachments")
        files.write_bytes(spec, encode(appended(text, addition.lstrip("\n"))))


def branch_of(root: Path, folder: str) -> str:
    return header_of(text_of(Folder(root, limit=SIZE_LIMIT), f"{folder}/plan.md") or "").get("branch", "")


def name_branch(root: Path, folder: str, branch: Branch) -> None:
    """In a plan that names none, so that commands on the branch find the run."""
    plan = files.inside(root, root / folder / "plan.md")
    if not plan.exists() or branch_of(root, folder):
        return
    whole = decode(plan.read_bytes())
    text, end = whole.removeprefix("\ufeff"), "\r\n" if "\r\n" in whole else "\n"
    lines = f"branch: {branch.name}{end}" + f"work: {branch.work.key}{end}" * bool(branch.work.key)
    if split(text.replace("\r", ""))[0]:
        named = re.sub(r"---[ \t]*\r?\n", lambda opening: opening[0] + lines, text, count=1)
    else:
        named = f"---{end}{lines}---{end}{end}{text}"
    files.write_bytes(plan, encode(whole.removesuffix(text) + named))


def _copy(attached: Mapping[str, Path], run: Path) -> None:
    for name, file in attached.items():
        files.write_bytes(files.inside(run, run / "attachments" / name), file.read_bytes())
