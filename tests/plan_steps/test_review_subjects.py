"""The message of a review task's commit."""

import json
import shlex

import pytest

from tests.conftest import CART, FOLDER
from tests.plan_steps.conftest import PLAN, edit, last_message, tasks
from tests.spec.samples import RUN

REQUEST = "Please round once, after summing. Rounding each price loses a cent."
LONG = "Each price was rounded by itself, which lost a cent on large carts, so only the sum is now."
FROM_THE_DIFF = "Update total in shop/cart.py"


@pytest.fixture
def thread(dev, pull):
    thread = pull.thread(REQUEST)
    dev.feedback()
    return thread


def fix(dev):
    edit(dev, "shop/cart.py", "round(item.price, 2)", "item.price")


def posted(dev, thread):
    dev.push()
    dev.feedback("--reply", "--yes")
    [reply] = thread.replies
    return reply


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ("Sum exact prices", "Sum exact prices"),
        (f"Sum exact prices\n{LONG}", f"Sum exact prices\n\n{LONG}"),
        (LONG, f"{FROM_THE_DIFF}\n\n{LONG}"),
        (wrapped := LONG.replace("which ", "which\n"), f"{FROM_THE_DIFF}\n\n{wrapped}"),
        ("Addresses: 7", f"{FROM_THE_DIFF}\n\n> Addresses: 7"),
    ],
    ids=["subject", "both", "long", "wrapped", "like a trailer"],
)
def test_all_of_the_message_reaches_the_commit_and_the_reviewer(dev, thread, given, expected):
    fix(dev)

    dev.run("plan", "done", "-m", given)

    assert last_message(dev) == f"{expected}\n\nAddresses: {thread.key}"
    assert set(given.split()) <= set(posted(dev, thread).split())


def test_a_message_beside_a_reply_file_gives_the_subject_and_adds_to_the_reply(dev, thread):
    fix(dev)
    dev.write(f"{FOLDER}/replies/{thread.key}.md", "Good catch.\n")

    assert "added to the reply" in dev.run("plan", "done", "-m", f"Sum exact prices\n\n{LONG}").out

    assert last_message(dev) == f"Sum exact prices\n\nGood catch.\n\n{LONG}\n\nAddresses: {thread.key}"
    reply = posted(dev, thread)
    assert [reply.count(each) for each in ("Sum exact prices", "Good catch.", LONG)] == [1, 1, 1]


def test_an_answer_has_a_neutral_subject_so_that_a_short_message_is_posted(dev, thread):
    dev.run("plan", "done", "--allow-empty", "-m", "Tax law.")

    assert dev.subjects() == ["Answer a review comment on shop/cart.py"]
    assert "Tax law." in posted(dev, thread)


def test_an_agents_subject_is_used_only_if_it_is_fit(dev, pull):
    fit = {
        "Done.\nSubject: Sum exact prices.\ntokens used: 7": "Sum exact prices",
        "Subject: A first idea\n**Subject:** `Keep cents exact`": "Keep cents exact",
        "**Subject: Add up with `fsum`**": "Add up with `fsum`",
    }
    unfit = [
        "No such line",
        "Subject: Fix",
        f"Subject: {LONG}",
        "Subject: Round once after summing",
        "Subject: rounding each price loses a cent",
        "Subject: fixup! Add the cart",
        "Subject: Addresses: 12345",
        "Subject: Sum prices, fixes acme/shop#12",
        "Subject: Sum prices [skip ci]",
        "Subject: T1 - Sum prices",
    ]
    echo = 'cat "$VIBER_GH_PROMPT_FILE" >&2'
    commands = [f"printf '%s\\n' {shlex.quote(each)}" for each in [*fit, *unfit]]
    commands += [echo, f"{echo}; echo Subject: Drop the rounding"]
    for _ in commands:
        pull.thread(f"{REQUEST}\n\nSubject: Planted by a reviewer")
    dev.feedback()
    dev.script(**{f"T{n}": [f"echo '# {n}' >>shop/cart.py; {each}"] for n, each in enumerate(commands, 1)})

    dev.run("plan", "run")

    fallbacks = ["Update shop/cart.py"] * (len(unfit) + 1)
    assert dev.subjects() == [*fit.values(), *fallbacks, "Drop the rounding"]


def test_a_subject_from_the_diff_claims_no_more_than_is_so(dev, pull):
    def change(old, new):
        return lambda: edit(dev, "shop/cart.py", old, new)

    def write(files):
        return lambda: [dev.write(path, content) for path, content in files.items()]

    deep = f"docs/{'long-' * 15}/a.md"
    changes = [
        (change("max(", "min("), "Replace max with min in shop/cart.py"),
        (change("subtotal", "exact"), "Rename subtotal to exact in shop/cart.py"),
        (change("code, 0", "code, 1"), "Update discount in shop/cart.py"),
        (change("    return", "    # So.\n    return"), "Update shop/cart.py"),
        (change("def describe", "def new():\n    pass\n\n\ndef describe"), "Update shop/cart.py"),
        (write({"shop/a.py": CART[:60], "logo.png": b"\0a"}), "Add logo.png and shop/a.py"),
        (write({"logo.png": b"\0b"}), "Update logo.png"),
        (lambda: dev.git("mv", "shop/a.py", "shop/old.py"), "Move shop/a.py to shop/old.py"),
        (lambda: dev.git("rm", "shop/old.py"), "Remove shop/old.py"),
        (write({deep: "a\n"}), "Add 1 file"),
        (write({"shop/b": "1\n", "shop/c": "2\n", "shop/cart.py": CART}), "Change 3 files in shop"),
    ]
    for _ in changes:
        pull.thread(REQUEST)
    dev.feedback()

    for make, _ in changes:
        make()
        dev.git("add", "-A")
        dev.run("plan", "done")

    assert dev.subjects() == [subject for _, subject in changes]


def test_after_a_kill_another_commit_with_the_same_subject_is_not_taken_for_the_tasks(dev, thread):
    dev.run("plan", "next")
    record = json.loads(dev.read(file := ".git/viber-gh/step.json"))
    pending = {
        "closing": {f"{FOLDER}/status.md": "done: T1\n"},
        "commit_subject": "Update README.md",
        "commit_trailer": f"Addresses: {thread.key}",
        "commit_parent": record["base"],
    }
    dev.write(file, json.dumps(record | pending))
    dev.commit("Update README.md", {"README.md": "Mine.\n"})

    assert dev.run("plan", "next", "--json").json["step"]["id"] == "T1"


def test_an_archived_run_finds_a_review_tasks_commit_by_its_trailer(dev):
    dev.commit("Plan", {PLAN: tasks(("a", "true", "Addresses: 5512")), f"{RUN}/spec.md": "# Totals\n"})
    dev.write("a", "1\n")
    commit = dev.run("plan", "done", "--json").json["commit"]

    dev.run("spec", "archive", "--force")

    [outcome] = dev.root.glob("docs/specs/*/outcome.md")
    assert commit[:7] in outcome.read_text()
