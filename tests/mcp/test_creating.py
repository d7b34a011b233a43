"""The tools that fill in templates, when things go wrong."""

import re
import shlex

import anyio

from tests.forms.samples import ANSWERS, BODY, BUG, FOLDER
from tests.issue_create.test_create import go_dark_at_creation
from tests.mcp.test_server import connected
from tests.standin.server import BAD_GATEWAY


def call(person, tool, **arguments):
    async def drive():
        async with connected(person) as client:
            return await client.call_tool(tool, arguments)

    return anyio.run(drive)


def resume_command(result):
    return shlex.split(re.search(r"viber-gh (\S+-create --.*)", result.structured_content["notes"])[1])


def test_a_failed_issue_keeps_its_draft_and_the_notes_say_how_to_resume(ada, shop, github):
    ada.write(f"{FOLDER}/bug.yml", BUG)
    go_dark_at_creation(github, applied=True)

    result = call(ada, "issue_create", title="Totals", answers=ANSWERS, confirm=True)

    assert result.is_error and "error: Could not create issue." in result.structured_content["notes"]
    github.fault = lambda request, serve: serve()
    ada.run(*resume_command(result), "-y")
    assert [issue.body for issue in shop.issues.values()] == [BODY]


def test_a_failed_pull_request_keeps_its_text_even_if_that_names_a_file(ada, shop, github):
    ada.git("switch", "-qc", "rounding")
    ada.commit("Round once", {"notes.txt": "Private."})
    github.fault = lambda request, serve: (
        BAD_GATEWAY if request.path.endswith("/pulls") and request.method == "POST" else serve()
    )

    result = call(ada, "pr_create", title="Round", body="notes.txt", confirm=True)

    assert result.is_error and not shop.pulls
    github.fault = lambda request, serve: serve()
    ada.run(*resume_command(result), "-y")
    assert [(pull.title, pull.body) for pull in shop.pulls.values()] == [("Round", "notes.txt")]
