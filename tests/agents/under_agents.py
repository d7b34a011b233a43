"""Runs real coding agents against a scripted model. scripts/check-agents starts this without a network."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.action.acting import only_loopback  # noqa: F401
from tests.action.tools import PROJECT
from tests.agents.model import Create, Model, Shell
from tests.agents.programs import AGENTSKILLS, FOLDER
from tests.agents.test_skills import PLUGIN, SKILLS
from tests.plan_steps.conftest import PLAN, committed, tasks
from viber_gh.config.schema import Config
from viber_gh.jobs.agent import PRESETS, Agent

WITH_HOOKS = ("claude", "codex", "copilot")
# A person would trust the folder, and approve Codex's hook, at a prompt.
TRUSTING = {"codex": " --dangerously-bypass-hook-trust", "copilot": " --trust-folder"}
# With a model of this family, Codex and Copilot offer their tool for patches.
PATCHING = "gpt-5.5"
CHECK = "sh check.sh now"
CODEX_CONFIG = """\
model = "{name}"
model_provider = "scripted"
[model_providers.scripted]
name = "scripted"
base_url = "{url}/v1"
wire_api = "responses"
[projects."{root}"]
trust_level = "trusted"
"""


@pytest.fixture
def model():
    with Model() as server:
        yield server


@pytest.fixture
def dev(ada, model, tmp_path):
    """With the agents on her path, an empty home, and a plan of one task."""
    folders = (
        FOLDER / "bin",
        Path(sys.executable).parent,
        Path(shutil.which("node")).parent,
        "/usr/bin",
        "/bin",
    )
    provider = {
        "npm": "@ai-sdk/openai-compatible",
        "options": {"baseURL": f"{model.url}/v1"},
        "models": {"m": {}},
    }
    # Codex does not work fully with a home inside the temporary folder.
    (temporary := tmp_path / "tmp").mkdir()
    ada.environment |= {
        "PATH": os.pathsep.join(map(str, folders)),
        "TMPDIR": str(temporary),
        "ANTHROPIC_BASE_URL": model.url,
        "ANTHROPIC_API_KEY": "none",
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        "OPENCODE_CONFIG_CONTENT": json.dumps({"model": "scripted/m", "provider": {"scripted": provider}}),
        "OPENCODE_DISABLE_MODELS_FETCH": "1",
        "npm_config_offline": "true",
        "COPILOT_PROVIDER_BASE_URL": f"{model.url}/v1",
        "COPILOT_OFFLINE": "true",
        # Copilot does not start without certificates.
        "SSL_CERT_DIR": None,
        "GH_TOKEN": None,
    }
    use_model(ada, model, "m")
    ada.commit("Plan", {PLAN: tasks(("a", CHECK)), "check.sh": "cat a && echo checked-$((6 * 7))\n"})
    return ada


def use_model(dev, model, name):
    dev.write("../.codex/config.toml", CODEX_CONFIG.format(name=name, url=model.url, root=dev.root))
    dev.environment["COPILOT_MODEL"] = name


def shell(dev, command, **env):
    """Run a command with a prompt on its input, and return its standard output."""
    options = {"cwd": dev.root, "env": dev.env(env), "capture_output": True, "text": True, "timeout": 120}
    run = subprocess.run(command, shell=True, input="Go on.", **options)
    assert run.returncode == 0, run.stdout + run.stderr
    return run.stdout


def command_of(host):
    """The preset's command, in a folder that is trusted."""
    return Agent.of(Config(), host).command_for("fast", "") + TRUSTING.get(host, "")


@pytest.mark.parametrize("host", PRESETS)
def test_the_skills_are_offered_to_the_model(dev, model, host):
    dev.run("setup", "--skills")

    shell(dev, command_of(host))

    assert [name for name in SKILLS if name not in model.heard] == []
    assert "viber-gh:setup" not in model.heard


@pytest.mark.parametrize("host", PRESETS)
def test_plan_run_completes_a_task_and_the_agent_may_run_its_check(dev, model, host):
    dev.run("setup", "--skills", "--hook")
    dev.commit("Set up")
    model.script(Create(dev.root / "a", "done"), Shell(CHECK))

    result = dev.run("plan", "run", "--agent", host, "--json").json

    assert [(each["id"], each["status"]) for each in result["steps"]] == [("T1", "done")]
    assert "Only these files may change" in model.heard
    assert "checked-42" in model.results[-1]
    assert (dev.read("a"), committed(dev)[0], dev.git("status", "-s")) == ("done\n", "a", "")


@pytest.mark.parametrize("host", PRESETS)
def test_a_read_only_agent_can_read_but_not_write_and_its_last_words_reach_us(dev, model, host, monkeypatch):
    words = "- Minor a:1 - It is short.\n\nVERDICT: PASS"
    model.script(Create(dev.root / "a", "1"), Shell("echo 1 >b"), Shell("git log -1"), last_words=words)
    dev.write("../prompt.md", "Judge it.")
    monkeypatch.setattr(os, "environ", dev.env())

    result = Agent.of(Config(), host).read_only().run(dev.root, "default", "T1", "../prompt.md", [])

    monkeypatch.undo()
    assert (result.exit_code, dev.git("status", "-s")) == (0, "")
    assert result.output.endswith(words)
    assert dev.git("rev-parse", "HEAD") in model.results[-1]


@pytest.mark.parametrize("host", PRESETS)
def test_plan_run_reads_the_verdict_of_a_review(dev, model, host):
    model.script(Create(dev.root / "a", "done"), last_words="- Minor a:1 - It is short.\n\nVERDICT: PASS")

    result = dev.run("plan", "run", "--agent", host, "--review", "--json").json

    assert result["reviews"][0] == {
        "of": "T1",
        "rounds": 0,
        "findings": [{"blocking": False, "file": "a", "line": 1, "text": "It is short."}],
    }


@pytest.mark.parametrize(
    ("host", "name"), [*((host, "m") for host in WITH_HOOKS), ("codex", PATCHING), ("copilot", PATCHING)]
)
def test_the_hook_refuses_an_edit_outside_the_step_and_the_model_is_told_why(dev, model, host, name):
    use_model(dev, model, name)
    dev.run("setup", "--hook", host)
    dev.commit("Set up")
    dev.run("plan", "next")
    model.script(Create(dev.root / "b", "1"), Create(dev.root / "a", "1"))

    shell(dev, command_of(host))

    assert "viber-gh refused this edit. T1 may change only a." in model.results[0]
    assert dev.git("status", "-s") == "?? a"


@pytest.mark.parametrize("host", WITH_HOOKS)
def test_the_hook_refuses_a_reviewers_edit(dev, model, host):
    dev.run("setup", "--hook")
    dev.commit("Set up")
    model.script(Create(dev.root / "a", "1"))

    shell(dev, command_of(host), VIBER_GH_READ_ONLY="1")

    assert "no file of the repository may change" in model.results[0]
    assert dev.git("status", "-s") == ""


@pytest.mark.parametrize("host", WITH_HOOKS)
def test_the_hook_blocks_nothing_where_viber_gh_is_not_installed(dev, model, host):
    dev.run("setup", "--hook")
    dev.run("plan", "next")
    model.script(Create(dev.root / "b", "1"))
    folders = dev.environment["PATH"].split(os.pathsep)

    shell(dev, command_of(host), PATH=os.pathsep.join(f for f in folders if not Path(f, "viber-gh").exists()))

    assert dev.read("b") == "1\n"


def test_agentskills_accepts_each_skill_as_it_ships_and_as_setup_writes_it(dev):
    dev.run("setup", "--skills")

    for home in (PLUGIN / "skills", dev.root / ".agents/skills"):
        for name in SKILLS:
            assert "Valid skill" in shell(dev, f"'{AGENTSKILLS}' validate '{home / name}'")


@pytest.mark.parametrize("folder", [PROJECT, PLUGIN], ids=["marketplace", "plugin"])
def test_claude_code_accepts_the_manifest(dev, folder):
    assert "Validation passed" in shell(dev, f"claude plugin validate --strict '{folder}'")


def test_the_plugin_installs_from_the_marketplace_with_its_skills_and_no_hook(dev, model):
    shell(dev, f"claude plugin marketplace add '{PROJECT}' && claude plugin install viber-gh@viber-gh")
    dev.run("plan", "next")
    model.script(Create(dev.root / "b", "1"))

    shell(dev, command_of("claude"))

    assert [name for name in SKILLS if f"viber-gh:{name}" not in model.heard] == []
    assert dev.read("b") == "1\n"
