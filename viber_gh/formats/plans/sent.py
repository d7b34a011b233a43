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
    rounds: int = 0
    texts: Sequence[str] = ()
    held_back: str = ""
    """The reply file's text, if it is no answer to this round as it stands."""

    @staticmethod
    def file_for(key: str) -> str:
        """From the plan's folder."""
        return f".generated/sent/{key}.json"

    @classmethod
    def parse(cls, text: str | None) -> "Sent":
        return cls(**json.loads(text)) if text else cls()

    def dump(self) -> str:
        return json.dumps(asdict(self)) + "\n"

    def new_in(self, written: str) -> str:
        return "" if written.split() == self.held_back.split() else unsent_words(written, self.texts)


def for_a_commit(words: str) -> str:
    """No line of them may pass for the trailer."""
    return _TRAILER_LIKE.sub("> ", words)


def _gist(block: str) -> str:
    """What is left the same on the way through a commit."""
    return " ".join(_QUOTED_TRAILER.sub("", block).split())


def unsent_words(written: str, sent_texts: Iterable[str]) -> str:
    """People add a new answer above, below or between the paragraphs of the old one."""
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
