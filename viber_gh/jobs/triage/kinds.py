"""Tells the kind of an issue that states it, in a label, an issue type or a tag in its title."""

import re
from collections.abc import Iterable
from functools import lru_cache

from viber_gh.jobs.triage.report import IssueKind
from viber_gh.jobs.triage.wording import name_pattern

_TAG = re.compile(r"[^\w\[(【]*+(?:[\[(【]([^\])】]{1,30})[\])】]|([\w -]{1,20}?)(?:\([\w -]*\))?[:：])")
_LABEL_PREFIX = re.compile(r"^(?:kind|type|category|[tck])\s*[:/-]+\s*")


def bare_label(label: str) -> str:
    """Strip a label's prefix and emoji: `Type: Bug 🐛` and `kind/bug` are both `bug`."""
    return _LABEL_PREFIX.sub("", re.sub(r":\w+:|[^\w\s:/-]", "", label.lower()).strip())


@lru_cache(maxsize=1000)
def kind_named_by(name: str) -> IssueKind | None:
    return next((kind for kind in IssueKind if name_pattern(kind).fullmatch(bare_label(name))), None)


def labelled_kind(names: Iterable[str]) -> tuple[IssueKind, str] | None:
    """Return the kind that one of the labels names, with that label. A bug outranks the other kinds."""
    named = [(kind, name) for name in names if (kind := kind_named_by(name))]
    return min(named, key=lambda each: list(IssueKind).index(each[0]), default=None)


def tagged_kind(title: str) -> tuple[IssueKind, str] | None:
    """Return the kind that a tag such as `[Bug]` or `feat:` names, with that tag."""
    tag = _TAG.match(title)
    kind = kind_named_by(tag[1] or tag[2]) if tag else None
    return (kind, tag[0]) if tag and kind else None
