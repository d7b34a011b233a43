"""Runs `pr-feedback --as-reviewer` on a real review, and counts the requests of an inbox of fifty."""

import argparse
import tempfile
import time
from pathlib import Path

from benchmarks.backup import read_histories, replaying
from benchmarks.stored_reviews import read_json
from tests.standin.actions import start_run
from tests.standin.developer import Developer
from tests.standin.server import StandIn
from tests.standin.world import git


def show_review(backup, code, number, reviewer, until, flags):
    """Print the command's output for a pull request as it stood at a moment."""
    [history] = (each for each in read_histories(backup) if each.number == number)
    stored = read_json(backup / "pulls" / f"{number}.json")
    forced = [
        (each["created_at"], each["commit_id"])
        for each in stored["events"]
        if each["event"] == "head_ref_force_pushed" and each["created_at"] <= until
    ]
    with replaying(code) as replay:
        pull = replay.serve(history.until(until))
        # The backup has only the head after each force push.
        befores = [None, *(sha for _, sha in forced)]
        pull.force_pushes = [(at, before, sha) for (at, sha), before in zip(forced, befores, strict=False)]
        pull.base_sha = stored["pull"]["base"]["sha"]
        if stored["pull"].get("merged_at"):
            pull.base_sha = git(code, "rev-parse", f"{stored['pull']['merge_commit_sha']}^")
        token = {"GH_TOKEN": replay.github.world.token(reviewer)}
        run = replay.developer.feedback(number, "--as-reviewer", *flags, env=token)
        print(run.out + run.err)


def count_requests():
    """Fifty pull requests with ten threads each: 20 of the user's with a red check, and 30 to review."""
    with tempfile.TemporaryDirectory() as folder, StandIn(Path(folder, "github")) as github:
        repo = github.world.create_repo("acme/shop", roles={"mira": "write"})
        mira = Developer(github, Path(folder, "mira"), "mira")
        mira.publish(repo, {"README.md": "# Shop\n"})
        mira.git("switch", "-q", "-c", "change")
        head = mira.commit("Change", {"shop/cart.py": "a = 1\nb = 2\n"})
        mira.push()
        start_run(repo, head, "change").fail("build", "error: no cart")
        for number in range(50):
            author, reviewer = ("mira", "ada") if number < 20 else ("ada", "mira")
            pull = repo.open_pull("change", author=author)
            for index in range(10):
                thread = pull.thread("Please rename this.", author=reviewer)
                if index % 2:
                    thread.say(author, "Done.")
        start = time.monotonic()
        rows = mira.run("inbox", "--json").json["pull_requests"]
        seconds = time.monotonic() - start
        assert not github.complaints, github.complaints
        print(f"{len(rows)} pull requests, {len(github.requests)} requests, {seconds:.1f} s")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("inbox")
    review = commands.add_parser("review", epilog="Other flags, such as --all, are passed on.")
    review.add_argument("backup", type=Path)
    review.add_argument("code", type=Path, help="a clone that has the commits from before the force pushes")
    review.add_argument("number", type=int)
    review.add_argument("reviewer")
    review.add_argument("--until", default="9999", help="a time such as 2024-01-31T12:00:00Z")
    given, flags = parser.parse_known_args()
    if given.command == "inbox":
        count_requests()
    else:
        show_review(given.backup, given.code, given.number, given.reviewer, given.until, flags)


if __name__ == "__main__":
    main()
