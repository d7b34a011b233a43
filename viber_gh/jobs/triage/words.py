"""Cuts code and prose into the same terms: identifiers are split into words, and words are stemmed."""

import re
import threading
from collections import Counter
from functools import cache
from itertools import chain, pairwise
from pathlib import Path

import snowballstemmer

from viber_gh.system import encoding

RULES = Path(__file__).parent / "rules"
_LONGEST_NAME = 80
_REMEMBERED_NAMES = 500_000
# `bytes.translate` and `split` are several times faster than a regular expression.
_SEPARATORS = bytes(
    byte if chr(byte).isascii() and (chr(byte).isalnum() or byte == 95) else 32 for byte in range(256)
)
_ASCII_TO_SPACE = b" " * 128 + bytes(range(128, 256))
_PART = re.compile(r"[A-Z]?[a-z]+\d*|[A-Z]+\d*(?![a-z])|\d{3,}")
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_NON_LATIN = re.compile(f"([{_UNSPACED}]+)|[\u0370-\u06ff]{{3,}}")
_HIRAGANA = re.compile("[\u3040-\u309f]")
# A stemmer keeps state, and the App has threads. `terms_of` is a quicker cache than PyStemmer's own.
_stemmer, _stemming = snowballstemmer.stemmer("english"), threading.Lock()
_stemmer.maxCacheSize = 0


def spaced(content: bytes) -> str:
    """Replace each byte that cannot be in a name with a space."""
    return content.translate(_SEPARATORS).decode("ascii")


def names(content: bytes) -> list[str]:
    """Split code or prose into identifiers and words, as they are spelled."""
    return spaced(content).split()


def names_in(text: str) -> list[str]:
    return names(text.encode(errors="replace"))


class _Stems(dict[str, str]):
    """Maps a word to its stem, working each out on first use. A single letter has none."""

    def __missing__(self, word: str) -> str:
        stem = word.lower() if len(word) > 1 else ""
        if stem.isalpha():
            with _stemming:
                stem = _stemmer.stemWord(stem)
        self[word] = stem
        return stem


class _Terms(dict[str, tuple[str, ...]]):
    """Maps a name to its stemmed words, working each out on first use."""

    def __missing__(self, name: str) -> tuple[str, ...]:
        if len(name) > _LONGEST_NAME:
            return ()
        # A server meets new names for as long as it runs.
        if len(self) > _REMEMBERED_NAMES:
            self.clear()
            _stem_of.clear()
        parts = _PART.findall(name)
        terms = tuple(filter(None, map(_stem_of.__getitem__, parts)))
        # The whole name is a term too, and `fooBar` is the same one as `foo_bar`.
        if len(parts) > 1:
            terms += ("".join(parts).lower(),)
        self[name] = terms
        return terms


_stem_of = _Stems()
terms_of = _Terms()


def non_latin_terms(text: str) -> list[str]:
    """Cut other scripts into terms. Chinese, Japanese and Korean are matched two characters at a time."""
    terms: list[str] = []
    for match in _NON_LATIN.finditer(text):
        run = match[0].lower()
        terms += (run[index : index + 2] for index in range(max(len(run) - 1, 1))) if match[1] else [run]
    return terms


def count_terms(content: bytes) -> dict[str, int]:
    counts = dict(Counter(chain.from_iterable(map(terms_of.__getitem__, names(content)))))
    if not content.isascii():
        counts |= Counter(
            non_latin_terms(encoding.lossy(b" ".join(content.translate(_ASCII_TO_SPACE).split())))
        )
    return counts


@cache
def _stopwords() -> frozenset[str]:
    return frozenset((RULES / "stopwords.txt").read_text(encoding="utf-8").split())


def is_stopword(name: str) -> bool:
    return name.lower() in _stopwords()


@cache
def vague_terms() -> frozenset[str]:
    """Return the terms that any issue may say. They help to rank files, but prove nothing."""
    return frozenset(telling_terms((RULES / "vague.txt").read_text(encoding="utf-8")))


def telling_terms(text: str) -> Counter[str]:
    words = (name for name in names_in(text) if not is_stopword(name))
    others = (term for term in non_latin_terms(text) if without_grammar(term))
    return Counter([*(term for name in words for term in terms_of[name]), *others])


def without_grammar(text: str) -> str:
    """Remove hiragana, which in Japanese mostly spell endings and particles."""
    return _HIRAGANA.sub("", text)


def joined_pairs(text: str) -> Counter[str]:
    """Join neighbouring words, since people write "foreign key" where the code has `ForeignKey`."""
    said = [name.lower() for name in names_in(text)]
    pairs = (
        pair for pair in pairwise(said) if all(each.isalpha() and not is_stopword(each) for each in pair)
    )
    return Counter(
        each for first, second in pairs for each in {first + second, first + second.removesuffix("s")}
    )


def looks_like_code(name: str) -> bool:
    """Tell whether a name is spelled as no plain word would be."""
    return len(name) > 2 and ("_" in name or not (name[1:].islower() or name.isupper() or name.isdecimal()))
