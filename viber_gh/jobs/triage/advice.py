"""Asks a model for its opinion. A claim is dropped unless what it cites is found at the commit."""

import re
from dataclasses import replace
from typing import Literal

from pydantic import BaseModel, Field

from viber_gh.config.schema import ModelConfig
from viber_gh.git.snapshot import CommitTree
from viber_gh.jobs.triage import words
from viber_gh.jobs.triage.clues import visible
from viber_gh.jobs.triage.report import Advice, Claim, Report
from viber_gh.llm.ask import ask
from viber_gh.templating.render import render
from viber_gh.text import escape
from viber_gh.text.paths import Paths

_ISSUE_CHARACTERS = 6000
_EXCERPT_LINES = 30
_EXCERPT_WIDTH = 160
_OFFERED_FILES = 5
_CITED_PATH = re.compile(r"(?<![\w./-])((?:[\w.-]+/)*[\w-]{2,}\.[a-z]{1,5})(?![\w(])(?::(\d{1,7}))?")
_CITED_LINE = re.compile(r"\blines? (\d{1,7})", re.IGNORECASE)
_CITED_NAME = re.compile(r"`([^`]+)`|(?<!\w)(\w+)\(")


class _Claim(BaseModel):
    text: str = Field(max_length=400)
    path: str | None
    line: int | None
    symbol: str | None


class _Opinion(BaseModel):
    files: list[str] = Field(max_length=_OFFERED_FILES, description="The offered paths, most likely first.")
    feasibility: Literal["feasible", "feasible with conditions", "not feasible", "cannot tell"]
    approach: list[_Claim] = Field(max_length=3)
    risks: list[_Claim] = Field(max_length=3)


def with_advice(report: Report, body: str, tree: CommitTree, config: ModelConfig, timeout: float) -> Report:
    offered = report.ranking[:_OFFERED_FILES]
    texts = tree.texts([file.path for file in offered])
    excerpts = {}
    for file in offered:
        first = max((file.line or 1) - 5, 1)
        lines = texts.get(file.path, "").split("\n")[first - 1 :][:_EXCERPT_LINES]
        excerpts[file.path] = "\n".join(
            f"{number} {line[:_EXCERPT_WIDTH]}" for number, line in enumerate(lines, first)
        )
    prompt = render(
        "triage/prompt.md",
        title=report.title,
        body=escape.printable(visible(body))[:_ISSUE_CHARACTERS],
        excerpts=excerpts,
    )
    opinion = ask(config, render("triage/instructions.md"), prompt, _Opinion, timeout=timeout)

    checker = _Checker(tree, texts)
    approach, risks = (
        tuple(
            Claim(escape.one_line(each.text), each.path or None, each.line or None, each.symbol or None)
            for each in claims
            if checker.holds(each)
        )
        for claims in (opinion.approach, opinion.risks)
    )
    order = tuple(dict.fromkeys(path for path in opinion.files if path in texts))
    dropped = len(opinion.approach) + len(opinion.risks) - len(approach) - len(risks)
    dropped += sum(path not in texts for path in opinion.files)
    place = {path: number for number, path in enumerate(order)}
    return replace(
        report,
        advice=Advice(config.model, opinion.feasibility, approach, risks, order, dropped),
        ranking=tuple(sorted(report.ranking, key=lambda file: place.get(file.path, len(order)))),
        # The model may reorder the list, but only evidence puts a file on it.
        shown=tuple(sorted(report.shown, key=lambda file: place.get(file.path, len(order)))),
    )


class _Checker:
    """Looks up the files, lines and names that a claim cites."""

    def __init__(self, tree: CommitTree, offered: dict[str, str]) -> None:
        self._tree = tree
        self._offered = list(offered)
        self._texts = dict(offered)
        self._paths = Paths(tree.files)

    def holds(self, claim: _Claim) -> bool:
        if claim.path and self._text(claim.path) is None:
            return False
        lines = [*filter(None, [claim.line]), *map(int, _CITED_LINE.findall(claim.text))]
        if not all(claim.path and self._has_line(claim.path, line) for line in lines):
            return False
        if claim.symbol and not self._has_names(claim.symbol, [claim.path] if claim.path else self._offered):
            return False
        # Models also cite in their prose.
        files = [*self._offered, *filter(None, [claim.path])]
        for spelled, line in _CITED_PATH.findall(claim.text):
            found, depth = self._paths.ending_like(spelled)
            if depth == spelled.count("/") + 1:
                files += found[:5]
                if line and not any(self._has_line(path, int(line)) for path in found[:5]):
                    return False
            elif not any(spelled in (self._text(path) or "") for path in files):
                return False
        prose = _CITED_PATH.sub(" ", claim.text)
        cited = [
            *map("".join, _CITED_NAME.findall(prose)),
            *(name for name in words.names_in(prose) if words.looks_like_code(name)),
        ]
        return bool(claim.text.strip()) and self._has_names(" ".join(cited), files)

    def _text(self, path: str) -> str | None:
        if path not in self._texts:
            self._texts |= self._tree.texts([path])
        return self._texts.get(path)

    def _has_line(self, path: str, line: int) -> bool:
        return 1 <= line <= (self._text(path) or "").removesuffix("\n").count("\n") + 1

    def _has_names(self, cited: str, paths: list[str]) -> bool:
        known = {name for path in paths for name in words.names((self._text(path) or "").encode())}
        return known.issuperset(name for name in words.names_in(cited) if not name.isdecimal())
