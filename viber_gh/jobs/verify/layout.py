"""Tells tests and their supporting files from the code that they test."""

import posixpath
import re
from collections.abc import Collection, Iterable
from pathlib import PurePosixPath

_TEST_NAME = re.compile(
    r"test_.*\.(?:py|rb|sh|lua)|tests?\.(?:py|rs|[cm]?[jt]sx?)|.*[._-](?:test|spec|test-d)\.\w+|.*Tests?\.\w+"
)
_SUPPORT_NAME = re.compile(
    r"conftest\.py|pytest\.ini|.*\.snap|\.rspec|\.mocharc\S*|phpunit\.xml\S*|setupTests\.\w+"
    r"|(?:jest|vitest|playwright)\.(?:config|setup|workspace)\.\w+"
)
_ONLY_FOR_TESTS = {"__tests__", "__snapshots__", "__mocks__", "__fixtures__", "testdata"}
# A project's own code can be in a folder of such a name too, as django/test is.
_OFTEN_FOR_TESTS = {"test", "tests", "testing", "spec", "specs", "e2e", "fixtures"}
_SETTINGS = re.compile(
    r"(?:tox|pytest)\.ini|setup\.(?:cfg|py)|pyproject\.toml|package\.json|Cargo\.toml|go\.(?:mod|work)|Makefile"
    r"|noxfile\.py|vite\.config\.\w+|tsconfig.*\.json|pom\.xml|build\.gradle\S*"
)
_PROSE = (".md", ".rst", ".adoc", ".mdx")


class Layout:
    """The test files of a repository. `also` names those that a run or a plan shows to be tests."""

    def __init__(self, paths: Iterable[str], also: Collection[str] = ()) -> None:
        known = list(paths)
        self._also = set(also)
        named = (path for path in known if has_a_tests_name(path) or path in self._also)
        self._holding_tests = {str(folder) for path in named for folder in PurePosixPath(path).parents}
        self._crates = {posixpath.dirname(path) for path in known if path.endswith("Cargo.toml")}

    def is_for_tests(self, path: str) -> bool:
        if path in self._also or has_a_tests_name(path) or _SUPPORT_NAME.fullmatch(posixpath.basename(path)):
            return True
        return any(map(self._is_a_test_folder, PurePosixPath(path).parents[:-1]))

    def _is_a_test_folder(self, folder: PurePosixPath) -> bool:
        if folder.name in _ONLY_FOR_TESTS:
            return True
        parent = posixpath.dirname(str(folder))
        is_in_its_usual_place = folder.name in ("test", "tests") and (not parent or parent in self._crates)
        return is_in_its_usual_place or (
            folder.name in _OFTEN_FOR_TESTS and str(folder) in self._holding_tests
        )


def has_a_tests_name(path: str) -> bool:
    return bool(_TEST_NAME.fullmatch(posixpath.basename(path))) and not is_prose(path)


def is_a_setting(path: str) -> bool:
    """Tell whether a file can decide which tests run."""
    name = posixpath.basename(path)
    return bool(_SETTINGS.fullmatch(name) or _SUPPORT_NAME.fullmatch(name)) and not name.endswith(".snap")


def is_prose(path: str) -> bool:
    return path.endswith(_PROSE)
