"""The REST routes, under their names in GitHub's description, which judges requests and answers."""

import math
import subprocess
from base64 import encodebytes
from dataclasses import dataclass, field
from functools import partial
from urllib.parse import unquote, urlencode

from tests.standin.openapi import checked_answer, parameters, path_pattern, request_faults
from tests.standin.world import Issue, git, now

BODY_LIMIT = 65_536
EITHER = "issues or pull_requests"
ROUTES = []


@dataclass
class Answer:
    status: int
    body: object = None
    headers: dict = field(default_factory=dict)


def refusal(status, message, *errors, **headers):
    body = {"message": message} | ({"errors": list(errors)} if errors else {})
    return Answer(status, body, {name.replace("_", "-"): str(value) for name, value in headers.items()})


def without(fields, *names):
    return {name: value for name, value in fields.items() if name not in names}


def route(method, path, needs=None):
    """`needs` is the permission, or for a conversation either of two."""

    def register(handler):
        template = "/repos/{owner}/{repo}" + path
        ROUTES.append((method, template, path_pattern(template), needs, handler))
        return handler

    return register


def answer(world, viewer, request, path, complain):
    if (request.method, path) == ("GET", "/rate_limit"):
        budget = {"limit": 5000, "remaining": world.requests_left, "reset": 1_900_000_000}
        budgets = Answer(200, {"resources": {"core": budget, "graphql": budget}})
        return finished(budgets, world, request, path, complain)
    if (request.method, path) == ("GET", "/user"):
        user = Answer(200, {"login": viewer.login})
        if viewer.login.endswith("[bot]"):
            user = refusal(403, "Resource not accessible by integration")
        return finished(user, world, request, path, complain)
    for method, template, pattern, needs, handler in ROUTES:
        if method == request.method and (match := pattern.fullmatch(path)):
            if faults := request_faults(method, template, request.query, request.body):
                complain(f"{method} {template}: {faults}")
                return refusal(422, "Invalid request.")
            parts = {name: unquote(value) for name, value in match.groupdict().items()}
            reply = _in_repository(world, viewer, request, needs, handler, parts)
            return finished(reply, world, request, template, complain)
    complain(f"no route for {request.method} {path}")
    return refusal(404, "Not Found")


def _in_repository(world, viewer, request, needs, handler, parts):
    repo = world.repos.get(f"{parts.pop('owner')}/{parts.pop('repo')}".lower())
    if repo is None or (viewer.repositories and repo.name.partition("/")[2] not in viewer.repositories):
        return refusal(404, "Not Found")
    if needs and not viewer.permissions & set(needs.split(" or ")):
        return refusal(
            403,
            "Resource not accessible by integration",
            x_accepted_github_permissions="; ".join(f"{each}=write" for each in needs.split(" or ")),
        )
    body = request.body or {}
    if len(body.get("body", "")) > BODY_LIMIT or len(body.get("title", "")) > 256:
        return refusal(422, "Validation Failed", {"code": "custom", "message": "is too long"})
    return handler(repo, viewer, body or request.query, **parts)


def finished(reply, world, request, template, complain):
    """Cut a list to one page, complete the answer, and complain if GitHub could not have sent it."""
    if reply.status == 200 and "page" in parameters(request.method, template):
        reply = _page(reply, request.query, f"{world.url}{request.path}")
    body, faults = checked_answer(request.method, template, reply.status, reply.body)
    if faults:
        complain(f"The answer to {request.method} {template}: {faults}")
    return Answer(reply.status, body, reply.headers)


def _page(reply, query, url):
    """Return one page with links to the others. Some lists come inside an object, beside their length."""
    size, page = min(int(query.get("per_page", 30)), 100), int(query.get("page", 1))
    wanted = slice((page - 1) * size, page * size)
    if isinstance(reply.body, list):
        items, body = reply.body, reply.body[wanted]
    else:
        [(name, items)] = reply.body.items()
        body = {"total_count": len(items), name: items[wanted]}
    last = math.ceil(len(items) / size)
    others = {"prev": page - 1, "first": 1} if page > 1 else {}
    others |= {"next": page + 1, "last": last} if page < last else {}
    links = [f'<{url}?{urlencode(query | {"page": number})}>; rel="{rel}"' for rel, number in others.items()]
    return Answer(200, body, {"Link": ", ".join(links)} if links else {})


@route("POST", "/pulls/{pull_number}/comments/{comment_id}/replies", needs="pull_requests")
def reply_in_thread(repo, viewer, given, pull_number, comment_id):
    pull = repo.pulls[int(pull_number)]
    thread = next((each for each in pull.threads if each.key == comment_id), None)
    if thread is None:
        return refusal(404, "Not Found")
    if any(review.state == "PENDING" and review.author == viewer.login for review in pull.reviews):
        error = {"field": "user_id", "message": "user_id can only have one pending review per pull request"}
        return refusal(422, "Validation Failed", error)
    comment = thread.say(viewer.login, given["body"])
    # Each reply gets an empty review of its own.
    pull.review(viewer.login, "")
    return Answer(201, {"id": comment.id, "html_url": thread.url_of(comment), "body": comment.body})


@route("POST", "/issues/{issue_number}/comments", needs=EITHER)
def comment_in_conversation(repo, viewer, given, issue_number):
    pull = (repo.pulls | repo.issues)[int(issue_number)]
    if ("issues" if isinstance(pull, Issue) else "pull_requests") not in viewer.permissions:
        return refusal(403, "Resource not accessible by integration")
    comment = pull.comment(viewer.login, given["body"])
    return Answer(
        201, {"id": comment.id, "html_url": f"{pull.url}#issuecomment-{comment.id}", "body": comment.body}
    )


def delete_from(lists, viewer, comment_id):
    for comments in lists:
        for comment in comments:
            if comment.id == int(comment_id) and comment.author == viewer.login:
                comments.remove(comment)
                return Answer(204)
    return refusal(404, "Not Found")


@route("DELETE", "/pulls/comments/{comment_id}", needs="pull_requests")
def delete_review_comment(repo, viewer, given, comment_id):
    return delete_from(
        [thread.comments for pull in repo.pulls.values() for thread in pull.threads], viewer, comment_id
    )


@route("DELETE", "/issues/comments/{comment_id}", needs=EITHER)
def delete_issue_comment(repo, viewer, given, comment_id):
    return delete_from(
        [each.conversation for each in (repo.pulls | repo.issues).values()], viewer, comment_id
    )


@route("GET", "/collaborators/{username}/permission")
def permission(repo, viewer, given, username):
    if not repo.can_push(viewer.login):
        return refusal(403, "Must have push access to view collaborator permission.")
    role = repo.roles.get(username, "read")
    return Answer(
        200, {"permission": {"maintain": "write", "triage": "read"}.get(role, role), "role_name": role}
    )


def issue_json(issue):
    is_pull = not isinstance(issue, Issue)
    return {
        "id": getattr(issue, "id", issue.number),
        "number": issue.number,
        "html_url": issue.url,
        "user": {"login": issue.author or "ghost"},
        "title": issue.title,
        "body": issue.body,
        "labels": [{"name": label} for label in issue.labels],
        "assignees": [{"login": login} for login in issue.assignees],
        "type": None if is_pull or not issue.type else {"name": issue.type},
        "state": "open" if issue.state.lower() == "open" else "closed",
        "state_reason": getattr(issue, "state_reason", None),
    } | ({"pull_request": {"html_url": issue.url}} if is_pull else {})


@route("GET", "/issues")
def list_issues(repo, viewer, given):
    """Pull requests are listed too."""
    issues = [
        issue_json(issue)
        for _, issue in sorted((repo.issues | repo.pulls).items(), reverse=True)
        if getattr(issue, "is_listed", True)
        and given.get("creator", issue.author) == issue.author
        and given.get("state", "open") in ("all", issue.state.lower())
        and getattr(issue, "updated_at", now()) >= given.get("since", "")
    ]
    return Answer(200, issues)


@route("PATCH", "/issues/{issue_number}", needs="issues")
def update_issue(repo, viewer, given, issue_number):
    issue = repo.issues[int(issue_number)]
    issue.state, issue.state_reason, issue.updated_at = given["state"], given.get("state_reason"), now()
    return Answer(200, issue_json(issue))


@route("POST", "/pulls/{pull_number}/comments", needs="pull_requests")
def open_thread(repo, viewer, given, pull_number):
    thread = repo.pulls[int(pull_number)].thread(
        given["body"], given["path"], given.get("line"), author=viewer.login
    )
    return Answer(201, {"id": int(thread.key), "html_url": thread.url})


def find_comment(repo, comment_id, *, in_thread=False):
    threads = [thread.comments for pull in repo.pulls.values() for thread in pull.threads]
    lists = threads if in_thread else [each.conversation for each in (repo.pulls | repo.issues).values()]
    return next((each for comments in lists for each in comments if each.id == int(comment_id)), None)


@route("PATCH", "/issues/comments/{comment_id}", needs=EITHER)
def edit_comment(repo, viewer, given, comment_id):
    comment = find_comment(repo, comment_id)
    if comment.author != viewer.login and not repo.can_push(viewer.login):
        return refusal(403, "Must have admin rights to Repository.")
    comment.body = given["body"]
    return Answer(200, {"id": comment.id, "body": comment.body})


@route("POST", "/issues/{issue_number}/labels", needs=EITHER)
def add_labels(repo, viewer, given, issue_number):
    if not repo.can_push(viewer.login):
        return refusal(403, "Must have admin rights to Repository.")
    issue = (repo.issues | repo.pulls)[int(issue_number)]
    if issue_number in repo.issues:
        issue.label_events += [
            (name, viewer.login, now()) for name in given["labels"] if name not in issue.labels
        ]
    issue.labels = list(dict.fromkeys([*issue.labels, *given["labels"]]))
    return Answer(200, [{"name": label} for label in issue.labels])


def reactions(repo, viewer, given, comment_id, *, in_thread, adds):
    if not (comment := find_comment(repo, comment_id, in_thread=in_thread)):
        return refusal(404, "Not Found")
    is_new = (viewer.login, given["content"]) not in comment.reactions
    if adds and is_new:
        comment.reactions.append((viewer.login, given["content"]))
    found = [
        {"id": number, "user": {"login": login}, "content": content}
        for number, (login, content) in enumerate(comment.reactions)
        if content == given["content"]
    ]
    return Answer(201 if is_new else 200, found[-1]) if adds else Answer(200, found)


for kind, needs in (("issues", EITHER), ("pulls", "pull_requests")):
    where, handler = (
        f"/{kind}/comments/{{comment_id}}/reactions",
        partial(reactions, in_thread=kind == "pulls"),
    )
    route("GET", where)(partial(handler, adds=False))
    route("POST", where, needs)(partial(handler, adds=True))


@route("GET", "/pulls/comments/{comment_id}")
def get_review_comment(repo, viewer, given, comment_id):
    found = find_comment(repo, comment_id, in_thread=True)
    return Answer(200, {"node_id": f"PRRC_{comment_id}"}) if found else refusal(404, "Not Found")


@route("GET", "/pulls/{pull_number}/reviews/{review_id}")
def get_review(repo, viewer, given, pull_number, review_id):
    found = any(each.id == int(review_id) for each in repo.pulls[int(pull_number)].reviews)
    return Answer(200, {"node_id": f"PRR_{review_id}"}) if found else refusal(404, "Not Found")


@route("GET", "/contents/{path}")
def contents(repo, viewer, given, path):
    name = f"{given.get('ref', 'HEAD')}:{path}"
    kind = git(repo.path, "cat-file", "-t", name, check=False)
    if kind == "tree":
        lines = git(repo.path, "ls-tree", "-z", name).split("\0")[:-1]
        entries = (line.split("\t", 1) for line in lines)
        return Answer(
            200, [{"name": each, "type": "dir" if " tree " in facts else "file"} for facts, each in entries]
        )
    if not kind and "ref" in given and not git(repo.path, "cat-file", "-t", given["ref"], check=False):
        return refusal(404, f"No commit found for the ref {given['ref']}")
    if kind != "blob":
        return refusal(404, "Not Found")
    content = _stored(repo, name)
    entry = {"type": "file", "size": len(content), "sha": git(repo.path, "rev-parse", name)}
    if len(content) > 1_000_000:
        return Answer(200, entry | {"encoding": "none", "content": ""})
    return Answer(200, entry | {"encoding": "base64", "content": encodebytes(content).decode()})


@route("GET", "/git/blobs/{file_sha}")
def blob(repo, viewer, given, file_sha):
    return Answer(200, {"content": encodebytes(_stored(repo, file_sha)).decode()})


def _stored(repo, name):
    return subprocess.run(["git", "cat-file", "blob", name], cwd=repo.path, capture_output=True).stdout


@route("GET", "")
def repository(repo, viewer, given):
    facts = {"private": False, "archived": False, "has_issues": repo.has_issues}
    facts |= {"full_name": repo.name, "html_url": repo.url, "size": repo.kilobytes}
    facts["default_branch"] = git(repo.path, "symbolic-ref", "--short", "HEAD")
    facts |= {"parent": {"full_name": repo.parent.name}} if repo.parent else {}
    headers = {} if viewer.scopes is None else {"x-oauth-scopes": viewer.scopes}
    # An installation's token is told that it has no role at all.
    is_person = not viewer.login.endswith("[bot]")
    roles = {"pull": is_person, "push": is_person and repo.can_push(viewer.login)}
    return Answer(200, facts | {"permissions": roles}, headers)
