"""Opens one sub-issue for each part of a run's roadmap."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from viber_gh.errors import BadInput, exit_code_of
from viber_gh.formats.trees import WorkingTree
from viber_gh.github.writer import WriteOutcome, WriteStatus
from viber_gh.jobs.context import Context
from viber_gh.jobs.spec import sub_issues
from viber_gh.jobs.spec.chosen import chosen_run
from viber_gh.jobs.spec.roadmap import read_roadmap
from viber_gh.jobs.spec.sub_issues import PartIssue
from viber_gh.text.counts import counted

_BY_WEIGHT = (WriteStatus.FAILED, WriteStatus.SKIPPED, WriteStatus.DONE, *WriteStatus)


@dataclass(frozen=True)
class IssuesOptions:
    """Which run's roadmap to use, and the parent issue if it is not the run's own."""

    name: str | None = None
    parent: str | None = None
    preview: Callable[[Sequence[PartIssue]], None] | None = None
    """Is shown the parts that need writes, before the user is asked."""


@dataclass(frozen=True)
class PartResult:
    """What became of one part of the roadmap."""

    wanted: PartIssue
    outcomes: Sequence[WriteOutcome] = ()

    @property
    def url(self) -> str | None:
        return self.wanted.record.url if self.wanted.record else self.wanted.part.issue or None

    @property
    def status(self) -> WriteStatus:
        """The status that matters most among the part's writes."""
        if self.outcomes:
            return min((each.status for each in self.outcomes), key=_BY_WEIGHT.index)
        return WriteStatus.PLANNED if self.wanted.needs_writes else WriteStatus.ALREADY


@dataclass(frozen=True)
class IssuesResult:
    """The parent's URL, the roadmap's path, and its parts."""

    parent: str
    roadmap: str
    parts: Sequence[PartResult]

    @property
    def failures(self) -> list[WriteOutcome]:
        return [outcome for part in self.parts for outcome in part.outcomes if outcome.error]

    @property
    def exit_code(self) -> int:
        return exit_code_of(self.failures)


def run(ctx: Context, options: IssuesOptions) -> IssuesResult:
    """Find the parts that lack an issue, ask once for all of them, and open their issues."""
    chosen = chosen_run(ctx, options.name, only_ours=True)
    roadmap = read_roadmap(WorkingTree(ctx.root), chosen.folder)
    if not (reference := options.parent or chosen.issue):
        raise BadInput(f"{chosen.key} names no issue to be the parent.", "Give one with --parent.")
    parent = ctx.read_issue(reference)
    wanted = sub_issues.survey(ctx, parent, chosen, roadmap)
    due = [each for each in wanted if each.needs_writes]
    if options.preview:
        options.preview(due)
    if ctx.dry_run:
        return IssuesResult(parent.url, roadmap.path, [PartResult(each) for each in wanted])

    if due:
        count = counted(len(due), "issue")
        ctx.user.confirm(f"Put {count} under {parent.name} as {parent.viewer.rest_login}?")
    parts = [PartResult(*sub_issues.carry_out(ctx, parent, each, chosen)) for each in wanted]
    result = IssuesResult(parent.url, roadmap.path, parts)
    for failure in result.failures:
        ctx.user.warn(f"Could not {failure.write.action}. {failure.note}")
    return result
