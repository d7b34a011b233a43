"""Decides which threads and remarks are still owed a reply."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum

from viber_gh import slash
from viber_gh.feedback import phrases
from viber_gh.feedback.boilerplate import fold
from viber_gh.feedback.markers import REPLY_PREFIX, ends_a_list, is_notice, reply_marker
from viber_gh.github.issue_writes import is_ours
from viber_gh.github.model import Author, Comment, PullRequest, Thread
from viber_gh.github.trust import first_line
from viber_gh.lazy import cached_property

Marks = Callable[[Comment, str], bool]
"""Whether a comment bears a marker, from someone whose markers count."""


class Kind(StrEnum):
    THREAD = "thread"
    CONVERSATION = "conversation"
    REVIEW = "review"


@dataclass(frozen=True)
class Message:
    comment: Comment
    text: str
    """The body without boilerplate and slash commands."""
    is_reply: bool
    """One of the marked replies that end a round."""


@dataclass(frozen=True)
class Item:
    kind: Kind
    key: str
    comments: tuple[Comment, ...]
    replies: tuple[Comment, ...]
    thread: Thread | None = None
    review_state: str | None = None

    @property
    def opening(self) -> Comment:
        return self.comments[0]

    @property
    def answered(self) -> bool:
        return bool(self.replies) and (self.thread is None or self.replies[-1].id == self.comments[-1].id)

    @cached_property
    def messages(self) -> tuple[Message, ...]:
        reply_ids = {reply.id for reply in self.replies}
        return tuple(
            Message(
                comment,
                fold(slash.without_command_lines(comment.body), by_bot=comment.author.is_bot),
                comment.id in reply_ids,
            )
            for comment in self.comments
        )

    @cached_property
    def round(self) -> tuple[Message, ...]:
        """What was said since the last reply."""
        start = max((index + 1 for index, each in enumerate(self.messages) if each.is_reply), default=0)
        return self.messages[start:]


@dataclass(frozen=True)
class Feedback:
    pull: PullRequest
    open: tuple[Item, ...]
    answered: tuple[Item, ...]
    resolved: tuple[Item, ...]
    passed_over: int
    """Remarks that are not feedback: the author's own, a bot's notices, and hidden or ignored ones."""

    @property
    def skipped(self) -> int:
        return len(self.answered) + self.passed_over


def sort_out(pull: PullRequest, marks: Marks, ignored_logins: Sequence[str]) -> Feedback:
    ignored = {Author.named(login.removeprefix("@").lower()).login for login in ignored_logins}
    threads = [_thread_item(thread, marks) for thread in pull.threads]
    resolved = [item for item in threads if item.thread and item.thread.resolved]
    unresolved = [item for item in threads if item.thread and not item.thread.resolved]
    candidates = [*unresolved, *_remarks(pull, marks)]
    wanted = [
        item
        for item in candidates
        if not all(each.author.login.lower() in ignored for each in _written_by_others(item))
        and (item.thread or _is_feedback(item, pull.author))
    ]
    return Feedback(
        pull,
        open=tuple(item for item in wanted if not item.answered),
        answered=tuple(item for item in wanted if item.answered),
        resolved=tuple(resolved),
        passed_over=len(candidates) - len(wanted),
    )


def _written_by_others(item: Item) -> list[Comment]:
    """A person who joins an ignored bot's thread must still be heard."""
    return [item.opening, *(each for each in item.comments if not each.body.startswith(REPLY_PREFIX))]


def _is_about_commands(comment: Comment, marks: Marks) -> bool:
    """A slash command, our answer to one, or our list: none of them asks for or answers anything."""
    marker = first_line(comment.body)
    return slash.is_only_commands(comment.body) or (is_notice(marker) and marks(comment, marker))


def _thread_item(thread: Thread, marks: Marks) -> Item:
    opening, *later = thread.comments
    key = str(opening.id)
    if thread.resolved:
        return Item(Kind.THREAD, key, thread.comments, (), thread=thread)
    comments = (opening, *(each for each in later if not _is_about_commands(each, marks)))
    replies = tuple(each for each in comments if marks(each, reply_marker(key)))
    return Item(Kind.THREAD, key, comments, replies, thread=thread)


def _remarks(pull: PullRequest, marks: Marks) -> Iterator[Item]:
    marked: dict[str, list[Comment]] = defaultdict(list)
    for comment in pull.conversation:
        marked[first_line(comment.body)].append(comment)

    def remark(kind: Kind, key: str, comment: Comment, state: str | None = None) -> Item:
        marker = reply_marker(key)
        replies = tuple(each for each in marked.get(marker, []) if marks(each, marker))
        return Item(kind, key, (comment,), replies, review_state=state)

    for comment in pull.conversation:
        is_own = comment.body.startswith(REPLY_PREFIX) or _is_about_commands(comment, marks)
        is_old_list = ends_a_list(comment.body) and is_ours(comment, pull.viewer)
        if comment.body.strip() and not is_own and not is_old_list:
            yield remark(Kind.CONVERSATION, f"comment-{comment.id}", comment)
    for review in pull.reviews:
        if review.comment.body.strip() and not slash.is_only_commands(review.comment.body):
            yield remark(Kind.REVIEW, f"review-{review.comment.id}", review.comment, review.state)


def _is_feedback(remark: Item, pull_author: Author) -> bool:
    comment = remark.opening
    if comment.hidden or comment.author.same_as(pull_author):
        return False
    text = remark.messages[0].text
    if comment.author.is_bot and remark.kind is Kind.CONVERSATION:
        headings = "\n".join(line for line in text.lower().split("\n") if line.startswith(("#", "**")))
        reviews = phrases.pattern("bot_review_heading").search(headings) or phrases.says("bot_demand", text)
        is_automatic = comment.body.startswith(("<!-- viber", "<!-- This is an auto-generated comment"))
        return bool(reviews) and not is_automatic and not ends_a_list(comment.body)
    return bool(text)
