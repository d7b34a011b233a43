"""Drafts the question for the reporter of a bug that could not be reproduced."""

from viber_gh.formats.plans.generated import GeneratedPlan
from viber_gh.jobs.plan.scratch import Scratch
from viber_gh.templating.render import render_comment
from viber_gh.text import escape

NAME = "question.md"
_AS_DRAFTED = f".generated/{NAME}"
_TEST_LIMIT = 5_000


def draft(scratch: Scratch, commit: str, test: str = "", *, is_tried: bool = False) -> str:
    """Write the draft, and return its path. `is_tried` says that a test was run, and passed.

    A draft that someone has edited is kept, and so is one that can tell of a test if this one cannot.
    """
    folder = _folder(scratch)
    current = folder.read(NAME)
    if current is None or (is_tried and current == folder.read(_AS_DRAFTED)):
        code = escape.code_block(test) if 0 < len(test) <= _TEST_LIMIT else ""
        text = render_comment("question.md", scratch.root, commit=commit[:7], is_tried=is_tried, test=code)
        folder.write(_AS_DRAFTED, f"{text}\n")
        folder.write(NAME, f"{text}\n")
    return scratch.path(NAME)


def discard(scratch: Scratch) -> None:
    """Delete the draft, unless someone has edited it."""
    folder = _folder(scratch)
    if folder.read(NAME) == folder.read(_AS_DRAFTED):
        folder.path(NAME).unlink(missing_ok=True)


def _folder(scratch: Scratch) -> GeneratedPlan:
    return GeneratedPlan(scratch.root, scratch.root / scratch.folder)
