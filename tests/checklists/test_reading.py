import json
import random

import pytest

from tests.checklists.samples import CHANGE, FEATURE, KIRO, OPENSPEC, SPEC, SPEC_KIT, finished
from viber_gh.formats.plans.checklists import boxes
from viber_gh.formats.plans.lint import lint
from viber_gh.formats.plans.order import Order
from viber_gh.formats.plans.read import read_plan
from viber_gh.formats.sources import Folder


@pytest.fixture
def read(tmp_path):
    def read(folder, content):
        (tmp_path / folder).mkdir(parents=True, exist_ok=True)
        (tmp_path / folder / "tasks.md").write_bytes(
            content if isinstance(content, bytes) else content.encode()
        )
        return read_plan(Folder(tmp_path), f"{folder}/tasks.md")

    return read


def shown(dev, *name):
    tasks = dev.run("plan", "show", *name, "--json").json["tasks"]
    return [(each["id"], each["state"], each["depends_on"], each["covers"]) for each in tasks]


def test_each_format_opens_with_its_own_ids_order_and_criteria(dev):
    dev.commit("Specs", SPEC_KIT | OPENSPEC | KIRO)

    plans = dev.run("plan", "list", "--json").json["plans"]
    assert [(each["layout"], each["title"], each["done"], each["total"]) for each in plans] == [
        ("spec-kit", "Gift cards", 1, 4),
        ("OpenSpec", "Add wishes", 1, 2),
        ("Kiro", "Coupons", 0, 4),
    ]
    assert shown(dev, "gift") == [
        ("T001", "done", [], []),
        ("T002", "ready", ["T001"], ["US1", "FR-001", "FR-002"]),
        ("T010", "ready", ["T001"], ["US1"]),
        ("T003", "waiting", ["T002", "T010"], ["US1"]),
    ]
    assert shown(dev, f"{CHANGE}/tasks.md") == [("1.1", "done", [], []), ("1.2", "ready", ["1.1"], [])]
    assert shown(dev, SPEC) == [
        ("1", "waiting", ["1.1"], []),
        ("1.1", "ready", [], ["1.1", "1.2"]),
        ("1.2", "optional", ["1"], ["1.3"]),
        ("2", "waiting", ["1"], ["1.1", "1.2", "1.3"]),
    ]
    assert "Phase 2: User Story 1" in dev.run("plan", "show", "gift").out
    assert dev.run("plan", "lint", "--json").json["findings"] == []


def test_without_a_name_it_is_the_branchs_folder_then_ours_then_spec_kits_current_one(dev):
    def chosen():
        return dev.run("plan", "next", "--dry-run", "--json").json["plan"]

    dev.commit("Specs", SPEC_KIT | KIRO)
    assert "2 plans are here" in dev.run("plan", "next", code=2).err
    dev.write(".specify/feature.json", json.dumps({"feature_directory": f"C:\\shop/{FEATURE}"}))
    assert chosen() == f"{FEATURE}/tasks.md"
    dev.write(".ai_plans/idea.md", "## Steps\n1. Think → a\n")
    assert chosen() == ".ai_plans/idea.md"
    dev.git("switch", "-qc", "feat/coupons")
    assert chosen() == f"{SPEC}/tasks.md"
    dev.git("switch", "-qc", "002-other-words")
    assert chosen() == f"{FEATURE}/tasks.md"

    (dev.root / ".ai_plans/idea.md").unlink()
    dev.commit("Finish", finished(SPEC_KIT))
    assert dev.run("plan", "next", "--json").json["step"] is None, "Kiro's open tasks are not this branch's."


def test_delete_takes_only_the_tasks_and_never_a_spec_or_a_design(dev):
    dev.commit("Specs", SPEC_KIT | {f"{FEATURE}/contracts/plan.md": "## Steps\n1. Call → a\n"})

    for name in ("plan.md", "spec.md", "contracts/plan.md"):
        dev.run("plan", "delete", f"{FEATURE}/{name}", "-y", code=2)
    dev.run("plan", "delete", FEATURE, "-y")
    dev.write(".specify/memory/constitution.md", "")
    assert "no tasks.md yet" in dev.run("plan", "delete", FEATURE, "-y", code=2).err
    assert dev.git("diff", "--name-only") == f"{FEATURE}/tasks.md"


def test_slips_get_one_warning_each_and_never_stop_the_work(read):
    plan = read(
        FEATURE,
        "- [ ] T001 A (depends on T002)\n- [ ] T002 B (depends on T001, T077)\n- [ ] T002 C\n- [ ] Added\n"
        "- [x] T003 D\n  - [ ] T004 E\n    - [ ] A detail\n## Gate\n- [ ] Reviewed\n- [ ] Tested\n",
    )

    assert [task.id for task in plan.tasks] == ["T001", "T002", "T002#2", "T4", "T003", "T004"]
    assert [each.level for each in lint(plan)] == ["warning"] * 5
    assert next(Order(plan).ready([])).id in ("T001", "T002")


def test_a_task_may_depend_on_a_later_one_and_on_a_range(read):
    plan = read(FEATURE, "- [ ] **T1** A (depends on T2–T3)\n- [ ] T3: B\n- [-] T2 C\n- [ ] T4 D\n")

    assert Order(plan).needs == {"T1": ["T3", "T2"], "T3": [], "T2": [], "T4": ["T1"]}


def test_openspec_counts_every_box_as_its_own_program_does(read):
    plan = read(CHANGE, "- [x] 1.1 A\n   * [~] b\n```\n1. [] 3 tests\n```\n- [1](link)\n")

    assert [(task.id, task.is_ticked) for task in plan.tasks] == [("1.1", True), ("T2", False), ("T3", False)]


@pytest.mark.parametrize("folder", [FEATURE, CHANGE, SPEC])
def test_any_file_can_be_worked_off_and_each_tick_changes_one_byte(read, folder):
    leads = ["- [ ] ", "\t* [x] ", "  + [-] ", "- [ ]* ", "1. [X] ", "## ", "", "```", "<!--", "--> "]
    words = ["T001 ", "T002 ", "1. ", "1.1 ", "2.1 ", "[P] ", "(depends on T002, 1)", "é\udce9", "\f", "[ ]"]
    chance = random.Random(folder)
    for _ in range(60):
        lines = (chance.choice(leads) + "".join(chance.sample(words, 3)) for _ in range(8))
        text = chance.choice(["", "\ufeff"]) + "".join(
            each + chance.choice(["\n", "\r\n", "\r"]) for each in lines
        )
        content = text.encode(errors="surrogateescape")
        plan = read(folder, content)
        assert not Order(plan).cycles
        assert len({task.id for task in plan.tasks}) == len(plan.tasks)
        for task in (each for each in plan.tasks if not each.is_ticked):
            after = boxes.ticked(content, task.line, plan.layout)
            assert sum(old != new for old, new in zip(content, after, strict=True)) == 1
            assert [each.is_ticked for each in read(folder, after).tasks] == [
                each.is_ticked or each is task for each in plan.tasks
            ]


def test_utf_16_is_read_and_ticked_as_it_is(read):
    content = "- [ ] 1. Één\r\n".encode("utf-16")
    plan = read(SPEC, content)

    assert plan.tasks[0].title == "Één"
    assert boxes.ticked(content, 1, plan.layout) == "- [x] 1. Één\r\n".encode("utf-16")
