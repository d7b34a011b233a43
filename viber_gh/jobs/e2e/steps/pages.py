"""Assertions on which page the browser is on."""

import re
from urllib.parse import unquote, urljoin

from viber_gh.jobs.e2e.program import PAGE, Check, Pattern, bounded, escaped, expect
from viber_gh.jobs.e2e.steps import naming
from viber_gh.jobs.e2e.steps.navigation import address
from viber_gh.jobs.e2e.steps.scenario_state import ScenarioState
from viber_gh.jobs.e2e.steps.words import LITERAL, matches, without_article
from viber_gh.jobs.e2e.unresolved import NoMatch, Unresolved


def url_check(
    state: ScenarioState, text: str, negated: bool, *, is_exact: bool, is_ending: bool = False
) -> Check:
    """Check the page's URL. The app's host may differ between runs, so it is not compared."""
    url = address(state, text)
    if url is not None and re.match(r"https?://", url) and is_exact:
        return expect(PAGE, "to_have_url", url, negated=negated)
    wanted = text if url is None else url
    if wanted not in state.page.url and wanted in unquote(state.page.url):
        wanted = urljoin("", wanted.replace(" ", "%20"))
    is_path = wanted.startswith("/")
    start = end = ""
    if is_path and is_exact:
        start = r"^https?://[^/]+"
    elif is_path and "?" not in wanted:
        start = "^[^?]*"  # `/login?next=/admin` is not at /admin.
    if is_ending or wanted.startswith("#") or (is_exact and not is_path):
        end = "$"
    elif is_exact:
        end = r"/?(\?.*)?$"
    return expect(PAGE, "to_have_url", Pattern(start + escaped(wanted) + end), negated=negated)


def page_check(state: ScenarioState, phrase: str, negated: bool) -> list[Check]:
    """Check that the browser is on a page, given by its address or by what it is called."""
    phrase = without_article(phrase)
    quoted = matches(rf"(?:[\w -]+ )?({LITERAL})(?: page)?", phrase)
    if quoted and address(state, text := state.words.text(quoted[1])) is not None:
        return [url_check(state, text, negated, is_exact=True)]
    name = state.words.text(re.sub(r"(?i) (?:page|screen|view|form)$", "", phrase))
    wanted, page = naming.stems(name), state.page
    if not wanted or negated or re.search(rf"{LITERAL}.* .*{LITERAL}", phrase):
        raise Unresolved
    headings = [each for each in page.visible if each.tag in ("h1", "h2")]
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
