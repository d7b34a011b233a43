"""The three ways in which a moment of the journey reaches viber-gh."""

from tests.app.servers import Server
from tests.events.conftest import BOT, Runner
from tests.standin import payloads
from tests.standin.actions import start_run


class Cli:
    def __init__(self, journey):
        self.journey = journey

    def triage(self, issue):
        self.journey.run("triage", issue.url, "--post", "--yes")

    def test(self, pull):
        """Ada ran the scenarios before she opened it."""

    def checked(self, run, pull):
        pass

    def reviewed(self, pull):
        pass

    def pushed(self, pull):
        self.journey.run("pr-feedback", "--reply", "--yes")

    def merged(self, pull):
        self.journey.catch_up()
        self.journey.run("spec", "archive", is_named=False)
        self.journey.push()

    def fork_reviewed(self, pull, author):
        pull.review("mira", "")
        self.journey.run("pr-feedback", by=author, is_named=False)
        assert pull.threads[0].key in self.journey.last_output

    def fork_pushed(self, pull, author):
        self.journey.run("pr-feedback", "--reply", "--yes", by=author)

    def close(self):
        pass


class Action:
    """Runs `viber-gh event`, as the Action's last step does."""

    def __init__(self, journey):
        self.journey = journey
        self.runner = Runner(journey.github, journey.folder / "runner", BOT)
        self.read_only = Runner(journey.github, journey.folder / "read-only", BOT, permissions=frozenset())

    def handle(self, event, *arguments):
        self.runner.deliver(event, *arguments)

    def deliver(self, event, *arguments):
        """Twice, and the second time must write nothing."""
        self.journey.tell(f"GitHub sends {event[0]}.{event[1]['action']}.")
        self.handle(event, *arguments)
        count = len(self.journey.github.writes)
        self.handle(event, *arguments)
        assert len(self.journey.github.writes) == count
        self.journey.show_new_posts()

    def deliver_from_fork(self, event, pull):
        self.journey.tell("A fork's workflow run cannot post. When it ends, the relay workflow posts for it.")
        self.read_only.deliver(event)
        run = start_run(pull.repo, pull.head, pull.head_branch, event[0], workflow="viber-gh")
        run.succeed("Review feedback")
        self.deliver(payloads.finished(run, pull), "--relay")

    def triage(self, issue):
        self.journey.tell("Ada comments: /viber triage")
        self.deliver(payloads.commented(issue, "ada", "/viber triage"))
        self.journey.last_output = ""

    def test(self, pull):
        self.journey.tell(
            "The workflow checks the pull request out, and runs its QA scenarios with no token."
        )
        checkout = self.journey.machine("workflow").clone(pull.repo, "--branch", pull.head_branch)
        output = self.journey.folder / "output"
        changes = {"GH_TOKEN": None, "GITHUB_ACTIONS": "true", "GITHUB_OUTPUT": str(output)}
        checkout.run("e2e", "check", "--all", env=changes)
        checkout.run("e2e", "run", "--all", env=changes)
        self.runner.deliver(payloads.pushed(pull), f"--{output.read_text(encoding='utf-8').strip()}")
        self.journey.show_new_posts()
        assert "1 passed" in pull.conversation[-1].body

    def checked(self, run, pull):
        self.deliver(payloads.finished(run, pull))
        assert ("F401" in pull.conversation[-1].body) == (run.conclusion == "failure")

    def reviewed(self, pull):
        self.deliver(payloads.reviewed(pull, "mira"))
        assert "1 open" in pull.conversation[-1].body

    def pushed(self, pull):
        self.deliver(payloads.pushed(pull))
        assert "1 answered" in pull.conversation[-1].body

    def merged(self, pull):
        self.deliver(payloads.closed(pull))
        [proposal] = [each for each in pull.repo.pulls.values() if each is not pull]
        self.journey.tell(f"Mira merges the archive's pull request: {proposal.title}")
        self.deliver(payloads.closed(proposal.merge()))

    def fork_reviewed(self, pull, author):
        self.deliver_from_fork(payloads.reviewed(pull, "mira"), pull)
        assert "1 open" in pull.conversation[-1].body

    def fork_pushed(self, pull, author):
        self.deliver_from_fork(payloads.pushed(pull), pull)
        assert "1 answered" in pull.conversation[-1].body

    def close(self):
        pass


class App(Action):
    """Browser tests stay in the workflow."""

    def __init__(self, journey):
        super().__init__(journey)
        self.server = Server(journey.github, journey.folder / "server").launch()

    def handle(self, event):
        self.server.ready()
        assert self.journey.github.app.deliver(event) == 202
        assert self.server.settle()["parked"] == 0

    def deliver_from_fork(self, event, pull):
        """The App's token can post for a fork too, so it needs no relay."""
        self.deliver(event)

    def close(self):
        self.server.kill()


SURFACES = {"cli": Cli, "action": Action, "app": App}
