"""The three ways in which a moment of the journey reaches viber-gh."""

from tests.app.servers import Server
from tests.events.conftest import BOT, Runner
from tests.standin import payloads


class Cli:
    def __init__(self, journey):
        self.journey = journey

    def triage(self, issue):
        self.journey.run("triage", issue.url, "--post", "--yes")

    def test(self, pull):
        """Ada ran the scenarios before she opened it."""

    def reviewed(self, pull):
        pass

    def pushed(self, pull):
        self.journey.run("pr-feedback", "--reply", "--yes")

    def merged(self, pull):
        self.journey.catch_up()
        self.journey.run("spec", "archive", is_named=False)
        self.journey.push()

    def close(self):
        pass


class Action:
    """Runs `viber-gh event`, as the Action's last step does."""

    def __init__(self, journey):
        self.journey = journey
        self.runner = Runner(journey.github, journey.folder / "runner", BOT)

    def handle(self, event):
        self.runner.deliver(event)

    def deliver(self, event):
        """Twice, and the second time must write nothing."""
        self.journey.tell(f"GitHub sends {event[0]}.{event[1]['action']}.")
        self.handle(event)
        count = len(self.journey.github.writes)
        self.handle(event)
        assert len(self.journey.github.writes) == count
        self.journey.show_new_posts()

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

    def close(self):
        self.server.kill()


SURFACES = {"cli": Cli, "action": Action, "app": App}
