"""Reads back from a test's file what it really does for each sentence, edits included."""

import re
from dataclasses import dataclass, field

from viber_gh.jobs.e2e.bindings.binding import Bindings, keys_of
from viber_gh.jobs.e2e.code.literals import comment
from viber_gh.jobs.e2e.code.writer import GOING_ON
from viber_gh.jobs.e2e.scenario import Scenario

_COMMENT = re.compile(r"\s+(?:#|//) (.*)")
# These keep the test in step with the app, and stand for no word of the scenario.
_PACING = re.compile(
    r"(?:await )?(?:app\.(?:settle|forget|record)|page\.wait_?[fF]or_?(?:[fF]unction|[lL]oad)"
    r"|operations\.hear)"
)


@dataclass(frozen=True)
class Sentence:
    """A sentence beside the code that stands for it. Its fields are the keys of the JSON output."""

    text: str
    kind: str
    code: list[str] = field(default_factory=list)
    bound_by: str | None = None
    """None if a phrase or the grammar read it."""
    note: str | None = None


def sentences_of(scenario: Scenario, test: str, bindings: Bindings) -> list[Sentence]:
    blocks = _blocks(test)
    sentences = []
    for step, key in zip(scenario.steps, keys_of(scenario), strict=True):
        own = blocks.get(" ".join(comment(step.text)), [])
        code = own.pop(0) if own else []
        notes = []
        if binding := bindings.get(key):
            verdicts = {
                "nothing": "Nothing is done",
                "failed": "The app and the scenario disagree",
                "manual": "Not checked, and left to a person",
            }
            notes += [f"{verdicts[binding.verdict]}: {binding.reason}"] if binding.verdict else []
            notes += [f"Checked earlier, during “{binding.moment.step.text}”."] if binding.moment else []
            notes += [f"Not checked: {binding.not_checked}"] if binding.not_checked else []
            notes += ["It held before the action too."] if binding.held_before else []
        sentences.append(
            Sentence(
                step.text, step.kind, code, binding.by or None if binding else None, " ".join(notes) or None
            )
        )
    return sentences


def _blocks(test: str) -> dict[str, list[list[str]]]:
    """List the lines of code below each comment of the test's body, by the comment's words."""
    blocks: dict[str, list[list[str]]] = {}
    words: list[str] = []
    code: list[str] = []
    for line in test.split("\n"):
        if said := _COMMENT.fullmatch(line):
            words.append(said[1])
            continue
        if words:
            text, words = " ".join(words), []
            earlier = blocks.setdefault(text.removeprefix(GOING_ON), [])
            if not (text.startswith(GOING_ON) and earlier):
                earlier.append([])
            code = earlier[-1]
        if line.startswith(" ") and not _PACING.match(line.strip()):
            code.append(line.strip())
    return blocks
