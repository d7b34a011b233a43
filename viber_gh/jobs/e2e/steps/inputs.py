"""Actions on forms: typing, choosing, ticking, uploading and submitting."""

import posixpath
import re
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from viber_gh.jobs.e2e.page.simulate import select
from viber_gh.jobs.e2e.page.snapshot import CHOICE_FIELDS, CLICKABLE, TICKABLE
from viber_gh.jobs.e2e.program import File, Script, Secret
from viber_gh.jobs.e2e.steps import lists, naming
from viber_gh.jobs.e2e.steps.find import ElementFinder, is_for_search
from viber_gh.jobs.e2e.steps.memory import Found
from viber_gh.jobs.e2e.steps.references import kind_in
from viber_gh.jobs.e2e.steps.rules import Rules, first_that_works
from viber_gh.jobs.e2e.steps.scenario_state import ScenarioState
from viber_gh.jobs.e2e.steps.words import ARTICLE, LITERAL, LITERALS, among, matches, without_article
from viber_gh.jobs.e2e.unresolved import Ambiguous, NoMatch, Unresolved
from viber_gh.system import files

rules = Rules[None]()
_TYPE = r"(?:type(?: in)?|enter|input|write|put|paste|key in|fill(?: in| out)?|provide|use)"
_AND = re.compile(r"(?i),? and |[,;] ")
_SUBMIT = Script("(form) => form.requestSubmit()")
_TEXT = rf"{ARTICLE}?(?:all )?(?:the |its )?(?:existing |current )?(?:text|value|contents?|it)"
# Playwright fills these fields only with a number or an ISO date. Any other value is typed key by key.
_FILLABLE = {
    "number": r"[-+\d.e]*",
    **dict.fromkeys(("date", "time", "datetime-local", "month"), r"\d{4}-[\dT:-]+|\d\d:[\d:]+|"),
}
Entry = tuple[Found, str | Secret]


def field(state: ScenarioState, phrase: str) -> Found:
    if not phrase or matches(_TEXT, phrase):
        return current_field(state)
    return ElementFinder(state.view, lambda each: each.is_field, only_preferred=True).one(phrase)


def current_field(state: ScenarioState) -> Found:
    """Find the text field that has the focus, or else the only one."""
    return ElementFinder(state.view, lambda each: each.is_text_field, only_preferred=True).one("field")


def _value(state: ScenarioState, phrase: str) -> str | Secret:
    """Read what to type. `the word "tea"` and `tea` are values, and `a long name` only describes one."""
    if isinstance(secret := state.words.value(phrase), Secret):
        return secret
    if quoted := matches(rf"(?:only )?(?:[\w-]+:? ){{0,4}}({LITERAL})", phrase):
        return state.words.value(quoted[1])
    if matches(r"blank|empty|nothing", phrase):
        return ""
    is_described = matches(
        r"(?:an?|the|some|any|its|your|my|valid|invalid|random|anything)(?: .*)?"
        rf"|(?:.* )?(?-i:{among('descriptions')})(?: .*)?",
        phrase,
    )
    if re.search(LITERAL, phrase) or is_described:
        raise Unresolved("The step does not say exactly what to type. Put it in quotes.")
    return phrase


def entries(state: ScenarioState, phrase: str) -> list[Entry]:
    """Pair fields with values, from `"a" in Name`, `Name with "a"`, `name "a"`, or several of those."""

    def into(value: str, places: str) -> list[Entry]:
        return [(each, _value(state, value)) for each in _fields(state, places)]

    def both(first: str, second: str) -> list[Entry]:
        return entries(state, first) + entries(state, second)

    phrase = phrase.strip()
    conjunctions = list(_AND.finditer(phrase))[:6] if len(re.findall(LITERAL, phrase)) != 1 else []
    readings: list[Callable[[], list[Entry]]] = [
        partial(both, phrase[: each.start()], phrase[each.end() :]) for each in conjunctions
    ]
    for link in re.finditer(r"(?i) (in|into|as|for|to|on|with|=)(?= )|:(?= )", phrase):
        left, right = phrase[: link.start()], phrase[link.end() + 1 :]
        word = (link[1] or "=").lower()
        if word in ("with", "to", "as", "="):
            readings.append(partial(into, right, left))
        if word not in ("with", "="):
            readings.append(partial(into, left, right))
    if named := matches(rf"(.+) ({LITERAL}|\S*[\d@]\S*)", phrase):
        readings.append(partial(into, named[2], named[1]))
    return first_that_works(*readings)


def _fields(state: ScenarioState, phrase: str) -> list[Found]:
    def several() -> list[Found]:
        if both := matches(
            r"(?:both|all|each)(?: of)?(?: the)?(?: two)? (.+?) (?:fields?|boxes|inputs)", phrase
        ):
            pool = [each for each in state.page.visible if each.is_text_field]
            fitting = [each for each in pool if set(naming.stems(both[1])) <= set(naming.stems(each.name))]
            found = [Found(locator, each) for each in fitting if (locator := state.view.locators.of(each))]
            if len(found) == 2 or (found and not phrase.lower().startswith("both")):
                return found
        names = _AND.split(re.sub(r"(?i)^both | (?:fields|boxes)$", "", phrase))
        if len(names) < 2:
            raise Unresolved
        return [field(state, re.sub(r"(?i)^(?:again )?(?:in|into) |^its ", "", each)) for each in names]

    return first_that_works(lambda: [field(state, phrase)], several)


def enter(state: ScenarioState, target: Found, value: str | Secret) -> None:
    """Put a value into a field, in the way that its type needs."""
    element = target.element
    if element and element.tag == "select":
        return pick(state, target, str(value))
    fillable = _FILLABLE.get(element.get("type")) if element else None
    must_be_typed = fillable and isinstance(value, str) and not re.fullmatch(fillable, value)
    return state.fill(target, value, "press_sequentially" if must_be_typed else "fill")


@rules(rf"(?:{_TYPE}|set|change|update|edit|replace) (?P<entries>.+)")
def _fill(state: ScenarioState, match: re.Match[str]) -> None:
    for target, value in entries(state, match["entries"]):
        enter(state, target, value)


@rules(
    rf"(?:{_TYPE}|complete)(?: (?:in|out))?(?: the)?"
    r"(?: (?:form|following|fields|details|values))*(?: (?:with|as follows))?"
)
def _fill_from_table(state: ScenarioState, match: re.Match[str]) -> None:
    table = state.table()
    if not table:
        raise Unresolved
    is_pairs = len(table[0]) == 2
    pairs = (
        [row for row in table if row[-1].lower() != "value"] if is_pairs else zip(*table[:2], strict=False)
    )
    for name, value in pairs:
        masked = state.words.read(value)
        literal = masked if matches(LITERAL, masked) else state.words.mask(value)
        enter(state, field(state, name), state.words.value(literal))


@rules(rf"{_TYPE} (?P<place>.+) with", rf"{_TYPE} (?:the following |this )?(?:in|into) (?P<place>.+)")
def _fill_from_block(state: ScenarioState, match: re.Match[str]) -> None:
    if (block := state.block()) is None:
        raise Unresolved
    enter(state, field(state, match["place"]), block)


@rules(
    r"(?:type|enter|write|input|paste)"
    r" (?P<value>(?:only )?(?:the )?"
    rf"(?:(?:text|words?|spaces|value):? )?{LITERAL})",
    r"type (?P<value>(?!.* (?:in|into|as|for) )[^\U000f0000-\U000ffffd]+)",
    rf"(?:change|replace it|rename it) (?:to|with) (?P<value>{LITERAL})",
)
def _type_here(state: ScenarioState, match: re.Match[str]) -> None:
    value = _value(state, match["value"])
    enter(state, current_field(state), value)


@rules(rf"(?:name|call) it (?P<value>{LITERAL})")
def _name(state: ScenarioState, match: re.Match[str]) -> None:
    enter(state, field(state, "name"), state.words.value(match["value"]))


@rules(rf"(?:add|append) (?P<value>{LITERAL}) to (?P<place>.*(?:field|input|box).*)")
def _append(state: ScenarioState, match: re.Match[str]) -> None:
    target = field(state, match["place"])
    state.act(target, "press", "End")
    state.fill(target, state.words.value(match["value"]), "press_sequentially")


@rules(
    r"(?:clear|empty|erase)(?: out)?(?: (?P<place>.+))?",
    r"(?:leave|keep) (?P<place>.+) (?:empty|blank)",
    rf"(?:delete|remove) {_TEXT} (?:in|from|of) (?P<place>.+)",
)
def _clear(state: ScenarioState, match: re.Match[str]) -> None:
    for target in _fields(state, re.sub(rf"(?i)^{_TEXT} (?:in|from|of) ", "", match["place"] or "")):
        state.fill(target, "")


@rules(r"search(?: (?:the )?[\w ]+?)? for (?P<value>.+)", rf"search (?P<value>{LITERAL})")
def _search(state: ScenarioState, match: re.Match[str]) -> None:
    fields = (each for each in state.page.visible if each.is_text_field)
    boxes = [each for each in fields if any(map(is_for_search, (each, *each.ancestors)))]
    boxes = [each for each in boxes if not any(one.role == "navigation" for one in each.ancestors)] or boxes
    target = ElementFinder(state.view, boxes.__contains__, only_preferred=True).one("field")
    state.fill(target, _value(state, match["value"]))
    state.memory.typed = ""
    state.act(target, "press", "Enter")


def pick(state: ScenarioState, target: Found, *wanted: str) -> None:
    """Choose options in a `select`, or in a list that opens on a click."""
    options = [each for each in target.descendants if each.tag == "option"]
    if not options:
        state.act(target, "click")
        chooser = ElementFinder(
            state.view, lambda each: each.role in ("option", "menuitem"), only_preferred=True
        )
        return state.act(chooser.one(state.words.mask(wanted[0])), "click")
    labels = []
    for each in wanted:
        if len(found := naming.best(options, each, is_quoted=True, whole=False)) != 1:
            error = Ambiguous if found else NoMatch
            raise error(
                f'{len(found) or "No"} options fit "{each}".', tuple(map(str, (found or options)[:5]))
            )
        labels.append(found[0].text)
    return state.act(target, "select_option", label=labels[0] if len(labels) == 1 else tuple(labels))


@rules(
    r"(?:select|choose|pick) (?P<value>.+?) (?:from|in|as|for|under) (?P<place>.+)",
    r"(?:in|from|under) (?P<place>.+?),? (?:select|choose|pick) (?P<value>.+)",
)
def _select(state: ScenarioState, match: re.Match[str]) -> None:
    chooser = ElementFinder(state.view, lambda each: each.role in CHOICE_FIELDS, only_preferred=True)
    target = chooser.one(re.sub(r"(?i) list$", "", match["place"]))
    value = re.sub(r"(?i)^option | option$", "", without_article(match["value"]))
    wanted = state.words.each(value) if matches(LITERALS, value) else [str(_value(state, value))]
    pick(state, target, *wanted)


def boxes(state: ScenarioState, phrase: str) -> list[Found]:
    finder = ElementFinder(state.view, lambda each: each.role in TICKABLE, only_preferred=True)

    def one(name: str) -> Found:
        return first_that_works(
            lambda: finder.one(name), lambda: lists.in_row(state.view, lists.item(state.view, name), TICKABLE)
        )

    def several() -> list[Found]:
        shared = matches(
            r"(?:both )?(?:the )?(?:(?:check ?)?boxes (?:for|next to|of|beside) )?"
            r"(?:both )?(.+?)(?: (?:check ?)?boxes)?",
            phrase,
        )
        if not shared or len(names := _AND.split(shared[1])) < 2:
            raise Unresolved
        return [one(each) for each in names]

    return first_that_works(lambda: [one(phrase)], several)


@rules(
    r"(?P<verb>un-?check|un-?tick|deselect|unselect|disable|(?:turn|switch) off|check|tick|enable"
    r"|(?:turn|switch) on|select|choose|pick) (?P<place>.+)"
)
def _tick(state: ScenarioState, match: re.Match[str]) -> None:
    is_off = matches(r"un.*|de.*|disable|.* off", match["verb"])
    for target in boxes(state, match["place"]):
        state.act(target, "uncheck" if is_off else "check")


@rules(r"(?:select|choose|pick) (?P<value>.+)")
def _choose(state: ScenarioState, match: re.Match[str]) -> None:
    """Choose an option in whichever list offers it, or else click what is so named."""
    phrase = without_article(match["value"])
    named = matches(rf"(?:(?P<before>[\w ]+) )?(?P<name>{LITERAL})(?: (?P<after>[\w ]+))?", phrase)
    if named and re.search(r"(?i)\b(?:and|then)\b", named["after"] or ""):
        raise Unresolved
    name = state.words.text(named["name"] if named else kind_in(phrase)[1])
    options = [each for each in state.page.elements if each.tag == "option" and each.announced]
    if len(found := naming.best(options, name, is_quoted=True, whole=True)) > 1:
        raise Ambiguous(f'{len(found)} lists offer "{name}". Say which, with "from".')
    holder = next((each for one in found for each in one.ancestors if each.tag == "select"), None)
    if holder and (locator := state.view.locators.of(holder)):
        return pick(state, Found(locator, holder), name)
    return state.act(ElementFinder(state.view, only_preferred=True).one(phrase), "click")


def files_named(state: ScenarioState, name: str) -> list[str]:
    """List the repository's files of that name: the one beside the scenario, then the one at the root."""
    folders, root = (posixpath.dirname(state.scenario.source), ""), state.root
    paths = (posixpath.normpath(posixpath.join(folder, name)) for folder in folders)
    return [path for path in paths if files.is_inside(root, root / path) and (root / path).is_file()]


@rules(
    r"(?:upload|attach) (?:the )?(?:file )?(?P<file>\S+)"
    r"(?: (?:to|in|into|as|using|through|with) (?P<place>.+))?"
)
def _upload(state: ScenarioState, match: re.Match[str]) -> None:
    name, view = state.words.text(match["file"]), state.view
    if not (paths := files_named(state, name)):
        raise NoMatch(f"There is no file {name} in the repository, beside the scenario or at the root.")
    finder = ElementFinder(
        view, lambda each: each.get("type") == "file", only_preferred=True, with_hidden=True
    )
    state.act(finder.one(match["place"] or "field"), "set_input_files", File(paths[0]))


@rules(r"submit(?: (?P<form>.*\bform\b.*|it))?")
def _submit(state: ScenarioState, match: re.Match[str]) -> None:
    view, typed_in = state.view, state.memory.text_field
    fields = select(state.page, typed_in.locator) if typed_in else []
    forms = [each for one in fields for each in one.ancestors if each.tag == "form"]
    is_named = not matches(r"it|(?:the )?form", match["form"] or "it")
    finder = ElementFinder(
        view,
        lambda each: each.tag == "form" and (is_named or not forms or each in forms),
        only_preferred=True,
    )
    form = finder.one(match["form"] if is_named else "form")
    controls = (each for each in form.descendants if each.visible and each.role in CLICKABLE)
    buttons = [
        each
        for each in controls
        if each.get("type") == "submit" or (each.tag == "button" and not each.get("type"))
    ]
    with suppress(Unresolved):
        if len(buttons) == 1:
            return state.act(
                ElementFinder(view, buttons.__contains__, only_preferred=True).one("button"), "click"
            )
    return state.act(form, "evaluate", _SUBMIT)
