import itertools
import os
import shutil

import pytest

from tests.checklists.samples import CHANGE, FEATURE, KIRO, OPENSPEC, SPEC, SPEC_KIT
from tests.crashing import run_until_change
from tests.plan_steps.conftest import committed, edit

TASKS = f"{FEATURE}/tasks.md"


def tick(name, mark="x", path=f"{SPEC}/tasks.md"):
    return f"sed -i 's/\\[ \\] {name} /[{mark}] {name} /' {path}"


def test_the_brief_has_the_spec_and_the_criteria_and_done_runs_nothing_from_prose(dev):
    dev.commit("Specs", SPEC_KIT | OPENSPEC)
    assert "Saved wishes: The shop SHALL keep" in dev.run("plan", "next", CHANGE, "--dry-run").out

    brief = dev.run("plan", "next", "gift").out
    for part in (
        "Phase 2",
        f"{FEATURE}/plan.md",
        "FR-002: A balance MUST never be negative",
        "balance falls",
    ):
        assert part in brief
    assert "FR-003" not in brief
    assert "changed nothing" in dev.run("plan", "done", code=1).err
    dev.write("anywhere.py", "1\n")
    assert "none was run" in dev.run("plan", "done").out

    assert committed(dev) == ["anywhere.py", TASKS]
    assert dev.subjects()[-1] == "T002 - Add the card in shop/.../card.py (FR-001/002), then run `touch…"
    assert dev.read(TASKS) == SPEC_KIT[TASKS].replace("[ ] T002", "[X] T002")
    assert dev.git("status", "--porcelain", "--ignored") == ""


@pytest.mark.parametrize("autocrlf", ["false", "true"])
def test_done_changes_one_byte_in_the_file_and_in_the_commit(dev, autocrlf):
    content = b"\xef\xbb\xbf- [ ] T001 Caf\xe9  \r\n\r\n\t* [x] T002\tDone\r\n- [ ] T003 No end"
    dev.git("config", "core.autocrlf", autocrlf)
    (dev.root / FEATURE).mkdir(parents=True)
    (dev.root / TASKS).write_bytes(content)
    dev.git("add", ".")
    dev.git("commit", "-qm", "Tasks")

    dev.run("plan", "done", "--allow-empty")

    assert (dev.root / TASKS).read_bytes() == content.replace(b"[ ] T001", b"[x] T001")
    assert dev.git("show", "--numstat", "--format=") == f"1\t1\t{TASKS}"
    assert dev.git("status", "--porcelain") == ""


def test_task_takes_their_ids_out_of_turn_but_not_before_what_is_depended_on(dev):
    dev.commit("Specs", SPEC_KIT | KIRO)

    assert "waits for another" in dev.run("plan", "next", "gift", "--task", "T003", code=2).err
    assert "untick it" in dev.run("plan", "next", "gift", "--task", "t1", code=2).err
    assert dev.run("plan", "next", "gift", "--task", "10", "--json").json["step"]["id"] == "T010"
    dev.run("plan", "next", "coupons", "--task", "1.2")
    dev.write("test_a.py", "1\n")
    assert dev.run("plan", "done", "--json").json["open"] == ["1", "1.1", "2"]
    assert "[x]* 1.2" in dev.read(f"{SPEC}/tasks.md")


def test_by_hand_ones_own_tick_is_taken_and_anothers_is_refused(dev):
    dev.commit("Specs", SPEC_KIT)
    dev.run("plan", "next")
    dev.write("a", "1\n")
    edit(dev, TASKS, "[ ] T002", "[x] T002")
    edit(dev, TASKS, "[ ] T003", "[x] T003")
    assert "T003 got ticked" in dev.run("plan", "done", code=1).err
    edit(dev, TASKS, "[x] T003", "[ ] T003")
    assert dev.run("plan", "done", "--json").json["step"]["id"] == "T002"

    # Without `plan next`, the new tick tells which task the work is.
    dev.write("b", "1\n")
    edit(dev, TASKS, "[ ] T010", "[x] T010")
    edit(dev, TASKS, "[ ] T003", "[x] T003")
    assert "T010, T003 are ticked" in dev.run("plan", "done", code=2).err
    edit(dev, TASKS, "[x] T003", "[ ] T003")
    assert dev.run("plan", "done", "--json").json["step"]["id"] == "T010"

    dev.run("plan", "next")
    edit(dev, TASKS, "[ ] T003 [US1] Pay", "[x] T003 [US1] Think about paying")
    assert "The words of T003 were changed" in dev.run("plan", "done", code=2).err


def test_a_refused_commit_leaves_the_box_open(dev):
    dev.commit("Specs", SPEC_KIT)
    dev.write(".git/hooks/pre-commit", "#!/bin/sh\nexit 1\n")
    (dev.root / ".git/hooks/pre-commit").chmod(0o755)
    dev.write("a", "1\n")

    dev.run("plan", "done", code=1)

    assert dev.read(TASKS) == SPEC_KIT[TASKS]


def test_run_takes_an_agents_own_tick_ticks_parents_and_leaves_optional_tasks(dev):
    dev.commit("Specs", KIRO)
    cheat = f"echo 1 >a; {tick('2.')}"
    dev.script(**{"1.1": [cheat, f"echo 2 >a; {tick('1.1', 'X')}; {tick('1.')}"], "2": ["true", tick("2.")]})

    steps = dev.run("plan", "run", "--json").json["steps"]

    assert [(each["id"], each["status"]) for each in steps] == [
        ("1.1", "failed"),
        ("1.1", "done"),
        ("1", "done"),
        ("2", "failed"),
        ("2", "done"),
    ]
    assert "only you and viber-gh may" in steps[0]["reason"]
    assert "nothing checked" in steps[-1]["note"]
    assert [each["task"] for each in dev.calls()] == ["1.1", "1.1", "2", "2"]
    assert dev.read(f"{SPEC}/tasks.md") == KIRO[f"{SPEC}/tasks.md"].replace("[ ] ", "[x] ")


def test_a_parent_with_work_of_its_own_goes_to_the_agent(dev):
    dev.commit("Specs", {f"{SPEC}/tasks.md": "- [ ] 1. Cart\n  - Write it\n- [x] 1.1 Test it\n"})
    dev.script(**{"1": ["echo 1 >a"]})

    dev.run("plan", "run")

    assert "a" in committed(dev)


@pytest.mark.parametrize("ignored", ["", "specs/"])
def test_a_task_that_is_set_aside_stays_unticked_and_leaves_nothing_in_their_folder(dev, ignored):
    dev.configure(tries=1)
    dev.commit("Ignore", {".gitignore": ignored})
    for path, text in SPEC_KIT.items():
        dev.write(path, text)
    dev.script(T002=[f"echo 1 >a; {tick('T002', path=TASKS)}; exit 1", "echo 1 >a"], T010=["echo 1 >b"])

    result = dev.run("plan", "run", "--json", code=1).json

    assert (result["set_aside"], result["open"]) == (["T002"], ["T002", "T003"])
    assert set((dev.root / FEATURE).rglob("*.md")) == {dev.root / each for each in SPEC_KIT}
    assert "T002: set aside" in dev.read(".temp/viber/work/002-gift-cards/rulings.md")
    assert (TASKS in committed(dev)) != bool(ignored)
    assert dev.run("plan", "run", "--json", code=1).json["steps"] == []
    assert dev.run("plan", "run", "--retry", "--json", code=1).json["open"] == ["T003"]


def test_what_a_reviewer_leaves_open_is_noted_and_never_committed(dev):
    dev.commit("Specs", OPENSPEC)
    reviewer = "echo '- Minor a:1 - Name it.'; echo 'VERDICT: PASS'"
    dev.script(**{"1.2": ["echo 1 >a", reviewer], "branch": [reviewer]})

    dev.run("plan", "run", "--review")

    assert committed(dev) == ["a", f"{CHANGE}/tasks.md"]
    assert dev.read(".temp/viber/work/add-wishes/rulings.md").count("Name it.") == 2
    assert f"{CHANGE}/proposal.md" in dev.calls()[1]["prompt"]


@pytest.mark.slow
def test_killed_at_any_step_done_ticks_and_commits_once(dev, tmp_path):
    dev.commit("Specs", SPEC_KIT)
    dev.run("plan", "next")
    dev.write("a", "1\n")
    start = shutil.copytree(dev.root, tmp_path / "start")

    def is_change(event, arguments):
        runs_git = event == "subprocess.Popen" and "commit" in arguments[1]
        return runs_git or (
            event in ("os.rename", "os.remove")
            and os.path.lexists(arguments[0])
            and str(arguments[0]).startswith(str(dev.root))
        )

    for number in itertools.count(1):
        if run_until_change(dev, ["plan", "done"], is_change, number) == 0:
            break
        if dev.run("plan", "next", "--json").json["step"]["id"] == "T002":
            dev.run("plan", "done")
        assert [each[:4] for each in dev.subjects()] == ["Spec", "T002"]
        assert (committed(dev), dev.git("status", "--porcelain")) == (["a", TASKS], "")
        shutil.rmtree(dev.root)
        shutil.copytree(start, dev.root)
    assert number > 4
