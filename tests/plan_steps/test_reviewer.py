"""`plan run --review`: a second agent that may only read, and whose word is checked."""

import json
import random
from contextlib import suppress

import pytest

from tests.plan_steps.conftest import AGENT, PLAN, committed, tasks
from tests.spec.samples import RUN
from viber_gh.git.snapshot import CommitTree
from viber_gh.jobs.plan import verdict
from viber_gh.jobs.plan.verdict import ReviewFinding

PASS = "echo 'VERDICT: PASS'"


def fail(finding):
    return f"echo '- Blocking {finding}'; echo '**VERDICT:** FAIL'"


def reviewed(dev, code, **answers):
    """Run with a reviewer that has a script of its own."""
    dev.write("../reviewer.json", json.dumps(answers))
    reviewer = f"AGENT_SCRIPT={dev.root.parent}/reviewer.json {AGENT}"
    return dev.run("plan", "run", "--json", "--reviewer", reviewer, code=code).json


def reviews(dev):
    return [json.loads(line) for line in dev.read("../reviewer.log").splitlines()]


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        (f"echo mine >a; git commit -qam Mine; {PASS}", "The reviewer changed a, which it may not."),
        (fail("a:2 - It is wrong."), "The reviewer cites a:2, which is not there."),
        (fail("nowhere.py:1 - It is wrong."), "The reviewer cites nowhere.py:1, which is not there."),
        ("echo Looks good to me", "The reviewer gave no verdict."),
        ('cat "$VIBER_GH_PROMPT_FILE"', "The reviewer gave no verdict."),
        ("echo 'VERDICT: FAIL'", "The reviewer's verdict is FAIL, and it names no blocking finding."),
    ],
)
def test_a_review_that_cannot_be_relied_on_halts_the_run_and_the_work_is_kept(dev, answer, reason):
    start = dev.commit("Plan", {PLAN: tasks(("a", "true")), "a": "0\n"})
    dev.script(T1=["echo VERDICT: PASS >a", "false"])

    [step] = reviewed(dev, 1, T1=[answer, answer, PASS])["steps"]

    assert (step["status"], step["reason"].startswith(reason)) == ("halted", True)
    assert (dev.git("rev-parse", "HEAD"), dev.read("a")) == (start, "VERDICT: PASS\n")
    assert reason in reviews(dev)[1]["prompt"] and reviews(dev)[0]["env"]["VIBER_GH_READ_ONLY"] == "1"
    assert reviewed(dev, 0, T1=[PASS], branch=[PASS])["open"] == [] and len(dev.calls()) == 1


def test_blocking_findings_go_back_twice_and_what_remains_is_recorded(dev):
    dev.commit("Plan", {PLAN: tasks(("a", "grep -q good a"), ("b", "true"))})
    dev.script(
        T1=["echo good 1 >a", "echo good 2 >a", "echo bad >a"],
        T2=["echo 1 >b", "echo 2 >b"],
        branch=["echo 3 >b; echo x >other", "echo 4 >b"],
    )
    minor = f"echo '- Minor `b:1`: Name it.'; {PASS}"
    of_branch = [fail("b:1 - Not four."), fail("b:1 - Not four."), PASS]

    result = reviewed(
        dev, 1, T1=[fail("[task] a:1 - Too short.")], T2=[fail("b:1 - One."), minor], branch=of_branch
    )

    assert [(each["of"], each["rounds"], len(each["findings"])) for each in result["reviews"]] == [
        ("T1", 2, 1),
        ("T2", 1, 1),
        ("branch", 2, 0),
    ]
    assert "Blocking: a:1 - Too short." in dev.calls()[1]["prompt"]
    assert (dev.read("a"), dev.read("b"), dev.git("status", "-s")) == ("good 2\n", "4\n", "")
    assert (dev.subjects()[-1], committed(dev)) == ("Address the review of the branch", ["b"])
    assert "T1: a blocking finding of the review is left | why: a:1 - Too short." in dev.read(
        f"{RUN}/rulings.md"
    )
    assert "b:1 - Name it." in dev.run("plan", "show", "--handoff").out.partition("## Open problems")[2]


def test_the_rules_that_match_a_tasks_files_are_named_to_both_agents(dev):
    rules = {
        "AGENTS.md": "",
        "web/CLAUDE.md": "",
        "api/AGENTS.md": "",
        ".claude/rules/all.md": "# Always\n",
        ".claude/rules/web/ts.md": "\ufeff---\r\npaths:\r\n  - **/*.{ts,tsx}\r\n---\r\n",
        ".claude/rules/top.md": '---\npaths: "*.ts, api/**"\n---\n',
    }
    dev.commit("Plan", rules | {PLAN: tasks(("web/src/a.ts", "true"))})
    dev.script(T1=["mkdir web/src; echo 1 >web/src/a.ts"])

    reviewed(dev, 0, T1=[PASS], branch=[PASS])

    named = "rules in `web/CLAUDE.md`, `.claude/rules/all.md`, `.claude/rules/web/ts.md`."
    assert named in dev.calls()[0]["prompt"] and named in reviews(dev)[0]["prompt"]


def test_a_handoff_says_what_is_done_decided_next_and_open(dev):
    plan = tasks(("a", "true"), ("b", "true"), ("c", "true", "Depends-on: T2"))
    dev.commit("Plan", {PLAN: f"{plan}\n## Out of scope\n\n- Taxes\n"})
    dev.write("a", "1")
    dev.run("plan", "done", "-m", "A list, since order matters.")
    dev.run("plan", "next")
    dev.write("b", "half")

    handoff = dev.run("plan", "show", "--handoff", "--json").json["handoff"]

    assert handoff["done"] == [f"T1 - Task 1 ({dev.git('rev-parse', 'HEAD')[:7]})"]
    assert handoff["decided"] == ["Out of scope: Taxes", "T1: A list, since order matters."]
    assert (handoff["next"][:2], handoff["open"]) == (
        ["T2 - Task 2: begun", "After that: T3"],
        ["Not committed: b"],
    )


def test_a_finding_is_read_the_same_in_any_dress_and_a_cut_answer_never_passes_for_more(dev):
    chance, tree = random.Random(3), CommitTree.of(dev.root, None)
    kinds = [
        "- Blocking ",
        "* **Blocking** ",
        "1. blocking: ",
        "- [Blocking] ",
        "• Blocking [task] ",
        "**Blocking:** ",
    ]
    places = ["shop/cart.py:2", "`shop/cart.py:2`", "./shop/cart.py:2-4", f"{dev.root}/shop/cart.py:L2"]
    verdicts = ["VERDICT: FAIL", "**Verdict:** fail", "## VERDICT: **FAIL**", "`VERDICT: FAIL`"]
    for _ in range(200):
        finding = (
            f"{chance.choice(kinds)}{chance.choice(places)}{chance.choice([' - ', ': ', ' — '])}It rounds."
        )
        lines = [finding, chance.choice(verdicts), chance.choice(["", "Minor: none", "Minor findings:"])]
        chance.shuffle(lines)
        answer = "\n".join(["VERDICT: <PASS or FAIL>", "I read it.", *lines])

        assert verdict.read(answer, tree, tree) == [ReviewFinding(True, "shop/cart.py", 2, "It rounds.")]
        with suppress(verdict.Unusable):
            assert verdict.read(answer[: chance.randrange(len(answer))], tree, tree)[0].is_blocking
