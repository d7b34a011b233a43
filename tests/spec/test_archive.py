import pytest

from tests.spec.conftest import broken_links, files_of
from tests.spec.samples import (
    ARCHIVE,
    GUIDE,
    KEY,
    NEW_ARCHIVE,
    NEW_KEY,
    NEW_RUN,
    PLAN,
    RUN,
    SPEC,
    new_run,
    old_run,
    status,
)


def test_both_layouts_list_lint_and_archive_with_no_link_broken(planned):
    runs = planned.run("spec", "list", "--json").json["runs"]
    assert [(each["title"], each["state"], each["done"]) for each in runs] == [
        ("Round once", "finished", 2),
        ("Export orders", "finished", 2),
    ]
    assert planned.run("plan", "lint", "--json").json == {"plans": 2, "errors": 0, "findings": []}
    assert broken_links(planned.root) == []

    for name, subject in (
        ("round", f"docs(viber): archive run {KEY}"),
        (NEW_RUN, f"chore(viber): archive {NEW_KEY}"),
    ):
        planned.run("spec", "archive", name)
        assert (planned.git("log", "-1", "--format=%s"), planned.git("status", "-s")) == (subject, "")
        assert broken_links(planned.root) == []

    kept = ["attachments/the cart.png", "outcome.md", "qa.e2e.md", "rulings.md", "spec.md", "work/sketch.png"]
    assert sorted(path for path in files_of(planned) if "specs/" in path) == [
        "docs/_specs/.gitkeep",
        *(f"{ARCHIVE}/{name}" for name in kept),
        *(f"{NEW_ARCHIVE}/{name}" for name in ("outcome.md", "spec.md", "tasks/mine.md")),
        "docs/specs/README.md",
    ]
    prose, _, code = GUIDE.partition("Not ")
    assert planned.read("docs/guide.md") == (
        prose.replace("../docs/_specs", "specs")
        .replace("_specs", "specs")
        .replace("tasks/T1.md", "outcome.md#trail")
        + f"Not {code}"
    )
    assert planned.read(f"{ARCHIVE}/spec.md") == SPEC.replace("plan.md#tasks", "outcome.md#trail").replace(
        "_specs", "specs"
    )
    assert [line for line in planned.read("docs/specs/README.md").split("\n") if "2026" in line] == [
        f"| 2026-03-05 | [Export orders]({NEW_KEY}/spec.md) | "
        "[#7](https://github.com/acme/shop/issues/7) |  |",
        f"| 2026-03-02 | [Round once]({KEY}/spec.md) | #1 |  |",
    ]
    assert "archived already" in planned.run("spec", "archive", "round").out
    # The judge can fail.
    planned.write("docs/guide.md", GUIDE)
    assert broken_links(planned.root) != []


def test_symbolic_links_and_utf_16_pages_follow_and_what_cannot_is_named(dev):
    for path, target in {
        "SPEC.md": f"{RUN}/spec.md",
        "docs/plan": f"_specs/{KEY}/plan.md",
        f"{RUN}/cart.py": "../../../shop/cart.py",
    }.items():
        (dev.root / path).parent.mkdir(parents=True, exist_ok=True)
        (dev.root / path).symlink_to(target)
    (dev.root / "wide.md").write_text(f"[Größe]({RUN}/spec.md)\n", encoding="utf-16")
    dev.git("add", ".")
    others = {".github/viber-gh.yml": "specs: {archive: done}", "mkdocs.yml": f"nav: [_specs/{KEY}/spec.md]"}
    dev.commit("Plan", old_run() | others)

    result = dev.run("spec", "archive", "--json").json

    assert (result["repaired"], result["stale"]) == (["SPEC.md", "docs/plan", "wide.md"], ["mkdocs.yml"])
    assert [
        str((dev.root / path).readlink()) for path in ("SPEC.md", "docs/plan", f"done/{KEY}/cart.py")
    ] == [
        f"done/{KEY}/spec.md",
        f"../done/{KEY}/outcome.md",
        "../../shop/cart.py",
    ]
    assert (dev.root / "wide.md").read_text(encoding="utf-16") == f"[Größe](done/{KEY}/spec.md)\n"
    assert dev.git("status", "-s") == ""


def test_open_boxes_under_a_ticked_step_keep_a_run_unfinished(dev):
    steps = (
        "- [x] Round\n  - [ ] The empty cart\n    * [ ] Refunds\n\n  ```\n  - [ ] Code\n  ```\n- [x] Tell\n"
    )
    dev.commit("Plan", {f"{RUN}/plan.md": f"# Round\n\n## Steps\n\n{steps}"})

    assert "T1 (The empty cart), T1 (Refunds) are not done" in dev.run("spec", "archive", code=1).err
    dev.run("spec", "archive", "--force")
    assert "  - Not delivered: Refunds\n" in dev.read(f"{ARCHIVE}/outcome.md")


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


@pytest.mark.parametrize(
    ("run", "named"),
    [
        (old_run(done="T1 T1 T7"), "T2 (Handle the empty cart)"),
        (new_run("skipped"), "T2 (Add the button)"),
        (old_run() | {f"{RUN}/plan.md": PLAN.replace("### T2", "### T1")}, "T1 (Handle the empty cart)"),
        (old_run(done="T1\n<!-- later:\ndone: T2\n-->"), "T2 (Handle the empty cart)"),
    ],
)
def test_an_unfinished_run_is_refused_unless_forced(dev, run, named):
    head, before = dev.commit("Plan", run), files_of(dev)

    assert f"{named} is not done" in dev.run("spec", "archive", code=1).err
    dev.run("spec", "archive", "--force", "--dry-run")
    assert (files_of(dev), dev.git("rev-parse", "HEAD")) == (before, head)

    archive = dev.run("spec", "archive", "--force", "--json").json["archive"]
    assert any(
        f"{named[4:-1]}: {word}" in dev.read(f"{archive}/outcome.md") for word in ("not delivered", "skipped")
    )
    assert not (dev.root / "docs/_specs").exists()


def test_check_reports_what_archive_refuses_and_an_archive_is_never_overwritten(planned):
    planned.commit("Clash", {f"{ARCHIVE}/spec.md": "# Mine\n"})
    before = files_of(planned)

    for command in ("check", "archive"):
        run = planned.run("spec", command, KEY, code=1)
        assert f"{ARCHIVE} exists already" in run.out + run.err
    assert files_of(planned) == before


def test_only_the_archive_is_committed_and_nothing_of_the_users_is_lost(planned):
    planned.write("staged.py", "staged\n")
    planned.write("docs/guide.md", f"{GUIDE}\nStaged.\n")
    planned.git("add", "-A")
    planned.write("docs/guide.md", f"{GUIDE}\nStaged.\nTyped.\n")
    planned.write(".git/info/exclude", "*.log\n")
    unheld = {"work/idea.md": "An idea.\n", "work/run.log": "A log.\n", "plan.md": f"{PLAN}\nA late note.\n"}
    for name, text in (unheld | {"new.md": "New.\n", "debug.log": "Ignored.\n"}).items():
        planned.write(f"{RUN}/{name}", text)
    planned.write("draft.md", f"[x]({RUN}/spec.md)\r\n")

    saved = planned.run("spec", "archive", KEY, "--json").json["saved"]

    assert {path: text.decode() for path, text in files_of(planned).items() if path.startswith(saved)} == {
        f"{saved}/{name}": text for name, text in unheld.items()
    }
    assert planned.git("status", "-s").split("\n") == ["MM docs/guide.md", "A  staged.py", "?? draft.md"]
    versions = [
        planned.git("show", "HEAD:docs/guide.md"),
        planned.git("show", ":docs/guide.md"),
        planned.read("docs/guide.md"),
    ]
    assert [(f"](specs/{KEY}/" in each, "Staged" in each, "Typed" in each) for each in versions] == [
        (True, False, False),
        (True, True, False),
        (True, True, True),
    ]
    assert (planned.read("draft.md"), planned.read(f"{ARCHIVE}/debug.log")) == (
        f"[x]({ARCHIVE}/spec.md)\r\n",
        "Ignored.\n",
    )
    assert planned.git("ls-files", f"{ARCHIVE}/new.md", f"{ARCHIVE}/debug.log") == f"{ARCHIVE}/new.md"


def test_odd_pages_a_roadmap_and_staged_text_survive_as_does_a_hooks_formatting(planned):
    link, roadmap = f"[x]({RUN}/spec.md)\n", "## Roadmap\n\n1. [Later][rfc]\n\n[rfc]: ../../guide.md\n"
    planned.commit("More", {"a.md": link, "b.md": link, f"{RUN}/plan.md": PLAN + roadmap})
    planned.commit("Settings", {".gitignore": "a.md\n", ".gitattributes": "b.md -diff\n"})
    planned.write(f"{RUN}/work/notes.md", "Only staged.\n")
    planned.git("add", "-A")
    planned.write(f"{RUN}/work/notes.md", "Notes.\n")
    planned.write(".git/hooks/pre-commit", f"#!/bin/sh\necho >>{ARCHIVE}/spec.md\ngit add {ARCHIVE}\n")
    (planned.root / ".git/hooks/pre-commit").chmod(0o755)

    saved = planned.run("spec", "archive", KEY, "--json").json["saved"]

    assert [planned.read(name) for name in ("a.md", "b.md")] == [link.replace(RUN, ARCHIVE)] * 2
    assert (planned.read(f"{saved}/work/notes.md.staged"), planned.git("status", "-s")) == (
        "Only staged.\n",
        "",
    )
    assert planned.read(f"{ARCHIVE}/roadmap.md") == roadmap


@pytest.mark.parametrize(
    "link", [RUN, "docs/specs", f"{RUN}/outcome.md", "docs/specs/README.md", f"{RUN}/work", ".temp"]
)
def test_a_symbolic_link_leads_no_write_or_delete_outside(planned, tmp_path, link):
    outside, path = tmp_path / "outside" / "it", planned.root / link
    outside.parent.mkdir()
    if path.exists():
        path.rename(outside)
    else:
        outside.write_text("Theirs.\n") if path.suffix else outside.mkdir()
    path.parent.mkdir(exist_ok=True)
    path.symlink_to(outside)
    planned.commit("Link")

    def contents():
        return {each: each.is_file() and each.read_bytes() for each in outside.parent.rglob("*")}

    before = contents()
    planned.run("spec", "archive", KEY, code=2)
    assert contents() == before


def test_a_run_may_be_named_through_a_link_to_the_checkout(planned, tmp_path):
    (tmp_path / "shortcut").symlink_to(planned.root)

    planned.run("spec", "archive", tmp_path / "shortcut" / RUN)

    assert f"docs/specs/{KEY}/spec.md" in planned.git("ls-files")


def test_dots_lead_nowhere(planned):
    before = files_of(planned)
    for name in ("..", "docs/_specs/..", f"{RUN}/../../../shop", "docs/_specs/../../..", "."):
        planned.run("spec", "archive", name, "--force", code=2)
    planned.write(".github/viber-gh.yml", "specs:\n  archive: docs/../../out\n")
    assert (
        "viber-gh.yml:2: `specs.archive` must hold a folder inside"
        in planned.run("spec", "archive", KEY, code=2).err
    )
    assert files_of(planned).items() >= before.items()


def test_another_root_and_a_persons_readme_and_a_run_that_is_only_a_plan(dev):
    config = {".github/viber-gh.yml": "specs:\n  runs: plans\n  archive: ./handbook/done/specs/\n"}
    plan = PLAN.replace("large carts", "[large carts](../../shop/cart.py)").replace("\n", "\r\n")
    readme = "handbook/done/specs/README.md"
    dev.commit(
        "Plan",
        config | {f"plans/{KEY}/plan.md": plan, f"plans/{KEY}/status.md": status(), readme: "Ours.\r\n"},
    )

    dev.run("spec", "archive")

    spec, index = dev.read(f"handbook/done/specs/{KEY}/spec.md"), dev.read(readme)
    assert ("](../../../../shop/cart.py)" in spec, "An empty cart totals 0." in spec, "T1" in spec) == (
        True,
        True,
        False,
    )
    assert index.startswith("Ours.\r\n\r\n<!-- viber-gh:index -->\r\n") and broken_links(dev.root) == []

    dev.write(
        readme,
        index.replace(
            "| 2026",
            "<<<<<<< HEAD\r\n|  | [Theirs](gone/spec.md) |  |  |\r\n=======\r\n| A | remark |\r\n| 2026",
        ),
    )
    assert "The index is out of date" in dev.run("spec", "check").out
    dev.run("spec", "index")
    assert dev.read(readme) == f"{index}\r\n| A | remark |\r\n"


def test_the_gate_fails_only_a_finished_run_that_the_branch_changes(dev):
    dev.commit("Old", new_run())
    dev.git("switch", "-qc", "work")
    dev.commit("Half", old_run(done="T1"))
    gate = ("spec", "check", "--require-archived", "--base", "main")

    dev.run(*gate)
    dev.commit("All", old_run())
    assert f"{RUN}/plan.md:1: error: The run is finished" in dev.run(*gate, code=1).out
    assert "2 warnings" in dev.run("spec", "check").out


@pytest.mark.parametrize(
    "setting",
    [
        "sparse-checkout set --sparse-index docs",
        "update-index --split-index",
        "add --intent-to-add docs/later.txt",
        "update-index --skip-worktree docs/staged.txt",
        "update-index --assume-unchanged docs/staged.txt",
    ],
)
def test_the_commit_is_the_same_however_git_keeps_its_index(planned, setting):
    start = planned.git("rev-parse", "HEAD")
    planned.run("spec", "archive", KEY)
    plain = planned.git("rev-parse", "HEAD^{tree}")
    planned.git("reset", "-q", "--hard", start)
    planned.write("docs/staged.txt", "Other work.\n")
    planned.write("docs/later.txt", "More of it.\n")
    planned.git("add", "docs/staged.txt")
    planned.git(*setting.split())
    planned.write("docs/staged.txt", "Edited again.\n")
    others = planned.git("status", "-s")

    planned.run("spec", "archive", KEY)

    assert (planned.git("rev-parse", "HEAD^{tree}"), planned.git("status", "-s")) == (plain, others)


def test_list_reports_a_broken_config_and_json_is_the_reason_for_not_asking(planned):
    refusal = planned.run("plan", "delete", f"{RUN}/plan.md", "--json", code=2).json
    assert refusal["error"] == "Nothing was deleted, because --json asks no questions."

    planned.write(".github/viber-gh.yml", "specs:\n  run: docs/open\n")
    assert "Did you mean `specs.runs`?" in planned.run("spec", "list", code=2).err


@pytest.mark.parametrize(
    "settings",
    [
        ["sparse-checkout set --cone --sparse-index docs/_specs app", "add -N app/new.py"],
        [
            "config core.splitIndex true",
            "config splitIndex.sharedIndexExpire now",
            "update-index --split-index",
            "add app/new.py",
        ],
    ],
    ids=["sparse and announced", "split and expiring"],
)
def test_an_index_that_git_itself_can_damage_is_left_as_it_was(planned, settings):
    planned.commit("More", {f"{each}/a.py": "" for each in ("app", "lib", "web", "docs/specs/old")})
    planned.write("app/new.py", "new\n")
    for setting in settings:
        planned.git(*setting.split())
    before = planned.git("status", "-s")

    planned.run("spec", "archive", KEY)

    assert planned.git("status", "-s") == before
    assert planned.git("show", "--name-only", "--format=", "--", "app", "lib", "web", "docs/specs/old") == ""
    assert f"{ARCHIVE}/spec.md" in planned.git("ls-files")
