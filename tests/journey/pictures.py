"""Takes the README's pictures from real runs: python -m tests.journey.pictures"""

import tempfile
from pathlib import Path

from markdown_it import MarkdownIt
from playwright.sync_api import sync_playwright

from tests.action.tools import PROJECT
from tests.e2e.conftest import copy_the_sample
from tests.events.conftest import BOT, Runner, ours
from tests.journey.checks import run_checks
from tests.journey.story import ANSWERS, RIGHT, SHOP, TITLE, WRONG, Journey
from tests.standin import payloads
from tests.standin.ports import reserve_port
from tests.standin.server import StandIn

STYLE = """<!doctype html><meta charset="utf-8"><style>
body { font: 14px/1.5 sans-serif; margin: 0; padding: 2px 16px; border: 1px solid #ccc; border-radius: 6px }
code { background: #eee; border-radius: 4px; padding: 1px 4px } a { color: #0b5cc4; text-decoration: none }
details { margin: 14px 0 }
</style>"""


def comments(journey):
    ada, runner = journey.ada, Runner(journey.github, journey.folder / "runner", BOT)
    journey.open_the_shop()
    issue = journey.shop.open_issue(TITLE, ANSWERS["what-happened"])
    runner.deliver(payloads.commented(issue, "ada", "/viber triage"))
    yield "triage", ours(issue)[0]

    ada.git("switch", "-qc", "totals")
    ada.commit("Round to cents", {SHOP: f"{ada.read(SHOP)}\n"})
    ada.push()
    pull = journey.shop.open_pull("totals")
    fixed = pull.thread("This rounds each price before the sum.", SHOP, 21)
    mended = ada.read(SHOP).replace(WRONG, RIGHT).replace("import os\n", "import math\nimport os\n")
    ada.commit(f"Round once\n\nAddresses: {fixed.comments[0].id}", {SHOP: mended})
    ada.push()
    pull.thread("Why does half a cent round up?", SHOP, 23)
    pull.thread("An unknown product raises KeyError here. Answer 404 instead.", SHOP, 33)
    runner.deliver(payloads.pushed(pull))
    runner.deliver(payloads.finished(run_checks(pull, ada.env()), pull))
    yield "task-list", ours(pull)[0]


def report(journey):
    tester = journey.machine("tester")
    copy_the_sample(tester.root, reserve_port())
    tester.write(f"e2e/{SHOP}", tester.read(f"e2e/{SHOP}").replace(RIGHT, WRONG))
    tester.run("e2e", "run", "e2e/scenarios/qa.e2e.md", code=1)
    return tester.read(".temp/viber/e2e/report.html")


def height_to_show(page):
    """The report is long, so it is cut below the second step of its first scenario."""
    rows = page.locator("tr")
    return rows.nth(3).bounding_box()["y"] + 1 if rows.count() else 1000


def main():
    with tempfile.TemporaryDirectory() as folder, StandIn(Path(folder, "github")) as github:
        journey = Journey(github, Path(folder))
        pages = {name: STYLE + MarkdownIt().render(body) for name, body in comments(journey)}
        pages["qa-report"] = report(journey)
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=journey.chromium)
        page = chromium.new_page(viewport={"width": 760, "height": 100}, device_scale_factor=1.5)
        for name, html in pages.items():
            page.set_content(html)
            top = {"x": 0, "y": 0, "width": 760, "height": height_to_show(page)}
            page.screenshot(path=PROJECT / f"docs/pictures/{name}.png", full_page=True, clip=top)


if __name__ == "__main__":
    main()
