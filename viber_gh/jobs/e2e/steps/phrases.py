"""Loads the project's own phrases, which are tried before every built-in rule."""

import keyword
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from viber_gh.errors import BadInput
from viber_gh.jobs.e2e.steps.words import LITERAL, Words
from viber_gh.system import files
from viber_gh.text import yamltree
from viber_gh.text.yamltree import Items, Node, Scalar, Table

_SIZE_LIMIT = 250_000
_PARAMETER = re.compile(r"""["'“]?\{([a-z_][a-z\d_]*)\}["'”]?""", re.ASCII)
_BARE_PARAMETER = re.compile(r"\{([a-z_][a-z\d_]*)\}", re.ASCII)
_FUNCTION = re.compile(r"([a-z_]\w*(?:\.[a-z_]\w*)*)[.:]([a-z_]\w*)", re.ASCII | re.IGNORECASE)
_MOST_PARAMETERS = 5


@dataclass(frozen=True)
class Phrase:
    """A wording with `{parameters}`, which stands for some steps or for a Python function."""

    wording: str
    steps: tuple[str, ...] = ()
    function: tuple[str, str] | None = None

    def arguments(self, clause: str, words: Words) -> dict[str, str] | None:
        """Return the parameters' values if the clause fits. None of them can end inside quotes."""
        parts = _PARAMETER.split(re.sub(r"(?i)^i ", "", self.wording))
        pattern = ""
        for number, part in enumerate(parts):
            if number % 2:
                pattern += f"(?P<{part}>{LITERAL}|[^\U000f0000-\U000ffffd]+?)"
            else:
                pattern += re.escape(
                    re.sub(r"\s+", " ", part).rstrip("." if number == len(parts) - 1 else "")
                )
        if match := re.fullmatch(pattern, clause, re.IGNORECASE):
            return {name: words.text(value) for name, value in match.groupdict().items()}
        if len(parts) == 1 and words.shown(clause).lower() == words.shown(words.read(parts[0])).lower():
            return {}
        return None

    def expansion(self, arguments: dict[str, str], words: Words) -> Iterator[str]:
        """Yield the masked steps. Each is read before the arguments go in, so those stay text."""

        def filled(text: str) -> str:
            return _BARE_PARAMETER.sub(lambda name: arguments.get(name[1], name[0]), text)

        def bare(text: str) -> str:
            """Mask a value, unless it is a number, which `{count} times` needs as a word."""
            return text if text.isdecimal() else words.mask(text)

        for step in self.steps:
            masked = re.sub(LITERAL, lambda each: words.mask(filled(words.text(each[0]))), words.read(step))
            yield re.sub(r"\S*\{[a-z_][a-z\d_]*\}[^\s,]*", lambda each: bare(filled(each[0])), masked)

    def may_be_in(self, text: str) -> bool:
        return all(
            part.strip(" .").lower() in " ".join(text.lower().split())
            for part in _PARAMETER.split(re.sub(r"(?i)^i ", "", self.wording))[::2]
        )


def load(path: Path, name: str) -> list[Phrase]:
    text = files.read_text(path, limit=_SIZE_LIMIT)
    if (document := yamltree.load((text or "").replace("\xa0", " "), name)) is None:
        return []
    if not isinstance(document, Table):
        raise BadInput(f"{name}:1: it must map each phrase to its steps.", "See docs/e2e-steps.md.")
    return [_phrase(key, node, name) for key, node in document.pairs]


def _phrase(key: Scalar, node: Node, name: str) -> Phrase:
    where, parameters = f"{name}:{key.line}", _PARAMETER.findall(key.text)
    if (
        len(set(parameters)) != len(parameters)
        or len(parameters) > _MOST_PARAMETERS
        or "page" in parameters
        or any(map(keyword.iskeyword, parameters))
    ):
        raise BadInput(
            f"{where}: a phrase takes up to {_MOST_PARAMETERS} parameters, each with a name of its own.",
            "`page` and Python's keywords are taken.",
        )
    if isinstance(node, Table):
        if not (function := _FUNCTION.fullmatch(node.text("python"))):
            raise BadInput(
                f"{where}: this is neither a list of steps nor a function.",
                "Write `python: MODULE.FUNCTION`.",
            )
        return Phrase(key.text, function=(function[1], function[2]))
    items = node.nodes if isinstance(node, Items) else [node]
    if not items or not all(isinstance(each, Scalar) and not each.is_null for each in items):
        raise BadInput(
            f"{where}: each step must be text.",
            "Put quotes around one that holds `: ` or starts with a symbol.",
        )
    steps = tuple(
        line for each in items if isinstance(each, Scalar) for line in each.text.split("\n") if line.strip()
    )
    if unknown := set(_BARE_PARAMETER.findall(" ".join(steps))) - {*parameters, "base_url"}:
        raise BadInput(
            f"{where}: `{{{min(unknown)}}}` is no parameter of this phrase.", "Add it to the phrase."
        )
    return Phrase(key.text, steps)


def used_by(phrases: list[Phrase], steps: Iterable[str]) -> list[Phrase]:
    """List the phrases that the steps may lead to, so that changing one makes just their tests stale."""
    used: list[Phrase] = []
    waiting = list(steps)
    while waiting:
        text = waiting.pop()
        for phrase in (each for each in phrases if each not in used and each.may_be_in(text)):
            used.append(phrase)
            waiting += phrase.steps
    return sorted(used, key=lambda each: each.wording)
