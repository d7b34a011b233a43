"""Reads the events that `go test -json` prints."""

import json
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from viber_gh.jobs.verify.results.model import DETAIL_LIMIT, Case, Status, headline
from viber_gh.jobs.verify.results.places import Places

_STATUSES = {"pass": Status.PASSED, "fail": Status.FAILED, "skip": Status.SKIPPED}
_MODULE = re.compile(r'^module\s+"?([^\s"]+)', re.MULTILINE)
_FRAME = re.compile(r"\s*(?:=== |--- |# |FAIL\b|PASS$|ok\s|exit status )")
_CRASH = re.compile(r"^(?:panic|fatal error): .*", re.MULTILINE)
_BEFORE_1_24 = re.compile(r"^FAIL\s+(\S+) \[(?:build|setup) failed\]", re.MULTILINE)


def read(output: str, places: Places) -> list[Case]:
    printed: dict[tuple[str, str], list[str]] = defaultdict(list)
    ended: dict[tuple[str, str], Status | None] = {}
    built: dict[str, str] = {}
    seconds: dict[tuple[str, str], float] = {}
    for event in _events(output):
        key, action = (str(event.get("Package", "")), str(event.get("Test", ""))), str(event.get("Action"))
        if action == "build-output":
            printed[str(event.get("ImportPath")), ""].append(str(event.get("Output", "")))
        elif action == "output":
            printed[key].append(str(event.get("Output", "")))
        elif action == "run":
            ended[key] = None
        elif action in _STATUSES:
            ended[key] = _STATUSES[action]
            if isinstance(elapsed := event.get("Elapsed"), int | float):
                seconds[key] = elapsed
            if "FailedBuild" in event:
                built[key[0]] = str(event["FailedBuild"])
    # Before Go 1.24, what the compiler says is plain text between the events.
    plain = "\n".join(line for line in output.split("\n") if not line.startswith("{"))
    for package in _BEFORE_1_24.findall(plain):
        ended[package, ""], printed[package, ""] = Status.FAILED, [f"{each}\n" for each in plain.split("\n")]
    texts = {key: _said(printed[built.get(key[0], key[0]), key[1]]) for key in ended}
    modules = _modules(places)
    by_name = {(_folder(package, modules), test): each for (package, test), each in seconds.items()}
    return [
        replace(each, seconds=by_name.get((each.unit, each.name))) for each in _cases(ended, texts, modules)
    ]


def as_plain_text(output: str) -> str:
    """Turn the events back into what Go prints without `-json`."""
    lines = []
    for line in output.split("\n"):
        event = next(_events(line), None)
        lines.append(str(event.get("Output", "")) if event else f"{line}\n")
    return "".join(lines).strip()


def _events(output: str) -> Iterator[dict[str, Any]]:
    for line in output.split("\n"):
        if line.startswith('{"') and '"Action"' in line:
            with suppress(ValueError):
                yield json.loads(line)


def _said(lines: Sequence[str]) -> str:
    """Keep what a test or the compiler said, without the lines that frame it."""
    return "".join(line for line in lines if not _FRAME.match(line))[:DETAIL_LIMIT]


def _cases(
    ended: Mapping[tuple[str, str], Status | None],
    texts: Mapping[tuple[str, str], str],
    modules: Mapping[str, str],
) -> Iterator[Case]:
    # A test that never ends was running when its process died.
    failed = [key for key, status in ended.items() if status in (Status.FAILED, None)]
    crashes = {key[0]: found[0] for key in failed if (found := _CRASH.search(texts[key]))}
    crashed = {
        (package, test.partition("/")[0]) for package, test in failed if _CRASH.search(texts[package, test])
    }
    with_a_failed_test = {package for package, test in failed if test}
    for (package, test), status in ended.items():
        unit, text = _folder(package, modules), texts[package, test]
        if not test:
            if status is Status.FAILED and package in crashes:
                yield Case(unit, "", Status.FAILED, headline(crashes[package]))
            elif status is Status.FAILED and package not in with_a_failed_test:
                yield Case(unit, "", Status.BROKEN, headline(text), text)
        elif status is Status.PASSED or status is Status.SKIPPED:
            yield Case(unit, test, status, headline(text) if status is Status.SKIPPED else "")
        elif (package, test.partition("/")[0]) in crashed:
            yield Case(unit, test, Status.FAILED, headline(crashes[package]), text)
        elif status:
            yield Case(unit, test, Status.FAILED, headline(text), text, is_assertion=True)


def _modules(places: Places) -> dict[str, str]:
    """Map each module's import path to its folder."""
    found = ((_MODULE.search(places.text(path)), path) for path in places.named("go.mod"))
    return {module[1]: posixpath.dirname(path) for module, path in found if module}


def _folder(package: str, modules: Mapping[str, str]) -> str:
    holding = [name for name in modules if f"{package}/".startswith(f"{name}/")]
    if not (module := max(holding, key=len, default="")):
        return package
    return posixpath.normpath(posixpath.join(modules[module], package.removeprefix(module).lstrip("/")))
