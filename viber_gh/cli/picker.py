"""Lets a person bind a sentence in a terminal, by picking an operation and an element of the page."""

import json
import re

from viber_gh.cli import prompts, terminal
from viber_gh.jobs.e2e.bindings.operations import Verb, verbs
from viber_gh.jobs.e2e.bindings.question import Answer, Question
from viber_gh.text import escape

_ELEMENT = re.compile(r'(?:^|: | \| ) *([eg]\d+) ((?:"(?:[^"\\]|\\.)*"|(?!: e\d| \| e\d).)*)')
_SEND, _WHOLE_PAGE = "That is all for this sentence", "(the whole page)"
_KINDS = {"action": "Do", "expectation": "Expect", "given": "Given"}


class Picker:
    """Asks for operations until the person says that the sentence is complete."""

    def answer(self, question: Question) -> Answer | None:
        _show(question)
        lines: list[str] = []
        while True:
            offered = _verbs_for(question, has_begun=bool(lines))
            labels = [f"{each.name}  {each.help}".strip() for each in offered]
            options = [_SEND, *labels] if lines else labels
            picked = prompts.search("What does it take?" if not lines else "And then?", options) - bool(lines)
            if picked < 0:
                return Answer(lines, "person")
            lines.append(_line(offered[picked], question))
            if offered[picked].kind == "word":
                return Answer(lines, "person")


def _show(question: Question) -> None:
    terminal.say()
    terminal.say(escape.one_line(f"{question.scenario}, on {question.url}"), "bright_black")
    for remark in filter(None, [*question.remarks, question.hint]):
        terminal.say(remark)
    if question.refusal:
        terminal.say(f"Not accepted: {question.refusal}", "yellow")
    if question.done:
        terminal.say(f"Already done: {'; '.join(question.done)}")
    terminal.say(escape.one_line(f"{_KINDS[question.kind]}: {question.sentence} {question.data}"), "bold")


def _verbs_for(question: Question, *, has_begun: bool) -> list[Verb]:
    is_result = question.kind == "expectation"
    if has_begun:
        words = {"more": not is_result, "except": is_result}
    else:
        words = dict.fromkeys(("failed", "manual", "skip", "restart", "find"), True)
        words |= {"nothing": not is_result, "reuse": bool(question.offers), "earlier": bool(question.moments)}
    kinds = ("check",) if is_result else ("action", "check")
    return [each for each in verbs().values() if each.kind in kinds or words.get(each.name)]


def _line(verb: Verb, question: Question) -> str:
    """Ask for an operation's arguments, and write it as an agent would."""
    if verb.name in ("reuse", "earlier"):
        listed = question.offers if verb.name == "reuse" else question.moments
        return f"{verb.name} {prompts.search('Which?', listed) + 1}"
    elements = [
        each
        for line in (*question.remarks, *question.page, *question.gone)
        for each in _ELEMENT.findall(line)
    ]
    words = [verb.name]
    for argument in verb.takes.split():
        is_optional, name = argument.startswith("["), argument.strip("[]…").capitalize()
        if name == "Ref":
            options = [*elements, ("", _WHOLE_PAGE)] if is_optional or not elements else elements
            words.append(options[prompts.search("Which element?", [label for _, label in options])][0])
        elif argument.endswith("…"):
            while value := prompts.line(f"{name} (none to end):", "", lambda _: True):
                words.append(json.dumps(value, ensure_ascii=False))
        elif (value := prompts.line(f"{name}:", "", lambda _: True)) or not is_optional:
            words.append(json.dumps(value, ensure_ascii=False))
    return " ".join(filter(None, words))
