"""The title and the body of a new pull request: chosen, filled, and asked for where they must be."""

from dataclasses import replace
from pathlib import PurePosixPath

from viber_gh.cli.given import Flags
from viber_gh.errors import BadInput, InvalidAnswers
from viber_gh.formats.forms import catalog, checks, titles
from viber_gh.formats.forms.answers import FormAnswers
from viber_gh.formats.forms.catalog import Catalog
from viber_gh.formats.forms.model import BLANK, Template, trimmed
from viber_gh.jobs.pr_create import fill
from viber_gh.jobs.pr_create.summary import BranchSummary
from viber_gh.text import markdown


def chosen(found: Catalog, name: str | None, story: BranchSummary, may_prompt: bool) -> Template | None:
    if name:
        return found.named(name)
    entry = story.work.key.replace("_", "-") if story.work else None
    for template in found.templates:
        if PurePosixPath(template.path).stem.lower().replace("_", "-") == entry:
            return template
    if len(found.templates) < 2:
        return next(iter(found.templates), None)
    if may_prompt:
        from viber_gh.cli import prompts

        offers = [
            each.file if each.kind == "markdown" else f"{each.name} ({each.file})" for each in found.templates
        ]
        return found.templates[prompts.select("Which template?", offers)]
    if default := next(filter(catalog.is_default, found.templates), None):
        return default
    raise BadInput(
        "There are several templates.", f"Add --template with one of: {catalog.listed(found.templates)}."
    )


class Text:
    def __init__(
        self, flags: Flags, template: Template | None, story: BranchSummary, title_pattern: str
    ) -> None:
        if flags.text is not None and flags.has_answers:
            raise BadInput("A whole body and answers are both given.", "Keep one.")
        form, self._sections = fill.as_form(template, story) if flags.text is None else (BLANK, [])
        self.sheet, self._story = FormAnswers(form), story
        self._written = (
            None if flags.text is None else fill.with_links(trimmed(markdown.normalise(flags.text)), story)
        )
        self.template = template
        self.is_typed_here = False
        """Whether it holds words that exist nowhere else."""
        given = flags.fill(self.sheet)
        summary = given or story.title(title_pattern)
        self.title = f"{titles.prefix_of(form)}{titles.without_prefix(form, summary)}"

    @property
    def body(self) -> fill.Body:
        if self._written is not None:
            return fill.Body(self._written)
        return fill.body_of(self.sheet, self._sections, self._story)

    def require_valid(self) -> None:
        mistakes = checks.mistakes(self.sheet, self.title, self.body.text)
        if mistakes := mistakes + ([] if self.title else ["The title is empty."]):
            raise InvalidAnswers(
                mistakes, "Answer with --field KEY=VALUE or --answers FILE." * bool(self.sheet.lacking)
            )

    def warnings(self) -> list[str]:
        body = self.body
        said = checks.secrets(self.title, body.text)
        if body.unanswered:
            said.append(
                f'Left for you: {"; ".join(body.unanswered)}. Answer with --field "HEADING=TEXT", or edit it.'
            )
        if boxes := body.text.count("[ ] "):
            said.append(f"{boxes} {'boxes are' if boxes > 1 else 'box is'} unticked. Only you can tick one.")
        return said

    def ask(self, *, only_lacking: bool) -> None:
        from viber_gh.cli import prompts

        template = self.sheet.template
        for field in template.fields if template.kind == "form" else ():
            if field in self.sheet.lacking or not (only_lacking or field.key in self.sheet.given):
                # What came from the commits is an answer to keep, not a form's boilerplate to replace.
                original = next(each for each in (self.template or template).fields if each.key == field.key)
                self.sheet.given.setdefault(field.key, field.untouched)
                prompts.ask(self.sheet, replace(field, prefilled=original.prefilled))
                self.is_typed_here = True

    def edit(self) -> None:
        from viber_gh.cli import prompts

        fields = self.sheet.template.fields if self.sheet.template.kind == "form" else ()
        choice = prompts.select("Change what?", ["Title", *([each.name for each in fields] or ["Body"])])
        if choice == 0:
            self.title = prompts.line("Title:", self.title, bool)
        elif fields:
            prompts.ask(self.sheet, replace(fields[choice - 1], prefilled=""))
        else:
            self._written = prompts.edit(self.body.text)
        self.is_typed_here = True
