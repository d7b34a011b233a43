"""What the Action and the App remember of a pull request. They keep it in a hidden line of their list."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from viber_gh.github.model import WORKFLOWS, PullRequest
from viber_gh.github.writes import sticky
from viber_gh.github.writes.comments import is_ours
from viber_gh.jobs.pr_feedback.reading import markers

SIZE_LIMIT = 20_000
_HAD_FAILURES = "checks"
_HAD_RESULT = "verify"
# Under their login, an author who renamed their account would pass for someone else.
_AUTHOR = "(author)"
_DISMISSED = re.compile(r"dismissed:([a-z\d-]+):([0-9a-f]+):(\S+)")
_SENT = re.compile(r"sent:([a-z\d-]+):([0-9a-f]+):([0-9a-f]+)")


@dataclass(frozen=True)
class Dismissal:
    """Who took an item off the list."""

    login: str
    digest: str
    """Of the item's comments at that time. It lapses when they change."""
    is_authors: bool = False


@dataclass
class ListRecord:
    """The dismissals and the sent replies that the feedback list records."""

    dismissed: dict[str, Dismissal] = field(default_factory=dict)
    sent: dict[str, dict[str, str]] = field(default_factory=dict)
    """By key, the commits that a reply was sent for, as `markers.cited_commits` gives them."""
    had_failures: bool = False
    """Whether the list has shown a failed check. It then stays, so that the next failure posts no new one."""
    had_result: bool = False
    """Whether it has shown a result of `verify`, after which it stays too."""

    @classmethod
    def of(cls, pull: PullRequest) -> "ListRecord":
        """Read the record from our own list only. A copy by the author could name anyone as dismisser."""
        record = cls()
        ours = (each for each in pull.conversation if is_ours(each, pull.viewer) or is_ours(each, WORKFLOWS))
        # A reply may repeat any words of the author's, and is no list.
        for comment in (each for each in ours if not markers.replied_to(each.body)):
            for word in sticky.note_in(comment.body, markers.TASK_LIST).split():
                if word == _HAD_FAILURES:
                    record.had_failures = True
                elif word == _HAD_RESULT:
                    record.had_result = True
                elif dismissed := _DISMISSED.fullmatch(word):
                    key, digest, login = dismissed.groups()
                    is_authors = login == _AUTHOR
                    login = pull.author.login if is_authors else login
                    record.dismissed[key] = Dismissal(login, digest, is_authors)
                elif sent := _SENT.fullmatch(word):
                    record.sent.setdefault(sent[1], {})[sent[2]] = sent[3]
        return record

    def add_replies(self, bodies: Iterable[str]) -> None:
        """Record the commits that these replies cite."""
        for body in bodies:
            if (key := markers.replied_to(body)) and (cited := markers.cited_commits([body])):
                self.sent[key] = self.sent.pop(key, {}) | cited

    def dump(self) -> str:
        """Write the record. Past the limit it drops the newest replies, which are still on GitHub."""
        words = [_HAD_FAILURES] if self.had_failures else []
        words += [_HAD_RESULT] if self.had_result else []
        words += (
            f"dismissed:{key}:{each.digest}:{_AUTHOR if each.is_authors else each.login}"
            for key, each in sorted(self.dismissed.items())
        )
        words += (
            f"sent:{key}:{sha}:{mark}" for key, cited in self.sent.items() for sha, mark in cited.items()
        )
        text = " ".join(words)
        return text if len(text) <= SIZE_LIMIT else text[:SIZE_LIMIT].rpartition(" ")[0]
