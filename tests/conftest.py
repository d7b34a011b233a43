import gc
import shutil
import signal

import pytest

from tests.standin import forked, ports
from tests.standin.developer import INSTALLED, Developer
from tests.standin.server import StandIn

Developer.forks = not INSTALLED
# Imports and GitHub's schemas make millions of objects that live to the end. Each collection scans them.
gc.set_threshold(100_000)
# Under `&` or nohup these are ignored, and so they would be by each command that a test interrupts.
# A handler, unlike that, is not inherited.
for number in (signal.SIGINT, signal.SIGHUP):
    if signal.getsignal(number) == signal.SIG_IGN:
        signal.signal(number, lambda *_: None)

CART = """\
def total(items):
    prices = [round(item.price, 2) for item in items]
    subtotal = sum(prices)
    return subtotal


def discount(cart, code):
    rate = RATES.get(code, 0)
    reduced = total(cart.items) * (1 - rate)
    return max(reduced, 0)


def describe(cart):
    names = ", ".join(item.name for item in cart.items)
    return f"{len(cart.items)} items: {names}"
"""
ALIAS_BOMB = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(30))
FOLDER = ".temp/viber/pr-feedback/9"
LONGEST_TESTS = (
    "tests/journey/",
    "tests/e2e/",
    "tests/mcp/",
    "tests/app/test_chaos.py",
    "tests/events/test_examples.py",
)


@pytest.hookimpl(optionalhook=True)
def pytest_configure_node(node):
    node.workerinput["warm"] = str(forked.folder())


def pytest_configure(config):
    if hasattr(config, "workerinput"):
        forked.use_folder(config.workerinput["warm"])


def pytest_collection_modifyitems(items):
    """Start the longest tests first, so that no core is idle while the last one ends."""
    items.sort(key=lambda item: not item.nodeid.startswith(LONGEST_TESTS))


@pytest.fixture(autouse=True)
def release_ports():
    yield
    ports.release_ports()


@pytest.fixture
def github(tmp_path):
    with StandIn(tmp_path / "github") as stand_in:
        yield stand_in
    assert stand_in.complaints == []


@pytest.fixture
def shop(github):
    return github.world.create_repo("acme/shop", roles={"ada": "write", "mira": "maintain", "tom": "triage"})


@pytest.fixture(scope="session")
def first_push(tmp_path_factory):
    """Ada's clone and its origin. Most tests start here, and a copy is quicker than git."""
    with StandIn(tmp_path_factory.mktemp("github")) as github:
        shop = github.world.create_repo("acme/shop")
        developer = Developer(github, tmp_path_factory.mktemp("ada"))
        developer.git("init", "-q", "--template=", "-b", "main")
        developer.git("remote", "add", "origin", f"{shop.url}.git")
        developer.commit("Start the shop", {"README.md": "# Shop\n"})
        developer.push()
        developer.git("switch", "-q", "-c", "totals")
        developer.commit("Add the cart", {"shop/cart.py": CART})
        developer.push()
    return developer.root, shop


@pytest.fixture
def ada(github, shop, tmp_path, first_push):
    """The author, on her pushed branch."""
    clone, origin = first_push
    developer = Developer(github, tmp_path / "ada")
    for source, copy in ((clone, developer.root), (origin.path, shop.path)):
        shutil.copytree(source, copy, copy_function=shutil.copyfile, dirs_exist_ok=True)
    developer.write(".git/config", developer.read(".git/config").replace(origin.url, shop.url))
    developer.git("update-index", "--refresh")
    return developer


@pytest.fixture
def pull(shop, ada):
    return shop.open_pull("totals", number=9)


@pytest.fixture
def in_an_empty_folder(tmp_path, monkeypatch):
    """For a command that runs in the test's own process."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")


@pytest.fixture
def someone(github, tmp_path):
    """Makes a developer on another machine, in an empty folder."""
    made = []

    def make(login, **token_facts):
        made.append(Developer(github, tmp_path / f"machine-{len(made)}", login, **token_facts))
        return made[-1]

    return make
