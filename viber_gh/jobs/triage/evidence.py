"""Says why a file was ranked, and where in it to look. Each statement can be checked at the commit."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from viber_gh.jobs.triage import quotes, words
from viber_gh.jobs.triage.clues import Clues
from viber_gh.jobs.triage.mentions import Mention
from viber_gh.jobs.triage.passages import Reading
from viber_gh.jobs.triage.ranking import RankingModel, Search
from viber_gh.jobs.triage.report import AffectedFile, Confidence, Evidence, EvidenceKind
from viber_gh.jobs.triage.roles import FileRole
from viber_gh.jobs.triage.signals import rarity, terms_of_path
from viber_gh.text import escape, symbols
from viber_gh.text.traces import Frame

_SHOWN_TERMS = 5
_SHOWN_NAMES = 3
_QUOTE_WIDTH = 100
_TELLING_NAME = 0.3
_LONG_QUOTE = 6
_WELL_COVERED = 0.5
_COVERED = 0.3
_COMMENT = re.compile(rb"[ \t]*(?:# |//|/?\*|--)")
_INCLUDE = re.compile(rb"[ \t]*#[ \t]*include\b")
# Words are compared without punctuation, so the run may start at the call that the message is given to.
_CALL_AROUND = re.compile(r"^[\w .:]+\(\w?[\"'`]")


def quoted(text: str) -> str:
    return escape.code(text, _QUOTE_WIDTH)


class _Reason(NamedTuple):
    """A piece of evidence, with the line that it points at."""

    evidence: Evidence
    line: int | None = None


def describe(path: str, belief: float, search: Search, clues: Clues) -> AffectedFile:
    """Give a ranked file its reasons, and the line to look at."""
    reading = search.readings[path]
    frame, mention = search.signals.frames.get(path), search.signals.mentions.get(path)
    if frame and mention and not frame.function and frame.line == mention.line:
        frame = None  # It is a place in a sentence, as in "see cart.py:8".
    naming = _by_name(reading, mention) if mention else None
    found = [
        _by_frame(reading, frame) if frame else None,
        _by_quote(reading, clues),
        naming,
        _by_definitions(reading, search.signals.defined[path], clues),
        _by_shared_words(path, search, clues),
    ]
    reasons = [reason for reason in found if reason]
    # The line that the reporter gives outranks the ones that we worked out.
    lines = (reason.line for reason in (naming, *reasons) if reason and reason.line)
    return _affected(path, reading, reasons, next(lines, _line_at(reading, reading.best_offset)), belief)


def describe_side_file(path: str, search: Search, clues: Clues) -> AffectedFile:
    """Give its reason to a test, a document or a file of settings, which is not ranked."""
    reading = search.readings[path]
    frame, mention = search.signals.frames.get(path), search.signals.mentions.get(path)
    reasons = [_by_name(reading, mention)] if mention else []
    if frame and not (mention and mention.line):
        evidence, line = _by_frame(reading, frame)
        # Build tools also give a line for what went well, as in "configure.ac:36: installing".
        is_fault = bool(frame.function) or frame in clues.complaints
        reasons.append(_Reason(replace(evidence, is_direct=evidence.is_direct and is_fault), line))
    return _affected(path, reading, reasons, next((each.line for each in reasons if each.line), None), 0)


def _affected(
    path: str, reading: Reading, reasons: Sequence[_Reason], line: int | None, belief: float
) -> AffectedFile:
    symbol = ".".join(_names_around(reading, line)) if line else ""
    found = tuple(reason.evidence for reason in reasons)
    given = [at for each, at in reasons if at and each.is_direct and each.kind is not EvidenceKind.DEFINES]
    return AffectedFile(path, line, symbol or None, found, belief, is_line_given=line in given)


def _by_frame(reading: Reading, frame: Frame) -> _Reason:
    line = _line_if_present(reading, frame.line)
    # The reporter may run another version, so a line counts only while it is still in that function.
    if not (line and frame.function in _names_around(reading, line)):
        line = _first_line_of(reading, frame.function) or line
    name = frame.path.rpartition("/")[2]
    where = quoted(f"{name}:{frame.line}" if frame.line else name)
    within = f" in {quoted(frame.function)}" if frame.function else ""
    # A compiler lists the files that include the one at fault.
    is_direct = not (line and _INCLUDE.match(reading.content.split(b"\n", line)[line - 1]))
    return _Reason(Evidence(EvidenceKind.FRAME, f"stack frame {where}{within}", is_direct), line)


def _by_quote(reading: Reading, clues: Clues) -> _Reason | None:
    quote = quotes.longest(reading.content, reading.phrases, clues)
    if not quote or not (quote.is_error or len(quote.text.split()) >= _LONG_QUOTE - 1):
        return None
    in_comment = _COMMENT.match(reading.content, reading.content.rfind(b"\n", 0, quote.offset) + 1)
    if quote.is_error and not in_comment:
        kind, label = EvidenceKind.ERROR_TEXT, "exact error text"
    else:
        kind, label = EvidenceKind.EXACT_TEXT, "exact text"
    # A path or a list of arguments is a run of words too, but no message.
    is_message = kind is EvidenceKind.ERROR_TEXT and " " in quote.text
    # Any program has a line such as `i = 0; i < 32; i++`.
    has_substance = sum(len(name) > 2 for name in words.names_in(quote.text)) >= _LONG_QUOTE // 2
    is_direct = is_message or (has_substance and len(quote.text.split()) >= _LONG_QUOTE)
    text = f"{label} {quoted(_CALL_AROUND.sub('', quote.text))}"
    return _Reason(Evidence(kind, text, is_direct), _line_at(reading, quote.offset))


def _by_name(reading: Reading, mention: Mention) -> _Reason:
    text = f"named in the issue as {quoted(mention.spelled)}"
    return _Reason(
        Evidence(EvidenceKind.NAMED, text, is_direct=True), _line_if_present(reading, mention.line)
    )


def _by_definitions(reading: Reading, defined: Mapping[str, float], clues: Clues) -> _Reason | None:
    telling = sorted(
        ((weight, name) for name, weight in defined.items() if weight >= _TELLING_NAME), reverse=True
    )
    names = [name for _, name in telling[:_SHOWN_NAMES] if _first_line_of(reading, name)]
    if not names:
        return None
    is_direct = any(
        (name in clues.code_names or words.looks_like_code(name))
        and not words.vague_terms().issuperset(words.terms_of[name] or [name])
        for name in names
    )
    # Inside a class that the issue names, the passage that fits says more than the class's first line.
    is_inside = names[0] in _names_around(reading, _line_at(reading, reading.best_offset))
    line = _first_line_of(reading, names[0]) if is_direct and not is_inside else None
    return _Reason(
        Evidence(EvidenceKind.DEFINES, f"defines {', '.join(map(quoted, names))}", is_direct), line
    )


def _by_shared_words(path: str, search: Search, clues: Clues) -> _Reason | None:
    if not (shared := _shared_words(path, search, clues)):
        return None
    text = f"shares the terms {', '.join(map(quoted, shared))}"
    return _Reason(Evidence(EvidenceKind.SHARED_TERMS, text, is_direct=False))


def named_but_left_out(search: Search, clues: Clues) -> tuple[str, ...]:
    """List the files that the issue names or has in a trace, and that are not searched."""
    roles = search.index.roles
    found = []
    for spelled in (*(frame.path for frame in clues.frames), *clues.paths):
        files, depth = search.index.paths.ending_like(spelled)
        if len(files) != 1 or roles[files[0]] is not FileRole.LEFT_OUT:
            continue
        # The reporter's own `node_modules/a/index.js` is not our `dist/index.js`.
        if depth > min(spelled.lstrip("./").count("/"), files[0].count("/")):
            found.append(files[0])
    return tuple(dict.fromkeys(found))


def confidence(
    ranking: Sequence[AffectedFile], search: Search, clues: Clues, model: RankingModel
) -> Confidence:
    """Judge the ranking. Some file always leads, so a lead counts only together with evidence."""
    leaders = ranking[:3]
    belief = sum(each.belief for each in leaders)
    direct = any(reason.is_direct for each in leaders for reason in each.evidence)
    covered = max((_coverage(each.path, search, clues) for each in leaders), default=0)
    if belief >= model.high and (direct or covered >= _WELL_COVERED):
        return Confidence.HIGH
    return Confidence.MEDIUM if direct or (belief >= model.low and covered >= _COVERED) else Confidence.LOW


def _terms_in(path: str, search: Search) -> set[str]:
    return search.index.sources[path].counts.keys() | terms_of_path(path.split("/"))


def _coverage(path: str, search: Search, clues: Clues) -> float:
    """Measure how much of the issue's text is in the file. A word that no file has counts against it."""
    unknown = rarity(1, len(search.index.sources) + 1)
    held = _terms_in(path, search)
    # `macOS` gives three terms, and is still one word.
    said = [words.terms_of[name] for name in {*clues.title_names, *clues.body_names}]
    parts = {term for terms in said for term in terms} - {terms[-1] for terms in said if terms}
    best = 0.0
    for terms in (clues.title_terms, clues.title_terms + clues.prose_terms):
        weights = {
            term: search.signals.rarity.get(term, unknown) for term in terms.keys() - words.vague_terms()
        }
        shared = held & weights.keys()
        if len(shared - parts) > 1:
            best = max(best, math.fsum(weights[term] for term in shared) / math.fsum(weights.values()))
    return best


def _shared_words(path: str, search: Search, clues: Clues) -> list[str]:
    """List the most telling words that the issue shares with the file, as the issue spells them."""
    held, rare = _terms_in(path, search), search.signals.rarity
    spellings = {term: term for term in clues.terms if not term.isascii()}
    for name in sorted({*clues.body_names, *clues.title_names}, reverse=True):
        if (terms := words.terms_of[name]) and not words.is_stopword(name):
            spellings[terms[-1]] = name
    weights = {
        term: rare.get(term, 1) * (3 if term in clues.title_terms else 1) for term in held & spellings.keys()
    }
    return [
        spellings[term] for term in sorted(weights, key=lambda term: (-weights[term], term))[:_SHOWN_TERMS]
    ]


def _line_at(reading: Reading, offset: int) -> int:
    return reading.content.count(b"\n", 0, max(offset, 0)) + 1


def _line_if_present(reading: Reading, line: int | None) -> int | None:
    return line if line and line <= _line_at(reading, len(reading.content) - 1) else None


def _names_around(reading: Reading, line: int) -> list[str]:
    return symbols.names_around(reading.content, reading.definitions, line)


def _first_line_of(reading: Reading, name: str | None) -> int | None:
    return next((_line_at(reading, each.offset) for each in reading.definitions if each.name == name), None)
