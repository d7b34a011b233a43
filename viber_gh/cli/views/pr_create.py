"""What `viber-gh pr-create` prints."""

from viber_gh.cli import terminal
from viber_gh.formats.forms.model import Template
from viber_gh.github.reads.repos import IssueRecord
from viber_gh.jobs.pr_create.create import NewPull, OpenedPull
from viber_gh.jobs.pr_create.summary import BranchSummary
from viber_gh.text import escape
from viber_gh.text.counts import counted

_NEXT = "Next, once it has been reviewed: viber-gh pr-feedback"


def preview(pull: NewPull, story: BranchSummary) -> None:
    head, base, verb = pull.head, pull.base, "Draft" if pull.is_draft else "Merges"
    source = head.branch if head.repo.same_as(base.repo) else f"{head.repo}:{head.branch}"
    issues = (f"{each.reference(base.repo)} {each.title} (from {each.source})" for each in story.links)
    facts = {
        verb: f"{counted(len(story.messages), 'commit')} from {source} into {base.repo}:{base.branch}",
        "Issues": "; ".join(issues),
        "Labels": ", ".join(pull.labels),
        "Reviewers": ", ".join(pull.reviewers),
    }
    terminal.preview(pull.title, facts, pull.body)


def issues_of(story: BranchSummary) -> None:
    """For a run with no preview."""
    for link, line in zip(story.links, story.closing_lines(), strict=True):
        terminal.note(escape.one_line(f"{line} {link.title} (from {link.source})"))


def _document(
    pull: NewPull, story: BranchSummary, template: Template | None, push: bool
) -> dict[str, object]:
    return {
        "title": pull.title,
        "body": pull.body,
        "url": None,
        "number": None,
        "created": False,
        "repository": str(pull.base.repo),
        "base": pull.base.branch,
        "head": pull.head.branch,
        "head_repository": str(pull.head.repo),
        "draft": pull.is_draft,
        "template": template.path if template else None,
        "issues": [each.reference(pull.base.repo) for each in story.links],
        "labels": list(pull.labels),
        "reviewers": list(pull.reviewers),
        "push": push,
        "dropped": [],
    }


def dry_run(
    pull: NewPull, story: BranchSummary, template: Template | None, push: bool, as_json: bool
) -> None:
    if as_json:
        terminal.print_json(_document(pull, story, template, push))
    first = f" It would first push {pull.head.branch} to {pull.head.remote}." if push else ""
    terminal.note(f"Nothing was sent.{first} Next, drop --dry-run.")


def existing(record: IssueRecord, is_pushed: bool, as_json: bool) -> None:
    if as_json:
        facts = {"title": record.title, "body": record.body, "url": record.url, "number": record.id}
        terminal.print_json(facts | {"created": False, "labels": list(record.labels)})
    else:
        terminal.say(record.url)
    terminal.note(f"This branch already has pull request #{record.id}, which was left as it is.")
    terminal.note(_NEXT if is_pushed else "It may lack your latest commits. Next: git push")


def result(
    pull: NewPull,
    story: BranchSummary,
    template: Template | None,
    opened: OpenedPull,
    pushed: bool,
    as_json: bool,
) -> None:
    record = opened.record
    unmet = {
        each.write.key: f"Could not {each.write.action}. {each.note}"
        for each in (*opened.dropped, *opened.failures)
    }
    if as_json:
        document = _document(pull, story, template, pushed) | {"dropped": list(unmet.values())}
        if record:
            document |= {"title": record.title, "body": record.body, "url": record.url, "number": record.id}
            document["created"] = opened.is_new
        if opened.failures:
            document["error"] = opened.failures[0].note
        terminal.print_json(document)
    elif record:
        terminal.say(record.url)
    if record and not opened.is_new:
        terminal.note(f"This branch already had pull request #{record.id}, whose text was left as it is.")
    if opened.dropped:
        terminal.warn("It is not assigned to you: GitHub allows that only with triage access.")
    for each in opened.failures:
        terminal.say(f"error: {unmet[each.write.key]}", "red", err=True)
    if record:
        terminal.note(_NEXT)
