"""Says why a file was ranked, and where in it to look. Each statement can be checked at the commit."""

import math
import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence

from viber_gh.jobs.triage import words
from viber_gh.jobs.triage.clues import Clues
from viber_gh.jobs.triage.passages import Reading
from viber_gh.jobs.triage.paths import Paths
from viber_gh.jobs.triage.ranking import RankingModel, Search
from viber_gh.jobs.triage.report import AffectedFile, Confidence, Evidence, EvidenceKind
from viber_gh.jobs.triage.roles import FileRole
from viber_gh.jobs.triage.signals import rarity, terms_of_path
from viber_gh.jobs.triage.symbols import Definition
from viber_gh.text import escape

_SHOWN_TERMS = 5
_SHOWN_NAMES = 3
_QUOTE_WIDTH = 100
_TELLING_NAME = 0.3
_LONG_QUOTE = 6
_WELL_COVERED = 0.5
_COVERED = 0.3
_COMMENT = re.compile(rb"[ \t]*(?:# |//|/?\*|--)")
# Words are compared without punctuation, so the run may start at the call that the message is given to.
_CALL_AROUND = re.compile(r"^[\w .:]+\(\w?[\"'`]")


def quoted(text: str) -> str:
    return escape.code(text, _QUOTE_WIDTH)


def describe(path: str, belief: float, search: Search, clues: Clues) -> AffectedFile:
    """Give a ranked file its reasons, and the line to look at."""
    reading, found = search.readings[path], search.signals
    by_name = {each.name: each for each in reversed(reading.definitions)}
    reasons: list[tuple[Evidence, int | None]] = []

    if frame := found.frames.get(path):
        line = (
            frame.line if frame.line and frame.line <= _line_at(reading, len(reading.content) - 1) else None
        )
        # The reporter may run another version, so a line counts only while it is still in that function.
        if frame.function in by_name and not (line and frame.function in _names_around(reading, line)):
            line = _line_at(reading, by_name[frame.function].offset)
        where = (
            f"{frame.path.rpartition('/')[2]}:{frame.line}" if frame.line else frame.path.rpartition("/")[2]
        )
        within = f" in {quoted(frame.function)}" if frame.function else ""
        reasons.append(
            (Evidence(EvidenceKind.FRAME, f"stack frame {quoted(where)}{within}", is_direct=True), line)
        )
    if (quote := reading.quote) and (quote.is_error or len(quote.text.split()) >= _LONG_QUOTE - 1):
        in_comment = _COMMENT.match(reading.content, reading.content.rfind(b"\n", 0, quote.offset) + 1)
        if quote.is_error and not in_comment:
            kind, label = EvidenceKind.ERROR_TEXT, "exact error text"
        else:
            kind, label = EvidenceKind.EXACT_TEXT, "exact text"
        direct = quote.is_error or len(quote.text.split()) >= _LONG_QUOTE
        reasons.append(
            (
                Evidence(kind, f"{label} {quoted(_CALL_AROUND.sub('', quote.text))}", direct),
                _line_at(reading, quote.offset),
            )
        )
    if mention := found.mentions.get(path):
        spelled, line = mention
        fits = line and line <= _line_at(reading, len(reading.content) - 1)
        reasons.append(
            (
                Evidence(EvidenceKind.NAMED, f"named in the issue as {quoted(spelled)}", is_direct=True),
                line if fits else None,
            )
        )
    telling = sorted(
        ((weight, name) for name, weight in found.defined[path].items() if weight >= _TELLING_NAME),
        reverse=True,
    )
    if names := [name for _, name in telling[:_SHOWN_NAMES] if name in by_name]:
        direct = any(
            (name in clues.code_names or words.looks_like_code(name))
            and not words.vague_terms().issuperset(words.terms_of[name] or [name])
            for name in names
        )
        # Inside a class that the issue names, the passage that fits says more than the class's first line.
        inside = names[0] in _names_around(reading, _line_at(reading, reading.best_offset))
        line = None if inside or not direct else _line_at(reading, by_name[names[0]].offset)
        reasons.append(
            (Evidence(EvidenceKind.DEFINES, f"defines {', '.join(map(quoted, names))}", direct), line)
        )
    if shared := _shared_words(path, search, clues):
        reasons.append(
            (
                Evidence(
                    EvidenceKind.SHARED_TERMS,
                    f"shares the terms {', '.join(map(quoted, shared))}",
                    is_direct=False,
                ),
                None,
            )
        )

    line = next((line for _, line in reasons if line), _line_at(reading, reading.best_offset))
    return AffectedFile(
        path, line, ".".join(_names_around(reading, line)) or None, tuple(each for each, _ in reasons), belief
    )


def named_side_files(search: Search, clues: Clues) -> Iterator[tuple[AffectedFile, bool]]:
    """Yield the documents, settings and tests that the issue names, each with whether its title does."""
    paths = Paths(path for path, role in search.index.roles.items() if role is not FileRole.LEFT_OUT)
    traced = {frame.path for frame in clues.frames}
    for spelled in clues.paths:
        files, depth = paths.ending_like(spelled)
        if len(files) != 1 or depth <= min(spelled.count("/"), files[0].count("/")):
            continue
        role = search.index.roles[files[0]]
        # A test in a trace is where the fault showed, and not where it is.
        fits = role is FileRole.SIDE or (role is FileRole.TEST and spelled not in traced)
        if fits and (depth > 1 or ("/" not in files[0] and spelled not in traced)):
            evidence = Evidence(
                EvidenceKind.NAMED, f"named in the issue as {quoted(spelled)}", is_direct=True
            )
            yield AffectedFile(files[0], None, None, (evidence,)), spelled in clues.title_paths


def named_but_left_out(search: Search, clues: Clues) -> tuple[str, ...]:
    """List the files that the issue names or has in a trace, and that are not searched."""
    roles = search.index.roles
    paths = Paths(roles)
    found = []
    for spelled in (*(frame.path for frame in clues.frames), *clues.paths):
        files, depth = paths.ending_like(spelled)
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


def _names_around(reading: Reading, line: int) -> list[str]:
    """Name the definition that holds a line, after the one that holds that, judged by indentation."""
    lines = reading.content.split(b"\n", line)[:line]
    offset = sum(map(len, lines[:-1])) + line - 1
    definitions = reading.definitions[: bisect_right([each.offset for each in reading.definitions], offset)]

    def indent(start: int) -> int:
        text = reading.content[start : start + 200]
        return len(text) - len(text.lstrip(b" \t"))

    around: list[Definition] = []
    depth = indent(offset) if lines[-1].strip() else 200
    if lines[-1].strip() and definitions and definitions[-1].offset == offset:
        depth += 1  # A definition holds its own first line.
    for each in reversed(definitions):
        if indent(each.offset) < depth:
            around.append(each)
            depth = indent(each.offset)
    return [each.name for each in reversed(around[:2])]
