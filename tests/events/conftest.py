import json

import pytest

from tests.standin.developer import Developer

BOT = "github-actions[bot]"
CRASH = 'Checkout crashes\nIn 2.1:\n\n```\nFile "/srv/shop/cart.py", line 8, in discount\nKeyError: 3\n```'


class Runner(Developer):
    """A workflow's machine, with nothing checked out."""

    def deliver(self, event, *arguments, env=None, **options):
        name, payload = event
        files = {
            key: self.root.parent / key
            for key in ("GITHUB_EVENT_PATH", "GITHUB_STEP_SUMMARY", "GITHUB_OUTPUT")
        }
        for file in files.values():
            file.write_text(json.dumps(payload) if file.name == "GITHUB_EVENT_PATH" else "")
        variables = (
            {key: str(file) for key, file in files.items()} | {"GITHUB_EVENT_NAME": name} | (env or {})
        )
        run = self.run("event", *arguments, env=variables, **options)
        run.summary = files["GITHUB_STEP_SUMMARY"].read_text(encoding="utf-8")
        run.outputs = dict(line.split("=", 1) for line in files["GITHUB_OUTPUT"].read_text().splitlines())
        return run


@pytest.fixture
def runner(github, tmp_path):
    return Runner(github, tmp_path / "runner", BOT)


@pytest.fixture
def read_only(github, tmp_path):
    return Runner(github, tmp_path / "read-only", BOT, permissions=frozenset())


@pytest.fixture
def on_main(ada):
    """Pushes files to the default branch."""

    def push(files):
        branch = ada.git("branch", "--show-current")
        ada.git("switch", "-q", "main")
        head = ada.commit("Change main", files)
        ada.push()
        ada.git("switch", "-q", branch)
        return head

    return push


@pytest.fixture
def issue(shop, ada, on_main):
    on_main({"shop/cart.py": ada.read("shop/cart.py")})
    return shop.open_issue(*CRASH.split("\n", 1))


def ours(subject):
    return [each.body for each in subject.conversation if each.body.startswith("<!-- viber")]


@pytest.fixture
def forked(github, shop, ada):
    """Kim's pull request from a fork. Its branch has the name of Ada's, and one more commit."""
    fork = github.world.create_repo("kim/shop", parent=shop)
    ada.commit("Note the rounding", {"NOTES": "Round once.\n"})
    ada.git("push", "-q", str(fork.path), "totals")
    return shop.open_pull("totals", head_repo=fork, author="kim")


@pytest.fixture
def push_to_fork(ada, forked):
    def push(message, files):
        head = ada.commit(message, files)
        ada.git("push", "-q", str(forked.head_repo.path), "totals")
        forked.sync()
        return head

    return push
