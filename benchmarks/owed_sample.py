"""Draws items from the middle of reviews, and prints each as it stood then, to be labelled."""

import argparse
import random
from pathlib import Path

from benchmarks.backup import read_histories

MOST_OF_ONE_PULL = 4
SHOWN_BEFORE = 3
SHOWN_HUNK_LINES = 6
WIDTH_OF_CONTEXT = 900


def draw(histories, count, seed):
    """Yields a history cut at a moment, and the key of one item in it. Every third is outside a thread."""
    dice = random.Random(seed)
    reviewed = [each for each in histories if len(each.review_comments) >= 3]
    drawn = set()
    while len(drawn) < count:
        history = dice.choice(reviewed)
        posts = [post for post in history.posts if post.at <= (history.merged_at or post.at)]
        middle = posts[len(posts) // 4 : len(posts) * 3 // 4]
        if not middle or sum(number == history.number for number, _ in drawn) == MOST_OF_ONE_PULL:
            continue
        then = history.until(dice.choice(middle).at)
        wants_thread = len(drawn) % 3 != 2
        keys = [key for key in then.items() if key.isdigit() == wants_thread]
        if keys and (history.number, key := dice.choice(keys)) not in drawn:
            drawn.add((history.number, key))
            yield then, key


def sheet(history, key):
    item = history.items()[key]
    print(f"\n===== {history.number}\t{history.posts[-1].at}\t{key}")
    print(f"Pull request by {history.author}: {history.title}")
    if item[0].in_thread:
        print(f"The item is a thread on {item[0].stored['path']}:")
        print(*item[0].stored["diff_hunk"].split("\n")[-SHOWN_HUNK_LINES:], sep="\n")
    outside = [
        post
        for post in history.posts
        if not post.in_thread and (post.body.strip() or post.stored.get("state", "").upper() != "COMMENTED")
    ]
    before = [post for post in outside if post.at < item[0].at][-SHOWN_BEFORE:]
    since = [post for post in outside if post.at >= item[0].at and post not in item]
    lines = [(at, "(a push)") for at, _ in history.pushes if at > item[0].at]
    for post in [*item, *before, *since]:
        role = " (author)" if post.author == history.author else ""
        state = f", review {post.stored['state']}" if post.key.startswith("review-") else ""
        if post in item:
            lines.append((post.at, f"**ITEM** {post.author}{role}{state}: {post.body}"))
        else:
            lines.append(
                (post.at, f"[conversation] {post.author}{role}{state}: {post.body[:WIDTH_OF_CONTEXT]}")
            )
    for at, text in sorted(lines):
        print("---", at, text.replace("\r", ""))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("backup", type=Path)
    parser.add_argument("--held-out", action="store_true", help="draw from the even-numbered pull requests")
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    histories = [each for each in read_histories(arguments.backup) if each.is_held_out == arguments.held_out]
    for history, key in draw(histories, arguments.count, arguments.seed):
        sheet(history, key)


if __name__ == "__main__":
    main()
