"""The REST routes that create and finish issues and pull requests."""

from tests.standin.rest import EITHER, Answer, issue_json, refusal, route, without
from tests.standin.world import Issue, git


def invalid(field, **more):
    return refusal(422, "Validation Failed", {"field": field, "code": "invalid"} | more)


@route("GET", "/private-vulnerability-reporting")
def private_reporting(repo, viewer, given):
    return Answer(200, {"enabled": repo.takes_private_reports})


@route("GET", "/labels")
def list_labels(repo, viewer, given):
    return Answer(200, [{"name": name} for name in repo.labels])


@route("GET", "/issues/{issue_number}")
def get_issue(repo, viewer, given, issue_number):
    issue = (repo.issues | repo.pulls).get(int(issue_number))
    return Answer(200, issue_json(issue)) if issue else refusal(404, "Not Found")


@route("POST", "/issues", needs="issues")
def create_issue(repo, viewer, given):
    if not repo.has_issues:
        return refusal(410, "Issues has been disabled in this repository.")
    # Without push access these are dropped, and the call still succeeds.
    extras = {name: given[name] for name in ("labels", "assignees", "type") if name in given}
    extras = extras if repo.can_push(viewer.login) else {}
    if set(extras.get("assignees", ())) - set(repo.roles):
        return invalid("assignees")
    if extras.get("type") not in (None, *repo.issue_types):
        return invalid("type")
    issue = Issue(repo, repo.next_number(), viewer.login, given["title"], given.get("body"), **extras)
    repo.issues[issue.number] = issue
    issue.is_listed = not repo.list_lags
    return Answer(201, issue_json(issue))


@route("POST", "/issues/{issue_number}/assignees", needs=EITHER)
def assign(repo, viewer, given, issue_number):
    issue = (repo.issues | repo.pulls)[int(issue_number)]
    if repo.can_push(viewer.login):
        known = [login for login in given["assignees"] if login in repo.roles]
        issue.assignees = list(dict.fromkeys([*issue.assignees, *known]))
    return Answer(201, issue_json(issue))


@route("GET", "/issues/{issue_number}/sub_issues")
def list_sub_issues(repo, viewer, given, issue_number):
    if not repo.has_sub_issues:
        return refusal(404, "Not Found")
    return Answer(200, list(map(issue_json, repo.issues[int(issue_number)].sub_issues)))


@route("POST", "/issues/{issue_number}/sub_issues", needs="issues")
def add_sub_issue(repo, viewer, given, issue_number):
    if not repo.has_sub_issues:
        return refusal(404, "Not Found")
    parent = repo.issues[int(issue_number)]
    every = (issue for each in repo.world.repos.values() for issue in each.issues.values())
    if not (child := next((each for each in every if each.id == given["sub_issue_id"]), None)):
        return refusal(404, "Not Found")
    if viewer.login not in repo.roles:
        return refusal(403, "Must have triage access to the repository.")
    if child in parent.sub_issues:
        return refusal(422, "Issue may not contain duplicate sub-issues")
    parent.sub_issues.append(child)
    return Answer(201, issue_json(parent))


@route("GET", "/branches/{branch}")
def get_branch(repo, viewer, given, branch):
    sha = git(repo.path, "rev-parse", "-q", "--verify", f"refs/heads/{branch}", check=False)
    return Answer(200, {"commit": {"sha": sha}}) if sha else refusal(404, "Branch not found")


def pull_json(pull):
    head = {"ref": pull.head_branch, "repo": pull.head_repo and {"full_name": pull.head_repo.name}}
    return without(issue_json(pull), "pull_request", "state_reason", "type") | {
        "head": head,
        "base": {"ref": pull.base_branch},
        "requested_reviewers": [{"login": name} for name in pull.reviewers if "/" not in name],
        "requested_teams": [{"slug": name.partition("/")[2]} for name in pull.reviewers if "/" in name],
    }


@route("GET", "/pulls")
def list_pulls(repo, viewer, given):
    pulls = [
        pull
        for pull in repo.pulls.values()
        if given.get("state", "open") in ("all", issue_json(pull)["state"])
    ]
    if head := given.get("head"):
        pulls = [each for each in pulls if head == f"{each.head_repo.name.split('/')[0]}:{each.head_branch}"]
    return Answer(200, list(map(pull_json, pulls)))


@route("POST", "/pulls", needs="pull_requests")
def create_pull(repo, viewer, given):
    if viewer.login == "github-actions[bot]" and not repo.lets_actions_open_pulls:
        return refusal(403, "GitHub Actions is not permitted to create or approve pull requests.")
    owner, _, branch = given["head"].rpartition(":")
    forks = [
        each
        for each in repo.world.repos.values()
        if each.parent is repo and each.name.startswith(f"{owner}/")
    ]
    source = next(iter(forks), None) if owner else repo
    for field, home, name in (("head", source, branch), ("base", repo, given["base"])):
        if not home or not git(home.path, "rev-parse", "-q", "--verify", f"refs/heads/{name}", check=False):
            return invalid(field)
    route_taken = (source, branch, given["base"], "OPEN")
    if any(
        (each.head_repo, each.head_branch, each.base_branch, each.state) == route_taken
        for each in repo.pulls.values()
    ):
        return refusal(
            422, "Validation Failed", {"code": "custom", "message": "A pull request already exists."}
        )
    facts = {name: given[name] for name in ("title", "body", "draft") if name in given}
    pull = repo.open_pull(branch, author=viewer.login, head_repo=source, base_branch=given["base"], **facts)
    return Answer(201, pull_json(pull))


@route("GET", "/pulls/{pull_number}/files")
def changed_files(repo, viewer, given, pull_number):
    pull = repo.pulls.get(int(pull_number))
    if pull is None:
        return refusal(404, "Not Found")
    changes = pull.changes
    return Answer(
        200,
        [{"filename": path, "status": "removed" if kind == "D" else "modified"} for kind, path in changes],
    )


@route("GET", "/pulls/{pull_number}")
def get_pull(repo, viewer, given, pull_number):
    return Answer(200, pull_json(repo.pulls[int(pull_number)]))


@route("POST", "/pulls/{pull_number}/requested_reviewers", needs="pull_requests")
def request_reviewers(repo, viewer, given, pull_number):
    pull = repo.pulls[int(pull_number)]
    if viewer.login not in repo.roles:
        return refusal(404, "Not Found")
    if pull.author in given["reviewers"]:
        return refusal(422, "Review cannot be requested from pull request author.")
    if set(given["reviewers"]) - set(repo.roles):
        return refusal(422, "Reviews may only be requested from collaborators.")
    teams = [f"{repo.name.split('/')[0]}/{slug}" for slug in given["team_reviewers"]]
    pull.reviewers += [*given["reviewers"], *teams]
    return Answer(201, pull_json(pull))
