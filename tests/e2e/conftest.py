import os
import shutil
import subprocess
import sys
import threading
from http.server import ThreadingHTTPServer
from pathlib import Path

import pytest

from tests.action.tools import NODE_MODULES, PROJECT, program, require
from tests.e2e.server import Handler
from tests.standin import forked
from tests.standin.ports import reserve_port
from viber_gh.system import browser


def copy_the_sample(root, port):
    shutil.copytree(PROJECT / "e2e", root / "e2e", ignore=shutil.ignore_patterns("__pycache__", "ruff.toml"))
    (root / ".github").mkdir(exist_ok=True)
    (root / ".github/viber-gh.yml").write_text(
        f"e2e:\n  base-url: http://127.0.0.1:{port}\n  launch: python3 e2e/app/shop.py {port}\n"
        "  throwaway-passwords: [SHOP_PASSWORD]\n"
    )


def plan(*scenarios):
    """Each is a list of steps, in which an expectation starts with `=`."""

    def line(step):
        return f"   - expect: {step[1:]}" if step.startswith("=") else f"1. {step}"

    return "\n".join(
        f"## Case {n}\n\nSteps:\n" + "\n".join(map(line, each)) + "\n" for n, each in enumerate(scenarios)
    )


@pytest.fixture
def tester(someone):
    """In a folder with no git and no token, and with a browser."""
    require(browser.system_chromium(), "Chromium is missing: run scripts/system chromium.")
    person = someone("tester")
    person.port = reserve_port()
    person.environment["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), "/usr/bin", "/bin"])
    person.environment["CHROMIUM_PATH"] = browser.system_chromium()
    # A third of the start of Playwright's driver is spent compiling it.
    person.environment["NODE_COMPILE_CACHE"] = str(PROJECT / ".cache/node")
    del person.environment["GH_TOKEN"]
    return person


@pytest.fixture
def sample(tester):
    copy_the_sample(tester.root, tester.port)
    return tester


@pytest.fixture
def site(tester):
    """Serves the folder `site`, and gives a function that generates from a page and some scenarios."""
    launch = f"python3 -m http.server {tester.port} --bind 127.0.0.1 -d site"
    tester.write(
        ".github/viber-gh.yml", f"e2e:\n  base-url: http://127.0.0.1:{tester.port}\n  launch: {launch}\n"
    )

    def generate(page, *scenarios, arguments=("--no-confirm",), **options):
        tester.write("site/index.html", f"<!doctype html><meta charset=utf-8><title>Sample</title>{page}")
        tester.write("e2e/plan.md", plan(*scenarios))
        return tester.run("e2e", "generate", "--json", *arguments, code=None, **options).json["scenarios"]

    return generate


@pytest.fixture
def server(tester):
    """A server with `pages` by path. A POST gets its path's status from `statuses`, or for 0 no answer."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as own:
        own.pages, own.statuses = {}, {"/ok": 200, "/500": 500, "/403": 403, "/dead": 0}
        tester.write(".github/viber-gh.yml", f"e2e:\n  base-url: 127.0.0.1:{own.server_port}\n")
        threading.Thread(target=own.serve_forever, args=(0.01,)).start()
        yield own
        own.shutdown()


def generate(tester, *scenarios, arguments=()):
    tester.write("e2e/plan.md", plan(*scenarios))
    return tester.run("e2e", "generate", "--json", "--no-confirm", *arguments, code=None).json["scenarios"]


def run_the_tests(server, tester, language):
    """Run the generated tests without viber-gh, and return what their runner prints."""
    (tester.root / "node_modules").symlink_to(NODE_MODULES)
    base = f"http://127.0.0.1:{server.server_port}"
    command = {
        "python": [forked.interpreter("pytest"), "-m", "pytest", "-q", "--tb=line", f"--base-url={base}"],
        "ts": [program("node"), NODE_MODULES / "@playwright/test/cli.js", "test", "--reporter=line"],
    }[language]
    options = {"cwd": tester.root / "e2e/tests", "env": tester.env({"BASE_URL": base})}
    return subprocess.run(command, capture_output=True, text=True, **options).stdout
