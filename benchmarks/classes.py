"""The classifier's confusion table on model-labelled threads."""

import argparse
import json
from collections import Counter
from pathlib import Path

from benchmarks.stored_reviews import AUTHORS, add_review, pull_request, read_json, read_labels
from tests.standin.world import git

CLASSES = ("problem", "question", "no action")


def score(title, labels, reviews, show_mistakes):
    table = Counter()
    for source, author, stored in reviews:
        with pull_request(author or "the-author") as (_, pull, developer):
            threads = add_review(pull, stored)
            items = developer.feedback("--json", "--dry-run").items
        for row in (row for row in labels if row["source"] == source):
            item = items[threads[row["thread"]].key]
            table[row["label"], item["class"]] += 1
            if show_mistakes and row["label"] != item["class"]:
                print(source, row["thread"], row["label"], "classed", item["class"], item["title"])

    print(f"\n{title}, {table.total()} threads\n")
    print("| Labelled, then classed as |", " | ".join(CLASSES), "|\n|---|--:|--:|--:|")
    for label in CLASSES:
        print(f"| {label} | {' | '.join(str(table[label, each]) for each in CLASSES)} |")
    requests = sum(count for (label, _), count in table.items() if label != "no action")
    dropped = table["problem", "no action"] + table["question", "no action"]
    print(f"\nRequests classed `no action`: {dropped} of {requests} ({dropped / requests:.1%})\n")


def held_out(clones):
    for row in read_labels("held-out-sources.tsv"):
        stored = json.loads(
            git(clones / row["source"], "show", f"{row['commit']}:{row['path']}").lstrip("\ufeff")
        )
        yield row["source"], row["author"], stored if isinstance(stored, dict) else {"comments": stored}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("threads", type=Path, help="the folder with the four stored reviews")
    parser.add_argument("--clones", type=Path, help="clones of labels/held-out-sources.tsv, named OWNER+NAME")
    parser.add_argument("--mistakes", action="store_true", help="list each thread that is classed wrongly")
    arguments = parser.parse_args()

    labels = read_labels("classes-development.tsv")
    names = dict.fromkeys(row["source"] for row in labels)
    reviews = ((name, AUTHORS.get(name), read_json(arguments.threads / name)) for name in names)
    score("Development set", labels, reviews, arguments.mistakes)
    if arguments.clones:
        score(
            "Held-out set",
            read_labels("classes-held-out.tsv"),
            held_out(arguments.clones),
            arguments.mistakes,
        )


if __name__ == "__main__":
    main()
