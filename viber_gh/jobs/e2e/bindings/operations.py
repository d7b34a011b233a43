"""The operations that a sentence can be bound to, and the lines in which a resolver gives them."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal

from viber_gh.jobs.e2e.program import Chain
from viber_gh.system import encoding

MOST_OPERATIONS = 100
_LONGEST_LINE = 20_000
_TOKEN = re.compile(r""""(?P<quoted>(?>[^"\\]|\\.)*+)"(?!\S)|'(?P<single>[^']*+)'(?!\S)|(?P<bare>\S+)""")
_REF = re.compile(r"[eg]\d{1,6}")
_ESCAPES = {"n": "\n", "t": "\t", '"': '"', "\\": "\\"}
_WHOLE_NUMBERS = ("count", "switch_tab", "reuse", "earlier", "restart")
_NUMBERS = ("wait", "increased", "decreased")


class Refusal(Exception):
    """An answer that is not accepted, and why. The resolver may answer again."""


@dataclass(frozen=True)
class Verb:
    """One kind of operation, as verbs.toml describes it."""

    name: str
    kind: Literal["action", "check", "word"]
    takes: str
    help: str = ""
    reads: bool = False
    denies: bool = False

    @property
    def usage(self) -> str:
        return f"{self.name} {self.takes}".strip()

    @property
    def targets(self) -> range:
        """How many elements it may have."""
        words = self.takes.split()
        return range(words.count("REF"), words.count("REF") + words.count("[REF]") + 1)

    @property
    def values(self) -> range:
        words = [word for word in self.takes.split() if "REF" not in word]
        most = MOST_OPERATIONS if self.takes.endswith("…") else len(words)
        return range(sum(not word.startswith("[") for word in words), most + 1)

    def check(self, targets: int, values: tuple[str, ...]) -> None:
        """Refuse arguments that do not fit."""
        is_right = targets in self.targets and len(values) in self.values
        if self.name in (*_WHOLE_NUMBERS, *_NUMBERS):
            number = r"\d{1,6}" if self.name in _WHOLE_NUMBERS else r"\d{1,12}(?:\.\d{1,6})?"
            is_right = is_right and all(re.fullmatch(number, each, re.ASCII) for each in values)
        elif "|" in self.takes:
            is_right = is_right and values[-1] in self.takes.split()[-1].split("|")
        elif self.name not in ("fill", "value", "accept"):
            is_right = is_right and all(each.strip() for each in values)
        if not is_right:
            raise Refusal(f"Write it as: {self.usage}")


@cache
def verbs() -> dict[str, Verb]:
    table = tomllib.loads(encoding.packaged(Path(__file__).with_name("verbs.toml")))
    kinds: tuple[Literal["action", "check", "word"], ...] = ("action", "check", "word")
    return {name: Verb(name, kind, **facts) for kind in kinds for name, facts in table[kind].items()}


def verb_named(name: str) -> Verb:
    if not (verb := verbs().get(name.lower().replace("-", "_"))):
        raise Refusal(f"`{name[:40]}` is no operation. They are: {', '.join(verbs())}.")
    return verb


@dataclass(frozen=True)
class Request:
    """An operation as a resolver gives it, with references to the elements that it was shown."""

    verb: Verb
    refs: tuple[str, ...]
    values: tuple[str, ...]


@dataclass(frozen=True)
class Operation:
    """An operation as it is saved and run, with a locator for each element."""

    verb: Verb
    targets: tuple[Chain, ...] = ()
    values: tuple[str, ...] = ()

    @property
    def is_check(self) -> bool:
        return self.verb.kind == "check"


def read_request(line: str) -> Request:
    """Read a line such as `fill e3 "Milk"`. A last value needs no quotes."""
    if len(line) > _LONGEST_LINE or not (tokens := list(_TOKEN.finditer(line))):
        raise Refusal(f"An operation is one line, of at most {_LONGEST_LINE:,} characters.")
    verb, rest = verb_named(tokens[0][0]), tokens[1:]
    refs: list[str] = []
    while rest and len(refs) < verb.targets[-1] and _REF.fullmatch(rest[0][0]):
        refs.append(rest.pop(0)[0])
    values = [_value_of(each) for each in rest]
    if 0 < (most := verb.values[-1]) < len(values) and rest[most - 1]["bare"]:
        values[most - 1 :] = [line[rest[most - 1].start() :].strip()]
    verb.check(len(refs), tuple(values))
    return Request(verb, tuple(refs), tuple(values))


def _value_of(token: re.Match[str]) -> str:
    if token["quoted"] is None:
        return token["bare"] or token["single"]
    return re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[0]), token["quoted"])
