from tests.conftest import FOLDER

PROBLEMS = [
    "Could we round once, after summing?",
    "Shouldn't this be a Decimal?",
    "Why not use `math.fsum`?",
    "Is this still needed?",
    "LGTM, but rename it.",
    "Nice. Update the docs.",
    "Looks good otherwise.",
    "Thanks! The same happens in checkout.",
    "Great, now test the empty cart",
    "Nice, this is cleaner with `sum`",
    "not great",
    "This would be cleaner.",
    "Good to have a test",
    "👎",
    "hmm",
    "nit: spacing",
    "Same here.",
    "ignore this",
    "Great, now the tests.",
    "Thanks. Documentation and tests here.",
    "LGTM\n- [ ] tests",
    "LGTM\n\n> remember to bump the version",
    "/lgtm but fix the typo first",
    "@ada review the null case here",
    "这里需要改一下",
    "Bitte umbenennen.",
    "Never mind the style, but this leaks.",
    "Nice!\n\n```suggestion\n    pass\n```",
    "> Looks good\n\nIt does not.",
    "![screenshot](https://example.invalid/a.png)",
]
QUESTIONS = [
    "Why is zero the floor?",
    "What does `RATES` hold?",
    "Can you explain the rounding?",
    "just curious how this scales",
    "这是什么？",
    "> prices = [round(x)]\r\n\r\nwhat happens on an empty cart?",
]
NO_ACTION = [
    "LGTM",
    "nice!",
    "👍",
    ":tada:",
    "Thanks for the quick update, @ada",
    "Much cleaner than before. Love it ❤️",
    "Looks good to me, thank you",
    "Nice catch",
    "TIL",
    "Thanks for adding this!",
    "Nice use of a comprehension here.",
    "/lgtm",
]
# Each is what mira (m), the author (a) and tom (t) said, with the class and the turn.
THREADS = [
    (["m Rename this.", "a Done."], "problem", "reviewer"),
    (["m Rename this.", "a Will do."], "problem", "author"),
    (["m Rename this.", "a Good catch!", "m Thanks!"], "problem", "author"),
    (["m Rename this.", "a I'll do it tomorrow.", "m 👍"], "problem", "author"),
    (["m Rename this.", "a Is `net` fine?", "m Sounds good."], "problem", "author"),
    (["m Rename this.", "t LGTM"], "problem", "author"),
    (["m Rename this.", "t Never mind."], "problem", "author"),
    (["m Rename this.", "m Thanks!"], "problem", "author"),
    (["m Rename this.", "a Done.", "m Thanks, but the test still has the old name."], "problem", "author"),
    (["m Rename this.", "a Done.", "m OK. The caller in billing.py has the old name."], "problem", "author"),
    (["m Rename this.", "t And add a test.", "a Renamed.", "m Thanks!"], "problem", "reviewer"),
    (["m Nice.", "t It needs a test."], "problem", "author"),
    (["m Why zero?", "a No refunds.", "m Then say so in a comment."], "problem", "author"),
    (
        ["m Why zero?", "a No refunds.", "m Makes sense. A comment saying that would help."],
        "problem",
        "author",
    ),
    (["m Use Decimal.", "m Also add a test.", "m Ignore my last comment"], "problem", "author"),
    (["m Use Decimal.", "m Is there a test?", "m nvm, found it"], "problem", "author"),
    (["m Add a guard.", "m Never mind the guard, the real problem is the rounding"], "problem", "author"),
    (["m Rename it to total.", "m My bad, I meant net_total"], "problem", "author"),
    (["m Use Decimal, and test it.", "a Changed. The test is missing.", "m Thanks"], "problem", "author"),
    (["m Use Decimal.", "a Early on Monday.", "m Great, thanks"], "problem", "author"),
    (["m Why zero?", "a Hm, that's wrong actually", "m ok"], "question", "author"),
    (["m Use Decimal.", "a The API only takes floats.", "m Fair enough."], "no action", "nobody"),
    (["a Note for reviewers: this came from utils.py"], "no action", "nobody"),
    (["a TODO: handle refunds here."], "problem", "author"),
    (["m Why zero?", "a No refunds."], "question", "reviewer"),
    (["m Why zero?", "a No refunds.", "m Got it, thanks."], "no action", "nobody"),
    (["m Why zero?", "m Oh, now I see why."], "no action", "nobody"),
    (["m Rename this.", "a Done.", "m Thanks!"], "no action", "nobody"),
    (["m Rename this.", "m Never mind, I misread."], "no action", "nobody"),
    (["m Neat.", "a Thanks!"], "no action", "nobody"),
]
BOT_FINDING = """\
_⚠️ Potential issue_ | _🟠 Major_

<details>
<summary>🧩 Analysis chain</summary>

```shell
echo '</details>' # searched the repository
```

<details><summary>Output</summary>nested noise</details>

more noise
</details>

**Guard against an empty cart.**

Use `<!-- kept -->` and <code>max(a, 0)</code>.

<details>
<summary>♻️ Proposed fix</summary>

```diff
+ if not items: return 0
```
</details>

<details>
<summary>🤖 Prompt for AI Agents</summary>

```
noise for agents
```
</details>

<a href="https://example.invalid/noise"><picture><img alt="Fix in Editor" src="noise.svg"></picture></a>
<!-- noise: this is an auto-generated comment -->
"""
BOT_REVIEW = """\
**Actionable comments posted: 0**

> [!CAUTION]
> Some comments are outside the diff and can’t be posted inline due to platform limitations.
>
> <details>
> <summary>⚠️ Outside diff range comments (1)</summary><blockquote>
>
> `40-42`: **The lock is never released.**
>
> </blockquote></details>

<details>
<summary>📜 Review details</summary>

noise
</details>
"""


def test_single_comments_are_classed_by_their_wording(pull, ada):
    expected = (
        dict.fromkeys(PROBLEMS, "problem")
        | dict.fromkeys(QUESTIONS, "question")
        | dict.fromkeys(NO_ACTION, "no action")
    )
    keys = {body: pull.thread(body, hunk="").key for body in expected}

    items = ada.feedback("--json").items

    assert {body: items[key]["class"] for body, key in keys.items()} == expected


def test_class_and_turn_come_from_the_whole_thread(pull, ada):
    logins = {"m": "mira", "a": "ada", "t": "tom"}
    for (first, *rest), _, _ in THREADS:
        thread = pull.thread(first[2:], author=logins[first[0]], hunk="")
        for said in rest:
            thread.say(logins[said[0]], said[2:])

    items = ada.feedback("--json").items

    assert [
        (said, items[thread.key]["class"], items[thread.key]["turn"])
        for (said, _, _), thread in zip(THREADS, pull.threads, strict=True)
    ] == THREADS


def test_a_review_that_requests_changes_is_a_problem_however_kind(pull, ada):
    pull.review("mira", "Looks great, thanks!", "CHANGES_REQUESTED")

    assert ada.feedback("--json").json["items"][0]["class"] == "problem"


def test_a_bots_boilerplate_is_folded_and_its_finding_kept(pull, ada):
    thread = pull.thread(BOT_FINDING.replace("\n", "\r\n"), author="reviewer[bot]")

    assert ada.feedback("--json").items[thread.key]["title"] == "Guard against an empty cart."
    plan = ada.read(f"{FOLDER}/plan.md")
    assert "Use `<!-- kept -->` and `max(a, 0)`." in plan
    assert "+ if not items: return 0" in plan
    assert "noise" not in plan
    assert "noise for agents" in ada.read(f"{FOLDER}/threads.md")


def test_a_persons_folded_sections_are_all_kept(pull, ada):
    pull.thread(
        "<details><summary>Additional context</summary>\n\nOnly with `List<T>` on Mondays.\n</details>"
    )

    ada.feedback()

    assert "Only with `List<T>` on Mondays." in ada.read(f"{FOLDER}/plan.md")


def test_findings_in_a_bots_review_body_become_tasks_and_its_overviews_do_not(pull, ada):
    pull.thread("Rename this.", author="overview[bot]")
    finding = pull.review("reviewer[bot]", BOT_REVIEW)
    unknown = pull.review("other[bot]", "The retry loop has no upper bound.")
    overview = pull.review(
        "overview[bot]", "## Code Review\n\nThis adds a cart. I've left a few suggestions."
    )
    pull.review(
        "reviewer[bot]",
        "**Actionable comments posted: 2**\n\n<details><summary>Review details</summary>x</details>",
    )
    in_conversation = pull.comment("assistant[bot]", "## Code review\n\n1. `total` loses a cent.")

    listed = ada.feedback("--json")

    assert {key: item["class"] for key, item in listed.items.items() if "-" in key} == {
        f"comment-{in_conversation.id}": "problem",
        f"review-{finding.id}": "problem",
        f"review-{unknown.id}": "problem",
        f"review-{overview.id}": "no action",
    }
    assert listed.json["skipped"] == 1
    assert "The lock is never released." in ada.read(f"{FOLDER}/plan.md")


def test_a_request_that_a_bot_makes_only_in_prose_is_not_taken_for_an_overview_or_a_notice(pull, ada):
    pull.thread("Rename this.", author="overview[bot]")
    pull.review("overview[bot]", "## Code Review\n\nI left a comment. It has no tests; please add some.")
    pull.comment("assistant[bot]", "I found two bugs:\n\n1. `RATES` is undefined.")
    pull.comment("scanner[bot]", "No issues found.")

    assert [item["class"] for item in ada.feedback("--json").json["items"]] == ["problem"] * 3
