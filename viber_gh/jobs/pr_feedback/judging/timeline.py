"""What happened outside an item that bears on it: approvals, and the author's answers in the conversation."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from viber_gh.github.model import Author, Comment, PullRequest
from viber_gh.jobs.pr_feedback.reading import phrases, wording
from viber_gh.jobs.pr_feedback.reading.items import ReviewItem, is_dismissal
from viber_gh.jobs.pr_feedback.reading.phrases import Tone
from viber_gh.system.lazy import cached_property
from viber_gh.text import markdown, slash

_MENTION = re.compile(r"(?<![\w/])@([A-Za-z\d][\w-]*+)(?!/)")
# "cc @tom" only copies him in, and "@tom is right" speaks of him.
_ADDRESS = re.compile(
    r"\s*+(?:(?:ping|hi|hey|thanks)\W{1,3})?(?>@[\w-]++[\s,:/&]*+(?:and )?)++"
    r"(?!(?:is|was|has|had|said|says)\b(?! (?:it|this|that|there)\b)|['’]s\b)",
    re.IGNORECASE,
)
_STRUCK_OUT = re.compile(r"~~?[^~\n]++~~?|<(s|del|strike)>.*?</\1>")
_LINKED_ID = re.compile(r"#(?:issuecomment-|pullrequestreview-)(\d+)")
_WORD = re.compile(r"[^\W_]+")
# A shorter quotation could be from anywhere.
_QUOTED_WORDS = 3
_QUOTED_REACH = 50
_ANSWER_REACH = 50
_SHARED_TERMS = 2
_WRITE_UP_WORDS = 25


@dataclass(frozen=True)
class _Remark:
    """Someone's words in the conversation or in a review's body."""

    comment: Comment

    @cached_property
    def quotations(self) -> list[str]:
        lines = (line for line in self.comment.body.split("\n") if line.lstrip().startswith(">"))
        return [words for words in map(_bare_words, lines) if words.strip()]

    @cached_property
    def own_text(self) -> str:
        return _unquoted(self.comment.body)

    @cached_property
    def words(self) -> str:
        return _bare_words(self.own_text)

    @cached_property
    def mentions(self) -> set[str]:
        return _mentions(self.own_text)

    @cached_property
    def linked_ids(self) -> set[int]:
        return set(map(int, _LINKED_ID.findall(self.own_text)))

    def quotes(self, words: str) -> bool:
        return any(
            each in words and (each.count(" ") > _QUOTED_WORDS or each == words) for each in self.quotations
        )


class Timeline:
    """A pull request's reviews and remarks in order, indexed for the questions that decide a turn."""

    def __init__(self, pull: PullRequest) -> None:
        self.pull = pull
        self._reviews = {review.comment.id: review for review in pull.reviews}
        comments = sorted([*pull.conversation, *(each.comment for each in pull.reviews)], key=_order)
        people = [each for each in comments if not each.body.startswith("<!-- viber") and not each.hidden]
        self._remarks = [
            _Remark(each) for each in people if each.body.strip() and not slash.is_only_commands(each.body)
        ]
        self._by_author = [
            each
            for each in self._remarks
            if each.comment.author.same_as(pull.author) and not is_dismissal(each.comment)
        ]
        self._comments_by: dict[Author, list[Comment]] = {}
        for comment in people:
            self._comments_by.setdefault(comment.author, []).append(comment)
        self._approvals: dict[Author, list[Comment]] = {}

    def review_state(self, comment: Comment) -> str | None:
        """Return the state of the review that a comment was sent with, or is the body of."""
        review = self._reviews.get(comment.review_id or comment.id)
        return review.state if review else None

    def _commit_of(self, comment: Comment) -> str | None:
        """Return the head that a comment was written about, where GitHub says."""
        review = self._reviews.get(comment.review_id or comment.id)
        return review.commit if review else None

    def approves(self, comment: Comment) -> bool:
        """Whether a comment is an approval, or was sent with one."""
        state = self.review_state(comment)
        return state == "APPROVED" or (state != "CHANGES_REQUESTED" and _says_approved(comment.body))

    def approval_after(self, request: Comment, by: Author) -> Comment | None:
        """Find that person's first approval since a request, other than one that carries it."""
        if by not in self._approvals:
            self._approvals[by] = self._valid_approvals(by)
        later = (each for each in self._approvals[by] if _is_after(each, request))
        return next((each for each in later if not self._carries(each, request)), None)

    def _valid_approvals(self, by: Author) -> list[Comment]:
        approvals: list[Comment] = []
        for comment in (each for each in self._comments_by.get(by, ()) if each.author.same_as(by)):
            is_bare = not comment.body.strip() and comment.id not in self._reviews_with_threads
            if self.approves(comment):
                approvals.append(comment)
            elif is_bare and self.review_state(comment) == "CHANGES_REQUESTED":
                # With no words of its own, it can only mean the requests that were there.
                approvals.clear()
        return approvals

    def was_approved_since(self, comment: Comment) -> bool:
        """Whether any person but its writer has approved the pull request after a comment."""
        others = (each for each in self._comments_by if not each.is_bot and each != comment.author)
        return any(self.approval_after(comment, each) for each in others)

    def _carries(self, approval: Comment, request: Comment) -> bool:
        """Whether an approval belongs to the same reading of the code as a request, which then stays."""
        if approval.id in (request.id, request.review_id):
            return True
        commit = self._commit_of(request)
        is_same_code = commit is not None and (
            self._commit_of(approval) == commit or commit[:7] in approval.body
        )
        if phrases.says("reservation", approval.body) or _is_conditional(approval.body):
            return True
        if phrases.says("left_comments", approval.body):
            # "ACK, with some nits" on newer code means the threads that came with it, if any did.
            return is_same_code or approval.id not in self._reviews_with_threads
        # Reviewers who comment as they read end with a write-up.
        return is_same_code and len(wording.words_of(approval.body)) >= _WRITE_UP_WORDS

    def has_reviewed_newer_code(self, reviewer: Author, since: Comment) -> bool:
        """Whether they have come back to the pull request after a later push."""
        seen = self._commit_of(since)
        later = (
            self._commit_of(each) for each in self._comments_by.get(reviewer, ()) if _is_after(each, since)
        )
        return seen is not None and any(commit not in (None, seen) for commit in later)

    def was_pushed_to_since(self, comment: Comment) -> bool:
        if reviewed := self._commit_of(comment):
            return reviewed != self.pull.head_sha
        return any(each.committed_at >= comment.created_at for each in self.pull.commits)

    @cached_property
    def _reviews_with_threads(self) -> set[int | None]:
        return {comment.review_id for thread in self.pull.threads for comment in thread.comments}

    @cached_property
    def _thread_writers(self) -> set[Author]:
        return {comment.author for thread in self.pull.threads for comment in thread.comments}

    @cached_property
    def has_other_reviewers(self) -> bool:
        """Whether any person but the author has said anything."""
        people = {*self._comments_by, *self._thread_writers}
        return any(not each.is_bot and not each.same_as(self.pull.author) for each in people)

    def has_threads(self, person: Author) -> bool:
        return person in self._thread_writers

    def is_for_another_reviewer(self, comment: Comment) -> bool:
        """Whether it opens by addressing someone else, and never names the author."""
        author, text = self.pull.author.login.lower(), _unquoted(comment.body)
        if re.search(rf"(?<![\w-]){re.escape(author)}(?![\w-])", text.lower()):
            return False
        # An agent that opened the pull request is called by another name, such as @copilot.
        if not _ADDRESS.match(text) or self.pull.author.is_bot:
            return False
        return wording.is_readable(text) and not phrases.says("blocking", text)

    def quotes_another_reviewer(self, comment: Comment) -> bool:
        if not comment.body.lstrip().startswith(">"):
            return False
        remark, (start, _) = _Remark(comment), self._span(comment, comment)
        earlier = reversed(self._remarks[max(start - _QUOTED_REACH, 0) : start])
        source = next((each.comment.author for each in earlier if remark.quotes(each.words)), None)
        return source is not None and source not in (self.pull.author, comment.author)

    def _span(self, first: Comment, last: Comment) -> tuple[int, int]:
        """Return the index just past each of two comments among the remarks."""
        start, stop = (
            bisect_right(self._remarks, _order(each), key=lambda remark: _order(remark.comment))
            for each in (first, last)
        )
        return start, stop

    def answer_to(self, remark: ReviewItem) -> Comment | None:
        """Find the author's last comment that quotes or links a remark, or answers its writer."""
        request, words = remark.opening, _bare_words(_unquoted(remark.opening.body))
        start = bisect_right(
            self._by_author, (request.written_at, request.id), key=lambda each: _order(each.comment)
        )
        pointers: list[int | str] = [request.id, words, *_word_runs(words)]
        places = {place for each in pointers for place in self._answers_by_pointer.get(each, ())}
        answers = [
            each.comment
            for each in (self._by_author[place] for place in places if place >= start)
            # A link to a bot's review, or its name, does not say which finding is meant.
            if each.quotes(words) or (request.id in each.linked_ids and not remark.finding)
        ]
        if not request.author.is_bot:
            answers += self._answers_to_writer(request, start)
        return max(answers, key=_order, default=None)

    @cached_property
    def _answers_by_pointer(self) -> dict[int | str, list[int]]:
        """The places of the author's comments, by the ids, names and openings of quotations in them."""
        places: dict[int | str, list[int]] = defaultdict(list)
        for place, answer in enumerate(self._by_author):
            openings = (next(_word_runs(each), each) for each in answer.quotations)
            names = (f"@{login}" for login in answer.mentions)
            pointers: set[int | str] = {*answer.linked_ids, *openings, *names}
            for pointer in pointers:
                places[pointer].append(place)
        return dict(places)

    def _answers_to_writer(self, request: Comment, start: int) -> Iterator[Comment]:
        """Yield the author's next comment, or the first that names the writer and no other subject."""
        if start < len(self._by_author) and self._follows_directly(self._by_author[start], request):
            yield self._by_author[start].comment
            return
        naming = self._answers_by_pointer.get(f"@{request.author.login.lower()}", [])
        for place in naming[bisect_left(naming, start) :][:_ANSWER_REACH]:
            answer = self._by_author[place]
            is_about_else = answer.quotations or answer.linked_ids or _says_nothing(answer.own_text)
            if not is_about_else or _is_about(answer, request):
                yield answer.comment
                return

    def _follows_directly(self, answer: _Remark, request: Comment) -> bool:
        """Whether the author's next comment, which names nobody, reads as the answer."""
        if answer.mentions or answer.quotations:
            return False
        if _is_about(answer, request):
            return True
        start, stop = self._span(request, answer.comment)
        between = (each.comment for each in self._remarks[start : stop - 1])
        if any(not each.author.is_bot and phrases.tone(each.body) is not Tone.FRIENDLY for each in between):
            return False
        if _is_housekeeping(answer.own_text):
            return False
        opens_as_answer = phrases.pattern("answer_opening").match(phrases.own_words(answer.own_text))
        return bool(opens_as_answer) or phrases.tone(request.body) is Tone.QUESTION


def _order(comment: Comment) -> tuple[datetime, int]:
    return comment.created_at, comment.id


def _is_after(later: Comment, earlier: Comment) -> bool:
    """Order two comments. GitHub's times are whole seconds, so within one the ids decide."""
    return _order(later) > (earlier.written_at, earlier.id)


def _unquoted(body: str) -> str:
    return "\n".join(line for line in body.split("\n") if not line.lstrip().startswith(">"))


def _bare_words(text: str) -> str:
    """Reduce a text to words between spaces, since a quotation made by selecting loses its markup."""
    words = _WORD.findall(markdown.LINK.sub(r"\1", text).lower())
    return f" {' '.join(words)} "


def _word_runs(words: str) -> Iterator[str]:
    """Yield each run of as many words as the shortest quotation that counts."""
    each = words.split()
    return (" ".join(each[start : start + _QUOTED_WORDS]) for start in range(len(each) - _QUOTED_WORDS + 1))


def _mentions(text: str) -> set[str]:
    prose = markdown.edit_prose(text, str, keep=lambda _: " ") if "@" in text else ""
    return {login.lower() for login in _MENTION.findall(prose)}


def _is_housekeeping(text: str) -> bool:
    return phrases.says("housekeeping", text) and not phrases.says("fix_report", text)


def _says_nothing(text: str) -> bool:
    """Tell whether a comment is only something like "Rebased" or "Thanks for the review"."""
    return _is_housekeeping(text) or phrases.tone(text) is Tone.FRIENDLY


def _is_about(answer: _Remark, request: Comment) -> bool:
    ours, theirs = phrases.key_terms(answer.own_text), phrases.key_terms(_unquoted(request.body))
    return len(ours & theirs) >= max(min(_SHARED_TERMS, len(ours) // 2, len(theirs) // 2), 1)


def _says_approved(text: str) -> bool:
    """Whether a sentence says ACK or LGTM of the whole change, rather than promising or mentioning that."""
    for sentence in phrases.sentences(_STRUCK_OUT.sub("", text)):
        if not (word := phrases.pattern("approval").search(sentence)) or sentence.endswith("?"):
            continue
        before, after = sentence[: word.start()], sentence[word.end() :]
        if not (phrases.pattern("withheld").search(before) or phrases.pattern("only_partly").search(after)):
            return True
    return False


def _is_conditional(approval: str) -> bool:
    """Tell whether an approval goes on to ask, as in "LGTM, but please fix the rounding"."""
    for sentence in phrases.sentences(approval):
        if not (word := phrases.pattern("approval").search(sentence)):
            continue
        turn = phrases.pattern("contrast").search(sentence, word.end())
        if turn and phrases.pattern("demand").search(sentence, turn.end()):
            return True
    return False
