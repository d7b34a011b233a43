"""Builds and runs the command of the user's own coding agent."""

import re
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from viber_gh.config.schema import Config
from viber_gh.errors import BadInput
from viber_gh.formats.plans import shell_text
from viber_gh.jobs import shell

ROLES = ("fast", "default", "smart")
_CLAUDE_MODELS = ("haiku", "sonnet", "opus")
# Each is a command, and what `{model}` is for each role unless the config says.
PRESETS = {
    "claude": ("claude -p --permission-mode acceptEdits --model {model} {allowed-tools}", _CLAUDE_MODELS),
    "codex": (
        "codex exec --sandbox workspace-write --config model_reasoning_effort={effort} --model {model} -",
        ("", "", ""),
    ),
    "opencode": ("opencode run --model {model}", ("", "", "")),
}
_EFFORTS = ("low", "medium", "high")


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
        command, usual = PRESETS.get(given.lower().removesuffix("-code"), (given, general))
        models = (getattr(config.plans.models, role) or each for role, each in zip(ROLES, usual, strict=True))
        return cls(command, tuple(models), config.plans.agent_timeout)

    @property
    def is_preset(self) -> bool:
        return any(self.command == command for command, _ in PRESETS.values())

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
        quoted["allowed-tools"] = _allowed_tools(checks)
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


def _allowed_tools(checks: Sequence[str]) -> str:
    """Build the flag that lets Claude Code run the checks. It matches each command of a chain by itself."""
    parts = dict.fromkeys(part for check in checks for part in shell_text.simple_commands(check))
    # Brackets would end the rule, and a star would widen it.
    rules = [f"Bash({part} *)" for part in parts if not re.search(r"[(){}*]", part)]
    return shlex.join(["--allowedTools", *rules]) if rules else ""
