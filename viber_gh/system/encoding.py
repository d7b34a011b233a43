"""The ways in which bytes become text. Each reader picks one, once, as it reads."""

import codecs
from pathlib import Path

from viber_gh.errors import BadInput

Codec = tuple[str, str]
"""An encoding and its error handler."""
ONLY_UTF_8: Codec = ("utf-8", "strict")
_ANY_BYTES: Codec = ("utf-8", "surrogateescape")
_MARK = "\ufeff"


def strict(content: bytes, name: str) -> str:
    """Decode a file that a person saved, dropping a byte order mark and turning line ends into `\\n`."""
    try:
        return content.decode("utf-8-sig").replace("\r\n", "\n").replace("\r", "\n")
    except UnicodeDecodeError as error:
        raise BadInput(f"{name} is not UTF-8 text.", "Save it as UTF-8 and run this again.") from error


def packaged(path: Path) -> str:
    """Read a data file that comes with viber-gh."""
    return strict(path.read_bytes(), path.name)


def lossy(content: bytes) -> str:
    """Decode text that is only searched or shown, such as a log. What is not UTF-8 becomes U+FFFD."""
    return content.decode("utf-8-sig", errors="replace")


def decode(content: bytes, codec: Codec = _ANY_BYTES) -> str:
    """Decode so that `encode` gives every byte back. This is for git's paths and for files that we edit."""
    return content.decode(*codec)


def encode(text: str, codec: Codec = _ANY_BYTES) -> bytes:
    """Undo `decode`."""
    return text.encode(*codec)


def codec_of(content: bytes) -> Codec:
    """Choose the codec for a file that may be UTF-16, which its byte order mark tells."""
    for mark, name in ((codecs.BOM_UTF16_LE, "utf-16-le"), (codecs.BOM_UTF16_BE, "utf-16-be")):
        if content.startswith(mark) and len(content) % 2 == 0:
            return name, "surrogatepass"
    return _ANY_BYTES


def without_mark(text: str) -> str:
    """Drop the byte order mark that `decode` keeps."""
    return text.removeprefix(_MARK)


def mark_of(text: str) -> str:
    """Return the text's byte order mark, if it has one, so that an edit can put it back."""
    return _MARK if text.startswith(_MARK) else ""


def line_ending(text: str) -> str:
    """Return the ending for lines that are added to a text."""
    return "\r\n" if "\r\n" in text else "\n"


def well_formed(text: str) -> str:
    """Replace each lone surrogate, which could be neither saved nor sent, with `?`."""
    return text.encode(errors="replace").decode()
