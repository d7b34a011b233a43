"""Gathers what each open item would be answered with: written words, pushed commits, or both."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from viber_gh.errors import BadInput
from viber_gh.formats.plans.sent import Sent, unsent_words
from viber_gh.git.checkout import Checkout
from viber_gh.jobs.pr_feedback.drafting import lost_fixes, rounds
from viber_gh.jobs.pr_feedback.drafting.reply_files import ReplyFile, ReplyFiles
from viber_gh.jobs.pr_feedback.drafting.trailers import CLOCK_SLACK, Fix, WithdrawnFix, read_trailers
from viber_gh.jobs.pr_feedback.reading import markers
from viber_gh.jobs.pr_feedback.reading.items import ReviewItem, ReviewItems
from viber_gh.jobs.pr_feedback.reading.keys import ItemKeys
from viber_gh.jobs.pr_feedback.reading.list_record import ListRecord
from viber_gh.jobs.pr_feedback.workspace import WorkspaceState
from viber_gh.text import escape, markdown
from viber_gh.text.redact import redact

# The rest of GitHub's limit is left for the markers and the commits.
WORDS_LIMIT = 60_000
_WRITE_ANEW = "write a new reply, or add a new commit"


@dataclass(frozen=True)
class ReplyDraft:
    """The words and the commits that an item would be answered with."""

    words: str = ""
    fixes: tuple[Fix, ...] = ()
    was_cut: bool = False
    note: str = ""
    """Why something that looks like a reply is not one."""
    problem: str = ""
    """Why the reply cannot be posted."""
    sent: Sent = field(default_factory=Sent)

    @property
    def ready(self) -> bool:
        return bool(self.words or self.fixes) and not self.problem


@dataclass(frozen=True)
class ReplyDrafts:
    """Each open item's draft, and what the user should know about their sources."""

    by_key: dict[str, ReplyDraft]
    warnings: list[str]


class Drafter:
    """Makes the drafts from reply files, commit trailers and the reflog."""

    def __init__(
        self,
        items: ReviewItems,
        keys: ItemKeys,
        files: ReplyFiles,
        state: WorkspaceState,
        record: ListRecord,
        checkout: Checkout | None,
    ) -> None:
        self._items, self._pull = items, items.pull
        self._state, self._record = state, record
        self._trailers = read_trailers(self._pull.commits, keys)
        self._lost = lost_fixes.find(checkout, self._pull, keys, {item.key for item in items.open})
        self._files = files
        first_keys: dict[str, str] = {}
        answered = {item.key for item in items.answered}
        self._first_of_task = {
            task.key: first_keys.setdefault(task.id, task.key)
            for task in state.tasks
            if not task.closed_as or task.key in answered
        }

    def gather(self, typed: Mapping[str, str]) -> ReplyDrafts:
        """Draft a reply for each open item. `typed` has the words given on the command line, by key."""
        by_key, warnings = {}, [*self._trailers.mistakes, *self._files.warnings]
        for item in self._items.open:
            sent = Sent(len(item.replies))
            try:
                sent = self._sent(item)
                by_key[item.key] = draft = self._draft(item, sent, typed.get(item.key))
                file = self._file_of(item)
                if draft.words and item.key not in typed and file and file.is_elsewhere:
                    warnings.append(f"The reply to {item.key} is read from another worktree: {file.shown}")
            except BadInput as error:
                by_key[item.key] = ReplyDraft(problem=str(error), sent=sent)
        for item in self._items.answered:
            with suppress(BadInput):
                if (file := self._file_of(item)) and _unsent(clean(file.read()), self._sent(item)):
                    warnings.append(
                        f"{file.shown} has words that were not sent, "
                        f"because this round already has a reply. To add them, edit {item.replies[-1].url}"
                    )
        return ReplyDrafts(by_key, warnings)

    def _file_of(self, item: ReviewItem) -> ReplyFile | None:
        """Find an item's reply file. That of a shared task's first item answers the others too."""
        has_own_answer = any(each.author.same_as(self._pull.author) for each in item.comments[1:])
        if self._files.has(item.key) or item.replies or has_own_answer:
            return self._files.of(item.key)
        return self._files.of(self._first_of_task.get(item.key, item.key))

    def _fixes_of(self, item: ReviewItem) -> list[Fix]:
        return [*self._trailers.fixes_by_key.get(item.key, ()), *self._lost.by_key.get(item.key, ())]

    def _sent_bodies(self, item: ReviewItem) -> list[str]:
        """Return an item's replies, with our own copies, which outlast an edit or a deletion."""
        return [*(reply.body for reply in item.replies), *self._files.posted(item.key)]

    def _sent(self, item: ReviewItem) -> Sent:
        bodies = self._sent_bodies(item)
        # `plan done` copies the file into its commit, from where a workflow may have posted it.
        fixes = self._fixes_of(item)
        unsent = rounds.unsent_fixes(fixes, self._record.sent.get(item.key, {}), self._pull)
        posted = (
            fix.explanation
            for fix in fixes
            if fix not in unsent or any(escape.prose(fix.explanation) in body for body in bodies)
        )
        return Sent(len(item.replies), [*map(markers.written_words, bodies), *posted])

    def _draft(self, item: ReviewItem, sent: Sent, typed: str | None) -> ReplyDraft:
        file, all_fixes = self._file_of(item), self._fixes_of(item)
        written = clean(file.read()) if file else ""
        if not (written or all_fixes or typed):
            return ReplyDraft(note=self._why_no_commit(item), sent=sent)
        words, note = self._new_words(item, file, written, sent)
        sent = replace(sent, held_back="" if words or not sent.texts else written)
        if typed:
            words = self._typed_words(item, typed, words, sent)

        cited = self._record.sent.get(item.key, {}) | markers.cited_commits(self._sent_bodies(item))
        fixes = rounds.unsent_fixes(all_fixes, cited, self._pull, self._sent_bodies(item))
        if not typed:
            _require_consistent(fixes, words)
        if fixes and not words:
            words, fixes, note = self._from_commits_alone(item, fixes, sent)
        if not words and not fixes:
            return ReplyDraft(note=f"{note}: {_WRITE_ANEW}", sent=sent)

        # A reply takes the item off the list, and with it a request that nobody has read.
        if unread := rounds.unread_request(item, self._pull, self._state):
            raise BadInput(
                f"{rounds.what_happened(unread)} after your plan was written.",
                f"Read it with `viber-gh pr-feedback {self._pull.number}`, then reply.",
            )
        if file and not (typed or fixes) and self._tells_of_withdrawn_fix(item, file, words):
            if item.key in self._lost.unpushed:
                return ReplyDraft(note=self._why_no_commit(item), sent=sent)
            raise BadInput(
                f"{self._why_no_commit(item)}, so its words may no longer be true.",
                "Write a new reply, or send the same one with -m.",
            )
        fitted = _fitted(words)
        quotable = tuple(
            fix if self._has_own_words(item, fix) else replace(fix, subject="", explanation="")
            for fix in fixes
        )
        return ReplyDraft(fitted, quotable, was_cut=fitted != words, sent=sent)

    def _has_own_words(self, item: ReviewItem, fix: Fix) -> bool:
        """Tell whether a fix's words were surely written for the item. Only then may a reply quote them."""
        return not fix.may_be_mixed or (item.key, fix.subject) in self._lost.subjects

    def _withdrawn(self, item: ReviewItem) -> WithdrawnFix | None:
        return self._trailers.reverted.get(item.key) or self._lost.dropped.get(item.key)

    def _tells_of_withdrawn_fix(self, item: ReviewItem, file: ReplyFile, words: str) -> bool:
        """Whether the reply file was written while a fix stood that is gone now, or repeats its words."""
        if not (withdrawn := self._withdrawn(item)):
            return False
        is_older = file.saved_at < withdrawn.at + CLOCK_SLACK
        return is_older or not unsent_words(words, [withdrawn.fix.explanation])

    def _why_no_commit(self, item: ReviewItem) -> str:
        if item.key in self._lost.unpushed:
            return "its fix is not pushed yet"
        if withdrawn := self._withdrawn(item):
            return f"{withdrawn.fix.commit.sha[:7]} addressed it, but that change is not in the pull request"
        first = self._first_of_task.get(item.key, item.key)
        if first != item.key and first in self._trailers.fixes_by_key and not item.replies:
            return f"it shares a task with {first}, whose commit does not name it"
        return ""

    def _new_words(
        self, item: ReviewItem, file: ReplyFile | None, written: str, sent: Sent
    ) -> tuple[str, str]:
        """Return what the reply file says for this round, and the reason to give if that is nothing."""
        words = _unsent(written, sent)
        if not (file and words) or any(rounds.is_retouched(words, reply.body) for reply in item.replies):
            when = " in an earlier round" if item.replies else ", and deleted"
            return "", f"its reply was sent{when}"
        # "Done." elsewhere in the conversation may answer another remark, so only a thread can tell.
        last = item.comments[-1]
        if last.author.same_as(self._pull.viewer) and last.body.split() == words.split():
            return "", "you have already posted these words by hand"
        later = rounds.request_after(file.saved_at, item, self._pull)
        # In a first round, listing a later request is taken for having read it.
        is_unlisted = item.key not in self._state.last_seen
        if later and (item.replies or (is_unlisted and (later.comment.edited_at or file.is_elsewhere))):
            return "", f"{rounds.what_happened(later)} after the reply file was last saved"
        return words, ""

    def _typed_words(self, item: ReviewItem, typed: str, from_file: str, sent: Sent) -> str:
        if from_file and from_file.split() != typed.split() and (file := self._files.of(item.key)):
            raise BadInput(f"{file.shown} has other words for it.", "Leave -m out, or delete that file.")
        # The same command, run again after a follow-up, is no answer to that.
        if item.replies and not rounds.was_round_listed(item, self._state) and not _unsent(typed, sent):
            raise BadInput(
                "These words were sent in an earlier round.",
                f"Read what came since with `viber-gh pr-feedback {self._pull.number}`, then reply.",
            )
        return typed

    def _from_commits_alone(
        self, item: ReviewItem, fixes: list[Fix], sent: Sent
    ) -> tuple[str, list[Fix], str]:
        """Return the words and the fixes to send, and the reason to give if there are neither."""
        last = fixes[-1]
        if later := rounds.request_after(max(each.made_at for each in fixes), item, self._pull):
            return "", [], f"{rounds.what_happened(later)} after {last.commit.sha[:7]} was first made"
        if not all(each.changes_nothing for each in fixes):
            return "", fixes, ""
        if not self._has_own_words(item, last):
            return "", [], f"{last.commit.sha[:7]} was rewritten, and may hold another commit's words"
        if words := escape.prose(_unsent(last.explanation, sent)):
            return words, fixes, ""
        return "", [], f"{last.commit.sha[:7]} has neither a change nor new words"


def clean(words: str) -> str:
    """Remove secrets, and any markers that were copied, from a person's reply."""
    return markers.written_words(redact(words).lstrip("\n"))


def _require_consistent(fixes: Sequence[Fix], words: str) -> None:
    """Raise if the reply is a refusal whose commit now makes the change after all."""
    for fix in fixes:
        if fix.contradicts_itself and not unsent_words(words, [fix.explanation]):
            raise BadInput(
                f"Commit {fix.commit.sha[:7]} says `(no change)`, but it now changes files, "
                "so its words may no longer be true.",
                "Write a new reply, or reword the commit.",
            )


def _unsent(written: str, sent: Sent) -> str:
    if sent.texts and len(written) > WORDS_LIMIT and not unsent_words(_fitted(written), sent.texts):
        return ""  # They were sent, cut to fit.
    return unsent_words(written, sent.texts)


def _fitted(words: str) -> str:
    if len(words) <= WORDS_LIMIT:
        return words
    kept, cut = markdown.fit(markdown.blocks(words), WORDS_LIMIT)
    if not kept:
        raise BadInput(f"The reply's first paragraph is over {WORDS_LIMIT:,} characters.", "Shorten it.")
    return f"{kept.rstrip()}\n\n_Cut to fit GitHub's size limit. Paragraphs left out: {cut}._"
