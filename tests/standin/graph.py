"""Executes GraphQL against GitHub's schema, with the limits and oddities that the schema cannot state."""

from datetime import datetime
from functools import cache
from operator import attrgetter

from graphql import GraphQLError, NoDeprecatedCustomRule, execute, parse, specified_rules, validate

from tests.standin import graph_checks, graph_files, graph_pulls
from tests.standin.graph_basics import TypedError, connection
from tests.standin.schemas import graphql_schema
from tests.standin.world import git

NODE_LIMIT = 500_000
COMMENT_TYPES = {"PRR": "PullRequestReview", "PRRC": "PullRequestReviewComment"}


def actor(login):
    """A bot is `name[bot]` in REST and as the viewer, but plain `name` here."""
    if login is None:
        return None
    return {"__typename": "Bot" if login.endswith("[bot]") else "User", "login": login.removesuffix("[bot]")}


def commit(sha):
    return {"oid": sha} if sha else None


def timeline_of(issue):
    for name, login, at in issue.label_events:
        yield {"__typename": "LabeledEvent", "label": {"name": name}, "actor": actor(login), "createdAt": at}
    for name in issue.unlabelled:
        yield {"__typename": "UnlabeledEvent", "label": {"name": name}}
    for number, sha, at in issue.merged_pulls:
        pull = {"__typename": "PullRequest", "number": number, "mergeCommit": commit(sha), "mergedAt": at}
        yield {"__typename": "CrossReferencedEvent", "isCrossRepository": False, "source": pull}
    if issue.reopened_at:
        yield {"__typename": "ReopenedEvent", "createdAt": issue.reopened_at}
    if issue.state != "open":
        closer = issue.closer and {"__typename": "Commit", "oid": issue.closer}
        yield {"__typename": "ClosedEvent", "closer": closer}


class Root:
    def __init__(self, world, viewer):
        self.world, self.identity = world, viewer
        self.viewer = {"login": viewer.login}

    def repository(self, info, owner, name, **defaults):
        repo = self.world.repos.get(f"{owner}/{name}".lower())
        if repo is None or (repo.is_private and name not in (self.identity.repositories or [name])):
            raise TypedError(
                "NOT_FOUND", f"Could not resolve to a Repository with the name '{owner}/{name}'."
            )
        return self._repo(repo)

    def node(self, info, id):
        kind, _, number = id.partition("_")
        if kind in COMMENT_TYPES and (comment := self.world.review_comment(number)):
            return self._trail(comment) | {"__typename": COMMENT_TYPES[kind]}
        thread = self.world.threads.get(id)
        if thread is None or thread not in thread.pull.threads:
            raise TypedError("NOT_FOUND", f"Could not resolve to a node with the global id of '{id}'")
        return self._thread(thread)

    def nodes(self, info, ids):
        assert len(ids) <= 100, "GitHub allows 100 ids"
        pulls = {graph_pulls.node_id(each): each for each in graph_pulls.all_pulls(self.world)}
        return [self._pull(pulls[each]) for each in ids]

    def search(self, info, query, type, **paging):
        if query.startswith("is:pr "):
            pulls = graph_pulls.search(self.world, self.identity, query)
            found = connection(pulls, graph_pulls.identity_of)(info, **paging)
            return found | {"issueCount": len(pulls)}
        scope, kind, terms = query.split(" ", 2)
        words = [word.strip('"').lower() for word in terms.split(" OR ")]
        assert (type, kind) == ("ISSUE", "is:issue")
        assert len(terms) <= 256 and len(words) <= 6, "GitHub allows 256 characters and five operators"
        issues = self.world.repos[scope.removeprefix("repo:").lower()].issues.values()
        scored = [
            (sum(word in f"{each.title} {each.body}".lower() for word in words), each) for each in issues
        ]
        return connection(
            [each for score, each in sorted(scored, key=lambda pair: -pair[0]) if score], self._issue
        )(info, **paging)

    def _issue(self, issue):
        def timeline(info, itemTypes, **paging):  # noqa: N803
            wanted = {name.title().replace("_", "") for name in itemTypes}
            events = [event for event in timeline_of(issue) if event["__typename"] in wanted]
            return connection(events, dict)(info, **paging)

        def comment(each):
            url = f"{issue.url}#issuecomment-{each.id}"
            return self._comment(each, url) | {"authorAssociation": issue.repo.association_of(each.author)}

        return {
            "__typename": "Issue",
            "number": issue.number,
            "url": issue.url,
            "title": issue.title,
            "body": issue.body or "",
            "author": actor(issue.author),
            "state": issue.state.upper(),
            "createdAt": issue.created_at,
            "stateReason": issue.state_reason and issue.state_reason.upper(),
            "labels": connection(issue.labels, lambda name: {"name": name}),
            "comments": connection(issue.conversation, comment),
            "updatedAt": issue.updated_at,
            "closedAt": None if issue.state == "open" else issue.closed_at or issue.created_at,
            "authorAssociation": issue.repo.association_of(issue.author),
            "duplicateOf": lambda info: issue.duplicate_of and self._issue(issue.duplicate_of),
            "issueType": issue.type and {"name": issue.type},
            "timelineItems": timeline,
            "id": f"{issue.repo.name} {issue.number}",
            "projectItems": connection(issue.projects, lambda name: {"project": {"id": name}}),
        }

    def repositoryOwner(self, info, login):  # noqa: N802
        def project(info, number):
            if f"{login}/{number}" not in self.world.projects:
                raise TypedError("NOT_FOUND", f"Could not resolve to a ProjectV2 with the number {number}.")
            return {"id": f"{login}/{number}"}

        return {"__typename": "Organization", "projectV2": project}

    def addProjectV2ItemById(self, info, input):  # noqa: N802
        if self.identity.login not in self.world.projects[input["projectId"]]:
            raise TypedError("FORBIDDEN", f"{self.identity.login} does not have the correct permissions.")
        name, number = input["contentId"].split()
        self.world.repos[name.lower()].issues[int(number)].projects.append(input["projectId"])
        return {"item": {"id": "item"}}

    def resolveReviewThread(self, info, input):  # noqa: N802
        thread = self.world.threads[input["threadId"]]
        if not self._can_resolve(thread) or "contents" not in self.identity.permissions:
            raise TypedError("FORBIDDEN", "Resource not accessible by integration")
        thread.resolved, thread.resolved_by = True, self.identity.login
        return {"thread": self._thread(thread)}

    def addReaction(self, info, input):  # noqa: N802
        if "pull_requests" not in self.identity.permissions:
            raise TypedError("FORBIDDEN", "Resource not accessible by integration")
        comment = self.world.review_comment(input["subjectId"].partition("_")[2])
        if (reaction := (self.identity.login, input["content"].lower())) not in comment.reactions:
            comment.reactions.append(reaction)
        return {"reaction": {"content": input["content"]}}

    def _trail(self, comment):
        versions = [comment.body, *reversed(comment.earlier_bodies)] if comment.edited_at else []
        return self._comment(comment, "") | {
            "editor": actor(comment.editor),
            "userContentEdits": connection(versions, lambda body: {"diff": body}),
            "reactionGroups": [
                {
                    "content": each.upper(),
                    "viewerHasReacted": (self.identity.login, each) in comment.reactions,
                }
                for each in ("eyes", "confused", "heart")
            ],
        }

    def _can_resolve(self, thread):
        return thread.pull.repo.can_push(self.identity.login) or thread.pull.author == self.identity.login

    def _visible(self, comments):
        return [each for each in comments if each.visible_to(self.identity)]

    def _repo(self, repo):
        if repo is None:
            return None

        def pull_request(info, number):
            if number not in repo.pulls:
                raise TypedError(
                    "NOT_FOUND", f"Could not resolve to a PullRequest with the number of {number}."
                )
            return self._pull(repo.pulls[number])

        def pull_requests(info, headRefName, **paging):  # noqa: N803
            pulls = [pull for pull in repo.pulls.values() if pull.head_branch == headRefName]
            return connection(pulls, self._pull)(info, **paging)

        def git_object(info, oid=None, expression=None):
            if expression:
                return graph_files.folder(repo, expression)
            pulls = [
                pull
                for pull in repo.pulls.values()
                if oid in (pull.merge_commit, *(each[0] for each in pull.commits))
            ]
            found = {
                "__typename": "Commit",
                "oid": oid,
                **graph_checks.of_commit(repo, oid, self.identity),
                "associatedPullRequests": connection(pulls, self._pull),
            }
            return found if git(repo.path, "cat-file", "-t", oid, check=False) == "commit" else None

        def default_branch(info):
            head = git(repo.path, "rev-parse", "-q", "--verify", "HEAD", check=False)
            return {"name": "main", "target": {"__typename": "Commit", "oid": head}} if head else None

        def ref(info, qualifiedName):  # noqa: N803
            head = git(repo.path, "rev-parse", "-q", "--verify", qualifiedName, check=False)
            required = repo.required_checks.get("protection") if qualifiedName == "refs/heads/main" else None
            rule = required and {"requiredStatusCheckContexts": required}
            return {"target": {"__typename": "Commit", "oid": head}, "refUpdateRule": rule} if head else None

        def issue(info, number):
            if number not in repo.issues:
                raise TypedError("NOT_FOUND", f"Could not resolve to an Issue with the number of {number}.")
            return self._issue(repo.issues[number])

        def issues(info, states=None, filterBy=None, orderBy=None, **paging):  # noqa: N803
            since = datetime.fromisoformat((filterBy or {}).get("since") or "2000-01-01T00:00:00Z")
            listed = [
                each
                for each in repo.issues.values()
                if each.state.upper() in (states or ("OPEN", "CLOSED"))
                and datetime.fromisoformat(each.updated_at) >= since
            ]
            listed.sort(key=attrgetter(orderBy["field"].lower() if orderBy else "number", "number"))
            return connection(listed, self._issue)(info, orderBy=orderBy, **paging)

        return {
            "nameWithOwner": repo.name,
            "securityPolicyUrl": repo.security_policy,
            "parent": lambda info: self._repo(repo.parent),
            "url": repo.url,
            "defaultBranchRef": default_branch,
            "ref": ref,
            "pullRequest": pull_request,
            "pullRequests": pull_requests,
            "object": git_object,
            "issue": issue,
            "issues": issues,
            "labels": connection(repo.labels, lambda name: {"name": name}),
        }

    def _pull(self, pull):
        def reviews(info, states=None, **paging):
            wanted = [each for each in self._visible(pull.reviews) if not states or each.state in states]
            return connection(
                wanted, lambda each: self._comment(each, f"{pull.url}#pullrequestreview-{each.id}")
            )(info, **paging)

        def pull_commit(facts):
            names = ("oid", "authoredDate", "committedDate", "message", "changedFilesIfAvailable")
            checks = graph_checks.of_commit(pull.repo, facts[0], self.identity)
            return {"commit": dict(zip(names, facts, strict=False)) | checks}

        return {
            **graph_pulls.facts_of(pull),
            "number": pull.number,
            "url": pull.url,
            "title": pull.title,
            "state": pull.state,
            "author": actor(pull.author),
            "baseRefName": pull.base_branch,
            "headRefName": pull.head_branch,
            "headRefOid": pull.head,
            "mergeCommit": commit(pull.merge_commit),
            "statusCheckRollup": graph_checks.of_commit(pull.repo, pull.head, self.identity)[
                "statusCheckRollup"
            ],
            "repository": self._repo(pull.repo),
            "headRepository": self._repo(pull.head_repo),
            "headRepositoryOwner": actor(
                pull.head_repo.name.split("/")[0] if pull.head_repo else pull.author
            ),
            "reviewThreads": connection(
                [each for each in pull.threads if self._visible(each.comments)], self._thread
            ),
            "comments": connection(
                pull.conversation, lambda each: self._comment(each, f"{pull.url}#issuecomment-{each.id}")
            ),
            "reviews": reviews,
            "files": graph_files.changes(pull),
            "commits": connection(pull.commits[:250], pull_commit),
        }

    def _thread(self, thread):
        def review_comment(comment):
            return self._comment(comment, thread.url_of(comment)) | {
                "diffHunk": thread.hunk,
                "originalCommit": commit(thread.original_commit),
                "pullRequestReview": comment.review_id and {"fullDatabaseId": str(comment.review_id)},
            }

        return {
            "__typename": "PullRequestReviewThread",
            "id": thread.node_id,
            "isResolved": thread.resolved,
            "resolvedBy": actor(thread.resolved_by),
            "isOutdated": thread.outdated,
            "viewerCanResolve": self._can_resolve(thread) and not thread.resolved,
            "path": thread.path,
            "subjectType": "FILE" if thread.whole_file else "LINE",
            "diffSide": thread.side,
            "startDiffSide": thread.side if thread.original_start_line else None,
            "line": thread.line,
            "startLine": thread.start_line,
            "originalLine": thread.original_line,
            "originalStartLine": thread.original_start_line,
            "comments": connection(self._visible(thread.comments), review_comment),
        }

    def _comment(self, comment, url):
        return {
            "fullDatabaseId": str(comment.id),
            "author": actor(comment.author),
            "body": comment.body,
            "createdAt": comment.created_at,
            "publishedAt": comment.published_at or comment.created_at,
            "submittedAt": comment.published_at or comment.created_at,
            "commit": commit(comment.commit),
            "lastEditedAt": comment.edited_at,
            "url": url,
            "state": comment.state,
            "isMinimized": comment.minimized,
        }


def possible_nodes(selections, fragments, variables, multiplier=1):
    total = 0
    for selection in selections:
        inner = fragments[selection.name.value] if selection.kind == "fragment_spread" else selection
        size = multiplier
        for argument in getattr(selection, "arguments", None) or ():
            if argument.name.value in ("first", "last"):
                value = argument.value
                size *= variables[value.name.value] if value.kind == "variable" else int(value.value)
                total += size
        if inner.selection_set:
            total += possible_nodes(inner.selection_set.selections, fragments, variables, size)
    return total


@cache
def checked(query):
    document = parse(query)
    return document, validate(graphql_schema(), document, [*specified_rules, NoDeprecatedCustomRule])


def answer(world, viewer, request, complain):
    variables = request.get("variables") or {}
    document, errors = checked(request["query"])
    fragments = {each.name.value: each for each in document.definitions if each.kind == "fragment_definition"}
    [operation] = [each for each in document.definitions if each.kind == "operation_definition"]
    data = None
    if not errors and possible_nodes(operation.selection_set.selections, fragments, variables) > NODE_LIMIT:
        errors = [GraphQLError(f"This query may return more than {NODE_LIMIT} nodes.")]
    if not errors:
        result = execute(graphql_schema(), document, Root(world, viewer), variable_values=variables)
        data, errors = result.data, result.errors or []
    formatted = [error.formatted | {"type": getattr(error.original_error, "kind", None)} for error in errors]
    for error in formatted:
        if error["type"] not in ("NOT_FOUND", "FORBIDDEN"):
            complain(error["message"])
    return {"data": data} | ({"errors": formatted} if formatted else {})
