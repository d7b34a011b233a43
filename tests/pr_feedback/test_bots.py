"""Made-up findings, in the layouts that five review bots post. A file's name says where its text goes."""

import re
from pathlib import Path

import pytest

from tests.conftest import FOLDER
from tests.pr_feedback.replying import reply, write_reply

SAMPLES = Path(__file__).parent / "bots"
LOGINS = {
    "bugbot": "cursor[bot]",
    "claude": "claude[bot]",
    "coderabbit": "coderabbitai[bot]",
    "copilot": "copilot-pull-request-reviewer[bot]",
    "greptile": "greptile-apps[bot]",
}
TITLES = {
    "bugbot": "Total drifts",
    "claude": "A large cart is billed a cent off.",
    "coderabbit": "Round the total once, after summing.",
    "copilot": "Rounding each line makes the total drift.",
    "greptile": "Large carts drift by a cent",
}


def post(pull, pattern):
    files = sorted(SAMPLES.glob(pattern))
    assert files
    for file in files:
        login, body = LOGINS[file.parent.name], file.read_text(encoding="utf-8")
        if file.name.endswith(".thread.md"):
            pull.thread(body, author=login)
        elif file.name.endswith(".review.md"):
            pull.review(login, body)
        else:
            pull.comment(login, body)


def tasks(developer):
    return [item for item in developer.feedback("--json").json["items"] if item["task"]]


def test_a_clean_review_gives_no_task(pull, ada):
    post(pull, "*/clean.*")

    assert tasks(ada) == []


@pytest.mark.parametrize("bot", LOGINS)
def test_a_bots_overview_and_thread_give_one_task_with_the_finding_as_its_title(pull, ada, bot):
    post(pull, f"{bot}/findings.*")

    assert [(each["key"], each["title"]) for each in tasks(ada)] == [(pull.threads[0].key, TITLES[bot])]


@pytest.mark.parametrize(
    ("sample", "lines", "title"),
    [
        ("copilot/suppressed.review.md", (2, 2), "Each price is rounded on its own, so a cart"),
        ("copilot/missed.review.md", (2, 2), "Reject a negative price before summing"),
        ("coderabbit/additional.review.md", (1, 2), "Reject a negative price before summing."),
        ("coderabbit/analysis.thread.md", (2, 2), "Round the total once, after summing."),
    ],
)
def test_a_finding_in_a_folded_section_or_below_a_log_is_one_task_at_its_lines(
    pull, ada, sample, lines, title
):
    post(pull, sample)

    [task] = tasks(ada)

    assert (task["path"], task["start_line"], task["line"]) == ("shop/cart.py", *lines)
    assert task["title"].startswith(title)
    assert "Script executed" not in ada.read(f"{FOLDER}/plan.md")


def test_each_finding_of_a_review_has_its_own_key_and_its_own_reply(pull, ada):
    review = pull.review(
        "reviewer[bot]",
        "**shop/cart.py:2**\nEach price is rounded.\n\n**shop/cart.py:8**\nA wrong code is ignored.",
    )
    first, second = (each["key"] for each in tasks(ada))
    assert (first, second) == (f"review-{review.id}", f"review-{review.id}-2")

    ada.commit(f"Refuse unknown codes\n\nAddresses: {second}", {"shop/codes.py": "CODES = {}\n"})
    ada.push()
    reply(ada)

    [posted] = pull.conversation
    assert "> A wrong code is ignored." in posted.body
    assert [each["key"] for each in tasks(ada)] == [first]


def test_five_bots_and_a_person_who_flag_one_fault_share_a_task_and_each_gets_the_reply(pull, ada):
    post(pull, "*/findings.*")
    pull.thread("This rounds each line, so a large cart is off by a cent.")
    same = list(pull.threads)
    other_point = pull.thread("`item.price` may be None for a gift.", author="tom")
    other_line = pull.thread("This rounds each line, so a large cart is off by a cent.", line=9, author="tom")

    by_key = {each["key"]: each["task"] for each in tasks(ada)}

    assert by_key == {each.key: "T1" for each in same} | {other_point.key: "T2", other_line.key: "T3"}
    keys = re.search(r"- Addresses: (.*)", ada.read(f"{FOLDER}/plan.md"))[1].split(", ")
    assert keys == [each.key for each in same]
    ada.run("plan", "lint", f"{FOLDER}/plan.md")

    write_reply(ada, keys[0], "The tax office wants each line rounded.")
    reply(ada)
    reply(ada)

    for thread in same:
        [posted] = thread.replies
        assert posted.endswith("The tax office wants each line rounded.")
    assert other_point.replies == other_line.replies == []
    assert "done: T1\n" in ada.read(f"{FOLDER}/status.md")


def test_a_later_twin_joins_an_open_task_but_not_one_whose_answer_is_written(pull, ada):
    first = pull.thread("Round once, after the sum.")
    ada.feedback()
    second = pull.thread("Round the sum once.", author="tom")
    assert [each["task"] for each in tasks(ada)] == ["T1", "T1"]

    write_reply(ada, first.key, "No, you two.")
    third = pull.thread("The sum should be rounded once.", author="kim")
    assert [each["task"] for each in tasks(ada)] == ["T1", "T1", "T2"]
    reply(ada)

    assert [len(each.replies) for each in (first, second, third)] == [1, 1, 0]
