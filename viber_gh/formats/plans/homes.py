"""The folders in which plans are kept, and the names of the plans in them."""

import re
from collections.abc import Iterable
from pathlib import Path

from viber_gh.config.conventions import Conventions
from viber_gh.formats.plans.checklists import folders
from viber_gh.formats.sources import Folder
from viber_gh.system import files

VIPER_PLANS = ".opencode/plans"
PLAIN_PLANS = ".ai_plans"
PLAIN_HOMES = (PLAIN_PLANS, ".complex_plans")
"""Complex Plan has used both, each with a folder or a single file for a plan."""


def _patterns(conventions: Conventions) -> list[tuple[str, str]]:
    return [
        (conventions.runs, "*/plan.md"),
        (VIPER_PLANS, "*/plan.md"),
        *((home, pattern) for home in PLAIN_HOMES for pattern in ("*.md", "*/plan.md")),
        ((files.SCRATCH / "pr-feedback").as_posix(), "*/plan.md"),
    ]


def is_plan(path: str, conventions: Conventions) -> bool:
    """Tell whether a path is that of a plan in one of our layouts. A checklist is not."""
    is_in_a_home = any(
        re.fullmatch(re.escape(f"{home}/{pattern}").replace(r"\*", "[^/]+"), path)
        for home, pattern in _patterns(conventions)
    )
    return is_in_a_home and not path.lower().endswith((".status.md", "/readme.md", "/rulings.md"))


def every_plan(root: Path, conventions: Conventions) -> list[str]:
    found = (file for home, pattern in _patterns(conventions) for file in sorted((root / home).glob(pattern)))
    paths = (file.relative_to(root).as_posix() for file in found if file.is_file())
    ours = [path for path in paths if is_plan(path, conventions)]
    return ours + checklists_in(root, folders.open_folders(Folder(root)))


def checklists_in(root: Path, found: Iterable[str]) -> list[str]:
    paths = (f"{folder}/{folders.TASKS}" for folder in found)
    return [path for path in paths if (root / path).is_file()]


def name_of(path: str) -> str:
    """Return a plan's name, which is its folder's, or its file's where plans share a folder."""
    file = Path(path)
    has_a_folder = file.name in ("plan.md", folders.TASKS) and file.parent.name
    is_among_others = file.parent.name in PLAIN_HOMES and file.name == folders.TASKS
    return file.parent.name if has_a_folder and not is_among_others else file.name.removesuffix(".md")


def scratch_of(path: str) -> Path:
    """Return the folder, which git ignores, for what is noted while a plan is carried out."""
    return files.SCRATCH / "work" / name_of(path)
