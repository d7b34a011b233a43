"""Has a second agent, which may only read, judge a change. Blocking findings go back to the coder."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from viber_gh.formats.plans.tasks import Task
from viber_gh.formats.sources import text_of
from viber_gh.git import working
from viber_gh.git.snapshot import CommitTree
from viber_gh.jobs.agent import Agent
from viber_gh.jobs.plan import rules, verdict
from viber_gh.jobs.plan.brief import spec_of
from viber_gh.jobs.plan.runner import StepRunner
from viber_gh.jobs.plan.verdict import ReviewFinding, Unusable
from viber_gh.jobs.plan.watched import Watch
from viber_gh.system import encoding
from viber_gh.templating.render import render_uncached
from viber_gh.text import escape
from viber_gh.text.counts import counted

MOST_ROUNDS = 2
BRANCH = "branch"
"""Stands in the place of a task's id for the review of the whole branch."""
LEFT_BY_THE_REVIEW = "finding of the review is left"
_TRIES = 2
_INLINE_DIFF = 40_000
_ANSWER_LIMIT = 3_000


class NotReviewed(Exception):
    """The reviewer gave no usable review. `output` is the end of what it printed."""

    def __init__(self, cause: str, output: str) -> None:
        super().__init__(cause)
        self.cause, self.output = cause, output


@dataclass(frozen=True)
class Review:
    """How the review of a task, or of the `BRANCH`, ended."""

    subject: str
    rounds: int
    """How often findings went back to the coder."""
    findings: Sequence[ReviewFinding]
    """Those that remain."""

    @property
    def is_blocked(self) -> bool:
        return any(each.is_blocking for each in self.findings)

    def to_json(self) -> dict[str, object]:
        return {
            "of": self.subject,
            "rounds": self.rounds,
            "findings": [each.to_json() for each in self.findings],
        }


Revise = Callable[[Sequence[ReviewFinding]], tuple[str, str]]
"""Gives findings to the coder. It returns the checked tree that came of it, and the coder's answer."""


@dataclass(frozen=True)
class Reviewer:
    """Reviews the work on one plan."""

    runner: StepRunner
    agent: Agent

    def review(self, task: Task | None, base: str, tree: str, revise: Revise) -> Review:
        """Judge the change from `base` to `tree`, and each revision. No task means the whole branch."""
        findings, rounds = self._judge(task, base, tree), 0
        while rounds < MOST_ROUNDS and (blocking := [each for each in findings if each.is_blocking]):
            self.runner.notify(f"{counted(len(blocking), 'blocking finding')} for the coder: {blocking[0]}")
            tree, answer = revise(findings)
            findings, rounds = self._judge(task, base, tree, findings, answer), rounds + 1
        return Review(task.id if task else BRANCH, rounds, findings)

    def _judge(
        self, task: Task | None, base: str, tree: str, earlier: Sequence[ReviewFinding] = (), answer: str = ""
    ) -> list[ReviewFinding]:
        runner, fault, output = self.runner, "", ""
        guarded = [runner.path, runner.progress.file]
        watch = Watch(
            self.agent, "reviewer", runner.scratch, runner.notify, guarded=list(dict.fromkeys(guarded))
        )
        for _ in range(_TRIES):
            runner.notify(f"{task.name if task else 'the whole branch'}: review")
            prompt = self._brief(task, base, tree, earlier, answer[-_ANSWER_LIMIT:], fault)
            done = watch.run("default" if task else "smart", task.id if task else BRANCH, prompt)
            fault, output = done.fault, done.output
            try:
                if not fault:
                    return verdict.read(output, CommitTree(runner.root, tree), CommitTree(runner.root, base))
            except Unusable as error:
                fault = str(error)
            runner.notify(fault)
        raise NotReviewed(fault, output)

    def _brief(
        self,
        task: Task | None,
        base: str,
        tree: str,
        earlier: Sequence[ReviewFinding],
        answer: str,
        fault: str,
    ) -> str:
        runner, plan = self.runner, self.runner.progress.plan
        paths = [path for path in working.changed(runner.root, base, tree) if not runner.is_own(path)]
        patch = working.patch(runner.root, base, working.overlaid(runner.root, base, tree, paths))
        return render_uncached(
            "work/review.md",
            plan=plan,
            task=task,
            spec=spec_of(runner.root, plan),
            criteria=[each for each in plan.criteria if not task or each.id in task.covers],
            rules=rules.for_paths(runner.root, paths),
            paths=paths,
            diff=escape.printable(encoding.lossy(patch)) if len(patch) <= _INLINE_DIFF else "",
            diff_file=runner.scratch.save("review.diff", patch),
            earlier=earlier,
            answer=answer,
            fault=fault,
        ).strip()

    def record(self, review: Review) -> dict[str, str]:
        """Return the text of rulings.md with the findings that remain, by its path, if there are any."""
        path = self.runner.progress.rulings_file
        old = text = (text_of(self.runner.source, path) or "# Rulings\n\n").removesuffix("\n") + "\n"
        for each in review.findings:
            kind, why = (
                "blocking" if each.is_blocking else "minor",
                escape.one_line(str(each)).replace("|", "¦"),
            )
            ruling = f"a {kind} {LEFT_BY_THE_REVIEW}"
            line = f"- {review.subject}: {ruling} | why: {why} | cost if wrong: the fault stays\n"
            text += "" if line in text else line
        return {} if text == old else {path: text}
