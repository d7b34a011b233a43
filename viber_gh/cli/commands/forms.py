"""`viber-gh forms`: its flags, its help, and the calls of its jobs."""

import sys
from functools import partial

import click

from viber_gh.cli.options import SharedFlags, pass_flags, shared_options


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
@pass_flags
def list_forms(flags: SharedFlags, name: str | None) -> None:
    """List the templates, and the fields of each form."""
    from viber_gh.cli import terminal
    from viber_gh.cli.views import forms as view
    from viber_gh.jobs.forms import job, output

    with flags.context() as ctx:
        result = job.list_templates(ctx, name)
        if flags.as_json:
            terminal.print_json(output.list_to_json(result))
        elif name:
            for template in (*result.issues.templates, *result.pulls.templates):
                view.show_fields(template)
        else:
            view.show_tables(result)
        output.add_list_notes(ctx, result, is_one=bool(name))


@forms.command("lint", epilog="\b\nExamples:\n  viber-gh forms lint\n  viber-gh forms lint drafts/bug.yml")
@click.argument("paths", metavar="[FILE|FOLDER]...", nargs=-1, type=click.Path())
@shared_options
@pass_flags
def lint_forms(flags: SharedFlags, paths: tuple[str, ...]) -> None:
    """Check templates by GitHub's rules. It exits with 1 if GitHub would reject one."""
    from viber_gh.cli.views import findings as view
    from viber_gh.jobs.forms import job

    with flags.context() as ctx:
        result = job.lint(ctx, job.FormsLintOptions(paths))
        view.show(result, as_json=flags.as_json)
    sys.exit(result.exit_code)


@forms.command(
    "parse", epilog="\b\nExamples:\n  viber-gh forms parse 12 --json\n  viber-gh forms parse --text body.md"
)
@click.argument("reference", metavar="[ISSUE]", required=False)
@click.option("--text", metavar="FILE|-", help="Parse this body instead. It needs no token.")
@click.option("-T", "--template", "name", metavar="NAME", help="The form, if it should not be worked out.")
@shared_options
@pass_flags
def parse_issue(flags: SharedFlags, reference: str | None, text: str | None, name: str | None) -> None:
    """Turn an issue's body back into its form's answers."""
    import shlex

    from viber_gh.cli import terminal
    from viber_gh.cli.views import forms as view
    from viber_gh.jobs.forms import job, output

    with flags.context() as ctx:
        read_text = None if text is None else partial(terminal.read_text, text)
        parsed = job.parse_issue(ctx, job.FormsParseOptions(reference, read_text, name))
        if flags.as_json:
            terminal.print_json(output.parsed_to_json(parsed))
        else:
            view.show_parsed(parsed)
            if reference:
                terminal.note(f"Next, check it against the code: viber-gh triage {shlex.quote(reference)}")


COMMAND = forms
