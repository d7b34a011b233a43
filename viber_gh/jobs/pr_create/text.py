"""The title and the body of a new pull request: chosen, filled, and asked for where they must be."""

import json
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path, PurePosixPath

from viber_gh.errors import BadInput, InvalidAnswers
from viber_gh.formats.forms import catalog, checks, titles
from viber_gh.formats.forms.answers import FormAnswers, redacted
from viber_gh.formats.forms.catalog import Catalog
from viber_gh.formats.forms.given import AnswerInput, Prompter
from viber_gh.formats.forms.model import BLANK, Template, trimmed
from viber_gh.jobs.pr_create import fill
from viber_gh.jobs.pr_create.create import NewPull
from viber_gh.jobs.pr_create.summary import BranchSummary
from viber_gh.system import files
from viber_gh.text import markdown
from viber_gh.text.redact import redact


def choose_template(
    found: Catalog, name: str | None, summary: BranchSummary, prompter: Prompter | None
) -> Template | None:
    """Take the named template, the one for this kind of branch or the only one, and otherwise ask."""
    if name:
        return found.named(name)
    kind = summary.work.key.replace("_", "-") if summary.work else None
    for template in found.templates:
        if PurePosixPath(template.path).stem.lower().replace("_", "-") == kind:
            return template
    if len(found.templates) < 2:
        return next(iter(found.templates), None)
    if prompter:
        offers = [
            each.file if each.kind == "markdown" else f"{each.name} ({each.file})" for each in found.templates
        ]
        return found.templates[prompter.select("Which template?", offers)]
    if default := next(filter(catalog.is_default, found.templates), None):
        return default
    raise BadInput(
        "There are several templates.", f"Add --template with one of: {catalog.listed(found.templates)}."
    )


class PullText:
    """A pull request's title and body while they can still be changed."""

    def __init__(
        self,
        given: AnswerInput,
        template: Template | None,
        summary: BranchSummary,
        title_pattern: str,
        warn: Callable[[str], None],
    ) -> None:
        self.template, self._summary = template, summary
        self.is_worth_saving = False
        """Whether it holds words that exist nowhere else, or has been approved."""
        self._whole_body: str | None = None
        if given.whole_body is None:
            prefilled, self._sections = fill.as_form(template, summary)
        elif given.has_answers:
            raise BadInput("A whole body and answers are both given.", "Keep one.")
        else:
            prefilled, self._sections = BLANK, []
            self._whole_body = fill.with_links(trimmed(markdown.normalise(given.whole_body)), summary)
        self.form = FormAnswers(prefilled)
        title = given.fill(self.form, warn) or summary.title(title_pattern)
        self.title = f"{titles.prefix_of(prefilled)}{titles.without_prefix(prefilled, title)}"

    @property
    def body(self) -> fill.Body:
        if self._whole_body is not None:
            return fill.Body(self._whole_body)
        return fill.body_of(self.form, self._sections, self._summary)

    def put_into(self, pull: NewPull) -> NewPull:
        return replace(pull, title=redact(self.title), body=redact(self.body.text))

    def save_answers(self, path: Path) -> None:
        files.write_text(path, json.dumps(redacted(self.form.given), indent=2, ensure_ascii=False))

    def require_valid(self) -> None:
        mistakes = checks.mistakes(self.form, self.title, self.body.text)
        if not self.title:
            mistakes.append("The title is empty.")
        if mistakes:
            remedy = "Answer with --field KEY=VALUE or --answers FILE." if self.form.lacking else ""
            raise InvalidAnswers(mistakes, remedy)

    def warnings(self) -> list[str]:
        body = self.body
        found = checks.secrets(self.title, body.text)
        if body.unanswered:
            found.append(
                f'Left for you: {"; ".join(body.unanswered)}. Answer with --field "HEADING=TEXT", or edit it.'
            )
        if boxes := body.text.count("[ ] "):
            found.append(f"{boxes} {'boxes are' if boxes > 1 else 'box is'} unticked. Only you can tick one.")
        return found

    def ask(self, prompter: Prompter, *, only_lacking: bool) -> None:
        """Ask a form's open questions. A Markdown template has none."""
        if not self.template or self.template.kind != "form":
            return
        for field in self.form.fields_to_ask(only_lacking=only_lacking):
            # What came from the commits is an answer to keep, not a form's boilerplate to replace.
            original = next(each for each in self.template.fields if each.key == field.key)
            self.form.given.setdefault(field.key, field.untouched)
            prompter.ask(self.form, replace(field, prefilled=original.prefilled))
            self.is_worth_saving = True

    def edit(self, prompter: Prompter) -> None:
        """Let the user change the title, one of a form's answers, or a Markdown body."""
        fields = self.form.template.fields if self.form.template.kind == "form" else ()
        choice = prompter.select("Change what?", ["Title", *([each.name for each in fields] or ["Body"])])
        if choice == 0:
            self.title = prompter.line("Title:", self.title, bool)
        elif fields:
            prompter.ask(self.form, replace(fields[choice - 1], prefilled=""))
        else:
            self._whole_body = prompter.edit(self.body.text)
        self.is_worth_saving = True
