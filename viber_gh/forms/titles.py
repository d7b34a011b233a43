"""A template's `title` is either a prefix to keep, such as `[Bug]: `, or a placeholder to replace."""

import re

from viber_gh.forms.model import Template, folded

_PLACEHOLDER = re.compile(r"<[^<>]*+>\s*+$")
_SENTENCE_IN_BRACKETS = re.compile(r"\[(?:[^\s\]]++\s++){3}|\[[^\]]*?\btitle\b", re.IGNORECASE)
_UP_TO_COLON = re.compile(r"[^:：]{1,30}[:：]\s*")
_TAG = re.compile(r"\[[ -Z^-~]{1,30}\]\s+")


def prefix_of(template: Template) -> str:
    preset = _PLACEHOLDER.sub("", template.title).lstrip()
    preset = _SENTENCE_IN_BRACKETS.split(preset)[0]
    if preset[-1:].isalnum() or preset.rstrip().endswith((".", "…")):
        tag = _UP_TO_COLON.match(preset) or _TAG.match(preset)
        preset = tag[0] if tag else ""
    return preset if not preset or preset.endswith(("：", "】")) else f"{preset.rstrip()} "


def without_prefix(template: Template, title: str) -> str:
    title, prefix = title.strip(), prefix_of(template).strip()
    bare = prefix.rstrip(":： ")
    # `[Bug] Crash` has the prefix `[Bug]:`, but `Bugs everywhere` does not have `Bug:`.
    for start in (prefix, "" if bare[-1:].isalnum() else bare):
        if start and folded(title[: len(start)]) == folded(start):
            return title[len(start) :].lstrip(":： ")
    return title
