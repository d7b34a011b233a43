"""A check run, which only an App can make."""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass

from viber_gh.github.client import Client, Json
from viber_gh.github.trust import MarkerTrust
from viber_gh.github.writes.base import Existing, Posted, Write
from viber_gh.text import escape
from viber_gh.text.findings import Finding

ANNOTATION_LIMIT = 50
_SUMMARY_BYTES = 65_000


def pull_checked_by(external_id: str) -> int | None:
    match = re.match(r"viber-gh:([1-9]\d{0,8}):", external_id)
    return int(match[1]) if match else None


@dataclass(frozen=True, kw_only=True)
class ReportCheck(Write):
    """Its `key` is its name. GitHub shows the newest run of a name, so a change is a new run."""

    action = "report check"
    permission = "checks: write"

    commit: str
    conclusion: str
    title: str
    summary: str
    findings: Sequence[Finding] = ()
    occasion: str = ""
    """A rerun must be answered with a new run, even if that says the same."""

    @property
    def _output(self) -> Json:
        annotations = [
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
            summary = encoded[:_SUMMARY_BYTES].decode(errors="ignore") + "\n\n_The rest does not fit here._"
        return {"title": self.title, "summary": summary} | (
            {"annotations": annotations} if annotations else {}
        )

    @property
    def _digest(self) -> str:
        said = ascii([self.conclusion, self._output, self.occasion])
        return f"viber-gh:{self.subject.number}:{hashlib.sha256(said.encode()).hexdigest()[:16]}"

    def find_existing(self, client: Client, trust: MarkerTrust) -> Existing:
        path = f"/repos/{self.subject.repo}/commits/{self.commit}/check-runs"
        runs = client.get(path, check_name=self.key)["check_runs"]
        newest = max(runs, key=lambda run: run["id"], default=None)
        is_current = newest and newest.get("external_id") == self._digest
        return Existing((Posted(newest["id"], newest["html_url"]),) if newest and is_current else ())

    def send(self, client: Client) -> Posted:
        run = {"name": self.key, "head_sha": self.commit, "external_id": self._digest}
        run |= {"status": "completed", "conclusion": self.conclusion}
        answer = client.send("POST", f"/repos/{self.subject.repo}/check-runs", run | {"output": self._output})
        return Posted(answer["id"], answer["html_url"])
