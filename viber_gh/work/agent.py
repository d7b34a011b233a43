"""The user's own coding agent, as a command."""

import re
import shlex
from dataclasses import dataclass
from pathlib import Path

from viber_gh.config import Config
from viber_gh.errors import BadInput
from viber_gh.work import shell

ROLES = ("fast", "default", "smart")
# Each is a command, and what `{model}` is for each role unless the config says.
PRESETS = {
    "claude": ("claude -p --permission-mode acceptEdits --model {model}", ("haiku", "sonnet", "opus")),
    "codex": (
        "codex exec --sandbox workspace-write --config model_reasoning_effort={effort} --model {model} -",
        ("", "", ""),
    ),
    "opencode": (
        'opencode run "Do what the attached file says." --model {model} --file {prompt-file}',
        ("", "", ""),
    ),
}
_EFFORTS = ("low", "medium", "high")


@dataclass(frozen=True)
class Agent:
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

    def command_for(self, role: str, prompt_file: str) -> str:
        """No word of a plan or a review is ever part of it."""
        level = ROLES.index(role)
        values = {
            "model": self.models[level],
            "role": role,
            "effort": _EFFORTS[level],
            "prompt-file": prompt_file,
        }
        command = (
            self.command if values["model"] else re.sub(r" (?:--model|-m)[ =]\{model\}", "", self.command)
        )
        return re.sub(
            r"\{(model|role|effort|prompt-file)\}", lambda hole: shlex.quote(values[hole[1]]), command
        )

    def run(self, root: Path, role: str, task: str, prompt_file: str) -> shell.Ran:
        variables = {
            "VIBER_GH_TASK": task,
            "VIBER_GH_ROLE": role,
            "VIBER_GH_PROMPT_FILE": str(root / prompt_file),
        }
        variables["VIBER_GH_MODEL"] = self.models[ROLES.index(role)]
        return shell.run(
            self.command_for(role, prompt_file),
            root,
            self.seconds,
            stdin=root / prompt_file,
            variables=variables,
        )
