"""Checks the token by reading only, so its right to write is judged from its role and its scopes."""

from collections.abc import Iterator

from viber_gh.config.schema import Config
from viber_gh.errors import ViberError
from viber_gh.github.client import Client
from viber_gh.github.failures import ALLOW_PULLS, NotFound, Refused
from viber_gh.github.model import Repo
from viber_gh.github.reads import contents
from viber_gh.github.reads.access import can_list, read_access, read_login, read_rate_limits
from viber_gh.github.reads.checks import TO_READ_CHECKS, can_read_checks
from viber_gh.github.reads.workflows import workflows_may_open_pulls
from viber_gh.jobs.doctor.diagnosis import Diagnosis, Health

_FEW_REQUESTS = 50


def check_token(client: Client) -> Diagnosis:
    login = read_login(client)
    return Diagnosis("token", Health.OK, f"{login} on {client.host.name}, from {client.token.source}.")


def check_permissions(client: Client, repo: Repo, config: Config) -> Iterator[Diagnosis]:
    def problem(detail: str, remedy: str) -> Diagnosis:
        return Diagnosis("permissions", Health.PROBLEM, detail, remedy)

    try:
        access = read_access(client, repo)
    except NotFound:
        yield problem(f"The token cannot see {repo}.", "Check its name, and give the token access to it.")
        return
    problems = [*_unreadable(client, repo, has_issues=access.has_issues)]
    if access.is_archived:
        problems.append(problem(f"{repo} is archived.", "Unarchive it in its settings."))
    scopes = access.scopes
    enough = {"repo"} if access.is_private else {"repo", "public_repo"}
    if scopes is not None and not enough & set(scopes.replace(",", " ").split()):
        remedy = "Give it the `repo` scope, or run: gh auth refresh --scopes repo"
        problems.append(problem(f"The token's scopes ({scopes or 'none'}) let it post nothing.", remedy))
    if not access.can_push:
        remedy = "Ask for write access. Until then you can read, and reply on your own pull requests."
        problems.append(problem(f"This account cannot push to {repo}, nor label its issues.", remedy))
    if not access.has_issues and config.triage.on_open:
        problems.append(problem(f"Issues are turned off in {repo}.", "Turn them on in its settings."))
    untried = " Whether it may write cannot be told without writing." if scopes is None else ""
    yield from problems or [Diagnosis("permissions", Health.OK, f"The token can read {repo}.{untried}")]
    if not problems and not can_read_checks(client, repo):
        detail = f"The token cannot read the checks of {repo}, so `ci` does not work."
        yield Diagnosis("permissions", Health.NOTE, detail, TO_READ_CHECKS)


def _unreadable(client: Client, repo: Repo, *, has_issues: bool) -> Iterator[Diagnosis]:
    for permission in ("pull-requests", "issues") if has_issues else ("pull-requests",):
        if not can_list(client, repo, permission):
            detail = f"The token cannot read the {permission.replace('-', ' ')} of {repo}."
            yield Diagnosis("permissions", Health.PROBLEM, detail, f"Give it `{permission}: write`.")


def check_rate_limit(client: Client) -> Diagnosis:
    budgets = read_rate_limits(client)
    if budgets is None:
        return Diagnosis("rate limit", Health.OK, "This server has none.")
    detail = "; ".join(f"{each.api} has {each.remaining:,} of {each.limit:,}" for each in budgets)
    if resets := [each.resets_at for each in budgets if each.remaining < _FEW_REQUESTS]:
        remedy = f"Wait until {max(resets):%H:%M %Z}."
        return Diagnosis("rate limit", Health.PROBLEM, f"{detail}.", remedy)
    return Diagnosis("rate limit", Health.OK, f"{detail}.")


def check_may_open_pulls(client: Client, repo: Repo) -> Iterator[Diagnosis]:
    """Check the setting that an archive's pull request needs. New repositories have it off."""
    remedy = f"{ALLOW_PULLS}, or set `specs.on-merge` to `commit` or `off`."
    try:
        is_allowed = workflows_may_open_pulls(client, repo)
    except Refused:
        detail = "Only an admin can see whether the workflow may open the pull request that archives a run."
        yield Diagnosis("workflows", Health.NOTE, detail, remedy)
        return
    if not is_allowed:
        detail = f"{repo} does not let the workflow open the pull request that archives a run."
        yield Diagnosis("workflows", Health.PROBLEM, detail, remedy)


def check_workflow_is_live(client: Client, repo: Repo, path: str) -> Iterator[Diagnosis]:
    try:
        if contents.read_file(client, repo, path) is None:
            detail = f"{path} is not on the default branch of {repo} yet."
            yield Diagnosis(
                "workflows", Health.NOTE, detail, "Commands work once it is pushed or merged there."
            )
    except ViberError as error:
        yield Diagnosis.of("permissions", error)
