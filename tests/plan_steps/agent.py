"""A scripted agent. The file that AGENT_SCRIPT names gives, for each task, a shell command for each try."""

import json
import os
import subprocess
import sys
from pathlib import Path

script, task = Path(os.environ["AGENT_SCRIPT"]), os.environ["VIBER_GH_TASK"]
log = script.with_suffix(".log")
earlier = [json.loads(line) for line in log.read_text().splitlines()] if log.exists() else []
with log.open("a") as file:
    print(
        json.dumps(
            {"task": task, "arguments": sys.argv[1:], "prompt": sys.stdin.read(), "env": dict(os.environ)}
        ),
        file=file,
    )
tries = json.loads(script.read_bytes()).get(task, ["true"])
sys.exit(
    subprocess.run(
        tries[min(sum(each["task"] == task for each in earlier), len(tries) - 1)], shell=True
    ).returncode
)
