"""The issues that triage is measured on, and the measures."""

import argparse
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
    return arguments


def read_issues(arguments):
    issues = [json.loads(line) for line in arguments.issues.read_bytes().splitlines()]
    clones = arguments.clones.resolve()
    return [issue | {"clone": clones / issue["source_repo"].replace("/", "+")} for issue in issues]


def weights_without(repo, work):
    return work.resolve() / f"without-{repo.replace('/', '+')}.json"


def has_right_file(issue, ranking, k):
    return bool(set(ranking[:k]) & set(issue["files"]))


def is_accurate(issue, ranking, k):
    """The top k hold min(k, n) of the fix's n files."""
    return len(set(ranking[:k]) & set(issue["files"])) >= min(k, len(issue["files"]))


def print_accuracy(name, issues, rankings):
    for part, is_python in (("SWE-bench Lite", True), ("other languages", False)):
        pairs = [
            pair
            for pair in zip(issues, rankings, strict=True)
            if (pair[0]["language"] == "python") == is_python
        ]
        measures = [(is_accurate, 1), (is_accurate, 3), (is_accurate, 5), (has_right_file, 5)]
        shares = (100 * sum(measure(*pair, k) for pair in pairs) / len(pairs) for measure, k in measures)
        print(f"| {name}, {part} ({len(pairs)}) |", " | ".join(f"{share:.1f}" for share in shares), "|")
