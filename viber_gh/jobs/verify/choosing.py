"""Chooses the base to compare with, and the command that runs the project's tests."""

import posixpath
import re
import shlex
import shutil
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from viber_gh.config import loading
from viber_gh.errors import BadInput
from viber_gh.formats import runners
from viber_gh.formats.sources import Committed, text_of
from viber_gh.git.checkout import Checkout
from viber_gh.git.command import answer
from viber_gh.git.snapshot import CommitTree
from viber_gh.jobs.verify.layout import has_a_tests_name
from viber_gh.system import files

_USUAL_DEFAULTS = ("HEAD", "main", "master")
_SCRIPTS = (".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts", ".vue", ".svelte")
# The files that mark a project's folder, by the endings of its sources.
_MANIFESTS = {
    (".py",): ("pyproject.toml", "setup.py", "setup.cfg", "pytest.ini", "tox.ini"),
    _SCRIPTS: ("package.json",),
    (".go",): ("go.mod",),
    (".rs",): ("Cargo.toml",),
}


def head_named(checkout: Checkout, revision: str | None) -> CommitTree:
    """Open the commit to examine. If the clone lacks it, say how to get a pull request's."""
    number = re.fullmatch(r"(?:#|\S+/pull/)?(\d{1,6})", revision or "")
    # A few digits could also be the start of some commit's hash.
    is_there = checkout.commit_of(f"refs/heads/{revision}" if number else revision or "HEAD")
    if revision and not is_there:
        remotes = [each.name for each in checkout.remotes]
        remote = next((each for each in ("upstream", "origin") if each in remotes), "REMOTE")
        raise BadInput(
            f"This clone has no branch or commit `{revision}`.",
            f"For a pull request, read its code, then run: git fetch {remote} "
            f"pull/{number[1] if number else 'NUMBER'}/head && viber-gh verify FETCH_HEAD",
        )
    return CommitTree.of(checkout.root, revision)


def fork_point(checkout: Checkout, head: str, named: str | None, bases: Sequence[str] = ()) -> str:
    """Find where `head` left the named base, or else the nearest of the default branch and `bases`."""
    if named:
        tips = [tip] if (tip := checkout.commit_of(named)) else _copies(checkout, [named])
        tips = tips or [CommitTree.of(checkout.root, named).commit]
    else:
        own = checkout.branch if head == checkout.head else None
        tips = _copies(checkout, [*_USUAL_DEFAULTS, *bases], but_not=own)
    forks = {fork for tip in tips if (fork := answer(checkout.root, "merge-base", tip, head))}
    if not forks:
        lacking = f"history in common with {named}" if named else "default branch to compare with"
        raise BadInput(
            f"This clone has no {lacking}.",
            "Name the base with --base. In a shallow clone, first run: git fetch --unshallow",
        )
    return min(
        sorted(forks), key=lambda fork: int(answer(checkout.root, "rev-list", "--count", f"{fork}..{head}"))
    )


def _copies(checkout: Checkout, branches: Sequence[str], but_not: str | None = None) -> list[str]:
    """List the commits of the branches, here and on each remote, since any copy may be stale."""
    refs = [f"refs/remotes/{remote.name}/{name}" for remote in checkout.remotes for name in branches]
    refs += (f"refs/heads/{name}" for name in branches if name != but_not)
    return answer(checkout.root, "for-each-ref", "--format=%(objectname)", *refs).split()


def configured_command(tree: CommitTree) -> str:
    """Return the test command that a commit's config names, if it names one."""
    for path in (each.as_posix() for each in files.CONFIG_PATHS if each.as_posix() in tree.files):
        with suppress(BadInput):
            return loading.parse(text_of(Committed(tree), path) or "", path).test_command
    return ""


def detected_command(tree: CommitTree, paths: Sequence[str]) -> str:
    """Work the command out from the files: that of each project that has one of the paths."""
    commands = (
        list(_commands(tree, paths)) or list(_commands(tree, list(filter(has_a_tests_name, tree.files))))[:1]
    )
    if not commands:
        raise BadInput(
            "No test command is configured, and no project of pytest, npm, Go or Cargo was found.",
            "Give one with --test, or as plans.test in the config.",
        )
    parts, here = [], ""
    for folder, command in commands:
        if folder != here:
            way = posixpath.relpath(folder or ".", here or ".")
            # Without a leading dot, `cd` would search CDPATH.
            parts.append(f"cd {shlex.quote(way if way.split('/')[0] == '..' else f'./{way}')}")
        parts.append(command)
        here = folder
    return " && ".join(parts)


def _commands(tree: CommitTree, paths: Sequence[str]) -> Iterator[tuple[str, str]]:
    for endings, manifests in _MANIFESTS.items():
        folders = {posixpath.dirname(path) for path in paths if path.endswith(endings)}
        found = (_project_around(tree, folder, manifests) for folder in sorted(folders))
        yield from dict.fromkeys(filter(None, found))


def _project_around(tree: CommitTree, folder: str, manifests: Sequence[str]) -> tuple[str, str] | None:
    """Return the folder and the command of the outermost project with tests, or in Go of the innermost."""
    around = ["", *(each.as_posix() for each in reversed([Path(folder), *Path(folder).parents][:-1]))]
    homes = [each for each in around if any(posixpath.join(each, name) in tree.files for name in manifests)]
    if "go.mod" in manifests:
        return (homes[-1], "go test ./...") if homes else None
    if "Cargo.toml" in manifests:
        return (homes[0], "cargo test --workspace") if homes else None
    if "package.json" in manifests:
        commands = ((home, _of_package(tree, home)) for home in reversed(homes))
        return next((each for each in commands if each[1]), None)
    if not any(path.endswith(".py") and has_a_tests_name(path) for path in tree.files):
        return None
    home = homes[0] if homes else ""
    own = (
        f"{name}/bin/python"
        for name in (".venv", "venv")
        if (tree.directory / home / name / "bin/pytest").exists()
    )
    python = next(own, None if shutil.which("pytest") else "python3")
    return home, f"{python} -m pytest" if python else "pytest"


def _of_package(tree: CommitTree, folder: str) -> str:
    manifest = tree.texts([path := posixpath.join(folder, "package.json")]).get(path, "")
    script = runners.package_script("test", lambda _: manifest)
    if script and "no test specified" not in script:
        return "npm test"
    if '"vitest"' in manifest:
        return "vitest run"
    return "jest" if '"jest"' in manifest else ""
