"""`viber-gh issue-create`: its flags and help."""

from typing import Any

import click

from viber_gh.cli.options import answer_options, names, run_in_session, shared_options


@click.command(
    "issue-create",
    short_help="Create an issue from a form or a template.",
    epilog="""\b
Examples:
  viber-gh issue-create                     choose a form, and answer its questions
  viber-gh forms list --json                each form's keys and options
  viber-gh issue-create --template bug_report.yml --title "Total is a cent off" \\
      --field version=3.10 --field-file logs=crash.log --dry-run
  viber-gh issue-create -R acme/shop --template "Bug report" --answers bug.yml --yes""",
)
@answer_options
@click.option("-l", "--label", "labels", multiple=True, callback=names, metavar="NAME", help="Add a label.")
@click.option(
    "-a",
    "--assignee",
    "assignees",
    multiple=True,
    callback=names,
    metavar="LOGIN",
    help="Assign a person, or @me.",
)
@click.option(
    "-p",
    "--project",
    "projects",
    multiple=True,
    callback=names,
    metavar="OWNER/NUMBER",
    help="Add it to a project.",
)
@click.option("--type", "kind", default="", metavar="NAME", help="The issue's type, if not the form's.")
@click.option("--parent", default="", metavar="ISSUE", help="Make it a sub-issue of this one.")
@click.option("--resume", metavar="DRAFT", help="Go on with a saved draft. Other flags amend it.")
@click.option("--force", is_flag=True, help="Resume although a newer issue of yours resembles the draft.")
@shared_options
def issue_create(**options: Any) -> None:
    """Fill in one of the repository's issue forms, check the answers, and create the issue.

    In a terminal it asks for what the flags leave open. A checkbox is named by its text or its number.
    """
    run_in_session("issue_create_run", "run", options)


COMMAND = issue_create
