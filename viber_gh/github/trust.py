"""Decides whose hidden markers count. Otherwise any passer-by could hide a review by pasting one."""

from viber_gh.github.client import Client
from viber_gh.github.failures import Refused
from viber_gh.github.model import GHOST, Author, Comment, Subject
from viber_gh.github.reads.access import Role, role_of


def first_line(body: str) -> str:
    return body.partition("\n")[0].rstrip()


class MarkerTrust:
    """Trusts bots, the token's account, the subject's author, and people with write access."""

    def __init__(self, client: Client, subject: Subject) -> None:
        self._client = client
        self._subject = subject
        self._can_write: dict[Author, bool | None] = {GHOST: False}
        self._warned_of: set[Author] = set()

    def marks(self, comment: Comment, marker: str) -> bool:
        """Tell whether a comment starts with the marker and has a trusted author."""
        return first_line(comment.body) == marker and self.trusts(comment.author)

    def trusts(self, author: Author) -> bool:
        if author.is_bot or author.same_as(self._subject.viewer) or author.same_as(self._subject.author):
            return True
        can_write = self.has_write_access(author)
        if can_write is None and author not in self._warned_of:
            self._warned_of.add(author)
            self._client.notify(
                f"This token may not check whether {author.login} has write access, "
                "so items that they marked as answered are listed as open."
            )
        return bool(can_write)

    def has_write_access(self, author: Author) -> bool | None:
        """Ask GitHub, once for each person. None means that this token may not ask."""
        if author not in self._can_write:
            try:
                self._can_write[author] = role_of(self._client, self._subject.repo, author) >= Role.write
            except Refused:
                self._can_write[author] = None
        return self._can_write[author]
