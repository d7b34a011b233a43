"""Builds and runs the command of the user's own coding agent."""

import json
import re
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from viber_gh.config.schema import Config
from viber_gh.errors import BadInput
from viber_gh.formats.plans import shell_text
from viber_gh.jobs import shell

ROLES = ("fast", "default", "smart")
_CLAUDE_MODELS = ("haiku", "sonnet", "opus")
_EFFORTS = ("low", "medium", "high")
_READING_GIT = ("git diff", "git log", "git show", "git status")
_PROGRAM = re.compile(r"(?:\w+=\S* +)*((?:git|gh) \w[\w-]*|(?!git |gh )[\w./-]+)(?: |$)")


@dataclass(frozen=True)
class Preset:
    """How a known agent is started, and what `{model}` is for each of `ROLES` unless the config says."""

    command: str
    read_only_command: str
    models: tuple[str, ...] = ("", "", "")


_CODEX_MODEL = "--config model_reasoning_effort={effort} --model {model}"
PRESETS = {
    "claude": Preset(
        "claude -p --permission-mode acceptEdits --model {model} {allowed-tools}",
        "claude -p --permission-mode dontAsk --disallowedTools Edit,Write,NotebookEdit "
        "--model {model} {allowed-tools}",
        _CLAUDE_MODELS,
    ),
    "codex": Preset(
        f"codex exec --sandbox workspace-write {_CODEX_MODEL} -",
        f"codex exec --sandbox read-only {_CODEX_MODEL} -",
    ),
    "opencode": Preset(
        "opencode run --model {model}",
        "OPENCODE_PERMISSION={opencode-read-only} opencode run --model {model}",
    ),
    "copilot": Preset(
        "copilot --silent --no-ask-user --allow-tool write --model {model} {copilot-tools}",
        "copilot --silent --no-ask-user --deny-tool write --model {model} {copilot-tools}",
    ),
}


@dataclass(frozen=True)
class Agent:
    """A command with placeholders, the model for each of `ROLES`, and the time limit of one try."""

    command: str
    models: tuple[str, ...]
    seconds: int

    @classmethod
    def of(cls, config: Config, named: str | None) -> "Agent":
        if not (given := (named or config.plans.agent).strip()):
            raise BadInput(
                "No agent is configured.",
                f"Give --agent or `plans.agent`: {', '.join(PRESETS)}, or a command. "
                "To do the steps yourself, run: viber-gh plan next",
            )
        general = [model.model if (model := getattr(config.models, role)) else "" for role in ROLES]
        preset = PRESETS.get(given.lower().removesuffix("-code"))
        command, usual = (preset.command, preset.models) if preset else (given, tuple(general))
        models = (getattr(config.plans.models, role) or each for role, each in zip(ROLES, usual, strict=True))
        return cls(command, tuple(models), config.plans.agent_timeout)

    @property
    def is_preset(self) -> bool:
        return any(self.command in (each.command, each.read_only_command) for each in PRESETS.values())

    def read_only(self) -> "Agent":
        """Return this agent without the means to edit files. A custom command stays as it is."""
        commands = {each.command: each.read_only_command for each in PRESETS.values()}
        return replace(self, command=commands.get(self.command, self.command))

    def level_of(self, model: str) -> int | None:
        """Find a task's model in `ROLES`. It may be a role, a configured model or viber's name for one."""
        for names in (ROLES, self.models, _CLAUDE_MODELS):
            if model in (lowered := [each.lower() for each in names]):
                return lowered.index(model)
        return None

    def command_for(self, role: str, prompt_file: str, checks: Sequence[str] = ()) -> str:
        """Fill in the placeholders. Of a plan, only its trusted checks can enter, and of a review nothing."""
        level = ROLES.index(role)
        values = {
            "model": self.models[level],
            "role": role,
            "effort": _EFFORTS[level],
            "prompt-file": prompt_file,
        }
        command = self.command
        if not values["model"]:
            command = re.sub(r" (?:--model|-m)[ =]\{model\}", "", command)
        quoted = {name: shlex.quote(value) for name, value in values.items()}
        allowed = _allowed_commands(checks)
        quoted["allowed-tools"] = _claude_tools(allowed)
        quoted["copilot-tools"] = _copilot_tools(allowed)
        quoted["opencode-read-only"] = _opencode_read_only(allowed)
        return re.sub(rf"\{{({'|'.join(quoted)})\}}", lambda match: quoted[match[1]], command).strip()

    def run(
        self,
        root: Path,
        role: str,
        task: str,
        prompt_file: str,
        checks: Sequence[str],
        more: Mapping[str, str] | None = None,
    ) -> shell.ShellResult:
        variables = {
            "VIBER_GH_TASK": task,
            "VIBER_GH_ROLE": role,
            "VIBER_GH_PROMPT_FILE": str(root / prompt_file),
            "VIBER_GH_MODEL": self.models[ROLES.index(role)],
        }
        command = self.command_for(role, prompt_file, checks)
        return shell.run_agent(command, root, self.seconds, root / prompt_file, variables | dict(more or {}))


def _allowed_commands(checks: Sequence[str]) -> list[str]:
    """Split the checks for the agents' rules, which match each command of a chain by itself."""
    parts = dict.fromkeys(part for check in checks for part in shell_text.simple_commands(check))
    # Brackets would end a rule, and a star would widen it.
    return [part for part in parts if not re.search(r"[(){}*]", part)]


def _claude_tools(commands: Sequence[str]) -> str:
    return shlex.join(["--allowedTools", *(f"Bash({each} *)" for each in commands)]) if commands else ""


def _copilot_tools(commands: Sequence[str]) -> str:
    """Build the flags that let Copilot run the commands. Its rules name a program, and no arguments."""
    programs = dict.fromkeys(match[1] for each in commands if (match := _PROGRAM.match(each)))
    return shlex.join(word for each in programs for word in ("--allow-tool", f"shell({each}:*)"))


def _opencode_read_only(commands: Sequence[str]) -> str:
    """Build OpenCode's permissions. Its shell would otherwise run anything. The last rule that fits wins."""
    rules = {"*": "deny"} | {f"{each} *": "allow" for each in (*_READING_GIT, *commands)}
    return shlex.quote(json.dumps({"edit": "deny", "bash": rules}))
