"""Assertions on which page the browser is on."""

import re
from urllib.parse import unquote, urljoin

from viber_gh.jobs.e2e.program import PAGE, Check, Pattern, bounded, escaped, expect
from viber_gh.jobs.e2e.steps import naming
from viber_gh.jobs.e2e.steps.navigation import address
from viber_gh.jobs.e2e.steps.scenario_state import ScenarioState
from viber_gh.jobs.e2e.steps.words import LITERAL, matches, without_article
from viber_gh.jobs.e2e.unresolved import NoMatch, Unresolved


def url_check(state: ScenarioState, text: str, is_exact: bool, is_ending: bool, negated: bool) -> Check:
    """The host comes from outside, so only what follows it is compared."""
    url = address(state, text)
    if url is not None and re.match(r"https?://", url) and is_exact:
        return expect(PAGE, "to_have_url", url, negated=negated)
    wanted = text if url is None else url
    if wanted not in state.page.url and wanted in unquote(state.page.url):
        wanted = urljoin("", wanted.replace(" ", "%20"))
    is_fragment = wanted.startswith("#")
    start = r"^https?://[^/]+" if is_exact and wanted.startswith("/") else ""
    # `/login?next=/admin` is not at /admin.
    start = start or "^[^?]*" * (wanted.startswith("/") and "?" not in wanted)
    end = (
        "$"
        if is_ending or is_fragment or (is_exact and not wanted.startswith("/"))
        else r"/?(\?.*)?$" * is_exact
    )
    body = escaped(wanted.removesuffix("/") if end.startswith("\\") else wanted)
    return expect(PAGE, "to_have_url", Pattern(start + body + end), negated=negated)


def page_check(state: ScenarioState, phrase: str, negated: bool) -> list[Check]:
    """That the browser is on a page, given by its address or by what it is called."""
    phrase = without_article(phrase)
    if (quoted := matches(rf"(?:[\w -]+ )?({LITERAL})(?: page)?", phrase)) and address(
        state, text := state.words.text(quoted[1])
    ) is not None:
        return [url_check(state, text, True, False, negated)]
    name = state.words.text(re.sub(r"(?i) (?:page|screen|view|form)$", "", phrase))
    wanted, page = naming.stems(name), state.page
    if not wanted or negated or re.search(rf"{LITERAL}.* .*{LITERAL}", phrase):
        raise Unresolved
    headings = [each for each in page.elements if each.visible and each.tag in ("h1", "h2")]
    fitting = [each for each in headings if naming.stems(each.text) == wanted]
    fitting = fitting or [
        each for each in headings if each.tag == "h1" and set(wanted) <= set(naming.stems(each.text))
    ]
    if fitting and (locator := state.view.locators.of(fitting[0])):
        return [expect(locator, "to_be_visible")]
    for part in re.split(r" [|·–—-] ", page.title):
        if naming.stems(part) == wanted:
            return [expect(PAGE, "to_have_title", bounded(part))]
    last = page.url.partition("?")[0].rstrip("/").rpartition("/")[2]
    if naming.stems(last.removesuffix(".html")) == wanted:
        return [expect(PAGE, "to_have_url", Pattern(rf"/{escaped(last)}/?(\?.*)?$"))]
    if matches(rf"{LITERAL}(?: (?:page|screen|view))?", phrase):
        return [expect(page.root.then("get_by_role", "heading", name=name, exact=True), "to_be_visible")]
    raise NoMatch(
        f"Neither a heading, the title nor the address says “{name}”.",
        (*map(str, headings[:3]), f'title "{page.title}"'),
    )
