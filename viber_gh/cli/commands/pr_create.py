"""`viber-gh pr-create`: its flags and help."""

from typing import Any

import click

from viber_gh.cli.options import answer_options, names, run_in_session, shared_options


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
def pr_create(**options: Any) -> None:
    """Open a pull request for the current branch, filled from its commits, its issues and its spec.

    In a Markdown template, a --field's key is a heading. If the branch has an open pull request already,
    this prints its URL and leaves it as it is.
    """
    run_in_session("pr_create_run", "run", options)


COMMAND = pr_create
