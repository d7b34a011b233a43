"""The words by which two comments can be told to be about the same thing."""

import re

from viber_gh.jobs.pr_feedback import phrases

_LINK = re.compile(r"https?://\S+|(?<!\w)@[\w-]+")
_WORD = re.compile(r"[^\W\d_]{2,40}")
_READ_CHARACTERS = 2_000


def telling(text: str) -> frozenset[str]:
    """The stems of its words, without the commonest."""
    import snowballstemmer  # Most reviews compare no comments, and so need not load it.

    words = set(_WORD.findall(_LINK.sub(" ", text[:_READ_CHARACTERS]).lower())) - phrases.word_list(
        "stop_words"
    )
    # A stemmer keeps state, and the App has threads.
    return frozenset(snowballstemmer.stemmer("english").stemWords(list(words)))
