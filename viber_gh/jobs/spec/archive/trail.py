"""Puts into words how a run was carried out, for the end of its outcome.md."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from viber_gh.formats.plans.standing import PlanProgress, State
from viber_gh.formats.plans.tasks import Task
from viber_gh.formats.runs.qa_results import read_results
from viber_gh.formats.runs.run import Run, open_boxes
from viber_gh.formats.sources import Source, text_of
from viber_gh.github.model import Comment, PullRequest
from viber_gh.jobs.spec.archive import commits
from viber_gh.jobs.spec.archive.commits import History, SubjectMatch
from viber_gh.jobs.spec.archive.index import TRAIL_MARKER
from viber_gh.templating.render import render_uncached
from viber_gh.text import escape, markdown, outline, slash

_QUOTED_CHARACTERS = 2_000
_LISTED_FILES = 50
_WORDS = {State.DONE: "done", State.SKIPPED: "skipped", State.OPEN: "not delivered"}
_ISSUE_URL = re.compile(r"https?://[\w.:/-]+/issues/\d+", re.ASCII)
_RULING = re.compile(r"(?:decision|deferred|unreviewed):(?! *none\s*$)", re.IGNORECASE)


@dataclass(frozen=True)
class ReviewExchange:
    """A reviewer's comment, with the replies to it."""

    opening: Comment
    replies: Sequence[Comment]
    path: str | None
    is_resolved: bool


@dataclass(frozen=True)
class ReviewedPull:
    """A pull request, with its review comments."""

    pull: PullRequest
    exchanges: Sequence[ReviewExchange]


def trail(
    source: Source, run: Run, history: History, reviews: Sequence[ReviewedPull] | None, url: str | None
) -> str:
    """Render the trail. `reviews` is None when GitHub was not asked, and `url` is the repository's."""
    pulls = [each.pull for each in reviews or ()]
    url = pulls[0].repository_url if pulls else url
    by_subject = [f"{url}/pull/{number}" if url else f"#{number}" for number in history.pulls]
    results = read_results(source, run.folder)
    criteria = run.standing.plan.criteria if run.standing else ()
    tasks = run.standing.plan.tasks if run.standing else ()
    return render_uncached(
        "specs/trail.md",
        marker=TRAIL_MARKER,
        issue=_issue(run.issue, url),
        pulls=by_subject if reviews is None else [pull.url for pull in pulls],
        tasks=_tasks(run.standing, history, pulls) if run.standing else [],
        criteria=[
            {
                "id": each.id,
                "text": escape.line(each.text),
                "tasks": [task.id for task in tasks for name in task.covers if name == each.id],
                "results": [
                    f"{one.id}: {escape.line(one.result)}" for one in results if each.id in one.covers
                ],
            }
            for each in criteria
        ],
        other_results=[
            f"{each.id}: {escape.line(each.result)}"
            for each in results
            if not any(criterion.id in each.covers for criterion in criteria)
        ],
        exchanges=None if reviews is None else [one for each in reviews for one in each.exchanges],
        rulings=_rulings(source, run),
        login=lambda comment: escape.line(comment.author.login),
        words=_words,
    )


def _issue(written: str, url: str | None) -> str:
    if number := re.fullmatch(r"#?(\d{1,9})", written):
        return f"{url}/issues/{number[1]}" if url else f"#{number[1]}"
    return address[0] if (address := _ISSUE_URL.search(written)) else escape.line(written)


def _tasks(progress: PlanProgress, history: History, pulls: Sequence[PullRequest]) -> list[dict[str, object]]:
    """Describe each task with its commits. After a squash, only the pull request has a task's own."""
    pushed = [(pull, each) for pull in pulls for each in pull.commits]
    found = commits.matches(progress.plan.tasks, ((each.sha, each.message) for _, each in pushed))
    urls = {each.sha: f"{pull.url}/commits/{each.sha}" for pull, each in pushed}
    merges = {pull.merge_sha for pull in pulls}
    folder = progress.plan.path.removesuffix("plan.md")

    def described(task: Task) -> dict[str, object]:
        state, local = progress.state_of(task), history.by_task.get(task.id, ())
        own = [sha for sha, kind in found[task.id].items() if kind is SubjectMatch.BOTH] or [
            sha for sha, kind in found[task.id].items() if kind is SubjectMatch.TITLE
        ]
        shas = list(dict.fromkeys([*own, *(sha for sha in local if not (own and sha in merges))]))
        local = [sha for sha in local if sha in shas]
        changed = (path for sha in local for path in history.paths[sha] if not path.startswith(folder))
        files = list(dict.fromkeys([*task.files, *changed])) if state is State.DONE else []
        return {
            "name": " - ".join(filter(None, [task.id, escape.line(task.title) or "untitled"])),
            "state": _WORDS[state],
            "commits": [f"[{sha[:7]}]({urls[sha]})" if sha in urls else sha[:7] for sha in shas],
            "open_boxes": list(map(escape.line, open_boxes(task))) if state is State.DONE else [],
            "files": files[:_LISTED_FILES],
            "more_files": len(files[_LISTED_FILES:]),
        }

    return list(map(described, (*progress.plan.tasks, *progress.plan.unread)))


def _rulings(source: Source, run: Run) -> list[str]:
    """List the decisions in rulings.md, and those in status.md, which is dropped."""
    sections = outline.sections(text_of(source, f"{run.folder}/rulings.md") or "")
    listed = [each.text for each in outline.items([line for section in sections for line in section.lines])]
    decided = filter(_RULING.match, run.standing.other_lines if run.standing else ())
    return list(map(escape.line, [*listed, *decided]))


def _words(comment: Comment) -> str:
    """Quote a comment, escaped and shortened."""
    from viber_gh.jobs.pr_feedback.job import fold  # It imports githubkit, which is not needed offline.

    text = fold(slash.without_command_lines(comment.body), by_bot=comment.author.is_bot)
    whole = escape.with_whole_links(escape.prose(markdown.without_comments(text)))
    kept, left_out = markdown.fit(markdown.blocks(whole), _QUOTED_CHARACTERS)
    kept = kept or escape.line(text[:_QUOTED_CHARACTERS])
    return markdown.quote(f"{kept.strip()}\n\n…" if left_out else kept.strip())
