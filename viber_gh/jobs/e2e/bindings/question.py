"""What a resolver is asked about a sentence that has no binding, and what it answers."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from typing import Protocol

from viber_gh.jobs.e2e.bindings.operations import verbs
from viber_gh.templating.render import render_uncached

_LONG_RUN = 6
_REF = re.compile(r"(?m)(?:^ *|: | \| )(e\d+) ")


@dataclass(frozen=True, kw_only=True)
class Question:
    """A sentence, and the page on which its scenario is held."""

    scenario: str
    source: str
    line: int
    story: list[str]
    """All of the scenario's sentences, numbered from 1."""
    number: int
    sentence: str
    kind: str
    data: str = ""
    url: str
    page: list[str]
    gone: list[str] = field(default_factory=list)
    done: list[str] = field(default_factory=list)
    """The actions that this sentence has had so far."""
    offers: list[str] = field(default_factory=list)
    """What the same words are bound to elsewhere."""
    moments: list[str] = field(default_factory=list)
    """The earlier actions after which this result may be checked instead."""
    hint: str = ""
    """Why the rules, or the saved binding, did not do."""
    is_ambiguous: bool = False
    """The words fit several things, and only the scenario's author or their agent may choose."""
    refusal: str = ""
    """Why the last answer was not accepted."""
    remarks: list[str] = field(default_factory=list)
    """What the last answer asked to see, or what was noticed about it."""


@dataclass(frozen=True)
class Answer:
    """Operations, one to a line."""

    lines: Sequence[str]
    by: str


class Resolver(Protocol):
    """A model, an agent or a person. Nothing that one answers is believed."""

    def answer(self, question: Question) -> Answer | None:
        """Answer, or return None to leave the sentence to the next resolver."""


def instructions() -> str:
    """Explain the task and the operations."""
    return render_uncached("qa/instructions.md", verbs=verbs().values()).strip()


def worded(question: Question, last: Question | None = None) -> str:
    """Put a question into words, without what the same resolver has just been shown in `last`."""
    is_same_story = last is not None and (last.source, last.story) == (question.source, question.story)
    return render_uncached(
        "qa/question.md",
        question=question,
        shows_story=not is_same_story,
        page=_news(last.page if last else [], question.page),
    ).strip()


def _news(before: list[str], page: list[str]) -> list[str]:
    """Shorten each long run of lines that the last page had too, with the same references."""
    lines = []
    for kind, _, _, start, end in SequenceMatcher(None, before, page, autojunk=False).get_opcodes():
        if kind == "equal" and end - start >= _LONG_RUN:
            refs = _REF.findall("\n".join(page[start:end])) or ["all"]
            lines.append(f"… {refs[0]} to {refs[-1]} as before")
        else:
            lines += page[start:end]
    return lines
