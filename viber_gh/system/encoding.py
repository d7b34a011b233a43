"""The three ways in which bytes become text. Each reader picks one, once, as it reads."""

from viber_gh.errors import BadInput


def strict(content: bytes, name: str) -> str:
    """Decode a file that a person saved, dropping a byte order mark and turning line ends into `\\n`."""
    try:
        return content.decode("utf-8-sig").replace("\r\n", "\n").replace("\r", "\n")
    except UnicodeDecodeError as error:
        raise BadInput(f"{name} is not UTF-8 text.", "Save it as UTF-8 and run this again.") from error


def lossy(content: bytes) -> str:
    """Decode text that is only searched or shown, such as a log. What is not UTF-8 becomes U+FFFD."""
    return content.decode("utf-8-sig", errors="replace")


def decode(content: bytes) -> str:
    """Decode so that `encode` gives every byte back. This is for git's paths and for files that we edit."""
    return content.decode(errors="surrogateescape")


def encode(text: str) -> bytes:
    """Undo `decode`."""
    return text.encode(errors="surrogateescape")
