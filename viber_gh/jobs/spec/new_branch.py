"""Names a new run's branch, finds the commit that it starts from, and notes it in the plan."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from viber_gh.config.conventions import Conventions, Work
from viber_gh.errors import BadInput
from viber_gh.formats.plans.header import header_of, split
from viber_gh.formats.sources import text_of
from viber_gh.formats.trees import WorkingTree
from viber_gh.git.branch import is_valid_name
from viber_gh.git.checkout import Checkout
from viber_gh.git.snapshot import CommitTree
from viber_gh.jobs.spec.seed import Seed
from viber_gh.system import files
from viber_gh.system.encoding import decode, encode, line_ending, mark_of, without_mark

_USUAL_WORK = Work("", "{type}/{slug}", "", "")


@dataclass(frozen=True)
class Branch:
    """A run's branch, and the kind of work that it is for."""

    name: str
    work: Work


def _work_for(offered: Mapping[str, Work], key: str, kind: str) -> Work:
    if not key and not offered:
        return _USUAL_WORK
    fitting = [name for name in offered if (name == key if key else len(offered) == 1 or kind in name)]
    if len(fitting) != 1:
        cause = f"There is no kind of branch `{key}`." if key else "The config has several kinds of branch."
        raise BadInput(
            cause, f"Choose with --work: {', '.join(offered)}." if offered else "Leave --work out."
        )
    return offered[fitting[0]]


def branch_for(conventions: Conventions, seed: Seed, named: str | None) -> Branch:
    """Fill in the pattern of the named kind of branch, or else of the kind that fits the issue."""
    kind = "fix" if seed.is_fix else "feature"
    key = (named or conventions.work_by_issue_type.get(seed.issue_type.lower(), "")).lower()
    work = _work_for({each.key: each for each in conventions.work}, key, kind)
    values = {"type": kind, "slug": seed.slug, "issue-number": seed.issue_number}
    name = re.sub(r"\{([\w-]+)\}|\*", lambda hole: values.get(hole[1] or "slug", hole[0]), work.name)
    if unknown := re.search(r"\{[\w-]+\}", name):
        known = ", ".join(f"{{{each}}}" for each in values)
        raise BadInput(f"The branch pattern `{work.name}` has an unknown `{unknown[0]}`.", f"Use: {known}.")
    return Branch("/".join(filter(None, (part.strip("-_") for part in name.split("/")))), work)


def start_of(checkout: Checkout, branch: Branch, *, from_here: bool) -> str | None:
    """Return the commit to make the branch from, or None if the branch exists."""
    if not is_valid_name(checkout.root, branch.name):
        raise BadInput(f"`{branch.name}` cannot be a branch's name.", "Mend its pattern in the config.")
    if checkout.commit_of(f"refs/heads/{branch.name}"):
        return None
    if commit := _tip_of(checkout, branch.name):
        return commit
    base = "" if from_here else branch.work.base
    if not (commit := _tip_of(checkout, base) if base else checkout.head):
        raise BadInput(
            f"This clone has no {base or 'commit'} to start the branch from.", "Fetch it, or add --no-branch."
        )
    return commit


def _tip_of(checkout: Checkout, branch: str) -> str | None:
    refs = [f"refs/heads/{branch}", *(f"refs/remotes/{each.name}/{branch}" for each in checkout.remotes)]
    return next(filter(None, map(checkout.commit_of, refs)), None)


def require_run_follows(root: Path, folder: str, branch: str, start: str | None) -> None:
    """Refuse a branch that lacks a committed run, since git would take the run out of the working tree."""

    def has_run(revision: str | None) -> bool:
        return any(path.startswith(f"{folder}/") for path in CommitTree.of(root, revision).files)

    if has_run(None) and not has_run(start or f"refs/heads/{branch}"):
        raise BadInput(
            f"The branch {branch} exists already, and does not have {folder}.",
            "Merge this branch into it, or delete it.",
        )


def branch_of(root: Path, folder: str) -> str:
    return header_of(text_of(WorkingTree(root), f"{folder}/plan.md") or "").get("branch", "")


def name_branch(root: Path, folder: str, branch: Branch) -> None:
    """Write the branch into a plan that names none, so that commands on the branch find the run."""
    plan = files.inside(root, root / folder / "plan.md")
    if not plan.exists() or branch_of(root, folder):
        return
    whole = decode(plan.read_bytes())
    text, end = without_mark(whole), line_ending(whole)
    lines = f"branch: {branch.name}{end}"
    if branch.work.key:
        lines += f"work: {branch.work.key}{end}"
    if split(text.replace("\r", ""))[0]:
        named = re.sub(r"---[ \t]*\r?\n", lambda opening: opening[0] + lines, text, count=1)
    else:
        named = f"---{end}{lines}---{end}{end}{text}"
    files.write_bytes(plan, encode(mark_of(whole) + named))
