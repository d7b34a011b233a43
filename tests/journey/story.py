"""One change to the sample shop, from its issue to its archive, and then a contributor's from a fork."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from contextlib import closing
from itertools import takewhile
from pathlib import Path

from tests.e2e.conftest import copy_the_sample
from tests.journey.checks import WORKFLOW, run_checks
from tests.standin.developer import Developer
from tests.standin.ports import reserve_port
from viber_gh.system import browser

SHOP = "app/shop.py"
RIGHT = "PRICES[name] * count"
WRONG = 'PRICES[name].quantize(Decimal("0.01")) * count'
TITLE = "The cart total is a cent too high"
ANSWERS = {
    "what-happened": "Three teas at 0.335 cost 1.02, and should cost 1.01. "
    "`total` seems to round each price.",
    "steps": '1. Put 3 of "Tea" in the cart\n2. Open the cart',
    "version": "2.1",
}
TESTS = "test_shop.py"
FIRST_TEST = """\
import unittest

from app.shop import total


class Totals(unittest.TestCase):
    def test_a_teapot(self):
        self.assertEqual(total({"Teapot": 1}), "20.00")
"""
NEW_TEST = """
    def test_three_teas(self):
        self.assertEqual(total({"Tea": 3}), "1.01")
"""


def _output_of(person, arguments, code, *, may_fork):
    if may_fork and person.can_fork():
        # This is quicker, but does not keep the order in which the two streams were written.
        run = person.run(*arguments, code=code)
        return run.err + run.out
    run = subprocess.run(
        [person.command, *arguments],
        cwd=person.root,
        env=person.env(),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    )
    assert run.returncode == code, run.stdout
    return run.stdout


class Journey:
    def __init__(self, github, folder, tell=lambda words: None, show=lambda heading, text: None):
        self.github, self.folder, self.tell, self.show = github, folder, tell, show
        self.shop = github.world.create_repo("acme/shop", roles={"ada": "write", "mira": "maintain"})
        self.chromium = browser.system_chromium()
        self.ada, self.last_output, self._shown = self.machine("ada"), "", set()
        self.starts_each_command_once, self._used = False, set()

    def machine(self, name, login="ada"):
        machine = Developer(self.github, self.folder / name, login)
        machine.environment["PATH"] += os.pathsep + os.pathsep.join(
            [str(Path(sys.executable).parent), "/bin"]
        )
        machine.environment["CHROMIUM_PATH"] = self.chromium
        (machine.programs / "gh").symlink_to(shutil.which("false"))
        return machine

    def run(self, *arguments, is_named=True, by=None, code=0):
        """Unless someone else acted in between, the last output must have named this command."""
        command = " ".join(takewhile(re.compile(r"[a-z][a-z\d-]*").fullmatch, arguments))
        if is_named and self.last_output:
            assert command in self.last_output[self.last_output.rindex("Next") :], self.last_output
        usage = (command, *(each for each in arguments if each.startswith("--")))
        may_fork = usage in self._used or not self.starts_each_command_once
        self._used.add(usage)
        self.last_output = _output_of(by or self.ada, arguments, code, may_fork=may_fork)
        self.show(f"$ viber-gh {shlex.join(arguments)}", self.last_output)
        self.show_new_posts()

    def push(self, by=None):
        self.show("$ git push", "")
        (by or self.ada).push()

    def catch_up(self):
        self.ada.git("switch", "-q", "main")
        self.ada.git("pull", "-q")

    def show_new_posts(self):
        for subject in (*self.shop.issues.values(), *self.shop.pulls.values()):
            threads = getattr(subject, "threads", [])
            for post in (*subject.conversation, *(each for thread in threads for each in thread.comments)):
                if "<!-- viber" in post.body and (post.id, post.body) not in self._shown:
                    self._shown.add((post.id, post.body))
                    self.show(f"{post.author} on #{subject.number}:", post.body)

    def edit(self, path, old, new):
        text, count = re.subn(old, new, self.ada.read(path))
        assert count, self.ada.read(path)
        self.ada.write(path, text)

    def travel(self, kind_of_surface):
        self.open_the_shop()
        with closing(kind_of_surface(self)) as surface:
            issue = self._report()
            surface.triage(issue)
            run = self._plan(issue)
            pull = self._fix()
            if self.chromium:
                surface.test(pull)
            self.tell("The shop's CI runs its linter on the pull request, and the check is red.")
            surface.checked(run_checks(pull, self.ada.env()), pull)
            self.run("ci", is_named=False, code=1)
            self.tell("Mira, the maintainer, reviews it: Say why the prices are summed first.")
            thread = pull.thread("Say why the prices are summed first.", SHOP, 21)
            surface.reviewed(pull)
            self._answer()
            surface.pushed(pull)
            self.tell("CI runs again, and passes.")
            surface.checked(run_checks(pull, self.ada.env()), pull)
            self.run("ci", is_named=False)
            self.tell("Mira merges the pull request.")
            surface.merged(pull.merge(squash=True))
            self.catch_up()
            archive = run.replace("_specs", "specs")
            self.show(f"{archive}/outcome.md", self.ada.read(f"{archive}/outcome.md"))
            contribution = self._contribute(surface)
            self._look_again(contribution)
        return issue, pull, thread, archive, contribution

    def open_the_shop(self):
        self.tell("A tea shop rounds each price before it sums them. Ada, its developer, sets viber-gh up.")
        ada = self.ada.clone(self.shop)
        ada.git("symbolic-ref", "HEAD", "refs/heads/main")
        copy_the_sample(ada.root, reserve_port())
        for folder in ("scenarios", "tests"):
            shutil.rmtree(ada.root / "e2e" / folder)
        # Triage takes whatever is under e2e/ for test code.
        shutil.move(ada.root / "e2e/app", ada.root)
        self.edit(".github/viber-gh.yml", "e2e/app", "app")
        self.edit(SHOP, re.escape(RIGHT), WRONG)
        config = ada.read(".github/viber-gh.yml")
        ada.write(".github/viber-gh.yml", f"{config}feedback:\n  verify: python3 -m unittest\n")
        ada.commit(
            "Open the shop",
            {".gitignore": "__pycache__\n", ".github/workflows/ci.yml": WORKFLOW, TESTS: FIRST_TEST},
        )
        jobs = ("--jobs", "triage,feedback,checks,archive,e2e")
        self.run("setup", *jobs, "--forms", "--pr-template", "--uses", "acme/viber-gh@main", "--yes")
        ada.commit("Set up viber-gh")
        self.push()

    def _report(self):
        self.tell("She files the bug through its form.")
        fields = (part for key, answer in ANSWERS.items() for part in ("--field", f"{key}={answer}"))
        self.run("issue-create", "-T", "bug_report", "--title", TITLE, *fields, "--yes", is_named=False)
        return self.shop.issues[1]

    def _plan(self, issue):
        self.run("spec", "new", issue.url, "--branch")
        [folder] = (self.ada.root / "docs/_specs").iterdir()
        run = folder.relative_to(self.ada.root).as_posix()
        self.tell("She fills in the TODOs. The title, the problem and the steps came from the issue.")
        self.edit(f"{run}/spec.md", "TODO: what is.*", "Customers pay the exact sum.")
        self.edit(f"{run}/spec.md", "TODO: what must.*", "A total is rounded only after summing.")
        self.edit(f"{run}/spec.md", "TODO: what this.*", "Tax.")
        self.edit(f"{run}/plan.md", "TODO: add, modify.*", f"modify - {SHOP} - it rounds too early")
        self.edit(f"{run}/plan.md", "TODO.*", "a sum of exact prices")
        self.edit(f"{run}/plan.md", "- Files: .*", f"- Files: {SHOP}, {TESTS}")
        self.edit(f"{run}/qa.e2e.md", "TODO.*", "the total reads 1.01")
        self.run("plan", "lint")
        self.run("plan", "show")
        return run

    def _fix(self):
        self.run("plan", "next")
        self.tell("She mends the sum and adds a test. She also leaves an unused import behind.")
        self.edit(SHOP, re.escape(WRONG), RIGHT)
        self.edit(SHOP, "import os\n", "import math\nimport os\n")
        self.ada.write(TESTS, FIRST_TEST + NEW_TEST)
        self.run("plan", "done")
        if self.chromium:
            self.run("e2e", "generate")
            self.ada.commit("Add the QA test")
            self.run("e2e", "run")
        else:
            self.tell("Here `e2e generate` would test it in a browser, but this machine has no Chromium.")
        self.tell("Would her new test have caught the bug?")
        self.run("verify")
        self.run("pr-create", "--yes")
        return self.shop.pulls[2]

    def _answer(self):
        self.run("pr-feedback")
        self.run("plan", "next")
        self.tell(
            "She adds the reason. The plan holds a command from a workflow, so she reads and trusts it."
        )
        self.edit(SHOP, "    exact = ", "    # Rounding each price would add up its errors.\n    exact = ")
        self.run("plan", "done", "--trust", "-m", "Say why the sum comes first")
        self.run("plan", "next")
        self.tell("She removes the import.")
        self.edit(SHOP, "import math\n", "")
        self.run("plan", "done", "-m", "Remove an unused import")
        self.push()

    def _contribute(self, surface):
        self.tell("Kim, who cannot push to the shop, forks it and opens a pull request that adds coffee.")
        fork = self.github.world.create_repo("kim/shop", parent=self.shop)
        kim = self.machine("kim", "kim").clone(fork)
        kim.git("switch", "-qc", "coffee")
        kim.commit("Sell coffee", {SHOP: kim.read(SHOP).replace('{"Tea":', '{"Coffee": 3.2, "Tea":')})
        kim.push()
        pull = self.shop.open_pull("coffee", head_repo=fork, author="kim", title="Sell coffee")
        self.tell("Mira reviews it: A float breaks the total. Use a Decimal.")
        thread = pull.thread("A float breaks the total. Use a Decimal.", SHOP, 16)
        surface.fork_reviewed(pull, kim)
        self.tell("Kim fixes that, and names the comment's key in the commit.")
        kim.write(SHOP, kim.read(SHOP).replace("3.2,", 'Decimal("3.20"),'))
        commit = ("commit", "-qam", "Price coffee exactly", "--trailer", f"Addresses: {thread.key}")
        self.show(f"$ git {shlex.join(commit)}", "")
        kim.git(*commit)
        self.push(kim)
        surface.fork_pushed(pull, kim)
        return pull

    def _look_again(self, pull):
        self.tell("Mira asks what waits for her. She never checks Kim's branch out.")
        mira = self.machine("mira", "mira").clone(self.shop)
        self.run("inbox", by=mira, is_named=False)
        review = ("pr-feedback", str(pull.number), "--as-reviewer")
        assert shlex.join(review) in self.last_output, self.last_output
        self.run(*review, by=mira, is_named=False)
        self.run(*review, "--resolve", "--pick", "1", "--yes", by=mira)
