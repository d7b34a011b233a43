"""Answers that a model can take, and a yes that comes from the user where the client can ask."""

import json

import anyio
import pytest
from mcp.types import ElicitResult

from tests.forms.samples import ANSWERS, BUG, FOLDER
from tests.mcp.test_server import connected
from tests.plan_steps.conftest import PLAN, dev, tasks  # noqa: F401 - It is a fixture.


def test_a_long_review_gives_the_words_of_what_is_owed_in_a_few_kilobytes(dev, pull):  # noqa: F811
    threads = [
        pull.thread(f"Please rename this, number {number}. {'Reason. ' * 100}") for number in range(30)
    ]
    dev.commit("Plan", {PLAN: tasks(*[(f"file-{number}", "true") for number in range(400)])})

    async def drive():
        async with connected(dev) as client:
            short = await client.call_tool("pr_feedback")
            last = await client.call_tool("pr_feedback", {"keys": [threads[-1].key]})
            full = await client.call_tool("pr_feedback", {"full": True})
            return short, last, full, await client.call_tool("plan_show", {"plan": PLAN})

    short, last, full, plan = (json.loads(each.content[0].text) for each in anyio.run(drive))

    assert len(json.dumps(short)) < 13_000 and len(short["items"]) + len(short["more_keys"]) == 30
    assert "Please rename this, number 0." in short["items"][0]["text"]
    assert [each["text"].count("Reason.") for each in last["items"]] == [100]
    assert len(full["items"]) == 30 and "reply_file" in full["items"][0]
    assert len(json.dumps(plan)) < 25_000 and len(plan["tasks"]) + plan["cut"]["tasks"] == 400


@pytest.mark.parametrize("mode", ["legacy", "auto"])
def test_where_the_client_can_ask_only_the_users_own_yes_counts(dev, pull, shop, mode):  # noqa: F811
    thread, asked, answers = (
        pull.thread("Why zero?"),
        [],
        ["decline", "accept", "decline", "accept", "accept"],
    )
    dev.commit("Form", {f"{FOLDER}/bug.yml": BUG})
    dev.push()
    dev.write(PLAN, tasks(("a", "touch ../ran")))
    dev.write("a", "1")

    async def user(_, question):
        asked.append(question.message)
        return ElicitResult(action=answers[len(asked) - 1], content={})

    async def drive():
        async with connected(dev, elicitation_callback=user, mode=mode) as client:
            reply = {"pick": thread.key, "message": "A cart never pays out."}
            declined = await client.call_tool("pr_feedback_reply", reply | {"confirm": True})
            assert declined.is_error and "did not agree" in declined.content[0].text
            assert len(thread.comments) == 1
            await client.call_tool("pr_feedback_reply", reply)
            assert (await client.call_tool("plan_done", {"plan": PLAN, "trust_commands": True})).is_error
            await client.call_tool(
                "issue_create", {"template": "bug", "title": "It fails", "answers": ANSWERS}
            )
            await client.call_tool("plan_approve", {"plan": PLAN})

    anyio.run(drive)

    assert "| A cart never pays out." in asked[0] and len(thread.comments) == 2
    assert "touch ../ran" in asked[2] and not (dev.root.parent / "ran").exists()
    assert "It fails" in asked[3] and len(shop.issues) == 1
    dev.run("plan", "done", PLAN)
