import re
import threading

import pytest

from tests.forms.samples import BODY, BUG, FOLDER
from tests.issue_create.conftest import BUG_REPORT, drafts
from tests.standin.rest import Answer, refusal
from tests.standin.server import BAD_GATEWAY, HANG_UP

SETTINGS = "type: Bug\nassignees: mira\nprojects: [acme/7]\n"


def resume_command(run):
    return re.search(r"viber-gh (issue-create --resume \S+)", run.err)[1].split()


def is_creation(request):
    return request.method == "POST" and request.path.endswith("/issues")


def go_dark_at_creation(github, *, applied):
    """The write meets a fault, and so does every look for it."""

    def fault(request, serve):
        if is_creation(request):
            github.fault = lambda request, serve: BAD_GATEWAY
            return (serve() and HANG_UP) if applied else HANG_UP
        return serve()

    github.fault = fault


def test_an_issue_gets_all_that_its_form_and_flags_say_and_a_rerun_writes_nothing(ada, shop, github):
    ada.write(f"{FOLDER}/bug.yml", SETTINGS + BUG)
    shop.issue_types, github.world.projects["acme/7"] = ["Bug"], ["ada"]
    parent = shop.open_issue("Rework the checkout")
    command = (*BUG_REPORT, "-l", "later", "-a", "@me", "--parent", parent.url, "-y")

    run = ada.run(*command)

    [issue] = parent.sub_issues
    assert run.out == f"{issue.url}\n"
    assert (issue.title, issue.body, issue.type) == ("[Bug]: Totals are off", BODY, "Bug")
    assert (issue.labels, issue.assignees) == (["bug", "triage", "later"], ["mira", "ada"])
    assert (issue.projects, drafts(ada), len(github.writes)) == (["acme/7"], [], 3)
    again = ada.run(*command, "--json").json
    assert (again["url"], again["created"], len(github.writes)) == (issue.url, False, 3)


def test_what_github_drops_for_an_outsider_is_reported(ada, shop, github):
    ada.write(f"{FOLDER}/bug.yml", SETTINGS + BUG)
    github.world.projects["acme/7"] = []
    del shop.roles["ada"]

    run = ada.run(*BUG_REPORT, "-y", "--json")

    assert (run.json["labels"], run.json["assignees"], run.json["type"]) == ([], [], None)
    for words in ("the labels bug, triage", "the assignee mira", "the type Bug", "not in the project"):
        assert words in run.err
        assert words in " ".join(run.json["dropped"])


def test_stale_settings_in_a_form_do_not_stop_the_issue(ada, shop):
    ada.write(f"{FOLDER}/bug.yml", f"type: Gone\nassignees: [left, mira, acme/core]\n{BUG}")
    shop.labels.remove("triage")

    run = ada.run(*BUG_REPORT, "-y")

    [issue] = shop.issues.values()
    assert (issue.labels, issue.assignees, issue.type) == (["bug"], ["mira"], None)
    for words in ("label `triage` is left out", "the assignee left.", "the type Gone", "no teams"):
        assert words in run.err


def test_a_mistyped_label_or_parent_is_found_before_anything_is_sent(ada, pull, github):
    err = ada.run(*BUG_REPORT, "-l", "latter", "--parent", "#9", "-y", code=2).err

    assert "Did you mean `later`?" in err
    assert "has no issue #9" in err
    assert github.writes == []


def test_a_parent_that_was_deleted_or_transferred_is_no_parent(ada, shop, github):
    shop.open_issue("Moved away")

    def moved(serve):
        answer = serve()
        return Answer(200, answer.body | {"number": 77})

    for answer in (moved, lambda _: refusal(410, "This issue was deleted")):
        github.fault = lambda request, serve, answer=answer: (
            answer(serve) if request.path.endswith("/issues/1") else serve()
        )
        assert "has no issue #1" in ada.run(*BUG_REPORT, "--parent", "1", "-y", code=2).err


def test_likely_duplicates_show_before_the_yes_and_nothing_is_sent_without_one(ada, shop, github):
    shop.open_issue("[Bug]: Totals are off", BODY.replace("3.10", "3.9"))
    shop.open_issue("[Bug]: Login hangs", BODY.replace("The total is a cent off.", "It never answers."))

    run = ada.run(*BUG_REPORT, code=2)

    assert re.findall(r"may repeat #(\d+)", run.err) == ["1"]
    assert "Add --yes" in run.err
    assert "| ### What happened?" in run.out
    assert (github.writes, drafts(ada)) == ([], [])


def test_a_fork_files_in_its_parent_and_a_bot_can_file(github, shop, someone):
    fork = github.world.create_repo("kim/shop", parent=shop, has_issues=False)
    bot = someone("helper[bot]").clone(fork)
    bot.write(f"{FOLDER}/bug.yml", BUG)

    for _ in range(2):
        bot.run(*BUG_REPORT, "-y")

    assert [issue.author for issue in shop.issues.values()] == ["helper[bot]"]


@pytest.mark.parametrize("applied", [True, False])
def test_after_a_failure_resuming_makes_exactly_one_issue(ada, shop, github, applied):
    go_dark_at_creation(github, applied=applied)
    failed = ada.run(*BUG_REPORT, "-y", code=1)
    github.fault = None
    for issue in shop.issues.values():
        issue.state = "closed"
    for number in range(120):
        shop.open_issue(f"Another {number}", author="ada")

    ada.run(*resume_command(failed), "-y")

    assert [issue.body for issue in shop.issues.values() if "Totals" in issue.title] == [BODY]
    assert drafts(ada) == []
    assert "There is no draft" in ada.run(*resume_command(failed), "-y", code=2).err
    assert ".temp" not in ada.git("status", "--short")


def test_a_draft_amended_after_a_try_that_got_through_makes_no_second_issue(ada, shop, github):
    go_dark_at_creation(github, applied=True)
    failed = ada.run(*BUG_REPORT, "-y", code=1)
    github.fault = None

    run = ada.run(*resume_command(failed), "-t", "Other words", "-f", "what=More words", "-y")

    assert len(shop.issues) == 1
    assert "without your later changes" in run.err
    assert "More words" in drafts(ada)[0].read_text(encoding="utf-8")


def test_an_issue_that_a_bot_has_rewritten_stops_a_resume_until_it_is_forced(ada, shop, github):
    go_dark_at_creation(github, applied=True)
    failed = ada.run(*BUG_REPORT, "-y", code=1)
    github.fault = None
    shop.issues[1].body += "\n\nTriaged."

    assert "may be this issue" in ada.run(*resume_command(failed), "-y", code=1).err
    assert len(shop.issues) == 1
    ada.run(*resume_command(failed), "-y", "--force")
    assert len(shop.issues) == 2


def test_a_run_that_is_killed_while_sending_leaves_a_draft(ada, shop, github):
    applied = threading.Event()

    def hang(request, serve):
        answer = serve()
        if is_creation(request):
            applied.set()
            github.closing.wait()
        return answer

    github.fault = hang
    process = ada.start(*BUG_REPORT, "-y")
    assert applied.wait(60)
    process.kill()
    process.communicate()
    github.fault = None

    assert "no second issue" in ada.run("issue-create", "--resume", drafts(ada)[0], "-y").err
    assert len(shop.issues) == 1


def test_two_runs_at_once_make_one_issue(ada, shop):
    processes = [ada.start(*BUG_REPORT, "-y") for _ in range(2)]

    assert {process.communicate()[0] for process in processes} == {f"{shop.issues[1].url}\n"}
    assert len(shop.issues) == 1


def test_a_failed_link_to_the_parent_keeps_the_issue_and_is_made_on_resume(ada, shop, github):
    parent = shop.open_issue("Rework the checkout")
    github.fault = lambda request, serve: (
        refusal(403, "No access") if request.is_write and "sub_issues" in request.path else serve()
    )
    failed = ada.run(*BUG_REPORT, "--parent", "1", "-y", code=1)
    github.fault = None

    ada.run(*resume_command(failed), "-y")

    assert failed.out == f"{shop.issues[2].url}\n"
    assert (parent.sub_issues, len(shop.issues)) == ([shop.issues[2]], 2)


def test_with_no_token_the_draft_is_kept(ada, shop):
    failed = ada.run(*BUG_REPORT, "-y", code=4, env={"GH_TOKEN": None})

    ada.run(*resume_command(failed), "-y")

    assert shop.issues[1].body == BODY


def test_running_the_command_again_counts_as_resuming(ada, shop, github):
    ada.run(*BUG_REPORT, "-y", code=4, env={"GH_TOKEN": None})
    go_dark_at_creation(github, applied=True)
    ada.run(*BUG_REPORT, "-y", code=1)
    github.fault, shop.issues[1].state = None, "closed"

    ada.run(*BUG_REPORT, "-y", "-f", "logs=more")
    ada.run(*BUG_REPORT, "-y")

    assert len(shop.issues) == 1
    assert ["more" in path.read_text(encoding="utf-8") for path in drafts(ada)] == [True]


def test_a_secret_of_the_environment_is_not_posted_and_a_rerun_without_it_makes_no_second_issue(ada, shop):
    command = (*BUG_REPORT, "-f", "logs=postgres refused Tr0ub4dor&3: false", "-y")
    environment = {"SMTP_PASS": "Tr0ub4dor&3", "POSTGRES_PASSWORD": "postgres", "USE_TOKEN": "false"}

    first = ada.run(*command, "--json", env=environment).json
    again = ada.run(*command, "--json").json

    assert "postgres refused [redacted]: false" in first["body"]
    assert (again["url"], again["created"], drafts(ada)) == (first["url"], False, [])
