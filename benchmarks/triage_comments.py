"""Replays a real tracker's issues as each was opened, and saves the comments that the real command posts."""

import argparse
import json
from pathlib import Path

from benchmarks.backup import replaying
from benchmarks.stored_reviews import login_of, read_json
from tests.standin.world import Comment, Issue, git

CONFIG = "triage:\n  labels: all\n"
END_OF_TIME = "9999"


def read_issues(backup):
    files = sorted((backup / "issues").glob("*.json"), key=lambda file: int(file.stem))
    return [read_json(file) for file in files]


def facts_at(stored, moment):
    """What GitHub showed of an issue just before a moment. The backup has only its latest body."""
    issue = stored["issue"]
    renames = [
        each for each in stored["events"] if each["event"] == "renamed" and each["created_at"] >= moment
    ]
    facts = {
        "title": renames[0]["rename"]["from"] if renames else issue["title"],
        "state": "open",
        "state_reason": None,
        "labels": [],
        "label_events": [],
        "conversation": [],
    }
    for event in stored["events"]:
        at = event["created_at"]
        if at >= moment:
            continue
        if event["event"] == "labeled":
            facts["labels"].append(event["label"]["name"])
            facts["label_events"].append((event["label"]["name"], login_of(event["actor"]), at))
        elif event["event"] == "unlabeled":
            facts["labels"] = [name for name in facts["labels"] if name != event["label"]["name"]]
        elif event["event"] == "closed":
            reason = issue["state_reason"] if issue["state_reason"] != "reopened" else None
            facts |= {
                "state": "closed",
                "state_reason": reason,
                "closed_at": at,
                "closer": event["commit_id"],
            }
        elif event["event"] == "reopened":
            facts |= {"state": "open", "state_reason": None, "reopened_at": at}
        elif event["event"] == "commented":
            facts["conversation"].append(
                Comment(event["id"], login_of(event["user"]), event["body"] or "", at)
            )
    return facts


def serve(repo, issues, moment):
    """Bring the stand-in's tracker to a moment, touching only what has changed."""
    for stored in issues:
        issue = stored["issue"]
        author, number = login_of(issue["user"]), issue["number"]
        if issue["author_association"] != "NONE":
            repo.contributors.add(author)
        if number not in repo.issues:
            repo.issues[number] = Issue(
                repo, number, author, "", issue["body"], created_at=issue["created_at"]
            )
        for name, value in facts_at(stored, moment).items():
            if getattr(repo.issues[number], name) != value:
                setattr(repo.issues[number], name, value)
    repo.labels = sorted({name for each in repo.issues.values() for name in each.labels})


def check_out(replay, code, moment):
    """Give the clone the commits and the tags of a moment."""
    commit = git(code, "rev-list", "-1", "--first-parent", f"--before={moment}", "HEAD")
    replay.developer.git("update-ref", "HEAD", commit)
    for tag in git(code, "tag", "--merged", commit).split():
        replay.developer.git("update-ref", f"refs/tags/{tag}", git(code, "rev-parse", tag))
    return commit


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("backup", type=Path, help="a checkout of the tracker's backup")
    parser.add_argument("code", type=Path, help="a clone of the project")
    parser.add_argument("--first", type=int, default=560, help="the number of the first issue to replay")
    parser.add_argument("--count", type=int, default=60)
    parser.add_argument("--out", type=Path, default=Path(".temp/triage/comments.json"))
    parser.add_argument(
        "--today", action="store_true", help="run --evaluate and --backlog on the whole tracker"
    )
    arguments = parser.parse_args()
    issues = read_issues(arguments.backup)

    with replaying(arguments.code) as replay:
        developer, repo = replay.developer, replay.repo
        alternates = repo.path / "objects/info/alternates"
        alternates.parent.mkdir(exist_ok=True)
        alternates.write_text(developer.read(".git/objects/info/alternates"))
        developer.write(".github/viber-gh.yml", CONFIG)
        if arguments.today:
            serve(repo, issues, END_OF_TIME)
            check_out(replay, arguments.code, max(each["issue"]["updated_at"] for each in issues))
            for flag in ("--evaluate", "--backlog"):
                print(developer.run("triage", flag).out)
            return

        results = []
        places = [place for place, each in enumerate(issues) if each["issue"]["number"] >= arguments.first]
        for place in places[: arguments.count]:
            stored = issues[place]["issue"]
            serve(repo, issues[: place + 1], stored["created_at"])
            commit = check_out(replay, arguments.code, stored["created_at"])
            report = developer.run("triage", stored["number"], "--post", "--yes", "--json").json
            results.append(
                {
                    "issue": stored["number"],
                    "commit": commit,
                    "title": report["title"],
                    "body": stored["body"],
                    "comment": next((each["body"] for each in report["writes"] if each["body"]), None),
                    "labels": report["labels"],
                    "report": report,
                }
            )
    arguments.out.parent.mkdir(parents=True, exist_ok=True)
    arguments.out.write_text(json.dumps(results, indent=1), encoding="utf-8")
    print(
        f"{sum(bool(each['comment']) for each in results)} of {len(results)} got a comment: {arguments.out}"
    )


if __name__ == "__main__":
    main()
