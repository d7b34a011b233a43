"""The issues that triage is measured on, and the measures."""

import argparse
import hashlib
import json
from pathlib import Path


def parser(description):
    arguments = argparse.ArgumentParser(description=description)
    arguments.add_argument(
        "issues", type=Path, help="issues.jsonl: each issue with the files that its fix changed"
    )
    arguments.add_argument("clones", type=Path, help="a clone of each `source_repo`, named OWNER+NAME")
    arguments.add_argument(
        "--work", type=Path, default=Path(".temp/triage"), help="where the fitted weights go"
    )
    arguments.add_argument("--design", action="store_true", help="leave out the held-out third of the issues")
    return arguments


def read_issues(arguments):
    issues = [json.loads(line) for line in arguments.issues.read_bytes().splitlines()]
    issues = [issue for issue in issues if not (arguments.design and is_held_out(issue))]
    clones = arguments.clones.resolve()
    return [issue | {"clone": clones / issue["source_repo"].replace("/", "+")} for issue in issues]


def weights_without(repo, work):
    return work.resolve() / f"without-{repo.replace('/', '+')}.json"


def has_right_file(issue, ranking, k):
    return bool(set(ranking[:k]) & set(issue["files"]))


def is_accurate(issue, ranking, k):
    """The top k hold min(k, n) of the fix's n files."""
    return len(set(ranking[:k]) & set(issue["files"])) >= min(k, len(issue["files"]))


def is_held_out(issue):
    """A third of the issues, which nobody reads or scores while changing the ranking."""
    return int(hashlib.sha256(issue["id"].encode()).hexdigest(), 16) % 3 == 0


PARTS = {
    "SWE-bench Lite": lambda issue: issue["language"] == "python",
    "SWE-bench Lite, held out": lambda issue: issue["language"] == "python" and is_held_out(issue),
    "other languages": lambda issue: issue["language"] != "python",
    "other languages, held out": lambda issue: issue["language"] != "python" and is_held_out(issue),
}


def print_accuracy(name, issues, rankings):
    measures = [(is_accurate, 1), (is_accurate, 3), (is_accurate, 5), (has_right_file, 5)]
    for part, belongs in PARTS.items():
        if pairs := [pair for pair in zip(issues, rankings, strict=True) if belongs(pair[0])]:
            shares = (100 * sum(measure(*pair, k) for pair in pairs) / len(pairs) for measure, k in measures)
            print(f"| {name}, {part} ({len(pairs)}) |", " | ".join(f"{share:.1f}" for share in shares), "|")
