"""Replays a project's reviews through the command, and measures how well its tasks match what was owed."""

import argparse
import re
from collections import Counter
from pathlib import Path
from statistics import mean, median

from benchmarks.backup import read_histories, replaying
from benchmarks.stored_reviews import read_labels

# Within its first four words, and not as in "not done" or "can be fixed".
SAYS_DONE = re.compile(r"\W*(?:\w+\W+){0,3}?(?<!not )(?<!be )(?:done|fixed)\b", re.IGNORECASE)


def at_the_merge(replay, histories):
    merged = [each for each in histories if each.merged_at and len(each.review_comments) >= 3]
    listed = [replay.items(each.until(each.merged_at)).values() for each in merged]
    tasks = [len({item["task"] for item in items} - {None}) for items in listed]
    print(
        f"At the merge of {len(merged)} pull requests: {mean(tasks):.2f} tasks on average, "
        f"median {median(tasks):g}, most {max(tasks)}, of {mean(map(len, listed)):.1f} items."
    )


def reports_of_done(history):
    """The author's answers of "done" or "fixed" in a thread that someone else opened before."""
    for first, *later in history.items().values():
        for post in later:
            is_answer = post.author == history.author != first.author and post.at > first.at
            if is_answer and SAYS_DONE.match(post.body):
                yield post


def before_done(replay, histories, show_mistakes):
    were_tasks = []
    for history in histories:
        for post in reports_of_done(history):
            item = replay.items(history.before(post))[post.key]
            were_tasks.append(bool(item["task"]))
            if show_mistakes and not item["task"]:
                print("no task before done:", history.number, post.key, item["reason"])
    print(f'Just before "done": a task {sum(were_tasks)} of {len(were_tasks)} times, {mean(were_tasks):.1%}.')


def mid_review(replay, histories, labels, show_mistakes):
    by_number = {each.number: each for each in histories}
    tables = {"All": Counter(), "In threads": Counter(), "Outside threads": Counter()}
    for row in labels:
        item = replay.items(by_number[int(row["pull"])].until(row["moment"])).get(row["key"], {})
        is_open, is_task = row["label"] == "open", bool(item.get("task"))
        for name in ("All", "In threads" if row["key"].isdigit() else "Outside threads"):
            tables[name][is_open, is_task] += 1
        if show_mistakes and is_open != is_task:
            print(f"labelled {row['label']}:", row["pull"], row["key"], item.get("reason"))
    for name, table in tables.items():
        right = table[True, True]
        requests, tasks = right + table[True, False], right + table[False, True]
        print(
            f"{name}, {table.total()} items: {right} of {requests} open requests are tasks "
            f"({right / requests:.1%}), and {right} of {tasks} tasks are open requests ({right / tasks:.1%})."
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("backup", type=Path, help="a checkout of the backup")
    parser.add_argument("code", type=Path, help="a clone of the project")
    parser.add_argument("--held-out", action="store_true", help="measure the even-numbered pull requests")
    parser.add_argument("--command", help="another installation of viber-gh, to compare with")
    parser.add_argument("--mistakes", action="store_true", help="list each item that is judged wrongly")
    arguments = parser.parse_args()
    histories = [each for each in read_histories(arguments.backup) if each.is_held_out == arguments.held_out]
    labels = read_labels("owed-held-out.tsv" if arguments.held_out else "owed-development.tsv")
    with replaying(arguments.code, arguments.command) as replay:
        at_the_merge(replay, histories)
        mid_review(replay, histories, labels, arguments.mistakes)
        before_done(replay, histories, arguments.mistakes)


if __name__ == "__main__":
    main()
