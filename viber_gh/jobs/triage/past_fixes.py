"""Uses the fixes of similar closed issues: the files that they changed are likely to change again."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from viber_gh.git import changes
from viber_gh.git.snapshot import CommitTree
from viber_gh.jobs.triage.listing import RANKED
from viber_gh.jobs.triage.neighbours import Neighbour
from viber_gh.jobs.triage.report import AffectedFile, Confidence, Evidence, EvidenceKind, PastFix
from viber_gh.jobs.triage.roles import FileRole, ending_of, endings

_VERY_SIMILAR = 0.5
_FIXES = 3
_NARROW_FIX = 2
_WIDEST_FIX = 30


def among(neighbours: Sequence[Neighbour], tree: CommitTree, roles: Mapping[str, FileRole]) -> list[PastFix]:
    """Return the fixes of the most similar issues that were closed by a commit which the clone has."""
    changed = changes.changed_paths(tree.directory, [each.issue.fix for each in neighbours if each.issue.fix])
    found = []
    for each in neighbours:
        paths = main_files(changed.get(each.issue.fix or "", ()), roles)
        if 0 < len(paths) <= _WIDEST_FIX:
            found.append(PastFix(each.issue, each.likeness, each.has_same_subject, paths))
    return found[:_FIXES]


def main_files(changed: Sequence[str], roles: Mapping[str, FileRole]) -> tuple[str, ...]:
    """Pick a fix's source files. If it has none, pick its settings and tests, and last its documents."""
    present = [path for path in changed if roles.get(path, FileRole.LEFT_OUT) is not FileRole.LEFT_OUT]
    sources = [path for path in present if roles[path] is FileRole.SOURCE]
    return tuple(sources or [path for path in present if ending_of(path) not in endings("prose")] or present)


def with_votes(
    ranked: Sequence[AffectedFile], confidence: Confidence, fixes: Sequence[PastFix]
) -> tuple[list[AffectedFile], Confidence]:
    """Let each fix vote for its files, and rank again. The files that the issue names stay in front."""
    if not fixes:
        return list(ranked), confidence
    by_path = {file.path: file for file in ranked}
    for path in dict.fromkeys(path for fix in fixes for path in fix.paths):
        voters = [fix for fix in fixes if path in fix.paths]
        vote = sum(fix.likeness**2 / len(fix.paths) for fix in voters)
        numbers = " and ".join(f"#{fix.issue.number}" for fix in voters)
        what = "similar issues" if len(voters) > 1 else "a similar issue"
        telling = [fix for fix in voters if fix.has_same_subject and len(fix.paths) <= _NARROW_FIX]
        is_direct = sum(fix.likeness for fix in telling) >= _VERY_SIMILAR
        evidence = Evidence(EvidenceKind.PAST_FIX, f"changed to fix {numbers}, {what}", is_direct)
        file = by_path.get(path, AffectedFile(path, None, None, ()))
        reasons = sorted((evidence, *file.evidence), key=_strength)
        by_path[path] = replace(file, evidence=tuple(reasons), belief=file.belief + vote)

    pointed_at = {path for path, file in by_path.items() if any(each.is_direct for each in file.evidence)}
    if confidence is Confidence.LOW and pointed_at:
        # The code itself gave no lead, so only what the past fixes point at is worth showing.
        confidence = Confidence.MEDIUM
        by_path |= {path: replace(by_path[path], belief=0) for path in by_path.keys() - pointed_at}

    named = [file.path for file in ranked if any(each.kind is EvidenceKind.NAMED for each in file.evidence)]
    in_front = [file.path for place, file in enumerate(ranked) if named[place : place + 1] == [file.path]]
    others = sorted(
        (path for path in by_path if path not in in_front), key=lambda path: -by_path[path].belief
    )
    return [by_path[path] for path in (*in_front, *others)][:RANKED], confidence


def _strength(evidence: Evidence) -> int:
    """Order reasons so that a past fix stands after what the issue itself gives, and before shared terms."""
    return {EvidenceKind.PAST_FIX: 1, EvidenceKind.SHARED_TERMS: 2}.get(evidence.kind, 0)
