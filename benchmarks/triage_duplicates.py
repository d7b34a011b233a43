"""Fits the duplicate check, and measures it on the GitBugs reports of Hadoop and SeaMonkey."""

import argparse
import csv
import io
import json
import subprocess
import sys
import tempfile
from collections import defaultdict
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from tests.standin.world import git
from viber_gh.github.model import OtherIssue
from viber_gh.jobs.triage.duplicates import MODEL_FILE, DuplicateModel, IssueIndex
from viber_gh.text.markdown import normalise

PROJECTS = {"Hadoop": "hadoop/hadoop_bugs", "SeaMonkey": "seamonkey/SeaMonkey_bugs"}
LABELS = Path(__file__).parent / "labels" / "duplicates.tsv"
PENALTY = 0.1
# More than the 85% that is wanted, since precision falls on a project that the fit has not seen.
PRECISION = 0.93
# The command itself, but with the weights in the file that the first argument names.
COMMAND = """
import pathlib, sys
from viber_gh.cli.main import run
from viber_gh.jobs.triage import duplicates
duplicates.MODEL_FILE = pathlib.Path(sys.argv.pop(1))
run()
"""


@dataclass
class Project:
    name: str
    issues: list[OtherIssue]
    links: dict[int, set[int]]
    labels: dict[frozenset[int], str]

    def is_linked(self, number, other):
        return other in self.links[number]

    def is_same(self, number, other):
        """A pair that is neither linked nor labelled counts as wrong."""
        return self.is_linked(number, other) or self.labels.get(frozenset((number, other))) == "same"

    def count_repeats(self):
        """Count the reports that the tracker links to an earlier one."""
        earlier, count = set(), 0
        for issue in self.issues:
            count += bool(self.links[issue.number] & earlier)
            earlier.add(issue.number)
        return count


def rows(clone, path):
    csv.field_size_limit(10**7)
    return list(csv.DictReader(io.StringIO(git(clone, "show", f"HEAD:{path}"))))


def groups_of(links):
    group = defaultdict(set)
    for link in links:
        spelled = [link["Issue id"], *link["Duplicate id"].split(",")]
        numbers = [int(each) for each in spelled if each.strip().isdigit()]
        merged = set(numbers).union(*(group[number] for number in numbers))
        group.update(dict.fromkeys(merged, merged))
    return group


def time_of(text):
    """Read Jira's way of writing a time, or Bugzilla's."""
    if "/" in text:
        return datetime.strptime(text, "%d/%b/%y %H:%M").replace(tzinfo=UTC)
    return datetime.fromisoformat(text)


def read_project(clone, name):
    issues = [
        OtherIssue(
            int(row["Issue id"]),
            "",
            row["Summary"],
            normalise(row["Description"]),
            "open",
            time_of(row["Created"]),
            "",
        )
        for row in rows(clone, f"{PROJECTS[name]}.csv")
    ]
    issues.sort(key=lambda issue: (issue.created_at, issue.number))
    labelled = csv.DictReader(LABELS.read_text().splitlines(), delimiter="\t")
    labels = {frozenset((int(row["issue"]), int(row["other"]))): row["label"] for row in labelled}
    return Project(name, issues, groups_of(rows(clone, f"{PROJECTS[name]}-combined.csv")), labels)


def triage(project, model):
    """Run `triage --backlog` with every report open, so that nothing tells what became of one."""
    listed = [
        {
            "number": issue.number,
            "title": issue.title,
            "body": issue.body,
            "labels": [],
            "state": "OPEN",
            "createdAt": issue.created_at.isoformat(),
        }
        for issue in project.issues
    ]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "issues.json").write_text(json.dumps(listed))
        Path(folder, "model.json").write_text(json.dumps(asdict(model)))
        arguments = ["model.json", "triage", "--backlog", "--issues", "issues.json", "--json"]
        output = subprocess.check_output([sys.executable, "-c", COMMAND, *arguments], cwd=folder)
    return json.loads(output)["issues"]


def examples(project, triaged):
    """For each report, the features of each of its pairs and whether that pair is the same."""
    bugs = {entry["issue"] for entry in triaged if entry["kind"] == "bug"}
    index = IssueIndex(project.issues)
    return [
        [
            (features, project.is_same(issue.number, pair.earlier.profile.issue.number))
            for pair, features in index.candidates(issue, is_bug=issue.number in bugs)
            if not pair.is_ruled_out()
        ]
        for issue in project.issues
    ]


def fit(reports):
    pairs = [pair for report in reports for pair in report]
    names = list(pairs[0][0])
    values = np.array([[features[name] for name in names] for features, _ in pairs], dtype=float)
    answers = np.array([is_same for _, is_same in pairs], dtype=float)

    def loss(weights):
        scores = values @ weights
        cost = np.sum(np.logaddexp(0, scores) - answers * scores) + PENALTY * (weights @ weights) / 2
        return cost, values.T @ (expit(scores) - answers) + PENALTY * weights

    fitted = minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B").x
    weights = dict(zip(names, fitted.round(2).tolist(), strict=True))
    return DuplicateModel(weights, lowest_threshold(DuplicateModel(weights, 0), reports))


def lowest_threshold(model, reports):
    """Find the lowest score at which the reports' best matches are right often enough."""
    best = [max((model.score(features), is_same) for features, is_same in each) for each in reports if each]
    scores, answers = zip(*sorted(best, reverse=True), strict=True)
    precision = np.cumsum(answers) / np.arange(1, len(answers) + 1)
    return round(scores[np.flatnonzero(precision >= PRECISION)[-1]], 2)


def share(part, whole):
    return f"{part} of {whole} ({part / whole:.0%})"


def print_row(project, fitted_on, triaged):
    shown = [(entry["issue"], each["number"]) for entry in triaged for each in entry["duplicates"]]
    first = [(entry["issue"], entry["duplicates"][0]["number"]) for entry in triaged if entry["duplicates"]]
    linked = [pair for pair in shown if project.is_linked(*pair)]
    cells = [
        project.name,
        fitted_on,
        share(sum(project.is_same(*pair) for pair in shown), len(shown)),
        share(sum(project.is_same(*pair) for pair in first), len(first)),
        share(len(linked), len(shown)),
        share(len({number for number, _ in linked}), project.count_repeats()),
    ]
    print("|", " | ".join(cells), "|")
    for pair in shown:
        if pair not in linked and frozenset(pair) not in project.labels:
            print("Not labelled:", *pair, file=sys.stderr)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gitbugs", type=Path, help="a clone of av9ash/gitbugs")
    parser.add_argument("--fit", action="store_true", help="fit on both projects, and save the weights")
    arguments = parser.parse_args()
    projects = [read_project(arguments.gitbugs, name) for name in PROJECTS]
    triaged = {each.name: triage(each, DuplicateModel.load()) for each in projects}
    reports = {each.name: examples(each, triaged[each.name]) for each in projects}
    if arguments.fit:
        model = fit([report for each in reports.values() for report in each])
        MODEL_FILE.write_text(json.dumps(asdict(model), indent=2) + "\n")
        triaged = {each.name: triage(each, model) for each in projects}
    print(
        "| Project | Fitted on | Right | Right, of those shown first | Linked in the tracker | Links found |"
    )
    print("|---|---|--:|--:|--:|--:|")
    for project, other in zip(projects, reversed(projects), strict=True):
        print_row(project, other.name, triage(project, fit(reports[other.name])))
    for project in projects:
        print_row(project, "both", triaged[project.name])


if __name__ == "__main__":
    main()
