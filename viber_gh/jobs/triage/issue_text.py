"""The words that are triaged: an issue with people's comments on it, or a pasted text."""

from dataclasses import dataclass, replace
from datetime import UTC, datetime

from viber_gh.errors import BadInput
from viber_gh.github.model import TITLE_LIMIT, Issue, OtherIssue
from viber_gh.text import markdown, slash

TEXT_LIMIT = 200_000


@dataclass(frozen=True)
class IssueText:
    """The title and the words of an issue, wherever they came from."""

    title: str
    body: str
    comments: str = ""
    record: OtherIssue | None = None
    """The issue as the history has it, if it is on GitHub."""
    has_replied: bool = False
    """Whether the reporter has commented since our report."""

    @classmethod
    def of(cls, issue: Issue, record: OtherIssue | None) -> "IssueText":
        """Take an issue with people's comments, but not bots' comments, our own reports or commands."""
        ours = [each for each in issue.comments if each.body.startswith("<!-- viber")]
        quoted = {f"> {line}".strip() for each in ours for line in each.body.split("\n")}
        said = "\n\n".join(
            slash.without_commands(each.body)
            for each in issue.comments
            if not (each.author.is_bot or each.hidden or each in ours)
        )
        # A reply that quotes our report must not make our guess the reporter's word.
        said = "\n".join(line for line in said.split("\n") if line.strip() not in quoted)
        said = said[: TEXT_LIMIT - len(issue.body)]
        after_ours = issue.comments[issue.comments.index(ours[0]) :] if ours else ()
        has_replied = any(
            each.author.same_as(issue.author)
            and each not in ours
            and slash.without_commands(each.body).strip()
            for each in after_ours
        )
        if record is None:
            state = "open" if issue.is_open else "closed as completed"
            record = OtherIssue(issue.number, issue.url, "", "", state, issue.created_at, issue.author.login)
        return cls(issue.title, issue.body, said, replace(record, labels=issue.labels), has_replied)

    @classmethod
    def pasted(cls, content: str) -> "IssueText":
        """Take a text whose first line is its title."""
        if len(content) > TEXT_LIMIT:
            raise BadInput(
                f"The text is longer than the limit of {TEXT_LIMIT:,} characters.", "Shorten its logs."
            )
        if content.count("\0") > len(content) // 10:
            raise BadInput("The text is not UTF-8.", "Save it as UTF-8 and run this again.")
        first, _, body = markdown.normalise(content).strip().partition("\n")
        if not first:
            raise BadInput(
                "The text is empty.", "Give the title on the first line, and the description below it."
            )
        title = first.lstrip("# ")
        return cls(title[:TITLE_LIMIT], body if len(title) <= TITLE_LIMIT else f"{title}\n{body}")

    def as_opened(self) -> OtherIssue:
        """Return the issue without its comments, for comparing with others."""
        if self.record:
            return replace(self.record, title=self.title, body=self.body)
        return OtherIssue(0, "", self.title, self.body, "open", datetime.now(UTC), "")

    @property
    def amended(self) -> str:
        """The body, followed by the comments."""
        return f"{self.body}\n\n{self.comments}"
