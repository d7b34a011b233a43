"""GitHub's published example payloads. Starting a process for each would take minutes, so click runs them."""

import copy
import json

from click.testing import CliRunner

from tests.events.conftest import BOT, CRASH
from tests.standin import schemas
from tests.standin.world import Comment, Issue
from viber_gh.cli.main import main


def arrange(world, shop, name, payload):
    """Gives the stand-in what the payload speaks of, with something to do."""
    full_name = payload["repository"]["full_name"]
    repo = world.repos.get(full_name.lower()) or world.create_repo(full_name, parent=shop)
    repo.roles[payload["sender"]["login"]] = "write"
    repo.issues, repo.pulls, repo.statuses = {}, {}, []
    if name == "workflow_dispatch":
        return
    facts = payload.get("pull_request") or payload["issue"]
    if "pull_request" in payload or "pull_request" in facts:
        subject = repo.open_pull("totals", number=facts["number"])
        subject.thread("This rounds too early.")
    else:
        subject = repo.issues[facts["number"]] = Issue(repo, facts["number"], "kim", "Crash", CRASH)
    if said := payload.get("comment"):
        comments = subject.conversation if name == "issue_comment" else subject.threads[0].comments
        comments.append(Comment(said["id"], said["user"]["login"], said["body"]))


def with_a_command(payload):
    changed = copy.deepcopy(payload)
    (changed.get("comment") or changed["review"])["body"] = "/viber triage\n/viber feedback"
    return changed


def test_every_example_runs_and_a_second_delivery_writes_nothing(github, shop, issue, on_main, runner):
    on_main({".github/viber-gh.yml": "triage:\n  on-open: true\nfeedback:\n  status: true\n"})
    examples = [(kind["name"], each) for kind in schemas.load(schemas.EXAMPLES) for each in kind["examples"]]
    assert len(examples) == 329
    speaking = ("issue_comment", "pull_request_review", "pull_request_review_comment")
    examples += [(name, with_a_command(payload)) for name, payload in examples if name in speaking]
    file = runner.root / "event.json"
    environment = runner.environment | {
        "GH_TOKEN": github.world.token(BOT),
        "GITHUB_EVENT_PATH": str(file),
        "GITHUB_WORKSPACE": str(runner.root),
        "XDG_CACHE_HOME": str(runner.root / "cache"),
        **dict.fromkeys(["GITHUB_OUTPUT", "GITHUB_STEP_SUMMARY", "GITHUB_SERVER_URL", "GITHUB_GRAPHQL_URL"]),
        "GITHUB_REPOSITORY": None,
    }

    wrote = set()
    for name, payload in examples:
        if "issue" in payload or "pull_request" in payload or name == "workflow_dispatch":
            arrange(github.world, shop, name, payload)
        file.write_text(json.dumps(payload))
        counts = [len(github.writes)]
        for _ in range(2):
            run = CliRunner().invoke(
                main, ["event", "--debug"], env=environment | {"GITHUB_EVENT_NAME": name}
            )
            assert run.exit_code == 0, (name, payload.get("action"), run.output)
            counts.append(len(github.writes))
        assert counts[1] == counts[2], (name, payload.get("action"))
        wrote |= {name} if counts[0] < counts[1] else set()

    assert wrote == {"issues", "pull_request", "pull_request_review_thread", *speaking}
