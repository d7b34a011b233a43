"""Sorts a pull request's threads and remarks into items, and finds those that have their marked reply."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from viber_gh.github.model import Anchor, Author, Comment, PullRequest, Review, Thread
from viber_gh.github.trust import first_line
from viber_gh.github.writes.comments import is_ours
from viber_gh.jobs.pr_feedback.reading import boilerplate, bot_findings, bots, markers, phrases
from viber_gh.jobs.pr_feedback.reading.bot_findings import BotFinding
from viber_gh.system.lazy import cached_property
from viber_gh.text import slash

Marks = Callable[[Comment, str], bool]
"""Whether a comment bears a marker, from someone whose markers count."""


class ItemKind(StrEnum):
    """Where on the pull request an item was written."""

    THREAD = "thread"
    CONVERSATION = "conversation"
    REVIEW = "review"


@dataclass(frozen=True)
class ItemMessage:
    """One comment of an item."""

    comment: Comment
    text: str
    """The body without boilerplate and slash commands."""
    is_reply: bool
    """One of the marked replies that end a round."""


@dataclass(frozen=True)
class ReviewItem:
    """A thread, a remark outside the threads, or one finding in a bot's remark."""

    kind: ItemKind
    key: str
    comments: tuple[Comment, ...]
    replies: tuple[Comment, ...]
    thread: Thread | None = None
    review: Review | None = None
    finding: BotFinding | None = None
    whole_body: str = ""
    """For the first of the items that a bot's remark was cut into, all of that remark."""

    @property
    def opening(self) -> Comment:
        return self.comments[0]

    @property
    def review_state(self) -> str | None:
        return self.review.state if self.review else None

    @cached_property
    def anchor(self) -> Anchor | None:
        if self.thread:
            return self.thread.anchor
        if not self.finding:
            return None
        first, last = self.finding.lines[0], self.finding.lines[-1]
        return Anchor(
            path=self.finding.path,
            whole_file=False,
            on_old_side=False,
            starts_on_old_side=False,
            hunk="",
            original_commit=self.review.commit if self.review else None,
            original_line=last,
            original_start_line=first,
            line=last,
            start_line=first,
        )

    @property
    def answered(self) -> bool:
        return bool(self.replies) and not self._unanswered and not self.promise

    @cached_property
    def promise(self) -> Comment | None:
        """The last reply, if it only says that the work is to come."""
        return self.replies[-1] if self.replies and is_promise(self.replies[-1].body) else None

    @cached_property
    def unmarked(self) -> tuple[Comment, ...]:
        """Its comments without our marked replies."""
        reply_ids = {reply.id for reply in self.replies}
        return tuple(each for each in self.comments if each.id not in reply_ids)

    @property
    def digest(self) -> str:
        return markers.digest_of_all(self.unmarked)

    @cached_property
    def messages(self) -> tuple[ItemMessage, ...]:
        reply_ids = {reply.id for reply in self.replies}
        return tuple(ItemMessage(each, self._text_of(each), each.id in reply_ids) for each in self.comments)

    @cached_property
    def round(self) -> tuple[ItemMessage, ...]:
        """What the last reply has not answered: what came after it, was edited since, or crossed it."""
        return tuple(each for each in self.messages if each.comment.id in self._unanswered)

    @cached_property
    def _unanswered(self) -> set[int]:
        if not self.replies:
            return {each.id for each in self.comments}
        reply = self.replies[-1]
        later = self.comments[self.comments.index(reply) + 1 :] if self.thread else ()
        earlier = self.unmarked[: len(self.unmarked) - len(later)][-markers.MOST_READ :]
        if (read := markers.digests_read_by(reply.body)) is None:
            unread = [each for each in earlier if each.edited_at and each.edited_at > reply.created_at]
        else:
            unread = [each for each in earlier if markers.digest(each) not in read]
        return {each.id for each in (*unread, *later)}

    def _text_of(self, comment: Comment) -> str:
        body = slash.without_command_lines(comment.body)
        if comment.author.is_bot and self.anchor:
            body = boilerplate.without_logs(body)
        return boilerplate.fold(body, by_bot=comment.author.is_bot)


@dataclass(frozen=True)
class ReviewItems:
    """A pull request's items, sorted by whether they still need a reply."""

    pull: PullRequest
    open: tuple[ReviewItem, ...]
    answered: tuple[ReviewItem, ...]
    resolved: tuple[ReviewItem, ...]
    passed_over: int
    """Remarks that are not feedback: the author's own, a bot's notices, and hidden or ignored ones."""

    @property
    def skipped(self) -> int:
        return len(self.answered) + self.passed_over


def is_promise(reply: str) -> bool:
    """Tell whether a reply only promises work. One by viber, or that cites a commit or issue, does not."""
    if markers.cited_commits([reply]) or markers.deferred_to(reply) or not markers.digests_read_by(reply):
        return False
    return phrases.says("commitment", markers.written_words(reply))


def is_dismissal(comment: Comment) -> bool:
    """Tell whether a comment gives `/viber dismiss`. Its other words are then a reason, and no answer."""
    return any(each.name == "dismiss" for each in slash.commands(comment.body))


def read_items(pull: PullRequest, marks: Marks, ignored_logins: Sequence[str]) -> ReviewItems:
    """Sort a pull request's threads and remarks into open, answered and resolved items."""
    ignored = {Author.named(login.removeprefix("@").lower()).login for login in ignored_logins}
    threads = [_thread_item(thread, marks, pull.author) for thread in pull.threads]
    resolved = [item for item in threads if item.thread and item.thread.resolved]
    unresolved = [item for item in threads if item.thread and not item.thread.resolved]
    candidates = [*unresolved, *_remarks(pull, marks)]
    wanted = [
        item
        for item in candidates
        if not all(each.author.login.lower() in ignored for each in _written_by_others(item))
        and (item.thread or _is_feedback(item, pull.author))
    ]
    return ReviewItems(
        pull,
        open=tuple(item for item in wanted if not item.answered),
        answered=tuple(item for item in wanted if item.answered),
        resolved=tuple(resolved),
        passed_over=len(candidates) - len(wanted),
    )


def _written_by_others(item: ReviewItem) -> list[Comment]:
    """Return the comments that are not our replies. A person in an ignored bot's thread still counts."""
    return [item.opening, *(each for each in item.comments if not each.body.startswith(markers.REPLY_PREFIX))]


def _is_about_commands(comment: Comment, marks: Marks) -> bool:
    """Tell whether a comment is a slash command, our answer to one, or our list."""
    marker = first_line(comment.body)
    return slash.is_only_commands(comment.body) or (markers.is_notice(marker) and marks(comment, marker))


def _thread_item(thread: Thread, marks: Marks, pull_author: Author) -> ReviewItem:
    opening, *later = thread.comments
    key = str(opening.id)
    if thread.resolved:
        return ReviewItem(ItemKind.THREAD, key, thread.comments, (), thread=thread)
    later = [each for each in later if not (each.author.same_as(pull_author) and is_dismissal(each))]
    comments = (opening, *(each for each in later if not _is_about_commands(each, marks)))
    replies = tuple(each for each in comments if marks(each, markers.reply_marker(key)))
    return ReviewItem(ItemKind.THREAD, key, comments, replies, thread=thread)


def _remarks(pull: PullRequest, marks: Marks) -> Iterator[ReviewItem]:
    """Yield the items that are outside threads: in the conversation, and in the bodies of reviews."""
    by_first_line: dict[str, list[Comment]] = defaultdict(list)
    for comment in pull.conversation:
        by_first_line[first_line(comment.body)].append(comment)

    def replies_to(key: str) -> tuple[Comment, ...]:
        marker = markers.reply_marker(key)
        return tuple(each for each in by_first_line.get(marker, []) if marks(each, marker))

    remarks = []
    for comment in pull.conversation:
        is_own = comment.body.startswith(markers.REPLY_PREFIX) or _is_about_commands(comment, marks)
        is_old_list = markers.ends_a_list(comment.body) and is_ours(comment, pull.viewer)
        if comment.body.strip() and not is_own and not is_old_list:
            remarks.append(ReviewItem(ItemKind.CONVERSATION, f"comment-{comment.id}", (comment,), ()))
    for review in pull.reviews:
        if review.comment.body.strip() and not slash.is_only_commands(review.comment.body):
            remarks.append(
                ReviewItem(
                    ItemKind.REVIEW, f"review-{review.comment.id}", (review.comment,), (), review=review
                )
            )
    for remark in remarks:
        # A reply that does not say what it read answers the whole remark, with all of its findings.
        to_all = tuple(each for each in replies_to(remark.key) if markers.digests_read_by(each.body) is None)
        for part in _parts(remark):
            yield replace(part, replies=replies_to(part.key) or to_all)


def _parts(remark: ReviewItem) -> list[ReviewItem]:
    """Cut a bot's remark into one item for each finding, and one for the rest if that asks for more."""
    comment = remark.opening
    if not comment.author.is_bot or comment.body.startswith("<!-- viber"):
        return [remark]
    if remark.kind is ItemKind.CONVERSATION and not bots.is_review(comment, remark.messages[0].text):
        return [remark]
    body = bot_findings.split(comment.body)
    parts = [
        replace(remark, comments=(replace(comment, body=each.text),), finding=each) for each in body.findings
    ]
    if not parts or bots.asks_beyond_findings(body.rest):
        parts.append(replace(remark, comments=(replace(comment, body=body.rest),)))
    first, *others = parts
    return [
        replace(first, whole_body=comment.body),
        *(replace(part, key=f"{remark.key}-{number}") for number, part in enumerate(others, 2)),
    ]


def _is_feedback(remark: ReviewItem, pull_author: Author) -> bool:
    comment, text = remark.opening, remark.messages[0].text
    if comment.hidden or comment.author.same_as(pull_author):
        return False
    if comment.author.is_bot and remark.kind is ItemKind.CONVERSATION and not remark.finding:
        return bots.is_review(comment, text) and not markers.ends_a_list(comment.body)
    return bool(text)
