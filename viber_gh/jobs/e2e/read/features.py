"""Reads Gherkin, with Cucumber's own parser and compiler."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from viber_gh.errors import BadInput
from viber_gh.jobs.e2e.scenario import Kind, Scenario, ScenarioStep, Suite
from viber_gh.system import extras
from viber_gh.text.slugs import slug

_KINDS: dict[str, Kind] = {"Action": "action", "Outcome": "expectation"}
_CRITERION = re.compile(r"@(?:covers[:=-])?((?:AC|R|#)-?\d+)", re.IGNORECASE)


def read(source: str, text: str) -> Suite:
    extras.require_module("gherkin", "e2e")
    from gherkin.errors import CompositeParserException, ParserError
    from gherkin.parser import Parser
    from gherkin.pickles.compiler import Compiler
    from gherkin.token_matcher_markdown import GherkinInMarkdownTokenMatcher

    matcher = GherkinInMarkdownTokenMatcher() if source.lower().endswith(".md") else None
    try:
        document: Any = Parser().parse(text, matcher)
    except ParserError as error:
        first = error.errors[0] if isinstance(error, CompositeParserException) else error
        line, problem = re.sub(r"^\((\d+):\d+\):", r"\1", str(first)).split(" ", 1)
        problem = re.sub(r"expected: .*?, got", "Gherkin has no place for", problem)
        raise BadInput(
            f"{source}:{line}: {problem}", "Start each step with Given, When, Then or And."
        ) from error
    lines = dict(_lines(document))
    pickles: list[Any] = Compiler().compile(document | {"uri": source})
    rows: Counter[str] = Counter()
    suite = Suite(source)
    for pickle in pickles:
        outline, *example = pickle["astNodeIds"]
        rows[outline] += 1
        tags = [tag["name"] for tag in pickle["tags"]]
        suite.scenarios.append(
            Scenario(
                id=f"{slug(pickle['name']) or 'example'}-{rows[outline]}" if example else "",
                title=pickle["name"],
                source=source,
                line=lines[pickle["astNodeIds"][-1]],
                steps=tuple(_step(each, lines[each["astNodeIds"][0]]) for each in pickle["steps"]),
                covers=", ".join(match[1] for tag in tags if (match := _CRITERION.fullmatch(tag))),
                manual="It is tagged @manual." if "@manual" in map(str.lower, tags) else "",
            )
        )
    return suite


def _lines(node: object) -> Iterator[tuple[str, int]]:
    """Yield the id and the line of each node in a document."""
    if isinstance(node, dict):
        if "id" in node:
            yield node["id"], node["location"]["line"]
        yield from _lines(list(node.values()))
    elif isinstance(node, list):
        for child in node:
            yield from _lines(child)


def _step(step: Any, line: int) -> ScenarioStep:
    argument = step.get("argument", {})
    rows = argument.get("dataTable", {}).get("rows", ())
    table = tuple(tuple(cell["value"] for cell in row["cells"]) for row in rows)
    kind = _KINDS.get(step.get("type"), "given")
    return ScenarioStep(step["text"], kind, line, table, argument.get("docString", {}).get("content"))
