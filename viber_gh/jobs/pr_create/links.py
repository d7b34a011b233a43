"""Finds the issues that a branch is about."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from viber_gh.config.conventions import Work
from viber_gh.errors import BadInput
from viber_gh.git.branch import Message
from viber_gh.github.client import Client
from viber_gh.github.failures import Refused
from viber_gh.github.model import Repo
from viber_gh.github.reads.repos import read_record
from viber_gh.github.target import parse_reference
from viber_gh.text import markdown

KEYWORD = r"(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?)"
REFERENCE = (
    r"(?:(?<![\w/.-])(?:[\w-]++/[\w.-]++)?#\d{1,9}\b|https?://[\w.:-]++/[\w-]++/[\w.-]++/issues/\d{1,9}\b)"
)
# In "Fixes #3, #4 is still open" the list ends at #3.
_LIST = rf"{REFERENCE}(?:(?>(?:, ?|,? and | ){REFERENCE})++(?! +\w))?"
# viber marks a commit's issue with the trailer `Refs:`, and closes that issue with the pull request.
_MENTION = re.compile(
    rf"(?:\b(?P<closes>{KEYWORD}:?)|(?P<trailer>^refs:)"
    r"|\b(?:refs?|see(?: also)?|part[ -]of|relate[sd](?:[ -]to)?):?)"
    rf" +(?P<issues>{_LIST})",
    re.IGNORECASE | re.MULTILINE,
)
# What may stand before a keyword that is meant: not "will", "to" or "does not".
_MEANT = re.compile(
    r"(?:^|[^\w\s\"']|\b(?:and|also|this|it|which|that|should|commit|change|patch|pr))\s*\Z", re.I | re.M
)
_DENIAL = re.compile(r"(?:\bnot|n['’]t|\bpartially|\bpartly)(?: \w+)? $", re.IGNORECASE)
# `12-totals`, `fix/12-totals` or `totals-issue-12`, but no date or version.
_IN_BRANCH = re.compile(
    r"(?:^|/)#?([1-9]\d{0,6})(?=$|[-_][^\W\d])|(?<![^\W_])(?:issues?|gh)[-_/#]?([1-9]\d{0,6})(?![\d.])",
    re.IGNORECASE,
)
_MOST_LOOKED_UP = 30
_COMMON_WORDS = {"the", "and", "for", "with", "fix"}


@dataclass(frozen=True)
class IssueLink:
    """An issue that the pull request closes or refers to."""

    repo: Repo
    number: int
    closes: bool
    source: str
    """Where it was found, for the user to judge by."""
    is_guess: bool = False
    must_echo: str = ""
    """`2-factor-auth` is about issue 2 only if that issue's title shares a word with this text."""
    is_trailer: bool = False
    title: str = ""

    @property
    def issue(self) -> tuple[int, str]:
        return self.number, str(self.repo).lower()

    def reference(self, home: Repo) -> str:
        return f"{'' if self.repo.same_as(home) else self.repo}#{self.number}"


def named(reference: str, home: Repo, source: str, *, closes: bool = True) -> IssueLink:
    address, number = parse_reference(reference, "issues")
    return IssueLink(address.repo if address else home, number, closes, source)


def is_meant(keyword: str, before: str) -> bool:
    """Tell whether a closing keyword says that the issue is fixed, and not that it will be or is not."""
    # "Round totals fixes #1" is meant too, as the verb's ending shows.
    return bool(_MEANT.search(before) or keyword.lower().endswith("es")) and not _DENIAL.search(before)


def in_text(text: str, home: Repo, source: str) -> Iterator[IssueLink]:
    prose = markdown.edit_prose(markdown.normalise(text), str, keep=lambda _: "`")
    for mention in _MENTION.finditer(prose):
        before = prose[max(mention.start() - 40, 0) : mention.start()]
        closes = bool(mention["trailer"] or (mention["closes"] and is_meant(mention["closes"], before)))
        for reference in re.findall(REFERENCE, mention["issues"]):
            with suppress(BadInput):
                yield replace(
                    named(reference, home, source, closes=closes), is_trailer=bool(mention["trailer"])
                )


def found(
    messages: Sequence[Message], spec_issue: str, branch: str, work: Sequence[Work], home: Repo
) -> list[IssueLink]:
    """Find the issues that the commits, the spec and the branch's name point at."""
    links = [
        replace(link, closes=link.closes and not each.subject.startswith("Revert "))
        for each in messages
        for link in in_text(f"{each.subject}\n\n{each.body}", home, "a commit")
    ]
    only_referred_to = {each.issue for each in links if not each.closes}
    links = [each for each in links if not (each.is_trailer and each.issue in only_referred_to)]
    with suppress(BadInput):
        links.append(named(spec_issue, home, "the spec"))
    by_pattern = (match.groupdict().get("issue") for each in work if (match := each.match(branch)))
    guess = None if branch.startswith(("release", "version")) else _IN_BRANCH.search(branch)
    leading, labelled = guess.groups() if guess else (None, None)
    by_name = next(filter(None, by_pattern), labelled)
    number = by_name or leading
    # A commit that only refers to the issue knows better than the branch's name.
    if number and not any(each.number == int(number) and each.repo.same_as(home) for each in links):
        words = " ".join([branch, *(each.subject for each in messages)])
        must_echo = "" if by_name or branch.endswith(number) else words
        links.append(
            IssueLink(home, int(number), True, "the branch's name", is_guess=True, must_echo=must_echo)
        )
    return links


def merged(links: Iterable[IssueLink]) -> list[IssueLink]:
    """Keep one link for each issue, preferring one that closes it."""
    by_issue: dict[tuple[int, str], IssueLink] = {}
    for link in sorted(links, key=lambda each: not each.closes):
        by_issue.setdefault(link.issue, link)
    return [link for _, link in sorted(by_issue.items(), key=lambda pair: pair[0])]


def checked(client: Client, links: Sequence[IssueLink]) -> tuple[list[IssueLink], list[IssueLink]]:
    """Look the links up. Return the real ones with their titles, and those that lead to no issue."""
    real, missing = [], []
    for link in links[:_MOST_LOOKED_UP]:
        try:
            record = read_record(client, link.repo, link.number)
        except Refused:
            real.append(link)
            continue
        if record is None or (link.is_guess and (record.is_pull or not record.is_open)):
            missing.append(link)
        else:
            fits = not link.must_echo or bool(_stems(link.must_echo) & _stems(record.title))
            real.append(replace(link, title=record.title, closes=link.closes and fits and not record.is_pull))
    return [*real, *links[_MOST_LOOKED_UP:]], missing


def _stems(text: str) -> set[str]:
    return {word[:4] for word in re.findall(r"[^\W\d_]{3,}", text.lower())} - _COMMON_WORDS
