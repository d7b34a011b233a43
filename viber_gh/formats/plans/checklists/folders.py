"""Where spec-kit, OpenSpec and Kiro keep their folders, and which of them is being worked on."""

import json
import posixpath
import re
from contextlib import suppress

from viber_gh.errors import BadInput
from viber_gh.formats.plans.tasks import Layout
from viber_gh.formats.sources import Source, text_of

TASKS = "tasks.md"
OPENSPEC_CHANGES = "openspec/changes"
OPENSPEC_ARCHIVE = f"{OPENSPEC_CHANGES}/archive"
SPEC_OF = {Layout.OPENSPEC: "proposal.md", Layout.KIRO: "requirements.md", Layout.SPEC_KIT: "spec.md"}
"""The file that says what the change is for."""
_SPEC_KIT_HOMES = ("specs", ".specify/specs")
_HOMES = (*_SPEC_KIT_HOMES, OPENSPEC_CHANGES, ".kiro/specs")
_ARCHIVES = (OPENSPEC_ARCHIVE, ".kiro/specs/_archived", ".kiro/specs/archive", ".kiro/specs/archived")
_CURRENT_FEATURE = ".specify/feature.json"
_FEATURE_NUMBER = re.compile(r"(?:\d{8}-\d{6}|\d{3,})-")


def layout_of(source: Source, folder: str) -> Layout | None:
    """Tell which tool a folder belongs to, by its place or else by the files in it."""
    if re.search(r"(?:^|/)openspec/changes/(?:archive/)?[^/]+$", folder):
        return Layout.OPENSPEC
    if re.search(r"(?:^|/)\.kiro/specs/.", folder):
        return Layout.KIRO
    names, is_in_specs = source.names(folder), posixpath.dirname(folder) in _SPEC_KIT_HOMES
    if TASKS not in names:
        # Many projects have a folder `specs`, so without tasks it takes spec-kit's own folder to tell.
        return Layout.SPEC_KIT if is_in_specs and "spec.md" in names and source.names(".specify") else None
    if is_in_specs and "spec.md" in names:
        return Layout.SPEC_KIT
    by_its_spec = (layout for layout, name in SPEC_OF.items() if name in names)
    return next(by_its_spec, Layout.SPEC_KIT if is_in_specs else None)


def is_open(folder: str) -> bool:
    """Tell whether the folder lies where one of the tools keeps those that are not archived."""
    return posixpath.dirname(folder) in _HOMES and folder not in _ARCHIVES


def open_folders(source: Source) -> list[str]:
    return [folder for folder in _below(source, _HOMES) if is_open(folder)]


def archived_folders(source: Source) -> list[str]:
    return _below(source, _ARCHIVES)


def _below(source: Source, homes: tuple[str, ...]) -> list[str]:
    folders = (f"{home}/{name}" for home in homes for name in sorted(source.names(home)))
    wanted = {TASKS, *SPEC_OF.values()}
    return [each for each in folders if wanted.intersection(source.names(each)) and layout_of(source, each)]


def of_branch(source: Source, branch: str | None) -> str | None:
    """Find the open folder that has the branch's name or, as spec-kit also allows, its number."""
    if not branch:
        return None
    name, folders = branch.rpartition("/")[2], open_folders(source)
    fitting = [each for each in folders if posixpath.basename(each) == name]
    # Elsewhere a number at the start of a branch is that of an issue.
    if not fitting and (number := _FEATURE_NUMBER.match(name)) and source.names(".specify"):
        starts = tuple(f"{home}/{number[0]}" for home in _SPEC_KIT_HOMES)
        fitting = [each for each in folders if each.startswith(starts)]
    return fitting[0] if len(fitting) == 1 else None


def current_feature(source: Source) -> str | None:
    """Find the open folder that spec-kit has noted as the current one."""
    with suppress(BadInput, ValueError, LookupError, TypeError, AttributeError, RecursionError):
        noted = json.loads(text_of(source, _CURRENT_FEATURE) or "")["feature_directory"]
        # It may be an absolute path, from another machine.
        path = "/" + noted.replace("\\", "/").rstrip("/")
        return next((each for each in open_folders(source) if path.endswith(f"/{each}")), None)
    return None
