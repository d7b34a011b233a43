"""The coding agents that scripts/check-agents runs, and the validator of skills. Run this to get them."""

import hashlib
import subprocess
import sys

from tests.action.tools import PROJECT

NPM_PACKAGES = (
    "@anthropic-ai/claude-code@2.1.358",
    "@openai/codex@0.177.3",
    "opencode-ai@1.19.5",
    "@github/copilot@1.0.102",
)
VALIDATOR = "skills-ref==0.1.1"
_DIGEST = hashlib.sha256(" ".join((*NPM_PACKAGES, VALIDATOR)).encode()).hexdigest()[:8]
FOLDER = PROJECT / ".cache" / f"agents-{_DIGEST}"
AGENTSKILLS = FOLDER / "validator/bin/agentskills"
# The packages' install scripts are not run. All they do is to put these programs in place.
_PROGRAMS = {
    "claude": "@anthropic-ai/claude-code-linux-*/claude",
    "codex": "@openai/codex/bin/codex.js",
    "opencode": "opencode-linux-*/bin/opencode",
    "copilot": "@github/copilot/npm-loader.js",
}


def install():
    subprocess.run(
        ["npm", "install", "--silent", "--ignore-scripts", "--prefix", FOLDER, *NPM_PACKAGES], check=True
    )
    (FOLDER / "bin").mkdir(exist_ok=True)
    for name, pattern in _PROGRAMS.items():
        (FOLDER / "bin" / name).unlink(missing_ok=True)
        program = min((FOLDER / "node_modules").glob(pattern))
        (FOLDER / "bin" / name).symlink_to(".." / program.relative_to(FOLDER))
    environment = FOLDER.resolve() / "validator"
    subprocess.run(["uv", "venv", "--quiet", "--clear", "--python", sys.executable, environment], check=True)
    subprocess.run(["uv", "pip", "install", "--quiet", "--python", environment, VALIDATOR], check=True)


if __name__ == "__main__" and not AGENTSKILLS.exists():
    install()
