"""Which issues a branch is about."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from viber_gh import markdown
from viber_gh.conventions import Work
from viber_gh.errors import BadInput
from viber_gh.git.branch import Message
from viber_gh.github.client import Client
from viber_gh.github.failures import Refused
from viber_gh.github.model import Repo
from viber_gh.github.repos import read_record
from viber_gh.github.target import parse_reference

KEYWORD = r"(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?)"
REFERENCE = (
    r"(?:(?<![\w/.-])(?:[\w-]++/[\w.-]++)?#\d{1,9}\b|https?://[\w.:-]++/[\w-]++/[\w.-]++/issues/\d{1,9}\b)"
)
_LIST = rf"{REFERENCE}(?:(?:, ?| and | ){REFERENCE})*+"
# viber marks a commit's issue with the trailer `Refs:`, and closes that issue with the pull request.
_MENTION = re.compile(
    rf"(?:\b(?P<closes>{KEYWORD}:?|^refs:)|\b(?:refs?|see(?: also)?|part[ -]of|relate[sd](?:[ -]to)?):?)"
    rf" +(?P<issues>{_LIST})",
    re.IGNORECASE | re.MULTILINE,
)
_DENIAL = re.compile(r"(?:\bnot|n['’]t|\bpartially|\bpartly)(?: \w+)? $", re.IGNORECASE)
# `12-totals`, `fix/12-totals` or `totals-issue-12`, but no date or version.
_IN_BRANCH = re.compile(
    r"(?:^|/)#?([1-9]\d{0,6})(?=$|[-_][^\W\d])|(?<![^\W_])(?:issues?|gh)[-_/#]?([1-9]\d{0,6})(?![\d.])",
    re.IGNORECASE,
)
_MOST_LOOKED_UP = 30


@dataclass(frozen=True)
class Link:
    repo: Repo
    number: int
    closes: bool
    source: str
    """Where it was found, for the user to judge by."""
    is_guess: bool = False
    title: str = ""

    def reference(self, home: Repo) -> str:
        return f"{'' if self.repo.same_as(home) else self.repo}#{self.number}"


def named(reference: str, home: Repo, source: str, *, closes: bool = True) -> Link:
    address, number = parse_reference(reference, "issues")
    return Link(address.repo if address else home, number, closes, source)


def in_text(text: str, home: Repo, source: str) -> Iterator[Link]:
    prose = markdown.edit_prose(markdown.normalise(text), str, keep=lambda _: "`")
    for mention in _MENTION.finditer(prose):
        is_denied = _DENIAL.search(prose[max(mention.start() - 40, 0) : mention.start()])
        for reference in re.findall(REFERENCE, mention["issues"]):
            with suppress(BadInput):
                yield named(reference, home, source, closes=bool(mention["closes"]) and not is_denied)


def found(
    messages: Sequence[Message], spec_issue: str, branch: str, work: Sequence[Work], home: Repo
) -> list[Link]:
    links = [
        link for each in messages for link in in_text(f"{each.subject}\n\n{each.body}", home, "a commit")
    ]
    with suppress(BadInput):
        links.append(named(spec_issue, home, "the spec"))
    by_pattern = (match.groupdict().get("issue") for each in work if (match := each.match(branch)))
    guess = None if branch.startswith(("release", "version")) else _IN_BRANCH.search(branch)
    number = next(filter(None, by_pattern), None) or (guess and (guess[1] or guess[2]))
    # A commit that only refers to the issue knows better than the branch's name.
    if number and not any(each.number == int(number) and each.repo.same_as(home) for each in links):
        links.append(Link(home, int(number), True, "the branch's name", is_guess=True))
    return links


def merged(links: Iterable[Link]) -> list[Link]:
    by_issue: dict[tuple[int, str], Link] = {}
    for link in sorted(links, key=lambda each: not each.closes):
        by_issue.setdefault((link.number, str(link.repo).lower()), link)
    return [link for _, link in sorted(by_issue.items(), key=lambda pair: pair[0])]


def checked(client: Client, links: Sequence[Link]) -> tuple[list[Link], list[Link]]:
    """The links with their titles, and those that lead to no issue."""
    real, false = [], []
    for link in links[:_MOST_LOOKED_UP]:
        try:
            record = read_record(client, link.repo, link.number)
        except Refused:
            real.append(link)
            continue
        if record is None or (link.is_guess and (record.is_pull or not record.is_open)):
            false.append(link)
        else:
            real.append(replace(link, title=record.title, closes=link.closes and not record.is_pull))
    return [*real, *links[_MOST_LOOKED_UP:]], false
