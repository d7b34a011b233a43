"""One change to the sample shop, from its issue to its archive."""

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


class Journey:
    def __init__(self, github, folder, tell=lambda words: None, show=lambda heading, text: None):
        self.github, self.folder, self.tell, self.show = github, folder, tell, show
        self.shop = github.world.create_repo("acme/shop", roles={"ada": "write", "mira": "maintain"})
        self.chromium = browser.system_chromium()
        self.ada, self.last_output, self._shown = self.machine("ada"), "", set()

    def machine(self, name):
        machine = Developer(self.github, self.folder / name)
        machine.environment["PATH"] += os.pathsep + os.pathsep.join(
            [str(Path(sys.executable).parent), "/bin"]
        )
        machine.environment["CHROMIUM_PATH"] = self.chromium
        (machine.programs / "gh").symlink_to(shutil.which("false"))
        return machine

    def run(self, *arguments, is_named=True):
        """Unless someone else acted in between, the last output must have named this command."""
        command = " ".join(takewhile(re.compile(r"[a-z][a-z\d-]*").fullmatch, arguments))
        if is_named and self.last_output:
            assert command in self.last_output[self.last_output.rindex("Next") :], self.last_output
        run = subprocess.run(
            [self.ada.command, *arguments],
            cwd=self.ada.root,
            env=self.ada.env(),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )
        assert run.returncode == 0, run.stdout
        self.last_output = run.stdout
        self.show(f"$ viber-gh {shlex.join(arguments)}", self.last_output)
        self.show_new_posts()

    def push(self):
        self.show("$ git push", "")
        self.ada.push()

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
            self.tell("Mira reviews it: Say why the prices are summed first.")
            thread = pull.thread("Say why the prices are summed first.", SHOP, 20)
            surface.reviewed(pull)
            self._answer()
            surface.pushed(pull)
            self.tell("Mira merges the pull request.")
            surface.merged(pull.merge(squash=True))
        self.catch_up()
        archive = run.replace("_specs", "specs")
        self.show(f"{archive}/outcome.md", self.ada.read(f"{archive}/outcome.md"))
        return issue, pull, thread, archive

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
        ada.write(".github/viber-gh.yml", f"{config}feedback:\n  verify: python3 -m py_compile {SHOP}\n")
        ada.commit("Open the shop", {".gitignore": "__pycache__\n"})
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
        self.tell(
            "She fills in the TODOs. The title, the problem, the steps and the file came from the issue."
        )
        self.edit(f"{run}/spec.md", "TODO: what is.*", "Customers pay the exact sum.")
        self.edit(f"{run}/spec.md", "TODO: what must.*", "A total is rounded only after summing.")
        self.edit(f"{run}/spec.md", "TODO: what this.*", "Tax.")
        self.edit(f"{run}/plan.md", "TODO.*", "a sum of exact prices")
        self.edit(f"{run}/qa.e2e.md", "TODO.*", "the total reads 1.01")
        self.run("plan", "lint")
        self.run("plan", "show")
        return run

    def _fix(self):
        self.run("plan", "next")
        self.tell("She mends the sum.")
        self.edit(SHOP, re.escape(WRONG), RIGHT)
        self.run("plan", "done")
        if self.chromium:
            self.run("e2e", "generate")
            self.ada.commit("Add the QA test")
            self.run("e2e", "run")
        else:
            self.tell("Here `e2e generate` would test it in a browser, but this machine has no Chromium.")
        self.run("pr-create", "--yes", is_named=bool(self.chromium))
        return self.shop.pulls[2]

    def _answer(self):
        self.run("pr-feedback")
        self.run("plan", "next")
        self.tell("She adds the reason.")
        self.edit(SHOP, "    exact = ", "    # Rounding each price would add up its errors.\n    exact = ")
        self.run("plan", "done")
        self.push()
