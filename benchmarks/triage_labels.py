"""Cross-validates the kind and the labels on NLBSE'24, through `triage --backlog --issues`."""

import argparse
import json
import os
import random
import subprocess
import tempfile
from pathlib import Path

from benchmarks import triage_prior
from tests.standin.developer import COMMAND

FOLDS = 5


def as_exported(number, issue, *, is_hidden):
    return {
        "number": number,
        "title": issue["title"],
        "body": issue["body"],
        "labels": [] if is_hidden else [{"name": issue["label"]}],
        "state": "OPEN" if is_hidden else "CLOSED",
        "createdAt": issue["created_at"].replace(" ", "T") + "Z",
    }


def backlog(exported, prior):
    command = [COMMAND, "triage", "--backlog", "--issues", "-", "--json"]
    environment = os.environ | {"VIBER_GH_TRIAGE_PRIOR": str(prior)}
    output = subprocess.check_output(
        command, input=json.dumps(exported).encode(), cwd=prior.parent, env=environment
    )
    return {each["issue"]: each for each in json.loads(output)["issues"]}


def predictions(issues, prior):
    """Make each fifth of the issues open and unlabelled in turn, and then all, for the prior alone."""
    numbered, found = list(enumerate(issues, 1)), {}
    for fold in range(FOLDS):
        found |= backlog([as_exported(n, each, is_hidden=n % FOLDS == fold) for n, each in numbered], prior)
    alone = backlog([as_exported(n, each, is_hidden=True) for n, each in numbered], prior)
    return [(each["label"], found[n], alone[n]) for n, each in numbered]


def macro_f1(pairs):
    scores = []
    for kind in triage_prior.KINDS:
        outcomes = [(label == kind, found["kind"].startswith(kind)) for label, found in pairs]
        scores.append(2 * sum(map(all, outcomes)) / sum(map(sum, outcomes)))
    return sum(scores) / len(scores)


def figures(results):
    applied = [name == label for label, found, _ in results for name in found["labels"]]
    return (
        macro_f1([(label, found) for label, found, _ in results]),
        macro_f1([(label, alone) for label, _, alone in results]),
        sum(bool(found["labels"]) for _, found, _ in results) / len(results),
        sum(applied),
        len(applied),
    )


def print_row(name, learned, alone, labelled, right, applied):
    precision = f"{right} of {applied} ({right / applied:.0%})"
    print(f"| {name} | {learned:.3f} | {alone:.3f} | {labelled:.0%} | {precision} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labels", type=Path, help="the training half of NLBSE'24, as issues.csv.gz")
    everything = triage_prior.read_issues(parser.parse_args().labels)
    print("| Repository | Macro-F1 | The prior alone | Issues that get a label | Labels that are right |")
    print("|---|--:|--:|--:|--:|")
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        prior = Path(folder, "prior.json")
        for repo in sorted({each["repo"] for each in everything}):
            triage_prior.write(triage_prior.fit([each for each in everything if each["repo"] != repo]), prior)
            issues = [each for each in everything if each["repo"] == repo]
            random.Random(0).shuffle(issues)
            rows.append(figures(predictions(issues, prior)))
            print_row(repo, *rows[-1])
    totals = [sum(column) for column in zip(*rows, strict=True)]
    print_row("All", *(total / len(rows) for total in totals[:3]), *totals[3:])


if __name__ == "__main__":
    main()
