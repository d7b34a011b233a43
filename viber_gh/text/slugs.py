"""A title as the name of a file, a folder or a branch."""

import unicodedata

_LETTERS = str.maketrans({"ł": "l", "ø": "o", "đ": "d", "ß": "ss", "æ": "ae", "œ": "oe", "ı": "i", "þ": "th"})
_MOST_CHARACTERS = 60
# A file's name may have 255 bytes, and a stamp or an ending joins the slug.
_MOST_BYTES = 180


def slug(title: str) -> str:
    """As viber makes them, but letters of other scripts stay, with the marks that they are spelled with."""
    kept = ["-"]
    for each in unicodedata.normalize("NFKD", unicodedata.normalize("NFKC", title).lower()).translate(
        _LETTERS
    ):
        if not unicodedata.category(each).startswith("M"):
            kept.append(each if each.isalnum() else "-")
        elif not kept[-1].isascii():
            kept.append(each)
    words = "-".join(filter(None, unicodedata.normalize("NFC", "".join(kept)).split("-")))
    return words[:_MOST_CHARACTERS].encode()[:_MOST_BYTES].decode(errors="ignore").strip("-")
