"""Posts a check run, which only an App can do."""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from viber_gh.github.client import Client
from viber_gh.github.reads.snapshot import PullSnapshot
from viber_gh.github.trust import MarkerTrust
from viber_gh.github.writes.base import Existing, Posted, Write
from viber_gh.system import encoding
from viber_gh.text import escape
from viber_gh.text.findings import Finding

if TYPE_CHECKING:
    from githubkit_schemas.v2026_03_10 import types

Conclusion = Literal["success", "failure", "neutral"]

ANNOTATION_LIMIT = 50
_SUMMARY_BYTES = 65_000


def pull_checked_by(external_id: str) -> int | None:
    """Return the number of the pull request that one of our check runs names in its external id."""
    match = re.match(r"viber-gh:([1-9]\d{0,8}):", external_id)
    return int(match[1]) if match else None


@dataclass(frozen=True, kw_only=True)
class ReportCheck(Write):
    """Posts a check run named `key`. GitHub shows the newest run of a name, so a change is a new run."""

    action = "report check"
    permission = "checks: write"

    commit: str
    conclusion: Conclusion
    title: str
    summary: str
    findings: Sequence[Finding] = ()
    occasion: str = ""
    """A rerun must be answered with a new run, even if that says the same."""

    @property
    def _output(self) -> "types.ReposOwnerRepoCheckRunsPostBodyPropOutputType":
        annotations: list[types.ReposOwnerRepoCheckRunsPostBodyPropOutputPropAnnotationsItemsType] = [
            {
                "path": each.path,
                "start_line": each.line,
                "end_line": each.line,
                "annotation_level": "failure" if each.level == "error" else "warning",
                "message": escape.one_line(f"{each.message} {each.remedy}")[:2_000],
            }
            for each in self.findings[:ANNOTATION_LIMIT]
        ]
        summary = self.summary
        if len(encoded := summary.encode(errors="replace")) > _SUMMARY_BYTES:
            # The cut may fall inside a character.
            start = encoding.lossy(encoded[:_SUMMARY_BYTES]).removesuffix("\ufffd")
            summary = f"{start}\n\n_The rest does not fit here._"
        if not annotations:
            return {"title": self.title, "summary": summary}
        return {"title": self.title, "summary": summary, "annotations": annotations}

    @property
    def external_id(self) -> str:
        """Names the pull request, and has a digest of all that the run says."""
        content = ascii([self.conclusion, self._output, self.occasion])
        return f"viber-gh:{self.subject.number}:{hashlib.sha256(content.encode()).hexdigest()[:16]}"

    def find_existing(self, client: Client, trust: MarkerTrust) -> Existing:
        listed = client.rest.checks.list_for_ref(
            self.repo.owner, self.repo.name, self.commit, check_name=self.key
        )
        newest = max(listed.json()["check_runs"], key=lambda run: run["id"], default=None)
        if newest and newest.get("external_id") == self.external_id:
            return Existing((Posted(newest["id"], newest["html_url"] or ""),))
        return Existing()

    def shown_by(self, snapshot: PullSnapshot) -> bool:
        runs = (each for each in snapshot.checks_on(self.commit) if each.id and each.name == self.key)
        newest = max(runs, key=lambda run: run.id, default=None)
        return newest is not None and newest.external_id == self.external_id

    def send(self, client: Client) -> Posted:
        run = client.rest.checks.create(
            self.repo.owner,
            self.repo.name,
            name=self.key,
            head_sha=self.commit,
            external_id=self.external_id,
            status="completed",
            conclusion=self.conclusion,
            output=self._output,
        ).json()
        return Posted(run["id"], run["html_url"] or "")
