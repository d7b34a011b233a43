"""What has been said to a reviewer already. pr-feedback notes it, so that `plan done` knows it offline."""

import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass

from viber_gh.text import markdown
from viber_gh.text.redact import REDACTED, is_same_text

_TRAILER_LIKE = re.compile(r"^(?=[^\w\n]*+addresses[ \t]*+:)", re.IGNORECASE | re.MULTILINE)
_QUOTED_TRAILER = re.compile(rf"{_TRAILER_LIKE.pattern}[> ]++", _TRAILER_LIKE.flags)


@dataclass(frozen=True)
class Sent:
    """How often a review item has been answered, and in which words."""

    __pydantic_config__ = {"extra": "forbid"}  # noqa: RUF012
    rounds: int = 0
    texts: Sequence[str] = ()
    held_back: str = ""
    """The reply file's text, if it is no answer to this round as it stands."""

    @staticmethod
    def file_for(key: str) -> str:
        """Return the path of an item's record, from the plan's folder."""
        return f".generated/sent/{key}.json"

    @classmethod
    def parse(cls, text: str | None) -> "Sent":
        from pydantic import TypeAdapter  # pr-feedback only writes these, and need not wait for it.

        return TypeAdapter(cls).validate_python(json.loads(text)) if text else cls()

    def dump(self) -> str:
        return json.dumps(asdict(self)) + "\n"

    def new_in(self, written: str) -> str:
        """Return the words of a reply file that are new in this round."""
        return "" if written.split() == self.held_back.split() else unsent_words(written, self.texts)


def for_a_commit(words: str) -> str:
    """Quote each line that could pass for the commit's `Addresses:` trailer."""
    return _TRAILER_LIKE.sub("> ", words)


def _gist(block: str) -> str:
    """Reduce a paragraph to what stays the same on its way through a commit."""
    return " ".join(_QUOTED_TRAILER.sub("", block).split())


def unsent_words(written: str, sent_texts: Iterable[str]) -> str:
    """Remove what was sent from a reply. New words may lie above, below or between the old paragraphs."""
    for sent in filter(None, sent_texts):
        ours, theirs = markdown.blocks(written), set(map(_gist, markdown.blocks(sent)))
        present = set(map(_gist, ours))
        if REDACTED in written or REDACTED in sent:
            theirs = {next((each for each in present if is_same_text(each, gist)), gist) for gist in theirs}
        if present <= theirs:
            return ""
        if theirs <= present:
            written = "\n".join(block for block in ours if _gist(block) not in theirs)
        elif re.match(r"[ \t]*\n", written.removeprefix(sent)):
            written = written.removeprefix(sent).partition("\n")[2]
        written = written.strip("\n").rstrip()
    return written
