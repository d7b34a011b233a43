"""Pins what programs and people rely on: flags, MCP tools, JSON keys and terminal output.

After a change that is meant, run this with VIBER_GH_RECORD=1 and read the diff of the .txt files.
"""

import json
import os
import re
import shlex
from pathlib import Path

import anyio
import click

from tests.events.conftest import BOT, CRASH, Runner
from tests.forms.samples import ANSWERS, BODY, BUG, FOLDER
from tests.mcp.test_server import connected
from tests.plan_steps.conftest import AGENT, PLAN, dev, tasks  # noqa: F401 - It is a fixture.
from tests.spec.samples import RUN
from tests.standin import payloads
from tests.standin.actions import start_run
from tests.standin.developer import Developer
from viber_gh.cli.main import main

VARYING = {
    r"127\.0\.0\.1:\d+": "HOST",
    r"\d{4}-\d\d-\d\d(-\d\d-\d\d-\d\d)?": "DATE",
    r"\b(?:[0-9a-f]{40}|[0-9a-f]{12}|[0-9a-f]{7})\b": "SHA",
    r"\b\d+\.\d s\b": "SECONDS",
    r" +$": "",
}


def assert_pinned(name, lines):
    text, file = "\n".join(lines) + "\n", Path(__file__).with_name(name)
    if os.environ.get("VIBER_GH_RECORD"):
        file.write_text(text, encoding="utf-8")
    assert text == file.read_text(encoding="utf-8")


def key_paths(value, path=""):
    """The path of each key in a JSON value, such as `items[].key`."""
    if isinstance(value, dict) and value:
        return {each for key, inner in value.items() for each in key_paths(inner, f"{path}.{key}")}
    if isinstance(value, list) and value:
        return {each for inner in value for each in key_paths(inner, f"{path}[]")}
    return {path.removeprefix(".")}


def usages(command, name):
    """One line for each command, with its arguments and flags."""
    if isinstance(command, click.Group):
        for word, inner in sorted(command.commands.items()):
            yield from usages(inner, f"{name} {word}")
        return
    flags = [each for each in command.params if isinstance(each, click.Option)]
    arguments = len(command.params) - len(flags)
    yield f"{name} ({arguments}): " + " ".join("/".join(each.opts + each.secondary_opts) for each in flags)


def test_the_commands_keep_their_flags():
    assert_pinned("flags.txt", usages(main, "viber-gh"))


def test_the_mcp_tools_keep_their_arguments_and_hints(ada):
    async def list_tools():
        async with connected(ada) as client:
            return (await client.list_tools()).tools

    lines = []
    for tool in sorted(anyio.run(list_tools), key=lambda each: each.name):
        hints = [name for name, is_set in tool.annotations.model_dump().items() if is_set]
        lines.append(f"{tool.name}: {' '.join(hints)}")
        for name, schema in tool.input_schema["properties"].items():
            lines.append(f"  {name}: {json.dumps({key: schema[key] for key in schema if key != 'title'})}")

    assert_pinned("tools.txt", lines)


def test_each_job_keeps_its_output_and_its_json_keys(dev, shop, github, tmp_path):  # noqa: F811
    lines = []

    def run(command, stdin="", first="", by=dev):
        """Runs it for its text, and then again for its JSON. `first` is a flag of the first run alone."""
        words = shlex.split(command)
        text = by.run(*words, *first.split(), stdin=stdin, code=None)
        keys = sorted(key_paths(by.run(*words, "--json", stdin=stdin, code=None).json))
        lines.extend([f"$ {command} {first}", text.out + text.err, f"exit {text.code}: {' '.join(keys)}\n"])

    dev.commit("Form", {f"{FOLDER}/bug.yml": BUG, "answers.json": json.dumps(ANSWERS)})
    dev.push()
    issue = shop.open_issue(*CRASH.split("\n", 1))
    run("triage --text -", CRASH)
    run("triage 1 --post --yes", first="--dry-run")
    run("triage 404")
    run("forms list")
    run("forms lint")
    run("forms parse --text -", BODY)
    run("issue-create -T bug.yml --title Rounding --answers answers.json --yes", first="--dry-run")
    run("pr-create --title Round --yes", first="--dry-run")
    pull = shop.pulls[3]
    pull.thread("Round later.")
    deferred = pull.thread("Cache it.", line=8)
    run("pr-feedback")
    run("plan next")
    dev.write("shop/cart.py", "pass\n")
    run("plan done -m 'Round once'", first="--dry-run")
    dev.push()
    run("pr-feedback --reply --yes", first="--dry-run")
    run(f"pr-feedback --defer {deferred.key} --yes")
    failed = start_run(shop, pull.head, "totals").fail("build", "shop/cart.py:1:1: error: no cart")
    run("ci")
    run("ci --log -", failed.log)
    run("pr-feedback --dry-run")
    run("inbox --dry-run")
    run("verify --test true")
    run("verify 3")
    mira = Developer(github, tmp_path / "mira", "mira").clone(shop)
    run("inbox", by=mira)
    run("pr-feedback 3 --as-reviewer", by=mira)
    dev.commit("Plan", {PLAN: tasks(("a", "true")), f"{RUN}/roadmap.md": "1. API\n"})
    run("plan list")
    run(f"plan show {PLAN}")
    run("plan lint")
    run(f"plan show {PLAN} --handoff")
    run(f"plan approve {PLAN} --dry-run")
    run(f"plan run {PLAN} --dry-run")
    run("fix 1 --test true --dry-run --agent")
    run("spec check")
    run("spec issues round --parent 1 --yes", first="--dry-run")
    run("spec archive round --force", first="--dry-run")
    run("spec new --title Export")
    run("spec list")
    run("e2e check --all")
    dev.write("cases.csv", "ID,Title,Steps,Data,Expected\nShop\nC1,Paying,Type a name,Ada,It is shown\n")
    run("e2e list cases.csv")
    run("e2e generate --agent claude")
    run("setup --uses acme/viber-gh@main --yes")

    runner = Runner(github, tmp_path / "runner", BOT)
    for event in (payloads.commented(issue, "ada", "/viber triage\n/viber help"), payloads.pushed(pull)):
        handled = runner.deliver(event, "--json")
        lines += [f"$ event {event[0]}", " ".join(handled.outputs), " ".join(sorted(key_paths(handled.json)))]

    text = "\n".join(lines).replace(str(tmp_path), "").replace(AGENT.removesuffix(" {role}"), "AGENT")
    for pattern, name in VARYING.items():
        text = re.sub(pattern, name, text, flags=re.MULTILINE)
    assert_pinned("output.txt", [text])
