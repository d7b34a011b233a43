"""Times `triage --backlog` on 500 and on 5,000 issues, and counts its requests."""

import argparse
import random
from datetime import UTC, datetime, timedelta
from pathlib import Path

from benchmarks import triage_prior
from benchmarks.backup import replaying
from benchmarks.speed import timed
from tests.standin.developer import COMMAND
from tests.standin.world import Issue, git

START = datetime(2020, 1, 1, tzinfo=UTC)


def fill(repo, texts, count, open_share):
    """Make issues of real texts. Each loses a third of its lines, so that few are the same."""
    chance = random.Random(count)
    for number in range(1, count + 1):
        text, at = chance.choice(texts), f"{START + timedelta(hours=number):%Y-%m-%dT%H:%M:%SZ}"
        body = "\n".join(line for line in text["body"].split("\n") if chance.random() < 2 / 3)
        issue = Issue(repo, number, f"reporter{number}", text["title"], body, created_at=at)
        if chance.random() >= open_share:
            issue.state, issue.labels = "closed", [text["label"], f"area: {text['repo']}"]
        issue.updated_at = at
        repo.issues[number] = issue


def measure(code, texts, count, open_share):
    """Run it twice with no cache. The second run gets the first one's answers, without the server's work."""
    with replaying(code) as replay:
        github, developer = replay.github, replay.developer
        developer.git("update-ref", "HEAD", git(code, "rev-parse", "HEAD"))
        fill(replay.repo, texts, count, open_share)
        answers = {}

        def remembered(request, serve):
            key = str(request.body)
            if key not in answers:
                answers[key] = serve()
            return answers[key]

        github.fault = remembered
        developer.run("triage", "--backlog", "--dry-run", "--json")
        github.requests.clear()
        seconds, megabytes = timed([COMMAND, "triage", "--backlog", "--json"], developer)
        return len(github.requests), seconds, megabytes


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labels", type=Path, help="the training half of NLBSE'24, as issues.csv.gz")
    parser.add_argument("code", type=Path, help="any clone, whose history is searched for fixes")
    arguments = parser.parse_args()
    texts = triage_prior.read_issues(arguments.labels)
    print("| Issues | Open | Requests | Seconds | Peak MB |\n|--:|--:|--:|--:|--:|")
    for open_share in (1, 0.5):
        for count in (500, 5000):
            requests, seconds, megabytes = measure(arguments.code, texts, count, open_share)
            print(
                f"| {count:,} | {open_share:.0%} | {requests} | {seconds:.1f} | {megabytes:.0f} |", flush=True
            )


if __name__ == "__main__":
    main()
