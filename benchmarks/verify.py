"""Measures `viber-gh verify` on a project's history: what it finds, what it wrongly reports, and its time.

    python -m benchmarks.verify CLONE COMMAND [--fixes 10] [--ordinary 10] [--no-spoiling]

COMMAND runs the project's tests in CLONE, whose dependencies must be installed. The clone is reset often.
Whether a commit has a proving test is decided without viber-gh, by git and the command's exit code.
"""

import argparse
import ast
import json
import os
import re
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from tests.standin.developer import COMMAND

TEST_FILE = re.compile(r"^tests?/|_test\.go$|\.(?:test|spec)\.[jt]s$")
SOURCE = re.compile(r"\.(?:py|go|[jt]s)$")
A_FIX = re.compile(r"\b(?:fix(?:e[sd])?|bug)\b", re.IGNORECASE)
DOES_NOT_LOAD = re.compile(r"ImportError|ModuleNotFoundError|build failed|is not a function|has no attribute")
IGNORE = """
function ignore() { return new Proxy(ignore, { get: (_, name) => (name === "then" ? undefined : ignore()) }) }
"""


class WithoutAssertions(ast.NodeTransformer):
    """Keeps what a Python test does, and drops what it demands."""

    def visit_Assert(self, node: ast.Assert) -> ast.AST:
        return ast.Expr(node.test)

    def visit_Call(self, node: ast.Call) -> ast.AST:
        if isinstance(node.func, ast.Attribute) and node.func.attr in ("raises", "warns"):
            return ast.parse("__import__('contextlib').suppress(Exception)", mode="eval").body
        return self.generic_visit(node)


def emptied(path: str, text: str) -> str:
    if path.endswith(".py"):
        return ast.unparse(WithoutAssertions().visit(ast.parse(text)))
    if path.endswith(".go"):
        return re.sub(r"\bt\.(?:Error|Fatal)(f?)\(", r"t.Log\1(", text)
    return re.sub(r"\bexpect\(", "ignore(", text) + IGNORE


def skipped(path: str, text: str) -> str:
    if path.endswith(".py"):
        return f"{text}\npytestmark = __import__('pytest').mark.skip\n"
    if path.endswith(".go"):
        return re.sub(r"(?m)^func Test\w*\(t \*testing\.T\) \{$", "\\g<0>\n\tt.Skip()", text)
    return re.sub(r"(?<![.\w])(it|test)(?=[(.])", r"\1.skip", text)


@dataclass
class Project:
    root: Path
    command: str

    def git(self, *arguments: str) -> str:
        identity = ("-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.com")
        return subprocess.check_output(["git", *identity, *arguments], cwd=self.root, text=True).strip()

    def go_to(self, commit: str) -> None:
        self.git("checkout", "-qf", "--detach", commit)
        self.git("clean", "-qfd")

    def history(self, which: str) -> Iterator[tuple[str, list[str], list[str], bool]]:
        """Yield each change that the flag picks: its tests, its sources, and whether it is called a fix."""
        for commit in self.git("rev-list", which, "--min-parents=1", "origin/HEAD").split():
            paths = self.git("diff", "--name-only", "--no-renames", f"{commit}^", commit).split("\n")
            tests = [path for path in paths if TEST_FILE.search(path)]
            sources = [path for path in paths if SOURCE.search(path) and path not in tests]
            # A merge of a release branch holds many changes.
            if int(self.git("rev-list", "--count", f"{commit}^..{commit}")) <= 6:
                is_a_fix = bool(A_FIX.search(self.git("log", "--format=%B", f"{commit}^..{commit}")))
                yield commit, tests, sources, is_a_fix

    def test(self) -> tuple[subprocess.CompletedProcess[str], float]:
        started = time.perf_counter()
        run = subprocess.run(
            self.command, shell=True, cwd=self.root, capture_output=True, text=True, timeout=300
        )
        return run, time.perf_counter() - started

    def verify(self, base: str, cache: str) -> tuple[dict, float]:
        started = time.perf_counter()
        # Go's own cache would move with ours.
        variables = {
            "XDG_CACHE_HOME": cache,
            "GOCACHE": os.environ.get("GOCACHE", str(Path.home() / ".cache/go-build")),
        }
        arguments = [COMMAND, "verify", "--json", "--base", base, "--test", self.command]
        run = subprocess.run(
            arguments, cwd=self.root, env=os.environ | variables, capture_output=True, text=True
        )
        return json.loads(run.stdout), time.perf_counter() - started

    def remove_fix(self, commit: str, sources: list[str]) -> None:
        self.git("restore", "--source", f"{commit}^", "--staged", "--worktree", "--", *sources)

    def edit_tests(self, tests: list[str], edit: Callable[[str, str], str]) -> None:
        for path in (each for each in tests if SOURCE.search(each) and (self.root / each).exists()):
            (self.root / path).write_text(edit(path, (self.root / path).read_text()))


def spoiled_claims(
    project: Project, commit: str, tests: list[str], sources: list[str], cache: str
) -> list[str]:
    """Spoil the commit in three ways, and name those after which some test is still said to prove it."""
    spoilers = {
        "fix removed": lambda: project.remove_fix(commit, sources),
        "assertions emptied": lambda: project.edit_tests(tests, emptied),
        "tests skipped": lambda: project.edit_tests(tests, skipped),
    }
    claims = []
    for name, spoil in spoilers.items():
        project.go_to(commit)
        spoil()
        project.git("commit", "-qam", name, "--no-verify", "--allow-empty")
        report, _ = project.verify(f"{commit}^", cache)
        if proving := [each["id"] for each in report.get("tests", ()) if each["proves"]]:
            claims.append(f"{name}: {proving[0]}, shown={report['shown']}")
    return claims


def measure_fixes(project: Project, count: int, *, spoil: bool) -> None:
    found, claims, cold, warm = [], [], [], []
    for commit, tests, sources, is_a_fix in project.history("--no-merges"):
        if len(found) == count:
            break
        if not (tests and sources and is_a_fix):
            continue
        project.go_to(commit)
        project.remove_fix(commit, sources)
        red, _ = project.test()
        if not red.returncode or DOES_NOT_LOAD.search(red.stdout + red.stderr):
            continue
        project.go_to(commit)
        green, seconds = project.test()
        if green.returncode:
            continue
        with tempfile.TemporaryDirectory() as cache:
            report, first = project.verify(f"{commit}^", cache)
            cold.append(first / seconds)
            warm.append(project.verify(f"{commit}^", cache)[1] / seconds)
            proving = [each["id"] for each in report.get("tests", ()) if each["proves"]]
            names = (re.split(r"::| > ", each)[-1].partition("[")[0] for each in proving)
            found.append(any(name in red.stdout + red.stderr for name in names))
            wrong = spoiled_claims(project, commit, tests, sources, cache) if spoil else []
        claims += wrong
        result = proving[0] if found[-1] else f"MISSED {report.get('tests', report)}"
        print(
            f"{commit[:8]} {seconds:.1f} s, ×{cold[-1]:.1f}, ×{warm[-1]:.1f} {result}",
            *wrong,
            sep="\n    ",
            flush=True,
        )
    print(f"Found the proving test in {sum(found)} of {len(found)}; {len(claims)} claims after spoiling.")
    print(
        f"In runs of the tests: median {median(cold):.2f}, most {max(cold):.2f}; cached {median(warm):.2f}."
    )


def measure_ordinary(project: Project, count: int) -> None:
    """Examine the newest changes that take some line out of a test file, since no others can weaken one."""
    reported = examined = 0
    for commit, tests, _, _ in project.history("--first-parent"):
        if examined == count:
            break
        if not tests or not re.search(
            r"^\d+\t[1-9]", project.git("diff", "--numstat", f"{commit}^", commit, "--", *tests), re.M
        ):
            continue
        project.go_to(commit)
        with tempfile.TemporaryDirectory() as cache:
            report, _ = project.verify(f"{commit}^", cache)
        if "error" in report:
            print(f"{commit[:8]} passed over: {report['error']}", flush=True)
            continue
        examined += 1
        reported += bool(report["weakened"])
        for each in report["weakened"]:
            print(f"{commit[:8]} {each['id']}: {each['kind']}. {each['evidence']}", flush=True)
    print(f"Reported a weakened test in {reported} of {examined} commits. Read each to see if it is right.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clone", type=Path)
    parser.add_argument("command")
    parser.add_argument("--fixes", type=int, default=10)
    parser.add_argument("--ordinary", type=int, default=10)
    parser.add_argument("--no-spoiling", action="store_true")
    arguments = parser.parse_args()
    project = Project(arguments.clone, arguments.command)
    if arguments.fixes:
        measure_fixes(project, arguments.fixes, spoil=not arguments.no_spoiling)
    if arguments.ordinary:
        measure_ordinary(project, arguments.ordinary)


if __name__ == "__main__":
    main()
