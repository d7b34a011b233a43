"""What the author owes, by the shape of the conversation."""

import pytest

from tests.conftest import CART, FOLDER

LOGINS = {"m": "mira", "a": "ada", "t": "tom"}
# What is said in the conversation after mira's thread, and whose turn the thread then is.
AFTER_A_THREAD = [
    (["m ACK 1a2b3c4"], "nobody"),
    (["m utACK"], "nobody"),
    (["m LGTM, thanks!"], "nobody"),
    (["m Concept ACK"], "author"),
    (["m NACK"], "author"),
    (["m I will ACK once this is fixed."], "author"),
    (["m ACK modulo my comment"], "author"),
    (["m > LGTM\n\nIt does not to me."], "author"),
    (["t LGTM"], "author"),
    (["m ACK on the concept."], "author"),
    (["m LGTM, but please fix the rounding first."], "author"),
    (["m The first commit LGTM, I have not read the second yet."], "author"),
    (["m Ack, I will look again tomorrow."], "author"),
    (["m ~~ACK 1a2b3c4~~ Retracted."], "author"),
]
# The conversation, and whose turn its first remark is.
REMARKS = [
    (["m Please add a changelog entry."], "author"),
    (["m Please add a changelog entry.", "a Rebased."], "author"),
    (["m Please add a changelog entry.", "a @tom Thanks for the review."], "author"),
    (
        ["m Please add a changelog entry.", "a > Please add a changelog entry.\n\nIt is not user-facing."],
        "reviewer",
    ),
    (["m Please add a changelog entry.", "t Why?", "a See {url}: added."], "reviewer"),
    (["m Please add a changelog entry.", "a @mira Added."], "reviewer"),
    (["m Please add a changelog entry.", "a @mira you're right, I forgot that."], "author"),
    (["m Please add a changelog entry.", "a @mira thanks for the review!"], "author"),
    (
        ["m Please add a test.", "m The title has a typo.", "a > The title has a typo.\n\n@mira Fixed."],
        "author",
    ),
    (["m Please add a changelog entry.", "a Not needed.\n/viber dismiss {url}"], "author"),
    (["m cc @tom This crashes on an empty cart, please fix it."], "author"),
    (["m @property is missing on total, please add it."], "author"),
    (["m @tom 这个函数会崩溃，请修复。"], "author"),
    (["m Please add a changelog entry.", "a @mira I'll add it tomorrow."], "author"),
    (["m Please add a changelog entry.", "m LGTM"], "nobody"),
    (["m Concept ACK"], "nobody"),
    (["m ACK 1a2b3c4, I read the code and ran the tests"], "nobody"),
    (["m Tested on Windows, works for me."], "nobody"),
    (["m @tom could you have a look at this?"], "nobody"),
    (["m Tested on macOS: it builds but freezes on start."], "author"),
    (["m I get a KeyError with an empty cart."], "author"),
    (["m LGTM. One thing: the version number is stale."], "author"),
    (["m Der Rabatt wird hier doppelt abgezogen."], "author"),
    (["m 割引が二重に適用されています"], "author"),
]


def open_pulls(shop, cases):
    return [(shop.open_pull("totals", number=number), said) for number, (said, _) in enumerate(cases, 1)]


def test_a_thread_is_cleared_only_by_the_approval_of_who_asked(shop, ada):
    found = []
    for pull, said in open_pulls(shop, AFTER_A_THREAD):
        thread = pull.thread("Rename this.", hunk="")
        for each in said:
            pull.comment(LOGINS[each[0]], each[2:])
        found.append((said, ada.feedback(pull.number, "--json", "--dry-run").items[thread.key]["turn"]))

    assert found == AFTER_A_THREAD


def test_a_remark_is_owed_until_the_author_answers_it_unless_it_asks_nothing(shop, ada):
    found = []
    for pull, (first, *later) in open_pulls(shop, REMARKS):
        remark = pull.comment(LOGINS[first[0]], first[2:])
        for each in later:
            pull.comment(LOGINS[each[0]], each[2:].format(url=f"{pull.url}#issuecomment-{remark.id}"))
        item = ada.feedback(pull.number, "--json", "--dry-run").items[f"comment-{remark.id}"]
        found.append(([first, *later], item["turn"]))

    assert found == REMARKS


def test_an_approval_clears_earlier_requests_and_keeps_its_own_nits_as_optional(pull, ada):
    earlier = pull.thread("Rename this.")
    approval = pull.review("mira", "LGTM. nit: the docstring has a typo.", "APPROVED")
    sent_with_it = pull.thread("Sort these.", line=14, review_id=approval.id)
    later = pull.thread("This loses a cent.", line=9)

    items = ada.feedback("--json").items

    assert [(key, each["task"], each["blocking"]) for key, each in items.items()] == [
        (later.key, "T1", True),
        (sent_with_it.key, "T2", False),
        (f"review-{approval.id}", "T3", False),
        (earlier.key, None, False),
    ]
    assert items[earlier.key]["reason"] == "mira has approved since"


def test_an_answer_in_a_language_that_cannot_be_read_may_be_a_promise(pull, ada):
    thread = pull.thread("Bitte umbenennen.")
    thread.say("ada", "Mache ich morgen früh.")

    assert ada.feedback("--json").items[thread.key]["task"] == "T1"


@pytest.fixture
def mixed(pull):
    nit = pull.thread("nit: a blank line.", line=4)
    answered = pull.thread("Why zero?", line=10)
    answered.say("ada", "No refunds.")
    return nit, answered, pull.thread("Nice!", line=14), pull.thread("This loses a cent.")


def test_the_list_has_what_is_owed_with_blocking_first_and_counts_the_rest(mixed, ada):
    nit, answered, praise, blocking = mixed

    short, whole = ada.feedback().out, ada.feedback("--all").out

    assert [line.split()[:5] for line in short.splitlines()[3:5]] == [
        ["1", blocking.key, "problem", "blocking", "T1"],
        ["2", nit.key, "problem", "optional", "T2"],
    ]
    assert "2 problems to answer (1 optional); 1 waiting for a reviewer; 1 needing no action." in short
    assert "viber-gh pr-feedback --all" in short
    assert answered.key not in short
    assert praise.key in whole
    assert "the author answered last" in next(line for line in whole.splitlines() if answered.key in line)


def test_pick_plans_what_is_not_owed_and_a_rerun_keeps_it(mixed, ada):
    nit, answered, _, blocking = mixed

    def planned(*options):
        return {key for key, each in ada.feedback(*options, "--json").items.items() if each["task"]}

    assert planned("--pick", "blocking") == {blocking.key}
    assert planned("--pick", "all") == planned() == {blocking.key, nit.key, answered.key}
    assert planned("--pick", "owed") == planned() == {blocking.key, nit.key}


def test_a_task_is_closed_once_its_reviewer_approves(pull, ada):
    pull.thread("Rename this.")
    ada.feedback()
    pull.review("mira", "", "APPROVED")

    assert "Nothing to answer; 1 approved since." in ada.feedback().out
    assert "done: T1" in ada.read(f"{FOLDER}/status.md")


def test_a_thread_whose_lines_changed_is_probably_fixed_unless_more_was_asked_or_it_is_uncommitted(pull, ada):
    fixed, question = pull.thread("Do not round here."), pull.thread("Why two digits?")
    disputed, untouched = pull.thread("Use Decimal.", author="tom"), pull.thread("Rename this.", line=14)
    ada.write("shop/cart.py", CART.replace("round(item.price, 2)", "item.price"))
    pull.commits[0][2] = "2020-01-01T00:00:00Z"
    assert not ada.feedback("--json").items[fixed.key]["probably_fixed"]

    ada.commit("Stop rounding")
    ada.push()
    disputed.say("tom", "That is still a float.")
    items = ada.feedback("--json").items

    assert [items[each.key]["probably_fixed"] for each in (fixed, question, disputed, untouched)] == [
        True,
        False,
        False,
        False,
    ]
    task = ada.read(f"{FOLDER}/plan.md").split("<!-- TASK -->")[1]
    for text in ("Delivers: Only a reply", "[item.price for", "[round(item.price, 2) for"):
        assert text in task


def test_a_task_has_the_request_and_the_last_exchange_and_threads_md_has_the_rest(pull, ada):
    thread = pull.thread("Use Decimal.")
    for number in range(5):
        thread.say("ada", f"Objection {number}.")
        thread.say("mira", f"Rebuttal {number}.")

    ada.feedback()

    plan = ada.read(f"{FOLDER}/plan.md")
    quoted = [line for line in plan.splitlines() if line.startswith("> ") and "|" not in line]
    assert quoted == ["> Use Decimal.", "> Objection 4.", "> Rebuttal 4."]
    assert "8 more of this thread's comments" in plan
    assert "Rebuttal 2." in ada.read(f"{FOLDER}/threads.md")


def test_a_title_starts_at_the_point_and_same_here_brings_the_request_that_it_repeats(pull, ada):
    first = pull.thread("Nice work on this! Thanks.\n\nUse decimals for money.")
    pull.thread("Rename this.", author="tom")
    repeat = pull.thread("Same here.", line=10)
    first.resolved = True

    ada.feedback()
    first.resolved = False
    assert "> Use decimals for money." in ada.read(f"{FOLDER}/plan.md").partition(repeat.key)[2]
    assert "mira: Use decimals for money." in ada.feedback().out


def test_the_authors_own_request_is_a_task_beside_other_reviewers_until_one_approves(pull, ada):
    pull.comment("tom", "Concept ACK")
    own = pull.thread("Can we do this without the second loop?", author="ada")
    assert ada.feedback("--json").items[own.key]["turn"] == "author"

    pull.review("tom", "", "APPROVED")
    assert ada.feedback("--json").items[own.key]["turn"] == "nobody"


def test_a_second_reviewers_short_report_is_a_task_and_a_different_point_has_its_own(pull, ada):
    done = pull.thread("Rename this.", line=10)
    done.say("ada", "Done.")
    done.say("tom", "That is off by one for the last item.")
    pull.thread("Do not round each price here; round the subtotal once.")
    pull.thread("Please add a test for an item whose price is None: round crashes on it.", author="tom")

    assert [each["task"] for each in ada.feedback("--json").items.values()] == ["T1", "T2", "T3"]


def test_a_reply_that_promises_keeps_the_turn_until_the_fix_is_answered(pull, ada):
    thread = pull.thread("This loses a cent.")
    promise = ("--pick", thread.key, "--reply", "-y", "-m", "Will fix tomorrow.")
    ada.feedback(*promise)
    assert ada.feedback("--json").items[thread.key]["turn"] == "author"
    ada.feedback(*promise, code=1)

    ada.commit(f"Round once\n\nAddresses: {thread.key}", {"shop/cart.py": CART + "# Once.\n"})
    ada.push()
    ada.feedback("--reply", "-y")

    assert ["Addressed in" in each for each in thread.replies] == [False, True]
    assert ada.feedback("--json").items == {}
