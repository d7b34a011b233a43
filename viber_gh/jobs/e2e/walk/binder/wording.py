"""Holds a binding to its sentence's own words. Each rule can only refuse a binding, and never pass one."""

import re
from collections.abc import Iterator, Sequence

from viber_gh.jobs.e2e.bindings.operations import Operation, Refusal
from viber_gh.jobs.e2e.page.simulate import entry
from viber_gh.jobs.e2e.page.snapshot import Element, tidy
from viber_gh.jobs.e2e.program import Chain, Pattern, bounded, loosely
from viber_gh.jobs.e2e.steps.words import LITERAL, Words, number_of

_FLAGS = re.IGNORECASE
_DENIAL = re.compile(r"\b(?:not|no|never|cannot|unable)\b|n['’]t\b", _FLAGS)
_ABSENCE = re.compile(
    r"\b(?:not|no|never|cannot|nobody|none|neither|without|gone|hidden|invisible|disappear\w*|removed|deleted"
    r"|vanish\w*|absent|missing)\b|n['’]t\b",
    _FLAGS,
)
_EXCLUSION = re.compile(
    r"\b(?:only|just|than|instead|nor|nothing|empty|cleared|close[sd]|away|from|replac\w+|filter\w*"
    r"|hides?|exclud\w+|dismiss\w+|stops?)\b",
    _FLAGS,
)
_TROUBLE = re.compile(r"\b(?:error|warn|refus|reject|fail|invalid|denied|wrong|complain)", _FLAGS)
_LISTED = re.compile(r"\b(?:is|are|be|gets?) listed\b|\b(?:in|on|to) the (?:\w+ )?list\b", _FLAGS)
_CLAUSE_END = re.compile(r"[;.,:()]|\b(?:and|but|while|so|since|because)\b", _FLAGS)
_NUMBER = re.compile(
    r"(?<![\w.@/-])\d+(?:[.,]\d+)*(?![\w@/-]|\.\w)"
    r"|\b(?:zero|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve)\b",
    _FLAGS,
)
_NO_CLAIM = re.compile(
    r"\bsteps? \d+(?:(?:-|, | and | to )\d+)*|\b(?:within|after|for) \d+ (?:s|ms|seconds?|minutes?)\b", _FLAGS
)
_STATE = re.compile(
    r"\b(?:is|are|be|gets?|becomes?|remains?|stays?) (?:now |still )?(?P<not>not )?"
    r"(?P<state>disabled|enabled|(?:un)?(?:checked|ticked)|focused)\b",
    _FLAGS,
)
_OPPOSITES = {"disabled": "enabled", "enabled": "disabled", "checked": "unchecked", "unchecked": "checked"}
_ABSENCES = ("absent", "hidden", "lacks_class")
_IS_THERE = re.compile(r"\b(?:(?:is|are|be) (?:now )?(?:shown|displayed|visible|listed)|appears?)\b", _FLAGS)
_IS_AWAY = re.compile(
    r"(?:\bnot|n['’]t|\bno longer) (?:be )?(?:shown|displayed|visible|listed|appear)"
    r"|\b(?:is|are|be) (?:now )?(?:gone|hidden|absent)\b|\bdisappear",
    _FLAGS,
)
_RISE = r"\bincrease|\b(?:goes|go|went) up\b"
_FALL = r"\bdecrease|\b(?:goes|go|went) down\b"
_UPWARDS = r"\bascending\b|\ba(?: to |-)z\b"
_DOWNWARDS = r"\bdescending\b|\bz(?: to |-)a\b"
_DIFFERS = r"\b(?:change[sd]|update[sd])\b"
_IS_KEPT = r"\b(?:unchanged|same|stays?|remains?|still)\b"
# For each comparison, the words that ask for it and those that ask for its opposite.
_DIRECTIONS = {
    "increased": (_RISE, _FALL),
    "decreased": (_FALL, _RISE),
    "ascending": (_UPWARDS, _DOWNWARDS),
    "descending": (_DOWNWARDS, _UPWARDS),
    "changed": (_DIFFERS, _IS_KEPT),
    "unchanged": (_IS_KEPT, _DIFFERS),
}
_CHANGE = re.compile(
    r"\b(?:updated?|updates|change[sd]|(?:in|de)crease[sd]?|added|removed|deleted|(?:dis)?appear\w*|becomes?)\b",
    _FLAGS,
)
_STAYS = re.compile(r"\b(?:still|remains?|stays?|same|not|no|again|unchanged)\b|n['’]t\b", _FLAGS)
_ASKS_TO_CHECK = re.compile(
    r"\b(?:verify|validate|ensure|assert|make sure|(?:check|confirm) (?:that|whether|if)|should)\b", _FLAGS
)
_NAME = re.compile(r"(?<=\w )[A-Z][\w-]*(?: [A-Z][\w-]*)*")
_WORD = re.compile(r"[^\W\d_]{3,}")
_FILLER = re.compile("the|and|are|for|shou|user|able|with|that|this|page|see|can|has|have|from|your?")
_STEM = 4
_MOMENT = re.compile(r"\d\d?:\d\d|\d{4}-\d\d-\d\d|\d\d?[./]\d\d?[./]\d{4}|\d,? 20\d\d\b|\d+ \w+ ago\b")


def claim_in(action: str) -> str:
    """Return the part of an action's sentence that asks for a check, such as `verify that it is saved`."""
    words = Words()
    masked = words.read(action)
    return words.shown(masked[found.start() :]) if (found := _ASKS_TO_CHECK.search(masked)) else ""


def quotes_in(sentence: str) -> list[str]:
    words = Words()
    return list(words.each(words.read(sentence)))


def moment_in(text: str) -> str:
    """Return the first date or time of day in a text, or an empty text."""
    return found[0] if (found := _MOMENT.search(text)) else ""


def ways_to_match(sentence: str, text: str) -> tuple[str, ...]:
    """Choose how strictly a text must stand on the page, so that "Could not add Milk" does not list Milk."""
    words = Words()
    masked = words.read(sentence)
    if _DENIAL.search(text) or _TROUBLE.search(f"{masked} {text}"):
        return ("whole", "listed", "affirmed", "words")
    is_an_entry = any(_LISTED.search(each) and text in words.each(each) for each in _CLAUSE_END.split(masked))
    return ("listed",) if is_an_entry else ("whole", "listed", "affirmed")


def require_faithful(sentence: str, checks: Sequence[Operation]) -> None:
    """Refuse checks that leave out the sentence's quoted texts, numbers or states, or turn them round."""
    words = Words()
    masked = words.read(sentence)
    for clause in _CLAUSE_END.split(masked):
        for text in filter(str.strip, words.each(clause)):
            _require_text(text, clause, masked, checks)
    for number in _NUMBER.finditer(claim := _NO_CLAIM.sub("", masked)):
        counts_things = re.match(r" (?!and\b)[^\W\d]", claim[number.end() :])
        if not _has_number(number[0].lower(), _meant(masked, checks), checks if counts_things else ()):
            raise Refusal(
                f"The sentence says {number[0]}, and no check finds that number. "
                "`count` and `lists` give one."
            )
    _require_same_direction(masked, checks)
    for state in _STATE.finditer(masked):
        wanted = state["state"].lower().replace("ticked", "checked")
        wanted = _OPPOSITES.get(wanted, "") if state["not"] else wanted
        used = {each.verb.name for each in checks}
        if wanted and not used.intersection([wanted, "attribute", "has_class", "lacks_class"]):
            raise Refusal(f"The sentence says “{state[0]}”, which takes `{wanted}`.")
    for name in (*_NAME.findall(re.sub(LITERAL, "-", masked)), *words.each(masked)):
        _require_own_row(name, sentence, checks)


def _meant(sentence: str, checks: Sequence[Operation]) -> list[Operation]:
    """Leave out the checks for an absence, unless the sentence denies or excludes something."""
    may_deny = _ABSENCE.search(sentence) or _EXCLUSION.search(sentence)
    return [each for each in checks if may_deny or each.verb.name not in _ABSENCES]


def _require_same_direction(sentence: str, checks: Sequence[Operation]) -> None:
    """Refuse checks that all say the opposite of the sentence."""
    if (said := _IS_THERE.search(sentence)) and not _meant(sentence, checks):
        raise Refusal(f"The sentence says “{said[0]}”, and the checks only find something absent.")
    only_find = all(
        each.verb.name in ("shows", "visible") and not _ABSENCE.search(" ".join(each.values))
        for each in checks
    )
    if (said := _IS_AWAY.search(sentence)) and only_find:
        raise Refusal(f"The sentence says “{said[0]}”, and the checks only find something there.")
    used = {each.values[0] if each.verb.name == "sorted" else each.verb.name for each in checks}
    if len(used) == 1 and (name := used.pop()) in _DIRECTIONS and not _DENIAL.search(sentence):
        own, opposite = (re.search(each, sentence, _FLAGS) for each in _DIRECTIONS[name])
        if opposite and not own:
            raise Refusal(f"The sentence says “{opposite[0]}”, and `{name}` is the opposite.")


def _require_text(text: str, clause: str, sentence: str, checks: Sequence[Operation]) -> None:
    using = [each for each in checks if _uses(each, text, allows_denial=bool(_TROUBLE.search(sentence)))]
    if not using:
        raise Refusal(
            f'The sentence quotes "{text}", and no check has that as its text or its element\'s name.'
        )
    is_denied = bool(_ABSENCE.search(clause))
    is_absent = [
        each.verb.name in ("absent", "hidden")
        or (each.verb.name == "lacks_class" and _has_words(each.values[0], text))
        for each in using
    ]
    if all(is_absent) and not (_ABSENCE.search(sentence) or _EXCLUSION.search(sentence)):
        raise Refusal(f'The sentence does not say that "{text}" is absent.')
    is_only_shown = all(each.verb.name in ("shows", "text", "visible", "lists") for each in using)
    # "A message says that "Tea" was deleted" is about the message, and its check has the word too.
    says_it_too = any(
        _ABSENCE.search(value) for each in checks if not each.verb.denies for value in each.values
    )
    denies_a_state = any(each.verb.denies and each.verb.name not in ("absent", "hidden") for each in checks)
    is_the_subject = len(re.findall(LITERAL, clause)) == 1
    if is_denied and is_only_shown and is_the_subject and not (says_it_too or denies_a_state):
        raise Refusal(f'The sentence denies something of "{text}", and the checks only find it there.')


def _uses(operation: Operation, text: str, *, allows_denial: bool) -> bool:
    """Tell whether a check is about a quoted text. "Not saved" is not about "saved"."""
    if operation.verb.name == "url":
        checked, quoted = (re.sub(r"^https?://[^/]+|/$", "", each) for each in (operation.values[0], text))
        return quoted in checked or quoted.endswith(checked) if checked and quoted else checked == quoted
    names = [each for target in operation.targets for each in _texts_in(target)]
    for own in (*operation.values, *names):
        if operation.verb.name == "absent" and own in operation.values:
            if tidy(own).casefold() == tidy(text).casefold():
                return True
        elif _has_words(own, text) and (
            allows_denial or len(_DENIAL.findall(own)) == len(_DENIAL.findall(text))
        ):
            return True
    return False


def _has_words(longer: str, text: str) -> bool:
    # A sentence's full stop is often put inside the quotes.
    return bool(bounded(text.rstrip(".") or text).compiled().search(longer))


def _has_number(number: str, checks: Sequence[Operation], tallied: Sequence[Operation]) -> bool:
    """Find a number in the checks, or as the number of things that the `tallied` ones find."""
    digits = number if number[0].isdigit() else str(number_of(number))
    names = [each.verb.name for each in set(tallied)]
    sizes = {names.count(each) for each in names if names.count(each) > 1}
    sizes |= {len(each.values) for each in checks if each.verb.name == "lists"}
    if "hidden" in names or "absent" in names:
        sizes.add(0)
    if digits in map(str, sizes):
        return True
    spellings = [bounded(each, ignore_case=True).compiled() for each in (number, digits)]
    texts = (
        text
        for each in checks
        for text in (*each.values, *(one for target in each.targets for one in _texts_in(target)))
    )
    return any(spelling.search(text) for text in texts for spelling in spellings)


def _require_own_row(name: str, sentence: str, checks: Sequence[Operation]) -> None:
    """Refuse a value that is read from the row of Green Tea, for a sentence about Tea."""
    rows = [text for each in checks for target in each.targets for text in _texts_in(target, only_rows=True)]
    naming = [each for each in rows if name.strip() and _has_words(each, name)]
    if naming and not any(entry(name).compiled().search(each) or each in sentence for each in naming):
        raise Refusal(f"That is the row of “{naming[0]}”, and the sentence is about “{name}”.")


def _texts_in(chain: Chain, *, only_rows: bool = False) -> Iterator[str]:
    """Yield the words by which a locator finds its element, or only those by which it finds its row."""
    for call in chain.calls:
        given = [each for name, each in call.options if name in ("name", "has", "has_text")]
        if call.name in ("get_by_text", "get_by_label", "get_by_placeholder", "shown"):
            given += call.arguments
        for each in given if call.name == "filter" or not only_rows else ():
            if isinstance(each, Chain):
                yield from _texts_in(each)
            else:
                yield _words_of(each) if isinstance(each, Pattern) else str(each)


def _words_of(pattern: Pattern) -> str:
    """Give back the text of a pattern that `bounded` or `by_role` made."""
    source = re.sub(r"\(\?<?!.*?\)|\( \\\(\\d\+\\\)\)\?|^\^|\$$", "", pattern.source)
    return re.sub(r"\\(.)|\[(.)[“‘][”’]\]", r"\1\2", source.replace(r"\s+", " "))


def require_grounded(operation: Operation, sentence: str, known: str) -> None:
    """Refuse the absence of a text that was never said or seen, since anything made up is absent."""
    if operation.verb.name != "absent" or re.search(loosely(text := operation.values[0]), known, _FLAGS):
        return
    if not (_WORD.fullmatch(text) and _stems(text) & _stems(sentence)):
        raise Refusal(
            f'"{text}" is neither in the scenario nor on an earlier page, so its absence shows nothing. '
            "Name a text that is, or one word that is like one of the sentence's."
        )


def require_telling(
    sentence: str, checks: Sequence[Operation], elements: Sequence[Element], *, may_be_new: bool
) -> None:
    """Refuse checks that the action may not have made true, unless they are about what the sentence names."""
    masked = Words().read(sentence)
    if re.search(LITERAL, masked) or _NUMBER.search(_NO_CLAIM.sub("", masked)):
        return
    if not _TROUBLE.search(masked) and not (checks := _meant(masked, checks)):
        raise Refusal("The sentence denies nothing, and the action did not make these things absent.")
    facts = [value for each in checks for value in (each.verb.name, *each.values)]
    facts += (
        f"{each.tag} {each.role} {each.name} {each.text[:200]} {' '.join(each.hints)}" for each in elements
    )
    if not _stems(sentence) & _stems(" ".join(facts)):
        raise Refusal(
            "These checks are about nothing that the sentence names, and the action did not make them true."
        )
    if not may_be_new and _CHANGE.search(masked) and not _STAYS.search(masked):
        raise Refusal("The sentence speaks of a change, and these checks held before the action too.")


def _stems(text: str) -> set[str]:
    stems = (word[:_STEM] for word in _WORD.findall(text.casefold()))
    return {each for each in stems if not _FILLER.fullmatch(each)}


def require_given_values(sentence: str, actions: Sequence[Operation], known: str, given: str) -> None:
    """Refuse to type a value of the resolver's own while one that the sentence quotes goes unused.

    `known` has the page's words and what was typed before, since a sentence also quotes the names of things.
    `given` has all that the scenario says.
    """
    words = Words()
    typed = [each.values[0] for each in actions if each.verb.name == "fill"]
    invented = [each for each in typed if each and each not in given]
    used = " ".join([known, *(value for each in actions for value in each.values)])
    unused = [each for each in words.each(words.read(sentence)) if each.casefold() not in used.casefold()]
    if invented and (unused := [each for each in unused if not each.startswith(("/", "http", "$"))]):
        raise Refusal(f'The sentence gives "{unused[0]}", and you would type "{invented[0]}" instead.')
