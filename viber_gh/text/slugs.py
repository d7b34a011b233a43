"""Turns a title into the name of a file, a folder or a branch."""

import unicodedata

_LETTERS = str.maketrans({"ł": "l", "ø": "o", "đ": "d", "ß": "ss", "æ": "ae", "œ": "oe", "ı": "i", "þ": "th"})
_MOST_CHARACTERS = 60
# A file's name may have 255 bytes, and a stamp or an ending joins the slug.
_MOST_BYTES = 180


def slug(title: str) -> str:
    """Make a slug as viber does, but keep letters of other scripts, with the marks that spell them."""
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
