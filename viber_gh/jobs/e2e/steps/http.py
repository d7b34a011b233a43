"""Actions that send an API request, and assertions on its response."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from viber_gh.jobs.e2e.program import PAGE, RESPONSE, Chain, Check, Compare, Secret
from viber_gh.jobs.e2e.steps.navigation import address
from viber_gh.jobs.e2e.steps.rules import Rules
from viber_gh.jobs.e2e.steps.scenario_state import ScenarioState
from viber_gh.jobs.e2e.steps.words import LITERAL, NUMBER, matches, number_of, without_article
from viber_gh.jobs.e2e.unresolved import Ambiguous, Unresolved

actions = Rules[None]()
checks = Rules[list[Check]]()
_METHOD = r"(?P<method>get|post|put|patch|delete|head)"
_RESPONSE = (
    r"(?:the )?(?:(?:http|json) )?(?:response|reply|answer|body|json|api|it)(?:'s)?(?: (?:body|json))?"
)
_IS = r"(?:(?:should|must) )?(?:is|be|are|equals?|=|==)(?P<not> not)?"
_KEY = rf"(?P<key>{LITERAL}|[\w$.\[\]-]+)"
_REASONS = (
    r"ok|created|accepted|no content|bad request|unauthori[sz]ed|forbidden|not found|conflict"
    r"|unprocessable \w+"
)


@actions(
    rf"(?:(?:send|make|do|call|issue) (?:an? )?)?{_METHOD}(?: request)?(?: (?:to|for|on))? (?P<url>{LITERAL})"
    r"(?: with (?:the )?(?:following )?(?:json )?(?:body|json|payload)"
    rf"(?: (?P<body>{LITERAL}))?)?(?: with (?P<auth>.+))?"
)
def _request(state: ScenarioState, match: re.Match[str]) -> None:
    if (url := address(state, state.words.text(match["url"]))) is None:
        raise Unresolved
    options: dict[str, object] = {}
    if (body := state.words.text(match["body"]) if match["body"] else state.block()) is not None:
        try:
            options["data"] = json.loads(body, parse_constant=lambda name: json.loads(f"[{name}"))
        except (ValueError, RecursionError) as error:
            raise Ambiguous(f"The request's body is not JSON: {error}.") from error
    if match["auth"]:
        auth = state.words.text(match["auth"])
        if not (variable := re.search(r"\$?\{?\b([A-Z][A-Z0-9]*_[A-Z0-9_]+|(?<=\$)[A-Z]+)\b", auth)):
            raise Ambiguous("Name the token's environment variable, as in `Bearer $API_TOKEN`.")
        header = re.search(r"\b(?i:x-[\w-]+)", auth)
        if header:
            options["headers"] = {header[0]: Secret(variable[1])}
        else:
            options["headers"] = {"Authorization": Secret(variable[1], "Bearer ")}
    state.do(PAGE.then("request").then(match["method"].lower(), url, **options))


@checks(
    rf"(?:{_RESPONSE} )?(?:(?:has|have|with|returns?|answers?|responds? with|get|receive) )?"
    r"(?:an? |the )?(?:http )?(?:status(?: code)? )?"
    rf"(?:{_IS} |of )?(?P<status>[1-5]\d\d)(?: (?:{_REASONS}))?(?: response| status)?"
)
def _status(state: ScenarioState, match: re.Match[str]) -> list[Check]:
    return [Compare(RESPONSE.then("status"), "equals", int(match["status"]), bool(match["not"]))]


@checks(
    r"(?:the )?(?:response )?(?:header (?P<key>\S+)|(?P<name>\S+) header)"
    rf" (?:{_IS}|(?P<contains>(?:should )?contains?)) (?P<value>\S+)"
)
def _header(state: ScenarioState, match: re.Match[str]) -> list[Check]:
    header = RESPONSE.then("headers").then("[]", state.words.text(match["key"] or match["name"]).lower())
    relation: Any = "contains" if match["contains"] else "equals"
    return [Compare(header, relation, state.words.text(match["value"]), bool(match["not"]))]


def _document(state: ScenarioState) -> Any:
    with suppress(Exception):
        return state.browser.response.json()
    return None


def _paths(value: object, path: tuple[str | int, ...] = ()) -> Iterator[tuple[str | int, ...]]:
    """Yield the path of each value in a JSON document, within limits."""
    if len(path) > 8 or not isinstance(value, dict | list):
        return
    for key, child in value.items() if isinstance(value, dict) else enumerate(value[:50]):
        yield (*path, key)
        yield from _paths(child, (*path, key))


def _at(state: ScenarioState, key: str) -> tuple[Chain, Any]:
    """Find a value in the JSON response by its path, or by its name if that occurs only once."""
    document = _document(state)
    path = tuple(
        int(each) if each.isdecimal() else each for each in re.findall(r"[^.\[\]$]+", state.words.text(key))
    )
    known = list(_paths(document))
    if path and path not in known:
        if len(deeper := [each for each in known if each[-len(path) :] == path]) > 1:
            paths = tuple(".".join(map(str, each)) for each in deeper[:5])
            raise Ambiguous(f"The response has {len(deeper)} of those.", paths)
        path = deeper[0] if deeper else path
    chain, value = RESPONSE.then("json"), document
    for part in path:
        chain = chain.then("[]", part)
        value = value[part] if path in known else None
    return chain, value


@checks(
    rf"(?:{_RESPONSE}|(?:the )?{_KEY}(?: list| array)?)"
    rf" (?:(?:should )?(?:has|have|contains?|lists?) (?P<count>{NUMBER}|no) [a-z]+"
    rf"|{_IS} (?:an )?empty(?: list| array)?)"
)
def _length(state: ScenarioState, match: re.Match[str]) -> list[Check]:
    count = 0 if (match["count"] or "no").lower() == "no" else number_of(match["count"])
    chain, value = _at(state, match["key"] or "")
    if isinstance(value, dict):
        chain = _at(state, match[0].split()[-1])[0] if match["count"] else chain.then("text")
    return [Compare(chain, "has_length", count, bool(match["not"]))]


@checks(
    rf"(?:{_RESPONSE} )?has (?P<not>no) (?:(?P<key>\S+) (?:field|key)|(?:field|key) (?P<name>\S+))",
    rf"(?:{_RESPONSE} )?(?:should )?(?P<not>does not |not )?(?:has|have|includes?|contains?)"
    r" (?:an? |the )?(?:(?P<key>\S+) (?:field|key|property)|(?:field|key|property) (?P<name>\S+))",
)
def _has_key(state: ScenarioState, match: re.Match[str]) -> list[Check]:
    key = state.words.text(match["key"] or match["name"])
    return [Compare(RESPONSE.then("json"), "has_key", key, bool(match["not"]))]


@checks(
    rf"(?:{_RESPONSE}|(?:the )?{_KEY}(?: field)?)"
    r" (?:should )?(?P<not>does not |not )?(?:contains?|includes?|mentions?)"
    rf" (?P<value>{LITERAL})"
)
def _contains(state: ScenarioState, match: re.Match[str]) -> list[Check]:
    chain = _at(state, match["key"])[0] if match["key"] else RESPONSE.then("text")
    return [Compare(chain, "contains", state.words.text(match["value"]), bool(match["not"]))]


@checks(
    rf"(?:{_RESPONSE} (?:has )?)?(?:the )?(?:(?:field|key|property) )?{_KEY}(?: field)?:?"
    rf" (?:{_IS} )?(?P<value>{LITERAL}|-?\d[\d.]*|true|false|null|(?<=is )[\w@.-]+)"
)
def _equals(state: ScenarioState, match: re.Match[str]) -> list[Check]:
    if matches(rf"{_RESPONSE}|page|url|title", without_article(match["key"])):
        raise Unresolved
    (chain, actual), text = _at(state, match["key"]), state.words.text(match["value"])
    wanted: object = text
    # Money often comes as a string, and a tester writes 1.01 either way.
    if not matches(LITERAL, match["value"]) and actual != text:
        if matches(r"-?(?:0|[1-9]\d*)(?:\.\d+)?|true|false|null", text):
            wanted = json.loads(text.lower())
            if isinstance(wanted, bool) != isinstance(actual, bool) and wanted == actual:
                raise Ambiguous(f"It is {json.dumps(actual)}, which Python would take for {text}.")
        elif not isinstance(actual, str) or matches(r"\w+(?:ed|ent|id|ect)|set|ok|right|there", text):
            raise Unresolved("Put the expected value in quotes.")
    return [Compare(chain, "equals", wanted, bool(match["not"]))]
