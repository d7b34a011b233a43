"""`plan show --handoff`: what a fresh conversation needs, from the plan's progress, its rulings and git."""

import re
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass

from viber_gh.formats.plans.lint import lint
from viber_gh.formats.plans.read import SIZE_LIMIT
from viber_gh.formats.plans.standing import PlanProgress, State
from viber_gh.formats.runs import spec_rules
from viber_gh.formats.sources import Folder, text_of
from viber_gh.git import history
from viber_gh.git.history import Logged
from viber_gh.jobs.context import Context
from viber_gh.jobs.plan import choose, lookup, question, rules
from viber_gh.jobs.plan.active_step import ActiveStepStore
from viber_gh.jobs.plan.approved_text import ApprovedText
from viber_gh.jobs.plan.brief import spec_of
from viber_gh.jobs.plan.checks import listed
from viber_gh.jobs.plan.reviewer import LEFT_BY_THE_REVIEW
from viber_gh.jobs.plan.scratch import Scratch
from viber_gh.templating.render import render_uncached
from viber_gh.text import escape, markdown

_RULING = re.compile(r"^[-*] +([^\s:]+): *(.+)$", re.MULTILINE)
_SEARCHED_COMMITS = 1_000
_LINE_LIMIT = 400


@dataclass(frozen=True)
class Handoff:
    """The state of a plan's work, as lines of text. The field names are the keys of its JSON."""

    title: str
    branch: str | None
    read_first: Sequence[str]
    done: Sequence[str]
    decided: Sequence[str]
    next: Sequence[str]
    open: Sequence[str]

    @property
    def text(self) -> str:
        return render_uncached("work/handoff.md", handoff=self).strip()

    def to_json(self) -> dict[str, object]:
        return asdict(self) | {"text": self.text}


def run(ctx: Context, progress: PlanProgress) -> Handoff:
    plan, source = progress.plan, Folder(ctx.root, limit=SIZE_LIMIT)
    has_commits = ctx.checkout and ctx.checkout.head
    log = history.log(ctx.code(), _SEARCHED_COMMITS, first_parent=True) if has_commits else []
    commits = {task.id: _commit_of(task.name, task.trailer, log) for task in progress.having(State.DONE)}
    done = [
        f"{task.name} ({commit.sha[:7]})" if (commit := commits[task.id]) else task.name
        for task in progress.having(State.DONE)
    ]
    decided = [f"Out of scope: {each}" for each in spec_rules.out_of_scope(source, plan)]
    decided += spec_rules.decisions(source, plan)
    decided += (f"{task.name}: skipped" for task in progress.having(State.SKIPPED))
    decided += (f"{name}: {why}" for name, commit in commits.items() if commit and (why := _reasons(commit)))
    unsettled = []
    for name, ruling in _RULING.findall(text_of(source, progress.rulings_file) or ""):
        is_set_aside = ruling.startswith("set aside")
        line = f"{name}: {ruling.partition(' | cost if wrong')[0].replace(' | why:', ':')}"
        if LEFT_BY_THE_REVIEW in ruling or (is_set_aside and name in progress.open_ids):
            unsettled.append(line)
        elif not is_set_aside:
            decided.append(line)
    files = [path for task in progress.having(State.OPEN) for path in task.files]
    return Handoff(
        title=markdown.unescaped(plan.title),
        branch=ctx.branch,
        read_first=list(
            filter(None, [spec_of(ctx.root, plan), plan.path, *rules.for_paths(ctx.root, files)])
        ),
        done=_lines(done),
        decided=_lines(decided),
        next=_lines(list(_next(ctx, progress))),
        open=_lines([*_obstacles(ctx, progress), *unsettled]),
    )


def _lines(texts: Sequence[str]) -> list[str]:
    lines = map(escape.one_line, texts)
    return [each if len(each) <= _LINE_LIMIT else f"{each[: _LINE_LIMIT - 1]}…" for each in lines]


def _commit_of(name: str, trailer: str, log: Sequence[Logged]) -> Logged | None:
    wanted = trailer or escape.one_line(name)
    return next((each for each in log if wanted in each.message.split("\n")), None)


def _reasons(commit: Logged) -> str:
    body = commit.message.partition("\n")[2]
    return re.sub(r"(?im)^(?:addresses|[\w-]+-by): .*", "", body).strip()


def _next(ctx: Context, progress: PlanProgress) -> Iterator[str]:
    record = ActiveStepStore(ctx.root).load() if ctx.checkout else None
    begun = record.task if record and record.plan == progress.plan.path else None
    ready, path = choose.ready(progress, begun), shlex.quote(progress.plan.path)
    for task in ready:
        yield f"{task.name}: {'begun' if task.id == begun else 'ready'}"
    if waiting := [task.id for task in progress.having(State.OPEN) if task not in ready]:
        yield f"After that: {listed(waiting)}"
    if ready:
        yield f"Run `viber-gh plan next {path}` for its brief, and `viber-gh plan done` once it is done."
    elif not waiting:
        is_feedback = any(task.addresses for task in progress.plan.tasks)
        last = (
            "`git push`, then `viber-gh pr-feedback --reply`"
            if is_feedback
            else "`viber-gh verify`, then `viber-gh pr-create`"
        )
        yield f"No task is open. Run {last}."


def _obstacles(ctx: Context, progress: PlanProgress) -> Iterator[str]:
    plan = progress.plan
    yield from (f"Lint: {each}" for each in lint(plan) if each.level == "error")
    if not ctx.checkout or plan.path.startswith("../"):
        return
    if (approval := ApprovedText(ctx.root, plan)).is_wanting:
        yield f"{approval.why} The user must run `viber-gh plan approve`."
    if (record := ActiveStepStore(ctx.root).load()) and record.plan == plan.path and record.failures:
        yield f"{record.task}'s last try failed: {record.failures[-1]}"
    if (ctx.root / (draft := Scratch.of(ctx.root, plan.path).path(question.NAME))).exists():
        yield f"A question for the bug's reporter is drafted in {draft}."
    own = plan.beside("") if lookup.is_in_a_run(ctx, plan.path) else plan.path
    dirty = sorted(ctx.checkout.uncommitted_paths(or_untracked=True))
    if dirty := [path for path in dirty if not (path.startswith(own) or own.startswith(path))]:
        yield f"Not committed: {listed(dirty)}"
