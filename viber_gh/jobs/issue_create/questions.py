"""Chooses a new issue's template, and asks a person for what the flags leave open."""

from viber_gh.errors import BadInput
from viber_gh.formats.forms import catalog, titles
from viber_gh.formats.forms.given import AnswerInput, Prompter
from viber_gh.formats.forms.model import BLANK, ContactLink, Template, folded
from viber_gh.jobs.issue_create.draft import OpenDraft


def choose_template(
    found: catalog.Catalog, given: AnswerInput, name_in_draft: str, prompter: Prompter | None
) -> Template | ContactLink:
    """Take the template that is named or is the only one that fits, and otherwise ask."""
    blank = [BLANK] if found.chooser.allows_blank else []
    if name := given.template_name or name_in_draft:
        return BLANK if blank and folded(name) == BLANK.path else found.named(name)
    if blank and (not found.templates or (given.whole_body is not None and not given.has_answers)):
        return BLANK
    if len(found.templates) == 1 and (given.has_answers or not prompter):
        return found.templates[0]
    offered: list[Template | ContactLink] = [*found.templates, *blank, *found.chooser.links]
    if prompter and offered:
        return offered[prompter.select("What kind of issue is it?", list(map(_describe, offered)))]
    if not found.templates:
        links = "; ".join(f"{link.name}: {link.url}" for link in found.chooser.links)
        raise BadInput(f"There is no template in {found.source}, and blank issues are turned off.", links)
    cause = "No template is chosen." if given.whole_body is None else "Blank issues are turned off here."
    raise BadInput(cause, f"Add --template with one of: {catalog.listed([*found.templates, *blank])}.")


def _describe(entry: Template | ContactLink) -> str:
    about = entry.description if isinstance(entry, Template) else f"{entry.about} (a link)"
    return f"{entry.name}: {about}" if about else entry.name


def ask_what_is_open(prompter: Prompter, current: OpenDraft, *, only_lacking: bool) -> None:
    if not current.draft.title:
        _ask_title(prompter, current)
    for field in current.form.fields_to_ask(only_lacking=only_lacking):
        prompter.ask(current.form, field)
        current.is_worth_saving = True


def ask_for_a_change(prompter: Prompter, current: OpenDraft) -> None:
    fields = current.form.template.fields
    choice = prompter.select("Change what?", ["Title", *(each.name for each in fields)])
    if choice == 0:
        _ask_title(prompter, current)
    else:
        prompter.ask(current.form, fields[choice - 1])


def _ask_title(prompter: Prompter, current: OpenDraft) -> None:
    template, draft = current.form.template, current.draft
    start = draft.title or titles.prefix_of(template)
    if template.title and template.title.strip() != start.strip() and not draft.title:
        prompter.say(f"The template's title is: {template.title}")
    draft.title = prompter.line("Title:", start, lambda text: titles.without_prefix(template, text))
    current.is_worth_saving = True
