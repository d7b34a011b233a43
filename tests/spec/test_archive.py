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
