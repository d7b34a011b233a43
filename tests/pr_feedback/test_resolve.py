from tests.pr_feedback.replying import reply, write_reply


def test_resolve_closes_only_answered_threads_and_can_follow_later(pull, ada, github):
    earlier, now, unanswered = (pull.thread("Rename this.") for _ in range(3))
    write_reply(ada, earlier.key)
    reply(ada)
    write_reply(ada, now.key)

    ada.feedback("--resolve", "-y")
    assert (earlier.resolved, now.resolved, now.replies) == (True, False, [])
    reply(ada, "--resolve")
    assert (now.resolved, unanswered.resolved) == (True, False)
    reply(ada, "--resolve")
    assert len(github.writes) == 4


def test_no_resolve_is_sent_for_a_user_whom_github_would_refuse(pull, ada, github):
    thread = pull.thread("Rename this.")
    write_reply(ada, thread.key)
    reply(ada)

    run = ada.feedback("--resolve", "-y", env={"GH_TOKEN": github.world.token("tom")}, code=1)

    assert "may not resolve the thread" in run.err
    assert (thread.resolved, len(github.writes)) == (False, 1)


def test_a_refused_resolve_is_reported_with_the_permission_and_the_reply_stands(pull, ada, github):
    thread = pull.thread("Rename this.")
    write_reply(ada, thread.key)
    token = github.world.token("github-actions[bot]", permissions={"pull_requests"})

    run = reply(ada, "--resolve", "--json", env={"GH_TOKEN": token}, code=1)

    assert [(write["action"], write["status"]) for write in run.json["writes"]] == [
        ("reply", "done"),
        ("resolve", "failed"),
    ]
    assert "contents: write" in run.err
    assert (len(thread.replies), thread.resolved) == (1, False)


def test_resolve_takes_a_thread_that_ends_in_thanks_and_a_picked_one(pull, ada):
    thanked, picked, other = (pull.thread("Rename this.") for _ in range(3))
    for thread in pull.threads:
        write_reply(ada, thread.key)
    reply(ada)
    thanked.say("mira", "Thanks!")

    ada.feedback("--resolve", "-y", "--pick", f"{thanked.key},{picked.key}")

    assert (thanked.resolved, picked.resolved, other.resolved) == (True, True, False)
