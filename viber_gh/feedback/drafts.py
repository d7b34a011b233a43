"""Gathers what each open item would be answered with: written words, pushed commits, or both."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from viber_gh import inert, markdown
from viber_gh.errors import BadInput
from viber_gh.feedback import markers, rounds
from viber_gh.feedback.items import Feedback, Item
from viber_gh.feedback.keys import Keys
from viber_gh.feedback.trailers import changes_nothing, read_trailers, subject_and_explanation
from viber_gh.feedback.workspace import Workspace
from viber_gh.github.model import Commit, PullRequest
from viber_gh.plans.sent import Sent, unsent_words
from viber_gh.redact import redact

# The rest of GitHub's limit is left for the marker and the commits.
WORDS_LIMIT = 60_000


@dataclass(frozen=True)
class Draft:
    words: str = ""
    commits: tuple[Commit, ...] = ()
    was_cut: bool = False
    note: str = ""
    """Why something that looks like a reply is not one."""
    problem: str = ""
    """Why the reply cannot be posted."""
    sent: Sent = field(default_factory=Sent)

    @property
    def ready(self) -> bool:
        return bool(self.words or self.commits) and not self.problem


@dataclass(frozen=True)
class Drafts:
    by_key: dict[str, Draft]
    warnings: list[str]


def gather(feedback: Feedback, keys: Keys, workspace: Workspace, last_seen: Mapping[str, int]) -> Drafts:
    pull = feedback.pull
    trailers = read_trailers(pull.commits, keys)
    warnings = list(trailers.mistakes)
    names_by_key: dict[str, list[str]] = defaultdict(list)
    for stem, name in workspace.reply_files():
        if key := keys.named_by(stem):
            names_by_key[key].append(name)
        else:
            warnings.append(
                f"{workspace.shown(name)} is named for no item. Name it <key>.md, as the plan says."
            )

    by_key = {}
    for item in feedback.open:
        addressing = trailers.commits_by_key.get(item.key, [])
        sent = Sent(len(item.replies))
        try:
            sent = _sent(item, addressing, workspace)
            by_key[item.key] = _draft(
                item, pull, names_by_key[item.key], addressing, sent, workspace, last_seen.get(item.key)
            )
        except BadInput as error:
            by_key[item.key] = Draft(problem=str(error), sent=sent)
    for item in feedback.answered:
        with suppress(BadInput):
            written = _written(names_by_key[item.key], workspace)
            addressing = trailers.commits_by_key.get(item.key, [])
            if written and _unsent(written, _sent(item, addressing, workspace)):
                warnings.append(
                    f"{workspace.shown(names_by_key[item.key][0])} has words that were not sent, because "
                    f"this round already has a reply. To add them, edit {item.replies[-1].url}"
                )
    return Drafts(by_key, warnings)


def _written(names: Sequence[str], workspace: Workspace) -> str:
    if len(names) > 1:
        raise BadInput(f"{' and '.join(names)} answer the same item.", "Keep one.")
    text = workspace.read_reply(names[0]) if names else ""
    if "\0" in text:
        raise BadInput(f"{workspace.shown(names[0])} is not UTF-8 text.", "Save it as UTF-8.")
    return markers.written_words(redact(text).lstrip("\n"))


def _draft(
    item: Item,
    pull: PullRequest,
    names: Sequence[str],
    addressing: Sequence[Commit],
    sent: Sent,
    workspace: Workspace,
    last_seen: int | None,
) -> Draft:
    written = _written(names, workspace)
    if not written and not addressing:
        return Draft(sent=sent)
    words, note = _unsent(written, sent), "its reply was sent in an earlier round"
    if any(rounds.is_retouched(words, reply.body) for reply in item.replies):
        words = ""
    elif words and _was_typed_on_github(words, item, pull):
        words, note = "", "you have already posted these words by hand"
    elif words and item.replies and (later := rounds.request_after(workspace.saved_at(names[0]), item, pull)):
        words, note = "", f"{later.comment.author.login} commented after the reply file was last saved"
    sent = replace(sent, held_back="" if words or not item.replies else written)

    commits = rounds.unsent_commits(item, addressing, pull)
    # The author's date, because a rebase renews the other.
    if (
        commits
        and not words
        and (later := rounds.request_after(max(each.authored_at for each in commits), item, pull))
    ):
        commits, note = (
            [],
            f"{later.comment.author.login} commented after {commits[-1].sha[:7]} was first made",
        )
    if not words and commits and all(map(changes_nothing, commits)):
        words = inert.prose(_unsent(subject_and_explanation(commits[-1])[1], sent))
        if not words:
            commits, note = [], f"{commits[-1].sha[:7]} has neither a change nor new words"
    if not words and not commits:
        return Draft(note=f"{note}: write a new reply, or add a new commit", sent=sent)

    # Once answered, a thread leaves the list, and a comment that nobody read would go with it.
    if unread := rounds.unread_request(item, pull, last_seen):
        raise BadInput(
            f"{unread.comment.author.login} added a comment after your plan was written.",
            f"Read it with `viber-gh pr-feedback {pull.number}`, then reply.",
        )
    fitted = _fitted(words)
    return Draft(fitted, tuple(commits), was_cut=fitted != words, sent=sent)


def _sent(item: Item, addressing: Sequence[Commit], workspace: Workspace) -> Sent:
    if not item.replies:
        return Sent()
    # Our own copy still matches the file after the reply was edited on GitHub.
    bodies = [*(reply.body for reply in item.replies), workspace.last_posted(item.key) or ""]
    # `plan done` copies the file into its commit, from where a workflow may have posted it.
    explanations = (subject_and_explanation(commit)[1] for commit in addressing)
    posted = (each for each in explanations if any(inert.prose(each) in body for body in bodies))
    return Sent(len(item.replies), [*map(markers.written_words, bodies), *posted])


def _unsent(written: str, sent: Sent) -> str:
    was_sent_cut = (
        sent.rounds and len(written) > WORDS_LIMIT and not unsent_words(_fitted(written), sent.texts)
    )
    return "" if was_sent_cut else unsent_words(written, sent.texts)


def _was_typed_on_github(words: str, item: Item, pull: PullRequest) -> bool:
    # "Done." elsewhere in the conversation may answer another remark, so only a thread can tell.
    last = item.comments[-1]
    return last.author.same_as(pull.viewer) and last.body.split() == words.split()


def _fitted(words: str) -> str:
    if len(words) <= WORDS_LIMIT:
        return words
    kept, cut = markdown.fit(markdown.blocks(words), WORDS_LIMIT)
    if not kept:
        raise BadInput(f"The reply's first paragraph is over {WORDS_LIMIT:,} characters.", "Shorten it.")
    return f"{kept.rstrip()}\n\n_Cut to fit GitHub's size limit. Paragraphs left out: {cut}._"
