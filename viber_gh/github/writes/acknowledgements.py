"""The small writes by which an event is answered: a reaction and a commit status."""

from dataclasses import dataclass
from typing import Literal

from viber_gh.github.client import PAGE_SIZE, Client
from viber_gh.github.reads.comment_trail import read_trail
from viber_gh.github.reads.snapshot import PullSnapshot
from viber_gh.github.trust import MarkerTrust
from viber_gh.github.writes.base import Existing, Posted, Write

Reaction = Literal["eyes", "confused"]


@dataclass(frozen=True, kw_only=True)
class React(Write):
    """Adds a reaction to a comment."""

    action = "react"
    permission = "issues: write, or pull-requests: write on a pull request"

    comment_id: int
    in_thread: bool
    content: Reaction

    def find_existing(self, client: Client, trust: MarkerTrust) -> Existing:
        api = client.rest.reactions
        method = api.list_for_pull_request_review_comment if self.in_thread else api.list_for_issue_comment
        listed = client.list_all(
            method, self.repo.owner, self.repo.name, self.comment_id, content=self.content
        )
        login = self.subject.viewer.rest_login
        ours = (each for each in listed if each["user"] and each["user"]["login"] == login)
        return Existing(tuple(Posted(each["id"], self.subject.url) for each in ours))

    def send(self, client: Client) -> Posted:
        api = client.rest.reactions
        create = (
            api.create_for_pull_request_review_comment if self.in_thread else api.create_for_issue_comment
        )
        response = create(self.repo.owner, self.repo.name, self.comment_id, content=self.content)
        # GitHub answers 200 if another run has added it since we looked.
        return Posted(response.json()["id"], self.subject.url, by_viewer=response.status_code == 201)


@dataclass(frozen=True, kw_only=True)
class ReactToReview(Write):
    """Adds a reaction to the text of a review, for which REST has no route."""

    action = "react"
    permission = "pull-requests: write"

    node_id: str
    content: Reaction

    def find_existing(self, client: Client, trust: MarkerTrust) -> Existing:
        if not (trail := read_trail(client, self.node_id)):
            return Existing(obstacle="the review is gone")
        return Existing((Posted(0, self.subject.url),) if self.content in trail.own_reactions else ())

    def send(self, client: Client) -> Posted:
        client.mutate("add_reaction", id=self.node_id, content=self.content.upper())
        return Posted(0, self.subject.url)


@dataclass(frozen=True, kw_only=True)
class SetStatus(Write):
    """Sets the commit status that `key` names."""

    action = "set status"
    permission = "statuses: write"

    commit: str
    state: Literal["success", "failure"]
    description: str

    def find_existing(self, client: Client, trust: MarkerTrust) -> Existing:
        latest = client.rest.repos.get_combined_status_for_ref(
            self.repo.owner, self.repo.name, self.commit, per_page=PAGE_SIZE
        ).json()["statuses"]
        return Existing(
            tuple(
                Posted(each["id"], self.subject.url)
                for each in latest
                if (each["context"], each["state"], each["description"])
                == (self.key, self.state, self.description)
            )
        )

    def shown_by(self, snapshot: PullSnapshot) -> bool:
        return any(
            (each.id, each.name, each.state.lower(), each.summary)
            == (0, self.key, self.state, self.description)
            for each in snapshot.checks_on(self.commit)
        )

    def send(self, client: Client) -> Posted:
        status = client.rest.repos.create_commit_status(
            self.repo.owner,
            self.repo.name,
            self.commit,
            context=self.key,
            state=self.state,
            description=self.description,
            target_url=self.subject.url,
        ).json()
        return Posted(status["id"], self.subject.url)
