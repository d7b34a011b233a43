"""Where the scenarios, the app and the tests are: by the flags, the scenario's file or the config."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from viber_gh.config.conventions import Conventions
from viber_gh.config.schema import E2eConfig
from viber_gh.errors import BadInput
from viber_gh.jobs.e2e.read import suites
from viber_gh.jobs.e2e.scenario import Suite
from viber_gh.jobs.e2e.steps import phrases
from viber_gh.jobs.e2e.steps.phrases import Phrase
from viber_gh.system import files

Language = Literal["python", "ts"]
SCRATCH = files.SCRATCH / "e2e"


@dataclass(frozen=True)
class App:
    base_url: str
    launch: str


@dataclass(frozen=True)
class Project:
    root: Path
    config: E2eConfig
    suites: Sequence[Suite]
    phrases: Sequence[Phrase]
    out: Path
    language: Language
    base_url: str
    """From a flag, which overrides every file's own."""

    def app_of(self, suite: Suite) -> App:
        base = self.base_url or suite.base_url or self.config.base_url
        if not base:
            raise BadInput(
                f"{suite.source} does not say where the app is.", "Add --base-url, or set e2e.base-url."
            )
        if not re.fullmatch(
            r"https?://[^\s/]+(?:/\S*)?", base := base if "://" in base else f"http://{base}"
        ):
            raise BadInput(f"{base} is not an address.", "Write it like http://localhost:8000.")
        # Without the slash, a relative address would replace the last folder.
        is_folder = not re.search(r"://[^/]+/.*(?:\.\w+$|[?#])", base)
        return App(f"{base.rstrip('/')}/" if is_folder else base, suite.launch or self.config.launch)

    def shown(self, path: Path) -> str:
        return files.relative(path, self.root)


def load(
    root: Path,
    config: E2eConfig,
    named: Sequence[Path],
    *,
    out: Path | None,
    language: Language | None,
    base_url: str,
) -> Project:
    found = suites.find(root, named)
    if not found:
        where = ", ".join(files.relative(each) for each in named)
        raise BadInput(f"There is no scenario in {where}.", "Write one there, as docs/e2e.md shows.")
    folder = files.inside(root, root / config.tests) if out is None else out.absolute()
    if not (language := language or config.lang):
        has_only_ts = any(folder.glob("*.spec.ts")) and not any(folder.glob("test_*.py"))
        language = "ts" if has_only_ts else "python"
    known = phrases.load(files.inside(root, root / config.phrases), config.phrases)
    return Project(root, config, found, known, folder, language, base_url)


def usual_sources(
    root: Path, config: E2eConfig, conventions: Conventions, run: Path | None, *, every: bool
) -> list[Path]:
    """The current run's scenarios, else the project's. With `every`, those of the project and of all runs."""
    own = [root / config.scenarios] if (root / config.scenarios).exists() else []
    if every:
        return own + sorted(
            path
            for home in (conventions.archive, conventions.runs)
            for path in (root / home).glob("*/qa.e2e.md")
        )
    open_runs = sorted(
        path.parent for name in ("qa.e2e.md", "qa.md") for path in (root / conventions.runs).glob(f"*/{name}")
    )
    for folder in [run] if run else open_runs[-1:]:
        if found := [folder / name for name in ("qa.e2e.md", "qa.md") if (folder / name).exists()]:
            return found[:1]
    if not own:
        raise BadInput(
            f"There is no open run with scenarios, and no folder {config.scenarios}/.",
            "Name a scenario file.",
        )
    return own
