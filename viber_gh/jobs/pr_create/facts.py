"""Gathers what a new pull request rests on: its branches, commits and issues, and whether it exists."""

from collections.abc import Sequence
from dataclasses import dataclass

from viber_gh.config.conventions import Conventions
from viber_gh.errors import BadInput
from viber_gh.formats.runs.of_branch import as_committed, spec_of
from viber_gh.git import branch as branches
from viber_gh.git.checkout import Checkout
from viber_gh.git.snapshot import CommitTree
from viber_gh.github.client import Client
from viber_gh.github.model import Author
from viber_gh.github.reads.repos import (
    IssueRecord,
    Repository,
    open_pull,
    read_record,
    read_repository,
    read_tip,
    read_viewer,
)
from viber_gh.github.target import Target
from viber_gh.jobs.pr_create import links, route
from viber_gh.jobs.pr_create.summary import BranchSummary
from viber_gh.text.counts import first_of


@dataclass(frozen=True)
class Online:
    """The connection to GitHub, with the base repository and the user. A dry run may have none."""

    client: Client
    repository: Repository
    viewer: Author

    @classmethod
    def of(cls, client: Client, wanted: Target, checkout: Checkout) -> "Online":
        """Read the base repository. That of a fork is its parent, unless gh has another default."""
        repository = read_repository(client, wanted.repo)
        has_gh_default = any(each.is_gh_default for each in checkout.remotes)
        if repository.parent and wanted.may_be_in_parent and not has_gh_default:
            repository = read_repository(client, repository.parent)
        return cls(client, repository, read_viewer(client))

    def pull_of(self, heads: Sequence[route.PullHead | int | None], base: str | None) -> IssueRecord | None:
        repo = self.repository.repo
        for head in filter(None, heads):
            if isinstance(head, int):
                record = read_record(self.client, repo, head)
            else:
                record = open_pull(self.client, repo, head.repo, head.branch, base)
            if record and record.is_open:
                return record
        return None


@dataclass(frozen=True)
class PullFacts:
    """What is known about a branch before its pull request is written."""

    head: route.PullHead
    summary: BranchSummary
    existing: IssueRecord | None
    warnings: list[str]


def gather_facts(
    checkout: Checkout,
    conventions: Conventions,
    wanted: Target,
    online: Online | None,
    base_name: str | None,
    issues: Sequence[str] | None,
) -> PullFacts:
    """Read the branch and its issues. `issues` are added to those found; with None, none are linked."""
    root, branch, tip = checkout.root, route.current_branch(checkout), checkout.head or ""
    repo = online.repository.repo if online else wanted.repo
    default = online.repository.default_branch if online else route.default_branch(checkout, repo)
    head = route.head_of(checkout, branch, repo, (online.repository, online.viewer) if online else None)
    planned = spec_of(root, conventions, branch, ())
    work = route.work_of(conventions, branch, planned.work if planned else "")
    base = route.base_of(checkout, repo, default, base_name, work)
    base_tip = read_tip(online.client, repo, base.branch) if online else None
    base = route.where_it_parted(checkout, base, base_tip)
    bases = (default, base.branch, *(each.base for each in conventions.work))
    tracked = route.tracked_by(checkout, branch, bases)
    existing = online.pull_of([head, tracked], base.branch if base_name else None) if online else None
    if not (messages := branches.messages(root, base.commit, tip)) and not existing:
        raise BadInput(f"{branch} has no commits that {base.branch} lacks.", "Commit your change first.")

    paths = branches.changed_paths(root, base.commit, tip)
    spec = planned or spec_of(root, conventions, branch, paths)
    if spec:
        spec = as_committed(spec, CommitTree(root, tip))
    typed = [links.named(each, repo, "--issue") for each in issues or ()]
    found = [] if issues is None else links.found(messages, spec.issue if spec else "", branch, work, repo)
    linked = links.merged([*typed, *(each for each in found if not (typed and each.is_guess))])
    linked, missing = links.checked(online.client, linked) if online and not existing else (linked, [])
    if mistyped := [each for each in missing if each in typed]:
        raise BadInput(
            f"{mistyped[0].repo} has no issue #{mistyped[0].number}.", "Check the number after --issue."
        )

    warnings = [
        f"{each.reference(repo)} is not linked: {each.source} names it, but it is no open issue."
        for each in missing
    ]
    warnings += (
        f"#{each.number} ({each.title}) reads like another matter. To close it, add --issue {each.number}."
        for each in linked
        if each.is_guess and not each.closes
    )
    if uncommitted := checkout.uncommitted_paths(or_untracked=True):
        warnings.append(f"Changes that are not committed stay out of it: {first_of(sorted(uncommitted), 3)}")
    host_url = online.repository.url.removesuffix(f"/{repo}") if online else wanted.host.url
    summary = BranchSummary(
        branch,
        base,
        messages,
        paths,
        linked,
        spec,
        work[0] if len(work) == 1 else None,
        f"{host_url}/{head.repo}/blob/{tip}",
    )
    return PullFacts(head, summary, existing, warnings)
