"""`viber-gh pr-create`: its flags, its help, and the call of its job."""

import sys

import click

from viber_gh.cli.options import SharedFlags, answer_options, names, pass_flags, prompter_for, shared_options
from viber_gh.errors import BadInput


@click.command(
    "pr-create",
    short_help="Open a pull request, with its template filled in.",
    epilog="""\b
Examples:
  viber-gh pr-create --dry-run                 what it would say; needs no token
  viber-gh pr-create                           preview, then push and open it on a yes
  viber-gh pr-create --draft --base next --reviewer mira,acme/docs --yes
  viber-gh pr-create --field "Testing=Ran the cart tests." --yes""",
)
@click.option("-B", "--base", metavar="BRANCH", help="The branch to merge into, if not the usual one.")
@click.option("-d", "--draft/--no-draft", default=None, help="Open it as a draft.")
@answer_options
@click.option(
    "-i", "--issue", "issues", multiple=True, callback=names, metavar="ISSUE", help="Close this issue."
)
@click.option("--no-issue", is_flag=True, help="Link no issue, whatever the commits and the branch name.")
@click.option("-l", "--label", "labels", multiple=True, callback=names, metavar="NAME", help="Add a label.")
@click.option(
    "-r",
    "--reviewer",
    "reviewers",
    multiple=True,
    callback=names,
    metavar="LOGIN|ORG/TEAM",
    help="Ask for a review.",
)
@shared_options
@pass_flags
def pr_create(
    flags: SharedFlags,
    base: str | None,
    draft: bool | None,
    template: str | None,
    title: str | None,
    fields: tuple[str, ...],
    field_files: tuple[str, ...],
    answers: str | None,
    body: str | None,
    body_file: str | None,
    issues: tuple[str, ...],
    no_issue: bool,
    labels: tuple[str, ...],
    reviewers: tuple[str, ...],
) -> None:
    """Open a pull request for the current branch, filled from its commits, its issues and its spec.

    In a Markdown template, a --field's key is a heading. If the branch has an open pull request already,
    this prints its URL and leaves it as it is.
    """
    from viber_gh.cli import terminal
    from viber_gh.cli.views import pr_create as view
    from viber_gh.formats.forms.given import AnswerInput
    from viber_gh.jobs.pr_create import job, output

    with flags.context() as ctx:
        if issues and no_issue:
            raise BadInput("--issue and --no-issue are both given.", "Keep one.")
        options = job.PrCreateOptions(
            AnswerInput(terminal.read_text, template, title, fields, field_files, answers, body, body_file),
            base=base,
            draft=draft,
            issues=None if no_issue else issues,
            labels=labels,
            reviewers=reviewers,
            prompter=prompter_for(ctx),
            preview=None if flags.as_json else view.preview,
        )
        result = job.run(ctx, options)
        if flags.as_json:
            terminal.print_json(output.to_json(result))
        else:
            view.show(result)
        output.add_notes(ctx.user, result)
    sys.exit(result.exit_code)


COMMAND = pr_create
