"""Hands the open sentences to the user's coding agent, which answers through `viber-gh e2e answer`."""

import contextvars
import os
import sys
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from pathlib import Path

from viber_gh.errors import BadInput
from viber_gh.git import working
from viber_gh.jobs.agent import Agent
from viber_gh.jobs.context import Context
from viber_gh.jobs.e2e.bindings.question import Answer, Question, instructions, worded
from viber_gh.jobs.e2e.resolvers.mailbox import Mailbox, MailboxResolver
from viber_gh.jobs.shell import ShellResult
from viber_gh.system import cancellation, files
from viber_gh.templating.render import render_uncached
from viber_gh.text.counts import first_of

_ANSWER_COMMAND = "viber-gh e2e answer"
_LAST_WORDS_SECONDS = 20
_SHOWN_OUTPUT = 1_000


class AgentResolver:
    """Starts the agent at the first open sentence, and again if it ends before the last."""

    def __init__(self, ctx: Context, agent: Agent, mailbox: Mailbox, thread: ThreadPoolExecutor) -> None:
        self._ctx, self._agent, self._mailbox, self._thread = ctx, agent, mailbox, thread
        self.post_office = MailboxResolver(mailbox)
        self._switch = cancellation.Cancellation()
        self._running: Future[ShellResult] | None = None
        self._idle_starts = 0

    def answer(self, question: Question) -> Answer | None:
        self.post_office.post(question)
        while self._idle_starts < self._ctx.config.plans.tries:
            if not self._running or self._running.done():
                self._running = self._start(question)
            if answer := self.post_office.wait(self._running.done, self._agent.seconds + _LAST_WORDS_SECONDS):
                self._idle_starts = 0
                return answer
            self._idle_starts += 1
            if self._idle_starts == self._ctx.config.plans.tries:
                self._ctx.user.warn("The agent ended again without an answer, so it is not asked any more.")
                self._ctx.user.quote(self._running.result().output[-_SHOWN_OUTPUT:])
        return None

    def _start(self, question: Question) -> "Future[ShellResult]":
        prompt = self._mailbox.folder / "prompt.md"
        files.write_text(
            prompt, render_uncached("qa/agent.md", instructions=instructions(), question=worded(question))
        )
        self._ctx.user.note("Starting the agent")
        context = contextvars.Context()
        context.run(cancellation.current.set, self._switch)
        # The agent must find this copy of viber-gh, even if it was started by its path.
        path = os.pathsep.join([os.environ.get("PATH", os.defpath), str(Path(sys.argv[0]).absolute().parent)])
        root = self._ctx.root
        return self._thread.submit(
            context.run,
            self._agent.run,
            root,
            "default",
            "e2e",
            files.relative(prompt, root),
            [_ANSWER_COMMAND],
            {"PATH": path},
        )

    def stop(self, seconds: float) -> None:
        if self._running:
            wait([self._running], seconds)
        self._switch.request()


@contextmanager
def agent_resolver(ctx: Context, tests: Path) -> Iterator[AgentResolver]:
    """Keep the agent for the block. Afterwards, say if files have changed that it had no business with."""
    if os.environ.get("GITHUB_EVENT_NAME"):
        raise BadInput("An agent is never started by an event.", "Run it in a terminal.")
    if not ctx.config.plans.agent.strip():
        raise BadInput(
            "No agent is configured.", "Set plans.agent, or have your agent run: viber-gh e2e bind"
        )
    mailbox = Mailbox(ctx.root)
    with mailbox.holding(), ThreadPoolExecutor(1) as thread:
        before = working.tree_now(ctx.root) if ctx.checkout else ""
        resolver = AgentResolver(ctx, Agent.of(ctx.config, None), mailbox, thread)
        try:
            yield resolver
            resolver.post_office.end()
            resolver.stop(_LAST_WORDS_SECONDS)
        finally:
            resolver.stop(0)
    changed = working.changed(ctx.root, before, working.tree_now(ctx.root)) if before else []
    if others := [path for path in changed if not files.is_inside(tests, ctx.root / path)]:
        ctx.user.warn(f"{first_of(others, 5)} changed while the agent ran. See that it did not bend the app.")
