"""Asks in a terminal: for a choice, a line, or a form's answers."""

import os
import shutil
from collections.abc import Callable, Sequence

import click
import questionary

from viber_gh.cli import terminal
from viber_gh.formats.forms.answers import FormAnswers
from viber_gh.formats.forms.choices import as_shown
from viber_gh.formats.forms.model import Answer, Field, trimmed
from viber_gh.text import escape, markdown

_OPEN_EDITOR = "e"
_NO_CHOICE = "(none)"


def _fitted(text: str) -> str:
    return terminal.cut(escape.one_line(text), shutil.get_terminal_size().columns - 6)


def _option(text: str) -> str:
    return _fitted(as_shown(text))


def say(text: str) -> None:
    terminal.say(text)


def select(question: str, options: Sequence[str], default: int = 0) -> int:
    """Ask for one of the options, and return its index."""
    choices = [questionary.Choice(_option(text), value=index) for index, text in enumerate(options)]
    chosen: int = questionary.select(
        escape.one_line(question), choices, default=choices[default]
    ).unsafe_ask()
    return chosen


def search(question: str, options: Sequence[str]) -> int:
    """Ask for one of many options, which typing narrows down. Return its index."""
    choices = [questionary.Choice(_fitted(text), value=index) for index, text in enumerate(options)]
    chosen: int = questionary.select(
        question, choices, use_search_filter=True, use_jk_keys=False, instruction="(type to search)"
    ).unsafe_ask()
    return chosen


def choose(question: str, options: Sequence[tuple[str, bool]]) -> list[int]:
    """Ask for any of the options, of which some start ticked. Return the indexes that end ticked."""
    choices = [
        questionary.Choice(_fitted(text), value=index, checked=ticked)
        for index, (text, ticked) in enumerate(options)
    ]
    instruction = "(space ticks, a ticks all, enter goes on)"
    chosen: list[int] = questionary.checkbox(
        question, choices, instruction=instruction, erase_when_done=True
    ).unsafe_ask()
    return chosen


def line(question: str, default: str, is_enough: Callable[[str], object]) -> str:
    """Ask for one line, until `is_enough` accepts it."""

    def check(text: str) -> bool | str:
        if "\n" in text.strip():
            return "This takes one line."
        return bool(is_enough(text.strip())) or "This needs an answer."

    prompt = questionary.text(escape.one_line(question), default=escape.printable(default), validate=check)
    return str(prompt.unsafe_ask()).strip()


def edit(text: str) -> str:
    """Open a text in the user's editor. If that fails, warn and return the text as it was."""
    try:
        edited = click.edit(
            text, editor=os.environ.get("GH_EDITOR") or None, extension=".md", require_save=False
        )
    except click.ClickException as failure:
        terminal.warn(f"{failure.message}. Set EDITOR to an editor that waits, such as `code --wait`.")
        return text
    return trimmed(markdown.normalise(edited or ""))


def approve(question: str) -> bool | None:
    """Ask for a yes or a no. Return None if the user wants to change something first."""
    while True:
        reply = click.prompt(
            f"{escape.one_line(question)} [y/N, or e to edit]", "n", show_default=False, err=True
        )
        if (word := reply.strip().lower()) in ("y", "yes", "n", "no", _OPEN_EDITOR):
            return None if word == _OPEN_EDITOR else word.startswith("y")


def ask(form: FormAnswers, field: Field) -> None:
    """Ask for a field's answer, and store it in the form."""
    terminal.say()
    if field.introduction:
        terminal.say(f"{field.introduction}\n")
    terminal.say(field.name + ("" if field.required else " (optional)"), "bold")
    if field.description:
        terminal.say(field.description)
    if field.placeholder:
        terminal.say(f"For example: {field.placeholder}")
    answer = form.answer_to(field)
    if field.takes_list:
        answer = _several(field, answer)
    elif field.options:
        options = field.options if field.required else ("", *field.options)
        default = options.index(str(answer)) if answer in options else 0
        answer = options[select("Choose one", [each or _NO_CHOICE for each in options], default)]
    elif field.type == "textarea":
        answer = _long_text(field, str(answer))
    else:
        question = (
            "Link to the file, since the API takes no uploads:" if field.type == "upload" else "Answer:"
        )
        answer = line(question, str(answer), field.is_satisfied_by)
    form.given[field.key] = answer


def _several(field: Field, earlier: Answer) -> list[str]:
    marked = [
        f"(required) {as_shown(each)}" if each in field.required_options else as_shown(each)
        for each in field.options
    ]
    # Nobody should vouch for a sentence that the list has cut short.
    for text in marked:
        if _option(text) != escape.one_line(text):
            terminal.say(f"- {text}")

    chosen: list[str] = list(earlier)
    while True:
        choices = [
            questionary.Choice(_option(text), value=option, checked=option in chosen)
            for option, text in zip(field.options, marked, strict=True)
        ]
        chosen = questionary.checkbox(
            "Tick", choices, instruction="(space ticks, enter goes on)"
        ).unsafe_ask()
        if field.is_satisfied_by(chosen):
            return list(chosen)
        demand = "Tick the required boxes if they are true, or stop with Ctrl-C."
        terminal.warn(demand if field.required_options else "Choose at least one.")


def _long_text(field: Field, text: str) -> str:
    while True:
        must_edit = (field.required and not text) or field.is_boilerplate(text)
        otherwise = "Enter keeps the text" if text else "Enter skips"
        ways = "Enter opens the editor" if must_edit else f"{_OPEN_EDITOR} opens the editor; {otherwise}"
        typed = trimmed(markdown.normalise(questionary.text(f"Type a line ({ways}):").unsafe_ask()))
        if typed.strip() == _OPEN_EDITOR or (must_edit and not typed):
            typed = text = edit(text)
        if field.is_satisfied_by(typed or text):
            return typed or text
        terminal.warn("This needs an answer.")
