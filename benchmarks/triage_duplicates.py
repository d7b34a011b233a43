"""Precision and recall of the duplicate check on the GitBugs reports of Hadoop and SeaMonkey."""

import argparse
import csv
import io
from collections import Counter, defaultdict
from datetime import UTC, datetime
from pathlib import Path

from tests.standin.world import git
from viber_gh.github.model import OtherIssue
from viber_gh.jobs.triage import assess, clues, duplicates, words
from viber_gh.jobs.triage.report import IssueKind

PROJECTS = {"Hadoop": "hadoop/hadoop_bugs", "SeaMonkey": "seamonkey/SeaMonkey_bugs"}
LABELS = Path(__file__).parent / "labels" / "duplicates.tsv"
RECENT, SEARCHED = 300, 50


def rows(clone, path):
    csv.field_size_limit(10**7)
    return list(csv.DictReader(io.StringIO(git(clone, "show", f"HEAD:{path}"))))


def groups_of(links):
    group = defaultdict(set)
    for link in links:
        numbers = [
            int(each)
            for each in [link["Issue id"], *link["Duplicate id"].split(",")]
            if each.strip().isdigit()
        ]
        merged = set(numbers).union(*(group[number] for number in numbers))
        group.update(dict.fromkeys(merged, merged))
    return group


def best_matches(issues):
    """Each report against the 300 before it, and the 50 that a word search finds among the older ones."""
    holders = defaultdict(list)
    for place, issue in enumerate(issues):
        recent = issues[max(place - RECENT, 0) : place]
        wanted = [word.lower() for word in duplicates.search_words(issue.title, recent)[:6]]
        hits = Counter(each for word in wanted for each in holders[word] if each < place - RECENT)
        others = recent + [issues[each] for each, _ in hits.most_common(SEARCHED)]
        kind = assess.kind_of(issue.title, issue.body, [], clues.read(issue.title, issue.body))[0]
        found = duplicates.IssueIndex(others).duplicates(issue, is_bug=kind is IssueKind.BUG)
        yield issue, next(iter(found), None)
        for word in set(words.names(f"{issue.title} {issue.body}".lower().encode())):
            holders[word].append(place)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gitbugs", type=Path, help="a clone of av9ash/gitbugs")
    arguments = parser.parse_args()
    labelled = csv.DictReader(LABELS.read_text().splitlines(), delimiter="\t")
    labels = {(int(row["issue"]), int(row["other"])): row["label"] for row in labelled}
    print("| Project | Flagged | Linked in the tracker | Linked, or labelled the same | Links found |")
    print("|---|--:|--:|--:|--:|")
    for project, stem in PROJECTS.items():
        reports = sorted(rows(arguments.gitbugs, f"{stem}.csv"), key=lambda row: int(row["Issue id"]))
        issues = [
            OtherIssue(
                int(row["Issue id"]),
                "",
                row["Summary"],
                row["Description"],
                "open",
                datetime.fromtimestamp(0, UTC),
                "",
            )
            for row in reports
        ]
        group, numbers = (
            groups_of(rows(arguments.gitbugs, f"{stem}-combined.csv")),
            {each.number for each in issues},
        )
        repeats = sum(
            any(other < issue.number for other in group[issue.number] & numbers) for issue in issues
        )
        matches = [(issue, match.issue) for issue, match in best_matches(issues) if match]
        unlinked = [(issue, other) for issue, other in matches if other.number not in group[issue.number]]
        linked = len(matches) - len(unlinked)
        right = linked + sum(labels.get((issue.number, other.number)) == "same" for issue, other in unlinked)
        flagged, precision = f"{len(matches)} of {len(issues):,}", f"{right} ({right / len(matches):.0%})"
        print(f"| {project} | {flagged} | {linked} | {precision} | {linked} of {repeats} |")
        for issue, other in unlinked:
            if (issue.number, other.number) not in labels:
                print(f"Not labelled: {issue.number} {other.number} {issue.title} || {other.title}")


if __name__ == "__main__":
    main()
