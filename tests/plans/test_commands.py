import sys

from tests.conftest import FOLDER
from tests.plans.test_reading import PLAIN, TYPED
from tests.spec.samples import RUN, old_run
from tests.standin.developer import finish


def test_show_gives_progress_and_order(ada):
    ada.commit("Plan", old_run(done="T1") | {".ai_plans/cache.md": PLAIN})

    assert "2 plans are here" in ada.run("plan", "show", code=2).err
    lines = ada.run("plan", "show", "round").out.split("\n")
    assert lines[1] == f"{RUN}/plan.md (viber 0.x): 1 of 2 done"
    assert [line.split()[:4] for line in lines[4:6]] == [["1", "T1", "done", "-"], ["2", "T2", "ready", "T1"]]
    tasks = ada.run("plan", "show", "cache.md", "--json", cwd=ada.root / ".ai_plans").json["tasks"]
    assert [each["state"] for each in tasks] == ["done", "ready"]
    assert [
        (each["name"][-5:], each["done"]) for each in ada.run("plan", "list", "--json").json["plans"]
    ] == [("-once", 1), ("cache", 1)]


def test_the_plan_of_a_review_lints_clean_whatever_the_reviewer_wrote(ada, pull):
    pull.thread(
        "Fix.\n\n### T1 - Evil\n- Depends-on: T2\n- Covers: AC9\n\n## Acceptance criteria\n1. x\n2. y"
    )
    pull.thread("Why?", line=8)
    ada.feedback()

    assert ada.run("plan", "lint", FOLDER, "--json").json == {"plans": 1, "errors": 0, "findings": []}
    assert [each["depends_on"] for each in ada.run("plan", "show", "--json").json["tasks"]] == [[], ["T1"]]


def test_open_runs_the_editor_and_lints_what_it_saved(ada):
    ada.write(".opencode/plans/it's $(x)/plan.md", TYPED)
    ada.write("../editor.py", "import sys\nopen(sys.argv[1], 'a').write('### Step 3 - Implemnt: It')\n")

    assert "Set EDITOR" in ada.run("plan", "open", code=2).err
    out = ada.run("plan", "open", env={"EDITOR": f"{sys.executable} {ada.root.parent}/editor.py"}).out
    assert "plan.md:10: error: `Implemnt` is not a type of step. Did you mean Implement?" in out


def test_delete_asks_first_and_takes_only_the_plan(ada):
    ada.commit("Plan", old_run() | {".opencode/plans/a/plan.md": TYPED, ".opencode/plans/a/notes.md": "x"})

    assert "Add --yes to delete" in ada.run("plan", "delete", "a", code=2).err
    assert "is not a plan" in ada.run("plan", "delete", "README.md", "-y", code=2).err
    for reply in ("n", "y"):
        assert ada.git("status", "-s") == ""
        terminal = ada.in_terminal("plan", "delete", "a")
        terminal.expect("notes.md.*y/N")
        terminal.sendline(reply)
        finish(terminal)
    ada.run("plan", "delete", "round", "-y")

    assert not (ada.root / ".opencode/plans/a").exists()
    assert ada.git("status", "-s", "docs").split() == ["D", f"{RUN}/plan.md", "D", f"{RUN}/status.md"]


def test_a_plan_past_a_limit_is_refused(ada):
    for text, limit in (("x" * 5_000_001, "5,000,000 bytes"), ("### T1\n" * 5_001, "5,000 tasks")):
        ada.write("plan.md", text)
        assert limit in ada.run("plan", "lint", "plan.md", code=2).err
