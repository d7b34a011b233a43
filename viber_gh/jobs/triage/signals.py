"""The first pass: what points at each source file, from the index alone."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain, pairwise

from viber_gh.jobs.triage import words
from viber_gh.jobs.triage.clues import Clues
from viber_gh.jobs.triage.index import CodeIndex, SourceFile
from viber_gh.jobs.triage.mentions import Mention
from viber_gh.text.paths import Paths, module_of
from viber_gh.text.traces import Frame

_SATURATION = 1.5
_LENGTH_EFFECT = 0.75
_FEW_NAMESAKES = 3
_ELSEWHERE = (
    "site-packages/",
    "node_modules/",
    "/usr/",
    "/lib/python",
    "/rustc/",
    "/pkg/mod/",
    "/gems/",
    ".cargo/",
)

Scores = dict[str, float]


@dataclass
class Signals:
    """Scores by signal and then by path, with the facts behind them."""

    scores: dict[str, Scores] = field(default_factory=lambda: defaultdict(lambda: defaultdict(float)))
    rarity: dict[str, float] = field(default_factory=dict)
    frames: dict[str, Frame] = field(default_factory=dict)
    mentions: dict[str, Mention] = field(default_factory=dict)
    """The files whose paths are anywhere in the issue."""
    named: dict[str, Mention] = field(default_factory=dict)
    """Those that the title or a sentence names beyond doubt."""
    defined: dict[str, dict[str, float]] = field(default_factory=lambda: defaultdict(dict))
    """For each file, the issue's names that it defines, and how much each says."""

    def raise_to(self, signal: str, path: str, value: float) -> None:
        scores = self.scores[signal]
        if value > scores[path]:
            scores[path] = value


def rarity(holders: int, total: int) -> float:
    """Compute BM25's inverse document frequency."""
    return math.log(1 + (total - holders + 0.5) / (holders + 0.5))


def damped(terms: Counter[str]) -> dict[str, float]:
    return {term: 1 + math.log(count) for term, count in terms.items()}


def gather(clues: Clues, index: CodeIndex) -> Signals:
    found = Signals()
    paths = Paths(index.sources)
    _shared_terms(found, clues, index)
    _path_terms(found, clues, index)
    _frames(found, clues, paths, index)
    _mentions(found, clues, paths, len(index.sources))
    _definitions(found, clues, index)
    return found


def _shared_terms(found: Signals, clues: Clues, index: CodeIndex) -> None:
    """Score each file by BM25, for the title, the prose and the code apart."""
    sources = index.sources
    average = sum(source.length for source in sources.values()) / (len(sources) or 1) or 1
    holders: dict[str, dict[str, float]] = defaultdict(dict)
    for path, source in sources.items():
        knee = _SATURATION * (1 - _LENGTH_EFFECT + _LENGTH_EFFECT * source.length / average)
        for term, count in source.counts.items():
            holders[term][path] = count / (count + knee)
    found.rarity = {term: rarity(len(paths), len(sources)) for term, paths in holders.items()}
    for signal, terms in (
        ("title", clues.title_terms),
        ("prose", clues.prose_terms),
        ("code", clues.code_terms),
        ("opening", clues.opening_terms),
        ("joined", clues.joined_terms),
    ):
        scores = found.scores[signal]
        for term, repeats in sorted(damped(terms).items()):
            weight = repeats * found.rarity.get(term, 0)
            for path, frequency in holders[term].items():
                scores[path] += weight * frequency
    for term in clues.title_terms:
        counts = {path: sources[path].counts[term] for path in holders[term]}
        total = sum(counts.values())
        for path, count in counts.items():
            # How much of the repository's use of a title word is in this one file.
            found.scores["title_share"][path] += found.rarity[term] * count / total
            # An error code, say, that hardly another file has.
            found.raise_to("rarest_in_title", path, 1 / len(counts))


def terms_of_path(parts: Sequence[str]) -> set[str]:
    return set(chain.from_iterable(map(words.terms_of.__getitem__, words.names_in(" ".join(parts)))))


def _path_terms(found: Signals, clues: Clues, index: CodeIndex) -> None:
    modules = {path: module_of(path) for path in index.sources}
    of_name = {path: terms_of_path(module[-1:]) for path, module in modules.items()}
    by_folder = {folder: terms_of_path(folder) for folder in {module[:-1] for module in modules.values()}}
    holders = Counter(
        term for path, module in modules.items() for term in of_name[path] | by_folder[module[:-1]]
    )
    weight = {term: rarity(count, len(modules)) for term, count in holders.items()}
    title, rarest = clues.title_terms.keys(), rarity(1, len(modules) + 1)
    body = damped(clues.prose_terms + clues.code_terms + clues.joined_terms)
    said_terms = clues.terms
    for path, module in modules.items():
        name, folder = of_name[path], by_folder[module[:-1]] - of_name[path]
        if said_terms.isdisjoint(name) and said_terms.isdisjoint(folder):
            continue
        for part, terms in (("name", name), ("folder", folder)):
            found.scores[f"{part}_in_title"][path] = math.fsum(weight[term] for term in terms & title)
            found.scores[f"{part}_in_body"][path] = math.fsum(
                weight[term] * body[term] for term in terms & body.keys()
            )
        if (stem := module[-1]) in clues.title_names and (spelled := words.terms_of[stem]):
            rare = found.rarity.get(spelled[-1], rarest) / rarest
            found.scores["rare_name_in_title"][path] = rare**2 / holders[spelled[-1]]
        if name:
            said = math.fsum(weight[term] for term in name if term in body or term in clues.title_terms)
            found.scores["name_covered"][path] = said / math.fsum(weight[term] for term in name)


def _frames(found: Signals, clues: Clues, sources: Paths, index: CodeIndex) -> None:
    position = 0
    for frame in clues.frames:
        files, depth = sources.ending_like(frame.path)
        files = [path for path in files if depth > 1 or not _is_namesake(frame, index.sources[path])]
        # A test's `utils.py` is not the source's.
        if files and depth >= index.paths.ending_like(frame.path)[1]:
            for path in files:
                found.frames.setdefault(path, frame)
                found.raise_to("in_trace", path, 1 / len(files))
                found.raise_to("innermost_frame", path, 1 / len(files) / (1 + position))
            position += 1


def _is_namesake(frame: Frame, source: SourceFile) -> bool:
    """Tell whether a frame that has the file's name, but not its folder, is of some other file."""
    if "/" not in source.path or "/" not in frame.path.lstrip("./"):
        return False
    lacks_function = frame.function and source.defines and frame.function not in source.defines
    # In Java the folder is the package, which the frame spells out.
    return (
        bool(lacks_function) or frame.path.endswith(".java") or any(map(frame.path.__contains__, _ELSEWHERE))
    )


def _mentions(found: Signals, clues: Clues, paths: Paths, total: int) -> None:
    traced = {frame.path.rpartition("/")[2] for frame in clues.frames}
    for spelled, line in clues.paths.items():
        if spelled.rpartition("/")[2] in traced and not line:
            continue
        files, depth = paths.ending_like(spelled)
        for path in files:
            # `blog/views.py` hints at `flask/views.py`, but does not name it.
            is_named = depth > 1 or "/" not in path or "/" not in spelled.lstrip("./")
            if is_named and len(files) <= _FEW_NAMESAKES:
                found.mentions.setdefault(path, Mention(spelled, line, spelled in clues.title_paths))
            found.raise_to("path_named" if depth > 1 else "file_named", path, 1 / len(files))
            # Every project has a `settings.py`, and the reporter may mean their own.
            stem = words.terms_of[module_of(path)[-1]]
            telling = found.rarity.get(stem[-1], 0) / rarity(1, total + 1) if stem else 0
            found.raise_to(
                "rare_file_named", path, telling / len(files) * (2 if spelled in clues.title_paths else 1)
            )
            found.raise_to("file_in_title", path, 1 / len(files) if spelled in clues.title_paths else 0)
            found.raise_to("line_linked", path, float(line is not None))
    for parts in [*clues.qualified, *(tuple(each.split("/")) for each in clues.paths if "/" in each)]:
        # The longest start of a dotted name that is a module.
        for end in range(min(len(parts), 12), 1, -1):
            files, depth = paths.of_module(parts[:end])
            if depth > 1:
                for path in files:
                    found.raise_to("module_named", path, 1 / len(files))
                break


def _definitions(found: Signals, clues: Clues, index: CodeIndex) -> None:
    said = clues.title_names | clues.body_names.keys()
    definers: dict[str, list[str]] = defaultdict(list)
    for source in index.sources.values():
        for name in said.intersection(source.defines):
            definers[name].append(source.path)
    for name, paths in sorted(definers.items()):
        terms = words.terms_of[name]
        if words.is_stopword(name) or not (terms or name.isupper()):
            continue
        # A name that the whole repository uses says little, wherever it is defined.
        rare = found.rarity.get(terms[-1], 0) / rarity(1, len(index.sources) + 1) if terms else 0.5
        telling = rare / len(paths) ** 0.7
        is_code = name in clues.code_names
        if name in clues.title_names:
            signal = "title_name" if is_code else "title_word"
        else:
            signal = "prose_name" if is_code else "other_name"
        if signal == "other_name" and not (words.looks_like_code(name) or clues.code_terms.keys() & terms):
            continue
        for path in paths:
            found.scores[f"defines_{signal}"][path] += telling
            found.raise_to("defines_repeated", path, telling * math.log1p(clues.body_names[name]))
            found.defined[path][name] = telling * {"title_name": 3, "prose_name": 2}.get(signal, 0.5)
    pairs = {pair for parts in clues.qualified for pair in pairwise(parts)}
    for owner, member in pairs:
        for path in definers.get(member, ()):
            if owner != member and (path in definers.get(owner, ()) or module_of(path)[-1] == owner):
                found.raise_to("defines_member", path, 1)
