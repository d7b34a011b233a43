"""What `viber-gh pr-create` prints."""

from viber_gh.cli import terminal
from viber_gh.jobs.pr_create.create import NewPull
from viber_gh.jobs.pr_create.job import ExistingPull, PrCreateResult
from viber_gh.jobs.pr_create.summary import BranchSummary
from viber_gh.text.counts import counted


def preview(pull: NewPull, summary: BranchSummary) -> None:
    head, base, verb = pull.head, pull.base, "Draft" if pull.is_draft else "Merges"
    source = head.branch if head.repo.same_as(base.repo) else f"{head.repo}:{head.branch}"
    issues = (f"{each.reference(base.repo)} {each.title} (from {each.source})" for each in summary.links)
    facts = {
        verb: f"{counted(len(summary.messages), 'commit')} from {source} into {base.repo}:{base.branch}",
        "Issues": "; ".join(issues),
        "Labels": ", ".join(pull.labels),
        "Reviewers": ", ".join(pull.reviewers),
    }
    terminal.preview(pull.title, facts, pull.body)


def show(result: PrCreateResult | ExistingPull) -> None:
    """Print the pull request's URL, if it has one."""
    if isinstance(result, ExistingPull):
        terminal.say(result.record.url)
    elif result.opened and result.opened.record:
        terminal.say(result.opened.record.url)
