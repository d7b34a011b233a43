"""Judges from its wording whether an issue reports a vulnerability."""

from collections.abc import Iterable

from viber_gh.jobs.triage import kinds
from viber_gh.jobs.triage.report import Classification, IssueKind, Screening
from viber_gh.jobs.triage.wording import name_pattern, sign


def is_labelled(labels: Iterable[str]) -> bool:
    return any(name_pattern("security").fullmatch(kinds.bare_label(name)) for name in labels)


def screen(title: str, text: str, found: Classification) -> Screening | None:
    """Tell a likely vulnerability from mere talk of security, which is reason enough to keep quiet."""
    title, said = title.lower(), f"{title}\n{text}".lower()
    flaws = set(sign("vulnerability").findall(said))
    claims_an_attack = bool(sign("attack").search(said))
    has_attacker = bool(sign("attacker").search(said))
    if sign("sanitizer").search(said) or sign("security_tag").search(title):
        return Screening.VULNERABILITY
    if not (flaws or claims_an_attack or has_attacker or sign("security_topic").search(title)):
        return None

    is_public = sign("advisory").search(title) and not sign("unfixed").search(title)
    is_no_report = title.endswith("?") or (found.kind is not IssueKind.BUG and found.is_sure)
    if is_public or (is_no_report and not claims_an_attack and not (flaws and has_attacker)):
        return Screening.SECURITY_TOPIC
    is_in_title = bool(sign("vulnerability").search(title))
    if claims_an_attack or is_in_title or len(flaws) > 1 or (flaws and has_attacker):
        return Screening.VULNERABILITY
    return Screening.SECURITY_TOPIC
