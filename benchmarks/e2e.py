"""Generates tests from public scenarios against real apps, with no model and no phrases."""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.e2e.conftest import plan
from tests.standin.developer import COMMAND
from tests.standin.ports import reserve_port
from viber_gh.jobs.e2e.read import suites

DJANGO = (
    "rm -rf demo && {python} -m django startproject demo && cd demo && {python} manage.py migrate -v0 && "
    "DJANGO_SUPERUSER_PASSWORD=admin {python} manage.py createsuperuser --noinput --username admin "
    "--email admin@example.com && exec {python} manage.py runserver 127.0.0.1:{port} --noreload"
)
# Each turns a true expectation into a false one.
FALSIFIERS = [
    (r"should not ", "should "),
    (r"should ", "should not "),
    (r"(\d) items? left", lambda match: f"1{match[0]}"),
    (r"\bdisappears\b", "appears"),
    (r"\bappears\b", "disappears"),
    (r"\b(un)(checked)\b", r"\2"),
    (r"^([^\"]*?\b(?:is|are)) (?!not)", r"\1 not "),
    (r"\bthree\b", "four"),
    (r"(?<=\w)(['\"])(?=\W*$)", r"zz\1"),
]


def viber(folder, *arguments):
    start = time.perf_counter()
    done = subprocess.run([COMMAND, "e2e", *map(str, arguments), "--json"], cwd=folder, capture_output=True)
    return json.loads(done.stdout)["scenarios"], time.perf_counter() - start


def project(folder, launch, path):
    port = reserve_port()
    config = {"base-url": f"http://127.0.0.1:{port}{path}", "launch": launch.replace("{port}", str(port))}
    Path(folder, ".github").mkdir()
    Path(folder, ".github/viber-gh.yml").write_text(json.dumps({"e2e": config}))


def measure(name, files, launch, path, folder):
    project(folder, launch, path)
    results, _ = viber(folder, "generate", *files)
    steps = [step["status"] in ("passed", "failed") for each in results for step in each["steps"]]
    whole = [
        each for each in results if all(step["status"] in ("passed", "failed") for step in each["steps"])
    ]
    passed = [each for each in results if each["status"] == "passed"]
    print(
        f"| {name} | {sum(steps)} of {len(steps)} ({sum(steps) / len(steps):.0%}) | "
        f"{len(whole)} of {len(results)} | {len(passed)} |"
    )
    print("  failed:", [each["id"] for each in whole if each not in passed], file=sys.stderr)
    return results


def falsified(results, files):
    """For each expectation that held: the actions before it, and then a false version of it."""
    kinds = {
        (scenario.line, step.line): step.kind
        for file in files
        for scenario in suites.read(file, file.parent).scenarios
        for step in scenario.steps
    }
    seen = set()
    for result in results:
        actions = []
        for step in result["steps"]:
            if kinds[result["line"], step["line"]] != "expectation":
                actions.append(step["text"])
            elif step["status"] == "passed" and "within" not in step["text"]:
                for pattern, replacement in FALSIFIERS:
                    false = re.sub(pattern, replacement, step["text"], count=1)
                    # Another text is absent too, and one of two outcomes may still hold.
                    is_void = "zz" in false and re.search(r"\bnot\b|removed|hidden", false)
                    if false != step["text"] and false not in seen and not is_void and " or " not in false:
                        seen.add(false)
                        yield [*actions, f"={false}"]


def false_passes(scenarios, launch, path, folder):
    project(folder, launch, path)
    Path(folder, "false.md").write_text(plan(*scenarios))
    results, _ = viber(folder, "generate", "false.md", "--no-confirm")
    conftest = Path(folder, "e2e/tests/conftest.py")
    # A shorter wait makes no test pass, and these are all to fail.
    conftest.write_text(
        f"{conftest.read_text()}\nimport playwright.sync_api\nplaywright.sync_api.expect.set_options(300)\n"
    )
    ran, _ = viber(folder, "run", "false.md")
    passing = [
        steps[-1]
        for steps, each in zip(scenarios, ran, strict=True)
        if each["status"] == "passed" or each["flaky"]
    ]
    print(
        f"{len(scenarios)} false expectations: "
        f"{sum(bool(each['file']) for each in results)} got a test, "
        f"{len(passing)} passed {passing}"
    )


def check_pickles(folder):
    def expanded(step):
        argument = step.get("argument", {})
        rows = argument.get("dataTable", {}).get("rows", ())
        return (
            step["text"],
            tuple(tuple(cell["value"] for cell in row["cells"]) for row in rows),
            argument.get("docString", {}).get("content"),
        )

    same = []
    for file in sorted(folder.glob("*.pickles.ndjson")):
        pickles = [json.loads(line)["pickle"] for line in file.read_bytes().splitlines()]
        scenarios = suites.read(folder / file.name.removesuffix(".pickles.ndjson"), folder).scenarios
        ours = [[(step.text, step.table, step.block) for step in each.steps] for each in scenarios]
        same.append(
            ours == [list(map(expanded, each["steps"])) for each in pickles]
            and all(
                not one["name"] or one["name"] == each.title
                for one, each in zip(pickles, scenarios, strict=True)
            )
        )
    print(f"Gherkin files that expand as their pickles say: {sum(same)} of {len(same)}")


def speed():
    from tests.e2e.conftest import copy_the_sample

    for _ in range(3):
        with tempfile.TemporaryDirectory() as folder:
            copy_the_sample(Path(folder), reserve_port())
            generating, running = (
                viber(folder, "generate", "--force", "--no-confirm")[1],
                viber(folder, "run")[1],
            )
        print(
            f"The sample: generating {generating:.1f} s, "
            f"running {running:.1f} s, ratio {generating / running:.2f}"
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds aloe/, playwright/, gauge/, gwen/ and gherkin-good/")
    parser.add_argument("--todomvc", type=Path, help="the npm package todomvc 0.1.1, unpacked")
    parser.add_argument("--aloe", type=Path, help="html_pages of aloe_webdriver 0.6.0")
    parser.add_argument("--django", help="a Python that has Django 5.2")
    parser.add_argument("--falsify", action="store_true")
    parser.add_argument("--speed", action="store_true")
    given = parser.parse_args()
    data, own = given.data.resolve(), Path(__file__).resolve().with_name("scenarios")
    # One of aloe's pages names a CDN.
    os.environ |= {
        "http_proxy": "http://127.0.0.1:9",
        "https_proxy": "http://127.0.0.1:9",
        "no_proxy": "127.0.0.1",
    }

    def serving(folder):
        return folder and f"{sys.executable} -m http.server {{port}} --bind 127.0.0.1 -d {folder.resolve()}"

    django = given.django and DJANGO.replace("{python}", given.django)
    todos = (serving(given.todomvc), "/examples/vanillajs/")
    sources = {
        "aloe": (data.glob("aloe/*"), serving(given.aloe), "/"),
        "Playwright plans": (data.glob("playwright/*"), *todos),
        "Gauge": (data.glob("gauge/*"), *todos),
        "Gwen": (data.glob("gwen/*"), *todos),
        "Django, lists": (own.glob("*-plan.md"), django, "/"),
        "Django, tables": (own.glob("*-tables.md"), django, "/"),
    }
    check_pickles(data / "gherkin-good")
    for name, (found, launch, path) in sources.items():
        if launch and (files := sorted(found)):
            with tempfile.TemporaryDirectory() as first, tempfile.TemporaryDirectory() as second:
                results = measure(name, files, launch, path, first)
                if given.falsify and name in ("aloe", "Playwright plans"):
                    false_passes(list(falsified(results, files)), launch, path, second)
    if given.speed:
        speed()


if __name__ == "__main__":
    main()
