"""Actions for navigation: addresses, history, frames, logging in and out, and the browser's dialogs."""

import re
from contextlib import suppress
from urllib.parse import quote, urlsplit

from viber_gh.jobs.e2e.page.snapshot import CLICKABLE, Element
from viber_gh.jobs.e2e.program import DIALOGS, PAGE, Compare, Secret
from viber_gh.jobs.e2e.steps import naming
from viber_gh.jobs.e2e.steps.find import ElementFinder
from viber_gh.jobs.e2e.steps.memory import Found
from viber_gh.jobs.e2e.steps.rules import Rules, first_that_works
from viber_gh.jobs.e2e.steps.scenario_state import ScenarioState
from viber_gh.jobs.e2e.steps.words import ARTICLE, LITERAL, among, matches, without_article
from viber_gh.jobs.e2e.unresolved import NoMatch, Unresolved

rules = Rules[None]()
_GO = (
    r"(?:(?:go|navigate|browse|return|head|get)(?: back)?(?: directly| straight)? to|open(?: up)?"
    r"|visit|load|launch|(?:am|be|start|is|are) (?:on|at))"
)
_BASE_PLACEHOLDER = re.compile(r"\{\w+\}|<base\w*>|https?://[A-Z_]+(?::\d+)?(?=/|$)")
NATIVE_DIALOG = (
    rf"{ARTICLE}?(?:browser(?:'s)? |js |javascript )?"
    r"(?:alert|confirm|confirmation|prompt|dialog|popup)(?: box| dialog| prompt)?"
)
ANSWER = (
    r"(?:(?P<accepts>accept|confirm|approve|ok)|dismiss|cancel|reject|decline|close)"
    rf" {NATIVE_DIALOG}(?: with (?P<text>{LITERAL}))?"
)
ANSWER_BY_BUTTON = rf"(?:click|press|choose)(?: on)? (?P<button>\S+) (?:in|on) {NATIVE_DIALOG}"
ANSWER_BY_TYPING = rf"(?:type|enter) (?P<text>{LITERAL}) (?:in|into|at) the prompt"


def address(state: ScenarioState, text: str) -> str | None:
    """Return the URL that a text gives, if it gives one. The app's own is made relative."""
    text = text.strip()
    if placeholder := _BASE_PLACEHOLDER.match(text):
        rest = text[placeholder.end() :]
        return rest if placeholder[0].startswith("http") else rest.removeprefix("/")
    if re.match(r"https?://", text):
        parts = urlsplit(text)
        if parts.netloc not in {urlsplit(each).netloc for each in state.bases}:
            return text
        return text[len(f"{parts.scheme}://{parts.netloc}") :] or "/"
    return text if re.fullmatch(r"(?:/(?!/)|#|\?|\./)\S*|[\w./-]+\.(?:html?|php)\S*", text) else None


def go_to(state: ScenarioState, url: str) -> None:
    state.frame, state.has_page, state.is_abroad = PAGE, True, url.startswith(("http://", "https://"))
    state.do(PAGE.then("goto", url))


@rules(
    rf"(?:{_GO}|(?:type|enter|paste)) (?:[^\U000f0000-\U000ffffd]* )?(?P<url>{LITERAL})"
    r"(?: (?:page|directly|again|(?:in|into) the (?:browser|address bar)))*"
)
def _open_address(state: ScenarioState, match: re.Match[str]) -> None:
    is_typing = match[0].lower().startswith(("type", "enter", "paste")) and "address bar" not in match[0]
    if is_typing or (url := address(state, state.words.text(match["url"]))) is None:
        raise Unresolved
    go_to(state, url)


@rules(
    rf"(?:{_GO}|start) {ARTICLE}?(?:[\w-]+ ){{0,2}}"
    r"(?:app|application|site|website|base url|base address)(?: home ?page)?",
    rf"{_GO} {ARTICLE}?(?:home|start|landing|main|front) ?page",
)
def _open_app(state: ScenarioState, match: re.Match[str]) -> None:
    go_to(state, "")


@rules(r"(?:reload|refresh)(?: the)?(?: (?:page|browser|tab))?")
def _reload(state: ScenarioState, match: re.Match[str]) -> None:
    state.settle()
    state.do(PAGE.then("reload"))


@rules(
    r"(?:go|navigate) (back|forward)(?: in the browser| (?:one|a) page)?",
    r"(?:click|press|use) the browser(?:'s)? (back|forward) button",
)
def _history(state: ScenarioState, match: re.Match[str]) -> None:
    state.settle()
    state.do(PAGE.then(f"go_{match[1].lower()}"))


@rules(r"switch (?:back )?to the (?:main|top|parent|default) \w+", r"switch to (.*\bi?frame\b.*)")
def _switch_frame(state: ScenarioState, match: re.Match[str]) -> None:
    frame = (
        ElementFinder(state.view, lambda each: each.tag == "iframe").one(match[1]) if match.groups() else None
    )
    state.enter_frame(frame.locator.then("content_frame").called("the frame") if frame else PAGE)


@rules(rf"(?:{_GO}|switch to|view|show|apply) (?P<place>.+)")
def _open_by_name(state: ScenarioState, match: re.Match[str]) -> None:
    place = without_article(match["place"])
    name = re.sub(
        r"(?i)^(?:\w+ )?page (?:for |of |named )?"
        r"|(?: (?:list|index|overview))?(?: (?:page|screen|view|section))?$",
        "",
        place,
    )
    text = state.words.text(name)
    if matches(rf"(?:\w+ )?page {LITERAL}", place) and re.fullmatch(r"[\w/-]+", text):
        for url in filter(state.browser.is_served, (quote(text), f"{quote(text)}.html")):
            return go_to(state, url)
    finder = ElementFinder(
        state.view, lambda each: each.role in CLICKABLE or each.tag == "summary", only_preferred=True
    )
    try:
        target = first_that_works(lambda: finder.one(place), lambda: finder.one(name))
    except NoMatch:
        headings = (each.text for each in state.page.visible if each.tag == "h1")
        is_here = naming.stems(text) in map(naming.stems, headings)
        if is_here or (naming.stems(text) == ["login"] and _password_fields(state)):
            return state.note("The scenario was already there, so this step does nothing.")
        raise
    return state.act(target, "click")


def _password_fields(state: ScenarioState) -> list[Element]:
    return [each for each in state.page.visible if each.get("type") == "password"]


def _clickable(state: ScenarioState) -> ElementFinder:
    return ElementFinder(state.view, lambda each: each.role in CLICKABLE, only_preferred=True)


_LOG_IN = (
    r"(?:(?:log|sign)(?:ged|ed)?(?: back)?[ -]?(?:in|on)(?:to)?(?: again)?"
    r"|(?:am|is|are) (?:logged|signed) in|try (?:to log|to sign|logging|signing) in)"
)
_WHERE = (
    rf"(?: (?:at|to|on|via) (?:{ARTICLE}?(?:[\w-]+ ){{0,2}}?)??(?P<url>{LITERAL})"
    rf"| (?:to )?the (?:[\w-]+ ){{0,2}}?\w+)??"
)


@rules(
    rf"{_LOG_IN}{_WHERE} \((?P<login>\S+) / (?P<password>\S+)\)",
    rf"{_LOG_IN}{_WHERE} (?:as|with|using)"
    r" (?:the )?(?:(?:user ?name|user|email|login):? )?(?P<login>\S+?),? ?"
    r"(?:/|and|with|using|\(|(?=password)) ?(?:the )?(?:password:? )?"
    rf"(?P<password>(?:password in )?\S+?)\)?(?: as the password)?(?: at (?P<at>{LITERAL}))?",
    rf"{_LOG_IN}{_WHERE} as (?:the |an? )?(?P<login>\S+)(?: user)?"
    r"(?: with (?:his|her|their|the same) password)?",
)
def _log_in(state: ScenarioState, match: re.Match[str]) -> None:
    words, given = state.words, match.groupdict()
    login, password = words.value(given["login"]), words.value(given.get("password") or "")
    if not (password := password or state.memory.passwords.get(str(login), "")):
        known = (
            each for each in state.scenario.accounts if str(login).lower() in (each.role, each.login.lower())
        )
        if not (account := next(known, None)):
            raise NoMatch(f"No account is known for {login}. Add a phrase, or an `Accounts:` line.")
        login, password = account.login, Secret(account.password_variable)
    state.memory.passwords.setdefault(str(login), password)
    if url := address(state, words.text(given.get("url") or given.get("at") or "")):
        go_to(state, url)
    if not _password_fields(state):
        try:
            state.act(_clickable(state).one("log in"), "click")
        except NoMatch:
            if not (route := address(state, state.scenario.route)):
                raise
            go_to(state, route)
    if len(passwords := _password_fields(state)) != 1:
        raise NoMatch("The page has no form to log in with.")
    form = passwords[0].form or state.page.body
    names = [
        each
        for each in form.descendants
        if each.visible and each.role == "textbox" and each is not passwords[0]
    ]
    locators = [state.view.locators.of(each) for each in (*names, *passwords)]
    if len(locators) != 2 or not (locators[0] and locators[1]):
        raise NoMatch(
            "The form to log in with does not have just a name and a password.", tuple(map(str, names))
        )
    state.fill(Found(locators[0]), login)
    state.fill(Found(locators[1]), password)
    state.memory.typed = ""
    state.act(Found(locators[1]), "press", "Enter")


@rules(r"(?:log|sign)[ -]?(?:out|off)(?: again| of the \w+)?")
def _log_out(state: ScenarioState, match: re.Match[str]) -> None:
    state.act(_clickable(state).one("log out"), "click")


@rules(
    r"(?:(?:am|is|are|start|stay) )?(?:logged out|signed out|not logged in|not signed in)"
    rf"|(?:open|start|have) (?:an? )?(?:new |fresh |open )?browser(?: {among('wholes')})?"
)
def _start_afresh(state: ScenarioState, match: re.Match[str]) -> None:
    if any(page.root == PAGE for page in state.history) and state.memory.subject:
        raise Unresolved
    state.note("Each test starts in a fresh browser, so this step does nothing.")


@rules(ANSWER, ANSWER_BY_BUTTON, ANSWER_BY_TYPING)
def _answer_dialog(state: ScenarioState, match: re.Match[str]) -> None:
    """Check that the browser's dialog opened, as it was answered then. Or answer the page's own."""
    state.settle()
    opened = len(state.browser.dialogs)
    if opened > state.memory.dialogs_seen:
        # After typing into a prompt, a later step may still accept it.
        if match.re.pattern != ANSWER_BY_TYPING:
            state.memory.dialogs_seen += 1
        return state.statements.append(Compare(DIALOGS, "has_length", opened))
    if match.re.pattern == ANSWER:
        names = (
            ("OK", "Yes", "Confirm", "Accept") if match["accepts"] else ("Cancel", "No", "Close", "Dismiss")
        )
        for name in names:
            with suppress(NoMatch):
                return state.act(_clickable(state).one(f"{state.words.mask(name)} in the dialog"), "click")
    raise NoMatch("No dialog is open.")
