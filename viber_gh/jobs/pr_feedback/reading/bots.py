"""Tells a bot's notices and overviews from its requests."""

from viber_gh.github.model import Comment, PullRequest
from viber_gh.jobs.pr_feedback.reading import boilerplate, phrases


def is_review(comment: Comment, text: str) -> bool:
    """Whether a bot's comment in the conversation is a review, and not a notice such as coverage."""
    if comment.body.startswith(("<!-- viber", "<!-- This is an auto-generated comment")):
        return False
    headings = "\n".join(line for line in text.lower().split("\n") if line.startswith(("#", "**")))
    is_headed = phrases.pattern("bot_review_heading").search(headings)
    return bool(is_headed) or phrases.says("bot_demand", text) or phrases.says("bot_extra_request", text)


def is_overview(comment: Comment, text: str, pull: PullRequest) -> bool:
    """Whether a bot's remark only sums up its threads, or says that it found nothing."""
    shown = boilerplate.unfolded_part(comment.body).lower()
    # A first heading is the verdict, and a line that links a thread is answered there.
    shown = shown.partition("\n")[2] if shown.startswith("#") else shown
    shown = "\n".join(line for line in shown.split("\n") if "#discussion_r" not in line)
    if phrases.pattern("bot_finding").search(text.lower()):
        return False
    if any(phrases.pattern(name).search(shown) for name in ("bot_advice", "bot_extra_request")):
        return False
    if "#discussion_r" in comment.body or _came_with_threads(comment, pull):
        return True
    is_all_clear = phrases.pattern("bot_all_clear").search(comment.body.lower())
    return bool(is_all_clear) and not phrases.pattern("bot_demand").search(shown)


def asks_beyond_findings(rest: str) -> bool:
    """Whether what is left of a bot's remark, once its findings are cut out, asks for more."""
    return phrases.says("bot_extra_request", boilerplate.unfolded_part(rest))


def confirms(comment: Comment, text: str) -> bool:
    """Whether a bot says that its finding is settled. CodeRabbit edits it, or answers with a hidden note."""
    return comment.author.is_bot and (
        phrases.says("bot_confirmation", text) or "<review_comment_addressed>" in comment.body
    )


def _came_with_threads(remark: Comment, pull: PullRequest) -> bool:
    """Tell whether a remark's writer opened a thread, in any review: some bots post them one by one."""
    return any(thread.comments[0].author == remark.author for thread in pull.threads)
