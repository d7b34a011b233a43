"""The Action's part in e2e: it posts results and QA documents, and answers `/viber e2e`."""

import re
from collections.abc import Sequence
from pathlib import PurePosixPath
from urllib.parse import quote

from viber_gh.formats.plans.header import header_of
from viber_gh.github.failures import NotFound
from viber_gh.github.model import BODY_LIMIT
from viber_gh.github.reads import contents
from viber_gh.github.reads.workflows import latest_run
from viber_gh.github.writes import sticky
from viber_gh.github.writes.qa import PostQaDocument, RunAgain
from viber_gh.jobs.e2e import summary
from viber_gh.jobs.event_context import EventContext
from viber_gh.jobs.triggers import (
    CommandError,
    OnCommand,
    OnEvent,
    Trigger,
)
from viber_gh.system import encoding, files
from viber_gh.templating.render import render_comment
from viber_gh.text import escape, markdown

_QA_DOCUMENT = re.compile(r"(.+)/[\d-]{19}_[^\s/`<>]+/qa\.md")
_SIZE_LIMIT = 1_000_000


def report(ctx: EventContext) -> None:
    """Put the results that the test job handed over into the pull request's comment."""
    settings, pull, commit = ctx.settings, ctx.pull, ctx.event.head_sha
    results = summary.Summary.read(settings.e2e_results) if settings.e2e_results else None
    text = summary.text(results, commit, ctx.run_url, ctx.root)
    if ctx.event.finished_run:
        text = f"{render_comment('relayed.md', ctx.root).strip()}\n\n{text}"
    ctx.result.reports["e2e"] = text
    # The results of an older commit must not replace a newer one's.
    if commit == pull.head_sha:
        ctx.apply(sticky.upsert(pull, pull.conversation, "e2e", text, create=True))


def post_qa_documents(ctx: EventContext) -> None:
    """Post each changed `qa.md` on its run's issue, or else on the pull request."""
    client, pull = ctx.client, ctx.pull
    homes = (ctx.conventions.runs, ctx.conventions.archive)
    paths = [
        path for path in ctx.changes.paths if (match := _QA_DOCUMENT.fullmatch(path)) and match[1] in homes
    ]

    def read(path: PurePosixPath) -> str:
        content = contents.read_file(client, pull.repo, str(path), commit=pull.head_sha, limit=_SIZE_LIMIT)
        return encoding.strict(content or b"", str(path))

    for path in map(PurePosixPath, paths):
        issue = header_of(read(path.with_name("plan.md")) or read(path.with_name("spec.md"))).get("issue", "")
        text, left_out = markdown.fit(markdown.blocks(escape.document(read(path))), BODY_LIMIT - 2_000)
        body = f"<!-- viber:qa {path} -->\nQA document: `{path}`\n\n{text.strip()}"
        if left_out:
            whole = f"{pull.repository_url}/blob/{pull.head_sha}/{quote(str(path))}"
            body += f"\n\n_The rest is in [the file]({whole})._"
        ctx.apply([PostQaDocument(subject=ctx.issue_named(issue) or pull, key=path.parent.name, body=body)])


def run_again(ctx: EventContext, words: Sequence[str]) -> None:
    """Repeat the workflow's run for the pull request's head, for `/viber e2e`."""
    pull, comment = ctx.pull, ctx.event.said
    try:
        run = latest_run(ctx.client, pull, files.E2E_WORKFLOW.name)
    except NotFound as missing:
        raise CommandError(
            "There is no workflow for QA scenarios here.", "`viber-gh setup --e2e` adds it."
        ) from missing
    if not run or not comment:
        raise CommandError(
            f"The QA scenarios have not run for {pull.head_sha[:7]}, so there is no run to repeat.",
            "A push starts one.",
        )
    # GitHub lists a fork's run that is held for approval as completed, and a rerun would release it.
    if run.conclusion == "action_required":
        raise CommandError(
            "The run of the QA scenarios awaits approval, which this command does not give.",
            f"Read the changes, then approve it at {run.url}",
        )
    ctx.apply([RunAgain(subject=pull, key="e2e", run_id=run.id, asked_at=comment.at)])


REPORT = OnEvent("e2e", (), report)
AFTER_TESTS = [REPORT, OnEvent("qa", (), post_qa_documents)]
"""These run in place of any other job when the Action is given the results of `e2e run`."""
TRIGGERS: list[Trigger] = [
    OnCommand(
        "e2e",
        "On a pull request: run the QA scenarios again",
        run_again,
        least_role=lambda roles: roles.e2e,
        on="a pull request",
    ),
]
