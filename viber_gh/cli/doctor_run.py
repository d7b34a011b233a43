"""`viber-gh doctor`: runs every check, whatever the others found, and reports."""

import os
from collections.abc import Iterator

from viber_gh.cli import terminal
from viber_gh.cli.session import Session
from viber_gh.config.schema import Config
from viber_gh.errors import ViberError
from viber_gh.formats.workflows import workflow
from viber_gh.github import host as hosts
from viber_gh.github import target
from viber_gh.github.failures import RateLimited
from viber_gh.jobs.doctor import github_checks, local_checks
from viber_gh.jobs.doctor.diagnosis import Finding, Health
from viber_gh.jobs.doctor.workflow_checks import check_workflows
from viber_gh.jobs.setup import changes
from viber_gh.text import escape
from viber_gh.text.counts import counted

_ORDER = ("git", "token", "permissions", "rate limit", "config", "workflows", "extras", "browser")
_COLOURS = {Health.OK: "green", Health.NOTE: "yellow", Health.PROBLEM: "red"}


def run(session: Session) -> int:
    findings = list(_findings(session))
    checked = {each.check for each in findings}
    findings += (
        Finding(each, Health.UNCHECKED, "See the problem above.") for each in _ORDER if each not in checked
    )
    findings.sort(key=lambda each: _ORDER.index(each.check))
    problems = sum(each.health is Health.PROBLEM for each in findings)
    if session.as_json:
        checks = [
            {"name": each.check, "status": each.health, "detail": each.detail, "mend": each.mend or None}
            for each in findings
        ]
        terminal.print_json({"problems": problems, "checks": checks})
    else:
        _report(findings, problems)
    return int(problems > 0)


def _findings(session: Session) -> Iterator[Finding]:
    yield local_checks.check_git(in_clone=session.checkout is not None)
    config = Config.model_construct()
    try:
        config = session.config
    except ViberError as error:
        yield Finding.of("config", error)
        yield Finding("workflows", Health.UNCHECKED, "What they need depends on the config.")
    else:
        yield from local_checks.check_config_files(session.root)
        yield from check_workflows(session.root, config)
    yield from _on_github(session, config)
    yield local_checks.check_extras(config)
    yield local_checks.check_browser()


def _on_github(session: Session, config: Config) -> Iterator[Finding]:
    wanted = None
    try:
        wanted = target.resolve(None, session.repo, os.environ, session.checkout)
    except ViberError as error:
        yield Finding.of("git", error)
    check = "token"
    try:
        host = wanted.host if wanted else hosts.from_environment(os.environ) or hosts.named(hosts.GITHUB_COM)
        with session.open_client(host) as client:
            yield github_checks.check_token(client)
            check = "rate limit"
            yield github_checks.check_rate_limit(client)
            check = "permissions"
            if wanted:
                yield from github_checks.check_permissions(client, wanted.repo, config)
            if wanted and (session.root / (path := changes.workflow_path(session.root))).exists():
                yield from github_checks.check_workflow_is_live(client, wanted.repo, path.as_posix())
                if workflow.opens_pulls(changes.read(session.root, path) or "", config):
                    yield from github_checks.check_may_open_pulls(client, wanted.repo)
    except ViberError as error:
        yield Finding.of("rate limit" if isinstance(error, RateLimited) else check, error)


def _report(findings: list[Finding], problems: int) -> None:
    for each in findings:
        terminal.say(
            f"{each.health:<13}{each.check:<13}{escape.one_line(each.detail)}", _COLOURS.get(each.health)
        )
        if each.mend:
            terminal.say(f"{'':<26}{escape.one_line(each.mend)}")
    if problems:
        terminal.say(f"\n{counted(problems, 'problem')}. After mending, run: viber-gh doctor")
    else:
        terminal.say("\nNo problems. Next, comment `/viber help` on an issue or a pull request.")
