import anyio

from tests.mcp.test_server import connected
from tests.spec.conftest import files_of
from tests.spec.samples import KEY


def test_the_tools_answer_as_the_commands_do_and_a_hook_cannot_reach_the_protocol(planned):
    planned.write(".git/hooks/pre-commit", "#!/bin/sh\ncat\necho not a message\n")
    (planned.root / ".git/hooks/pre-commit").chmod(0o755)
    before = files_of(planned)

    async def drive():
        async with connected(planned) as client:

            async def call(name, **arguments):
                with anyio.fail_after(120):
                    return (await client.call_tool(f"spec_{name}", arguments)).structured_content

            for name, arguments, words, code in [
                ("list", {"paths": ["shop"]}, ["shop"], 0),
                ("list", {"paths": [".."]}, [".."], 2),
                ("check", {}, [], 0),
                ("archive", {"run": KEY, "dry_run": True}, [KEY, "--dry-run"], 0),
                ("new", {}, [], 2),
                ("new", {"title": "Tax", "attach": ["-"]}, ["-t", "Tax", "--attach=-"], 2),
                ("issues", {"run": KEY}, [KEY], 2),
            ]:
                answer = await call(name, **arguments)
                answer.pop("notes", None)
                assert answer == planned.run("spec", name, *words, "--json", code=code).json | {
                    "exit_code": code
                }
            assert files_of(planned) == before

            assert (await call("archive", run=KEY))["commit"] == planned.git("rev-parse", "HEAD")
            started = await call("new", title="Tax", attach=["shop/cart.py"])
            assert planned.read(f"{started['path']}/attachments/cart.py") == "pass\n"

    anyio.run(drive)
