"""The folders in which plans are kept, and the names of the plans in them."""

import re
from pathlib import Path

from viber_gh.config.conventions import Conventions
from viber_gh.system import files

VIPER_PLANS = ".opencode/plans"
PLAIN_PLANS = ".ai_plans"


def _patterns(conventions: Conventions) -> list[tuple[str, str]]:
    return [
        (conventions.runs, "*/plan.md"),
        (VIPER_PLANS, "*/plan.md"),
        (PLAIN_PLANS, "*.md"),
        ((files.SCRATCH / "pr-feedback").as_posix(), "*/plan.md"),
    ]


def is_plan(path: str, conventions: Conventions) -> bool:
    is_in_a_home = any(
        re.fullmatch(re.escape(f"{home}/{pattern}").replace(r"\*", "[^/]+"), path)
        for home, pattern in _patterns(conventions)
    )
    return is_in_a_home and not path.lower().endswith((".status.md", "/readme.md"))


def every_plan(root: Path, conventions: Conventions) -> list[str]:
    found = (file for home, pattern in _patterns(conventions) for file in sorted((root / home).glob(pattern)))
    paths = (file.relative_to(root).as_posix() for file in found if file.is_file())
    return [path for path in paths if is_plan(path, conventions)]


def name_of(path: str) -> str:
    """Return a plan's name, which is its folder's, or its file's where plans share a folder."""
    file = Path(path)
    return file.parent.name if file.name == "plan.md" and file.parent.name else file.name.removesuffix(".md")
