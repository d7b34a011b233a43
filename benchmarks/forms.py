"""Runs the real commands over public templates and issue bodies. The data is not in this repository."""

import argparse
import json
import re
import shutil
import subprocess
import tempfile
import time
from collections import Counter
from pathlib import Path

from tests.conftest import ALIAS_BOMB
from tests.standin.developer import COMMAND, NOWHERE
from tests.standin.world import git


def run(folder, *arguments, stdin=""):
    environment = {"PATH": str(Path(shutil.which("git")).parent), "GITHUB_API_URL": NOWHERE}
    command = [COMMAND, *map(str, arguments), "--json"]
    done = subprocess.run(
        command, cwd=folder, env=environment, input=stdin, capture_output=True, encoding="utf-8"
    )
    return json.loads(done.stdout)


def answer_to(field):
    if field["options"]:
        return field["options"] if field["multiple"] else field["options"][-1]
    return "3.10, 合計" if field["type"] == "input" else "It says:\n\n### Mine\n\n```\n合計, 3.10\n```"


def try_templates(source, counts):
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(source, folder, dirs_exist_ok=True)
        git(folder, "init", "-qb", "main")
        git(folder, "remote", "add", "origin", "https://github.com/acme/shop")
        git(folder, "commit", "--allow-empty", "-m", "Start")
        git(folder, "switch", "-c", "12-totals")
        git(folder, "commit", "--allow-empty", "-m", "Round once\n\nIt lost a cent.")
        listing = run(folder, "forms", "list")
        counts["lint errors"] += run(folder, "forms", "lint")["errors"]
        for template in listing["templates"]:
            answers = {field["key"]: answer_to(field) for field in template["fields"]}
            chosen = f"--template={template['path']}"
            filing = ("issue-create", chosen, "--title=Totals", "--answers=-", "--dry-run")
            body = run(folder, *filing, stdin=json.dumps(answers))["body"]
            parsed = run(folder, "forms", "parse", "--text=-", chosen, stdin=body)
            counts["issue templates listed"] += 1
            counts["rendered, and parsed back to the same answers"] += parsed["answers"] == answers
        for template in listing["pull_request_templates"]:
            body = run(folder, "pr-create", f"--template={template['path']}", "--dry-run")["body"]
            counts["pull request templates listed"] += 1
            is_good = "It lost a cent." in body and body.count("Closes #12") == 1 and "[x]" not in body
            counts["filled with the commit and one closing line, and no box ticked"] += is_good


def is_faithful(parsed, body, fields):
    """The answers under their headings are the body, but for white space, fences and marks of emptiness."""
    text = "".join(f"### {field['label']}{parsed['answers'][field['key']]}" for field in fields)

    def bare(markdown):
        return re.sub(r"\s", "", re.sub(r"(?m)^(?:_No response_|None)$|```.*", "", markdown))

    return bare(text.replace("### ", "\n### ")) == bare(body) and not parsed["other"]


def seconds(folder, *arguments):
    start = time.perf_counter()
    run(folder, *arguments)
    return f"{time.perf_counter() - start:.2f} s"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds templates/, template-oddities/ and bodies/real/")
    data, counts = parser.parse_args().data.resolve(), Counter()
    for source in sorted(filter(Path.is_dir, (data / "templates").iterdir())):
        paths = [path for path in source.rglob("*") if path.is_file()]
        counts["template files"] += sum(path.stem != "config" for path in paths)
        try_templates(source, counts)
    for pair in sorted((data / "bodies" / "real").iterdir()):
        with tempfile.TemporaryDirectory() as folder:
            shutil.copytree(pair, Path(folder, ".github/ISSUE_TEMPLATE"), ignore=lambda *_: ["body.md"])
            parsed = run(folder, "forms", "parse", "--text", pair / "body.md")
            fields = run(folder, "forms", "list")["templates"][0]["fields"]
        counts["real bodies"] += 1
        counts["parsed faithfully"] += is_faithful(
            parsed, (pair / "body.md").read_text(encoding="utf-8"), fields
        )
    for name, count in counts.items():
        print(f"| {name} | {count} |")
    for path in sorted((data / "template-oddities").glob("*/*")):
        findings = run(data, "forms", "lint", path)["findings"]
        print(path.parent.name, [(each["level"], each["line"], each["message"]) for each in findings])
    with tempfile.TemporaryDirectory() as folder:
        for name, text in (("bomb.yml", ALIAS_BOMB), ("large.yml", "#" * 50_000_000)):
            Path(folder, name).write_text(text)
            print(name, "is refused in", seconds(folder, "forms", "lint", name))


if __name__ == "__main__":
    main()
