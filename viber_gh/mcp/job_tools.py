"""The jobs as tools. Each gives its command's JSON, and its docstring is what the agent reads."""

import json
from collections.abc import Callable

from mcp.server import MCPServer
from mcp.types import CallToolResult, ToolAnnotations

from viber_gh.mcp.calling import annotations, call

Reference = str | int | None
Answers = dict[str, str | bool | int | float | list[str]] | None


async def pr_feedback(
    pull_request: Reference = None, pick: str | None = None, dismiss: list[str] | None = None
) -> CallToolResult:
    """List what the author still owes reviewers, and write it as a plan. The default is this branch's."""
    return await call("pr-feedback", pull_request, pick=pick, dismiss=dismiss)


async def pr_feedback_reply(
    pull_request: Reference = None,
    pick: str | None = None,
    message: str | None = None,
    resolve: bool = False,
    confirm: bool = False,
) -> CallToolResult:
    """Post the ready replies: pushed `Addresses: KEY` commits, reply files, or a message to picked items."""
    return await call(
        "pr-feedback", pull_request, confirm=confirm, reply=True, pick=pick, message=message, resolve=resolve
    )


async def pr_feedback_defer(
    keys: list[str], pull_request: Reference = None, confirm: bool = False
) -> CallToolResult:
    """Move review items to new issues, and tell their reviewers."""
    return await call("pr-feedback", pull_request, confirm=confirm, defer=keys)


async def forms_list(template: str | None = None) -> CallToolResult:
    """List the issue templates, with each form's fields."""
    return await call("forms list", template=template)


async def forms_lint(paths: list[str] | None = None) -> CallToolResult:
    """Check issue and pull request templates by GitHub's rules."""
    return await call("forms lint", *paths or ())


async def forms_parse(
    issue: Reference = None, text: str | None = None, template: str | None = None
) -> CallToolResult:
    """Turn an issue's body back into its form's answers."""
    return await call("forms parse", issue, stdin=text or "", text="-" if text else None, template=template)


async def issue_create(
    title: str,
    template: str | None = None,
    answers: Answers = None,
    body: str | None = None,
    labels: list[str] | None = None,
    parent: Reference = None,
    confirm: bool = False,
) -> CallToolResult:
    """Open an issue. For a form, give `answers` by the field keys of forms_list; otherwise give `body`."""
    stdin, source = _text_of(answers, body)
    return await call(
        "issue-create",
        confirm=confirm,
        stdin=stdin,
        title=title,
        template=template,
        label=labels,
        parent=parent,
        **source,
    )


async def pr_create(
    title: str | None = None,
    template: str | None = None,
    answers: Answers = None,
    body: str | None = None,
    base: str | None = None,
    draft: bool = False,
    confirm: bool = False,
) -> CallToolResult:
    """Push this branch and open its pull request, with the template filled from its commits and its spec."""
    stdin, source = _text_of(answers, body)
    return await call(
        "pr-create",
        confirm=confirm,
        stdin=stdin,
        title=title,
        template=template,
        base=base,
        draft=draft,
        **source,
    )


def _text_of(answers: Answers, body: str | None) -> tuple[str, dict[str, str | None]]:
    if answers:
        return json.dumps(answers, ensure_ascii=False), {"answers": "-", "body": body}
    return body or "", {"body_file": "-" if body else None}


async def e2e_generate(files: list[str] | None = None, base_url: str | None = None) -> CallToolResult:
    """Turn QA scenarios into Playwright tests, by walking them in the live app, which it may start."""
    return await call("e2e generate", *files or (), base_url=base_url)


async def e2e_run(files: list[str] | None = None, base_url: str | None = None) -> CallToolResult:
    """Run the scenarios' tests against the app, which it may start."""
    return await call("e2e run", *files or (), base_url=base_url)


async def e2e_check(files: list[str] | None = None) -> CallToolResult:
    """Name the scenarios whose test is missing or stale."""
    return await call("e2e check", *files or ())


async def spec_new(
    issue: Reference = None, title: str | None = None, attach: list[str] | None = None
) -> CallToolResult:
    """Start a run, with a spec, a plan and QA scenarios to complete, from an issue or a title."""
    return await call("spec new", issue, title=title, attach=attach)


async def spec_list(paths: list[str] | None = None) -> CallToolResult:
    """List the open and archived runs, or those that touched the paths."""
    return await call("spec list", *paths or ())


async def spec_check(run: str | None = None) -> CallToolResult:
    """Lint the open runs."""
    return await call("spec check", run)


async def spec_archive(run: str | None = None, force: bool = False, dry_run: bool = False) -> CallToolResult:
    """Move a finished run to the archive, dropping its plan, in one local commit."""
    return await call("spec archive", run, force=force, dry_run=dry_run)


async def spec_issues(
    run: str | None = None, parent: Reference = None, confirm: bool = False
) -> CallToolResult:
    """Open one sub-issue for each part of a run's roadmap."""
    return await call("spec issues", run, confirm=confirm, parent=parent)


async def plan_lint(plan: str | None = None) -> CallToolResult:
    """Check a plan, named by its path or part of its name, or all plans."""
    return await call("plan lint", plan)


async def plan_show(plan: str | None = None) -> CallToolResult:
    """Give a plan's progress and the order of its tasks."""
    return await call("plan show", plan)


async def plan_next(plan: str | None = None, task: str | None = None) -> CallToolResult:
    """Begin the next step that is ready, and get all that it needs. Do it, and then call plan_done."""
    return await call("plan next", plan, task=task)


async def plan_done(
    plan: str | None = None,
    task: str | None = None,
    message: str | None = None,
    fixup: bool = False,
    allow_empty: bool = False,
    approved: bool = False,
    trust_commands: bool = False,
) -> CallToolResult:
    """Check the step, run its verification, and commit it.

    For a review's task, start `message` with a line that says what the change does: it is the subject.
    `fixup` makes a fixup! commit for the commit of this branch that introduced the changed lines.
    Set `approved` or `trust_commands` only after an error asked for a yes, and the user gave it.
    """
    return await call(
        "plan done",
        plan,
        task=task,
        message=message,
        fixup=fixup,
        allow_empty=allow_empty,
        approve=approved,
        trust=trust_commands,
    )


def add_to(server: MCPServer) -> None:
    """A tool that a job's tools.py has added already is left as it is."""
    kinds: list[tuple[ToolAnnotations, list[Callable[..., object]]]] = [
        (annotations(writes=False), [forms_lint, e2e_check, spec_list, spec_check, plan_lint, plan_show]),
        (annotations(writes=False, on_github=True), [forms_list, forms_parse]),
        (annotations(writes=True), [plan_next]),
        (annotations(writes=True, on_github=True), [pr_feedback, spec_new]),
        (annotations(writes=True, on_github=True, destroys=True), [spec_archive]),
        # These run the project's own commands, which may do anything.
        (
            annotations(writes=True, on_github=True, destroys=True, repeatable=False),
            [e2e_generate, e2e_run, plan_done],
        ),
    ]
    for hints, tools in kinds:
        for tool in tools:
            server.add_tool(tool, annotations=hints)
    for posting in (pr_feedback_reply, pr_feedback_defer, issue_create, pr_create, spec_issues):
        description = f"{posting.__doc__} Without `confirm` it sends nothing, and returns a preview."
        server.add_tool(
            posting, description=description, annotations=annotations(writes=True, on_github=True)
        )
