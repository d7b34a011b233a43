"""The e2e tools run the project's own code, and the server outlives each call."""

import json

import anyio
import pytest

from tests.e2e.conftest import plan, tester  # noqa: F401 - It is a fixture.
from tests.mcp.test_server import connected
from tests.plan_steps.conftest import is_running
from tests.standin.ports import is_listening

RECORDS = """
import os, subprocess
import wording

def prepare(page):
    print("Printed", wording.WORD)
    subprocess.run(["echo", "Echoed"])
    with open("passwords", "a") as file:
        print(os.environ["SITE_PASSWORD"], os.environ.get("LEFT_BEHIND"), file=file)
    os.environ["LEFT_BEHIND"] = "yes"
    os.chdir("/")
"""
HANGS = """
import json, os, time

def prepare(page):
    found = page.context.browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")
    with open("draft", "w") as file:
        json.dump([os.getpid(), *(each["id"] for each in found["processInfo"])], file)
    os.rename("draft", "processes")
    time.sleep(600)
"""


@pytest.fixture
def project(tester):  # noqa: F811
    launch = f"echo $SITE_PASSWORD >>launches; exec python3 -m http.server {tester.port} -b 127.0.0.1 -d site"
    config = {
        "base-url": f"127.0.0.1:{tester.port}",
        "launch": launch,
        "throwaway-passwords": ["SITE_PASSWORD"],
    }
    tester.write(".github/viber-gh.yml", json.dumps({"e2e": config}))
    tester.write("site/index.html", "<h1>Hello</h1>")
    tester.write("e2e/phrases.yml", "prepare:\n  python: own_steps.prepare\n")
    return tester


def test_each_call_loads_the_functions_afresh_and_gets_passwords_of_its_own(project):
    # The last step is unresolved, so each call walks the scenario and none runs a test.
    project.write("e2e/plan.md", plan(["Prepare", "=Everything works correctly"]))

    async def drive():
        async with connected(project) as client:

            async def generate(functions, word):
                project.write("e2e/own_steps.py", functions)
                project.write("e2e/wording.py", f"WORD = {word!r}")
                return (await client.call_tool("e2e_generate")).structured_content

            return (
                await generate(RECORDS, "one"),
                await generate(RECORDS.replace("Echoed", "Edited"), "two"),
                await generate("def prepare(page):\n    raise SystemExit('Bye')", ""),
                (await client.call_tool("e2e_check")).structured_content,
            )

    first, second, exited, checked = anyio.run(drive)

    assert "| Printed one\n  | Echoed" in first["notes"]
    assert "| Printed two\n  | Edited" in second["notes"]
    assert ("The walk ended" in exited["error"], "| Bye" in exited["notes"], checked["checked"]) == (
        True,
        True,
        1,
    )
    launches = project.read("launches").split()
    assert len(set(launches)) == 3
    assert project.read("passwords").split() == [launches[0], "None", launches[1], "None"]


def test_a_cancelled_call_stops_the_browser_and_the_app_and_writes_no_test(project):
    project.write("e2e/plan.md", plan(["Prepare", '="Hello" is shown']))
    project.write("e2e/own_steps.py", HANGS)

    async def drive():
        async with connected(project) as client:
            with anyio.fail_after(120):
                async with anyio.create_task_group() as calls:
                    calls.start_soon(client.call_tool, "e2e_generate")
                    while not (project.root / "processes").exists():
                        await anyio.sleep(0.05)
                    processes = json.loads(project.read("processes"))
                    assert len(processes) > 1 and all(map(is_running, processes[:2]))
                    assert is_listening(project.port)
                    calls.cancel_scope.cancel()
                while is_listening(project.port) or any(map(is_running, processes)):
                    await anyio.sleep(0.05)
            return (await client.call_tool("e2e_check")).structured_content

    assert [each["reason"] for each in anyio.run(drive)["stale"]] == ["It has no test."]
