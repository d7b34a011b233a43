"""Precision and recall of the duplicate check on the GitBugs reports of Hadoop and SeaMonkey."""

import argparse
import csv
import io
from collections import Counter, defaultdict
from pathlib import Path

from tests.standin.world import git
from viber_gh.github.model import OtherIssue
from viber_gh.triage import duplicates, words

PROJECTS = {"Hadoop": "hadoop/hadoop_bugs", "SeaMonkey": "seamonkey/SeaMonkey_bugs"}
THRESHOLDS = (0.4, 0.5, 0.6, 0.7, 0.8)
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
        yield issue, next(iter(duplicates.find(issue.title, issue.body, others, THRESHOLDS[0])), None)
        for word in set(words.names(f"{issue.title} {issue.body}".lower().encode())):
            holders[word].append(place)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gitbugs", type=Path, help="a clone of av9ash/gitbugs")
    parser.add_argument("--show", type=float, help="list the unlinked matches above this likeness")
    arguments = parser.parse_args()
    print("| Project | Threshold | Flagged | Linked as duplicates | Recall |\n|---|--:|--:|--:|--:|")
    for project, stem in PROJECTS.items():
        reports = sorted(rows(arguments.gitbugs, f"{stem}.csv"), key=lambda row: int(row["Issue id"]))
        issues = [
            OtherIssue(int(row["Issue id"]), "", row["Summary"], row["Description"], "open")
            for row in reports
        ]
        group, numbers = (
            groups_of(rows(arguments.gitbugs, f"{stem}-combined.csv")),
            {each.number for each in issues},
        )
        repeats = sum(
            any(other < issue.number for other in group[issue.number] & numbers) for issue in issues
        )
        matches = [(issue, match) for issue, match in best_matches(issues) if match]
        for threshold in THRESHOLDS:
            linked = [
                match.issue.number in group[issue.number]
                for issue, match in matches
                if match.likeness >= threshold
            ]
            precision = f"{sum(linked)} ({sum(linked) / max(len(linked), 1):.0%})"
            flagged, recall = f"{len(linked)} of {len(issues)}", f"{sum(linked)} of {repeats}"
            print(f"| {project} | {threshold} | {flagged} | {precision} | {recall} |")
        for issue, match in matches if arguments.show else []:
            if match.likeness >= arguments.show and match.issue.number not in group[issue.number]:
                print(f"{match.likeness:.2f} {issue.title[:90]} || {match.issue.title[:90]}")


if __name__ == "__main__":
    main()
