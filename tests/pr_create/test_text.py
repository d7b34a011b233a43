import random
import re

import pytest

from tests.forms.samples import form_with
from tests.spec import samples
from viber_gh.formats.forms import layout
from viber_gh.jobs.pr_create import stubs
from viber_gh.text import markdown

TEMPLATE = """\
<!-- Thanks!
## Hidden
- [ ] hidden
-->
## Description

Please describe your change.

Fixes #<issue number>

## Why?

## How was it tested?

## Screenshots

## Checklist

- [x] I wrote this without AI
- [ ] Linked, e.g. fixes #1

```html
<!-- kept -->
```
"""
RUN = "docs/_specs/2026-03-02-09-00-00_round-once"
PLAN = "---\nissue: {issue}\nbranch: totals\n---\n\n# Round totals once\n\n## Goal\n\nNo lost cents.\n"


def dry(person, *arguments, **options):
    return person.run("pr-create", "--dry-run", "--json", *arguments, **options).json


def test_a_template_is_filled_by_heading_and_no_box_is_ticked(ada, shop):
    shop.open_issue("Unrelated")
    shop.open_issue("Totals are off")
    ada.write(".github/pull_request_template.md", TEMPLATE.replace("\n", "\r\n"))
    reason = "Each price was rounded before the sum was taken, which cost large carts\na cent."
    ada.commit(
        f"Round once\n\n{reason}\n\nTested: by hand\n\nFixes #2\nSigned-off-by: A <a@b.invalid>",
        {"tests/a.py": ""},
    )

    run = ada.run("pr-create", "--dry-run", "--json")

    assert run.json["title"] == "Totals are off"
    assert run.json["body"] == (
        "## Description\n\n- Add the cart\n- Round once\n\nCloses #2\n\n"
        "## Why?\n\nEach price was rounded before the sum was taken, which cost large carts a cent.\n\n"
        "## How was it tested?\n\nby hand\n\nTest files changed: `tests/a.py`.\n\n"
        "## Screenshots\n\n_No response_\n\n"
        "## Checklist\n\n- [ ] I wrote this without AI\n- [ ] Linked, e.g. fixes #\u200b1\n\n"
        "```html\n<!-- kept -->\n```"
    )
    assert "Left for you: Screenshots" in run.err
    assert "## Screenshots\n\nNone needed." in dry(ada, "-f", "screenshots=None needed.")["body"]


@pytest.mark.parametrize(
    "path",
    ["pull_request_template.txt", "docs/Pull_Request_Template.md", ".github/PULL_REQUEST_TEMPLATE/a.md"],
)
def test_a_template_is_found_in_each_of_githubs_places(ada, path):
    ada.write(path, "\ufeff**What does it do?**\n\n**Risk**\n")

    assert dry(ada)["body"] == "**What does it do?**\n\nAdd the cart\n\n**Risk**\n\n_No response_"


def test_the_summary_and_the_issue_go_where_the_template_leaves_room(ada, shop):
    shop.open_issue("Carts")
    boxes = "## Type of change\n\n- [ ] Fix\n- [ ] Feature"
    table = "| Q | A\n| - | -\n| Issues | Fix #... <!-- one for each -->\n| License | MIT"
    template = f"## Breaking change\n\n## Proposed change\n<!-- Why? -->\n\n{boxes}\n\n{table}\n"
    ada.write("pull_request_template.md", template)

    assert dry(ada, "--issue", "1")["body"] == (
        f"## Breaking change\n\n_No response_\n\n## Proposed change\n\nAdd the cart\n\n{boxes}\n\n"
        "| Q | A\n| - | -\n| Issues | Fix #1\n| License | MIT"
    )
    assert f"{boxes}\n\n| Q | A\n| - | -\n| Issues | Fix #...\n" in dry(ada)["body"]


@pytest.mark.parametrize(
    ("template", "home"),
    [
        ("## Scope\n- A\n## The gist\n<!-- Describe your change. -->\n## Why", "The gist"),
        ("## Тип\n- [ ] А\n## Что сделано\n## Как проверить", "Что сделано"),
        ("## What is the current behavior?\n## What is the new behavior?", "What is the new behavior?"),
        ("## Jira\n## Checklist\n- [ ] A", ""),
        ("## Rollout\n<!-- Describe any change to the servers. -->", ""),
        ("<!-- Describe your change here. -->\n## Sign-off", ""),
        ("## Testing\n## Sign-off", ""),
    ],
)
def test_a_heading_that_is_not_known_takes_the_summary_by_its_hint_or_its_place(template, home):
    found = layout.sections(template)

    assert found[layout.home_of_summary(found, [each.role for each in found])].name == home


def test_a_stub_is_filled_in_place_and_a_kind_of_change_or_an_instruction_is_none():
    expected = {
        "- The issue that this settles: fixes #": "- The issue that this settles: fixes #1, Refs #2",
        "This **closes** #<number>.": "This closes #1, Refs #2.",
        "| Fixed tickets | #... |": "| Fixed tickets | Closes #1, Refs #2 |",
        "Issue: #xxx (if any)": "Issue: Closes #1, Refs #2 (if any)",
        "- [ ] Closes #xxxx": "- [ ] Closes #1, Refs #2",
        "- Fixes issue #": "- Closes #1\n- Refs #2",
        "Fixes # (issue)": "Closes #1\nRefs #2",
    }
    others = ["- [ ] Fix", "- Fix (not breaking)", "Fixed:", "Link it like fixes #xxx", "Partly fixes #"]
    others += ["| Docs | #... |", "It fixes #12", "Hotfixes #"]

    assert {line: stubs.in_line(line).filled(["Closes #1", "Refs #2"]) for line in expected} == expected
    assert [line for line in others if stubs.in_line(line)] == []

    dice, found = random.Random(5), 0
    for _ in range(2000):
        line = "".join(
            dice.choices(["fixes", "Fix", " ", " #", "...", "| ", ": ", "- ", "**", "a", "("], k=5)
        )
        if stub := stubs.in_line(line):
            found += 1
            assert line.startswith(stub.before)
            assert line.endswith(stub.after)
            assert re.search(r"(?i)(?<![^\W_])(?:fix|fixes|closes) #1\b", stub.filled(["Closes #1"])), line
    assert found > 20


def test_the_owners_default_template_applies(ada, github, someone):
    someone("mira").publish(
        github.world.create_repo("acme/.github"), {"pull_request_template.md": "## Overview"}
    )

    assert dry(ada)["body"] == "## Overview\n\nAdd the cart"


def test_a_template_of_comments_still_gives_a_useful_body_with_no_token(ada, github):
    ada.write(".github/pull_request_template.md", "<!-- Say what you did. -->\n")
    ada.git("switch", "-qc", "fix/12-totals")
    ada.commit("Round once\n\nIt lost a cent.")
    ada.commit("fixup! Round once")

    pull = dry(ada, env={"GH_TOKEN": None})

    changes = "## Changes\n\n- Add the cart\n- Round once\n\n  It lost a cent."
    assert pull["body"] == f"## Summary\n\nAdd the cart\n\n{changes}\n\nCloses #12"
    assert (pull["push"], github.requests) == (True, [])


def test_among_several_templates_one_must_be_named_or_be_the_default(ada):
    for name in ("docs", "fix"):
        ada.write(f".github/PULL_REQUEST_TEMPLATE/{name}.md", f"## Summary of the {name}")

    assert "docs.md, fix.md" in dry(ada, code=2)["remedy"]
    assert dry(ada, "--template", "fix")["body"].startswith("## Summary of the fix")
    ada.write("pull_request_template.md", "## Summary")
    assert dry(ada)["template"] == "pull_request_template.md"


def test_a_form_is_prefilled_and_validated_like_an_issues(ada, shop):
    summary = "{type: textarea, attributes: {label: Summary}, validations: {required: true}}"
    risk = "{type: dropdown, attributes: {label: Risk, options: [Low, High]}, validations: {required: true}}"
    header = "name: Change\ndescription: Any.\ntitle: 'Shop: '\nlabels: [change]\n"
    ada.write(".github/PULL_REQUEST_TEMPLATE/change.yml", form_with(summary, risk, header=header))
    shop.open_issue("Carts")

    assert "`Risk` is required" in dry(ada, code=2)["mistakes"][0]
    pull = dry(ada, "-f", "risk=low", "--issue", "1")
    assert pull["body"] == "### Summary\n\nAdd the cart\n\n### Risk\n\nLow\n\nCloses #1"
    assert (pull["title"], pull["labels"]) == ("Shop: Add the cart", ["change"])


def test_the_branchs_spec_gives_the_title_the_goal_and_the_issue(ada, shop):
    ada.commit("T1 - Round", {f"{RUN}/plan.md": PLAN.format(issue=shop.open_issue("Totals").url)})

    pull = dry(ada)

    assert pull["title"] == "Round totals once"
    assert pull["body"].startswith("## Summary\n\nNo lost cents.\n\nSpec: [docs/\\_specs/")
    assert pull["body"].endswith("Closes #1")
    steps = "\n## Steps\n\n- [x] Round\n  - [ ] Refunds\n"
    ada.commit("Tick", {f"{RUN}/plan.md": ada.read(f"{RUN}/plan.md") + steps})
    assert dry(ada)["body"].endswith("Refs #1")


def test_base_title_and_template_follow_the_branching_config(ada, shop):
    shop.open_issue("Totals")
    ada.git("push", "-q", "origin", "main:next")
    ada.git("switch", "-qc", "fix/round.1")
    entry = "branching:\n  mode: allowed\n  work:\n    small:\n      base: main\n      target: next\n"
    ada.write(".claude/viber.yml", f"{entry}      name: '{{type}}/{{slug}}.{{issue-number}}'\n")
    ada.write(
        ".github/viber-gh.yml", "pulls:\n  title: '[{issue-number}] {type}: {summary}'\n  draft: true\n"
    )
    for name in ("small", "large"):
        ada.write(f".github/PULL_REQUEST_TEMPLATE/{name}.md", f"## Summary ({{entry}})\n\nA {name} change.")

    pull = dry(ada)

    assert (pull["base"], pull["title"], pull["draft"]) == ("next", "[1] fix: Add the cart", True)
    assert pull["body"] == "## Summary (small)\n\nAdd the cart\n\nA small change.\n\nRefs #1"
    assert dry(ada, "--no-issue")["title"] == "fix: Add the cart"
    assert dry(ada, "--base", "origin/main")["body"].endswith("Closes #1")


@pytest.mark.parametrize(
    ("branch", "said", "lines"),
    [
        ("a", "Fixes #1, #2 and acme/docs#3", "Closes #1\nCloses #2\nCloses acme/docs#3"),
        ("a", "Refs: #2\nSee #1", "Refs #1\nCloses #2"),
        ("1-totals", "This does not fix #1.", "Refs #1"),
        ("a", "Write `Fixes #1` there.", None),
        ("a", "Fixes #3, #4 is still open", "Closes #3"),
        ("a", "A follow-up will fix #7. We need to resolve #8.", "Refs #7\nRefs #8"),
        ("a", "Part of #5.\n\nRefs: #5", "Refs #5"),
        ("release/2026-03", "", None),
        ("utf-8-names", "", None),
        ("ada/issue-4", "", "Closes #4"),
    ],
)
def test_only_what_is_meant_to_close_an_issue_closes_it(ada, branch, said, lines):
    ada.git("switch", "-qc", branch)
    ada.commit(f"Round once\n\n{said}")

    last = dry(ada, env={"GH_TOKEN": None})["body"].rpartition("\n\n")[2]

    assert last == lines if lines else not last.startswith(("Closes", "Refs"))


def test_a_number_in_the_branchs_name_that_is_no_open_issue_is_not_linked(ada):
    ada.git("switch", "-qc", "404-page")

    assert "#404 is not linked" in ada.run("pr-create", "--dry-run").err
    assert "has no issue #7" in dry(ada, "--issue", "7", code=2)["error"]


def test_a_revert_and_a_number_that_is_part_of_a_word_close_nothing(ada, shop):
    for title in ("Totals are off", "Login hangs", "Cart is slow"):
        shop.open_issue(title)
    ada.git("switch", "-qc", "feature/2-factor-auth")
    ada.commit('Revert "Fixes #1"\n\nA <!-- in it was cut.\n\nThe flag is gone.')

    run = ada.run("pr-create", "--dry-run", "--json")

    assert run.json["body"].endswith("The flag is gone.\n\nRefs #1\nRefs #2")
    assert "add --issue 2" in run.err
    assert dry(ada, "-i", "2", "--body", "See #2.")["body"] == "See #2.\n\nRefs #1\nCloses #2"
    ada.git("switch", "-qc", "3-carts")
    assert dry(ada)["body"].endswith("Closes #3")


@pytest.mark.parametrize(
    ("template", "body"),
    [
        ("# PR description\n\n## Summary", "# PR description\n\n## Summary\n\nAdd the cart\n\nCloses #1"),
        (
            "*Issue #, if any:*\n\n*Description:*",
            "*Issue #, if any:*\n\nCloses #1\n\n*Description:*\n\nAdd the cart",
        ),
        (
            "# Thanks\n\nSummary:\n\n**Known issues**\n\n**Link to issue**",
            "# Thanks\n\nSummary:\n\nAdd the cart\n\n**Known issues**\n\n_No response_\n\n"
            "**Link to issue**\n\nCloses #1",
        ),
        ("## Describe the issue", "## Describe the issue\n\nAdd the cart\n\nCloses #1"),
    ],
)
def test_other_styles_of_heading(ada, template, body):
    ada.write("pull_request_template.md", template)

    assert dry(ada, "--issue", "1", env={"GH_TOKEN": None})["body"] == body


def test_an_agent_finds_the_headings_and_ticks_a_box_in_place(ada):
    ada.write("pull_request_template.md", "## Checks\n\n- [ ] Tests **pass**\n- [ ] Docs")

    [template] = ada.run("forms", "list", "--json").json["pull_request_templates"]

    assert [each["key"] for each in template["fields"]] == ["top", "Checks"]
    assert dry(ada, "-f", "Checks=- [x] Tests pass")["body"].endswith(
        "Checks\n\n- [x] Tests **pass**\n- [ ] Docs"
    )


def test_a_strangers_words_stay_text(ada, shop):
    shop.open_issue("Fixes #7 @acme/all <img src=x>")
    ada.write("pull_request_template.md", "## Summary\n\n## Motivation")
    ada.commit("Thank @mira <!-- viber:qa -->\n\nCloses #1")

    pull = dry(ada)

    for alive in ("#7", "@acme", "@mira"):
        assert alive not in pull["title"] + pull["body"]
    assert "<" not in pull["body"]


def test_comments_go_and_all_else_stays():
    dice = random.Random(1)
    kept = ["words", "`<!-- span -->`", "```\n<!-- code -->\n```", "a --> b", "- [ ] box"]
    hidden = [
        "<!-- SECRET -->",
        "<!--\n```\nSECRET\n```\n-->",
        "<!-- SECRET\n\n# SECRET -->",
        "<!--\n```SECRET\n-->",
    ]
    for _ in range(300):
        blocks = dice.choices(kept + hidden, k=6)

        text = markdown.without_comments("\n\n".join(blocks))

        assert text.split() == " ".join(each for each in blocks if each in kept).split()


def test_the_body_cites_only_committed_qa_results_and_names_each_task_once(ada, shop):
    test = "e2e/tests/test_qa_01.py"
    unrun = samples.QA.partition("## Automation")[0]
    files = {"plan.md": samples.PLAN, "spec.md": samples.SPEC, "qa.e2e.md": unrun, "status.md": "done: T1\n"}
    ada.commit("T1 - Round after summing", {f"{samples.RUN}/{name}": text for name, text in files.items()})
    ada.write(f"{samples.RUN}/qa.e2e.md", samples.QA)
    ada.write(test, "")
    ada.git("commit", "--allow-empty", "-m", "T2 - A task of a review")
    ada.write(f"{samples.RUN}/spec.md", samples.SPEC.replace("a cent off", "far off"))

    early = ada.run("pr-create", "--dry-run")
    assert "QA-01: no result" in early.out and "far off" not in early.out and "e2e/" in early.err
    assert early.out.count("Round after summing") == 1 and "T2: Handle the empty cart (open)" in early.out
    ada.commit("Add the QA test")
    assert "QA-01: passed when its test was written" in ada.run("pr-create", "--dry-run").out
