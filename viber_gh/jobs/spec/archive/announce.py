"""Comments on a pull request and its issues with a link to each archived run, once."""

from collections.abc import Mapping, Sequence
from urllib.parse import quote

from viber_gh.github.model import Comment, PullRequest, Subject
from viber_gh.github.trust import first_line
from viber_gh.github.writes.comments import PostComment, is_ours
from viber_gh.jobs.event_context import EventContext
from viber_gh.templating.render import render_comment
from viber_gh.text import escape


def post_links(
    ctx: EventContext,
    commits_by_key: Mapping[str, str],
    issues: Mapping[str, str],
    proposal_url: str | None = None,
) -> None:
    """Link each run's archive at a commit, so that the link outlives the branch. `issues` is by key too."""
    pull, texts = ctx.pull, []
    for key, commit in commits_by_key.items():
        folder = f"{ctx.conventions.archive}/{key}"
        url = f"{pull.repository_url}/tree/{commit}/{quote(folder)}"
        text = render_comment(
            "archive.md", ctx.root, folder=escape.code(folder), url=url, proposal_url=proposal_url
        )
        texts.append(text)
        marker = _marker(key, proposal_url)
        places: list[tuple[Subject, Sequence[Comment]]] = [(pull, pull.conversation)]
        if issue := ctx.issue_named(issues.get(key, "")):
            places.append((issue, issue.comments))
        for subject, comments in places:
            earlier = earlier_markers(key, comments, pull)
            # A link is given again only when a new proposal takes the place of a closed one.
            if not earlier or (proposal_url and marker not in earlier):
                ctx.apply([PostComment(subject=subject, key="archive", body=f"{marker}\n\n{text}")])
    if texts:
        ctx.result.reports["archive"] = "\n\n".join(texts)


def earlier_markers(key: str, comments: Sequence[Comment], pull: PullRequest) -> list[str]:
    """List the markers of our comments about a run."""
    lines = (first_line(each.body) for each in comments if is_ours(each, pull.viewer))
    return [line for line in lines if line.startswith(_marker(key, None).removesuffix("-->"))]


def _marker(key: str, proposal_url: str | None) -> str:
    number = f" {proposal_url.rpartition('/')[2]}" if proposal_url else ""
    return f"<!-- viber-gh:archive {quote(key)}{number} -->"
