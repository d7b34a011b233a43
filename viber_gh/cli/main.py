"""The `viber-gh` command. Only click is imported until a command runs, which keeps `--help` quick."""

import gc
import pkgutil
import signal
from importlib import import_module

import click

from viber_gh import __version__
from viber_gh.cli import commands


def _commands() -> list[click.Command]:
    """Collect the `COMMAND` of each module in commands/."""
    modules = pkgutil.iter_modules(commands.__path__, f"{commands.__name__}.")
    return [import_module(module.name).COMMAND for module in modules]


@click.group(
    commands=_commands(),
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog="""\b
Examples:
  viber-gh issue-create          fill in one of the repository's issue forms
  viber-gh triage 12             check an issue against the code
  viber-gh spec new 12           start a spec and a plan from it
  viber-gh fix 12                or, for a bug: a failing test, then its fix
  viber-gh verify                do this branch's tests prove its change?
  viber-gh pr-create             open a pull request, with its template filled in
  viber-gh e2e generate          turn QA scenarios into Playwright tests
  viber-gh ci                    why this branch's checks are red
  viber-gh pr-feedback           what its reviewers and its checks still wait for
  viber-gh plan run              have your coding agent work that off
  viber-gh pr-feedback --reply   answer them, once the fixes are pushed
  viber-gh inbox                 the pull requests that wait for you, also as a reviewer
  viber-gh spec archive          move the finished spec to docs/specs
  viber-gh setup                 let a workflow triage issues and list feedback

\b
The token comes from GH_TOKEN, GITHUB_TOKEN or `gh auth token`.
Shell completion: eval "$(_VIBER_GH_COMPLETE=bash_source viber-gh)", or zsh_source.""",
)
@click.version_option(__version__, message="viber-gh %(version)s")
def main() -> None:
    """Carry a change through GitHub."""


def run() -> None:
    """Start the command. This is the console script."""
    # Most objects here come from imports and live to the end. Scanning them for cycles, again and again
    # and once more at exit, would take a fifth of a typical run.
    gc.set_threshold(100_000)
    # As with Ctrl-C, drafts are then saved and apps stopped when a terminal closes or a job is cancelled.
    for name in ("SIGTERM", "SIGHUP"):
        if (number := getattr(signal, name, None)) and signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, signal.default_int_handler)
    try:
        main(prog_name="viber-gh")
    finally:
        gc.freeze()
