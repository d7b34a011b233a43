"""Composes what is posted. Markers are added here, so that no template can lose them."""

from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

from viber_gh.github.model import BODY_LIMIT, TITLE_LIMIT, PullRequest
from viber_gh.jobs.pr_feedback.drafting.drafts import WORDS_LIMIT, ReplyDraft
from viber_gh.jobs.pr_feedback.drafting.trailers import Fix
from viber_gh.jobs.pr_feedback.entries import FeedbackEntry
from viber_gh.jobs.pr_feedback.reading import markers
from viber_gh.jobs.pr_feedback.reading.headline import headline
from viber_gh.jobs.pr_feedback.reading.items import ReviewItem
from viber_gh.templating.render import render_comment
from viber_gh.text import escape, markdown

_QUOTED_WIDTH = 300
_CITED_COMMITS = 20
_SUBJECT_WIDTH = 100


def reply(item: ReviewItem, draft: ReplyDraft, pull: PullRequest, root: Path) -> str:
    """Compose a reply from a draft's words and the links to its commits."""
    parts = [*_opening(item), draft.words]
    if draft.fixes:
        cited = {fix.commit.sha: markers.fingerprint(fix.commit.authored_at) for fix in draft.fixes}
        parts.append(markers.commits_marker(cited))
    # A commit is linked once, with the newest words that there are for it.
    by_commit: dict[str, Fix] = {}
    for fix in draft.fixes:
        if not fix.changes_nothing and (fix.subject or fix.explanation or fix.current_sha not in by_commit):
            by_commit[fix.current_sha] = fix
    if by_commit:
        parts.append(_commits_text(list(by_commit.values()), draft, pull, root))
    return "\n\n".join(filter(None, parts))


def deferral_reply(item: ReviewItem, draft: ReplyDraft, issue_url: str, root: Path) -> str:
    deferred = render_comment("deferred.md", root, issue_url=issue_url)
    return "\n\n".join(
        filter(None, [*_opening(item), draft.words, markers.deferred_to_marker(issue_url), deferred])
    )


def _opening(item: ReviewItem) -> list[str]:
    """Return a reply's markers. A remark has no thread, so its reply also quotes and links it."""
    marker = f"{markers.reply_marker(item.key)}\n{markers.read_marker(item.unmarked)}"
    if item.thread:
        return [marker]
    text = escape.printable(item.messages[0].text).strip()
    first_line = (
        headline(text, by_bot=True) if item.opening.author.is_bot else text.partition("\n")[0].lstrip("#> ")
    )
    shown = first_line if len(first_line) <= _QUOTED_WIDTH else first_line[:_QUOTED_WIDTH] + "…"
    return [marker, f"> {escape.line(shown)}", item.opening.url]


def _commits_text(changing: Sequence[Fix], draft: ReplyDraft, pull: PullRequest, root: Path) -> str:
    def describe(fix: Fix) -> dict[str, str]:
        # The user's own words say it better.
        quoted, cut = markdown.fit(
            markdown.blocks(escape.prose("" if draft.words else fix.explanation)), room
        )
        return {
            "sha": fix.current_sha,
            # A link into the pull request breaks when a rebase takes the commit out of it.
            "url": f"{pull.repository_url}/commit/{fix.current_sha}"
            if fix.awaits_squash
            else f"{pull.url}/commits/{fix.current_sha}",
            "subject": escape.line(escape.one_line(fix.subject)[:_SUBJECT_WIDTH]),
            "explanation": f"{quoted.rstrip()}\n\n_The rest is in the commit._".strip() if cut else quoted,
        }

    commits = changing[-_CITED_COMMITS:]
    room = WORDS_LIMIT // 2 // len(commits)
    return render_comment(
        "addressed.md",
        root,
        commits=[describe(each) for each in commits],
        earlier=len(changing) - len(commits),
    )


def issue_title(entry: FeedbackEntry) -> str:
    return escape.unlinked(entry.headline)[:TITLE_LIMIT]


def issue_body(entry: FeedbackEntry, pull: PullRequest, root: Path, reason: str) -> str:
    quotes = [
        f"**{escape.line(each.comment.author.login)}** [wrote]({each.comment.url}):\n\n"
        + markdown.quote(escape.prose(each.text))
        for each in entry.item.messages
        if each.text
    ]
    conversation, left_out = markdown.fit(filter(None, [*quotes, reason]), BODY_LIMIT - 5_000, "\n\n")
    anchor = entry.item.anchor
    code_url = None
    # The reviewed commit and line belong together; the current line may be in work that is not pushed.
    if anchor and anchor.original_commit and not anchor.on_old_side:
        code_url = f"{pull.repository_url}/blob/{anchor.original_commit}/{quote(anchor.path)}"
        code_url += f"#L{anchor.original_line}" if anchor.original_line else ""
    text = render_comment(
        "deferred_issue.md",
        root,
        pull_number=pull.number,
        comment_url=entry.item.opening.url,
        path=escape.code(anchor.path) if anchor else None,
        code_url=code_url,
        conversation=conversation,
        left_out=left_out,
    )
    return f"{markers.deferral_marker(pull.number, entry.key)}\n\n{text}"
