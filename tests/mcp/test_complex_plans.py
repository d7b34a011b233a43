from pathlib import Path

import anyio

from tests.mcp.test_server import connected

PLAN = "## Goal\nOnce.\n## Steps\n1. Sum -> shop/cart.py:12\n\n## Verification\n- Run `true`\n"
PLACES = [".ai_plans/a.md", ".ai_plans/b/plan.md", ".complex_plans/17-c.md", ".complex_plans/d/plan.md"]


def test_each_of_complex_plans_places_opens(ada):
    ada.commit("Plans", dict.fromkeys(PLACES, PLAN))

    assert [each["plan"] for each in ada.run("plan", "list", "--json").json["plans"]] == PLACES
    assert ada.run("plan", "show", "c", "--json").json["tasks"][0]["files"] == ["shop/cart.py"]


def test_create_plan_lints_and_neither_tool_loses_a_persons_words(ada, tmp_path):
    ada.write(".complex_plans/old.md", "Mine")
    (ada.root / "out").symlink_to(tmp_path)

    async def drive():
        async with connected(ada) as client:

            async def call(tool, name, **arguments):
                return (await client.call_tool(tool, {"plan_name": name, **arguments})).structured_content

            async def create(name, content=PLAN, **arguments):
                return await call("create_plan", name, plan_content=content, **arguments)

            assert (await create("a", "Just words"))["findings"][0]["level"] == "error"
            assert (await create("a")).keys() == {"success", "plan", "path"}
            assert (await create("old"))["path"].endswith(".complex_plans/old.md")
            ada.write(".ai_plans/a/plan.md", "Edited")
            assert Path((await create("a"))["replaced"]).read_text() == "Edited"

            assert (await create("../a"))["reason"] == "invalid_name"
            for folder in ("..", str(tmp_path), "out", "missing"):
                assert (await create("b", workspace_root=folder))["reason"] == "unsafe_path"
            assert (await create("b", workspace_root="shop"))["path"].endswith("shop/.ai_plans/b/plan.md")

            ada.write(".ai_plans/a/plan.md", "Edited again")
            ada.write(".ai_plans/a/notes.md", "Notes")
            assert Path((await call("delete_plan", "a"))["saved"]).read_text() == "Edited again"
            assert (await call("delete_plan", "a"))["reason"] == "plan_not_found"

    anyio.run(drive)
    assert [each.name for each in (ada.root / ".ai_plans/a").iterdir()] == ["notes.md"]
