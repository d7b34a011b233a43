from tests.spec.samples import (
    ARCHIVE,
    old_run,
)


def test_the_trail_tells_what_the_repository_knows(dev):
    dev.commit("T1 - Round after summing", {"old.py": ""}, GIT_COMMITTER_DATE="2025-01-01T00:00:00Z")
    dev.commit("Plan (#4)", old_run(done="T1", skipped="T2"))
    ours = dev.commit("T1 - Round after summing", {"shop/cart.py": "total = 1\n", "shop/money.py": ""})
    dev.commit("docs: Round after summing", {"other.py": "pass\n"})
    dev.commit("T2 - Another run's task", {"other.py": ""})

    dev.run("spec", "archive")

    earlier, trail = dev.read(f"{ARCHIVE}/outcome.md").split("<!-- viber-gh:trail -->\n")
    assert earlier == "It went well.\n\nDrift: none\n\n"
    assert [line for line in trail.split("\n") if line and line[0] != "#"] == [
        "- Issue: #1",
        "- Pull request: #4",
        f"- T1 - Round after summing: done {ours[:7]}",
        "  - Files: `shop/cart.py`, `tests/test_cart.py`, `shop/money.py`",
        "- T2 - Handle the empty cart: skipped",
        "- AC1: A total is rounded only after summing. (T1)",
        "  - QA-01: passed when its test was written (e2e/tests/test_qa_01.py, which is not there now)",
        "- AC2: An empty cart totals 0. (T2)",
        "  - No QA scenario covers it.",
        "This was archived offline, so the review threads were not read.",
        "- T1: keep floats \\| why: speed \\| cost if wrong: a cent",
        "- decision: T2: zero, not null",
    ]
    found = {
        path: len(dev.run("spec", "list", path, "--json").json["runs"])
        for path in ("shop/money.py", "shop", "other.py", "cart.py")
    }
    assert found == {"shop/money.py": 1, "shop": 1, "other.py": 0, "cart.py": 0}


def test_the_trail_has_the_pull_request_and_its_threads_as_text(ada, pull):
    sha = ada.commit("T1 - Round after summing", old_run())
    ada.push()
    thread = pull.thread("Too early, @tom.\n\n## Rulings\n<script>x</script> [x](../gone.md)")
    thread.say("ada", f"<!-- viber:pr-feedback {thread.key} -->\n\nMoved it.")
    thread.say("mira", "Not far enough.")
    pull.thread("And this?")

    ada.run("spec", "archive")

    trail = ada.read(f"{ARCHIVE}/outcome.md")
    assert f"- Issue: {pull.repo.url}/issues/1\n- Pull request: {pull.url}\n" in trail
    assert f"done [{sha[:7]}]({pull.url}/commits/{sha})" in trail
    assert all(
        text in trail
        for text in (thread.url, "> Moved it.", "> Not far enough.", "> And this?\n\nIt has no reply.")
    )
    assert not any(text in trail for text in ("@tom", "<script>", "[x](../gone.md)", "\n## Rulings"))
