"""`viber-gh issue-create`: its flags, its help, and the call of its job."""

import sys
from pathlib import Path

import click

from viber_gh.cli.options import SharedFlags, answer_options, names, pass_flags, prompter_for, shared_options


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
@pass_flags
def issue_create(
    flags: SharedFlags,
    template: str | None,
    title: str | None,
    fields: tuple[str, ...],
    field_files: tuple[str, ...],
    answers: str | None,
    body: str | None,
    body_file: str | None,
    labels: tuple[str, ...],
    assignees: tuple[str, ...],
    projects: tuple[str, ...],
    kind: str,
    parent: str,
    resume: str | None,
    force: bool,
) -> None:
    """Fill in one of the repository's issue forms, check the answers, and create the issue.

    In a terminal it asks for what the flags leave open. A checkbox is named by its text or its number.
    """
    from viber_gh.cli import terminal
    from viber_gh.cli.views import issue_create as view
    from viber_gh.formats.forms.given import AnswerInput
    from viber_gh.jobs.issue_create import job, output
    from viber_gh.jobs.issue_create.compose import Extras

    with flags.context() as ctx:
        options = job.IssueCreateOptions(
            AnswerInput(terminal.read_text, template, title, fields, field_files, answers, body, body_file),
            Extras(labels, assignees, projects, kind.strip(), parent),
            resume=Path(resume) if resume else None,
            force=force,
            prompter=prompter_for(ctx),
            preview=view.preview,
        )
        result = job.run(ctx, options)
        if not isinstance(result, job.IssueCreateResult):
            terminal.say(f"That goes elsewhere: {result.url}")
            return
        if flags.as_json:
            terminal.print_json(output.to_json(result))
        else:
            view.show(result)
        output.add_notes(ctx, result)
    sys.exit(result.exit_code)


COMMAND = issue_create
