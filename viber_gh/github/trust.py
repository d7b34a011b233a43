"""Decides whose markers count. Otherwise any passer-by could hide a review by pasting one."""

from viber_gh.github.client import Client
from viber_gh.github.failures import Refused
from viber_gh.github.model import GHOST, Author, Comment, Subject
from viber_gh.github.roles import Role, role_of


def first_line(body: str) -> str:
    return body.partition("\n")[0].rstrip()


class MarkerTrust:
    def __init__(self, client: Client, subject: Subject) -> None:
        self._client = client
        self._subject = subject
        self._can_write: dict[Author, bool] = {GHOST: False}

    def marks(self, comment: Comment, marker: str) -> bool:
        return first_line(comment.body) == marker and self.trusts(comment.author)

    def trusts(self, author: Author) -> bool:
        if author.is_bot or author.same_as(self._subject.viewer) or author.same_as(self._subject.author):
            return True
        if author not in self._can_write:
            self._can_write[author] = self._ask_permission(author)
        return self._can_write[author]

    def _ask_permission(self, author: Author) -> bool:
        try:
            return role_of(self._client, self._subject.repo, author) >= Role.write
        except Refused:
            self._client.notify(
                f"This token may not check whether {author.login} has write access, "
                "so items that they marked as answered are listed as open."
            )
            return False
