"""The events that GitHub sends for what happens in the stand-in, each as a name and a payload."""

from tests.standin.world import Pull


def user(login):
    return {"login": login, "type": "Bot" if login.endswith("[bot]") else "User"}


def _about(subject, action, sender, *, as_issue=False):
    facts = {"number": subject.number, "user": user(subject.author)}
    if not isinstance(subject, Pull):
        place = {"issue": facts | {"title": subject.title, "body": subject.body}}
    elif as_issue:
        place = {"issue": facts | {"pull_request": {"html_url": subject.url}}}
    else:
        head = {
            "sha": subject.head,
            "ref": subject.head_branch,
            "repo": {"full_name": subject.head_repo.name},
        }
        place = {"pull_request": facts | {"head": head, "merged": subject.state == "MERGED"}}
    repository = {"full_name": subject.repo.name, "default_branch": "main"}
    return {"action": action, "repository": repository, "sender": user(sender), **place}


def _said(comment):
    # The association is wrong on purpose: it must decide nothing.
    return {
        "id": comment.id,
        "body": comment.body,
        "updated_at": comment.created_at,
        "user": user(comment.author),
        "author_association": "OWNER",
    }


def opened(issue):
    return "issues", _about(issue, "opened", issue.author)


def reworded(issue, body, editor=None):
    changes, issue.body = {"body": {"from": issue.body}}, body
    return "issues", _about(issue, "edited", editor or issue.author) | {"changes": changes}


def scheduled():
    return "schedule", {"schedule": "23 4 * * *"}


def dispatched(repo):
    return "workflow_dispatch", {"ref": "refs/heads/main", "repository": {"full_name": repo.name}}


def pushed(pull):
    return "pull_request", _about(pull, "synchronize", pull.author)


def closed(pull, sender="mira"):
    return "pull_request", _about(pull, "closed", sender)


def queued(pull):
    group = {
        "head_sha": pull.head,
        "head_ref": f"refs/heads/gh-readonly-queue/main/pr-{pull.number}-{'a' * 40}",
    }
    payload = _about(pull, "checks_requested", "github-merge-queue[bot]")
    del payload["pull_request"]
    return "merge_group", payload | {"merge_group": group}


def rerequested(pull, run):
    """It names a pull request only in brief, and a fork's not at all."""
    side = {
        "ref": pull.head_branch,
        "sha": pull.head,
        "repo": {"id": 1, "url": pull.repo.url, "name": "shop"},
    }
    listed = [{"number": pull.number, "head": side, "base": side}] if pull.head_repo is pull.repo else []
    payload = _about(pull, "rerequested", "mira")
    del payload["pull_request"]
    return "check_run", payload | {"check_run": run | {"pull_requests": listed}}


def finished(run, pull=None):
    """It names a pull request only if that comes from the repository itself."""
    side = {"sha": run.commit, "repo": {"id": 1, "name": "shop"}}
    listed = (
        [{"number": pull.number, "head": side, "base": side}] if pull and pull.head_repo is pull.repo else []
    )
    head_repo = pull.head_repo if pull else run.repo
    facts = {
        "id": run.id,
        "name": run.workflow,
        "event": run.event,
        "conclusion": run.conclusion,
        "head_sha": run.commit,
        "head_branch": run.branch,
        "head_repository": head_repo and {"full_name": head_repo.name},
        "actor": user(run.actor),
        "created_at": run.created_at,
        "pull_requests": listed,
    }
    repository = {"full_name": run.repo.name, "default_branch": "main"}
    return "workflow_run", {
        "action": "completed",
        "repository": repository,
        "sender": user("ada"),
        "workflow_run": facts,
    }


def resolved(thread, sender="mira"):
    thread.resolved = True
    return "pull_request_review_thread", _about(thread.pull, "resolved", sender)


def commented(subject, author, body):
    comment = subject.comment(author, body)
    return "issue_comment", _about(subject, "created", author, as_issue=True) | {"comment": _said(comment)}


def edited(subject, comment, editor, body):
    changes, comment.body = {"body": {"from": comment.body}}, body
    payload = _about(subject, "edited", editor, as_issue=True)
    return "issue_comment", payload | {"comment": _said(comment), "changes": changes}


def reviewed(pull, author, body="", state="COMMENTED"):
    review = _said(pull.review(author, body, state))
    return "pull_request_review", _about(pull, "submitted", author) | {
        "review": review | {"body": body or None}
    }


def replied(thread, author, body):
    comment = _said(thread.say(author, body)) | {"in_reply_to_id": int(thread.key)}
    return "pull_request_review_comment", _about(thread.pull, "created", author) | {"comment": comment}
