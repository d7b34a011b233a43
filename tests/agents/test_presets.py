"""The commands of the presets. under_agents.py runs them with the real programs."""

import json
import shlex

import pytest

from viber_gh.config.schema import Config
from viber_gh.jobs.agent import PRESETS, Agent


def words(agent, *checks):
    return shlex.split(agent.command_for("fast", "prompt.md", checks))


def test_copilot_may_run_the_programs_of_the_checks_but_of_git_only_that_subcommand():
    checks = ("CI=1 pytest -q a && pytest b", "git diff --check | ./judge.sh", "git -C x push", "ls *.py")

    command = words(Agent.of(Config(), "copilot"), *checks)

    assert [each for each in command if each.startswith("shell")] == [
        "shell(pytest:*)",
        "shell(git diff:*)",
        "shell(./judge.sh:*)",
    ]


def test_a_reviewing_opencode_may_only_read_git_and_run_the_checks():
    variable, *command = words(Agent.of(Config(), "opencode").read_only(), "grep 'a b' c")

    rules = json.loads(variable.removeprefix("OPENCODE_PERMISSION="))
    assert (command, rules["edit"]) == (["opencode", "run"], "deny")
    assert next(iter(rules["bash"].items())) == ("*", "deny")
    assert rules["bash"]["grep 'a b' c *"] == "allow"


@pytest.mark.parametrize("name", PRESETS)
def test_a_read_only_preset_is_still_a_preset(name):
    agent = Agent.of(Config(), name)

    assert agent.read_only().is_preset
    assert agent != agent.read_only() == agent.read_only().read_only()


def test_a_custom_command_has_no_read_only_variant():
    agent = Agent.of(Config(), "my-agent --write")

    assert agent.read_only() == agent
