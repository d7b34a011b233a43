import json
import tomllib
from contextlib import asynccontextmanager

import anyio
import pytest
from filelock import AsyncFileLock
from mcp import Client, StdioServerParameters

from tests.e2e.conftest import copy_the_sample
from tests.events.conftest import CRASH, ours
from tests.forms.samples import ANSWERS, BODY, BUG, FOLDER
from tests.plan_steps.conftest import PLAN, dev, is_running, tasks  # noqa: F401 - It is a fixture.
from tests.spec.samples import RUN
from tests.standin import forked
from tests.standin.actions import start_run
from tests.standin.ports import reserve_port


@asynccontextmanager
async def connected(developer, **options):
    command = [developer.command, "mcp"]
    if developer.can_fork():
        command.insert(0, str(forked.interpreter(developer.warm_kind(["mcp"]))))
    server = StdioServerParameters(
        command=command[0], args=command[1:], env=developer.env(), cwd=developer.root
    )
    async with Client(server, **options) as client:
        yield client


def test_the_official_client_drives_every_job(dev, shop, github):  # noqa: F811
    # In a fork, no job would have to make its own imports.
    dev.forks = False
    dev.commit("Form", {f"{FOLDER}/bug.yml": BUG, "viber_gh/__main__.py": "raise SystemExit(9)"})
    issue = shop.open_issue(*CRASH.split("\n", 1))

    async def drive():
        async with connected(dev) as client:
            tools, called = {each.name: each for each in (await client.list_tools()).tools}, set()

            async def call(name, **arguments):
                """A write to GitHub is previewed first."""
                called.add(name)
                count, result = len(github.writes), await client.call_tool(name, arguments)
                assert not result.is_error and len(github.writes) == count, result
                if "confirm" in tools[name].input_schema["properties"]:
                    assert (
                        "preview" in result.structured_content and not tools[name].annotations.read_only_hint
                    )
                    result = await client.call_tool(name, arguments | {"confirm": True})
                    assert not result.is_error and len(github.writes) > count, result
                return result.structured_content

            assert (await call("triage", text=CRASH))["files"][0]["path"] == "shop/cart.py"
            assert (await call("forms_list"))["templates"][0]["file"] == "bug.yml"
            assert (await call("forms_lint"))["errors"] == 0
            assert (await call("forms_parse", text=BODY))["answers"] == ANSWERS
            assert (await call("issue_create", title="--help", template="bug.yml", answers=ANSWERS))[
                "body"
            ] == BODY
            await call("pr_create", title="Round")
            await call("triage_post", issue=issue.number)
            assert (await call("triage_backlog", limit=0))["issues"] == []
            pull = shop.pulls[3]
            fixed, deferred = pull.thread("Round later."), pull.thread("Cache it.", line=8)
            assert len((await call("pr_feedback"))["items"]) == 2
            assert (await call("plan_next"))["step"]["addresses"] == fixed.key
            assert "changed nothing" in (await client.call_tool("plan_done")).structured_content["error"]
            dev.write("shop/cart.py", "pass\n")
            assert (await call("plan_done", fixup=True))["open"] == ["T2"]
            assert dev.subjects()[-1] == "fixup! Add the cart"
            config = dev.read(".github/viber-gh.yml")
            dev.write(".github/viber-gh.yml", "plans:\n  test: touch ../ran\n")
            assert "need a yes" in (await client.call_tool("verify")).structured_content["error"]
            dev.commit("Name the tests", {".github/viber-gh.yml": "plans:\n  test: 'true'\n"})
            assert (await call("verify"))["shown"] is False and not (dev.root.parent / "ran").exists()
            assert set(tools["verify"].input_schema["properties"]) == {"base", "uncommitted"}
            dev.commit("Put the config back", {".github/viber-gh.yml": config})
            dev.push()
            await call("pr_feedback_reply")
            await call("pr_feedback_defer", keys=[deferred.key])
            assert (len(fixed.replies), len(deferred.replies), len(ours(issue))) == (1, 1, 1)

            theirs = shop.open_pull("totals", author="tom", number=2_000)
            asked = theirs.thread("Round later.", author="ada")
            asked.say("tom", "Done.")
            assert (await call("inbox"))["pull_requests"][0]["why"] == "1 comment answered"
            [seen] = (await call("pr_feedback_as_reviewer", pull_request=2_000))["threads"]
            assert (seen["asked"], seen["answer"], "flag" in seen) == ("Round later.", "Done.", True)
            await call("pr_feedback_resolve", pull_request=2_000, keys=[asked.key])
            assert shop.pulls.pop(2_000).threads[0].resolved

            start_run(shop, pull.head, "totals").fail("build", "error: No space left on device")
            assert (await call("ci"))["failures"][0]["cause"] == "infrastructure"
            github.world.identities[dev.environment["GH_TOKEN"]].permissions |= {"actions"}
            await call("ci_rerun")
            outside = await client.call_tool("ci", {"log_file": "../script.json"})
            assert "leads outside" in outside.structured_content["error"]

            assert (await call("spec_new", title="Export"))["is_new"]
            dev.commit("Plan", {PLAN: tasks(("a", "true")), f"{RUN}/roadmap.md": "1. API\n"})
            assert (await call("plan_show", plan=PLAN))["total"] == 1
            # The new spec has its goal, its criteria and its scope yet to be written.
            assert (await call("plan_lint"))["errors"] == (await call("spec_check"))["errors"] == 3
            assert not (await client.call_tool("plan_approve", {"plan": PLAN})).structured_content["approved"]
            called.add("plan_approve")
            await call("spec_issues", run="round", parent=issue.number)
            await call("spec_archive", run="round", force=True)
            assert [each["state"] for each in (await call("spec_list"))["runs"]] == ["archived", "open"]

            copy_the_sample(dev.root, reserve_port())
            for name in ("e2e_generate", "e2e_run"):
                scenarios = (await call(name, files=["e2e/scenarios/wishes/qa.md"]))["scenarios"]
                assert [each["status"] for each in scenarios] == ["passed"]
            assert (await call("e2e_list", files=["e2e/scenarios/wishes/qa.md"]))["scenarios"][0]["steps"]
            assert (await call("e2e_check", files=["e2e/scenarios/wishes/qa.md"]))["exit_code"] == 0
            assert (await call("e2e_bind", files=["e2e/scenarios/wishes/qa.md"]))["state"] == "done"
            assert (await call("e2e_answer"))["scenarios"][0]["status"] == "passed"
            await call("create_plan", plan_name="idea", plan_content="## Steps\n1. Round → a.py\n")
            await call("delete_plan", plan_name="idea")
            assert called == {name for name in tools if not name.startswith("viper-")}

    anyio.run(drive)


@pytest.mark.parametrize("when", ["before the commit", "again after a hook"])
def test_cancelling_plan_done_stops_its_check_and_commits_nothing(dev, when):  # noqa: F811
    # The check ends with 0 when it is stopped, so only the cancellation keeps the step from passing.
    check = (
        "grep -q slow a || exit 0; trap 'exit 0' TERM; sleep 600 & echo $! >../new; mv ../new ../pid; wait"
    )
    start = dev.commit("Plan", {PLAN: tasks(("a", "exec sh check.sh")), "check.sh": check})
    dev.write("a", "slow" if when == "before the commit" else "quick")
    dev.write(hook := ".git/hooks/pre-commit", "#!/bin/sh\necho slow >a; git add a")
    (dev.root / hook).chmod(0o755)

    async def drive():
        async with connected(dev) as client:
            with anyio.fail_after(90):
                async with anyio.create_task_group() as calls:
                    calls.start_soon(client.call_tool, "plan_done")
                    while not (dev.root.parent / "pid").exists():
                        await anyio.sleep(0.05)
                    calls.cancel_scope.cancel()
            # The job holds the plan's lock until it has cleaned up.
            async with AsyncFileLock(dev.root / ".git/viber-gh/lock", timeout=60):
                assert not is_running(dev.read("../pid"))

    anyio.run(drive)
    assert (dev.git("rev-parse", "HEAD"), dev.git("status", "-s")) == (start, "?? a")


def test_vipers_tools_give_each_of_its_reasons(ada, tmp_path):
    home = ada.root / ".opencode/plans"

    async def drive():
        async with connected(ada) as client:

            async def call(action, **arguments):
                result = await client.call_tool(f"viper-{action}", arguments)
                answer = result.structured_content
                assert result.is_error != answer["success"]
                return answer.get("reason") or answer

            async def edit(old, new="x", **more):
                return await call("edit-plan", plan="a", oldString=old, newString=new, **more)

            assert await call("write-plan", plan="..", content=" ") == "empty_content"
            assert await call("write-plan", plan="../a", content="x") == "invalid_name"
            assert await call("read-plan", plan="a", artifact="b/c") == "invalid_artifact"
            assert [await call("read-plan", plan="a"), await edit("one")] == ["not_found"] * 2
            assert await call("delete-plan", plan="a") == "plan_not_found"
            ada.write(home / "a/plan.md", "one two\r\none")
            assert await edit("one") == "must_read_first"
            assert (await call("read-plan", plan="a"))["content"] == "one two\r\none"
            assert [await edit("one", "one"), await edit(""), await edit("one")] == [
                "no_change",
                "old_string_not_found",
                "ambiguous_match",
            ]
            assert (await edit("one", r"\1$&", replaceAll=True))["replacements"] == 2
            assert (home / "a/plan.md").read_bytes() == b"\\1$& two\r\n\\1$&"
            ada.write(home / "a/plan.md", "Mine.")
            assert await edit("Mine") == "stale_read"
            assert ada.read((await call("write-plan", plan="a", content="New."))["replaced"]) == "Mine."
            ada.write(home / "a/status.md", "done: T1\n")
            await call("write-plan", plan="a", content="### Step 1 - Explore: Something else")
            await call("write-plan", plan="a", artifact="notes.md", content="x")

            (home / "out").symlink_to(tmp_path)
            (home / "a/dir.md").mkdir()
            assert [
                await call("write-plan", plan="out", content="x"),
                await call("delete-plan", plan="out"),
            ] == ["unsafe_path"] * 2
            assert await call("write-plan", plan="a", artifact="dir", content="x") == "io_error"
            assert (await call("list-plans"))["plans"] == [{"name": "a", "artifacts": ["notes", "plan"]}]
            await call("delete-plan", plan="a")

    anyio.run(drive)
    assert [each.name for each in home.iterdir()] == ["out"]


def test_nothing_but_protocol_reaches_stdout(ada):
    process = ada.start("mcp")
    hello = {
        "protocolVersion": "2025-06-18",
        "capabilities": {},
        "clientInfo": {"name": "test", "version": "1"},
    }
    for message in (
        {"id": 1, "method": "initialize", "params": hello},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/call", "params": {"name": "pr_feedback", "arguments": {}}},
    ):
        print(json.dumps({"jsonrpc": "2.0"} | message), file=process.stdin, flush=True)
    answers = [json.loads(process.stdout.readline()) for _ in range(2)]

    assert ([each["id"] for each in answers], answers[1]["result"]["isError"]) == ([1, 2], True)
    assert process.communicate()[0] == ""


def test_setup_adds_the_entry_and_keeps_the_clients_settings(ada):
    ada.write(".mcp.json", '{\n\t"mcpServers": {"other": {"command": "é"}}\n}')
    ada.write(".codex/config.toml", '# Mine\nmodel = "x"')
    flags = ("--mcp", "claude", "--mcp", "codex", "--mcp", "opencode", "--json")

    first, second = ([each["status"] for each in ada.run("setup", *flags).json["files"]] for _ in range(2))

    assert (first, second) == (["upgraded", "upgraded", "created"], ["kept"] * 3)
    assert json.loads(ada.read(".mcp.json"))["mcpServers"] == {
        "other": {"command": "é"},
        "viber-gh": {"command": "viber-gh", "args": ["mcp"]},
    }
    assert ada.read(".codex/config.toml").startswith('# Mine\nmodel = "x"\n\n[mcp_servers.viber-gh]')
    assert json.loads(ada.read("opencode.json"))["$schema"] == "https://opencode.ai/config.json"
    codex = ada.read(".codex/config.toml")
    assert {"GH_HOST", "GH_ENTERPRISE_TOKEN", "VIBER_GH_MODEL_KEY", "HTTPS_PROXY"} < set(
        tomllib.loads(codex)["mcp_servers"]["viber-gh"]["env_vars"]
    )
    ada.write(
        ".codex/config.toml", codex.partition("env_vars")[0] + 'env_vars = ["GH_TOKEN", "GITHUB_TOKEN"]\n'
    )
    ada.run("setup", "--mcp", "codex")
    assert ada.read(".codex/config.toml") == codex
    ada.write("opencode.json", "// Mine\n{}")
    assert "Add by hand" in ada.run("setup", "--mcp", "opencode", code=2).err
