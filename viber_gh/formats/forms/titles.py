"""Tells a prefix in a template's `title`, such as `[Bug]: `, from a placeholder that is to be replaced."""

import re

from viber_gh.formats.forms.model import Template, folded

# Emoji, then any short tags in brackets, then perhaps a word or two and a colon or a dash.
_PREFIX = re.compile(
    r"(?>[^\w\[【<({\"'.…]++|:\w++:)*+(?P<tags>(?>[\[【](?:[^\s\]】]++ ?){1,3}[\]】] ?)*+)"
    r"(?:(?>[\w/&-]++ ?){0,3}+(?:\([\w ]*+\))?[:：]|(?:\w++ ){0,2}[-–|](?= |$))?"
)
_TO_BE_REPLACED = re.compile(
    r"[\[【][^\]】]*?(?:\b(?:title|name|description|summary|date|here|your)\b|名称|标题|タイトル)",
    re.IGNORECASE,
)


def prefix_of(template: Template) -> str:
    preset = _TO_BE_REPLACED.split(template.title[:300])[0].strip()
    prefix = match[0].strip() if (match := _PREFIX.match(preset)) else ""
    # A lone word with a space after it is waiting for the rest.
    if not prefix and template.title == f"{preset} " and " " not in preset:
        prefix = preset
    return prefix if not prefix or prefix.endswith(("：", "】")) else f"{prefix} "


def without_prefix(template: Template, title: str) -> str:
    title, prefix = title.strip(), prefix_of(template).strip()
    bare = prefix.rstrip(":： ")
    # `[Bug] Crash` has the prefix `[Bug]:`, but `Bugs everywhere` does not have `Bug:`.
    for start in (prefix, "" if bare[-1:].isalnum() else bare):
        if start and folded(title[: len(start)]) == folded(start):
            return title[len(start) :].lstrip(":： ")
    return title
