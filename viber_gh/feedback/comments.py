"""Composes what is posted. Markers are added here, so that no template can lose them."""

from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

from viber_gh import inert, markdown
from viber_gh.feedback import markers
from viber_gh.feedback.drafts import WORDS_LIMIT, Draft
from viber_gh.feedback.entries import Entry
from viber_gh.feedback.items import Item
from viber_gh.feedback.trailers import changes_nothing, subject_and_explanation
from viber_gh.github.model import BODY_LIMIT, TITLE_LIMIT, Commit, PullRequest
from viber_gh.render import render_comment

_QUOTED_WIDTH = 300
_CITED_COMMITS = 20
_SUBJECT_WIDTH = 100


def reply(item: Item, draft: Draft, pull: PullRequest, root: Path) -> str:
    parts = [*_opening(item), draft.words]
    if draft.commits:
        parts.append(markers.commits_marker(draft.commits))
    if changing := [each for each in draft.commits if not changes_nothing(each)]:
        parts.append(_commits_text(changing, draft, pull, root))
    return "\n\n".join(filter(None, parts))


def deferral_reply(item: Item, draft: Draft, issue_url: str, root: Path) -> str:
    deferred = render_comment("deferred.md", root, issue_url=issue_url)
    return "\n\n".join(
        filter(None, [*_opening(item), draft.words, markers.deferred_to_marker(issue_url), deferred])
    )


def _opening(item: Item) -> list[str]:
    """A remark has no thread, so its reply says what it answers."""
    marker = markers.reply_marker(item.key)
    if item.thread:
        return [marker]
    first_line = inert.printable(item.messages[0].text).strip().partition("\n")[0].lstrip("#> ")
    shown = first_line if len(first_line) <= _QUOTED_WIDTH else first_line[:_QUOTED_WIDTH] + "…"
    return [marker, f"> {inert.line(shown)}", item.opening.url]


def _commits_text(changing: Sequence[Commit], draft: Draft, pull: PullRequest, root: Path) -> str:
    def describe(commit: Commit) -> dict[str, str]:
        subject, explanation = subject_and_explanation(commit)
        # The user's own words say it better.
        said, cut = markdown.fit(markdown.blocks(inert.prose("" if draft.words else explanation)), room)
        return {
            "sha": commit.sha,
            "url": f"{pull.url}/commits/{commit.sha}",
            "subject": inert.line(inert.one_line(subject)[:_SUBJECT_WIDTH]),
            "explanation": f"{said.rstrip()}\n\n_The rest is in the commit._".strip() if cut else said,
        }

    commits = changing[-_CITED_COMMITS:]
    room = WORDS_LIMIT // 2 // len(commits)
    return render_comment(
        "addressed.md",
        root,
        commits=[describe(each) for each in commits],
        earlier=len(changing) - len(commits),
    )


def issue_title(entry: Entry) -> str:
    return inert.unlinked(entry.headline)[:TITLE_LIMIT]


def issue_body(entry: Entry, pull: PullRequest, root: Path, reason: str) -> str:
    said = [
        f"**{inert.line(each.comment.author.login)}** [wrote]({each.comment.url}):\n\n"
        + markdown.quote(inert.prose(each.text))
        for each in entry.item.messages
        if each.text
    ]
    conversation, left_out = markdown.fit(filter(None, [*said, reason]), BODY_LIMIT - 5_000, "\n\n")
    anchor = entry.item.thread.anchor if entry.item.thread else None
    code_url = None
    # The reviewed commit and line belong together; today's line may be in work that is not pushed.
    if anchor and anchor.original_commit and not anchor.on_old_side:
        code_url = f"{pull.url.rpartition('/pull/')[0]}/blob/{anchor.original_commit}/{quote(anchor.path)}"
        code_url += f"#L{anchor.original_line}" if anchor.original_line else ""
    text = render_comment(
        "deferred_issue.md",
        root,
        pull_number=pull.number,
        comment_url=entry.item.opening.url,
        path=inert.code(anchor.path) if anchor else None,
        code_url=code_url,
        conversation=conversation,
        left_out=left_out,
    )
    return f"{markers.deferral_marker(pull.number, entry.key)}\n\n{text}"
