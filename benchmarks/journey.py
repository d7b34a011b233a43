"""Collect, fix, push and reply on the four stored reviews, with the command from a clean install."""

import argparse
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from benchmarks.stored_reviews import AUTHORS, add_review, files_from_hunks, pull_request, read_json

PROJECT = Path(__file__).parents[1]
REVIEWS = ("c-util-565.json", "okhttp-3873.json", "portfolio-common-44.json", "strata-133.json")


def install(folder):
    """From a copy of the tracked files, with freshly resolved dependencies."""
    subprocess.run(
        ["git", "checkout-index", "--all", f"--prefix={folder / 'source'}/"], cwd=PROJECT, check=True
    )
    subprocess.run([sys.executable, "-m", "venv", folder / "venv"], check=True)
    subprocess.run([folder / "venv/bin/pip", "install", "--quiet", folder / "source"], check=True)
    return str(folder / "venv/bin/viber-gh")


def travel(name, stored, command, c_util, plans):
    source = {"c_util": c_util} if name == REVIEWS[0] else {"files": files_from_hunks(stored)}
    with pull_request(AUTHORS.get(name, "the-author"), **source) as (github, pull, developer):
        developer.command = command
        add_review(pull, stored, keep_resolved=True)
        listed = developer.feedback("--json").json
        (plans / name).with_suffix(".txt").write_text(developer.feedback().out, encoding="utf-8")
        shutil.copy(listed["plan"], (plans / name).with_suffix(".md"))

        suggestions = developer.feedback("--apply-suggestions", "--json", code=None).json["suggestions"]
        tasks = [item for item in listed["items"] if item["task"]]
        for item in tasks:
            if item["class"] == "problem" and item["path"]:
                with (developer.root / item["path"]).open("a") as file:
                    file.write(f"// {item['task']}\n")
                developer.commit(f"{item['task']} - a scripted change\n\nAddresses: {item['key']}")
            else:
                Path(item["reply_file"]).write_text("A scripted answer.\n")
        developer.feedback("--reply", "-y", code=1)
        assert not github.writes, "replies went out before the push"
        developer.push()
        developer.feedback("--reply", "-y")
        developer.feedback("--reply", "-y")

        replies = sum(len(thread.replies) for thread in pull.threads) + len(pull.conversation)
        assert len(github.writes) == replies == len(tasks)
        assert not any(item["task"] for item in developer.feedback("--json").json["items"])
        outcomes = ", ".join(
            f"{n} {status}" for status, n in Counter(each["status"] for each in suggestions).items()
        )
        print(f"| {name} | {len(listed['items'])} | {len(tasks)} | {outcomes or 'none'} | {replies} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("threads", type=Path, help="the folder with the four stored reviews")
    parser.add_argument("c_util", type=Path, help="a clone of Azure/c-util that has refs/pull/565/head")
    parser.add_argument("--plans", type=Path, default=Path(".temp/plans"), help="where to keep the plans")
    arguments = parser.parse_args()
    arguments.plans.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        command = install(Path(folder))
        print("| Review | Listed | Tasks | Suggestions | Replies after two runs |\n|---|--:|--:|---|--:|")
        for name in REVIEWS:
            travel(
                name,
                read_json(arguments.threads / name),
                command,
                arguments.c_util.resolve(),
                arguments.plans,
            )


if __name__ == "__main__":
    main()
