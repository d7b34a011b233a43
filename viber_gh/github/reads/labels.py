"""Checks labels before they are sent, because the API would create one that the repository lacks."""

import difflib
from collections.abc import Sequence
from dataclasses import dataclass

from viber_gh.github.client import Client
from viber_gh.github.failures import Refused
from viber_gh.github.model import Repo
from viber_gh.github.reads.repos import absent, read_labels


@dataclass(frozen=True)
class Sorted:
    """The labels that can be used, and what to say about those that the repository lacks."""

    usable: tuple[str, ...]
    skipped: tuple[str, ...] = ()
    """Sentences on those that a template or the config asked for. The web form skips them too."""
    mistakes: tuple[str, ...] = ()
    """Sentences on those that the user typed."""


def unique(*names: str) -> tuple[str, ...]:
    """Drop repeated names, ignoring case, and keep the first spelling."""
    spellings: dict[str, str] = {}
    for name in names:
        spellings.setdefault(name.lower(), name)
    return tuple(spellings.values())


def sort_labels(client: Client, repo: Repo, preset: Sequence[str], typed: Sequence[str]) -> Sorted:
    wanted = unique(*preset, *typed)
    try:
        offered = read_labels(client, repo) if wanted else []
    except Refused:
        offered = []
    if not offered:
        # With no label to compare with, none can be called a mistake.
        return Sorted(wanted)
    unknown = absent(wanted, offered)
    mistakes = []
    for name in absent(typed, offered):
        near = difflib.get_close_matches(name, offered, n=1)
        hint = f" Did you mean `{near[0]}`?" if near else ""
        mistakes.append(f"--label: {repo} has no label `{name}`.{hint}")
    return Sorted(
        usable=tuple(name for name in wanted if name not in unknown),
        skipped=tuple(f"The label `{name}` is left out: {repo} does not have it." for name in unknown),
        mistakes=tuple(mistakes),
    )
