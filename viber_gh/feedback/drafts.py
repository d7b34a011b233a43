"""Gathers what each open item would be answered with: written words, pushed commits, or both."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from viber_gh import markdown
from viber_gh.errors import BadInput
from viber_gh.feedback import markers, phrases
from viber_gh.feedback.items import Feedback, Item, Message
from viber_gh.feedback.keys import Keys
from viber_gh.feedback.phrases import Tone
from viber_gh.feedback.trailers import read_trailers
from viber_gh.feedback.workspace import Workspace
from viber_gh.github.model import Commit, PullRequest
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
        try:
            written = _written(names_by_key[item.key], workspace)
            by_key[item.key] = _draft(item, pull, written, addressing, workspace, last_seen.get(item.key))
        except BadInput as error:
            by_key[item.key] = Draft(problem=str(error))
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
    written: str,
    addressing: Sequence[Commit],
    workspace: Workspace,
    last_seen: int | None,
) -> Draft:
    if not written and not addressing:
        return Draft()
    words = _unsent_words(item, written, workspace)
    commits = _unsent_commits(item, addressing, pull)
    asks = [each for each in item.round if _asks_something(each, pull)]
    if words:
        # Once answered, a thread leaves the list, and a comment that nobody read would go with it.
        ids = [each.comment.id for each in item.round]
        unread = (
            [each for each in asks if ids.index(each.comment.id) > ids.index(last_seen)]
            if last_seen in ids
            else []
        )
        if unread:
            login = unread[-1].comment.author.login
            raise BadInput(
                f"{login} added a comment after your plan was written.",
                f"Read it with `viber-gh pr-feedback {pull.number}`, then reply.",
            )
        fitted = _fitted(words)
        return Draft(fitted, tuple(commits), was_cut=fitted != words)
    if (
        commits
        and asks
        and item.opening.created_at
        <= max(each.committed_at for each in commits)
        < asks[-1].comment.created_at
    ):
        login = asks[-1].comment.author.login
        return Draft(
            note=f"{login} commented after {commits[-1].sha[:7]} was made: write a reply, or add a commit"
        )
    if not commits:
        return Draft(note="its reply was sent in an earlier round: write a new one, or add a commit")
    return Draft(commits=tuple(commits))


def _asks_something(message: Message, pull: PullRequest) -> bool:
    speaker = message.comment.author
    ours = speaker.same_as(pull.author) or speaker.same_as(pull.viewer)
    return not ours and phrases.tone(message.text) in (Tone.REQUEST, Tone.QUESTION)


def _fitted(words: str) -> str:
    if len(words) <= WORDS_LIMIT:
        return words
    kept, cut = markdown.fit(markdown.blocks(words), WORDS_LIMIT)
    if not kept:
        raise BadInput(f"The reply's first paragraph is over {WORDS_LIMIT:,} characters.", "Shorten it.")
    return f"{kept.rstrip()}\n\n_Cut to fit GitHub's size limit. Paragraphs left out: {cut}._"


def _unsent_words(item: Item, written: str, workspace: Workspace) -> str:
    if not written or not item.replies:
        return written
    # Our own copy still matches the file after the reply was edited on GitHub.
    bodies = [*(reply.body for reply in item.replies), workspace.last_posted(item.key) or ""]
    for sent in filter(None, map(markers.written_words, bodies)):
        if _fitted(written).split() == sent.split():
            return ""
        # People add the new answer below the old one, or above it.
        if written.startswith(f"{sent}\n"):
            written = written.removeprefix(sent).strip("\n")
        elif written.endswith(f"\n{sent}"):
            written = written.removesuffix(sent).rstrip()
    return written


def _unsent_commits(item: Item, commits: Sequence[Commit], pull: PullRequest) -> list[Commit]:
    if not item.replies or not commits:
        return list(commits)
    cited = {sha: mark for reply in item.replies for sha, mark in markers.cited_commits(reply.body).items()}
    current = {commit.sha for commit in pull.commits}
    rebased = {mark for sha, mark in cited.items() if sha not in current}
    return [each for each in commits if each.sha not in cited and markers.fingerprint(each) not in rebased]
