"""The search for pull requests, and the facts about one that only a reviewer's commands read."""

from tests.standin.graph_basics import connection
from tests.standin.world import git, now


def all_pulls(world):
    return [pull for repo in world.repos.values() for pull in repo.pulls.values()]


def node_id(pull):
    return f"PR_{pull.repo.name}_{pull.number}"


def identity_of(pull):
    return {"__typename": "PullRequest", "id": node_id(pull)}


def search(world, viewer, query):
    """A higher number stands for a later update. An unknown qualifier is a complaint."""
    me = viewer.login

    def has_reviewed(pull):
        comments = [*pull.reviews, *(each for thread in pull.threads for each in thread.comments)]
        return any(each.author == me and each.state != "PENDING" for each in comments)

    qualifiers = {
        "is:open": lambda pull: pull.state == "OPEN",
        "author:@me": lambda pull: pull.author == me,
        "-author:@me": lambda pull: pull.author != me,
        "review-requested:@me": lambda pull: me in (*pull.reviewers, *pull.team_reviewers),
        "user-review-requested:@me": lambda pull: me in pull.reviewers,
        "reviewed-by:@me": has_reviewed,
    }
    words = set(query.split()) - {"is:pr", "archived:false", "sort:updated-desc"}
    repos = {word for word in words if word.startswith("repo:")}
    found = [
        pull
        for pull in all_pulls(world)
        if (not repos or f"repo:{pull.repo.name}".lower() in map(str.lower, repos))
        and all(qualifiers[word](pull) for word in words - repos)
    ]
    return sorted(found, key=lambda pull: -pull.number)


def facts_of(pull):
    def force_push(facts):
        at, before, after = facts
        return {
            "__typename": "HeadRefForcePushedEvent",
            "createdAt": at,
            "beforeCommit": before and {"oid": before},
            "afterCommit": after and {"oid": after},
        }

    def timeline(info, itemTypes, **paging):  # noqa: N803
        assert itemTypes == ["HEAD_REF_FORCE_PUSHED_EVENT"]
        return connection(pull.force_pushes, force_push)(info, **paging)

    def base(info):
        return pull.base_sha or pull.merged_onto or git(pull.repo.path, "rev-parse", pull.base_branch)

    verdicts = {
        each.author: each.state for each in pull.reviews if each.state not in ("COMMENTED", "PENDING")
    }
    decision = next((each for each in ("CHANGES_REQUESTED", "APPROVED") if each in verdicts.values()), None)
    return identity_of(pull) | {
        "isDraft": pull.draft,
        "updatedAt": now(),
        "mergeable": "CONFLICTING" if pull.has_conflicts else "MERGEABLE",
        "reviewDecision": decision,
        "baseRefOid": base,
        "timelineItems": timeline,
    }
