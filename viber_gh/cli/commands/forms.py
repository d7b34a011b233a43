"""`viber-gh forms`: its flags and help."""

from typing import Any

import click

from viber_gh.cli.options import run_in_session, shared_options


@click.group(
    "forms",
    short_help="List, lint and parse issue forms.",
    epilog="""\b
Examples:
  viber-gh forms list --json      all that an agent needs to fill any form
  viber-gh forms lint             why GitHub does not show a form
  viber-gh forms parse 12         issue 12's answers, and which are missing""",
)
def forms() -> None:
    """Work with the repository's issue forms and templates. None of these writes anything."""


@forms.command(
    "list", epilog="\b\nExamples:\n  viber-gh forms list\n  viber-gh forms list -R acme/shop --json"
)
@click.option("-T", "--template", "name", metavar="NAME", help="Only this one, with its fields.")
@shared_options
def list_forms(**options: Any) -> None:
    """List the templates, and the fields of each form."""
    run_in_session("forms_run", "list_templates", options)


@forms.command("lint", epilog="\b\nExamples:\n  viber-gh forms lint\n  viber-gh forms lint drafts/bug.yml")
@click.argument("paths", metavar="[FILE|FOLDER]...", nargs=-1, type=click.Path())
@shared_options
def lint_forms(**options: Any) -> None:
    """Check templates by GitHub's rules. It exits with 1 if GitHub would reject one."""
    run_in_session("forms_run", "lint", options)


@forms.command(
    "parse", epilog="\b\nExamples:\n  viber-gh forms parse 12 --json\n  viber-gh forms parse --text body.md"
)
@click.argument("reference", metavar="[ISSUE]", required=False)
@click.option("--text", metavar="FILE|-", help="Parse this body instead. It needs no token.")
@click.option("-T", "--template", "name", metavar="NAME", help="The form, if it should not be worked out.")
@shared_options
def parse_issue(**options: Any) -> None:
    """Turn an issue's body back into its form's answers."""
    run_in_session("forms_run", "parse", options)


COMMAND = forms
