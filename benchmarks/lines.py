"""The share of Azure/c-util#565's threads that land on the right line."""

import argparse
from collections import Counter
from pathlib import Path

from benchmarks.stored_reviews import add_review, pull_request, read_json, read_labels


def report(title, items, truths):
    """`truths` holds each thread's group, path and right lines; no lines means that the line is gone."""
    right, total = Counter(), Counter()
    for key, (group, path, lines) in truths.items():
        item = items[key]
        total[group] += 1
        if (item["path"] == path and item["line"] in lines) if lines else item["line"] is None:
            right[group] += 1
        else:
            print(f"  {key} ({group}): expected {lines or 'gone'}, got {item['line'] or item['place']}")
    groups = ", ".join(f"{group} {right[group]}/{count}" for group, count in total.items())
    print(f"{title}: {right.total()}/{total.total()} ({right.total() / total.total():.0%}); {groups}\n")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("threads", type=Path, help="the folder with the four stored reviews")
    parser.add_argument("c_util", type=Path, help="a clone of Azure/c-util that has refs/pull/565/head")
    arguments = parser.parse_args()
    stored = read_json(arguments.threads / "c-util-565.json")
    labelled = {
        row["thread"]: (row["fate"], row["path"], [int(line) for line in row["lines"].split(",") if line])
        for row in read_labels("c-util-lines.tsv")
    }
    by_github = {
        str(each["id"]): each
        for each in stored["comments"]
        if each["line"] and not each.get("in_reply_to_id") and each["commit_id"] != each["original_commit_id"]
    }

    with pull_request("user-12", c_util=arguments.c_util.resolve()) as (_, pull, developer):
        add_review(pull, stored)

        def located():
            return developer.feedback(pull.number, "--json", "--dry-run").items

        report("At the head, through the commits", located(), labelled)
        [later] = {each["commit_id"] for each in by_github.values()}
        developer.git("switch", "-q", "--detach", later)
        truths = {key: ("moved", each["path"], [each["line"]]) for key, each in by_github.items()}
        report(f"At {later[:7]}, against GitHub's own lines", located(), truths)

        developer.git("switch", "-q", "change")
        for thread in pull.threads:
            thread.original_commit = None
        report("At the head, by hunk text alone", located(), labelled)


if __name__ == "__main__":
    main()
