"""Checks this machine, the clone, the config, the workflows and the token. It changes nothing."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from viber_gh.config.schema import Config
from viber_gh.errors import ViberError
from viber_gh.formats.workflows import choice, workflow
from viber_gh.github import host as hosts
from viber_gh.github.failures import RateLimited
from viber_gh.jobs.context import Context
from viber_gh.jobs.doctor import github_checks, local_checks
from viber_gh.jobs.doctor.copy_checks import check_packed_copy
from viber_gh.jobs.doctor.diagnosis import Diagnosis, Health
from viber_gh.jobs.doctor.workflow_checks import check_workflows

_ORDER = ("git", "token", "permissions", "rate limit", "config", "workflows", "extras", "browser")


@dataclass(frozen=True)
class DoctorResult:
    """What each check found, in the order in which it is shown."""

    diagnoses: Sequence[Diagnosis]

    @property
    def problems(self) -> int:
        return sum(each.health is Health.PROBLEM for each in self.diagnoses)

    @property
    def exit_code(self) -> int:
        return 1 if self.problems else 0


def run(ctx: Context) -> DoctorResult:
    """Run every check that can be run, whatever the others found."""
    found = list(_diagnose(ctx))
    skipped = set(_ORDER) - {each.check for each in found}
    found += (Diagnosis(check, Health.UNCHECKED, "See the problem above.") for check in skipped)
    return DoctorResult(sorted(found, key=lambda each: _ORDER.index(each.check)))


def _diagnose(ctx: Context) -> Iterator[Diagnosis]:
    yield local_checks.check_git(ctx.folder, in_clone=ctx.checkout is not None)
    config = Config.model_construct()
    try:
        config = choice.narrowed(ctx.config, workflow.chosen_in(ctx.root))
    except ViberError as error:
        yield Diagnosis.of("config", error)
        yield Diagnosis("workflows", Health.UNCHECKED, "What they need depends on the config.")
    else:
        yield from _of_the_files(ctx, config)
    yield from _on_github(ctx, config)
    yield local_checks.check_extras(config)
    yield local_checks.check_browser()


def _of_the_files(ctx: Context, config: Config) -> Iterator[Diagnosis]:
    if not ctx.checkout and not (ctx.root / ".github").is_dir():
        for check in ("config", "workflows"):
            yield Diagnosis(check, Health.UNCHECKED, "This is read from a clone, and here is none.")
        return
    yield from local_checks.check_config_files(ctx.root)
    yield from check_workflows(ctx.root, config)
    yield from check_packed_copy(ctx)


def _on_github(ctx: Context, config: Config) -> Iterator[Diagnosis]:
    """Run the checks that need GitHub. The first error ends them, and counts against the check under way."""
    home = None
    try:
        home = ctx.target()
    except ViberError as error:
        yield Diagnosis.of("git", error)
    check = "token"
    try:
        host = home.host if home else hosts.from_environment(os.environ) or hosts.named(hosts.GITHUB_COM)
        client = ctx.connect(host)
        yield github_checks.check_token(client)
        check = "rate limit"
        yield github_checks.check_rate_limit(client)
        if not home:
            return
        check = "permissions"
        yield from github_checks.check_permissions(client, home.repo, config)
        path = workflow.main_path(ctx.root)
        if (ctx.root / path).exists():
            yield from github_checks.check_workflow_is_live(client, home.repo, path.as_posix())
            if workflow.opens_pulls(workflow.read(ctx.root, path) or "", config):
                yield from github_checks.check_may_open_pulls(client, home.repo)
    except ViberError as error:
        yield Diagnosis.of("rate limit" if isinstance(error, RateLimited) else check, error)
