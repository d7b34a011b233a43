import threading
import time

import pytest

from tests.standin.rest import refusal
from tests.standin.server import BAD_GATEWAY, HANG_UP, flaky

REPLY = ("pr-feedback", "9", "-R", "acme/shop", "--reply", "-y")


@pytest.fixture
def fixed(pull, ada):
    """Makes threads, and a remark, that a pushed commit addresses."""

    def make(count):
        keys = [pull.thread(f"Rename number {n}.", hunk="").key for n in range(count)]
        keys.append(f"comment-{pull.comment('mira', 'Add a test.').id}")
        ada.commit(f"Fix it all\n\nAddresses: {' '.join(keys)}")
        ada.push()

    return make


def reply_counts(pull):
    return [*(len(thread.replies) for thread in pull.threads), len(pull.conversation) - 1]


def assert_each_answered_once(pull, developer, github):
    assert set(reply_counts(pull)) == {1}
    github.requests.clear()
    developer.run(*REPLY)
    assert github.writes == []


def on_write(number, act):
    """A fault that hands one write, counted from 1, to `act`."""
    seen = []

    def fault(request, serve):
        seen.extend([request] * request.is_write)
        return act(serve) if request.is_write and len(seen) == number else serve()

    return fault


@pytest.mark.parametrize("seed", range(3))
def test_with_30_percent_of_writes_answered_502_each_item_gets_one_reply(
    pull, shop, ada, github, fixed, seed
):
    fixed(30)
    deferred = [pull.thread("Split this.", hunk="").key for _ in range(5)]
    github.fault = flaky(0.3, seed)

    codes = [ada.run(*REPLY, "--defer", ",".join(deferred), code=None).code for _ in range(2)]

    assert codes[-1] == 0
    assert len(github.writes) > 41
    assert not any(request.method in ("DELETE", "PATCH") for request in github.writes)
    assert len(shop.issues) == 5
    assert_each_answered_once(pull, ada, github)


@pytest.mark.parametrize("applied", [False, True])
def test_kill_9_in_the_middle_of_a_write_leaves_nothing_doubled_and_no_lock(
    pull, ada, github, fixed, applied
):
    fixed(5)

    def kill(serve):
        if applied:
            serve()
        process.kill()
        return HANG_UP

    github.fault = on_write(3, kill)
    process = ada.start(*REPLY)
    process.communicate()
    assert sum(reply_counts(pull)) == 2 + applied

    ada.run(*REPLY)
    assert_each_answered_once(pull, ada, github)


def test_two_runs_on_one_machine_take_turns_and_post_no_copy(pull, ada, github, fixed):
    fixed(5)
    both_have_read = threading.Barrier(2)

    def in_step(request, serve):
        answer = serve()
        if request.body and request.body.get("variables", {}).get("reviewThreads"):
            both_have_read.wait(60)
        return answer

    github.fault = in_step
    processes = [ada.start(*REPLY) for _ in range(2)]
    for process in processes:
        process.communicate()
    github.fault = None

    assert [process.returncode for process in processes] == [0, 0]
    assert len(github.writes) == 6
    assert_each_answered_once(pull, ada, github)


def test_two_machines_that_post_at_the_same_moment_take_the_later_copy_back(
    pull, shop, ada, github, fixed, someone
):
    fixed(2)
    deferred = pull.thread("Split this.")
    both_have_looked = threading.Barrier(2)

    def in_step(request, serve):
        if request.is_write and request.method == "POST":
            both_have_looked.wait(60)
        return serve()

    github.fault = in_step
    processes = [someone("ada").start(*REPLY, "--defer", deferred.key) for _ in range(2)]
    for process in processes:
        process.communicate()
    github.fault = None

    assert [process.returncode for process in processes] == [0, 0]
    assert [issue.state for issue in shop.issues.values()] == ["open", "closed"]
    assert deferred.replies[0].endswith("/issues/10")
    assert_each_answered_once(pull, ada, github)


def test_a_twin_left_by_a_killed_rival_is_removed_and_a_different_reply_is_not(pull, ada, github, fixed):
    fixed(2)
    ada.run(*REPLY)
    twinned, extended = pull.threads
    twinned.say("ada", twinned.comments[-1].body)
    extended.say("ada", extended.comments[-1].body + " And one more thing.")

    ada.run(*REPLY)

    assert reply_counts(pull) == [1, 2, 1]


def test_a_connection_that_breaks_after_the_write_was_applied_is_not_repeated(pull, ada, github, fixed):
    fixed(1)
    github.fault = on_write(1, lambda serve: serve() and HANG_UP)

    ada.run(*REPLY)

    assert len(github.writes) == 2
    assert_each_answered_once(pull, ada, github)


def test_a_write_that_times_out_is_not_sent_again_because_it_may_still_arrive(pull, ada, github, fixed):
    fixed(2)
    held = []
    github.fault = on_write(1, lambda serve: held.append(serve) or (github.closing.wait() and HANG_UP))

    run = ada.run(*REPLY, env={"VIBER_GH_TIMEOUT": "3"}, code=1)

    assert "did not answer within 3 s" in run.err
    assert len(github.writes) == 1
    held[0]()
    ada.run(*REPLY)
    assert_each_answered_once(pull, ada, github)


def test_a_refused_write_names_the_permission_and_the_others_go_on(pull, ada, github, fixed):
    fixed(2)
    denied = refusal(
        403, "Resource not accessible by integration", x_accepted_github_permissions="pull_requests=write"
    )
    github.fault = on_write(1, lambda serve: denied)

    assert "The token needs pull_requests=write." in ada.run(*REPLY, code=1).err
    assert reply_counts(pull) == [0, 1, 1]


def test_a_server_that_keeps_failing_is_left_in_peace(pull, ada, github, fixed):
    fixed(10)
    github.fault = lambda request, serve: BAD_GATEWAY if request.is_write else serve()

    statuses = [write["status"] for write in ada.run(*REPLY, "--json", code=1).json["writes"]]

    assert statuses == ["failed"] * 3 + ["skipped"] * 8


def test_writes_are_paced_and_a_short_rate_limit_is_waited_out(pull, ada, github, fixed):
    fixed(2)
    times = []
    limit = on_write(
        2, lambda serve: refusal(403, "You have exceeded a secondary rate limit.", retry_after=1)
    )

    def timing(request, serve):
        times.extend([time.monotonic()] * request.is_write)
        return limit(request, serve)

    github.fault = timing
    run = ada.run(*REPLY, env={"VIBER_GH_WRITE_INTERVAL": "0.3"})

    assert "waiting 1 s" in run.err
    assert all(
        later - earlier >= least
        for earlier, later, least in zip(times, times[1:], (0.3, 1, 0.3), strict=False)
    )
    assert_each_answered_once(pull, ada, github)


def test_a_long_rate_limit_stops_the_run_and_says_when_to_return(pull, ada, github, fixed):
    fixed(2)
    github.fault = on_write(2, lambda serve: refusal(429, "Too many", retry_after=3000))

    assert "Run this again after" in ada.run(*REPLY, code=1).err
    assert reply_counts(pull) == [1, 0, 0]


def test_a_thread_that_changes_during_the_run_is_not_answered_or_resolved(pull, ada, github, fixed):
    fixed(4)
    first, resolved, continued, deleted = pull.threads

    def meddle(serve):
        answer = serve()
        first.say("mira", "That is not enough.")
        resolved.resolved = True
        continued.say("mira", "Wait, do not.")
        pull.threads.remove(deleted)
        return answer

    github.fault = on_write(1, meddle)

    assert "mira has just added a comment" in ada.run(*REPLY, "--resolve", code=1).err
    assert reply_counts(pull) == [1, 0, 0, 1]
    assert (first.resolved, continued.resolved) == (False, False)


def test_a_comment_that_slips_in_just_before_the_reply_is_pointed_out_and_stops_the_resolve(
    pull, ada, github, fixed
):
    fixed(1)
    [thread] = pull.threads
    github.fault = on_write(1, lambda serve: thread.say("mira", "And add a guard.") and serve())

    run = ada.run(*REPLY, "--resolve", code=1)

    assert "mira commented just before this reply" in run.out
    assert not thread.resolved


def test_a_draft_review_that_is_opened_during_the_run_is_left_alone_and_nothing_unanswered_is_resolved(
    pull, ada, github, fixed
):
    fixed(2)
    first, second = pull.threads
    github.fault = on_write(1, lambda serve: (serve(), pull.review("ada", "Half a thought", "PENDING"))[0])

    run = ada.run(*REPLY, "--resolve", code=1)

    [draft] = (each for each in pull.reviews if each.state == "PENDING")
    assert (draft.body, len(first.replies), second.replies, second.resolved) == (
        "Half a thought",
        1,
        [],
        False,
    )
    assert "pending review" in run.err


@pytest.mark.parametrize("took_effect", [False, True])
def test_a_resolve_that_is_answered_502_ends_resolved_with_one_reply(pull, ada, github, fixed, took_effect):
    fixed(1)
    [thread] = pull.threads

    def lose(request, serve):
        if "resolveReviewThread" not in str(request.body):
            return serve()
        github.fault = None
        if took_effect:
            serve()
        return BAD_GATEWAY

    github.fault = lose
    ada.run(*REPLY, "--resolve")

    assert (github.fault, thread.resolved, len(thread.replies)) == (None, True, 1)


def test_a_resolve_that_changes_nothing_is_not_reported_as_done(pull, ada, github, fixed, monkeypatch):
    fixed(1)
    monkeypatch.setattr(type(pull.threads[0]), "__setattr__", lambda *ignored: None)

    assert "the thread is still unresolved" in ada.run(*REPLY, "--resolve", code=1).err
